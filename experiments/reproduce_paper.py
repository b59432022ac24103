"""Reproduces Calbert, Smet, Scholz and Kwok (2003): its figures, and a verdict on each claim."""

import functools
import itertools
import tomllib
from pathlib import Path

import jax
import numpy as np
from paper import claims, command_line, exact_values
from paper.claims import Claim, Data

import jaxcheckers as jc
from jaxcheckers import figures

LINKS = range(67)
figure = functools.partial(figures.figure, overwrite=True)


def collect(out: Path, games: int, learners: int, games_each: int) -> Data:
    """Plays every game that the figures and the claims need."""

    def sweep(name: str) -> list[jc.MatchResult]:
        grid = tomllib.loads(
            Path(__file__).with_name("sweeps").joinpath(f"{name}.toml").read_text()
        )
        return jc.sweep(grid | {"games": games}, out / name, plots=False)

    def learn(links: int, name: str, **settings: object) -> jc.LearnResult:
        checkpoint = out / f"{name}.checkpoint"
        settings |= {"games": games_each, "learners": learners, "checkpoint": checkpoint}
        return jc.learn(f"random:{links}", **settings)

    fig2 = zip(itertools.product(LINKS, (12, 36, 60)), sweep("fig2"), strict=True)
    fig3 = zip(itertools.product(LINKS, range(4)), sweep("fig3"), strict=True)
    grid = {"a": ["hub:11@back", "hub:11@front"], "b": "random:11", "depth": 2, "games": games}
    placements = jc.sweep(grid, out / "placements", plots=False)
    return Data(
        fig2={(theirs, links): result for (links, theirs), result in fig2},
        fig3={(depth, links): result for (links, depth), result in fig3},
        fig4={family: mobile_at_the_start(family, games) for family in ("random", "hub")},
        placements=dict(zip(("back", "front"), placements, strict=True)),
        learned={links: learn(links, f"fig5-{links}") for links in (66, 20)},
        with_rank=learn(66, "rank", frozen=[]),
    )


def mobile_at_the_start(family: str, set_ups: int) -> np.ndarray:
    """For each link count and set-up, the size of Black's largest component in a new game."""
    count = jax.jit(lambda states: states.mobile[:, :12].sum(1))
    keys = jax.random.split(jax.random.key(0), (len(LINKS), set_ups))
    starts = (jax.vmap(functools.partial(jc.new_game, black=f"{family}:{n}")) for n in LINKS)
    return np.array([count(start(row)) for start, row in zip(starts, keys, strict=True)])


def plot_scores(path: Path, results: dict, label: str, **texts: str) -> None:
    """Figs. 2 and 3: a line of scores for each value of the results' first key."""
    with figure(path, panel=(6.4, 3.8)) as (axes,):
        for number, line in enumerate(dict.fromkeys(line for line, _ in results)):
            points = [results[line, links] for links in LINKS]
            scores, intervals = [p.score for p in points], [p.interval for p in points]
            figures.curve(axes, LINKS, scores, intervals, number, label=label.format(line))
        figures.mark_even(axes)
        axes.set(**texts)
        axes.legend(loc="lower right")


def plot_components(path: Path, sizes: dict[str, np.ndarray]) -> float:
    """Fig. 4. Gives the largest gap between the games' set-ups and the exact values."""
    exact = np.array([float(exact_values.largest_component(links)) for links in LINKS]) / 12
    with figure(path, panel=(6.4, 3.8)) as (axes,):
        for number, (family, sample) in enumerate(sizes.items()):
            style = figures.series(number) | {"linestyle": ""}
            axes.plot(LINKS, sample.mean(1) / 12, label=f"{family}, in new games", **style)
        axes.plot(LINKS, exact, label="random, exact", color="black", linewidth=0.8)
        axes.set(xlabel="links", ylabel="share of pieces in the largest component")
        axes.set_title("Fig. 4: the largest component at the start")
        axes.legend(loc="lower right")
    return abs(sizes["random"].mean(1) / 12 - exact).max()


def plot_weights(axes: object, run: jc.LearnResult, title: str) -> None:
    """The learners' median weights, in bands that hold the middle 80% of them."""
    every = max(len(run.history.games) // 250, 1)
    for number, name in enumerate(("men", "kings", "subgraph")):
        low, middle, high = np.percentile(run.history.weights[name][::every], (10, 50, 90), axis=1)
        games, bands = run.history.games[::every], np.stack([low, high], 1)
        figures.curve(axes, games, middle, bands, number, label=name, markevery=25)
    axes.set(xlabel="games", ylabel="weight", title=title)


def plot_learning(out: Path, data: Data) -> None:
    """Fig. 5, and the rank weight of section 5.1."""
    with figure(out / "fig5.png", 1, 2, sharey=True) as panels:
        for axes, (links, run) in zip(panels, data.learned.items(), strict=True):
            plot_weights(axes, run, f"Fig. 5: {links} links")
        panels[-1].legend(loc="upper left")
    with figure(out / "rank.png", 1, 2) as (left, right):
        history = data.with_rank.history
        left.plot(history.games, history.weights["rank"][:, 0], linewidth=0.5)
        figures.mark_even(left, 0)
        left.set(xlabel="games", ylabel="weight", title="One learner's rank weight, at 66 links")
        plot_weights(right, data.with_rank, "The other weights, while rank is learned")
        right.legend(loc="upper left")


def reproduce(out: Path, quick: bool) -> str:
    """Draws the figures, and gives the table of claims."""
    games, learners, games_each = (200, 4, 200) if quick else (20_000, 32, 2500)
    data = collect(out, games, learners, games_each)
    title = "Fig. 2: random networks, at depth 2"
    texts = {"xlabel": "links", "ylabel": "score", "title": title}
    plot_scores(out / "fig2.png", data.fig2, "against {} links", **texts)
    title = "Fig. 3: random against hubs, with equal links"
    texts = {"xlabel": "links on each side", "ylabel": "the random side's score", "title": title}
    plot_scores(out / "fig3.png", data.fig3, "depth {}", **texts)
    gap = plot_components(out / "fig4.png", data.fig4)
    plot_learning(out, data)

    return (
        command_line.markdown(list(Claim._fields), claims.table(data))
        + f"\n{games:,} games a point, and {learners} learners of {games_each:,} games each."
        + f" Fig. 4 is within {gap:.4f} of its exact values.\n"
    )


if __name__ == "__main__":
    command_line.run("paper", __doc__, reproduce)
