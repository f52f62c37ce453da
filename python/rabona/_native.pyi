from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict, final

from rabona._arrays import Floats, StrPath
from rabona._native_learning import *

#: x + yj, or a pair of x and y.
_Point: TypeAlias = complex | Sequence[float] | Floats

_Side: TypeAlias = Literal["left", "right"]
_Intent: TypeAlias = Literal["available", "on_ball", "keeping_off"]

VERSION: str
CYCLE: float
PLAY_MODES: list[str]

@final
class Pitch:
    """The sizes of pitch, goal and ball."""

    @property
    def length(self) -> float:
        """From goal line to goal line."""
    @property
    def width(self) -> float:
        """From sideline to sideline."""
    @property
    def goal_width(self) -> float:
        """Between the posts."""
    @property
    def goal_depth(self) -> float:
        """From the goal line to the net."""
    @property
    def goal_height(self) -> float:
        """Of the posts."""
    @property
    def box_length(self) -> float:
        """How far a penalty box reaches into the pitch. The T1's box is the goal area."""
    @property
    def box_width(self) -> float:
        """Of a penalty box."""
    @property
    def circle_radius(self) -> float:
        """Of the centre circle, and the room that set plays get."""
    @property
    def ball_radius(self) -> float:
        """Of the ball."""
    def in_our_box(self, point: _Point) -> bool:
        """Whether a point lies in our penalty box."""
    def clamp(self, point: _Point, margin: float = 0.0) -> complex:
        """The nearest point that is at least `margin` inside the lines."""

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
    def vertical_velocity(self) -> float:
        """How fast it rises."""
    def path(self) -> list[tuple[complex, float]]:
        """Its place and height in each cycle from now until it rests, if nothing touches it."""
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
    def heading(self) -> float | None:
        """For a team mate, the heading that it last reported."""
    @property
    def intent(self) -> _Intent:
        """For a team mate, what it has lately reported that it means to do about the ball."""
    @property
    def kick_target(self) -> complex | None:
        """Where a team mate has announced that its kick will go."""
    @property
    def age(self) -> float:
        """Seconds since it was seen or heard."""
    @property
    def is_recent(self) -> bool:
        """Whether that was within 4 s."""

@final
class World:
    """What one player believes in one cycle. The opponents' goal is at positive x.

    Points are complex numbers, x + yj: `abs(a - b)` is a distance, `cmath.phase(b - a)` a heading.
    """

    @property
    def number(self) -> int:
        """Our number, or 0 until the server has told it."""
    @property
    def team(self) -> str:
        """Our team's name."""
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
    def pitch(self) -> Pitch:
        """The sizes to plan with."""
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
    def mode(self) -> str:
        """The play mode as the server names it, such as "KickIn_Left"."""
    @property
    def seconds_in_mode(self) -> float:
        """How long the play mode has lasted."""
    @property
    def side(self) -> _Side:
        """The goal that we defend, as the server names it."""
    @property
    def has_changed_ends(self) -> bool:
        """Whether the teams have changed ends since this player joined."""
    @property
    def last_foul(self) -> tuple[str, float] | None:
        """The kind of this player's latest foul, and the seconds since. Only rcssserver3d from
        0.7.8 on reports fouls."""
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
    def is_down(self) -> bool:
        """Whether we fall or lie."""
    @property
    def posture(self) -> Literal["upright", "falling", "front", "back", "left", "right"]:
        """Whether we stand or fall, or else what we lie on."""
    @property
    def height(self) -> float:
        """Of our torso's centre."""
    @property
    def rotation(self) -> tuple[float, float, float, float]:
        """Our torso's orientation, as a quaternion with the real part last."""
    @property
    def up(self) -> tuple[float, float, float]:
        """The unit vector that points up, in our torso's frame: x forwards, y left and z up."""
    @property
    def spin(self) -> tuple[float, float, float]:
        """Our torso's angular velocity, in its own frame."""
    def load(self, foot: _Side) -> float:
        """The ground's force on a foot, in newtons. The T1 cannot measure it, and has 0."""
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
    def all_team_mates(self) -> list[Player]:
        """Those that we have ever seen or heard, where they last were."""
    @property
    def all_opponents(self) -> list[Player]:
        """Those that we have ever seen, where they last were."""
    def nearest_team_mate(self, point: _Point) -> Player | None:
        """The one of `team_mates` who is nearest to a point."""
    def nearest_opponent(self, point: _Point) -> Player | None:
        """The one of `opponents` who is nearest to a point."""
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
        """The next message of a team mate's `say`. Each shows for one cycle."""
    def interception(self, speed: float) -> tuple[complex, float]:
        """Where, and in how many seconds, we can meet the ball at this speed."""

@final
class Kick:
    """One of a robot's kicks, as it has been measured."""

    @property
    def distance(self) -> float:
        """How far the ball usually goes."""
    @property
    def spread(self) -> float:
        """By how much its direction is usually off."""
    @property
    def is_low(self) -> bool:
        """Whether it is asked to keep the ball below the crossbar, however hard it is."""
    def is_high_at(self, distance: float) -> bool:
        """Whether the ball is usually too high for the goal after this distance."""
    def careful(self) -> Kick:
        """The same from a more exact stance, which takes longer to reach."""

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
        """Turns on the spot to a heading, the shorter way."""
    def turn_by(self, angle: float) -> None:
        """Turns on the spot by an angle, left positive."""
    def kick(self, direction: float, distance: float | None = None) -> None:
        """Walks up to the ball, and kicks it over 3 m or more, or else as far as it can."""
    def kick_with(self, kick: Kick, direction: float) -> None:
        """Likewise, with one of `kicks`."""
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
    def dive(self, side: _Side) -> bool:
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
        """Sends up to 20 characters to all team mates, in this player's turn on the radio. If eight
        messages are waiting, the oldest is dropped, with a warning."""
    def try_say(self, text: str) -> bool:
        """Like `say`, unless eight messages are waiting. Says whether this one will be sent."""
    def report(self, intent: _Intent = "available") -> None:
        """Tells the team our pose, the ball and an intent, in our turn. Call it in every cycle."""
    def ask_for_pass(self) -> None:
        """Asks for pass mode in this cycle."""
    def show_role(self, role: str) -> None:
        """Names the player's role in the viewer."""
    def draw_point(self, point: _Point, colour: str = "white") -> None:
        """Marks a point for this cycle, in the viewer, in recordings and in RoboViz. A colour is
        "#rrggbb", white, black, red, orange, yellow, green, cyan, blue or magenta."""
    def draw_line(self, start: _Point, end: _Point, colour: str = "white") -> None:
        """Likewise, a line."""
    def draw_circle(self, centre: _Point, radius: float, colour: str = "white") -> None:
        """Likewise, a circle."""
    def draw_text(self, point: _Point, text: str, colour: str = "white") -> None:
        """Likewise, the first 40 bytes of a text."""
    @property
    def can_draw(self) -> bool:
        """Whether this cycle has room for another drawing. A player may have 64."""
    def target(self, world: World) -> complex | None:
        """Where the present order is to take the robot, or else the ball."""
    def motion_seconds(self, motion: str) -> float | None:
        """How long a keyframe motion lasts, if the robot has one of that name."""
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
    @property
    def kicks(self) -> list[Kick]:
        """The robot's kicks."""
    @property
    def role(self) -> str:
        """The name that `show_role` last gave the player."""
    @property
    def choice(self) -> str | None:
        """How the present order plays the ball: the chosen option's label, "kick" or "dribble"."""
    @property
    def options(self) -> list[tuple[str, complex, float]]:
        """What `show_options` last showed, best first."""
    @property
    def unsent_messages(self) -> int:
        """How many messages are waiting for the radio."""

@final
class Tactics:
    """One player's share of Rabona's tactics, with the formation, the set plays and the parameters
    of its team's file. Each player needs its own.

    Call it like a `think` function, and then give other orders where you like: the last order of a
    cycle counts. Its properties tell what it decided when it was last called.
    """

    def __call__(self, world: World, skills: Skills) -> None: ...
    @property
    def duty(self) -> Literal["waiting", "keeper", "on_ball", "support"]:
        """The player's job."""
    @property
    def role(self) -> str:
        """The name of its role in the formation, or else "waiting", "searching", "keeper",
        "on the ball", "keeping off", "receiver" or "set play"."""
    @property
    def target(self) -> complex | None:
        """Where it is going, or where it means to play the ball."""
    @property
    def choice(self) -> Literal["shot", "pass", "kick", "dribble"] | None:
        """How it means to play the ball, if it does."""
    @property
    def options(self) -> list[tuple[str, complex, float]]:
        """What it weighed for that, best first: a label, the ball's target and the expected goals."""

@final
class Stage:
    def __new__(cls, robot: str, rules: str, seed: int, record: StrPath | None) -> Stage: ...
    def add(
        self, team: object, side: str, number: int, position: _Point, heading: float
    ) -> int: ...
    def place(self, player: int, position: _Point, heading: float) -> None: ...
    def push(self, player: int, change: _Point) -> None: ...
    def roll_ball(self, position: _Point, velocity: _Point) -> None: ...
    def set_play(self, play: str) -> None: ...
    def step(self) -> None: ...
    def finish(self) -> None: ...
    def now(self) -> float: ...
    def play(self) -> str: ...
    def score(self) -> tuple[int, int]: ...
    def ball(self) -> tuple[complex, float, complex]: ...
    def fouls(self) -> list[tuple[str, str, int]]: ...
    def body(self, player: int) -> tuple[complex, float, bool]: ...
    def world(self, player: int) -> World: ...
    def skills(self, player: int) -> Skills: ...

class _Game(TypedDict):
    columns: dict[str, Floats]
    robot: str
    teams: list[str]
    events: str
    gaps: list[str]

def joints(robot: str) -> list[str]:
    """The joints of "nao" or "t1", in the order of every array of angles."""

def read_game(path: StrPath) -> _Game: ...
def read_percepts(path: StrPath) -> tuple[dict[str, Floats], list[str]]: ...
def play(left: object, right: object, robot: str | None, options: str) -> str: ...
def run_command(
    team: object, arguments: list[str], python: str, again: list[str] | None, cluster: object
) -> int: ...
def work(team: object, arguments: list[str], job: str) -> str: ...
