"""Studies of the games that the paper only sketches: veto, link range, spare links and cuts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from by_player import Lines, Player, draw, figure, print_table, run

LINKS = [3, 6, 9, 11, 13, 16, 20, 30]
RANGES = [1, 2, 3, 5]
BUDGET, SPARE = 16, [0, 4, 16]


def at_equal_links(player: Player, name: str, a: str, b: str, **settings: Any) -> list:
    """The scores of one family against another, for each link count."""
    return player.play(name, a=a + ":{links}", b=b + ":{links}", links=LINKS, **settings)


def under_veto(player: Player) -> Lines:
    """Figs. 2 and 3 of the paper, with both sides under veto."""
    grid = {"a": "random:{links}", "b": "random:12", "links": LINKS, "control": "veto"}
    return {
        "random against random:12": player.play("veto-links", **grid),
        "hub against random": at_equal_links(player, "veto-hubs", "hub", "random", control="veto"),
    }


def veto_against_direction(player: Player) -> Lines:
    """The two kinds of control, on the same family and number of links."""
    return {
        family: at_equal_links(player, f"control-{family}", family, family, control_a="veto")
        for family in ("random", "hub")
    }


def link_range(player: Player) -> Lines:
    """A side with a limited range, against the same network without one."""
    return {
        name: player.play(f"range-{n}", a=name, b=name, link_range_a=RANGES)
        for n, name in enumerate(("random:20", "hub:20", "complete"))
    }


def repair_against_redundancy(player: Player) -> Lines:
    """One budget, split between starting and spare links, against a side that lays it all first."""

    def split(spare: int, cuts: int) -> list:
        sides = {"a": f"random:{BUDGET - spare}", "b": f"random:{BUDGET}"}
        return player.play(f"repair-{spare}-{cuts}", **sides, spare_links_a=spare, cuts_b=cuts)

    return {f"{cuts} enemy cuts": [split(spare, cuts)[0] for spare in SPARE] for cuts in (0, 4)}


def study(players: list[Player], out: Path) -> None:
    """A picture for each question, with a panel and a table for each player."""

    def show(question: Any, file: str, x: Sequence[int], xlabel: str, ylabel: str) -> None:
        with figure(out / file, 1, len(players), sharey=True) as panels:
            for axes, player in zip(panels, players, strict=True):
                lines = question(player)
                draw(axes, x, lines, title=str(player), xlabel=xlabel, xticks=x)
                print_table(f"{player}, by {xlabel}", x, lines)
            panels[0].set_ylabel(ylabel)

    show(under_veto, "veto.png", LINKS, "links", "score, with both sides under veto")
    show(veto_against_direction, "veto-direction.png", LINKS, "links", "score of the veto side")
    show(link_range, "link-range.png", RANGES, "link range", "score of the limited side")
    spare = f"spare links, of {BUDGET}"
    show(repair_against_redundancy, "repair.png", SPARE, spare, f"score against random:{BUDGET}")


if __name__ == "__main__":
    run("variants", __doc__, study, {"paper:2": 10_000, "expert:2": 1000})
