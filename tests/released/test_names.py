"""Every name, import path and argument that the manual of version 0.1.0 showed is still there."""

import inspect
import pkgutil

import jax
import pytest

import jaxcheckers as jc

# What can be called, with the arguments that it was shown with.
CALLS = {
    "Evaluation": "",
    "MoverOnly": "",
    "Rules": "ties min_component quiet_limit",
    "Variant": "control link_range spare_links cuts",
    "agent": "depth weights",
    "analyse": "positions depth weights rules",
    "as_network": "",
    "best_action": "key state depth weights",
    "check": "path",
    "design": "links against",
    "draw_network": "network path",
    "draw_tournament": "",
    "env.aec.env": "black white",
    "figures.figure": "path",
    "from_position": "position rules",
    "game.board.bitboard": "",
    "learn": "",
    "linear": "weights advisors",
    "make": "black white",
    "match": "a b",
    "match_games": "a b",
    "measure": "",
    "new_game": "key black white rules",
    "perft": "",
    "play": "state action",
    "plot_network": "axes network",
    "plot_payoffs": "axes result",
    "random_action": "key state",
    "rate": "",
    "read_fen": "text",
    "read_pdn": "path skip_bad",
    "read_positions": "path",
    "read_weights": "source like",
    "sweep": "",
    "tournament": "",
    "transcribe": "state actions",
    "untrained_neural": "weights seed",
    "write_fen": "position",
    "write_network": "network path",
    "write_pdn": "path games overwrite",
    "write_replay": "",
}
MEMBERS = {
    "DesignResult": "network score interval save",
    "DivergedError": "",
    "Ending": "",
    "Env": "init start step random_action observe num_actions observation_shape num_players",
    "EnvState": "current_player observation legal_action_mask rewards terminated truncated final"
    " final_observation forfeited game",
    "InputError": "",
    "LearnResult": "weights piece_values save evaluation history save_history plot strength",
    "MatchResult": "games wins draws losses score stderr interval plies endings friendly_captures"
    " links_laid links_cut seconds settings records as_dict",
    "Measures": "vertices degrees squares edges links components largest_component diameter"
    " efficiency algebraic_connectivity random_failure degree_attack worst_attack schneider_r",
    "Network": "draw edges adjacency",
    "Ratings": "nash",
    "State": "turn ply over ending result legal_actions board vertices mobile adjacency to_svg",
    "TournamentResult": "standings scores stderr ratings",
    "Transcript": "moves start rules result tags names",
}


@pytest.mark.parametrize("name", CALLS)
def test_a_function_keeps_its_path_and_its_arguments(name):
    expected = CALLS[name].split()
    found = inspect.signature(pkgutil.resolve_name(f"jaxcheckers.{name}")).parameters
    assert set(expected) <= set(found)
    by_position = [x for x in expected if found[x].kind != inspect.Parameter.KEYWORD_ONLY]
    assert list(found)[: len(by_position)] == by_position


@pytest.mark.parametrize("name", MEMBERS)
def test_a_class_keeps_its_members(name):
    kind = getattr(jc, name)
    fields = (field for base in kind.__mro__ for field in inspect.get_annotations(base))
    assert set(MEMBERS[name].split()) <= {*dir(kind), *fields}


def test_an_advisor_sees_the_same_fields():
    position = jax.eval_shape(jc.new_game, jax.random.key(0)).position
    for field in ("us", "them", "kings", "connected"):
        assert getattr(position, field).dtype == "uint32"
    assert {"white", "quiet", "flipped"} <= set(dir(position))
