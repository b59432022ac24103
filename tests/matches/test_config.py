"""A variant's settings are derived from its field."""

import dataclasses

import pytest

from jaxcheckers.cli.options import MATCH_SETTINGS
from jaxcheckers.game.variants import Variant
from jaxcheckers.matches.config import Matchup


@pytest.mark.parametrize("field", dataclasses.fields(Variant), ids=lambda field: field.name)
def test_every_variant_has_a_flag_and_is_saved_apart(field):
    value = {bool: True, str: "veto"}.get(field.type, 2)
    choices = {}, {f"{field.name}_a": value}, {f"{field.name}_b": value}
    matchups = [Matchup.of("hub:11", "hub:11", **settings) for settings in choices]
    assert len({matchup.fingerprint() for matchup in matchups}) == 3
    assert len({matchup.role(matchup.a) for matchup in matchups}) == 3
    assert field.name in MATCH_SETTINGS
