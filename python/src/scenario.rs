//! The native half of `rabona.Scenario`.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use rabona::kinematics::Robot;
use rabona::protocol::{PlayMode, Side};
use rabona::scripting;
use rabona::simulator::Settings;

use crate::behaviour::{Failure, PythonTeam};
use crate::convert::{runtime_error, value_error};
use crate::points::{Finite, Point, choose};
use crate::skills::{Access, Skills};
use crate::world::{World, play_name};

#[pyclass(module = "rabona._native")]
pub struct Stage {
    /// Python's borrowing already keeps threads apart. The mutex only tells the compiler so.
    stage: Mutex<scripting::Stage>,
    failure: Failure,
}

impl Stage {
    fn stage(&mut self) -> &mut scripting::Stage {
        self.stage.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Stage {
    #[new]
    fn new(robot: &str, rules: &str, seed: u64, record: Option<PathBuf>) -> PyResult<Self> {
        let open = || {
            let mut settings = Settings::default();
            (settings.rules, settings.seed) = (rules.parse()?, seed);
            scripting::Stage::new(robot.parse::<Robot>()?, settings, record.as_deref())
        };
        Ok(Self { stage: open().map_err(value_error)?.into(), failure: Failure::default() })
    }

    fn add(
        &mut self,
        team: PythonTeam,
        side: &str,
        number: i64,
        position: Point,
        heading: Finite,
    ) -> PyResult<usize> {
        let side = choose("a side", side, &[("left", Side::Left), ("right", Side::Right)])?;
        let team = team.build(Some(self.stage().robot().name()), &self.failure)?;
        self.stage().add(team, side, number, position.facing(heading)).map_err(value_error)
    }

    fn place(&mut self, player: usize, position: Point, heading: Finite) -> PyResult<()> {
        self.stage().place(player, position.facing(heading)).map_err(value_error)
    }

    fn push(&mut self, player: usize, change: Point) -> PyResult<()> {
        self.stage().push(player, change.0).map_err(value_error)
    }

    fn roll_ball(&mut self, position: Point, velocity: Point) -> PyResult<()> {
        self.stage().roll_ball(position.0, velocity.0).map_err(value_error)
    }

    fn set_play(&mut self, play: &str) -> PyResult<()> {
        let modes = Vec::from_iter(PlayMode::all().map(|mode| (play_name(mode, Side::Left), mode)));
        // An offside is a free kick too, and the later mode of that name is the league's.
        let is_last = |index: usize| modes[index + 1..].iter().all(|it| it.0 != modes[index].0);
        let table =
            (0..modes.len()).filter(|&it| is_last(it)).map(|it| (&*modes[it].0, modes[it].1));
        let mode = choose("a play", play, &Vec::from_iter(table))?;
        self.stage().set_mode(mode);
        Ok(())
    }

    fn step(&mut self, py: Python<'_>) -> PyResult<()> {
        let (failure, stage) = (self.failure.clone(), self.stage());
        failure.run(py, || stage.step())?.map_err(runtime_error)
    }

    fn finish(&mut self) -> PyResult<()> {
        self.stage().finish().map_err(runtime_error)
    }

    fn now(&mut self) -> f64 {
        self.stage().now()
    }

    fn play(&mut self) -> String {
        play_name(self.stage().truth().mode, Side::Left)
    }

    fn score(&mut self) -> (u32, u32) {
        self.stage().truth().score.into()
    }

    /// Its place, height and velocity.
    fn ball(&mut self) -> (Point, f64, Point) {
        let (centre, velocity) = (self.stage().truth().ball, self.stage().ball_velocity());
        (Point(centre.xy()), centre.z(), Point(velocity.xy()))
    }

    fn fouls(&mut self) -> Vec<(&'static str, String, u8)> {
        let fouls = self.stage().fouls().iter();
        fouls.map(|it| (it.kind.name(), it.player.side.to_string(), it.player.unum.get())).collect()
    }

    /// Its place, its heading, and whether it is upright.
    fn body(&mut self, player: usize) -> (Point, f64, bool) {
        let (pose, is_upright) = self.stage().body(player);
        (Point(pose.position), pose.heading, is_upright)
    }

    fn world(&mut self, player: usize) -> World {
        World(self.stage().mind(player).0.clone())
    }

    fn skills(&mut self, player: usize) -> Skills {
        Skills(Access::Shown(self.stage().mind(player).1.clone()))
    }
}
