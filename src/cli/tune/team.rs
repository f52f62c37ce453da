//! `rabona tune team`

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use rabona_protocol::Side;
use rabona_simulator::Rules;

use super::search::Search;
use crate::analysis::totals::Totals;
use crate::cli::options::positive;
use crate::cli::run::{OpenRun, Run};
use crate::document::Place;
use crate::matches::conditions::Conditions;
use crate::matches::contestant::{Contestant, Roster};
use crate::matches::entrant::{Entrant, with_distinct_names};
use crate::matches::fixture::Fixture;
use crate::matches::situation::{Sequel, Situation, SituationKind};
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::training::origin::{AGAINST, Origin, PARAMETER, SECONDS, SITUATIONS};
use crate::training::tune::team::{CutSituation, Episodes, PlayGame, SideResult, TeamProblem};
use crate::training::tune::{Checkpoint, Choice, Tuner, TuningConfig};
use crate::util::cluster::Workers;
use crate::viewer::Telemetry;

const DEFAULT_OPPONENT: &str = "stock";
const DEFAULT_SECONDS: f64 = 60.0;
/// The first standard deviation of a `--parameter` that the task gives none, as a share of its range.
const PARAMETER_STEP: f64 = 0.1;
/// The same for a set play's numbers.
const SET_PLAY_STEP: f64 = 0.07;
/// A game is played for at most so many seconds to find a situation.
const LONGEST_LEAD_UP: f64 = 6000.0;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "For a team")]
pub struct TeamOptions {
    /// Search this number of the team file; * stands for anything, and it may be given several times [default: all of them]
    #[arg(long, value_name = "NAME")]
    parameter: Vec<String>,
    /// An opponent: a team file or a built-in team; it may be given several times [default: stock]
    #[arg(long, value_name = "TEAM")]
    against: Vec<String>,
    /// The length of each game [default: 60]
    #[arg(long, value_name = "S", value_parser = positive)]
    seconds: Option<f64>,
    /// Play 12 s from such moments of games, in place of whole games; a set play's own numbers are then the default to search
    #[arg(long, value_name = "KIND", conflicts_with = "seconds")]
    situations: Option<SituationKind>,
}

impl TeamOptions {
    pub fn is_given(&self) -> bool {
        !self.parameter.is_empty()
            || !self.against.is_empty()
            || self.seconds.is_some()
            || self.situations.is_some()
    }

    pub fn run(&self, search: &Search, team: &Team, workers: Option<Workers>) -> Result<()> {
        let run = &search.run;
        let output = run.team_output("tune", "team")?;
        let given = (run.origin().with(PARAMETER, &self.parameter))
            .with(AGAINST, &self.against)
            .with(SECONDS, self.seconds)
            .with(SITUATIONS, self.situations);
        let implied = |state: &Checkpoint| {
            let seconds = state.origin.value(SITUATIONS).is_none().then_some(DEFAULT_SECONDS);
            Origin::default().with(AGAINST, [DEFAULT_OPPONENT]).with(SECONDS, seconds)
        };
        let mut fresh_problem = None;
        let fresh = |file: &TeamFile| {
            let start = &fresh_problem.insert(problem_of(team, file.clone(), &given)?).start;
            let (config, seed) = (config(search, &given)?, run.seed.unwrap_or(0));
            let state = Checkpoint::new(&[TeamProblem::FILE], start, config, seed, given.clone())?;
            Ok((Checkpoint { start: TeamProblem::values(start), ..state }, TeamFile::file_names()))
        };
        let OpenRun { state, team: file, lock: _lock } =
            run.open(team, &output, &given, implied, fresh)?;
        let problem = fresh_problem.map_or_else(|| problem_of(team, file, &state.origin), Ok)?;

        // The file is laid over the stored settings, as the defaults may have changed since.
        let mut resumed = with_task_file(state.config.clone(), search, &state.origin)?;
        if state.origin.value(PARAMETER).is_some() {
            resumed.parameters.clone_from(&state.config.parameters);
        }
        run.ensure_same_task(&output, resumed.is_same(&state.config))?;
        ensure_same_start(&state, &problem.start, team).map_err(|it| Run::refusal(&output, it))?;
        search.complete(Tuner::new(problem, state, workers), &output)
    }
}

/// A number that the file leaves alone follows this release's default.
fn ensure_same_start(state: &Checkpoint, start: &TeamFile, program: &Team) -> Result<()> {
    let defaults = TeamProblem::values(&TeamFile::new(program.clone()));
    for (name, value) in TeamProblem::values(start) {
        if let Some(old) = state.start.get(&name).filter(|_| defaults.get(&name) != Some(&value)) {
            ensure!(*old == value, "it started from a team file with {name} = {old}");
        }
    }
    Ok(())
}

fn with_task_file(config: TuningConfig, search: &Search, origin: &Origin) -> Result<TuningConfig> {
    let Some(file) = search.run.task_file()? else { return Ok(config) };
    let config = TeamProblem::with_task_file(config, &file, origin.value(SITUATIONS).is_some())?;
    search.ensure_pushes(&config, false)?;
    Ok(config)
}

fn config(search: &Search, origin: &Origin) -> Result<TuningConfig> {
    let kind = situation_kind(origin)?;
    let mut config = TeamProblem::default_config(kind.is_some())?;
    if let Some(kind) = kind.filter(|kind| kind.phase().is_some()) {
        let pattern = format!("set_plays.{kind}.*");
        config.parameters =
            vec![Choice { pattern, step: Some(SET_PLAY_STEP), ..Choice::default() }];
    }
    let mut config = with_task_file(config, search, origin)?;
    let choices = origin.values(PARAMETER).iter().map(|pattern| Choice {
        pattern: pattern.to_lowercase(),
        step: Some(PARAMETER_STEP),
        place: Place::file(PARAMETER),
        ..Choice::default()
    });
    if choices.len() > 0 {
        config.narrow_to(choices);
    }
    Ok(config)
}

fn situation_kind(origin: &Origin) -> Result<Option<SituationKind>> {
    let parse = |name| SituationKind::from_str(name, false).map_err(anyhow::Error::msg);
    origin.value(SITUATIONS).map(parse).transpose()
}

pub fn problem(program: &Team, origin: &Origin) -> Result<TeamProblem> {
    problem_of(program, Run::team_file(program, origin)?, origin)
}

/// Games or situations on the twin against the opponents, one of which each seed picks.
fn problem_of(program: &Team, mut start: TeamFile, origin: &Origin) -> Result<TeamProblem> {
    let stock = [DEFAULT_OPPONENT.to_owned()];
    let sources = Some(origin.values(AGAINST)).filter(|given| !given.is_empty()).unwrap_or(&stock);
    let opponents = Roster::without_flags(program).read(sources)?;
    if let Some(command) = opponents.iter().find_map(|opponent| opponent.command()) {
        bail!("--against takes a team file or a built-in team, and `{command}` is neither");
    }
    let seconds = origin.value(SECONDS).map_or(Ok(DEFAULT_SECONDS), str::parse)?;
    let rules = Run::rules(origin)?;
    let identities = Vec::from_iter(opponents.iter().map(Contestant::identity)).join(", ");
    let opponent = move |seed| opponents[(seed % opponents.len() as u64) as usize].entrant(seed);
    let Some(kind) = situation_kind(origin)? else {
        let episodes = Episodes::Games(games_against(opponent, seconds, rules));
        return Ok(TeamProblem { start, episodes, opponents: identities });
    };
    let now = Box::new(start.clone());
    if let Some(phase) = kind.phase() {
        ensure!(
            start.has_tactics(),
            "this team plays a behaviour of its own, which reads no set plays"
        );
        start.provide_set_play(phase);
    }
    let episodes = Episodes::Situations { cut: situations_against(opponent, kind, rules), now };
    Ok(TeamProblem { start, episodes, opponents: identities })
}

fn situations_against(
    opponent: impl Fn(u64) -> Entrant + Send + Sync + 'static,
    kind: SituationKind,
    rules: Rules,
) -> Arc<CutSituation> {
    Arc::new(move |team, side, seed| {
        let mut entrants = [Entrant::BuiltIn(team.into()), opponent(seed)];
        entrants.rotate_left(side as usize);
        let [Entrant::BuiltIn(left), Entrant::BuiltIn(right)] = with_distinct_names(entrants)?
        else {
            bail!("situations need teams that play in this process");
        };
        let conditions = Conditions::on_twin(LONGEST_LEAD_UP, rules, seed);
        let situation = Situation::cut(kind, &conditions, [&left, &right], side)?;
        Ok(Arc::new(move |team| {
            let Sequel { totals, ball_in_right_half, final_value } = situation.play(&team)?;
            Ok(Side::BOTH.map(|side| SideResult {
                final_value: Some(side.attack_sign() * final_value),
                ..side_result(&totals[side], ball_in_right_half, side)
            }))
        }))
    })
}

/// Games of so many seconds on the twin, against the opponent that each seed gives.
pub fn games_against(
    opponent: impl Fn(u64) -> Entrant + Send + Sync + 'static,
    seconds: f64,
    rules: Rules,
) -> Arc<PlayGame> {
    Arc::new(move |team, rival, side, seed| {
        let conditions = Conditions::on_twin(seconds, rules, seed);
        let rival = rival.map_or_else(|| opponent(seed), |team| Entrant::BuiltIn(team.into()));
        let mut entrants = [Entrant::BuiltIn(team.into()), rival];
        entrants.rotate_left(side as usize);
        let outcome =
            Fixture::new(entrants, conditions)?.play(Telemetry::default(), &|_, _| Ok(()))?;
        Ok(Side::BOTH
            .map(|side| side_result(outcome.totals(side), outcome.ball_in_right_half, side)))
    })
}

fn side_result(totals: &Totals, ball_in_right_half: f64, side: Side) -> SideResult {
    SideResult {
        goals: totals.goals,
        shots_on_target: totals.shots_on_target,
        fouls: totals.fouls.values().sum(),
        falls: totals.falls,
        possession: totals.possession,
        attacking_share: [ball_in_right_half, 1.0 - ball_in_right_half][side],
        final_value: None,
    }
}
