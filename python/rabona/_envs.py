"""The Gymnasium environments."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from rabona import _native
from rabona._arrays import Floats, Floats32, Mask, Pixels, finite
from rabona._batches import BuiltInBatch, Step, open_batch
from rabona._task import Task

Info = dict[str, Any]
METADATA: Info = {"render_modes": ["human", "rgb_array"], "render_fps": 50}
# No input comes near this: the largest are a spin of 12 rad/s and a kick's 22 m.
OBSERVATION_LIMIT = 100.0


class _Skill:
    """What one environment and a batch of them share."""

    def __init__(
        self, task: str | Task, size: int, render_mode: str | None, **options: Any
    ) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f"render_mode is 'human' or 'rgb_array', not {render_mode!r}")
        self.batch = open_batch(task, size, **options)
        inputs, self.actions = self.batch.learner.shape
        self.observation_space = Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, (inputs,))
        self.action_space = Box(-1.0, 1.0, (self.actions,))
        self.everyone = np.ones(size, dtype=bool)
        self._is_watched = render_mode == "human"
        self._steps = 0

    def step(self, mask: Mask, actions: Floats) -> Step:
        step = self.batch.step(mask, actions)
        self._steps += 1
        # The page shows 25 frames a second.
        if self._is_watched and self._steps % 2 == 0:
            self.batch.native.show()
        return step

    def built_in(self) -> _native.Batch:
        if not isinstance(self.batch, BuiltInBatch):
            raise TypeError("only Rabona's tasks have weights and a level")
        return self.batch.native


class SkillEnv(gymnasium.Env[Floats32, Floats32]):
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

    A pickle holds these arguments, and not the episode under way.
    """

    metadata = METADATA

    def __init__(self, task: str | Task, render_mode: str | None = None, **options: Any) -> None:
        self._copy = partial(type(self), task, render_mode, **options)
        self._skill = _Skill(task, 1, render_mode, **options)
        self.observation_space = self._skill.observation_space
        self.action_space = self._skill.action_space
        self.render_mode = render_mode
        self._needs_reset = self._is_new = True

    def __reduce__(self) -> tuple[Any, ...]:
        return self._copy, ()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Floats32, Info]:
        """Begins an episode. The same seed and the same actions repeat it on the twin."""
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
        actions = finite("the action", action, (self._skill.actions,))[np.newaxis]
        if self._needs_reset:
            raise ResetNeeded("there is no episode under way; call reset()")
        observations, rewards, terminated, truncated = self._skill.step(
            self._skill.everyone, actions
        )
        self._needs_reset = bool(terminated[0] or truncated[0])
        info = {}
        if self._needs_reset and isinstance(self._skill.batch, BuiltInBatch):
            info["reward_terms"] = dict(self._skill.batch.native.terms(0))
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    @property
    def policy_joints(self) -> tuple[str, ...]:
        """The joints that the policy observes and moves, in its order."""
        return tuple(self._skill.batch.learner.joints)

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each reward term."""
        return dict(self._skill.built_in().weights())

    def set_level(self, level: float) -> None:
        """Changes how hard the coming episodes are, from 0 to 1."""
        self._skill.built_in().set_level(level)

    def render(self) -> Pixels | None:  # type: ignore[override, unused-ignore]
        """With "rgb_array", the robot from the side and from the front."""
        return self._skill.batch.native.render(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        """Ends the server and the page, if there are any."""
        self._skill.batch.native.close()


class SkillVectorEnv(VectorEnv[Floats32, Floats32, Any]):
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
        self._autoreset_mode = AutoresetMode(autoreset_mode)
        if self._autoreset_mode == AutoresetMode.DISABLED:
            raise ValueError("autoreset_mode must be NEXT_STEP or SAME_STEP")
        if not 1 <= num_envs <= 4096:
            raise ValueError(f"num_envs must be 1 to 4096, not {num_envs}")
        self._skill = _Skill(task, num_envs, render_mode, **options)
        self.metadata = METADATA | {"autoreset_mode": self._autoreset_mode}
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = self._skill.observation_space
        self.single_action_space = self._skill.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._ended: Mask | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return self._copy, ()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats32, Info]:
        """Begins an episode in every row. With one seed, row i gets that seed plus i."""
        if options:
            raise ValueError(f"reset takes no options, and got {list(options)}")
        seeds: Sequence[int | None]
        if isinstance(seed, Sequence):
            seeds = seed
        else:
            super().reset(seed=None if seed is None else int(seed))
            first = self.np_random.integers(2**62) if seed is None else seed
            seeds = range(first, first + self.num_envs)
        if len(seeds) != self.num_envs:
            raise ValueError(f"there are {self.num_envs} environments, and {len(seeds)} seeds")
        self._ended = None
        observations = self._skill.batch.reset(
            self._skill.everyone, [_native_seed(each) for each in seeds]
        )
        self._ended = ~self._skill.everyone
        return observations, {}

    def step(self, actions: ArrayLike) -> tuple[Floats32, Floats, Mask, Mask, Info]:
        """Plays a cycle in every row."""
        checked = finite("the actions", actions, (self.num_envs, self._skill.actions))
        if self._ended is None:
            raise ResetNeeded("there are no episodes under way; call reset()")
        observations, rewards, terminated, truncated = self._skill.step(~self._ended, checked)
        info, ended = {}, terminated | truncated
        if self._autoreset_mode == AutoresetMode.NEXT_STEP:
            ended, self._ended = self._ended, ended
        elif ended.any():
            final = np.full(self.num_envs, None)
            for row in np.flatnonzero(ended):
                final[row] = observations[row]
            info = {"final_obs": final, "_final_obs": ended, "final_info": {}, "_final_info": ended}
        if ended.any():
            observations = self._skill.batch.reset(ended)
        return observations, rewards, terminated, truncated, info

    @property
    def policy_joints(self) -> tuple[str, ...]:
        """The joints that the policy observes and moves, in its order."""
        return tuple(self._skill.batch.learner.joints)

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each reward term."""
        return dict(self._skill.built_in().weights())

    def set_level(self, level: float) -> None:
        """Changes how hard the coming episodes are, from 0 to 1."""
        self._skill.built_in().set_level(level)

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
    for task in _native.TASKS:
        gymnasium.register(
            f"rabona/{task.title().replace('-', '')}-v0",
            entry_point="rabona:SkillEnv",
            vector_entry_point="rabona:SkillVectorEnv",
            kwargs={"task": task},
        )
