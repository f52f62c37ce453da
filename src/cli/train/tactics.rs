//! `rabona train tactics`

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::cli::run::{Run, Usage};
use crate::cli::tune::games_against;
use crate::matches::conditions::Conditions;
use crate::matches::entrant::Entrant;
use crate::matches::fixture::Fixture;
use crate::team::Team;
use crate::training::output::Output;
use crate::training::run::Length;
use crate::training::tactics::{Checkpoint, SelfPlay, TacticsConfig, TacticsTrainer};
use crate::training::tune::team::{Episodes, TeamProblem};
use crate::viewer::Telemetry;

pub const NAME: &str = "tactics";

pub fn train(run: &Run, program: &Team, length: Length) -> Result<()> {
    let (output, given) =
        (Output { folder: run.out.clone(), name: format!("train-{NAME}") }, run.origin());
    let config = TacticsConfig::new(run.task_file()?.as_ref())?;
    let result = TeamProblem::result_path(&output);
    let (state, _lock) = run.open(&output, &given, || {
        let start = Run::team_file(program, &given)?;
        ensure!(
            start.has_tactics(),
            "this team plays a behaviour of its own, which has no models to fit"
        );
        let state = Checkpoint::new(&start, config, run.seed.unwrap_or(0), given.clone());
        Ok((state, vec![result.clone(), output.folder.join("formation.toml")]))
    })?;
    run.ensure_same_task(&output, config == state.config)?;
    let TacticsConfig { seconds, verdict_seconds, .. } = state.config;
    let (start, rules) = (Run::team_file(program, &state.origin)?, Run::rules(&state.origin)?);
    let self_play: Arc<SelfPlay> = Arc::new(move |team, seed, observe| {
        let entrants = [team.clone(), team].map(|team| Entrant::BuiltIn(team.into()));
        let fixture = Fixture::new(entrants, Conditions::on_twin(seconds, rules, seed))?;
        let on_frame = |snapshot: &_, _| {
            observe(snapshot);
            Ok(())
        };
        fixture.play(Telemetry::default(), &on_frame).map(drop)
    });
    let itself = Entrant::BuiltIn(start.team().into());
    let play = games_against(move |_| itself.clone(), verdict_seconds, rules);
    let problem =
        TeamProblem { start, episodes: Episodes::Games(play), opponents: "itself".to_owned() };
    let mut trainer = TacticsTrainer::new(problem, self_play, state)?;
    Run::optimise("training", &mut trainer, &output, length)?;
    let usage =
        Usage { player: "the team".to_owned(), flag: format!("--team-file {}", result.display()) };
    run.report(&output, "updates", &trainer, &trainer.comparison()?, &usage)
}
