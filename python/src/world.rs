//! What a player believes. Points are complex numbers, x + yj, as they add, scale and turn.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyComplex, PyDict};
use rabona::kinematics::Vec2;
use rabona::protocol::Phase;
use rabona::{Play, Posture};

fn point<F: Copy>(py: Python<'_>, vector: Vec2<F>) -> Bound<'_, PyComplex> {
    PyComplex::from_doubles(py, vector.x(), vector.y())
}

type Point<'py> = Bound<'py, PyComplex>;

/// The ball, as a player believes it to be.
#[pyclass(frozen, module = "rabona")]
pub struct Ball(rabona::Ball);

#[pymethods]
impl Ball {
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> Point<'py> {
        point(py, self.0.position())
    }

    #[getter]
    fn height(&self) -> f64 {
        self.0.height()
    }

    #[getter]
    fn velocity<'py>(&self, py: Python<'py>) -> Point<'py> {
        point(py, self.0.velocity().xy())
    }

    #[getter]
    fn destination<'py>(&self, py: Python<'py>) -> Point<'py> {
        point(py, self.0.destination())
    }

    #[getter]
    fn age(&self) -> f64 {
        self.0.age()
    }
}

/// Another robot, as a player last saw it.
#[pyclass(frozen, module = "rabona")]
pub struct Player(rabona::Player);

#[pymethods]
impl Player {
    #[getter]
    fn number(&self) -> u8 {
        self.0.unum.get()
    }

    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> Point<'py> {
        point(py, self.0.position)
    }

    #[getter]
    fn velocity<'py>(&self, py: Python<'py>) -> Point<'py> {
        point(py, self.0.velocity)
    }

    #[getter]
    fn is_down(&self) -> bool {
        self.0.is_down
    }

    #[getter]
    fn kick_target<'py>(&self, py: Python<'py>) -> Option<Point<'py>> {
        self.0.kick_target.map(|target| point(py, target))
    }

    #[getter]
    fn age(&self) -> f64 {
        self.0.age
    }
}

/// What one player believes in one cycle. The opponents' goal is at positive x.
#[pyclass(frozen, module = "rabona")]
pub struct World(pub rabona::World);

#[pymethods]
impl World {
    #[getter]
    fn number(&self) -> u8 {
        self.0.unum().map_or(0, |unum| unum.get())
    }

    #[getter]
    fn robot(&self) -> String {
        self.0.robot_type().robot().to_string()
    }

    #[getter]
    fn team_size(&self) -> u8 {
        self.0.team_size()
    }

    #[getter]
    fn robot_type(&self) -> usize {
        self.0.robot_type().index()
    }

    #[getter]
    fn now(&self) -> f64 {
        self.0.now()
    }

    #[getter]
    fn clock(&self) -> f64 {
        self.0.game().clock()
    }

    #[getter]
    fn score(&self) -> (u32, u32) {
        (self.0.game().our_goals(), self.0.game().their_goals())
    }

    #[getter]
    fn play(&self) -> String {
        match self.0.game().play() {
            Play::BeforeKickOff => "before_kick_off".to_owned(),
            Play::Over => "over".to_owned(),
            Play::Ours(phase) => format!("our_{}", phase_name(phase)),
            Play::Theirs(phase) => format!("their_{}", phase_name(phase)),
            _ => "on".to_owned(),
        }
    }

    #[getter]
    fn is_shoot_out(&self) -> bool {
        self.0.game().is_shoot_out()
    }

    #[getter]
    fn allows_beam(&self) -> bool {
        self.0.game().mode().allows_beam()
    }

    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> Point<'py> {
        point(py, self.0.pose().position)
    }

    #[getter]
    fn heading(&self) -> f64 {
        self.0.pose().heading
    }

    #[getter]
    fn velocity<'py>(&self, py: Python<'py>) -> Point<'py> {
        point(py, self.0.velocity().rotated(self.0.pose().heading))
    }

    #[getter]
    fn is_localised(&self) -> bool {
        self.0.is_localised()
    }

    #[getter]
    fn is_upright(&self) -> bool {
        self.0.posture() == Posture::Upright
    }

    #[getter]
    fn angles<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let joints = self.0.robot_type().robot().joints().iter();
        joints.map(|&joint| (joint.name(), self.0.angles()[joint])).into_py_dict(py)
    }

    #[getter]
    fn ball(&self) -> Ball {
        Ball(self.0.ball().clone())
    }

    #[getter]
    fn team_mates(&self) -> Vec<Player> {
        self.0.team_mates_in(|_| true).copied().map(Player).collect()
    }

    #[getter]
    fn opponents(&self) -> Vec<Player> {
        self.0.opponents_in(|_| true).copied().map(Player).collect()
    }

    #[getter]
    fn their_goal<'py>(&self, py: Python<'py>) -> Point<'py> {
        point(py, self.0.pitch().their_goal())
    }

    #[getter]
    fn our_goal<'py>(&self, py: Python<'py>) -> Point<'py> {
        point(py, self.0.pitch().our_goal())
    }

    #[getter]
    fn am_nearest_to_ball(&self) -> bool {
        self.0.am_nearest_to_ball()
    }

    #[getter]
    fn heard(&self) -> Option<&str> {
        self.0.heard()
    }

    fn interception<'py>(&self, py: Python<'py>, speed: f64) -> (Point<'py>, f64) {
        let interception = self.0.interception(speed);
        (point(py, interception.position), interception.seconds)
    }
}

fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::KickOff => "kick_off",
        Phase::KickIn => "kick_in",
        Phase::CornerKick => "corner_kick",
        Phase::GoalKick => "goal_kick",
        Phase::Goal => "goal",
        Phase::DirectFreeKick => "direct_free_kick",
        Phase::Pass => "pass",
        _ => "free_kick",
    }
}
