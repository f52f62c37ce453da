"""The Gymnasium environments."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from rabona import _native
from rabona._arrays import Floats, Floats32, Mask, Pixels, Step, finite
from rabona._batches import BuiltInBatch, open_batch
from rabona._episodes import load_task
from rabona._task import Task
from rabona._vector import (
    RENDER_MODES,
    Info,
    NativeVectorEnv,
    Seed,
    check_render_mode,
    refuse_options,
    spaces,
)

METADATA: Info = {"render_modes": RENDER_MODES, "render_fps": 50}


class _Skill:
    """The robots of one environment, or of a batch of them."""

    def __init__(
        self, task: str | Task, size: int, render_mode: str | None, **options: Any
    ) -> None:
        check_render_mode(render_mode)
        self.batch = open_batch(task, size, **options)
        self.everyone = np.ones(size, dtype=bool)
        self.is_built_in = isinstance(self.batch, BuiltInBatch)
        #: Users change it in place, so each step compares it with what Rust has.
        self.weights = dict(self.batch.native.weights())
        self._applied_weights = self.weights.copy()
        self._is_watched = render_mode == "human"
        self._steps = 0

    def step(self, mask: Mask, actions: Floats) -> Step:
        self.apply_weights()
        step = self.batch.step(mask, actions)
        self._steps += 1
        # The page shows 25 frames a second.
        if self._is_watched and self._steps % 2 == 0:
            self.batch.native.show()
        return step

    def apply_weights(self) -> None:
        """A change that is refused is undone."""
        if self.weights == self._applied_weights:
            return
        try:
            self.built_in().set_weights(list(self.weights.items()))
            self._applied_weights = self.weights.copy()
        finally:
            self.weights.clear()
            self.weights.update(self._applied_weights)

    def built_in(self) -> _native.Batch:
        if not self.is_built_in:
            raise TypeError("only Rabona's tasks have weights and a level")
        return self.batch.native


class _SkillSettings:
    """What users read and change alike in one environment and in a batch."""

    _skill: _Skill
    #: Makes an environment with the same arguments.
    _copy: "partial[Any]"

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._skill.is_built_in:
            return self._copy, ()
        return partial(self._copy, level=self.level), (), {"weights": self.weights.copy()}

    def __setstate__(self, state: Info) -> None:
        self._skill.weights = state["weights"]

    @property
    def policy_joints(self) -> tuple[str, ...]:
        """The joints that the policy observes and moves, in its order."""
        return tuple(self._skill.batch.learner.joints)

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each reward term. A change to it holds from the next step on.

        Assigning a dictionary changes the terms that it names, as the argument `weights` does.
        """
        self._skill.built_in()
        self._skill.apply_weights()
        return self._skill.weights

    @weights.setter
    def weights(self, weights: Mapping[str, float]) -> None:
        self.weights.update(weights)
        self._skill.apply_weights()

    @property
    def level(self) -> float:
        """How hard the coming episodes are, from 0 to 1."""
        return self._skill.built_in().level()

    @level.setter
    def level(self, level: float) -> None:
        self.set_level(level)

    def set_level(self, level: float) -> None:
        """Changes how hard the coming episodes are, from 0 to 1."""
        self._skill.built_in().set_level(level)


class SkillEnv(_SkillSettings, gymnasium.Env[Floats32, Floats32]):
    """One robot that learns a skill. A step is one cycle of 0.02 s.

    Args:
        task: "locomotion", "approach", "kick", "dribble", "sprint", "walk", "goalkeeping",
            "get-up", or a `Task`.
        render_mode: "rgb_array" for pictures, or "human" for a page whose address is printed.
        robot: "nao" (the default, unless `team_file` names another) or "t1".
        robot_type: For the Nao, 0 (the default) to 4.
        rules: "0.7.3" or "0.7.8", for the Nao's twin.
        motions: A folder with the robot's other skills, in place of the shipped ones.
        team_file: Likewise, a team file.
        server: A command that starts a real server, with {agent_port} and {monitor_port}.
        weights: For our tasks, new weights of reward terms by name.
        level: For our tasks, how hard the episodes are, from 0 to 1 (the default).
        push: For our tasks, the hardest random push in m/s.

    A pickle holds these arguments, the present weights and level, and not the episode under way.
    """

    metadata = METADATA

    def __init__(self, task: str | Task, render_mode: str | None = None, **options: Any) -> None:
        self._copy = partial(type(self), task, render_mode, **options)
        self._skill = _Skill(task, 1, render_mode, **options)
        self.observation_space, self.action_space = spaces(self._skill.batch.learner.shape)
        self.render_mode = render_mode
        self._needs_reset = self._is_new = True

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Floats32, Info]:
        """Begins an episode. The same seed and the same actions repeat it on the twin."""
        refuse_options(options)
        super().reset(seed=seed)
        # Our tasks share a lead-up among episodes, until they get a new seed.
        is_seeded = seed is not None or self._is_new
        seeds = [int(self.np_random.integers(2**63))] if is_seeded else None
        self._needs_reset, self._is_new = True, False
        observations = self._skill.batch.reset(self._skill.everyone, seeds)
        self._needs_reset = False
        return observations[0], {}

    def step(self, action: ArrayLike) -> tuple[Floats32, float, bool, bool, Info]:
        """Plays a cycle. At the end of one of our tasks, `info["reward_terms"]` has their sums."""
        actions = finite("the action", action, self._skill.batch.learner.shape[1:])[np.newaxis]
        if self._needs_reset:
            raise ResetNeeded("there is no episode under way; call reset()")
        observations, rewards, terminated, truncated = self._skill.step(
            self._skill.everyone, actions
        )
        self._needs_reset = bool(terminated[0] or truncated[0])
        info = {}
        if self._needs_reset and self._skill.is_built_in:
            info["reward_terms"] = dict(self._skill.batch.native.terms(0))
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> Pixels | None:  # type: ignore[override, unused-ignore]
        """With "rgb_array", the robot from the side and from the front."""
        return self._skill.batch.native.render(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        """Ends the server and the page, if there are any."""
        self._skill.batch.native.close()


class SkillVectorEnv(_SkillSettings, NativeVectorEnv):
    """A batch of `SkillEnv`s that steps in Rust, without the GIL.

    Args:
        task: As for `SkillEnv`, like all further options.
        num_envs: 1 to 4096.
        render_mode: "human" shows the first robot.
        autoreset_mode: `NEXT_STEP`, or `SAME_STEP` with `info["final_obs"]`.
        threads: By default one for every eight robots, up to the number of cores.
    """

    def __init__(
        self,
        task: str | Task,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self._copy = partial(type(self), task, num_envs, render_mode, autoreset_mode, **options)
        if not 1 <= num_envs <= 4096:
            raise ValueError(f"num_envs must be 1 to 4096, not {num_envs}")
        self._skill = _Skill(task, num_envs, render_mode, **options)
        shape = self._skill.batch.learner.shape
        super().__init__(num_envs, shape, render_mode, METADATA["render_fps"], autoreset_mode)

    def _begin_all(self, seed: Seed, options: Info | None) -> Floats32:
        refuse_options(options)
        seeds = [_native_seed(each) for each in self._seeds(seed, self.num_envs)]
        return self._skill.batch.reset(self._skill.everyone, seeds)

    def _begin_next(self, rows: Mask) -> Floats32:
        return self._skill.batch.reset(rows)

    def _play(self, rows: Mask, actions: Floats) -> Step:
        return self._skill.step(rows, actions)

    def render(self) -> tuple[Pixels, ...] | None:  # type: ignore[override, unused-ignore]
        """With "rgb_array", a picture of each robot."""
        if self.render_mode != "rgb_array":
            return None
        return tuple(self._skill.batch.native.render(row) for row in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        self._skill.batch.native.close()


def _native_seed(seed: int | None) -> int | None:
    """What a `SkillEnv` draws from this seed, so that a row plays as that environment does."""
    return None if seed is None else int(np.random.default_rng(seed).integers(2**63))


def register_tasks() -> None:
    """Ours with Gymnasium, and the way to a user's with `rabona eval`."""
    _native.load_tasks_with(load_task)
    for task in _native.TASKS:
        gymnasium.register(
            f"rabona/{task.title().replace('-', '')}-v0",
            entry_point="rabona:SkillEnv",
            vector_entry_point="rabona:SkillVectorEnv",
            kwargs={"task": task},
        )
