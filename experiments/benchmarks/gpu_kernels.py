"""What a step costs a GPU: the kernels that it starts, its copies, and the words that a lane moves.

    python experiments/benchmarks/gpu_kernels.py [BOARD ...]

It reads the compiled programs, and runs nothing. Without a GPU it compiles for an H100, with the
packages that `h100.py` lists. Refills are included, spread over the steps between them. Unlike the
other experiments, it looks inside the package.
"""

import argparse
import contextlib
import math
import re
from unittest import mock

import h100
import jax
import numpy as np

import jaxcheckers as jc
from jaxcheckers.runtime import lanes, workers

LANES = 1008
ARRAY = re.compile(r"\b(pred|[a-z]+\d+)\[([\d,]*)\]")
INSTRUCTION = re.compile(r"^\s+(?:ROOT )?%(\S+) = (.*?) ([a-z-]+)\((.*?)\)(,.*)?$", re.MULTILINE)


def compiled(function, *args):
    """The text of a function's program for a GPU."""
    if jax.default_backend() == "gpu":
        return jax.jit(function).lower(*args).compile().as_text()
    return h100.compiled(function, *args).as_text()


def words(types):
    """The size of the arrays in a type, in words of four bytes for each lane."""
    return sum(
        math.prod(map(int, filter(None, shape.split(",")))) * int(re.sub(r"\D", "", kind) or 8)
        for kind, shape in ARRAY.findall(types)
    ) / (32 * LANES)


def one_turn(text):
    """The kernels, copies and words in one turn of a program's main loop."""
    bodies = {re.search(r"%(\S+)", body)[1]: body for body in text.split("\n\n") if "%" in body}
    types = {name: kind for name, kind, *_ in INSTRUCTION.findall(text)}

    def cost(body):
        total = np.zeros(3)
        for _, kind, operation, operands, details in INSTRUCTION.findall(body):
            if operation == "while":
                turns = re.search(r'known_trip_count":{"n":"(\d+)', details)
                inner = cost(bodies[re.search(r"body=%([\w.-]+)", details)[1]])
                total += inner * (int(turns[1]) if turns else 1)
            elif operation in ("fusion", "custom-call", "copy"):
                moved = words(kind) + sum(
                    words(types[x]) for x in re.findall(r"%([\w.-]+)", operands)
                )
                total += operation != "copy", operation == "copy" and moved >= 0.25, moved
        return total

    main = re.search(r" while\(.*body=%([\w.-]+)", text[text.index("\nENTRY") :])[1]
    return cost(bodies[main])


def in_a_pool(job):
    """The cost of a step, in the first program that a job gives to its workers."""
    with mock.patch.object(workers, "program") as program, contextlib.suppress(InterruptedError):
        program.return_value.side_effect = InterruptedError
        job()
    task, table, jobs, refills, pool, *_ = program.return_value.call_args.args
    # A refill reads one row for each lane, however many the table has, and writes one record.
    table = table._replace(words=np.zeros((1, table.words.shape[1], LANES), np.uint32))
    pool = pool._replace(records=jax.tree.map(lambda column: column[:LANES], pool.records))
    return one_turn(compiled(lanes.work, task, table, jobs, refills, pool)) / task.stride


def in_the_environment(board):
    """The cost of a step with a random action and auto-reset."""
    env = jc.make("random:12", "hub:12", board=board, auto_reset=True)

    def step(_, carry):
        states, keys = carry
        actions = jax.vmap(env.random_action)(keys, states)
        return jax.vmap(env.step)(states, actions, keys), jax.vmap(jax.random.fold_in)(
            keys, actions
        )

    def run(states, words):
        return jax.lax.fori_loop(0, 100, step, (states, jax.random.wrap_key_data(words)))[0]

    states = jax.eval_shape(jax.vmap(env.init), jax.random.split(jax.random.key(0), LANES))
    states = jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), states)
    return one_turn(compiled(run, states, np.zeros((LANES, 2), np.uint32)))


def rows(board):
    """Each job's name and cost."""
    where = {"board": board, "lanes": LANES, "workers": 1}
    yield "match, depth 3", in_a_pool(lambda: jc.match("random:12", "hub:12", games=2, **where))
    yield "learning", in_a_pool(lambda: jc.learn("random:12", games=2, learners=LANES, **where))
    yield "environment", in_the_environment(board)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("boards", type=int, nargs="*", default=[6, 8, 10, 12])
    print("| board | a step of | kernels | copies | words a lane |\n|---|---|---|---|---|")
    for board in parser.parse_args().boards:
        for name, (kernels, copies, moved) in rows(board):
            print(f"| {board} | {name} | {kernels:.2f} | {copies:.2g} | {moved:.1f} |", flush=True)
