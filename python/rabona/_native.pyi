from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, final

from rabona._arrays import Floats, StrPath
from rabona._native_learning import *  # noqa: F403

#: x + yj, or a pair of x and y.
_Point: TypeAlias = complex | Sequence[float] | Floats

VERSION: str
PLAY_MODES: list[str]

@final
class Ball:
    """The ball, as a player believes it to be."""

    @property
    def position(self) -> complex:
        """The point on the ground below it."""
    @property
    def height(self) -> float:
        """Of its centre."""
    @property
    def velocity(self) -> complex:
        """Over the ground."""
    @property
    def destination(self) -> complex:
        """Where it will come to rest."""
    @property
    def age(self) -> float:
        """Seconds since this player, or a team mate who told it, saw the ball."""

@final
class Player:
    """Another robot, as a player last saw it."""

    @property
    def number(self) -> int:
        """1 to 11."""
    @property
    def position(self) -> complex:
        """Where it was."""
    @property
    def velocity(self) -> complex:
        """How it moved."""
    @property
    def is_down(self) -> bool:
        """Whether it was on the ground."""
    @property
    def kick_target(self) -> complex | None:
        """Where a team mate has announced that its kick will go."""
    @property
    def age(self) -> float:
        """Seconds since then."""

@final
class World:
    """What one player believes in one cycle. The opponents' goal is at positive x.

    Points are complex numbers, x + yj: `abs(a - b)` is a distance, `cmath.phase(b - a)` a heading.
    """

    @property
    def number(self) -> int:
        """Our number, or 0 until the server has told it."""
    @property
    def robot(self) -> str:
        """Either "nao" or "t1"."""
    @property
    def team_size(self) -> int:
        """The players of a full team."""
    @property
    def robot_type(self) -> int:
        """0 to 4 for a Nao, and 5 for the T1."""
    @property
    def now(self) -> float:
        """Seconds since the server started."""
    @property
    def clock(self) -> float:
        """The game clock."""
    @property
    def score(self) -> tuple[int, int]:
        """Our goals and theirs."""
    @property
    def play(self) -> str:
        """One of "before_kick_off", "on" and "over", or "our_" or "their_" and then "kick_off",
        "kick_in", "corner_kick", "goal_kick", "free_kick", "direct_free_kick", "pass" or "goal"."""
    @property
    def is_shoot_out(self) -> bool:
        """Whether the player was started for a penalty shoot-out, and not for a match."""
    @property
    def allows_beam(self) -> bool:
        """Whether players may beam now: before a half, and after a goal."""
    @property
    def position(self) -> complex:
        """Where we stand."""
    @property
    def heading(self) -> float:
        """The direction in which we face."""
    @property
    def velocity(self) -> complex:
        """Our torso's, in the field's frame."""
    @property
    def is_localised(self) -> bool:
        """Whether what we see agrees with where we believe to be."""
    @property
    def is_upright(self) -> bool:
        """Whether we are on our feet."""
    @property
    def angles(self) -> dict[str, float]:
        """Our joints' angles, by name."""
    @property
    def ball(self) -> Ball:
        """Until it has been seen, it is taken to be on the centre spot."""
    @property
    def team_mates(self) -> list[Player]:
        """Those that we have seen or heard within 4 s."""
    @property
    def opponents(self) -> list[Player]:
        """Those that we have seen within 4 s."""
    @property
    def their_goal(self) -> complex:
        """The middle of its line."""
    @property
    def our_goal(self) -> complex:
        """The middle of its line."""
    @property
    def am_nearest_to_ball(self) -> bool:
        """Whether no team mate is nearer."""
    @property
    def heard(self) -> str | None:
        """What a team mate has said since the last cycle."""
    def interception(self, speed: float) -> tuple[complex, float]:
        """Where, and in how many seconds, we can meet the ball at this speed."""

@final
class Skills:
    """Carries out a player's orders. An order stands until it is done or replaced.

    Whatever the order, a fallen robot first gets up, and a kick that has begun is finished.
    """

    def stand(self) -> None:
        """Stops."""
    def walk(self, forward: float, left: float = 0.0, turn: float = 0.0) -> None:
        """Walks at a velocity in the robot's own frame, in m/s and rad/s."""
    def sprint(self, heading: float) -> None:
        """Runs flat out, whatever is in the way."""
    def go_to(self, position: _Point, heading: float = 0.0) -> None:
        """Goes to a pose, round other robots, and stops there."""
    def turn_to(self, heading: float) -> None:
        """Turns on the spot."""
    def kick(self, direction: float, distance: float | None = None) -> None:
        """Walks up to the ball, and kicks it over 3 to 18 m, or as far as it can."""
    def dribble(self, direction: float) -> None:
        """Gets behind the ball, and walks it in a direction."""
    def beam(self, position: _Point, heading: float = 0.0) -> None:
        """Asks the server to stand the robot at a pose, while `world.allows_beam`."""
    def perform(
        self,
        skill: str,
        *,
        position: _Point | None = None,
        heading: float = 0.0,
        ball_direction: float | None = None,
        amount: float = 0.0,
    ) -> None:
        """Plays a learned skill of one's own, with what its task's `Command` had."""
    def play(self, motion: str, mirrored: bool = False) -> None:
        """Plays a keyframe motion once."""
    def set_joints(self, angles: Mapping[str, float]) -> None:
        """Drives these joints towards these angles in this cycle. The others hold still."""
    def save(self) -> bool:
        """Steps or dives into the way of a shot, and says whether the robot has learned that."""
    def dive(self, side: Literal["left", "right"]) -> bool:
        """Plays the keeper's keyframe dive, and says whether the robot has one."""
    def announce_kick(self, target: _Point) -> None:
        """Adds to this cycle's `report` where our kick is to go."""
    def show_options(self, options: Sequence[tuple[str, _Point, float]]) -> None:
        """Shows the best eight in the viewer, each a label, the ball's target and a value."""
    def limit_speed(self, speed: float | None) -> None:
        """Limits the speed on the way to poses and to the ball from now on."""
    def look_at(self, point: _Point) -> None:
        """For this cycle. Otherwise the head follows the ball."""
    def look_around(self) -> None:
        """Sweeps the head from shoulder to shoulder in this cycle."""
    def say(self, text: str) -> None:
        """Says a short text in this cycle: up to 20 characters on the Nao."""
    def report(self) -> None:
        """Tells the team our pose and the ball, if it is our turn. Call it in every cycle."""
    def ask_for_pass(self) -> None:
        """Asks for pass mode in this cycle."""
    def show_role(self, role: str) -> None:
        """Names the player's role in the viewer."""
    def has_learned(self, skill: str) -> bool:
        """Whether this robot's type has a policy of that name."""
    @property
    def is_done(self) -> bool:
        """Whether the last order has been carried out, and the robot stands still."""
    @property
    def is_kicking(self) -> bool:
        """Whether the leg is swinging."""
    @property
    def is_playing(self) -> bool:
        """Whether a motion from `play` has yet to end."""
    @property
    def top_speed(self) -> float:
        """About how fast the robot covers ground."""

@final
class Tactics:
    """One player's share of Rabona's tactics. Call it like a `think` function, and then give other
    orders for one `duty`: the last order of a cycle counts."""

    def __call__(self, world: World, skills: Skills) -> None: ...
    @property
    def duty(self) -> Literal["waiting", "keeper", "on_ball", "support"]:
        """What the player decided on when it was last called."""

def joints(robot: str) -> list[str]:
    """The joints of "nao" or "t1", in the order of every array of angles."""

def read_game(path: StrPath) -> tuple[dict[str, Floats], str, list[str], list[str]]: ...
def read_percepts(path: StrPath) -> dict[str, Floats]: ...
def play(left: object, right: object, robot: str | None, options: str) -> str: ...
def run_command(team: object, arguments: list[str], python: str, cluster: object) -> int: ...
def work(team: object, arguments: list[str], job: str) -> str: ...
