"""MuJoCo's half of the benchmarks: prints the CPU seconds of a bare step on the server's own model.

Its arguments are the walk's file, the number of robots, and the call: `mj_step` or `rollout`.
"""

import gzip
import sys
import time
from types import SimpleNamespace

import mujoco
import numpy as np
from mujoco import rollout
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


def by_steps(model: mujoco.MjModel, data: mujoco.MjData, controls: np.ndarray) -> float:
    """Plays a cycle for each row of controls, and returns the CPU seconds."""
    started = time.process_time()
    for control in controls:
        data.ctrl[:] = control
        mujoco.mj_step(model, data, STEPS_PER_CYCLE)
    return time.process_time() - started


def by_rollout(model: mujoco.MjModel, data: mujoco.MjData, controls: np.ndarray) -> float:
    """The same in one call, on this thread."""
    whole = mujoco.mjtState.mjSTATE_FULLPHYSICS
    state = np.empty(mujoco.mj_stateSize(model, whole))
    mujoco.mj_getState(model, data, state, whole)
    controls = controls.repeat(STEPS_PER_CYCLE, axis=0)
    started = time.process_time()
    rollout.rollout(model, data, state, controls)
    return time.process_time() - started


CALLS = {"mj_step": by_steps, "rollout": by_rollout}


def seconds_per_step(walk: list[list[np.ndarray]], robots: int, call: str) -> float:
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
        controls = np.zeros((len(strides[0]) - 1, model.nu))
        for servo, stride in zip(servos, strides):
            controls[:, servo] = stride[1:]
        spent += CALLS[call](model, data, controls)
        steps += len(controls) * STEPS_PER_CYCLE
        assert all(data.joint(prefix + "root").qpos[2] > 0.55 for prefix in prefixes), (
            "a robot fell"
        )
    return spent / steps


if __name__ == "__main__":
    print(seconds_per_step(read_walk(sys.argv[1]), int(sys.argv[2]), sys.argv[3]))
