//! Tuning a team file's parameters against given opponents, in games or in situations cut from games.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use rabona_protocol::Side;
use rabona_simulator::Rules;

use super::problem::Problem;
use super::space::Searchable;
use crate::analysis::totals::Totals;
use crate::env::measures::{Measures, Summary};
use crate::env::task::Prepared;
use crate::env::weights::Weights;
use crate::matches::conditions::Conditions;
use crate::matches::contestant::{Contestant, Roster};
use crate::matches::entrant::{Entrant, with_distinct_names};
use crate::matches::fixture::Fixture;
use crate::matches::situation::{Situation, SituationKind, SituationOutcome};
use crate::parameter::Parameter;
use crate::team::file::TeamFile;
use crate::training::comparison::Comparison;
use crate::training::eval::Evaluation;
use crate::training::origin::{AGAINST, SECONDS, SITUATIONS};
use crate::training::results::Artifact;
use crate::training::run::Run;
use crate::viewer::Telemetry;

pub(super) const DEFAULT_OPPONENT: &str = "stock";
pub(super) const DEFAULT_SECONDS: f64 = 60.0;
/// The longest that a game is played to find a situation, in seconds.
const LONGEST_SEARCH: f64 = 6000.0;
const GOAL_DIFFERENCE: &str = "goal_difference";
/// What the last frame of a situation is worth, in goals. A game has none.
pub(super) const FINAL_VALUE: &str = "final_value";
pub(super) const MEASURES: &[(&str, Summary)] = &[
    (GOAL_DIFFERENCE, Summary::Mean),
    ("goals_for", Summary::Mean),
    ("goals_against", Summary::Mean),
    ("shot_difference", Summary::Mean),
    ("possession", Summary::Mean),
    ("territory", Summary::Mean),
    ("foul_difference", Summary::Mean),
    ("falls", Summary::Mean),
    (FINAL_VALUE, Summary::Mean),
];
/// For the verdict, the result and the start each play at least this many games or situations.
const VERDICT_GAMES: u32 = 24;
const VERDICT_SITUATIONS: u32 = 120;
/// After a longer search they each play one for every this many that it has played.
const SEARCHED_PER_VERDICT_EPISODE: u64 = 40;

pub struct TeamProblem {
    now: TeamFile,
    /// It may have a set play that the team does not have now.
    start: TeamFile,
    /// Each seed picks one.
    opponents: Vec<Contestant>,
    rules: Rules,
    /// Of a whole game.
    seconds: f64,
    situations: Option<SituationKind>,
}

impl TeamProblem {
    /// Whole games against the teams of `--against`, or else against the run's own team.
    pub fn for_verdict(run: &Run, seconds: f64) -> Result<Self> {
        match run.origin().values(AGAINST) {
            [] => Ok(Self::against_itself(run, seconds)),
            _ => Ok(Self { seconds, ..Self::of(run)? }),
        }
    }

    fn against_itself(run: &Run, seconds: f64) -> Self {
        let (team, opponents) = (&run.team, vec![Contestant::of_team(run.team.team())]);
        Self {
            now: team.clone(),
            start: team.clone(),
            opponents,
            rules: run.rules,
            seconds,
            situations: None,
        }
    }

    fn conditions(&self, seconds: f64, seed: u64) -> Conditions {
        Conditions::on_twin(self.start.team().robot(), seconds, self.rules, seed)
    }

    /// The games or situations that a run's flags ask for.
    pub fn of(run: &Run) -> Result<Self> {
        let (origin, stock) = (run.origin(), [DEFAULT_OPPONENT.to_owned()]);
        let sources = Some(origin.values(AGAINST)).filter(|it| !it.is_empty()).unwrap_or(&stock);
        let opponents = read_opponents(run, sources)?;
        let (mut start, situations) = (run.team.clone(), origin.choice(SITUATIONS)?);
        if let Some(phase) = situations.and_then(SituationKind::phase) {
            ensure!(
                start.has_tactics(),
                "this team plays a behaviour of its own, which reads no set plays"
            );
            start.provide_set_play(phase);
        }
        let seconds = origin.value(SECONDS).map_or(Ok(DEFAULT_SECONDS), str::parse)?;
        Ok(Self { start, opponents, situations, ..Self::against_itself(run, seconds) })
    }
}

/// The teams that `--against` names.
pub fn read_opponents(run: &Run, sources: &[String]) -> Result<Vec<Contestant>> {
    let opponents = Roster::without_flags(&run.request.program).read(sources)?;
    if let Some(command) = opponents.iter().find_map(Contestant::command) {
        bail!("--against takes a team file or a built-in team, and `{command}` is neither");
    }
    Ok(opponents)
}

/// An episode's seed chooses our side, and then the game.
fn side_and_seed(seed: u64) -> (Side, u64) {
    (Side::BOTH[(seed % 2) as usize], seed / 2)
}

/// Left and right, with our team on `side`.
pub fn entrants(team: &TeamFile, opponent: Entrant, side: Side) -> [Entrant; 2] {
    let mut entrants = [Entrant::BuiltIn(team.team().into()), opponent];
    entrants.rotate_left(side as usize);
    entrants
}

fn play_game(
    team: &TeamFile,
    opponent: Entrant,
    side: Side,
    conditions: &Conditions,
) -> Result<Measures> {
    let fixture = Fixture::new(entrants(team, opponent, side), conditions.clone())?;
    let outcome = fixture.play(Telemetry::default(), &|_, _| Ok(()))?;
    Ok(measures(Side::BOTH.map(|side| outcome.totals(side)), outcome.ball_in_right_half, side))
}

fn measures(totals: [&Totals; 2], ball_in_right_half: f64, side: Side) -> Measures {
    let (ours, theirs, mut measures) = (totals[side], totals[side.opponent()], Measures::default());
    let difference = |count: fn(&Totals) -> u32| f64::from(count(ours)) - f64::from(count(theirs));
    let attacking_shares = [ball_in_right_half, 1.0 - ball_in_right_half];
    measures.add(GOAL_DIFFERENCE, difference(|side| side.goals));
    measures.add("goals_for", ours.goals);
    measures.add("goals_against", theirs.goals);
    measures.add("shot_difference", difference(|side| side.shots_on_target));
    measures.add("possession", ours.possession);
    measures.add("territory", attacking_shares[side] - attacking_shares[side.opponent()]);
    measures.add("foul_difference", difference(|side| side.fouls.values().sum()));
    measures.add("falls", ours.falls);
    measures
}

impl Searchable for TeamFile {
    fn visit(&mut self, _: &str, visitor: &mut dyn FnMut(String, Parameter<'_>)) {
        self.parameters().into_iter().for_each(|(name, parameter)| visitor(name, parameter));
    }

    fn repair(&mut self, _: &str, _: &dyn Fn(&str) -> bool) {
        self.playbook.formation.make_kick_off_legal();
    }
}

impl Problem for TeamProblem {
    type Candidate = TeamFile;

    fn title(&self) -> String {
        format!("team {}", self.start.team().name())
    }

    fn identity(&self) -> String {
        let opponents = Vec::from_iter(self.opponents.iter().map(Contestant::identity)).join(", ");
        format!("a team with checksum {:08x} against {opponents}", self.start.team().fingerprint())
    }

    fn start(&self) -> &TeamFile {
        &self.start
    }

    fn prepare(&self, _: &str, incumbent: &TeamFile, seed: u64) -> Result<Prepared<TeamFile>> {
        let (side, seed) = side_and_seed(seed);
        let opponent = self.opponents[(seed % self.opponents.len() as u64) as usize].entrant(seed);
        let Some(kind) = self.situations else {
            let conditions = self.conditions(self.seconds, seed);
            return Ok(Arc::new(move |team| play_game(team, opponent.clone(), side, &conditions)));
        };
        let [Entrant::BuiltIn(left), Entrant::BuiltIn(right)] =
            with_distinct_names(entrants(incumbent, opponent, side))?
        else {
            bail!("situations need teams that play in this process");
        };
        let conditions = self.conditions(LONGEST_SEARCH, seed);
        let situation = Situation::cut(kind, &conditions, [&left, &right], side)?;
        Ok(Arc::new(move |team| {
            let SituationOutcome { totals, ball_in_right_half, final_value } =
                situation.play(&team.team())?;
            let mut measures = measures(totals.each_ref(), ball_in_right_half, side);
            measures.add(FINAL_VALUE, side.attack_sign() * final_value);
            Ok(measures)
        }))
    }

    fn play_against(&self, [ours, theirs]: [&TeamFile; 2], seed: u64) -> Result<Measures> {
        ensure!(self.situations.is_none(), "situations have fixed opponents");
        let ((side, seed), rival) = (side_and_seed(seed), Entrant::BuiltIn(theirs.team().into()));
        play_game(ours, rival, side, &self.conditions(self.seconds, seed))
    }

    fn result_paths(&self) -> Vec<PathBuf> {
        TeamFile::file_names()
    }

    fn artifact(&self, result: &TeamFile, _: &Run) -> Result<Artifact> {
        Ok(Artifact::Team(result.clone().into()))
    }

    /// It is on goals alone, scored or expected, whatever has guided the search.
    fn verdict(&self, result: &TeamFile, episodes: u64, seed: u64) -> Result<Comparison> {
        let least = if self.situations.is_some() { VERDICT_SITUATIONS } else { VERDICT_GAMES };
        let count = least.max((episodes / SEARCHED_PER_VERDICT_EPISODE).try_into()?);
        let [now, after] = Evaluation::play_pair(MEASURES, count, seed, |seed| {
            let play = self.prepare("", &self.now, seed)?;
            Ok((play(&self.now)?, play(result)?))
        })?;
        let weights = Weights::new(&[(GOAL_DIFFERENCE, 1.0), (FINAL_VALUE, 1.0)]);
        Ok(Comparison::new(now, after, weights))
    }
}
