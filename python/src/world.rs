//! What a player believes.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use rabona::Intent;
use rabona::kinematics::{Vec2, Vec3};
use rabona::protocol::{Phase, PlayMode, Side};

use crate::points::{Finite, Point, body_side};

pub const INTENTS: [(&str, Intent); 3] = [
    ("available", Intent::Available),
    ("on_ball", Intent::OnBall),
    ("keeping_off", Intent::KeepingOff),
];

type Triple = (f64, f64, f64);

fn triple<F: Copy>(vector: Vec3<F>) -> Triple {
    (vector.x(), vector.y(), vector.z())
}

/// The sizes of pitch, goal and ball.
#[pyclass(frozen, module = "rabona")]
pub struct Pitch(rabona::protocol::Pitch);

#[pymethods]
impl Pitch {
    #[getter]
    fn length(&self) -> f64 {
        self.0.length
    }

    #[getter]
    fn width(&self) -> f64 {
        self.0.width
    }

    #[getter]
    fn goal_width(&self) -> f64 {
        self.0.goal_width
    }

    #[getter]
    fn goal_depth(&self) -> f64 {
        self.0.goal_depth
    }

    #[getter]
    fn goal_height(&self) -> f64 {
        self.0.goal_height
    }

    #[getter]
    fn box_length(&self) -> f64 {
        self.0.box_length
    }

    #[getter]
    fn box_width(&self) -> f64 {
        self.0.box_width
    }

    #[getter]
    fn circle_radius(&self) -> f64 {
        self.0.circle_radius
    }

    #[getter]
    fn ball_radius(&self) -> f64 {
        self.0.ball_radius
    }

    fn in_our_box(&self, point: Point) -> bool {
        self.0.in_our_box(point.0)
    }

    #[pyo3(signature = (point, margin = Finite(0.0)))]
    fn clamp(&self, point: Point, margin: Finite) -> Point {
        Point(self.0.clamp(point.0, margin.0))
    }
}

/// The ball, as a player believes it to be.
#[pyclass(frozen, module = "rabona")]
pub struct Ball(rabona::Ball);

#[pymethods]
impl Ball {
    #[getter]
    fn position(&self) -> Point {
        Point(self.0.position())
    }

    #[getter]
    fn height(&self) -> f64 {
        self.0.height()
    }

    #[getter]
    fn velocity(&self) -> Point {
        Point(self.0.velocity().xy())
    }

    #[getter]
    fn vertical_velocity(&self) -> f64 {
        self.0.velocity().z()
    }

    fn path(&self) -> Vec<(Point, f64)> {
        self.0.path().map(|centre| (Point(centre.xy()), centre.z())).collect()
    }

    #[getter]
    fn destination(&self) -> Point {
        Point(self.0.destination())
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
    fn position(&self) -> Point {
        Point(self.0.position)
    }

    #[getter]
    fn velocity(&self) -> Point {
        Point(self.0.velocity)
    }

    #[getter]
    fn is_down(&self) -> bool {
        self.0.is_down
    }

    #[getter]
    fn heading(&self) -> Option<f64> {
        self.0.heading
    }

    #[getter]
    fn intent(&self) -> Option<&'static str> {
        INTENTS.iter().find(|(_, intent)| *intent == self.0.intent).map(|&(name, _)| name)
    }

    #[getter]
    fn is_recent(&self) -> bool {
        self.0.is_recent()
    }

    #[getter]
    fn kick_target(&self) -> Option<Point> {
        self.0.kick_target.map(Point)
    }

    #[getter]
    fn age(&self) -> f64 {
        self.0.age
    }

    fn __repr__(&self) -> String {
        let Point(place) = self.position();
        format!("Player(number={}, position={:.2}{:+.2}j)", self.number(), place.x(), place.y())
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
        play_name(self.0.game().mode(), self.0.game().side())
    }

    #[getter]
    fn mode(&self) -> &'static str {
        self.0.game().mode().name()
    }

    #[getter]
    fn seconds_in_mode(&self) -> f64 {
        self.0.game().seconds_in_mode()
    }

    #[getter]
    fn side(&self) -> String {
        self.0.game().side().to_string()
    }

    #[getter]
    fn has_changed_ends(&self) -> bool {
        self.0.game().has_changed_ends()
    }

    #[getter]
    fn last_foul(&self) -> Option<(&'static str, f64)> {
        self.0.game().last_foul().map(|foul| (foul.kind.name(), foul.age))
    }

    #[getter]
    fn team(&self) -> String {
        self.0.team().to_string()
    }

    #[getter]
    fn pitch(&self) -> Pitch {
        Pitch(*self.0.pitch())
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
    fn position(&self) -> Point {
        Point(self.0.pose().position)
    }

    #[getter]
    fn heading(&self) -> f64 {
        self.0.pose().heading
    }

    #[getter]
    fn velocity(&self) -> Point {
        let velocity = self.0.velocity().rotated(self.0.pose().heading);
        Point(Vec2::from_raw(velocity.raw()))
    }

    #[getter]
    fn is_localised(&self) -> bool {
        self.0.is_localised()
    }

    #[getter]
    fn is_upright(&self) -> bool {
        !self.0.is_down()
    }

    #[getter]
    fn is_down(&self) -> bool {
        self.0.is_down()
    }

    #[getter]
    fn posture(&self) -> String {
        self.0.posture().to_string()
    }

    #[getter]
    fn height(&self) -> f64 {
        self.0.torso().origin().z()
    }

    #[getter]
    fn rotation(&self) -> (f64, f64, f64, f64) {
        <[f64; 4]>::from(self.0.torso().rotation().coords).into()
    }

    #[getter]
    fn up(&self) -> Triple {
        triple(self.0.up())
    }

    #[getter]
    fn spin(&self) -> Triple {
        triple(self.0.spin())
    }

    fn load(&self, foot: &str) -> PyResult<f64> {
        Ok(self.0.load(body_side(foot)?))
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
    fn all_team_mates(&self) -> Vec<Player> {
        self.0.team_mates().copied().map(Player).collect()
    }

    #[getter]
    fn all_opponents(&self) -> Vec<Player> {
        self.0.opponents().copied().map(Player).collect()
    }

    fn nearest_team_mate(&self, point: Point) -> Option<Player> {
        self.0.nearest_team_mate(point.0).copied().map(Player)
    }

    fn nearest_opponent(&self, point: Point) -> Option<Player> {
        self.0.nearest_opponent(point.0).copied().map(Player)
    }

    #[getter]
    fn their_goal(&self) -> Point {
        Point(self.0.pitch().their_goal())
    }

    #[getter]
    fn our_goal(&self) -> Point {
        Point(self.0.pitch().our_goal())
    }

    #[getter]
    fn am_nearest_to_ball(&self) -> bool {
        self.0.am_nearest_to_ball()
    }

    #[getter]
    fn heard(&self) -> Option<&str> {
        self.0.heard()
    }

    fn interception(&self, speed: f64) -> (Point, f64) {
        let interception = self.0.interception(speed);
        (Point(interception.position), interception.seconds)
    }
}

/// A play mode, as the team on this side sees it.
pub fn play_name(mode: PlayMode, side: Side) -> String {
    match mode {
        PlayMode::BeforeKickOff => "before_kick_off".to_owned(),
        PlayMode::GameOver => "over".to_owned(),
        PlayMode::For(owner, phase) if owner == side => format!("our_{}", phase_name(phase)),
        PlayMode::For(_, phase) => format!("their_{}", phase_name(phase)),
        _ => "on".to_owned(),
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
