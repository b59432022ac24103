"""What is secrecy worth? A secret network plays an open one of its own kind."""

from pathlib import Path

from by_player import Player, print_table, run

NETWORKS = {"hub": [11, 20], "connected": [11], "random": [11, 20, 30]}


def study(players: list[Player], _: Path) -> None:
    """The secret side's scores. With no secret each would be 0.5, since the sides are alike."""
    lines = {str(player): [] for player in players}
    for player in players:
        for family, links in NETWORKS.items():
            both = dict.fromkeys("ab", family + ":{links}")
            lines[str(player)] += player.play(family, **both, links=links, secret_a=True)
    names = [f"`{family}:{n}`" for family, links in NETWORKS.items() for n in links]
    print_table("player", names, lines)


if __name__ == "__main__":
    run("secrecy", __doc__, study, {"paper:2": 10_000, "paper:3": 10_000, "expert:2": 2000})
