"""MuJoCo's half of `t1.rs`: prints the CPU seconds of a bare step on the server's own model."""

import gzip
import sys
import time
from types import SimpleNamespace

import mujoco
import numpy as np
from rcsssmj.games.soccer.sim.soccer_sim import SoccerSimulation
from rcsssmj.games.soccer.soccer_fields import create_soccer_field

STEPS_PER_CYCLE = 4
KP, KD = 25.0, 0.6
JOINTS = 23


def read_walk(path: str) -> list[list[np.ndarray]]:
    """For each stride, its state and then the targets of each cycle."""
    with gzip.open(path, "rt") as file:
        strides = file.read().split("state")[1:]
    return [
        [np.array(part.split(), float) for part in stride.split("targets")] for stride in strides
    ]


def seconds_per_step(walk: list[list[np.ndarray]], robots: int) -> float:
    server = SoccerSimulation(create_soccer_field("fifa7vs7"))
    server.init()
    server.step([])  # The server fails if a robot joins before its first step.
    requests = [
        SimpleNamespace(model_name="T1", team_name="AB"[n // 7], player_no=n % 7 + 1)
        for n in range(robots)
    ]
    prefixes = [player.agent_id.prefix for player in server.add_players(requests)]
    model, data = server.mj_model, server.mj_data
    data.ctrl[:] = 0

    # Each joint has an actuator for torque, one for position and one for velocity.
    firsts = [model.actuator(prefix + "he1_pos").id for prefix in prefixes]
    servos = [first + 3 * np.arange(JOINTS) for first in firsts]
    for servo in servos:
        model.actuator_gainprm[servo, 0], model.actuator_biasprm[servo, 1] = KP, -KP
        model.actuator_gainprm[servo + 1, 0], model.actuator_biasprm[servo + 1, 2] = KD, -KD

    spent, steps = 0.0, 0
    for first in range(len(walk) * (3 if robots == 1 else 1)):
        strides = [walk[(first + robot) % len(walk)] for robot in range(robots)]
        for index, (prefix, (state, *_)) in enumerate(zip(prefixes, strides)):
            root = model.joint(prefix + "root")
            position, velocity = root.qposadr[0], root.dofadr[0]
            data.qpos[position : position + 7 + JOINTS] = [
                3.0 * index - 20,
                5,
                *state[2:7],
                *state[13:-JOINTS],
            ]
            data.qvel[velocity : velocity + 6 + JOINTS] = [*state[7:13], *state[-JOINTS:]]
        for cycle in range(1, len(strides[0])):
            for servo, stride in zip(servos, strides):
                data.ctrl[servo] = stride[cycle]
            started = time.thread_time()
            mujoco.mj_step(model, data, STEPS_PER_CYCLE)
            spent += time.thread_time() - started
            steps += STEPS_PER_CYCLE
        assert all(data.joint(prefix + "root").qpos[2] > 0.55 for prefix in prefixes), (
            "a robot fell"
        )
    return spent / steps


if __name__ == "__main__":
    print(seconds_per_step(read_walk(sys.argv[1]), int(sys.argv[2])))
