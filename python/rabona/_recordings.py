"""Recordings and logs as arrays."""

import json
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rabona import _native
from rabona._arrays import Floats, Mask, StrPath


@dataclass(frozen=True)
class Event:
    """What happened in a game, as `rabona stats` finds it. Places are as the left team sees them."""

    #: When it began, as `Game.time` counts.
    time: float
    #: The game clock.
    clock: float
    #: "goal", "shot", "pass", "save", "regain", "fall", "dive" or "foul".
    kind: str
    #: 0 for the team that started on the left, and 1 for the other.
    side: int
    #: The player's. There is none for an own goal, or for a ball that the referee awards.
    number: int | None
    #: The ball's place, or the player's in a fall, a dive or a foul.
    position: complex
    #: Where a shot or a pass ended.
    end: complex | None = None
    #: Of a shot: "goal", "saved", "blocked" or "off_target". Of a pass: "completed", "intercepted",
    #: "out" or "unclaimed".
    outcome: str | None = None
    #: The team mate who took a completed pass.
    receiver: int | None = None
    #: The kind of a foul.
    foul: str | None = None
    #: The opponent who put the ball into their own goal.
    own_goal_by: int | None = None


def _event(fields: dict[str, Any]) -> Event:
    number, start, end = fields.pop("unum"), fields.pop("from"), fields.pop("to", None)
    return Event(**fields, number=number, position=complex(*start), end=end and complex(*end))


@dataclass(frozen=True)
class Game:
    """A game, with a row for each of its n frames, in the server's frame.

    Players are indexed by side (0 is left) and by number less one. An absent one's values are NaN.
    A side is the one on which a team started, in the names of play modes too.
    """

    #: Their names.
    teams: tuple[str, str]
    #: "nao" or "t1".
    robot: str
    #: (n,): the time since the first frame.
    time: Floats
    #: (n,): the game clock.
    clock: Floats
    #: (n,): the play mode's name on the wire, such as "PlayOn".
    mode: NDArray[np.str_]
    #: (n, 2): the goals.
    score: NDArray[np.int64]
    #: (n, 3): the ball's centre.
    ball: Floats
    #: (n, 2, 11): 0 to 4 for a Nao, and 5 for the T1.
    robot_type: Floats
    #: (n, 2, 11, 3): the torso's centre.
    position: Floats
    #: (n, 2, 11, 4): the torso's orientation, as a quaternion with the real part last.
    rotation: Floats
    #: (n, 2, 11, joints): the angles of `rabona.joints(robot)`, to the nearest degree.
    angles: Floats
    #: (n,): whether the teams have changed ends, so that side 0 defends the goal at positive x.
    ends_changed: Mask
    #: In the order of their times.
    events: tuple[Event, ...] = ()
    #: Whether nothing of it is damaged or missing.
    is_whole: bool = True


@dataclass(frozen=True)
class Percepts:
    """What one agent sensed and believed, with a row for each of n percepts, in its team's frame."""

    #: (n,): the server's time.
    time: Floats
    #: (n, 3): the torso's centre, or NaN while the agent is not localised.
    position: Floats
    #: (n,): likewise.
    heading: Floats
    #: (n, 3): the direction against gravity, in the torso's frame.
    up: Floats
    #: (n, 3): the angular velocity, in the torso's frame.
    spin: Floats
    #: (n, joints): the angles of `rabona.joints(robot)`.
    angles: Floats
    #: (n, 2): the force on the left and the right foot, in newtons.
    load: Floats
    #: (n, 3): NaN until the ball has been seen.
    ball: Floats
    #: (n,): whether the agent is on its feet.
    is_upright: Mask


def read_game(path: StrPath) -> Game:
    """Reads what `match --record` wrote, a server's log or a web replay, packed or not.

    It warns of parts that are damaged or missing, and raises `MemoryError` if it is too long.
    """
    game = _native.read_game(path)
    columns, (left, right) = game["columns"], game["teams"]
    for gap in game["gaps"]:
        warnings.warn(f"{path}: {gap}", stacklevel=2)
    frames = len(columns["time"])
    return Game(
        robot=game["robot"],
        teams=(left, right),
        time=columns["time"],
        clock=columns["clock"],
        mode=np.array(_native.PLAY_MODES)[columns["mode"].astype(int)],
        score=columns["score"].reshape(frames, 2).astype(np.int64),
        ball=columns["ball"].reshape(frames, 3),
        robot_type=columns["robot_type"].reshape(frames, 2, 11),
        position=columns["position"].reshape(frames, 2, 11, 3),
        rotation=columns["rotation"].reshape(frames, 2, 11, 4),
        angles=columns["angles"].reshape(frames, 2, 11, -1),
        ends_changed=columns["ends_changed"] != 0,
        events=tuple(sorted(map(_event, json.loads(game["events"])), key=lambda event: event.time)),
        is_whole=not game["gaps"],
    )


def read_percepts(path: StrPath) -> Percepts:
    """Reads what `agent --record` wrote, or any file with one percept a line."""
    columns, gaps = _native.read_percepts(path)
    for gap in gaps:
        warnings.warn(gap, stacklevel=2)
    rows, is_upright = len(columns["time"]), columns.pop("is_upright") != 0
    arrays = {
        name: values if len(values) == rows else values.reshape(rows, -1)
        for name, values in columns.items()
    }
    return Percepts(**arrays, is_upright=is_upright)
