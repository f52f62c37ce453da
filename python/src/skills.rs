//! A player's orders.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rabona::embedding::skill_name;
use rabona::kinematics::{Joint, Joints};
use rabona::protocol::Speech;
use rabona::{Colour, Goal, Twist, WeighedOptions};

use crate::convert::value_error;
use crate::points::{Finite, Point, body_side, choose};
use crate::template::Template;
use crate::world::{INTENTS, World};

/// A label, the ball's target and a value.
pub type WeighedOption = (&'static str, Point, f64);

pub fn options_of(skills: &rabona::Skills) -> Vec<WeighedOption> {
    skills.options().iter().map(|it| (it.label, Point(it.target), it.value)).collect()
}

fn parse<T: std::str::FromStr<Err: std::fmt::Display>>(text: &str) -> PyResult<T> {
    text.parse().map_err(|error| PyValueError::new_err(format!("{error}")))
}

/// A label is stored for good, so labels that hold changing numbers would fill the memory.
fn option_label(label: &str) -> PyResult<&'static str> {
    const MAX_LABELS: usize = 1000;
    static LABELS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut labels = LABELS.lock().unwrap_or_else(PoisonError::into_inner);
    if !labels.contains(label) && labels.len() < MAX_LABELS {
        labels.insert(label.to_owned().leak());
    }
    let refusal =
        || PyValueError::new_err(format!("options can have {MAX_LABELS} different labels"));
    labels.get(label).copied().ok_or_else(refusal)
}

#[pyclass(frozen, from_py_object, module = "rabona")]
#[derive(Clone, Copy)]
pub struct Kick(rabona::Kick);

#[pymethods]
impl Kick {
    #[getter]
    fn distance(&self) -> f64 {
        self.0.distance()
    }

    #[getter]
    fn spread(&self) -> f64 {
        self.0.spread()
    }

    #[getter]
    fn is_low(&self) -> bool {
        self.0.is_low()
    }

    fn is_high_at(&self, distance: f64) -> bool {
        self.0.is_high_at(distance)
    }

    fn careful(&self) -> Self {
        Self(self.0.careful())
    }

    fn __repr__(&self) -> String {
        format!("Kick(distance={:.1}, spread={:.3})", self.distance(), self.spread())
    }
}

/// What Python's `Skills` hold.
pub enum Access {
    /// For one call of `think`, with the team's tactics.
    Lent(rabona::Skills, Arc<Template>),
    /// After that call.
    Returned,
    /// A copy for a scenario's test to look at.
    Shown(rabona::Skills),
}

#[pyclass(module = "rabona")]
pub struct Skills(pub Access);

impl Skills {
    pub fn lent(&mut self) -> PyResult<(&mut rabona::Skills, &Template)> {
        match &mut self.0 {
            Access::Lent(skills, template) => Ok((skills, template)),
            Access::Returned => Err(stale()),
            Access::Shown(_) => {
                Err(PyRuntimeError::new_err("only a player's `think` can give it orders"))
            }
        }
    }

    fn open(&mut self) -> PyResult<&mut rabona::Skills> {
        Ok(self.lent()?.0)
    }

    fn view(&self) -> PyResult<&rabona::Skills> {
        match &self.0 {
            Access::Lent(skills, _) | Access::Shown(skills) => Ok(skills),
            Access::Returned => Err(stale()),
        }
    }

    fn order(&mut self, order: impl FnOnce(&mut rabona::Skills)) -> PyResult<()> {
        self.open().map(order)
    }

    /// Rust leaves out a drawing past the limit, which in Python would hide a mistake.
    fn draw(
        &mut self,
        colour: &str,
        draw: impl FnOnce(&mut rabona::Skills, Colour),
    ) -> PyResult<()> {
        const MOST: usize = rabona::Skills::MAX_DRAWINGS;
        let (colour, skills) = (parse(colour)?, self.open()?);
        if !skills.can_draw() {
            return Err(PyValueError::new_err(format!(
                "a player can draw {MOST} shapes in a cycle"
            )));
        }
        draw(skills, colour);
        Ok(())
    }
}

fn stale() -> PyErr {
    PyRuntimeError::new_err("these skills are from an earlier call of `think`")
}

#[pymethods]
impl Skills {
    fn stand(&mut self) -> PyResult<()> {
        self.order(rabona::Skills::stand)
    }

    #[pyo3(signature = (forward, left = Finite(0.0), turn = Finite(0.0)))]
    fn walk(&mut self, forward: Finite, left: Finite, turn: Finite) -> PyResult<()> {
        self.order(|skills| skills.walk(Twist::new(forward.0, left.0, turn.0)))
    }

    fn sprint(&mut self, heading: Finite) -> PyResult<()> {
        self.order(|skills| skills.sprint(heading.0))
    }

    #[pyo3(signature = (position, heading = Finite(0.0)))]
    fn go_to(&mut self, position: Point, heading: Finite) -> PyResult<()> {
        self.order(|skills| skills.go_to(position.facing(heading)))
    }

    fn turn_to(&mut self, heading: Finite) -> PyResult<()> {
        self.order(|skills| skills.turn_to(heading.0))
    }

    fn turn_by(&mut self, angle: Finite) -> PyResult<()> {
        self.order(|skills| skills.turn_by(angle.0))
    }

    #[pyo3(signature = (direction, distance = None))]
    fn kick(&mut self, direction: Finite, distance: Option<Finite>) -> PyResult<()> {
        self.order(|skills| {
            skills.kick_over(direction.0, distance.map_or(f64::INFINITY, |it| it.0))
        })
    }

    fn kick_with(&mut self, kick: Kick, direction: Finite) -> PyResult<()> {
        if !self.view()?.kicks().any(|own| own.careful() == kick.0.careful()) {
            return Err(PyValueError::new_err(
                "this kick is not among this robot's `skills.kicks`",
            ));
        }
        self.order(|skills| skills.kick_with(kick.0, direction.0))
    }

    fn dribble(&mut self, direction: Finite) -> PyResult<()> {
        self.order(|skills| skills.dribble(direction.0))
    }

    #[pyo3(signature = (position, heading = Finite(0.0)))]
    fn beam(&mut self, position: Point, heading: Finite) -> PyResult<()> {
        self.order(|skills| skills.beam(position.facing(heading)))
    }

    #[pyo3(signature = (skill, *, position = None, heading = Finite(0.0), ball_direction = None, amount = Finite(0.0)))]
    fn perform(
        &mut self,
        skill: &str,
        position: Option<Point>,
        heading: Finite,
        ball_direction: Option<Finite>,
        amount: Finite,
    ) -> PyResult<()> {
        let (name, skills) = (skill_name(skill).map_err(value_error)?, self.open()?);
        if !skills.has_learned(name) {
            let robot_type = skills.repertoire().robot_type();
            return Err(PyValueError::new_err(format!(
                "type {robot_type} has no `{name}` policy; give its folder as motions, or ask has_learned first"
            )));
        }
        let goal = Goal::default().with_amount(amount.0);
        let goal = position.map_or(goal, |it| goal.with_pose(it.facing(heading)));
        skills.perform(name, ball_direction.map_or(goal, |it| goal.with_ball(it.0)));
        Ok(())
    }

    #[pyo3(signature = (motion, mirrored = false))]
    fn play(&mut self, motion: &str, mirrored: bool) -> PyResult<()> {
        let skills = self.open()?;
        let unknown = || PyValueError::new_err(format!("there is no motion `{motion}`"));
        skills.play(skills.repertoire().motion(motion).ok_or_else(unknown)?.clone(), mirrored);
        Ok(())
    }

    fn set_joints(&mut self, mut angles: HashMap<String, Finite>) -> PyResult<()> {
        let robot = self.open()?.repertoire().robot_type().robot();
        let targets = Joints::from_fn(|joint: Joint| {
            Some(angles.remove(robot.joints().contains(&joint).then(|| joint.name())?)?.0)
        });
        match angles.keys().next() {
            Some(name) => Err(PyValueError::new_err(format!(
                "`{name}` is not in rabona.joints({:?})",
                robot.to_string()
            ))),
            None => self.order(|skills| skills.set_joints(targets)),
        }
    }

    fn save(&mut self) -> PyResult<bool> {
        Ok(self.open()?.save())
    }

    fn dive(&mut self, side: &str) -> PyResult<bool> {
        Ok(self.open()?.dive(body_side(side)?))
    }

    fn announce_kick(&mut self, target: Point) -> PyResult<()> {
        self.order(|skills| skills.announce_kick(target.0))
    }

    fn show_options(&mut self, options: Vec<(String, Point, Finite)>) -> PyResult<()> {
        let mut weighed = WeighedOptions::default();
        for (label, target, value) in options {
            weighed.add(option_label(&label)?, target.0, value.0);
        }
        self.order(|skills| skills.show_options(&weighed))
    }

    fn limit_speed(&mut self, speed: Option<Finite>) -> PyResult<()> {
        self.order(|skills| skills.limit_speed(speed.map_or(f64::INFINITY, |it| it.0)))
    }

    fn look_at(&mut self, point: Point) -> PyResult<()> {
        self.order(|skills| skills.look_at(point.0))
    }

    fn look_around(&mut self) -> PyResult<()> {
        self.order(rabona::Skills::look_around)
    }

    fn say(&mut self, text: &str) -> PyResult<()> {
        let speech: Speech = parse(text)?;
        self.order(|skills| skills.say(speech))
    }

    fn try_say(&mut self, text: &str) -> PyResult<bool> {
        Ok(self.open()?.try_say(parse(text)?))
    }

    #[pyo3(signature = (intent = "available"))]
    fn report(&mut self, intent: &str) -> PyResult<()> {
        let intent = choose("an intent", intent, &INTENTS)?;
        self.order(|skills| skills.report(intent))
    }

    fn ask_for_pass(&mut self) -> PyResult<()> {
        self.order(rabona::Skills::ask_for_pass)
    }

    fn show_role(&mut self, role: &str) -> PyResult<()> {
        self.order(|skills| skills.show_role(role))
    }

    #[pyo3(signature = (point, colour = "white"))]
    fn draw_point(&mut self, point: Point, colour: &str) -> PyResult<()> {
        self.draw(colour, |skills, colour| skills.draw_point(point.0, colour))
    }

    #[pyo3(signature = (start, end, colour = "white"))]
    fn draw_line(&mut self, start: Point, end: Point, colour: &str) -> PyResult<()> {
        self.draw(colour, |skills, colour| skills.draw_line(start.0, end.0, colour))
    }

    #[pyo3(signature = (centre, radius, colour = "white"))]
    fn draw_circle(&mut self, centre: Point, radius: Finite, colour: &str) -> PyResult<()> {
        if radius.0 < 0.0 {
            return Err(PyValueError::new_err(format!("a radius cannot be {}", radius.0)));
        }
        self.draw(colour, |skills, colour| skills.draw_circle(centre.0, radius.0, colour))
    }

    #[pyo3(signature = (point, text, colour = "white"))]
    fn draw_text(&mut self, point: Point, text: &str, colour: &str) -> PyResult<()> {
        self.draw(colour, |skills, colour| skills.draw_text(point.0, text, colour))
    }

    #[getter]
    fn can_draw(&self) -> PyResult<bool> {
        Ok(self.view()?.can_draw())
    }

    fn has_learned(&self, skill: &str) -> PyResult<bool> {
        Ok(self.view()?.has_learned(skill))
    }

    fn motion_seconds(&self, motion: &str) -> PyResult<Option<f64>> {
        Ok(self.view()?.repertoire().motion(motion).map(|it| it.seconds()))
    }

    fn target(&self, world: &World) -> PyResult<Option<Point>> {
        Ok(self.view()?.target(&world.0).map(Point))
    }

    #[getter]
    fn is_done(&self) -> PyResult<bool> {
        Ok(self.view()?.is_done())
    }

    #[getter]
    fn is_kicking(&self) -> PyResult<bool> {
        Ok(self.view()?.is_kicking())
    }

    #[getter]
    fn is_playing(&self) -> PyResult<bool> {
        Ok(self.view()?.is_playing())
    }

    #[getter]
    fn top_speed(&self) -> PyResult<f64> {
        Ok(self.view()?.top_speed())
    }

    #[getter]
    fn kicks(&self) -> PyResult<Vec<Kick>> {
        Ok(self.view()?.kicks().map(Kick).collect())
    }

    #[getter]
    fn role(&self) -> PyResult<&str> {
        Ok(self.view()?.role())
    }

    #[getter]
    fn choice(&self) -> PyResult<Option<&'static str>> {
        Ok(self.view()?.choice())
    }

    #[getter]
    fn options(&self) -> PyResult<Vec<WeighedOption>> {
        Ok(options_of(self.view()?))
    }

    #[getter]
    fn unsent_messages(&self) -> PyResult<usize> {
        Ok(self.view()?.unsent_messages())
    }
}
