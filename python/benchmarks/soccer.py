"""A batch of soccer games in Python, beside the same games in `rabona match`, on all cores.

Both play a team policy, and the scores show that the games are the same.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import safe_open

import rabona

POLICY = Path(__file__).parents[2] / "tests/fixtures/team-policy-1/nao.safetensors"
Scores = list[list[int]]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("policy", type=Path, nargs="?", default=POLICY)
parser.add_argument("--games", type=int, default=64)
parser.add_argument("--opponent", default="stock")
parser.add_argument("--rounds", type=int, default=5)
arguments = parser.parse_args()
with safe_open(arguments.policy, "numpy") as file:
    notes = file.metadata()
players, seconds = len(notes["players"].split()), float(notes["seconds"])


def in_python() -> Scores:
    env = rabona.SoccerVectorEnv(
        arguments.games,
        players,
        arguments.opponent,
        robot=notes["robot"],
        learners=[int(number) for number in notes["learners"].split()],
        observation=notes["observation"].split(),
        seconds=seconds,
        step_seconds=float(notes["step_seconds"]),
    )
    policy, (observations, _) = rabona.load_policy(arguments.policy), env.reset(seed=0)
    scores = np.full((env.num_envs, 2), -1)
    while (scores < 0).any():
        # Games that end early begin again, which only costs Python time.
        observations, _, _, truncated, info = env.step(policy(observations))
        is_first = truncated & (scores[:, 0] < 0)
        scores[is_first] = info["score"][is_first]
    return list(scores[:: len(env.agents)].tolist())


def in_rust(games: int = arguments.games, seconds: float = seconds) -> Scores:
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as team:
        path = json.dumps(str(arguments.policy.resolve()))
        print(f'robot = "{notes["robot"]}"\npolicy = {path}', file=team, flush=True)
        line = [sys.executable, "-m", "rabona", "match", "--left", team.name, "--json"]
        options = {"right": arguments.opponent, "games": games, "players": players}
        for name, value in (options | {"seconds": seconds}).items():
            line += [f"--{name}", str(value)]
        results = json.loads(subprocess.check_output(line, stderr=subprocess.DEVNULL))["games"]
    return [[game["left"]["goals"], game["right"]["goals"]] for game in results]


def timed(play: Callable[[], Scores]) -> tuple[Scores, list[float]]:
    """The scores, with the seconds on the clock and of CPU."""
    before, cpu = time.perf_counter(), sum(os.times()[:4])
    return play(), [time.perf_counter() - before, sum(os.times()[:4]) - cpu]


rounds = []
for _ in range(arguments.rounds):
    (ours, python), (theirs, rust) = timed(in_python), timed(in_rust)
    assert ours == theirs, "the games differ"
    # The command's start is no part of its games.
    rounds.append([python, np.subtract(rust, timed(lambda: in_rust(2, 0.04))[1])])
python, rust = np.median(np.array(rounds), axis=0)
print(f"{arguments.games} games of {seconds:g} s, {players} a side, with {np.sum(ours)} goals")
for index, name in enumerate(["On the clock", "Of CPU"]):
    share = rust[index] / python[index]
    print(
        f"{name}: Python {python[index]:.2f} s, Rust {rust[index]:.2f} s; {share:.0%} of its speed"
    )
