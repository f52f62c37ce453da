"""Samples a second of a vector environment on one core, beside the same batch in Rust.

With --peer, it also runs a command that prints another gym's samples a second as its last line.
"""

import argparse
import os
import subprocess
import time
from collections.abc import Callable

import numpy as np

import rabona
from rabona._batches import native_actions

NUM_ENVS, STEPS, ROUNDS = 64, 1000, 5
ACTIONS = np.random.default_rng(1).normal(0, 0.1, (STEPS, NUM_ENVS, 19))


def in_python(env: rabona.SkillVectorEnv) -> Callable[[], object]:
    actions = ACTIONS.astype(np.float32)

    def run() -> None:
        for batch in actions:
            env.step(batch)

    return run


def in_rust(env: rabona.SkillVectorEnv) -> Callable[[], object]:
    actions, batch = native_actions(ACTIONS), env._skill.built_in()
    return lambda: batch.step_in_rust(actions, STEPS, NUM_ENVS)


def samples_a_second(prepare: Callable[[rabona.SkillVectorEnv], Callable[[], object]]) -> float:
    env = rabona.SkillVectorEnv("sprint", NUM_ENVS, None, "SameStep", robot_type=4, threads=1)
    env.reset(seed=1)
    run, started = prepare(env), time.perf_counter()
    run()
    return NUM_ENVS * STEPS / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="COMMAND")
    peer = parser.parse_args().peer
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    rounds = [[samples_a_second(way) for way in (in_python, in_rust)] for _ in range(ROUNDS)]
    python, rust = np.median(rounds, axis=0)
    print(f"Python: {python:,.0f} samples a second")
    print(f"Rust:   {rust:,.0f}; Python has {python / rust:.0%} of that")
    if peer:
        theirs = float(subprocess.check_output(peer, shell=True, text=True).split()[-1])
        print(f"Peer:   {theirs:,.0f}; Python has {python / theirs:.0f} times that")


if __name__ == "__main__":
    main()
