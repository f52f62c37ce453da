"""The adapters for Stable-Baselines3. They need the `sb3` extra."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env import VecEnv

from rabona._arrays import Floats32, Mask, Pixels
from rabona._envs import SkillVectorEnv
from rabona._games import SoccerVectorEnv
from rabona._task import Task
from rabona._vector import Info, NativeVectorEnv

__all__ = ["SkillVecEnv", "SoccerVecEnv"]

Indices = int | Iterable[int] | None


class _Adapter(VecEnv):
    """All rows are in one native environment, so `set_attr` and `env_method` reach all at once."""

    def __init__(self, env: NativeVectorEnv) -> None:
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)
        self.metadata["render_fps"] = env.metadata["render_fps"]

    def reset(self) -> Floats32:
        # Stable-Baselines3 counts its seeds up from the first, as the environment does.
        seed, (options, *others) = self._seeds[0], self._options
        self._reset_seeds()
        self._reset_options()
        if any(each is not options and each != options for each in others):
            raise ValueError("all rows share one environment, so they need the same options")
        return self.env.reset(seed=seed, options=options)[0]

    def set_options(self, options: list[Info] | Info | None = None) -> None:
        self._options = options if isinstance(options, list) else [options] * self.num_envs

    def step_async(self, actions: Floats32) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Floats32, Floats32, Mask, list[Info]]:
        observations, rewards, terminated, truncated, info = self.env.step(self._actions)
        ended = terminated | truncated
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(ended):
            infos[row]["terminal_observation"] = info["final_obs"][row]
            infos[row]["TimeLimit.truncated"] = bool(truncated[row])
            if "score" in info:
                infos[row]["score"] = tuple(info["score"][row].tolist())
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> Sequence[Pixels | None]:
        return cast(Sequence[Pixels] | None, self.env.render()) or [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        self._ensure_all(indices)
        if not hasattr(self.env, attr_name):
            raise AttributeError(f"the environment has no `{attr_name}` to set")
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


class SkillVecEnv(_Adapter):
    """A `rabona.SkillVectorEnv` as a `VecEnv`. It takes the same arguments.

    `set_attr` and `env_method` reach all robots at once: `env.env_method("set_level", 0.5)`.
    """

    def __init__(self, task: str | Task, num_envs: int = 64, **options: Any) -> None:
        mode = AutoresetMode.SAME_STEP
        super().__init__(SkillVectorEnv(task, num_envs, autoreset_mode=mode, **options))


class SoccerVecEnv(_Adapter):
    """A `rabona.SoccerVectorEnv` as a `VecEnv`. It takes the same arguments.

    All learners share one policy. At an episode's end, `info["score"]` has its goals.
    """

    def __init__(self, num_games: int = 16, *arguments: Any, **options: Any) -> None:
        mode = AutoresetMode.SAME_STEP
        super().__init__(SoccerVectorEnv(num_games, *arguments, autoreset_mode=mode, **options))
