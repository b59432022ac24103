"""Makes `files/`. It needs the release that they stand for, and they are never made again.

git worktree add ../released 490743a
PYTHONPATH=../released python tests/released/make.py NEW_FOLDER
"""

import json
import multiprocessing
import os
import signal
import sys
from pathlib import Path

import recipes

import jaxcheckers as jc

INPUTS = {
    "team.csv": "source,target\nAda,Bo\nAda,Cy\nAda,Di\nBo,Cy\nDi,Ed\nEd,Flo\nFlo,Gus\n",
    "finished.toml": 'games = 100\nseed = 7\na = ["random:20", "team.csv"]\nb = "hub:11@back"\n'
    "depth = [0, 1]\n",
    "killed.toml": 'games = 2000\na = ["team.csv", "random:20"]\nb = "hub:11"\ndepth = 0\n',
    "tuned.toml": 'games = 60\na = ["complete", "hub:11"]\nb = "complete"\ndepth = 1\n'
    'weights = "tuned"\n',
}


def sweep_until_killed():
    from jaxcheckers.studies.store import Store

    add = Store.add

    def add_and_die(store, chunks):
        add(store, chunks)
        os.kill(os.getpid(), signal.SIGKILL)

    Store.add = add_and_die
    jc.sweep("killed.toml", "killed", workers=2, lanes=32)


def main():
    os.chdir(sys.argv[1])
    for name, text in INPUTS.items():
        Path(name).write_text(text)
    placed = jc.as_network("random:16", range(12, 0, -1)).draw(3)
    jc.write_network(placed, "placed.json", about={"note": "drawn from random:16"})

    expected = {"edges": placed.edges, "matches": []}
    for a, b, settings in recipes.MATCHES:
        expected["matches"].append(recipes.counts(jc.match(a, b, **{"games": 100} | settings)))

    learned = jc.learn("random:20", games=6, learners=2, depth=1)
    learned.save("linear.json")
    network = jc.untrained_neural(seed=1)
    jc.learn("random:20", games=2, learners=1, depth=1, weights_a=network).save("neural.json")

    a, b, settings = recipes.MATCHES[8]
    games = jc.match_games(a, b, [0, 1], **settings)
    games += jc.match_games("team.csv", "placed.json", 0, depth=0, ties="all", quiet_limit=30)
    jc.write_pdn("games.pdn", games)
    expected["moves"] = [game.moves for game in games]

    killed = multiprocessing.get_context("spawn").Process(target=sweep_until_killed)
    killed.start()
    killed.join()
    for name, results in {
        "finished": jc.sweep("finished.toml", "finished", records=True, plots=False),
        "killed": jc.sweep("killed.toml"),
        "tuned": jc.sweep("tuned.toml", "tuned", plots=False),
        "own": jc.sweep(recipes.own_grid(), "own", plots=False),
        "league": jc.tournament(recipes.ENTRANTS, "league", depth=1, games=100).matches,
    }.items():
        expected[name] = [recipes.counts(r) | {"seed": r.settings["seed"]} for r in results]
    os.remove("league/payoff.png")
    lines = (f'"{key}": {json.dumps(value)}' for key, value in expected.items())
    Path("expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
