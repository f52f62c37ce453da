//! `rabona tune team`

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use rabona_protocol::Side;
use rabona_simulator::Rules;

use super::search::Search;
use crate::cli::matches::contestant::{Contestant, Roster};
use crate::cli::options::positive;
use crate::cli::run::{Run, Usage};
use crate::document::Place;
use crate::env::analysis::totals::Totals;
use crate::matches::conditions::Conditions;
use crate::matches::entrant::{Entrant, with_distinct_names};
use crate::matches::fixture::Fixture;
use crate::matches::situation::{Sequel, Situation, SituationKind};
use crate::team::Team;
use crate::training::origin::{AGAINST, Origin, PARAMETER, SECONDS, SITUATIONS};
use crate::training::output::Output;
use crate::training::tune::team::{
    CutSituation, Episodes, MEASURES, PlayGame, SideResult, TeamProblem,
};
use crate::training::tune::{Checkpoint, Choice, Tuner, TuningConfig};
use crate::util::cluster::Workers;
use crate::viewer::Telemetry;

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
        let output = Output { folder: run.out.clone(), name: "tune-team".to_owned() };
        let given = (run.origin().with(PARAMETER, &self.parameter))
            .with(AGAINST, &self.against)
            .with(SECONDS, self.seconds)
            .with(SITUATIONS, self.situations);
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
    let kind = situation_kind(origin)?;
    let mut config = TeamProblem::default_config(kind.is_some())?;
    if let Some(kind) = kind.filter(|kind| kind.phase().is_some()) {
        let pattern = format!("set_plays.{kind}.*");
        config.parameters =
            vec![Choice { pattern, step: Some(SET_PLAY_STEP), ..Choice::default() }];
    }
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
        config.narrow_to(choices);
    }
    Ok(config)
}

fn situation_kind(origin: &Origin) -> Result<Option<SituationKind>> {
    let parse = |name| SituationKind::from_str(name, false).map_err(anyhow::Error::msg);
    origin.value(SITUATIONS).map(parse).transpose()
}

/// Games or situations on the twin against the opponents, one of which each seed picks.
pub fn problem(program: &Team, origin: &Origin) -> Result<TeamProblem> {
    let mut start = Run::team_file(program, origin)?;
    let stock = ["stock".to_owned()];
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
