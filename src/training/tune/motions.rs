//! Tuning one robot type's motion files.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::problem::Problem;
use super::skills_file;
use super::state::State;
use crate::env::task::{Prepared, Task, Tuning};
use crate::env::tasks::kick::measure_flight;
use crate::skills::Repertoire;
use crate::team::export::Files;
use crate::training::comparison::Comparison;
use crate::training::destination::Destination;
use crate::training::results::Artifact;
use crate::training::run::Run;
use crate::util::files::comment;

pub struct MotionProblem {
    task: Task,
    tuning: Tuning,
    destination: Destination,
    start: Arc<Repertoire>,
    /// As the run began or was resumed. Its settings and what it searches do not change.
    state: State,
}

impl MotionProblem {
    pub fn new(
        task: Task,
        tuning: Tuning,
        destination: Destination,
        state: &State,
    ) -> Result<Self> {
        let mut start = destination.now.repertoire.with_ik_gait().with_files(&state.start)?;
        if state.has_learned_gait {
            start.policies = destination.present()?.policies.clone();
            tuning.files.iter().for_each(|file| start.drop_policies_replacing(file));
        }
        if let Some(name) = tuning.skills_file() {
            let file = (destination.path(name, "toml"), state.start[name].clone().into());
            start.parameters = destination.with(&vec![file])?.parameters;
        }
        let task = tuning.course.map_or(task, |course| course(&state.config.weights));
        Ok(Self { task, tuning, destination, start: start.into(), state: state.clone() })
    }

    /// Fails if the output folder would play something else in place of the result, and warns of
    /// the learned skills that will no longer play once the result does.
    pub fn check_result(&self) -> Result<()> {
        let Destination { now, robot_type, .. } = &self.destination;
        self.destination.ensure_plays(&self.files(&self.start, "")?)?;
        let lost = now.repertoire.policies_missing_from(&*self.as_played(&self.start)?).join(", ");
        if !lost.is_empty() {
            tracing::warn!("the result would displace type {robot_type}'s learned skills: {lost}");
        }
        Ok(())
    }

    /// What the output folder plays if the run puts this candidate there.
    fn as_played(&self, candidate: &Repertoire) -> Result<Arc<Repertoire>> {
        self.destination.with(&self.files(candidate, "")?)
    }

    /// Each file that the run changes, under a heading.
    fn files(&self, candidate: &Repertoire, heading: &str) -> Result<Files> {
        let state = &self.state;
        let mut texts = candidate.to_files();
        if let Some(name) = self.tuning.skills_file() {
            let carried = skills_file::names(&state.start[name])?;
            let is_set = |key: &str| carried.iter().any(|it| it == key) || state.searches(key);
            texts.insert(name.to_owned(), skills_file::text(candidate.parameters, is_set));
        }
        let contents = state.files().map(|name| format!("{heading}{}", texts[name]).into());
        Ok(self.result_paths().into_iter().zip(contents).collect())
    }

    /// Tactics plan with a kick's flight, so its file keeps what has been measured.
    fn with_flight(&self, candidate: &Repertoire) -> Result<Repertoire> {
        let mut measured = candidate.clone();
        for name in self.state.files().filter(|_| self.tuning.is_kick) {
            let setup = self.destination.now.with(&self.as_played(candidate)?);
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
        seed: u64,
    ) -> Result<Prepared<Arc<Repertoire>>> {
        self.task.prepare(
            file,
            &self.destination.now.with(incumbent),
            self.state.config.purpose(),
            seed,
        )
    }

    fn fresh_generations(&self) -> u64 {
        self.tuning.fresh_generations
    }

    fn result_paths(&self) -> Vec<PathBuf> {
        self.state.files().map(|name| self.destination.path(name, "toml")).collect()
    }

    fn artifact(&self, result: &Arc<Repertoire>, run: &Run) -> Result<Artifact> {
        Ok(Artifact::Motions(self.files(&self.with_flight(result)?, &comment(&run.command()))?))
    }

    fn verdict(&self, result: &Arc<Repertoire>, _: u64, seed: u64) -> Result<Comparison> {
        let (before, after) =
            (self.as_played(&self.start)?, self.as_played(&self.with_flight(result)?)?);
        // A new kick competes with the type's own. Any other new motion has only its start to beat.
        let new_motion = |motions: &Repertoire| {
            let is_new = |name| before.motion(name).is_some() && motions.motion(name).is_none();
            self.state.files().find(|name| is_new(name) && !self.tuning.is_kick)
        };
        if let Some(name) = new_motion(&self.destination.now.repertoire) {
            tracing::info!("no `{name}` plays now, so the verdict is against the run's start");
        }
        let [now, folder] = [self.destination.now.repertoire.clone(), self.destination.present()?]
            .map(|motions| new_motion(&motions).map_or(motions, |_| before.clone()));
        let mut task = self.task.clone();
        task.default_episodes *= self.tuning.verdict_factor;
        let (now, weights) = (self.destination.now.with(&now), &self.state.config.weights);
        Comparison::of_motions(&task, &now, &[before, after, folder], weights, seed)
    }
}
