//! The list of robots: the only place above their own folders that names them.

use rabona_kinematics::Robot;
#[cfg(feature = "lab")]
use rabona_simulator::Simulator;

use crate::body::Body;
use crate::skills::Embodiment;
#[cfg(feature = "lab")]
use crate::soccer::Profile;

/// Evaluates an expression in which a type name stands for the [`Body`] of a [`Robot`].
macro_rules! with_body {
    ($robot:expr, $body:ident => $expression:expr) => {
        match $robot {
            rabona_kinematics::Robot::Nao => {
                type $body = $crate::nao::Nao;
                $expression
            }
            rabona_kinematics::Robot::T1 => {
                type $body = $crate::t1::T1;
                $expression
            }
        }
    };
}
pub(crate) use with_body;

/// The body of the default [`Robot`].
pub type DefaultBody = crate::nao::Nao;

#[cfg(feature = "lab")]
pub fn profile(robot: Robot) -> &'static Profile {
    with_body!(robot, R => R::PROFILE)
}

pub fn embodiment(robot: Robot) -> &'static dyn Embodiment {
    with_body!(robot, R => R::EMBODIMENT)
}

/// A body, and the twin of the server that it plays on.
#[cfg(feature = "lab")]
pub trait Platform: Body {
    type Twin: for<'a> Simulator<Percept<'a> = Self::Percept<'a>, Command = Self::Command>;

    /// A slow ball on the ground rolls about this many metres for each m/s.
    const ROLL_METRES_PER_SPEED: f64;
}

#[cfg(feature = "lab")]
impl Platform for crate::nao::Nao {
    type Twin = rabona_simulator::simspark::Twin;

    const ROLL_METRES_PER_SPEED: f64 = 0.7;
}

#[cfg(feature = "lab")]
impl Platform for crate::t1::T1 {
    type Twin = rabona_simulator::mujoco::Twin;

    const ROLL_METRES_PER_SPEED: f64 = 1.0;
}
