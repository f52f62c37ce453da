"""What the vector environments share: their spaces, their checks and their automatic resets."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from rabona._arrays import Floats, Floats32, Mask, Step, finite

Info = dict[str, Any]
Seed = int | Sequence[int | None] | None

RENDER_MODES = ["human", "rgb_array"]
# No input comes near this: the largest are a spin of 12 rad/s and a kick's 22 m.
OBSERVATION_LIMIT = 100.0


def spaces(shape: tuple[int, int]) -> tuple[Any, Any]:
    """The boxes for observations and actions. Gymnasium's releases type them differently."""
    return Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, shape[:1]), Box(-1.0, 1.0, shape[1:])


def check_render_mode(render_mode: str | None) -> None:
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode is 'human' or 'rgb_array', not {render_mode!r}")


def refuse_options(options: Info | None) -> None:
    if options:
        raise ValueError(f"reset does not take the options {list(options)}")


class NativeVectorEnv(VectorEnv[Floats32, Floats32, Any]):
    """Rows that step in Rust, without the GIL."""

    def __init__(
        self,
        num_envs: int,
        shape: tuple[int, int],
        render_mode: str | None,
        render_fps: float,
        autoreset_mode: AutoresetMode | str,
    ) -> None:
        self._autoreset_mode = AutoresetMode(autoreset_mode)
        if self._autoreset_mode == AutoresetMode.DISABLED:
            raise ValueError("autoreset_mode must be NEXT_STEP or SAME_STEP")
        self.metadata = {
            "render_modes": RENDER_MODES,
            "render_fps": render_fps,
            "autoreset_mode": self._autoreset_mode,
        }
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space, self.single_action_space = spaces(shape)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._action_shape = (num_envs, shape[1])
        self._ended: Mask | None = None

    @abstractmethod
    def _begin_all(self, seed: Seed, options: Info | None) -> Floats32: ...

    @abstractmethod
    def _begin_next(self, rows: Mask) -> Floats32: ...

    @abstractmethod
    def _play(self, rows: Mask, actions: Floats) -> Step: ...

    def _info(self) -> Info:
        """Of the step that has just been played."""
        return {}

    def _seeds(self, seed: Seed, count: int) -> Sequence[int | None]:
        """One for each simulation. With a single seed, number i gets that seed plus i."""
        if not isinstance(seed, Sequence):
            super().reset(seed=None if seed is None else int(seed))
            first = self.np_random.integers(2**62) if seed is None else seed
            return range(first, first + count)
        if len(seed) != count:
            raise ValueError(f"there are {count} simulations, and {len(seed)} seeds")
        return seed

    def reset(self, *, seed: Seed = None, options: Info | None = None) -> tuple[Floats32, Info]:
        """Begins an episode everywhere. With one seed, simulation i gets that seed plus i."""
        self._ended = None
        observations = self._begin_all(seed, options)
        self._ended = np.zeros(self.num_envs, dtype=bool)
        return observations, {}

    def step(self, actions: ArrayLike) -> tuple[Floats32, Floats, Mask, Mask, Info]:
        """Plays a step in every row."""
        checked = finite("the actions", actions, self._action_shape)
        if self._ended is None:
            raise ResetNeeded("there are no episodes under way; call reset()")
        observations, rewards, terminated, truncated = self._play(~self._ended, checked)
        info, ended = self._info(), terminated | truncated
        if self._autoreset_mode == AutoresetMode.NEXT_STEP:
            ended, self._ended = self._ended, ended
        elif ended.any():
            final = np.full(self.num_envs, None)
            for row in np.flatnonzero(ended):
                final[row] = observations[row]
            info |= {
                "final_obs": final,
                "_final_obs": ended,
                "final_info": {},
                "_final_info": ended,
            }
        if ended.any():
            observations = self._begin_next(ended)
        return observations, rewards, terminated, truncated, info
