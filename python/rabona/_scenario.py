"""A few players on the twin, for a test of a behaviour or a set play."""

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from rabona import _native
from rabona._arrays import StrPath
from rabona._team import Team, Think, as_team


class Foul(NamedTuple):
    """A foul that the referee has called."""

    #: Such as "charging" or "double_touch".
    kind: str
    #: "left" or "right".
    side: str
    #: The player's.
    number: int


class ScenarioPlayer:
    """A player of a `Scenario`. Its place is the true one, in the left team's frame."""

    def __init__(self, stage: _native.Stage, index: int, think: Think | None) -> None:
        self._stage, self._index, self._think = stage, index, think

    @property
    def position(self) -> complex:
        """The point on the ground below its torso."""
        return self._stage.body(self._index)[0]

    @property
    def heading(self) -> float:
        """The direction in which it faces."""
        return self._stage.body(self._index)[1]

    @property
    def is_upright(self) -> bool:
        """Whether its torso tilts by less than 45°."""
        return self._stage.body(self._index)[2]

    @property
    def world(self) -> _native.World:
        """What it believes, in its own team's frame."""
        return self._stage.world(self._index)

    @property
    def skills(self) -> _native.Skills:
        """What it is doing, such as its `role`. These take no orders."""
        return self._stage.skills(self._index)

    @property
    def think(self) -> Any:
        """Its own copy of the team's `think`, with all that this remembers."""
        return self._think

    def place(self, position: complex, heading: float = 0.0) -> None:
        """Moves it there, upright."""
        self._stage.place(self._index, position, heading)

    def push(self, velocity: complex) -> None:
        """Adds to its velocity."""
        self._stage.push(self._index, velocity)


class Scenario:
    """An empty pitch in open play, with the referee. The same seed repeats it exactly.

    Places and plays are as the left team sees them. An exception in a `think` function is raised by
    the call that plays the cycle. With `record`, use it in a `with` statement, and then watch
    that folder with `rabona replay --watch`.
    """

    def __init__(
        self,
        *,
        robot: str = "nao",
        seed: int = 0,
        rules: str = "0.7.3",
        record: StrPath | None = None,
    ) -> None:
        self._stage = _native.Stage(robot, rules, seed, record)

    def __enter__(self) -> "Scenario":  # noqa: PYI034 (Python 3.10 has no Self)
        return self

    def __exit__(self, *exception: object) -> None:
        self._stage.finish()

    def add(
        self,
        team: Team | Think,
        number: int,
        position: complex,
        heading: float = 0.0,
        side: Literal["left", "right"] = "left",
    ) -> ScenarioPlayer:
        """Stands one of a team's players there. `rabona.Team()` is the stock team.

        The first player must be on the left. Those of one side are team mates, whatever their teams.
        """
        team = as_team(team)
        think = copy.deepcopy(team.think)
        if think is not None:
            # A function is its own deep copy, so the player thinks with the very object kept here.
            team = replace(team, think=lambda world, skills: think(world, skills))
        index = self._stage.add(team, side, number, position, heading)
        return ScenarioPlayer(self._stage, index, think)

    def place_ball(self, position: complex, velocity: complex = 0j) -> None:
        """Lays the ball down, at rest or rolling."""
        self._stage.roll_ball(position, velocity)

    def set_play(self, play: str) -> None:
        """Sets the play mode, by a name of `World.play` such as "our_corner_kick". The ball stays
        where it is, so place it too."""
        self._stage.set_play(play)

    def cycles(self, seconds: float) -> Iterator[float]:
        """Plays for this long, and yields the time after each cycle, for a loop to check it."""
        if not 0 <= seconds < math.inf:
            raise ValueError(f"seconds must be finite and at least zero, not {seconds}")
        for _ in range(round(seconds / _native.CYCLE)):
            self._stage.step()
            yield self.now

    def run(self, seconds: float) -> None:
        """Plays for this long."""
        self.run_until(seconds, lambda: False)

    def run_until(self, seconds: float, condition: Callable[[], object]) -> bool:
        """Plays until a condition holds after a cycle, and says whether it did in time."""
        return any(condition() for _ in self.cycles(seconds))

    @property
    def now(self) -> float:
        """The seconds that have been played."""
        return self._stage.now()

    @property
    def play(self) -> str:
        """The play mode, as `World.play` names it."""
        return self._stage.play()

    @property
    def score(self) -> tuple[int, int]:
        """The left team's goals and the right's."""
        return self._stage.score()

    @property
    def ball(self) -> complex:
        """The point on the ground below the ball."""
        return self._stage.ball()[0]

    @property
    def ball_height(self) -> float:
        """Of its centre."""
        return self._stage.ball()[1]

    @property
    def ball_velocity(self) -> complex:
        """Over the ground."""
        return self._stage.ball()[2]

    @property
    def fouls(self) -> list[Foul]:
        """Those called so far."""
        return [Foul(*foul) for foul in self._stage.fouls()]
