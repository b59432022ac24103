"""Finished games are handed over while their table is still being played."""

import jax
import numpy as np
import pytest

import jaxcheckers as jc
from jaxcheckers.matches import chunks
from jaxcheckers.matches.config import Matchup
from jaxcheckers.matches.schedule import Segment
from jaxcheckers.runtime.hardware import Hardware
from jaxcheckers.support.columns import concatenate


@pytest.mark.parametrize("workers", [1, 2])
def test_pairs_come_from_inside_a_table_and_each_comes_once(workers, monkeypatch):
    monkeypatch.setattr(chunks, "SECONDS_PER_SAVE", 0)
    matchups = [Matchup.of("random:20", "hub:20", games=6000, seed=seed) for seed in (0, 1)]
    segments = [Segment(n, range(3000)) for n in (0, 1)]
    hardware = Hardware.choose(jax.devices("cpu")[:1], workers)
    saves = list(chunks.play_chunks(matchups, segments, hardware, True))
    assert len(saves) > 2 * workers  # There is one table for each worker.

    for n in (0, 1):
        own = [chunk for save in saves for chunk in save if chunk.segment.matchup == n]
        own.sort(key=lambda chunk: chunk.segment.set_ups.start)
        assert [i for chunk in own for i in chunk.segment.set_ups] == list(range(3000))
        whole = jc.match("random:20", "hub:20", games=6000, seed=n, records=True).records
        pieced = concatenate(chunks.unpack(chunk.games) for chunk in own)
        np.testing.assert_equal(tuple(pieced), tuple(whole))
