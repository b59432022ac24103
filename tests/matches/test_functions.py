"""A user's function is known by what it computes."""

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from jax import lax
from jax.tree_util import Partial

import jaxcheckers as jc
from jaxcheckers.matches.config import Matchup
from jaxcheckers.support.fingerprint import Fingerprint, program_hash


def program(**settings):
    return Matchup.of("hub:11", "hub:11", **settings).settings().get("program_a")


def preferring(scores, key, state):
    return jnp.where(state.legal_action_mask, scores, -1.0).argmax()


def kings_times(factor):
    return lambda position: factor * lax.population_count(position.us & position.kings)


def test_settings_tell_functions_of_one_name_apart():
    def kinds(n):
        scores = np.arange(128, dtype=np.float32)
        scores[77] += n / 1000
        yield {"policy": Partial(preferring, scores)}
        yield {"policy": lambda key, state: preferring(scores, jax.random.key(n), state)}
        yield {"policy": jc.agent(n)}
        yield {"weights": jc.linear({"mine": 1}, {"mine": kings_times(n)})}
        yield {"weights": jc.linear({"men": 1}, {"men": kings_times(n)})}
        yield {"weights": jc.Evaluation(lambda _, position: kings_times(n)(position), None)}

    first, again, second = ([program(**kind) for kind in kinds(n)] for n in (1, 1, 2))
    assert first == again
    assert len({*first, *second} - {None}) >= 10  # The two advisors differ only in their names.
    assert all(one != other for one, other in zip(first, second, strict=True))


def test_a_variable_that_changes_between_calls_is_seen_by_what_runs_next(monkeypatch):
    cleared, factor = [], 1.0
    monkeypatch.setattr(jax, "clear_caches", lambda: cleared.append(factor))

    def scaled(offset, x):
        return factor * x + offset

    assert program_hash(Partial(scaled, 1.0), numbers) != program_hash(
        Partial(scaled, 2.0), numbers
    )
    before, factor = program_hash(Partial(scaled, 1.0), numbers), 2.0
    for _ in range(2):
        assert program_hash(Partial(scaled, 1.0), numbers) != before
    assert cleared == [2.0]


@pytest.mark.parametrize("weights", ["paper", "tuned", "neural"])
def test_built_in_evaluations_are_not_traced(weights):
    assert program(weights=weights) is None


def numbers():
    return (np.linspace(-2, 2, 9, dtype=np.float32),)


def test_optimizers_and_callbacks_are_told_apart():
    def step(rate):
        sgd = optax.sgd(rate)
        return lambda x: sgd.update(x, sgd.init(x))[0]

    def on_host(factor):
        return lambda x: jax.pure_callback(lambda x: np.float32(factor) * x, x, x)

    for make in step, on_host:
        one, same, other = (program_hash(make(x), numbers) for x in (0.1, 0.1, 0.100001))
        assert one == same != other


def test_an_upgrade_is_no_edit():
    saved = Fingerprint.of(lambda x: x / 3, numbers)
    retraced = Fingerprint.of(lambda x: x * (1 / 3), numbers)
    edited = Fingerprint.of(lambda x: x / 3.01, numbers)
    assert not retraced.matches(saved)
    older = saved._replace(software="jax=0.9")
    assert retraced.matches(older)
    assert not edited.matches(older)


def test_the_examples_stay_what_folders_know_functions_by():
    def count(_, position):
        return lax.population_count(position.connected) + 32 * position.quiet

    matchup = Matchup.of("hub:3", "hub:3", weights=jc.Evaluation(count, None))
    answers = matchup.function_fingerprint(matchup.a).answers
    assert (len(set(answers)), sum(answers)) == (210, 97540)
