//! What the server tells an agent each cycle.

mod parse;
mod write;

use arrayvec::ArrayVec;
use rabona_kinematics::frames::{Body, Field, Torso};
use rabona_kinematics::{BodySide, Joint, Joints, Part, Vec3};

use crate::game::{FoulKind, PlayMode, Score, Side};
use crate::names::Unum;
use crate::pitch::Pitch;
use crate::polar::Polar;
use crate::simspark::landmarks::Landmark;

/// One message from the server. Its texts borrow from the frame.
///
/// Every number is finite: a reading with `nan` in it is left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Percept<'a> {
    /// Seconds since the server started.
    pub now: Option<f64>,
    /// Clock, mode and score.
    pub game: Option<GameState>,
    /// The torso's angular velocity, in rad/s.
    pub gyro: Option<Vec3<Torso>>,
    /// Acceleration less gravity, in m/s², one cycle old.
    pub accelerometer: Option<Vec3<Torso>>,
    /// Joint angles.
    pub angles: Joints<Option<f64>>,
    /// What touches each [`FootPad`], by its place in [`FootPad::ALL`].
    pub forces: [Option<FootForce>; 4],
    /// What the camera sees, every third cycle, or every second since rcssserver3d 0.7.6.
    pub vision: Option<Vision<'a>>,
    /// Messages heard: at most our own, a team mate's and an opponent's.
    pub heard: ArrayVec<Heard<'a>, 3>,
    /// The fouls just called against this robot. Only rcssserver3d 0.7.8 and later report them.
    pub fouls: ArrayVec<FoulKind, 4>,
}

/// The referee's part of a percept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GameState {
    /// The game clock, in seconds.
    pub clock: Option<f64>,
    /// The play mode, unless it is one that we do not know.
    pub mode: Option<PlayMode>,
    /// Older servers send none.
    pub score: Option<Score>,
    /// Our number. Sent once, after `init`.
    pub unum: Option<Unum>,
    /// Our side. Sent once, after `init`.
    pub side: Option<Side>,
}

/// A part with a force sensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FootPad {
    /// `lf`
    LeftFoot,
    /// `rf`
    RightFoot,
    /// `lf1`
    LeftToe,
    /// `rf1`
    RightToe,
}

impl FootPad {
    /// Every pad.
    pub const ALL: [Self; 4] = [Self::LeftFoot, Self::RightFoot, Self::LeftToe, Self::RightToe];

    fn name(self) -> &'static str {
        ["lf", "rf", "lf1", "rf1"][self as usize]
    }

    /// The joint that turns the pad.
    pub fn joint(self) -> Joint {
        [Joint::LeftAnkleRoll, Joint::RightAnkleRoll, Joint::LeftToe, Joint::RightToe]
            [self as usize]
    }

    /// The leg that the pad is on.
    pub fn side(self) -> BodySide {
        BodySide::BOTH[self as usize % 2]
    }
}

/// A force sensor's reading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FootForce {
    /// The centre of pressure.
    pub centre: Vec3<Body>,
    /// The force on the part, in newtons.
    pub force: Vec3<Body>,
}

/// The noise of rcssserver3d's camera.
impl Polar {
    /// The standard deviation of `distance`, as a share of it.
    pub const DISTANCE_NOISE: f64 = 0.000965;
    /// The standard deviation of `azimuth`.
    pub const AZIMUTH_NOISE: f64 = 0.1480_f64.to_radians();
    /// The standard deviation of `elevation`.
    pub const ELEVATION_NOISE: f64 = 0.1225_f64.to_radians();
}

/// One camera frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vision<'a> {
    /// By place in [`Landmark::ALL`].
    pub landmarks: [Option<Polar>; Landmark::ALL.len()],
    /// The ball's centre.
    pub ball: Option<Polar>,
    /// Everyone with a part in view, which includes our own limbs.
    pub players: ArrayVec<SeenPlayer<'a>, 22>,
    /// The ends of the visible stretch of each line.
    pub lines: ArrayVec<[Polar; 2], { Pitch::LINES }>,
    /// Ground truth that a server set up for practice adds.
    pub exact: ExactView,
}

/// Exact positions in the team's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExactView {
    /// Of our head.
    pub head: Option<Vec3<Field>>,
    /// Of our line of sight.
    pub heading: Option<f64>,
    /// Of the ball.
    pub ball: Option<Vec3<Field>>,
}

/// A part by which robots are seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum VisiblePart {
    Head,
    RightLowerArm,
    LeftLowerArm,
    RightFoot,
    LeftFoot,
}

impl VisiblePart {
    /// Every visible part.
    pub const ALL: [Self; 5] =
        [Self::Head, Self::RightLowerArm, Self::LeftLowerArm, Self::RightFoot, Self::LeftFoot];

    fn name(self) -> &'static str {
        ["head", "rlowerarm", "llowerarm", "rfoot", "lfoot"][self as usize]
    }

    /// The part whose centre is reported.
    pub fn part(self) -> Part {
        use Joint::*;
        Part::After(
            [HeadPitch, RightElbow, LeftElbow, RightAnkleRoll, LeftAnkleRoll][self as usize],
        )
    }
}

/// A robot in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeenPlayer<'a> {
    /// Its team's name.
    pub team: &'a str,
    /// Its number.
    pub unum: Unum,
    /// By place in [`VisiblePart::ALL`].
    pub parts: [Option<Polar>; VisiblePart::ALL.len()],
}

/// Something that was said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heard<'a> {
    /// The speaker's team. Older servers and teamless speakers give none.
    pub team: Option<&'a str>,
    /// The game clock.
    pub clock: f64,
    /// The direction to the speaker in the team's frame, or `None` for our own message.
    pub bearing: Option<f64>,
    /// The message.
    pub text: &'a str,
}
