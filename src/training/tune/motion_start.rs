//! How a search of motions begins: which files it changes, and what it starts from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::config::TuningConfig;
use super::motions::MotionProblem;
use super::state::State;
use super::tuner::Tuner;
use super::{scoring, skills_file};
use crate::env::registry::Registry;
use crate::env::task::{Task, Tuning};
use crate::library::{Motions, is_policy, motion_name};
use crate::skills::{Repertoire, SKILLS, WALK};
use crate::team::file::Gait;
use crate::training::destination::Destination;
use crate::training::optimiser::Optimiser;
use crate::training::origin::{FROM, GAIT, Origin, POSTURE};
use crate::training::run::{Request, Run};
use crate::util::cluster::Workers;
use crate::util::files::quoted;

/// Starts or resumes a run.
pub fn open_motions(
    request: Request,
    registry: &Registry,
    workers: Option<Workers>,
) -> Result<(Run, impl Optimiser)> {
    let (run, stored) = Run::open(request, |state: &State, _| {
        let gait = if state.has_learned_gait { Gait::Learned } else { Gait::Ik };
        Origin::default().with_choice(GAIT, Some(gait))
    })?;
    let setup = SearchSetup::new(&run, registry);
    let state = stored.map_or_else(|| setup.new_state(), Ok)?;
    let (task, tuning) = setup.stored_task(&state)?;
    setup.configure(&state.config, &task, &tuning)?;
    let problem = MotionProblem::new(task, tuning, setup.destination, &state)?;
    problem.check_result()?;
    let tuner = Tuner::new(&run, problem, state, workers);
    Ok((run, tuner))
}

/// Scores one candidate on a cluster's worker.
pub fn score_motions(request: Request, registry: &Registry, job: &str) -> Result<String> {
    scoring::work(request, job, |run, state| {
        let setup = SearchSetup::new(run, registry);
        let (task, tuning) = setup.stored_task(state)?;
        MotionProblem::new(task, tuning, setup.destination, state)
    })
}

struct SearchSetup<'a> {
    run: &'a Run,
    registry: &'a Registry,
    destination: Destination,
}

impl<'a> SearchSetup<'a> {
    fn new(run: &'a Run, registry: &'a Registry) -> Self {
        Self { run, registry, destination: Destination::of(run) }
    }

    fn task(&self, motions: &Repertoire) -> Result<(Task, Tuning)> {
        let posture = self.run.origin().choice(POSTURE)?;
        let task = self.registry.find(&self.run.request.task, motions, posture)?;
        let refusal = || format!("`{}` has no motion file to tune", task.name);
        let tuning = task.tuning.clone().with_context(refusal)?;
        Ok((task, tuning))
    }

    /// A run goes on with the files that it began with, whatever the type plays by now.
    fn stored_task(&self, state: &State) -> Result<(Task, Tuning)> {
        let context = self.destination.present()?;
        let (task, mut tuning) = self.task(&context.with_files(&state.start)?)?;
        if let Some(learned) =
            task.learned_tuning.filter(|_| !state.files().eq(tuning.files.clone()))
        {
            tuning = learned(&context).with_context(|| self.no_learned_skill(task.name))?;
        }
        Ok((task, tuning))
    }

    fn no_learned_skill(&self, skill: &str) -> String {
        let (robot_type, skill) = (self.destination.robot_type, skill.replace(WALK, "gait"));
        format!("type {robot_type} plays no learned {skill}; `train` makes one")
    }

    fn configure(
        &self,
        config: &TuningConfig,
        task: &Task,
        tuning: &Tuning,
    ) -> Result<TuningConfig> {
        let measures = tuning.measures.as_ref().unwrap_or(&task.measures);
        self.run
            .configure(config, |config, file| config.with_file(file, measures, tuning.has_pushes))
    }

    /// What the output folder plays, with the files of `--from` on top.
    fn start(&self) -> Result<Arc<Repertoire>> {
        let Run { request: Request { out, .. }, team, .. } = self.run;
        let stand_in = Motions::files(out).is_ok().then_some(out.as_path());
        let motions = team.with_stand_in(out, stand_in)?.team().motions().clone();
        let motions = motions.with_folders(self.run.origin().path(FROM).as_deref())?;
        Ok(motions.of(self.destination.robot_type).clone())
    }

    fn new_state(&self) -> Result<State> {
        let (context, start) = (self.destination.present()?, self.start()?);
        let ((task, keyframes), gait) = (self.task(&start)?, self.run.origin().choice(GAIT)?);
        let (team, robot) = (self.run.team.team(), self.destination.robot_type.robot());
        let needs_ik_gait =
            gait == Some(Gait::Ik) || keyframes.files == [WALK] && !start.has_learned_gait();
        ensure!(
            team.has_ik_gait() || !needs_ik_gait,
            "the robot {robot} has no IK gait; `train locomotion` makes a learned one"
        );
        // A walk and a kick are tuned for the gait that they start with, and all else for the folder's.
        let has_learned_gait = context.has_learned_gait()
            && (start.has_learned_gait() || task.learned_tuning.is_none());
        ensure!(gait != Some(Gait::Learned) || has_learned_gait, self.no_learned_skill(WALK));
        let is_ik = gait == Some(Gait::Ik) || task.learned_tuning.is_some() && !has_learned_gait;
        let learned = task.learned_tuning.filter(|_| !is_ik).and_then(|tuning| tuning(&start));
        let tuning = learned.unwrap_or(keyframes);

        let mut files = start.to_files();
        if let Some(name) = tuning.skills_file() {
            files = context.to_files();
            files.remove(SKILLS);
            files
                .insert(name.into(), skills_file::difference(context.parameters, start.parameters));
        } else if !is_ik {
            files.retain(|name, _| tuning.files.contains(&name.as_str()));
            files = context.with_files(&files)?.to_files();
        }
        for name in &tuning.files {
            ensure!(
                files.contains_key(*name),
                "there is no {name}.toml to start from; put one in the folder of --from"
            );
        }
        self.ensure_from_is_used(&tuning, is_ik)?;

        let measures = tuning.measures.as_ref().unwrap_or(&task.measures);
        let defaults = TuningConfig::new(&tuning.defaults, &tuning.weights, measures)?;
        let config = self.configure(&defaults, &task, &tuning);
        let state = config.and_then(|config| State::new(&tuning.files, &start, config));
        let state = state.map_err(|error| match tuning.is_for_policy {
            true => anyhow!(
                "{error:#}\nThis run tunes the learned {0}; `--gait ik` tunes {0}.toml",
                task.name
            ),
            false => error,
        })?;
        Ok(State { start: files, has_learned_gait: !is_ik, ..state })
    }

    /// Refuses a `--from` that has nothing for this run to start from.
    fn ensure_from_is_used(&self, tuning: &Tuning, is_ik: bool) -> Result<()> {
        let Some(from) = &self.run.origin().path(FROM) else { return Ok(()) };
        let robot_type = self.destination.robot_type;
        let mut used = tuning.files.clone();
        used.extend(
            tuning.is_for_policy.then_some(SKILLS).into_iter().chain(is_ik.then_some(WALK)),
        );
        let is_used = |(only, path): &(Option<_>, PathBuf)| {
            only.is_none_or(|only| only == robot_type)
                && !is_policy(path)
                && motion_name(path).is_some_and(|name| used.contains(&name.as_str()))
        };
        ensure!(
            Motions::files(from)?.iter().any(is_used),
            "--from {} has no {}.toml for type {robot_type}; to tune among its motions, give it as --motions",
            quoted(from),
            tuning.files.join(".toml or ")
        );
        Ok(())
    }
}
