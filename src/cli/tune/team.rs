//! `rabona tune team`

use std::sync::Arc;

use anyhow::{Result, ensure};
use rabona_protocol::Side;
use rabona_simulator::Rules;

use super::search::Search;
use crate::cli::matches::contestant::{Contestant, Roster};
use crate::cli::options::positive;
use crate::cli::run::{Run, Usage};
use crate::document::Place;
use crate::matches::conditions::Conditions;
use crate::matches::entrant::Entrant;
use crate::matches::fixture::Fixture;
use crate::matches::outcome::Outcome;
use crate::team::Team;
use crate::training::origin::{AGAINST, Origin, PARAMETER, SECONDS};
use crate::training::output::Output;
use crate::training::tune::team::{MEASURES, PlayGame, SideResult, TeamProblem};
use crate::training::tune::{Checkpoint, Choice, Tuner, TuningConfig};
use crate::util::cluster::Workers;
use crate::viewer::Telemetry;

const DEFAULT_SECONDS: f64 = 60.0;
/// The first standard deviation of a `--parameter`, as a share of its range.
const PARAMETER_STEP: f64 = 0.2;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "For a team")]
pub struct TeamOptions {
    /// Search this number of the team file; * stands for anything, and it may be given several times [default: tactics.*]
    #[arg(long, value_name = "NAME")]
    parameter: Vec<String>,
    /// An opponent: a team file or a built-in team; it may be given several times [default: stock]
    #[arg(long, value_name = "TEAM")]
    against: Vec<String>,
    /// The length of each game [default: 60]
    #[arg(long, value_name = "S", value_parser = positive)]
    seconds: Option<f64>,
}

impl TeamOptions {
    pub fn is_given(&self) -> bool {
        !self.parameter.is_empty() || !self.against.is_empty() || self.seconds.is_some()
    }

    pub fn run(&self, search: &Search, team: &Team, workers: Option<Workers>) -> Result<()> {
        let run = &search.run;
        let output = Output { folder: run.out.clone(), name: "tune-team".to_owned() };
        let given = (run.origin().with(PARAMETER, &self.parameter))
            .with(AGAINST, &self.against)
            .with(SECONDS, self.seconds);
        let mut fresh_problem = None;
        let (state, _lock) = run.open(&output, &given, || {
            let (start, seed) =
                (&fresh_problem.insert(problem(team, &given)?).start, run.seed.unwrap_or(0));
            let config = config(run, &given)?;
            let state = Checkpoint::new(&[TeamProblem::FILE], start, config, seed, given.clone())?;
            let state = Checkpoint { start: TeamProblem::values(start), ..state };
            Ok((
                state,
                vec![TeamProblem::result_path(&output), output.folder.join("formation.toml")],
            ))
        })?;
        let problem = fresh_problem.map_or_else(|| problem(team, &state.origin), Ok)?;
        run.ensure_same_task(&output, config(run, &state.origin)?.is_same(&state.config))?;
        let values = TeamProblem::values(&problem.start);
        for (name, value) in &state.start {
            ensure!(
                values.get(name) == Some(value),
                "{} started from a team file with {name} = {value}; restore that, or choose another --out",
                output.checkpoint().display()
            );
        }
        let usage = Usage {
            player: "the team".to_owned(),
            flag: format!("--team-file {}", TeamProblem::result_path(&output).display()),
        };
        search.complete(Tuner::new(problem, state, workers), &output, &usage)
    }
}

fn config(run: &Run, origin: &Origin) -> Result<TuningConfig> {
    let mut config = TeamProblem::default_config()?;
    if let Some(file) = run.task_file()? {
        config = config.with_file(&file, MEASURES)?;
    }
    let choices = origin.values(PARAMETER).iter().map(|pattern| Choice {
        pattern: pattern.to_lowercase(),
        step: Some(PARAMETER_STEP),
        place: Place::file(PARAMETER),
        ..Choice::default()
    });
    if choices.len() > 0 {
        config.parameters = choices.collect();
    }
    Ok(config)
}

/// Games on the twin against the opponents, one of which each seed picks.
pub fn problem(program: &Team, origin: &Origin) -> Result<TeamProblem> {
    let start = Run::team_file(program, origin)?;
    let stock = ["stock".to_owned()];
    let sources = Some(origin.values(AGAINST)).filter(|given| !given.is_empty()).unwrap_or(&stock);
    let opponents = Roster::without_flags(program).read(sources)?;
    if let Some(command) = opponents.iter().find_map(|opponent| opponent.command()) {
        anyhow::bail!("--against takes a team file or a built-in team, and `{command}` is neither");
    }
    let seconds = origin.value(SECONDS).map_or(Ok(DEFAULT_SECONDS), str::parse)?;
    let rules = Run::rules(origin)?;
    let identities = Vec::from_iter(opponents.iter().map(Contestant::identity)).join(", ");
    let opponent = move |seed| opponents[(seed % opponents.len() as u64) as usize].entrant(seed);
    Ok(TeamProblem { start, play: games_against(opponent, seconds, rules), opponents: identities })
}

/// Games of so many seconds on the twin, against the opponent that each seed gives.
pub fn games_against(
    opponent: impl Fn(u64) -> Entrant + Send + Sync + 'static,
    seconds: f64,
    rules: Rules,
) -> Arc<PlayGame> {
    Arc::new(move |team, side, seed| {
        let conditions = Conditions::on_twin(seconds, rules, seed);
        let mut entrants = [Entrant::BuiltIn(team.into()), opponent(seed)];
        entrants.rotate_left(side as usize);
        let outcome =
            Fixture::new(entrants, conditions)?.play(Telemetry::default(), &|_, _| Ok(()))?;
        Ok(Side::BOTH.map(|side| side_result(&outcome, side)))
    })
}

fn side_result(outcome: &Outcome, side: Side) -> SideResult {
    let (totals, attacking_share) = match side {
        Side::Left => (&outcome.left, outcome.ball_in_right_half),
        Side::Right => (&outcome.right, 1.0 - outcome.ball_in_right_half),
    };
    SideResult {
        goals: totals.goals,
        shots_on_target: totals.shots_on_target,
        fouls: totals.fouls.values().sum(),
        falls: totals.falls,
        possession: totals.possession,
        attacking_share,
    }
}
