"""The report of an assessment, in Chromium."""

import dataclasses
import itertools
import math

import networkx
import pytest

from tests.studies.assessed import assessed
from tests.viz.test_page import DESKTOP, UPRIGHT, pytestmark, tab, visit  # noqa: F401

MARKED_UP = [
    "<script>document.title = 'broken'</script>",
    '"><img src=x onerror=alert(1)>',
    "{{ 7 * 7 }} &amp; </title></svg>",
    "The Second Regional Distribution and Forward Logistics Coordination Centre " * 3,
    "W" * 150,
    "مركز القيادة",
]


def with_thirty_odd_names():
    """A real assessment, stretched to a larger graph."""
    result, names = assessed(), [*MARKED_UP, *(f"Relay station {n}" for n in range(20)), 1, 2, 3, 4]
    edges = [[names[i], names[j]] for i, j in networkx.barabasi_albert_graph(30, 2, seed=1).edges]

    def stretched(rows, key, values):
        return [rows[min(n, len(rows) - 1)] | {key: value} for n, value in enumerate(values)]

    return dataclasses.replace(
        result,
        name=" ".join(MARKED_UP[:3]) + "-" * 80,
        vertices=stretched(result.vertices, "name", names),
        links=stretched(result.links, "ends", edges),
        additions=result.additions | {"links": [names[3:5], [names[1], 4]]},
        placement=result.placement | {"squares": dict(zip(names, range(1, 31), strict=True))},
        settings=result.settings | {"board": 12, "pieces": 30},
    )


@pytest.mark.parametrize("screen", [DESKTOP, UPRIGHT])
@pytest.mark.parametrize("make", [assessed, with_thirty_odd_names])
def test_the_report_fits_and_names_stay_text(visit, make, screen):  # noqa: F811
    result = make()
    page = visit(result.to_html(), screen)
    assert page.evaluate("document.documentElement.scrollWidth") <= screen[0]
    assert page.title() == f"{result.name} under attack"
    assert page.locator(".findings li").all_text_contents() == result.findings
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    shown = page.locator("#members .name bdi").all_text_contents()
    assert [name[:150] for name in shown] == [str(row["name"])[:150] for row in result.vertices]
    assert page.locator("#links .span").count() == len(result.links)
    assert page.locator(".map > svg .link.new").count() == 2

    discs = page.locator(".map > svg .member .shade").evaluate_all(
        "all => all.map(disc => disc.getBoundingClientRect().toJSON())"
    )
    assert len(discs) == len(result.vertices)
    for one, other in itertools.combinations(discs, 2):
        assert math.dist((one["x"], one["y"]), (other["x"], other["y"])) > one["width"]


def test_the_replay_opens_at_the_blow_and_steps_inside_a_notebook(visit):  # noqa: F811
    result = assessed()
    frame = visit(f"<!doctype html><link rel=icon href=data:,>{result._repr_html_()}").frames[1]
    assert frame.locator(".replay input").input_value() == str(result.game["frame"])
    frame.get_by_role("button", name="Next move").click()
    assert frame.locator(".replay input").input_value() == str(result.game["frame"] + 1)
