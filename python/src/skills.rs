//! A player's orders, and our tactics for a team to build on.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyTuple};
use rabona::embedding::skill_name;
use rabona::kinematics::frames::Field;
use rabona::kinematics::{BodySide, Joint, Joints, Pose, Vec2};
use rabona::{Behaviour, Duty, Goal, Twist, WeighedOptions};

use crate::convert::value_error;
use crate::world::World;

/// A number that is finite. Rust's orders ignore any other, which in Python would hide a mistake.
#[derive(Clone, Copy)]
struct Finite(f64);

impl<'py> FromPyObject<'_, 'py> for Finite {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let number: f64 = object.extract()?;
        match number.is_finite() {
            true => Ok(Self(number)),
            false => {
                Err(PyValueError::new_err(format!("an order needs finite numbers, not {number}")))
            }
        }
    }
}

/// A complex number, or a pair of x and y.
struct Point(Vec2<Field>);

impl<'py> FromPyObject<'_, 'py> for Point {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let [Finite(x), Finite(y)] = match object.is_instance_of::<PyComplex>() {
            true => [object.getattr("real")?.extract()?, object.getattr("imag")?.extract()?],
            false => object.extract()?,
        };
        Ok(Self(Vec2::new(x, y)))
    }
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

/// Carries out a player's orders. An order stands until it is done or replaced.
#[pyclass(module = "rabona")]
pub struct Skills(pub Option<rabona::Skills>);

impl Skills {
    fn open(&mut self) -> PyResult<&mut rabona::Skills> {
        let stale = || PyRuntimeError::new_err("these skills are from an earlier call of `think`");
        self.0.as_mut().ok_or_else(stale)
    }

    fn order(&mut self, order: impl FnOnce(&mut rabona::Skills)) -> PyResult<()> {
        self.open().map(order)
    }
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
        self.order(|skills| skills.go_to(Pose { position: position.0, heading: heading.0 }))
    }

    fn turn_to(&mut self, heading: Finite) -> PyResult<()> {
        self.order(|skills| skills.turn_to(heading.0))
    }

    #[pyo3(signature = (direction, distance = None))]
    fn kick(&mut self, direction: Finite, distance: Option<Finite>) -> PyResult<()> {
        self.order(|skills| {
            skills.kick_over(direction.0, distance.map_or(f64::INFINITY, |it| it.0))
        })
    }

    fn dribble(&mut self, direction: Finite) -> PyResult<()> {
        self.order(|skills| skills.dribble(direction.0))
    }

    #[pyo3(signature = (position, heading = Finite(0.0)))]
    fn beam(&mut self, position: Point, heading: Finite) -> PyResult<()> {
        self.order(|skills| skills.beam(Pose { position: position.0, heading: heading.0 }))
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
        let goal =
            position.map_or(goal, |it| goal.with_pose(Pose { position: it.0, heading: heading.0 }));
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
        let side = match side {
            "left" => BodySide::Left,
            "right" => BodySide::Right,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "a side is 'left' or 'right', not {side:?}"
                )));
            }
        };
        Ok(self.open()?.dive(side))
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
        let speech = text.parse().map_err(|error| value_error(anyhow::Error::new(error)))?;
        self.order(|skills| skills.say(speech))
    }

    fn report(&mut self) -> PyResult<()> {
        self.order(|skills| skills.report(rabona::Intent::Available))
    }

    fn ask_for_pass(&mut self) -> PyResult<()> {
        self.order(rabona::Skills::ask_for_pass)
    }

    fn show_role(&mut self, role: &str) -> PyResult<()> {
        self.order(|skills| skills.show_role(role))
    }

    fn has_learned(&mut self, skill: &str) -> PyResult<bool> {
        Ok(self.open()?.has_learned(skill))
    }

    #[getter]
    fn is_done(&mut self) -> PyResult<bool> {
        Ok(self.open()?.is_done())
    }

    #[getter]
    fn is_kicking(&mut self) -> PyResult<bool> {
        Ok(self.open()?.is_kicking())
    }

    #[getter]
    fn is_playing(&mut self) -> PyResult<bool> {
        Ok(self.open()?.is_playing())
    }

    #[getter]
    fn top_speed(&mut self) -> PyResult<f64> {
        Ok(self.open()?.top_speed())
    }
}

/// One player's share of Rabona's tactics. Call it like a `think` function, and then give other
/// orders for one `duty`: the last order of a cycle counts.
#[pyclass(module = "rabona")]
#[derive(Clone, Default)]
pub struct Tactics(rabona::Tactics);

#[pymethods]
impl Tactics {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn __call__(&mut self, world: &World, skills: &mut Skills) -> PyResult<()> {
        skills.order(|skills| self.0.think(&world.0, skills))
    }

    /// A copy or a pickle starts afresh, as each player needs.
    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Bound<'py, PyTuple> {
        PyTuple::empty(py)
    }

    #[getter]
    fn duty(&self) -> &'static str {
        match self.0.duty() {
            Duty::Keeper => "keeper",
            Duty::OnBall => "on_ball",
            Duty::Support => "support",
            _ => "waiting",
        }
    }
}
