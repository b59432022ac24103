"""Matches under veto, link range, spare links and cuts."""

import numpy as np
import pytest

import jaxcheckers as jc


@pytest.mark.slow
@pytest.mark.parametrize("depth", [0, 2])
@pytest.mark.parametrize(
    ("network", "variant"),
    [("complete", {"control": "veto"}), ("random:14", {"link_range": 7})],
    ids=str,
)
def test_a_variant_that_cannot_bite_gives_the_base_games(network, variant, depth):
    base, varied = (
        jc.match(network, network, depth=depth, games=500, records=True, **settings).records
        for settings in ({}, variant)
    )
    np.testing.assert_equal(tuple(varied), tuple(base))


@pytest.mark.slow
@pytest.mark.parametrize(("stock", "event"), [("spare_links", "links_laid"), ("cuts", "links_cut")])
def test_stock_is_worth_having(stock, event):
    result = jc.match(
        "random:11", "random:11", depth=2, games=1000, records=True, **{f"{stock}_a": 4}
    )
    assert result.interval[0] > 0.55
    spent = getattr(result.records, event)
    assert spent.max(0).tolist() == [4, 0]
    assert getattr(result, event) == {"a": spent.sum(), "b": 0}


@pytest.mark.slow
def test_every_game_ends_with_every_variant_at_once():
    settings = {"control_a": "veto", "link_range": 2, "spare_links": 70, "cuts": 70}
    result = jc.match("random:11", "hub:11", depth=1, games=500, records=True, **settings)
    assert sum(result.endings.values()) == 500
    assert result.records.plies.max() <= 24 * 80
    assert result.friendly_captures["a"] > 0 == result.friendly_captures["b"]
