"""The episodes of a user's task: its hooks and their checks, for environments and for `eval`."""

import copy
import inspect
import sys
from collections.abc import Mapping
from pathlib import Path
from runpy import run_path
from typing import Any

import numpy as np

from rabona._arrays import ACTION_SCALE, Floats, Mask, broadcast, finite, to_json
from rabona._task import State, Task

STEP_SECONDS = 0.02
LARGEST_START = 100.0
#: Observations are 32-bit floats, and a network squares and sums them.
LARGEST_COMMAND = 1e6

Columns = Mapping[str, Floats]


def describe(task: Task) -> dict[str, Any]:
    """Checks a task's attributes, and returns what native code needs of them."""
    if task.action not in ("residual", "joints"):
        raise ValueError(f"a task's action is 'residual' or 'joints', not {task.action!r}")
    if isinstance(task.observation, str):
        raise TypeError("a task's observation is a list of names, and not one text")
    if finite("the task's seconds", task.seconds, ()) < STEP_SECONDS:
        raise ValueError(f"the task's seconds must be at least {STEP_SECONDS}, not {task.seconds}")
    own = {"drives_joints": task.action == "joints", "observation": task.observation}
    return {"skill": task.name, "own": own}


class Episodes:
    """An episode in each row of a batch, on a copy of the task."""

    def __init__(self, task: Task, size: int, actions: int) -> None:
        self.task = copy.deepcopy(task)
        self.task.setup(size)
        self._size = size
        self._steps = np.zeros(size, dtype=np.int64)
        self._actions = np.zeros((size, actions))

    def begin(self, mask: Mask, rng: np.random.Generator) -> Floats:
        """A row for each robot: its pose, and the ball's position and velocity."""
        rows = np.flatnonzero(mask)
        start, starts = self.task.reset(rows, rng), np.zeros((self._size, 7))
        starts[rows] = np.hstack(
            [
                broadcast("Start.pose", start.pose, (len(rows), 3)),
                broadcast("Start.ball", start.ball, (len(rows), 2)),
                broadcast("Start.ball_velocity", start.ball_velocity, (len(rows), 2)),
            ]
        )
        if np.abs(starts).max() > LARGEST_START:
            raise ValueError(f"a Start's numbers must lie within ±{LARGEST_START:.0f}")
        self._steps[rows], self._actions[rows] = 0, 0
        return starts

    def state(self, truth: Columns) -> State:
        columns: dict[str, Any] = {
            name: values if len(values) == self._size else values.reshape(self._size, -1)
            for name, values in truth.items()
        }
        columns["self_collision"] = columns["self_collision"] != 0
        seconds = np.asarray(self._steps * STEP_SECONDS, dtype=np.float64)
        return State(**columns, seconds=seconds, action=self._actions.copy())

    def judge(
        self, mask: Mask, actions: Floats, truth: Columns
    ) -> tuple[State, Floats, Mask, Mask]:
        """The state after a step, its rewards, and which episodes are terminated and truncated."""
        self._steps += mask
        self._actions[mask] = actions[mask].clip(-1, 1)
        state, shape = self.state(truth), (self._size,)
        rewards = broadcast("the task's reward", self.task.reward(state), shape) * mask
        ended = broadcast("the task's `terminated`", self.task.terminated(state), shape) != 0
        is_out_of_time = self._steps >= round(self.task.seconds / STEP_SECONDS)
        return state, rewards, ended & mask, is_out_of_time & ~ended & mask

    def goals(self, state: State) -> Floats:
        """A row for each robot: a pose, the ball's direction and the amount. NaN is for none."""
        command, size = self.task.command(state), self._size
        rows = np.full((size, 5), np.nan)
        if command.pose is not None:
            rows[:, :3] = broadcast("Command.pose", command.pose, (size, 3))
        if command.ball_direction is not None:
            rows[:, 3] = broadcast("Command.ball_direction", command.ball_direction, (size,))
        rows[:, 4] = broadcast("Command.amount", command.amount, (size,))
        if (np.abs(rows) > LARGEST_COMMAND).any():
            raise ValueError(f"a Command's numbers must lie within ±{LARGEST_COMMAND:,.0f}")
        return rows


class EpisodeInEval:
    """Is called from Rust, for one robot."""

    def __init__(self, episodes: Episodes) -> None:
        self._episodes = episodes

    def first_goal(self, truth: Columns) -> list[float]:
        return list(self._episodes.goals(self._episodes.state(truth))[0])

    def step(
        self, truth: Columns, action: list[float]
    ) -> tuple[tuple[float, bool, bool], list[float]]:
        actions = np.array([action]) / ACTION_SCALE
        state, rewards, ended, truncated = self._episodes.judge(np.ones(1, bool), actions, truth)
        outcome = (float(rewards[0]), bool(ended[0]), bool(truncated[0]))
        return outcome, list(self._episodes.goals(state)[0])


class TaskInEval:
    """Is called from Rust, by several threads."""

    def __init__(self, task: Task) -> None:
        self.description = to_json(describe(task))
        self._task = task

    def begin(self, seed: int, actions: int) -> tuple[list[float], EpisodeInEval]:
        episodes = Episodes(self._task, 1, actions)
        starts = episodes.begin(np.ones(1, bool), np.random.default_rng(seed))
        return list(starts[0]), EpisodeInEval(episodes)


def load_task(source: str) -> TaskInEval | str:
    """The task that `FILE.py` or `FILE.py:NAME` stands for, or the reason why there is none."""
    file, _, name = (source, "", "") if source.endswith(".py") else source.rpartition(":")
    if not Path(file).is_file():
        return f"there is no file {file}"
    # As for a script, the modules beside it can be imported.
    sys.path.insert(0, str(Path(file).resolve().parent))
    tasks = {
        known: value
        for known, value in run_path(file, run_name=Path(file).stem).items()
        if isinstance(value, Task)
        or (isinstance(value, type) and issubclass(value, Task) and not inspect.isabstract(value))
    }
    if not tasks:
        return f"{file} has no rabona.Task with a reward"
    if name not in tasks and (name or len(tasks) > 1):
        return f"say which task: {' or '.join(f'{file}:{known}' for known in tasks)}"
    task = tasks[name or next(iter(tasks))]
    return TaskInEval(task if isinstance(task, Task) else task())
