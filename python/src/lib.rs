//! `rabona._native`: converts between Python's values and Rabona's. `rabona/_native.pyi` has its
//! types, and the modules beside that are what users import.

mod behaviour;
mod command_line;
mod convert;
mod environments;
mod interpreter;
mod learning;
mod points;
mod recordings;
mod scenario;
mod skills;
mod soccer;
mod tactics;
mod template;
mod world;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use rabona::kinematics::Robot;
    use rabona::protocol::{CYCLE, PlayMode};

    #[pymodule_export]
    use crate::{
        command_line::{play, run_command, work},
        recordings::{read_game, read_percepts},
        scenario::Stage,
        skills::{Kick, Skills},
        tactics::Tactics,
        world::{Ball, Pitch, Player, World},
    };

    /// In the order of every array of a robot's angles.
    #[pyfunction]
    fn joints(robot: &str) -> PyResult<Vec<&'static str>> {
        let robot =
            robot.parse::<Robot>().map_err(|error| crate::convert::value_error(error.into()))?;
        Ok(robot.joints().iter().map(|joint| joint.name()).collect())
    }

    #[pymodule_init]
    fn initialise(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("CYCLE", CYCLE)?;
        crate::learning::register(module)?;
        module.add("PLAY_MODES", Vec::from_iter(PlayMode::all().map(PlayMode::name)))
    }
}
