//! Commands on the monitor port. Their coordinates are in the server's frame.

use std::f64::consts::FRAC_PI_2;
use std::fmt;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec3};

use crate::game::{PlayMode, PlayerId, Score, Side};
use crate::sexp::{Items, SyntaxError};

/// A trainer's command to the server.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TrainerCommand {
    /// Moves a robot's torso and stops the robot.
    MovePlayer {
        /// Who.
        player: PlayerId,
        /// Where to.
        position: Vec3<Field>,
        /// If given, it is also set upright, facing this way.
        heading: Option<f64>,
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
    /// The command's text for a robot's server, unless that server has no such command.
    pub fn message(&self, robot: Robot) -> Option<String> {
        match robot {
            Robot::Nao => Some(self.to_string()),
        }
    }

    /// Reads a message. Like the server, it ignores commands that are unknown or incomplete.
    pub fn parse(message: &[u8]) -> Result<Vec<Self>, SyntaxError> {
        let mut commands = Vec::new();
        Self::parse_into(message, &mut commands).map(|()| commands)
    }

    /// Like [`Self::parse`], but appends to `commands`. A garbled message is an error, but its
    /// commands before the first unmatched parenthesis are still appended, as on rcssserver3d.
    pub fn parse_into(message: &[u8], commands: &mut Vec<Self>) -> Result<(), SyntaxError> {
        let (items, syntax) = Items::lenient(message)?;
        commands.extend(items.fields().filter_map(|(name, arguments)| Self::read(name, arguments)));
        syntax
    }

    fn read(name: &str, mut arguments: Items<'_>) -> Option<Self> {
        let side = |name: &str| Side::BOTH.into_iter().find(|&side| SIDE_NAMES[side] == name);
        let player = move || {
            let unum = arguments.field("unum")?.value()?;
            Some(PlayerId { side: side(arguments.field("team")?.atom()?)?, unum })
        };
        let vector = move |name| {
            let vector = Vec3::from_raw(arguments.field(name)?.numbers::<3>()?.into());
            (vector.length() < LARGEST_COORDINATE).then_some(vector)
        };
        Some(match name {
            "agent" => match arguments.field("move").and_then(|mut pose| pose.numbers()) {
                // The server's zero faces +y.
                Some([_, _, _, degrees]) => Self::MovePlayer {
                    player: player()?,
                    position: vector("move")?,
                    heading: Some(degrees.to_radians() + FRAC_PI_2),
                },
                None => {
                    Self::MovePlayer { player: player()?, position: vector("pos")?, heading: None }
                }
            },
            "ball" => Self::MoveBall { position: vector("pos"), velocity: vector("vel") },
            "playMode" => Self::SetMode(PlayMode::from_name(arguments.atom()?)?),
            "kickOff" => Self::KickOff(arguments.atom().and_then(side)),
            "dropBall" => Self::DropBall,
            "time" => Self::SetClock(arguments.value().filter(|clock| (0.0..1e9).contains(clock))?),
            "score" => Self::SetScore([
                arguments.field("left")?.value()?,
                arguments.field("right")?.value()?,
            ]),
            "repos" => Self::Reposition(player()?),
            "kill" => Self::Kill(player()?),
            "reqfullstate" => Self::RequestFullState,
            "killsim" => Self::Quit,
            _ => return None,
        })
    }
}

/// The command's text on the wire.
impl fmt::Display for TrainerCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who =
            |player: PlayerId| format!("(unum {}) (team {})", player.unum, SIDE_NAMES[player.side]);
        let xyz = |vector: Vec3<Field>| format!("{} {} {}", vector.x(), vector.y(), vector.z());
        match *self {
            Self::MovePlayer { player, position, heading: None } => {
                write!(f, "(agent {} (pos {}))", who(player), xyz(position))
            }
            Self::MovePlayer { player, position, heading: Some(heading) } => {
                let degrees = (heading - FRAC_PI_2).to_degrees();
                write!(f, "(agent {} (move {} {degrees}))", who(player), xyz(position))
            }
            Self::MoveBall { position, velocity } => {
                let part = |name, vector: Option<_>| {
                    vector.map_or(String::new(), |v| format!(" ({name} {})", xyz(v)))
                };
                write!(f, "(ball{}{})", part("pos", position), part("vel", velocity))
            }
            Self::SetMode(mode) => write!(f, "(playMode {})", mode.name()),
            Self::KickOff(side) => {
                write!(f, "(kickOff {})", side.map_or("None", |side| SIDE_NAMES[side]))
            }
            Self::DropBall => f.write_str("(dropBall)"),
            Self::SetClock(clock) => write!(f, "(time {clock})"),
            Self::SetScore([left, right]) => write!(f, "(score (left {left}) (right {right}))"),
            Self::Reposition(player) => write!(f, "(repos {})", who(player)),
            Self::Kill(player) => write!(f, "(kill {})", who(player)),
            Self::RequestFullState => f.write_str("(reqfullstate)"),
            Self::Quit => f.write_str("(killsim)"),
        }
    }
}
