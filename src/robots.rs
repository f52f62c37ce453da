//! The list of robots: the only place above their own folders that names them.

use rabona_kinematics::Robot;

use crate::body::Body;
use crate::soccer::Profile;

/// Evaluates an expression in which a type name stands for the [`Body`] of a [`Robot`].
macro_rules! with_body {
    ($robot:expr, $body:ident => $expression:expr) => {
        match $robot {
            rabona_kinematics::Robot::Nao => {
                type $body = $crate::nao::Nao;
                $expression
            }
        }
    };
}
#[allow(unused_imports, reason = "only the lab chooses a robot at run time")]
pub(crate) use with_body;

/// The body of the default [`Robot`].
pub type DefaultBody = crate::nao::Nao;

pub fn profile(robot: Robot) -> &'static Profile {
    with_body!(robot, R => R::PROFILE)
}
