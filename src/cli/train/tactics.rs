//! `rabona train tactics`

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::cli::run::{OpenRun, Run};
use crate::cli::tune::games_against;
use crate::matches::conditions::Conditions;
use crate::matches::entrant::Entrant;
use crate::matches::fixture::Fixture;
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::training::origin::Origin;
use crate::training::run::Length;
use crate::training::tactics::{Checkpoint, SelfPlay, TacticsConfig, TacticsTrainer};
use crate::training::tune::team::{Episodes, TeamProblem};
use crate::viewer::Telemetry;

pub const NAME: &str = "tactics";

pub fn train(run: &Run, program: &Team, length: Length) -> Result<()> {
    let (output, given) = (run.team_output("train", NAME)?, run.origin());
    let config = TacticsConfig::new(run.task_file()?.as_ref())?;
    let fresh = |start: &TeamFile| {
        ensure!(
            start.has_tactics(),
            "this team plays a behaviour of its own, which has no models to fit"
        );
        let state = Checkpoint::new(config, run.seed.unwrap_or(0), given.clone());
        Ok((state, TeamFile::file_names()))
    };
    let OpenRun { state, team: start, lock: _lock } =
        run.open(program, &output, &given, |_| Origin::default(), fresh)?;
    run.ensure_same_task(&output, config == state.config)?;
    let TacticsConfig { seconds, verdict_seconds, .. } = state.config;
    let rules = Run::rules(&state.origin)?;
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
    let mut trainer = TacticsTrainer::new(problem, self_play, state);
    run.complete(["training", "updates"], &mut trainer, &output, length)
}
