//! A batch of lone robots for a task that is written outside: it places them, gives their goals,
//! and judges them by the truth.

use anyhow::Result;
use rabona_kinematics::{Joint, Pose, Vec2};
use serde::Deserialize;

use super::batch::{Batch, BatchOptions, Image, Slot, action_of, blank_observation};
use super::columns::{Columns, coordinates};
use super::robot::{RobotOptions, skill_name};
use crate::env::simulation::{Setup, Simulation, TruthPair, new_scene};
use crate::launch;
use crate::motion::Observation;
use crate::soccer::Goal;

#[derive(Debug, Deserialize)]
struct Options {
    #[serde(flatten)]
    robot: RobotOptions,
    #[serde(flatten)]
    batch: BatchOptions,
}

/// The robot's x, y and heading, and the ball's position and velocity.
type Start = [f64; 7];
/// A pose's x, y and heading, the ball's direction, and the amount. NaN stands for none.
type Command = [f64; 5];

fn goal([x, y, heading, ball_direction, amount]: Command) -> Goal {
    let goal = Goal::default().with_amount(amount);
    let goal = if x.is_nan() { goal } else { goal.with_pose(Pose::new(x, y, heading)) };
    if ball_direction.is_nan() { goal } else { goal.with_ball(ball_direction) }
}

struct Robot {
    sim: Box<dyn Simulation + Send>,
    /// A server reports it only at the end of a frame, so the twin does too.
    truth: TruthPair,
    observation: Observation,
}

impl Slot for Robot {
    fn sim(&mut self) -> &mut dyn Simulation {
        self.sim.as_mut()
    }

    fn observation(&self) -> &Observation {
        &self.observation
    }
}

pub struct RobotBatch {
    batch: Batch<Robot>,
    skill: &'static str,
    /// For the fresh twin that each episode gets. A server stays.
    twin: Option<Setup>,
}

impl RobotBatch {
    pub fn new(options: &str) -> Result<Self> {
        let Options { robot, batch } = serde_json::from_str(options)?;
        let (skill, setup) = (skill_name(&robot.skill)?, robot.training_setup()?);
        let batch = Batch::new(&batch, || {
            let sim = launch::open(robot.server.as_deref(), &setup, 0)?;
            let truth = TruthPair::at_rest(sim.truth_of(0));
            Ok(Robot { sim, truth, observation: blank_observation() })
        })?;
        Ok(Self { batch, skill, twin: robot.server.is_none().then_some(setup) })
    }

    /// Stands the selected robots at their starts.
    pub fn reset(&mut self, mask: &[bool], starts: &[Start], seeds: &[u64]) -> Result<()> {
        self.batch.for_each(mask, |index, robot| {
            if let Some(setup) = &self.twin {
                robot.sim = new_scene(setup, seeds[index]);
            }
            let [x, y, heading, ball_x, ball_y, speed_x, speed_y] = starts[index];
            let ball = Vec2::new(ball_x, ball_y);
            robot.truth = TruthPair::at_rest(robot.sim.reset(Pose::new(x, y, heading), ball)?);
            robot.sim.roll_ball(ball, Vec2::new(speed_x, speed_y));
            Ok(())
        })
    }

    /// Gives the selected robots their goals, and returns every robot's latest observation.
    pub fn observe(&mut self, mask: &[bool], commands: &[Command]) -> Result<Vec<f32>> {
        self.batch.for_each(mask, |index, Robot { sim, observation, .. }| {
            sim.skills().perform(self.skill, goal(commands[index]));
            sim.observe()?;
            if let Some(latest) = sim.observation(0, self.skill) {
                *observation = latest.iter().copied().collect();
            }
            Ok(())
        })?;
        Ok(self.batch.observations())
    }

    /// Plays the cycle that has been observed. A robot that is getting up ignores its action.
    pub fn apply(&mut self, mask: &[bool], actions: &[f32]) -> Result<()> {
        self.batch.for_each(mask, |index, Robot { sim, truth, .. }| {
            let action =
                sim.observation(0, self.skill).map(|_| action_of(actions, mask.len(), index));
            if sim.apply(&mut |_| action.clone())? {
                *truth = TruthPair { now: sim.truth_of(0), before: truth.now };
            }
            Ok(())
        })
    }

    pub fn state(&mut self) -> Columns {
        let mut state = Columns::default();
        for Robot { sim, truth, .. } in &mut self.batch.slots {
            let (torso, angles) = (truth.now.torso, *sim.agent().world().angles());
            state.push("position", coordinates(torso.origin()));
            state.push("rotation", torso.rotation().coords.iter().copied());
            state.push("heading", [torso.heading()]);
            state.push("uprightness", [torso.uprightness()]);
            state.push("velocity", coordinates(truth.velocity()));
            state.push("spin", coordinates(truth.spin()));
            state.push("angles", Joint::NAO.map(|joint| angles[joint]));
            state.push("ball", coordinates(truth.now.ball));
            state.push("ball_velocity", coordinates(truth.ball_velocity()));
            state.push("self_collision", [truth.now.has_self_collision.into()]);
        }
        state
    }

    pub fn render(&mut self, index: usize) -> Result<Image> {
        self.batch.render(index)
    }

    pub fn show(&mut self) -> Result<()> {
        self.batch.show(self.skill)
    }
}
