//! UT Austin Villa's `.skl`: skills of states, which set targets for a PD controller and then wait.

mod convert;
mod parameters;
mod tokens;

pub use convert::convert;
pub use parameters::Parameters;
