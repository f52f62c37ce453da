"""A task of one's own, over batched arrays of the truth."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from rabona._arrays import Floats, Mask

# The cosine of the tilt (45°) at which an agent stops walking, and braces for the fall.
BALANCE_LOST_BELOW = 0.707


@dataclass(frozen=True)
class State:
    """The truth about every robot of a batch, one a row, in the field's frame.

    The policy never sees it. It is renewed in every second step, as on a server.
    """

    #: (n, 3): the torso's centre.
    position: Floats
    #: (n, 4): the torso's orientation, as a quaternion with the real part last.
    rotation: Floats
    #: (n,): the direction in which the robot faces.
    heading: Floats
    #: (n,): the cosine of the torso's tilt.
    uprightness: Floats
    #: (n, 3): the torso's velocity.
    velocity: Floats
    #: (n, 3): the torso's angular velocity.
    spin: Floats
    #: (n, joints): the angles of `rabona.joints(robot)`.
    angles: Floats
    #: (n, 3): the ball's centre.
    ball: Floats
    #: (n, 3): the ball's velocity.
    ball_velocity: Floats
    #: (n,): whether the referee would have called a self-collision.
    self_collision: Mask
    #: (n,): the time since the episode began.
    seconds: Floats
    #: (n, actions): the last action, or zeros at the start.
    action: Floats


@dataclass(frozen=True)
class Start:
    """Where episodes begin. Each field has a row for each episode, or one row for all."""

    #: x, y and heading. The robot stands there.
    pose: ArrayLike = (-5.0, 0.0, 0.0)
    #: x and y.
    ball: ArrayLike = (0.0, 0.0)
    #: x and y.
    ball_velocity: ArrayLike = (0.0, 0.0)


@dataclass(frozen=True)
class Command:
    """What the policy is told, as by `Skills.perform` in a match. Each field has a row for each
    robot, or one row for all."""

    #: x, y and heading in the field's frame. The policy observes the way there.
    pose: ArrayLike | None = None
    #: With a direction for the ball, the policy also observes the ball.
    ball_direction: ArrayLike | None = None
    #: A number that means what the reward makes of it.
    amount: ArrayLike = 0.0


class Task(ABC):
    """Subclass it, and pass an instance to `SkillEnv` or `SkillVectorEnv`.

    An environment works on a copy of its own. State that a task keeps for each robot is best
    allocated in `setup`, and drawn in `reset`.
    """

    #: The skill's name, for its file and for `Skills.perform`.
    name: str = "own"
    #: An episode is truncated after this time.
    seconds: float = 5.0
    #: "residual": numbers that change steps on the spot, mirrored for every other step.
    #: "joints": a target for each of the environment's `policy_joints`, with 1 for 3 radians.
    action: Literal["residual", "joints"] = "residual"
    #: The names of the terms that the policy observes, such as ("up", "spin", "angles").
    #: docs/formats.md lists them. By default, those that our gaits observe.
    observation: Sequence[str] | None = None

    def setup(self, num_envs: int) -> None:  # noqa: B027
        """Is called once, with the number of rows that every `State` will have."""

    def reset(self, rows: np.typing.NDArray[np.intp], rng: np.random.Generator) -> Start:
        """Begins an episode in each of these rows. Draw only from `rng`, so that seeds repeat."""
        return Start()

    def command(self, state: State) -> Command:
        """What every robot is told in the coming step."""
        return Command()

    @abstractmethod
    def reward(self, state: State) -> ArrayLike:
        """Every robot's reward for the step of 0.02 s that has just been played."""

    def terminated(self, state: State) -> ArrayLike:
        """Which episodes end here. By default, those in which the robot has lost its balance."""
        return state.uprightness < BALANCE_LOST_BELOW
