//! Tuning one robot type's motion files.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use super::checkpoint::Checkpoint;
use super::problem::Problem;
use crate::env::arena::Setup;
use crate::env::task::{Prepared, Task, Tuning};
use crate::env::tasks::kick::measure_flight;
use crate::motion::{Repertoire, SKILLS};
use crate::training::comparison::Comparison;
use crate::training::output::Output;
use crate::util::files::{comment, write_atomically};

pub struct MotionProblem {
    task: Task,
    tuning: Tuning,
    /// What the type plays now.
    now: Setup,
    /// That, with what the output folder holds already. The result will play among these.
    context: Arc<Repertoire>,
    start: Arc<Repertoire>,
}

impl MotionProblem {
    pub fn new(
        task: Task,
        tuning: Tuning,
        now: Setup,
        mut context: Arc<Repertoire>,
        state: &Checkpoint,
    ) -> Result<Self> {
        let mut start = now.repertoire.with_ik_gait().with_files(&state.start)?;
        if state.has_learned_gait {
            start.policies = context.policies.clone();
            tuning.files.iter().for_each(|file| start.displace_policies(file));
        }
        // An earlier result in the output folder would show through the keys that a file leaves out.
        if tuning.files.contains(&SKILLS) {
            Arc::make_mut(&mut context).parameters = now.repertoire.parameters;
        }
        Ok(Self { task, tuning, now, context, start: start.into() })
    }

    /// The learned skills that will no longer play once the result does.
    pub fn displaced_skills(&self, state: &Checkpoint) -> Result<Vec<String>> {
        Ok(self.now.repertoire.policies_missing_from(&*self.as_played(&self.start, state)?))
    }

    /// What `--motions OUT` plays if the run writes this candidate.
    fn as_played(&self, candidate: &Repertoire, state: &Checkpoint) -> Result<Arc<Repertoire>> {
        Ok(self.context.with_files(&tuned_files(candidate, state))?.into())
    }

    /// Tactics plan with a kick's flight, so its file keeps what has been measured.
    fn with_flight(&self, candidate: &Repertoire, state: &Checkpoint) -> Result<Repertoire> {
        let (mut measured, setup) =
            (candidate.clone(), self.now.with(&self.as_played(candidate, state)?));
        for name in state.files().filter(|_| self.tuning.is_kick) {
            let flight = measure_flight(&setup, name, self.task.default_episodes)?;
            let kick = measured.keyframed.get_mut(name).map(Arc::make_mut);
            if let Some(approach) = kick.and_then(|kick| kick.approach.as_mut()) {
                (approach.distance, approach.spread) = (flight.distance, flight.spread);
                (approach.high_from, approach.high_until) = (flight.high_from, flight.high_until);
            }
        }
        Ok(measured)
    }
}

/// The text of each file that the run changes.
fn tuned_files(candidate: &Repertoire, state: &Checkpoint) -> BTreeMap<String, String> {
    let mut files = candidate.to_files();
    files.retain(|name, _| state.files().any(|tuned| tuned == name));
    files
}

impl Problem for MotionProblem {
    type Candidate = Arc<Repertoire>;

    fn title(&self) -> String {
        format!("{}, robot type {}", self.task.name, self.start.robot_type())
    }

    fn identity(&self) -> String {
        format!("motions with checksum {:08x}", self.start.fingerprint())
    }

    fn start(&self) -> &Arc<Repertoire> {
        &self.start
    }

    fn prepare(
        &self,
        file: &str,
        incumbent: &Arc<Repertoire>,
        state: &Checkpoint,
        seed: u64,
    ) -> Result<Prepared<Arc<Repertoire>>> {
        self.task.prepare(file, &self.now.with(incumbent), state.config.purpose(), seed)
    }

    fn fresh_generations(&self) -> u64 {
        self.tuning.fresh_generations
    }

    fn write(&self, result: &Arc<Repertoire>, state: &Checkpoint, output: &Output) -> Result<()> {
        let Checkpoint { generation, seed, origin, .. } = state;
        let (task, robot_type) = (self.task.name, result.robot_type());
        let heading = comment(&format!(
            "rabona tune {task} --generations {generation} --type {robot_type} --seed {seed}{origin}"
        ));
        for (name, text) in tuned_files(&self.with_flight(result, state)?, state) {
            let path = output.motion(robot_type, &name, "toml");
            write_atomically(&path, (heading.clone() + &text).as_bytes())?;
        }
        Ok(())
    }

    fn compare(
        &self,
        result: &Arc<Repertoire>,
        state: &Checkpoint,
        seed: u64,
    ) -> Result<Comparison> {
        let before = self.as_played(&self.start, state)?;
        let after = self.as_played(&self.with_flight(result, state)?, state)?;
        let weights = state.config.weights.clone();
        // A new kick competes with the type's own. Any other new motion has only its start to beat.
        let is_new =
            |name| before.motion(name).is_some() && self.now.repertoire.motion(name).is_none();
        let now = match state.files().find(|name| is_new(name) && !self.tuning.is_kick) {
            Some(name) => {
                tracing::info!("no `{name}` plays now, so the verdict is against the run's start");
                self.now.with(&before)
            }
            None => self.now.clone(),
        };
        let mut task = self.task.clone();
        task.default_episodes *= self.tuning.verdict_factor;
        Comparison::of_motions(&task, &now, [&before, &after], weights, seed)
    }
}
