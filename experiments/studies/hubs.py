"""Do hubs beat random networks at 12, 20 and 30 vertices, and under a stronger player?"""

from pathlib import Path

from by_player import Player, draw, figure, print_table, run

import jaxcheckers as jc

SIZES = 12, 20, 30


def budgets(vertices: int) -> list[int]:
    """Link counts that grow with the size. The second makes `hub` a star."""
    return [vertices // 2, vertices - 1, *(round(vertices * x) for x in (4 / 3, 5 / 3, 5 / 2))]


def against_random(player: Player, vertices: int) -> list[jc.MatchResult]:
    """The hub against a random network with as many links, at each budget."""
    grid = {"a": "hub:{links}", "b": "random:{links}", "links": budgets(vertices)}
    return player.play(f"random-{vertices}", **grid, pieces=vertices)


def against_a_tree(player: Player, vertices: int) -> list[jc.MatchResult]:
    """The star against a random tree, which starts as well connected as it does."""
    grid = {"a": "hub:{links}", "b": "connected:{links}", "links": [vertices - 1]}
    return player.play(f"tree-{vertices}", **grid, pieces=vertices)


def study(players: list[Player], out: Path) -> None:
    """For each size, a panel of the hub's scores and a table that adds the tree."""
    with figure(out / "hubs.png", 1, len(SIZES), panel=(3.2, 3.3), sharey=True) as panels:
        for axes, vertices in zip(panels, SIZES, strict=True):
            links, title = budgets(vertices), f"{vertices} vertices"
            lines = {str(player): against_random(player, vertices) for player in players}
            draw(axes, links, lines, title=title, xlabel="links a side")
            rows = {str(p): lines[str(p)] + against_a_tree(p, vertices) for p in players}
            print_table(title, [*(f"{n} links" for n in links), "star against tree"], rows)
            for label, results in rows.items():
                print(f"Drawn under {label}:", *(f"{r.draws / r.games:.0%}" for r in results))
            print()
        panels[0].set_ylabel("score of hub against random")


if __name__ == "__main__":
    run("hubs", __doc__, study, {"paper:2": 2000, "paper:3": 2000, "expert:2": 1000})
