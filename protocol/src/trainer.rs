//! Commands on the monitor port. Their coordinates are in the server's frame.

use std::f64::consts::FRAC_PI_2;

use nalgebra::{Quaternion, UnitQuaternion};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Robot, Transform, Vec3};

use crate::game::{PlayMode, PlayerId, Score, Side};
use crate::sexp::{Items, SyntaxError};

/// A trainer's command to the server.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TrainerCommand {
    /// Moves a robot's torso and stops the robot. A T1's joints are also set to zero.
    MovePlayer {
        /// Who.
        player: PlayerId,
        /// Where to.
        position: Vec3<Field>,
        /// If given, it is also set upright, facing this way.
        heading: Option<f64>,
    },
    /// Puts a robot's torso into any pose, and stops the robot.
    PlacePlayer {
        /// Who.
        player: PlayerId,
        /// Where to.
        torso: Transform<Torso, Field>,
    },
    /// Moves the ball, sets its velocity and stops its spin, or both.
    MoveBall {
        /// Where to.
        position: Option<Vec3<Field>>,
        /// In m/s.
        velocity: Option<Vec3<Field>>,
    },
    /// Forces a play mode.
    SetMode(PlayMode),
    /// Starts a half. Without a side, the teams take turns.
    KickOff(Option<Side>),
    /// Drops the ball where it is, and clears the players round it.
    DropBall,
    /// Sets the game clock.
    SetClock(f64),
    /// Sets the score.
    SetScore(Score),
    /// Puts a robot at the sideline.
    Reposition(PlayerId),
    /// Takes a robot out of the game.
    Kill(PlayerId),
    /// Asks for a full monitor frame.
    RequestFullState,
    /// Ends the server.
    Quit,
}

const SIDE_NAMES: [&str; 2] = ["Left", "Right"];

/// Longer vectors are ignored, which keeps the physics finite. It is far beyond the walls.
const LARGEST_COORDINATE: f64 = 1e4;

impl TrainerCommand {
    /// The command's text for a robot's real server, unless that server has no such command.
    pub fn message(&self, robot: Robot) -> Option<String> {
        let is_known = match robot {
            Robot::Nao => !matches!(self, Self::PlacePlayer { .. }),
            Robot::T1 => matches!(
                self,
                Self::MovePlayer { .. }
                    | Self::PlacePlayer { .. }
                    | Self::MoveBall { position: Some(_), .. }
                    | Self::KickOff(_)
                    | Self::DropBall
            ),
        };
        is_known.then(|| self.text(robot))
    }

    /// The command's text for a robot's twin, which has every command.
    pub fn text(&self, robot: Robot) -> String {
        Dialect { robot, teams: &[] }.text(self)
    }

    /// Reads a message to a robot's server into `commands`, and like that server ignores those
    /// that are unknown or incomplete. `teams` are the names of the left and the right team.
    ///
    /// A garbled message is an error, but its commands before the first unmatched parenthesis are
    /// still appended, as on rcssserver3d.
    pub fn read(
        message: &[u8],
        robot: Robot,
        teams: &[String],
        commands: &mut Vec<Self>,
    ) -> Result<(), SyntaxError> {
        let ((items, syntax), dialect) = (Items::lenient(message)?, Dialect { robot, teams });
        commands.extend(items.fields().filter_map(|(name, rest)| dialect.read(name, rest)));
        syntax
    }

    /// [`read`](Self::read)s a well-formed message that names teams by their sides.
    pub fn parse(message: &[u8], robot: Robot) -> Result<Vec<Self>, SyntaxError> {
        let mut commands = Vec::new();
        Self::read(message, robot, &[], &mut commands).map(|()| commands)
    }
}

/// What the meaning of a command's text depends on.
struct Dialect<'a> {
    robot: Robot,
    teams: &'a [String],
}

impl Dialect<'_> {
    /// Where a robot faces when it is moved with an angle of zero.
    fn zero_heading(&self) -> f64 {
        match self.robot {
            Robot::Nao => FRAC_PI_2,
            Robot::T1 => 0.0,
        }
    }

    /// The MuJoCo server also knows a team by its name.
    fn side(&self, name: &str) -> Option<Side> {
        let by_name =
            || self.teams.iter().position(|team| team == name).filter(|_| self.robot == Robot::T1);
        let index = SIDE_NAMES.iter().position(|&side| side == name).or_else(by_name)?;
        Side::BOTH.get(index).copied()
    }

    fn read(&self, name: &str, mut arguments: Items<'_>) -> Option<TrainerCommand> {
        use TrainerCommand::*;
        let side = |name: &str| self.side(name);
        let player = move || {
            let unum = arguments.field("unum")?.value()?;
            Some(PlayerId { side: side(arguments.field("team")?.atom()?)?, unum })
        };
        let vector = move |name| {
            let vector = Vec3::from_raw(arguments.field(name)?.numbers::<3>()?.into());
            (vector.length() < LARGEST_COORDINATE).then_some(vector)
        };
        Some(match name {
            "agent" if let Some(mut pose) = arguments.field("move3d") => {
                let [_, _, _, w, x, y, z] = pose.numbers()?;
                let rotation = UnitQuaternion::try_new(Quaternion::new(w, x, y, z), 1e-6)
                    .filter(|rotation| (rotation.coords.norm() - 1.0).abs() < 1e-6)?;
                PlacePlayer {
                    player: player()?,
                    torso: Transform::new(vector("move3d")?, rotation),
                }
            }
            "agent" => match arguments.field("move").and_then(|mut pose| pose.numbers()) {
                Some([_, _, _, degrees]) => MovePlayer {
                    player: player()?,
                    position: vector("move")?,
                    heading: Some(degrees.to_radians() + self.zero_heading()),
                },
                None => MovePlayer { player: player()?, position: vector("pos")?, heading: None },
            },
            "ball" => MoveBall { position: vector("pos"), velocity: vector("vel") },
            "playMode" => SetMode(PlayMode::from_name(arguments.atom()?)?),
            "kickOff" => KickOff(arguments.atom().and_then(|name| match name {
                "left" | "L" | "l" => Some(Side::Left),
                "right" | "R" | "r" => Some(Side::Right),
                _ => side(name),
            })),
            "dropBall" => DropBall,
            "time" => SetClock(arguments.value().filter(|clock| (0.0..1e9).contains(clock))?),
            "score" => {
                SetScore([arguments.field("left")?.value()?, arguments.field("right")?.value()?])
            }
            "repos" => Reposition(player()?),
            "kill" => Kill(player()?),
            "reqfullstate" => RequestFullState,
            "killsim" => Quit,
            _ => return None,
        })
    }

    fn text(&self, command: &TrainerCommand) -> String {
        use TrainerCommand::*;
        let who =
            |player: PlayerId| format!("(unum {}) (team {})", player.unum, SIDE_NAMES[player.side]);
        let xyz = |vector: Vec3<Field>| format!("{} {} {}", vector.x(), vector.y(), vector.z());
        match *command {
            MovePlayer { player, position, heading: None } => {
                format!("(agent {} (pos {}))", who(player), xyz(position))
            }
            MovePlayer { player, position, heading: Some(heading) } => {
                let degrees = (heading - self.zero_heading()).to_degrees();
                format!("(agent {} (move {} {degrees}))", who(player), xyz(position))
            }
            PlacePlayer { player, torso } => {
                let [x, y, z, w]: [f64; 4] = torso.rotation().coords.into();
                let origin = xyz(torso.origin());
                format!("(agent {} (move3d {origin} {w} {x} {y} {z}))", who(player))
            }
            MoveBall { position, velocity } => {
                let part = |name, vector: Option<_>| {
                    vector.map_or(String::new(), |v| format!(" ({name} {})", xyz(v)))
                };
                format!("(ball{}{})", part("pos", position), part("vel", velocity))
            }
            SetMode(mode) => format!("(playMode {})", mode.name()),
            KickOff(side) => {
                format!("(kickOff {})", side.map_or("None", |side| SIDE_NAMES[side]))
            }
            DropBall => "(dropBall)".to_owned(),
            SetClock(clock) => format!("(time {clock})"),
            SetScore([left, right]) => format!("(score (left {left}) (right {right}))"),
            Reposition(player) => format!("(repos {})", who(player)),
            Kill(player) => format!("(kill {})", who(player)),
            RequestFullState => "(reqfullstate)".to_owned(),
            Quit => "(killsim)".to_owned(),
        }
    }
}
