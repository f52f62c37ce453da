"""Our tasks and users' behind one interface, which resets and steps the rows that a mask picks."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rabona import _native
from rabona._arrays import Floats, Floats32, Mask, StrPath, broadcast, check_rules, finite, to_json
from rabona._task import State, Task

#: Libraries expect actions within ±1, and the agent's policies need three times that.
ACTION_SCALE = 3.0
STEP_SECONDS = 0.02

Seeds = Sequence[int | None] | None
#: Observations, rewards, and which episodes are terminated and truncated.
Step = tuple[Floats32, Floats, Mask, Mask]


def native_actions(actions: Floats) -> Floats32:
    return (ACTION_SCALE * actions.clip(-1, 1).astype(np.float32)).ravel()


class BuiltInBatch:
    """One of our tasks, which runs wholly in Rust."""

    def __init__(self, learner: _native.Learner, options: Mapping[str, Any]) -> None:
        self.learner = learner
        self.native = _native.Batch(learner, to_json(options))

    def _observations(self) -> Floats32:
        return self.native.observations().reshape(-1, self.learner.shape[0])

    def reset(self, mask: Mask, seeds: Seeds = None) -> Floats32:
        self.native.reset(mask, seeds)
        return self._observations()

    def step(self, mask: Mask, actions: Floats) -> Step:
        rewards, terminated, truncated = self.native.step(mask, native_actions(actions))
        return self._observations(), rewards, terminated, truncated


class OwnBatch:
    """A user's task, which is called for the whole batch in every step."""

    def __init__(self, learner: _native.Learner, options: Mapping[str, Any], task: Task) -> None:
        num_envs = options["num_envs"]
        self.learner = learner
        self.native = _native.Batch(learner, to_json(options))
        self.task = copy.deepcopy(task)
        self.task.setup(num_envs)
        self._size = num_envs
        self._rng = np.random.default_rng()
        self._steps = np.zeros(num_envs, dtype=np.int64)
        self._actions = np.zeros((num_envs, learner.shape[1]))

    def reset(self, mask: Mask, seeds: Seeds = None) -> Floats32:
        given = [seed for seed in seeds or () if seed is not None]
        if given:
            self._rng = np.random.default_rng(given)
        rows = np.flatnonzero(mask)
        start, starts = self.task.reset(rows, self._rng), np.zeros((self._size, 7))
        starts[rows] = np.hstack(
            [
                broadcast("Start.pose", start.pose, (len(rows), 3)),
                broadcast("Start.ball", start.ball, (len(rows), 2)),
                broadcast("Start.ball_velocity", start.ball_velocity, (len(rows), 2)),
            ]
        )
        if np.abs(starts).max() > 100:
            raise ValueError("a Start's numbers must lie within ±100")
        noise_seeds = self._rng.integers(2**63, size=self._size, dtype=np.uint64)
        self.native.place(mask, starts.ravel(), noise_seeds)
        self._steps[rows], self._actions[rows] = 0, 0
        return self._observe(mask, self._state())

    def step(self, mask: Mask, actions: Floats) -> Step:
        self.native.apply(mask, native_actions(actions))
        self._steps += mask
        self._actions[mask] = actions[mask].clip(-1, 1)
        state, shape = self._state(), (self._size,)
        rewards = broadcast("the task's reward", self.task.reward(state), shape) * mask
        ended = broadcast("the task's `terminated`", self.task.terminated(state), shape) != 0
        is_out_of_time = self._steps >= round(self.task.seconds / STEP_SECONDS)
        return self._observe(mask, state), rewards, ended & mask, is_out_of_time & ~ended & mask

    def _state(self) -> State:
        columns: dict[str, Any] = {
            name: values if len(values) == self._size else values.reshape(self._size, -1)
            for name, values in self.native.state().items()
        }
        columns["self_collision"] = columns["self_collision"] != 0
        seconds = np.asarray(self._steps * STEP_SECONDS, dtype=np.float64)
        return State(**columns, seconds=seconds, action=self._actions.copy())

    def _observe(self, mask: Mask, state: State) -> Floats32:
        command, size = self.task.command(state), self._size
        rows = np.full((size, 5), np.nan)
        if command.pose is not None:
            rows[:, :3] = broadcast("Command.pose", command.pose, (size, 3))
        if command.ball_direction is not None:
            rows[:, 3] = broadcast("Command.ball_direction", command.ball_direction, (size,))
        rows[:, 4] = broadcast("Command.amount", command.amount, (size,))
        self.native.command(mask, rows.ravel())
        return self.native.observations().reshape(size, -1)


def open_batch(
    task: str | Task,
    num_envs: int,
    threads: int | None = None,
    *,
    robot: str | None = None,
    robot_type: int | None = None,
    rules: str = "0.7.3",
    motions: StrPath | None = None,
    team_file: StrPath | None = None,
    server: str | None = None,
    weights: Mapping[str, float] | None = None,
    level: float | None = None,
    push: float | None = None,
) -> BuiltInBatch | OwnBatch:
    check_rules(rules, server)
    body = {"robot": robot, "robot_type": robot_type, "rules": rules}
    files = {"motions": motions, "team_file": team_file}
    options = {"num_envs": num_envs, "threads": threads, "server": server, "push": push}
    episodes = {"weights": weights or {}, "level": 1.0 if level is None else level}
    if isinstance(task, str):
        learner = _native.Learner(to_json({"skill": task.lower(), **body, **files}))
        return BuiltInBatch(learner, {**options, **episodes})
    if not isinstance(task, Task):
        raise TypeError(f"a task is a name or an instance of rabona.Task, not {task!r}")
    if (weights, level, push) != (None, None, None):
        raise ValueError("weights, level and push are for Rabona's tasks, not for one's own")
    if task.action not in ("residual", "joints"):
        raise ValueError(f"a task's action is 'residual' or 'joints', not {task.action!r}")
    if isinstance(task.observation, str):
        raise TypeError("a task's observation is a list of names, and not one text")
    finite("the task's seconds", task.seconds, ())
    own = {"drives_joints": task.action == "joints", "observation": task.observation}
    learner = _native.Learner(to_json({"skill": task.name, "own": own, **body, **files}))
    return OwnBatch(learner, {**options, **episodes}, task)
