"""Which static measure best predicts a network's score in play?

Networks from three families play random networks with as many links, at depth 2. Each budget is
ranked apart, since links alone would predict much of the score.
"""

from pathlib import Path

import command_line
import numpy as np
from scipy import stats

import jaxcheckers as jc
from jaxcheckers import figures

BUDGETS = 11, 15, 20
FAMILIES = "random", "scale-free", "small-world"
PREDICTORS = {
    "largest component": lambda m: m.largest_component,
    "diameter": lambda m: m.diameter,
    "efficiency": lambda m: m.efficiency,
    "algebraic connectivity": lambda m: m.algebraic_connectivity,
    "Schneider's R": lambda m: m.schneider_r,
    "random failure, mean": lambda m: np.mean(m.random_failure),
    "worst attack, mean": lambda m: np.mean(m.worst_attack),
}


def sample(out: Path, links: int, each: int, games: int) -> tuple[list, list]:
    """The measures and the results of so many networks from each family."""
    networks = [
        jc.as_network(jc.as_network(f"{family}:{links}").draw(seed), name=f"{family} {seed}")
        for family in FAMILIES
        for seed in range(each)
    ]
    grid = {"a": networks, "b": f"random:{links}", "depth": 2, "games": games}
    return list(map(jc.measure, networks)), jc.sweep(grid, out / f"{links}-links", plots=False)


def study(out: Path, quick: bool) -> str:
    """Tabulates Spearman's correlations, and plots the best measure beside Schneider's R."""
    each, games = (10, 100) if quick else (350, 2000)
    scores, values, ceilings = {}, {}, []
    for links in BUDGETS:
        measures, results = sample(out, links, each, games)
        scores[links] = np.array([result.score for result in results])
        values[links] = {name: np.array(list(map(f, measures))) for name, f in PREDICTORS.items()}
        noise = np.mean([result.stderr**2 for result in results])
        ceilings.append(np.sqrt(max(1 - noise / scores[links].var(), 0)))

    rho = {
        name: [stats.spearmanr(values[n][name], scores[n]).statistic for n in BUDGETS]
        for name in PREDICTORS
    }
    ranked = sorted(rho, key=lambda name: -np.nan_to_num(np.abs(rho[name])).sum())
    with figures.figure(out / "predictors.png", 2, 3, panel=(3, 2.6), overwrite=True) as panels:
        for row, name in enumerate((ranked[0], "Schneider's R")):
            for axes, links in zip(panels[3 * row :], BUDGETS, strict=False):
                points = np.stack([values[links][name], scores[links]])
                for n, part in enumerate(np.split(points, len(FAMILIES), 1)):
                    style = figures.series(n) | {"linestyle": "", "markersize": 1.5, "alpha": 0.6}
                    axes.plot(*part, label=FAMILIES[n], **style)
                axes.set(xlabel=name, ylabel="score", title=f"{links} links" * (row == 0))
        panels[0].legend(markerscale=3)

    rho["the limit set by sampling error"] = ceilings
    rows = [[name, *(f"{r:.2f}" for r in rho[name])] for name in [*ranked, list(rho)[-1]]]
    header = ["measure", *(f"{links} links" for links in BUDGETS)]
    footer = f"\n{each * len(FAMILIES):,} networks for each budget, and {games:,} games each.\n"
    return command_line.markdown(header, rows) + footer


if __name__ == "__main__":
    command_line.run("predictors", __doc__, study)
