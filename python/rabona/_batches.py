"""Our tasks and users' behind one interface, which resets and steps the rows that a mask picks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rabona import _native
from rabona._arrays import (
    ACTION_SCALE,
    Floats,
    Floats32,
    Mask,
    Step,
    StrPath,
    check_rules,
    to_json,
)
from rabona._episodes import Episodes, describe
from rabona._task import State, Task

Seeds = Sequence[int | None] | None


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
        self._episodes = Episodes(task, num_envs, learner.shape[1])
        self.task = self._episodes.task
        self._rng = np.random.default_rng()

    def reset(self, mask: Mask, seeds: Seeds = None) -> Floats32:
        given = [seed for seed in seeds or () if seed is not None]
        if given:
            self._rng = np.random.default_rng(given)
        starts = self._episodes.begin(mask, self._rng)
        noise_seeds = self._rng.integers(2**63, size=len(mask), dtype=np.uint64)
        self.native.place(mask, starts.ravel(), noise_seeds)
        return self._observe(mask, self._episodes.state(self.native.state()))

    def step(self, mask: Mask, actions: Floats) -> Step:
        self.native.apply(mask, native_actions(actions))
        state, rewards, ended, truncated = self._episodes.judge(mask, actions, self.native.state())
        return self._observe(mask, state), rewards, ended, truncated

    def _observe(self, mask: Mask, state: State) -> Floats32:
        self.native.command(mask, self._episodes.goals(state).ravel())
        return self.native.observations().reshape(len(mask), -1)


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
    learner = _native.Learner(to_json({**describe(task), **body, **files}))
    return OwnBatch(learner, {**options, **episodes}, task)
