import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rabona

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "python" / "examples"
TASKS = ("Locomotion", "Approach", "Kick", "Dribble", "Sprint", "Walk", "Goalkeeping")
IDS = [f"rabona/{name}-v0" for name in TASKS]
#: The twin over TCP stands in for rcssserver3d.
SERVE = f"{sys.executable} -m rabona serve --sync --agent-port {{agent_port}} --monitor-port {{monitor_port}}"


class GoTo(rabona.Task):
    """Uses every hook of a task."""

    name = "go_there"
    seconds = 1.0

    def setup(self, num_envs):
        self.targets = np.zeros((num_envs, 3))

    def reset(self, rows, rng):
        self.targets[rows, :2] = rng.uniform(-3, 3, (len(rows), 2))
        return rabona.Start(pose=(-4, 1, 0.5), ball=(2, 0), ball_velocity=(1, 0))

    def command(self, state):
        return rabona.Command(pose=self.targets, ball_direction=0.0, amount=0.25)

    def reward(self, state):
        self.state = state
        return -np.linalg.norm(state.position[:, :2] - self.targets[:, :2], axis=1)


class Pose(rabona.Task):
    name = "pose"
    seconds = 1.0
    action = "joints"

    def reward(self, state):
        self.state = state
        return state.position[:, 2]

    def terminated(self, state):
        return False


def python(*arguments, cwd=None, check=True):
    line = [sys.executable, *map(str, arguments)]
    result = subprocess.run(line, capture_output=True, text=True, cwd=cwd, timeout=600, check=False)
    assert not check or result.returncode == 0, result.stderr
    return result


@pytest.fixture(params=[*IDS, GoTo, Pose], ids=lambda task: getattr(task, "name", task))
def task(request):
    """Every kind of environment, as its first argument."""
    kind = request.param
    return kind.split("/")[1].removesuffix("-v0").lower() if isinstance(kind, str) else kind()
