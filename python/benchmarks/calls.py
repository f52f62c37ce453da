"""The Python rows of `cargo bench --bench speed`: prints the CPU seconds of one unit of a job."""

import argparse
import tempfile
import time
from cmath import phase
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import rabona
from rabona.soccer import Order, SoccerEnv

VECTOR_STEPS = 300
# Each job prepares its work, and says how many units that is.
Work = tuple[Callable[[], object], int]
# The robot, unless it is the default: a build from before the T1 knows no such argument.
Robot = dict[str, Any]


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(1).normal(0, 0.1, shape).astype(np.float32)


def skill_env(steps: int, robot: Robot) -> Work:
    env = rabona.SkillEnv("sprint", **robot)
    env.reset(seed=1)
    actions = noise(steps, *(env.action_space.shape or ()))

    def run() -> None:
        for action in actions:
            if any(env.step(action)[2:4]):
                env.reset()

    return run, steps


def skill_vector_env(robots: int, robot: Robot) -> Work:
    env = rabona.SkillVectorEnv("sprint", robots, threads=1, **robot)
    env.reset(seed=1)
    actions = noise(VECTOR_STEPS, *(env.action_space.shape or ()))
    return lambda: [env.step(batch) for batch in actions], VECTOR_STEPS * robots


def soccer_env(seconds: int, robot: Robot) -> Work:
    env = SoccerEnv(players=3, opponent="stock", seconds=seconds, **robot)
    env.reset(seed=1)

    def run() -> None:
        while env.agents:
            env.step({agent: {"order": Order.KICK, "target": (15, 0)} for agent in env.agents})

    return run, 1


def chase(world: rabona.World, skills: rabona.Skills) -> None:
    if world.am_nearest_to_ball:
        skills.kick(phase(world.their_goal - world.ball.position))
    else:
        skills.go_to(complex(-3, world.number - 6))


def play(seconds: int, robot: Robot) -> Work:
    return lambda: rabona.play(chase, "random", seconds=seconds, **robot), 1


def read_game(seconds: int, robot: Robot) -> Work:
    folder = tempfile.TemporaryDirectory()
    rabona.play("stock", "stock", seconds=seconds, record=Path(folder.name, "game"), **robot)
    return lambda: rabona.read_game(Path(folder.name, "game")), 1


def main() -> None:
    jobs = {job.__name__: job for job in (skill_env, skill_vector_env, soccer_env, play, read_game)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("size", type=int)
    parser.add_argument("--robot")
    arguments = parser.parse_args()
    robot = {"robot": arguments.robot} if arguments.robot else {}
    run, units = jobs[arguments.job](arguments.size, robot)
    started = time.process_time()
    run()
    print((time.process_time() - started) / units)


if __name__ == "__main__":
    main()
