//! Tuning one robot type's motion files.

use std::sync::Arc;

use anyhow::Result;

use super::checkpoint::Checkpoint;
use super::problem::Problem;
use super::skills_file;
use crate::env::simulation::Setup;
use crate::env::task::{Prepared, Task, Tuning};
use crate::env::tasks::kick::measure_flight;
use crate::skills::Repertoire;
use crate::team::export::Files;
use crate::training::comparison::Comparison;
use crate::training::destination::Destination;
use crate::training::results::{Artifact, motion_path};
use crate::util::files::comment;

pub struct MotionProblem {
    task: Task,
    tuning: Tuning,
    /// What the type plays now.
    now: Setup,
    destination: Destination,
    start: Arc<Repertoire>,
}

impl MotionProblem {
    pub fn new(
        task: Task,
        tuning: Tuning,
        now: Setup,
        destination: Destination,
        state: &Checkpoint,
    ) -> Result<Self> {
        let mut start = now.repertoire.with_ik_gait().with_files(&state.start)?;
        if state.has_learned_gait {
            start.policies = destination.present()?.policies.clone();
            tuning.files.iter().for_each(|file| start.displace_policies(file));
        }
        if let Some(name) = tuning.skills_file() {
            let file = (motion_path(start.robot_type(), name, "toml"), state.start[name].clone());
            start.parameters = destination.with(&vec![(file.0, file.1.into())])?.parameters;
        }
        let task = tuning.course.map_or(task, |course| course(&state.config.weights));
        Ok(Self { task, tuning, now, destination, start: start.into() })
    }

    /// Fails if the output folder would play something else in place of the result.
    pub fn ensure_result_plays(&self, state: &Checkpoint) -> Result<()> {
        self.destination.ensure_plays(&self.files(&self.start, state)?)
    }

    /// The learned skills that will no longer play once the result does.
    pub fn displaced_skills(&self, state: &Checkpoint) -> Result<Vec<String>> {
        Ok(self.now.repertoire.policies_missing_from(&*self.as_played(&self.start, state)?))
    }

    /// What the output folder plays if the run puts this candidate there.
    fn as_played(&self, candidate: &Repertoire, state: &Checkpoint) -> Result<Arc<Repertoire>> {
        self.destination.with(&self.files(candidate, state)?)
    }

    /// Each file that the run changes, under a line that says how it was made.
    fn files(&self, candidate: &Repertoire, state: &Checkpoint) -> Result<Files> {
        let Checkpoint { generation, seed, origin, .. } = state;
        let (task, robot_type) = (self.task.name, candidate.robot_type());
        let heading = comment(&format!(
            "rabona tune {task} --generations {generation} --type {robot_type} --seed {seed}{origin}"
        ));
        let mut texts = candidate.to_files();
        if let Some(name) = self.tuning.skills_file() {
            let carried = skills_file::names(&state.start[name])?;
            let is_set = |key: &str| carried.iter().any(|it| it == key) || state.searches(key);
            texts.insert(name.to_owned(), skills_file::text(candidate.parameters, is_set));
        }
        let file = |name| (motion_path(robot_type, name, "toml"), heading.clone() + &texts[name]);
        Ok(state.files().map(file).map(|(path, text)| (path, text.into())).collect())
    }

    /// Tactics plan with a kick's flight, so its file keeps what has been measured.
    fn with_flight(&self, candidate: &Repertoire, state: &Checkpoint) -> Result<Repertoire> {
        let mut measured = candidate.clone();
        for name in state.files().filter(|_| self.tuning.is_kick) {
            let setup = self.now.with(&self.as_played(candidate, state)?);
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

    fn artifact(&self, result: &Arc<Repertoire>, state: &Checkpoint) -> Result<Artifact> {
        Ok(Artifact::Motions(self.files(&self.with_flight(result, state)?, state)?))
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
        let new_motion = |motions: &Repertoire| {
            let is_new = |name| before.motion(name).is_some() && motions.motion(name).is_none();
            state.files().find(|name| is_new(name) && !self.tuning.is_kick)
        };
        if let Some(name) = new_motion(&self.now.repertoire) {
            tracing::info!("no `{name}` plays now, so the verdict is against the run's start");
        }
        let [now, folder] = [self.now.repertoire.clone(), self.destination.present()?]
            .map(|motions| new_motion(&motions).map_or(motions, |_| before.clone()));
        let mut task = self.task.clone();
        task.default_episodes *= self.tuning.verdict_factor;
        Comparison::of_motions(
            &task,
            &self.now.with(&now),
            [&before, &after, &folder],
            weights,
            seed,
        )
    }
}
