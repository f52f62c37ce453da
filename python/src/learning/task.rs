//! What passes between a `rabona.Task` and its robots, and such a task in `eval`.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use pyo3::prelude::*;
use rabona::Goal;
use rabona::embedding::{self, Outcome, OutsideEpisode, OutsideTask, RobotState, Start};
use rabona::kinematics::{Pose, Vec2};

use crate::convert::{Columns, coordinates};

/// A row has the robot's x, y and heading, and the ball's position and velocity.
pub fn start(&[x, y, heading, ball_x, ball_y, speed_x, speed_y]: &[f64; 7]) -> Start {
    (Pose::new(x, y, heading), Vec2::new(ball_x, ball_y), Vec2::new(speed_x, speed_y))
}

/// A row has a pose's x, y and heading, the ball's direction, and the amount. NaN stands for none.
pub fn goal(&[x, y, heading, ball_direction, amount]: &[f64; 5]) -> Goal {
    let goal = Goal::default().with_amount(amount);
    let goal = if x.is_nan() { goal } else { goal.with_pose(Pose::new(x, y, heading)) };
    if ball_direction.is_nan() { goal } else { goal.with_ball(ball_direction) }
}

/// The fields of a `rabona.State` that the simulation knows.
pub fn columns(states: impl IntoIterator<Item = RobotState>) -> Columns {
    let mut columns = Columns::default();
    for state in states {
        let torso = state.torso;
        columns.push("position", coordinates(torso.origin()));
        columns.push("rotation", torso.rotation().coords.iter().copied());
        columns.push("heading", [torso.heading()]);
        columns.push("uprightness", [torso.uprightness()]);
        columns.push("velocity", coordinates(state.velocity));
        columns.push("spin", coordinates(state.spin));
        columns.push("angles", state.robot.joints().iter().map(|&joint| state.angles[joint]));
        columns.push("ball", coordinates(state.ball));
        columns.push("ball_velocity", coordinates(state.ball_velocity));
        columns.push("self_collision", [state.has_self_collision.into()]);
    }
    columns
}

/// Calls into Python. An exception becomes an error with its traceback.
fn call<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
    Python::attach(|py| {
        work(py).map_err(|exception| {
            let traceback = exception.traceback(py).and_then(|it| it.format().ok());
            anyhow!("{exception}\n{}", traceback.unwrap_or_default().trim_end())
        })
    })
}

/// A `rabona._episodes.TaskInEval`.
struct PythonTask {
    task: Py<PyAny>,
    description: String,
}

impl OutsideTask for PythonTask {
    fn description(&self) -> &str {
        &self.description
    }

    fn begin(&self, seed: u64, actions: usize) -> Result<(Start, Box<dyn OutsideEpisode>)> {
        let (row, episode) =
            call(|py| self.task.call_method1(py, "begin", (seed, actions))?.extract(py))?;
        Ok((start(&row), Box::new(PythonEpisode(episode))))
    }
}

/// A `rabona._episodes.EpisodeInEval`.
struct PythonEpisode(Py<PyAny>);

impl OutsideEpisode for PythonEpisode {
    fn first_goal(&mut self, state: RobotState) -> Result<Goal> {
        let row =
            call(|py| self.0.call_method1(py, "first_goal", (columns([state]),))?.extract(py));
        Ok(goal(&row?))
    }

    fn step(&mut self, state: RobotState, action: &[f32]) -> Result<(Outcome, Goal)> {
        let (outcome, row) =
            call(|py| self.0.call_method1(py, "step", (columns([state]), action))?.extract(py))?;
        Ok((outcome, goal(&row)))
    }
}

/// `load` gives the task for an argument of `eval`, or the text of the reason why there is none.
#[pyfunction]
pub fn load_tasks_with(load: Py<PyAny>) {
    embedding::load_tasks_with(Box::new(move |source| {
        let loaded = call(|py| {
            let task = load.call1(py, (source,))?;
            if let Ok(reason) = task.extract::<String>(py) {
                return Ok(Err(reason));
            }
            Ok(Ok(PythonTask { description: task.getattr(py, "description")?.extract(py)?, task }))
        });
        Ok(Arc::new(loaded?.map_err(anyhow::Error::msg)?))
    }));
}
