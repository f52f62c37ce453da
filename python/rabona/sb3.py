"""The adapter for Stable-Baselines3. It needs the `sb3` extra."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecEnv

from rabona._arrays import Floats32, Mask, Pixels
from rabona._envs import Info, SkillVectorEnv
from rabona._task import Task

__all__ = ["SkillVecEnv"]

Indices = int | Iterable[int] | None


class SkillVecEnv(VecEnv):
    """A `rabona.SkillVectorEnv` as a `VecEnv`. It takes the same arguments.

    All robots are in one native environment, so `set_attr` and `env_method` reach all at once:
    `env.env_method("set_level", 0.5)`.
    """

    def __init__(self, task: str | Task, num_envs: int = 64, **options: Any) -> None:
        self.env = SkillVectorEnv(task, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> Floats32:
        is_seeded = any(seed is not None for seed in self._seeds)
        observations, _ = self.env.reset(seed=self._seeds if is_seeded else None)
        self._reset_seeds()
        return observations

    def step_async(self, actions: Floats32) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Floats32, Floats32, Mask, list[Info]]:
        observations, rewards, terminated, truncated, info = self.env.step(self._actions)
        ended = terminated | truncated
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(ended):
            infos[row]["terminal_observation"] = info["final_obs"][row]
            infos[row]["TimeLimit.truncated"] = bool(truncated[row])
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> Sequence[Pixels | None]:
        return self.env.render() or [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        self._ensure_all(indices)
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any
    ) -> list[Any]:
        self._ensure_all(indices)
        return [getattr(self.env, method_name)(*args, **kwargs)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _ensure_all(self, indices: Indices) -> None:
        if len(set(self._get_indices(indices))) != self.num_envs:
            raise ValueError("all robots share one environment, so `indices` cannot pick some")
