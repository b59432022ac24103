"""Times `design`, breeding included, beside one large match."""

import jaxcheckers as jc

JOB = {"links": 13, "against": "hub:13@back", "depth": 2, "level_games": 0}


def main():
    """The match is played by the winner, whose games are as long as most candidates'."""
    jc.design(**JOB, search_games=10_000, games=2)  # Compiles.
    found = jc.design(**JOB)
    large = jc.match(found.network, JOB["against"], depth=2, games=1_000_000)
    own, plain = found.search_games / found.search_seconds, large.games / large.seconds
    print(f"design took {found.seconds:.1f} s and reported {found.score:.4f}")
    print(f"a separate match gave {large.score:.4f} +/- {large.stderr:.4f}")
    print(f"games a second: search {own:,.0f}, match {plain:,.0f}, ratio {own / plain:.2f}")


if __name__ == "__main__":
    main()
