//! Tuning a team file's parameters against given opponents, in games or in situations cut from games.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail};
use rabona_protocol::Side;

use super::checkpoint::Checkpoint;
use super::config::TuningConfig;
use super::problem::Problem;
use super::space::Searchable;
use crate::document::{Entry, FileError};
use crate::env::measures::{Measures, Summary};
use crate::env::task::Prepared;
use crate::env::weights::Weights;
use crate::parameter::Parameter;
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::training::comparison::Comparison;
use crate::training::eval::Evaluation;
use crate::training::results::Artifact;

const GOAL_DIFFERENCE: &str = "goal_difference";
const FINAL_VALUE: &str = "final_value";
const MEASURES: &[(&str, Summary)] = &[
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

/// One side's share of a game's statistics.
#[derive(Clone, Copy, Debug)]
pub struct SideResult {
    pub goals: u32,
    pub shots_on_target: u32,
    pub fouls: u32,
    pub falls: u32,
    /// The shares of open play with the ball, and with the ball in the other side's half.
    pub possession: f64,
    pub attacking_share: f64,
    /// What the last frame of a situation is worth, in goals. A game has none.
    pub final_value: Option<f64>,
}

/// Plays a game from a seed, with our team on the given side, and returns left's and right's result.
/// A second team plays in place of the usual opponent.
pub type PlayGame = dyn Fn(Team, Option<Team>, Side, u64) -> Result<[SideResult; 2]> + Send + Sync;

/// Plays a game from a seed as far as a situation, from which other versions of our team can play on.
pub type CutSituation = dyn Fn(Team, Side, u64) -> Result<Arc<PlaySituation>> + Send + Sync;
pub type PlaySituation = dyn Fn(Team) -> Result<[SideResult; 2]> + Send + Sync;

pub enum Episodes {
    Games(Arc<PlayGame>),
    /// The search may start with a set play that the team does not have now.
    Situations {
        cut: Arc<CutSituation>,
        now: Box<TeamFile>,
    },
}

pub struct TeamProblem {
    pub start: TeamFile,
    pub episodes: Episodes,
    /// Changes whenever what they play does.
    pub opponents: String,
}

impl TeamProblem {
    /// The name of the one search in a checkpoint.
    pub const FILE: &str = "team";

    pub fn default_config(is_for_situations: bool) -> Result<TuningConfig, FileError> {
        let defaults = match is_for_situations {
            true => include_str!("../../../tuning/situations.toml"),
            false => include_str!("../../../tuning/team.toml"),
        };
        let mut config = TuningConfig::new(defaults, &Weights::default(), MEASURES)?;
        // The first line selects. The others give steps to numbers that not every team has.
        config.parameters.iter_mut().skip(1).for_each(|choice| choice.is_passive = true);
        Ok(config)
    }

    /// The settings with those of a task file.
    pub fn with_task_file(
        config: TuningConfig,
        file: &Entry,
        is_for_situations: bool,
    ) -> Result<TuningConfig, FileError> {
        let measures =
            MEASURES.iter().filter(|(name, _)| is_for_situations || *name != FINAL_VALUE);
        let defaults = Self::default_config(is_for_situations)?.parameters;
        let mut config = config.with_file(file, &Vec::from_iter(measures.copied()))?;
        // A copy of the defaults must serve a team without set plays too. After `*`, these lines select nothing more.
        let later = config.parameters.iter_mut().skip_while(|choice| choice.pattern != "*");
        for choice in later {
            choice.is_passive |=
                defaults.iter().any(|it| it.is_passive && it.pattern == choice.pattern);
        }
        Ok(config)
    }

    /// Every parameter's value, for a checkpoint to tell whether the team file has changed.
    pub fn values(file: &TeamFile) -> BTreeMap<String, String> {
        let mut file = file.clone();
        file.parameters().into_iter().map(|(name, each)| (name, each.get().to_string())).collect()
    }

    /// The verdict is on goals alone, scored or expected, whatever has guided the search.
    pub fn verdict(&self, result: &TeamFile, seed: u64) -> Result<Comparison> {
        self.verdict_on(0, result, seed)
    }

    fn verdict_on(&self, wanted_episodes: u32, result: &TeamFile, seed: u64) -> Result<Comparison> {
        let (now, least) = match &self.episodes {
            Episodes::Games(_) => (&self.start, VERDICT_GAMES),
            Episodes::Situations { now, .. } => (now.as_ref(), VERDICT_SITUATIONS),
        };
        let count = wanted_episodes.max(least);
        let evaluate =
            |file| Evaluation::play(MEASURES, count, seed, |seed| self.episode(now, seed)?(file));
        let weights = Weights::new(&[(GOAL_DIFFERENCE, 1.0), (FINAL_VALUE, 1.0)]);
        Ok(Comparison::new(evaluate(now)?, evaluate(result)?, weights))
    }

    /// A situation's lead-up is played by `incumbent`.
    fn episode(&self, incumbent: &TeamFile, seed: u64) -> Result<Prepared<TeamFile>> {
        let (side, seed) = side_and_seed(seed);
        Ok(match &self.episodes {
            Episodes::Games(play) => {
                let play = play.clone();
                Arc::new(move |file| Ok(measures(play(file.team(), None, side, seed)?, side)))
            }
            Episodes::Situations { cut, .. } => {
                let play = cut(incumbent.team(), side, seed)?;
                Arc::new(move |file| Ok(measures(play(file.team())?, side)))
            }
        })
    }
}

/// An episode's seed chooses our side, and then the game.
fn side_and_seed(seed: u64) -> (Side, u64) {
    (Side::BOTH[(seed % 2) as usize], seed / 2)
}

fn measures(results: [SideResult; 2], side: Side) -> Measures {
    let (ours, theirs, mut measures) =
        (results[side], results[side.opponent()], Measures::default());
    let difference =
        |count: fn(SideResult) -> u32| f64::from(count(ours)) - f64::from(count(theirs));
    measures.add(GOAL_DIFFERENCE, difference(|side| side.goals));
    measures.add("goals_for", ours.goals);
    measures.add("goals_against", theirs.goals);
    measures.add("shot_difference", difference(|side| side.shots_on_target));
    measures.add("possession", ours.possession);
    measures.add("territory", ours.attacking_share - theirs.attacking_share);
    measures.add("foul_difference", difference(|side| side.fouls));
    measures.add("falls", ours.falls);
    if let Some(value) = ours.final_value {
        measures.add(FINAL_VALUE, value);
    }
    measures
}

impl Searchable for TeamFile {
    fn visit(&mut self, _: &str, visitor: &mut dyn FnMut(String, Parameter<'_>)) {
        self.parameters().into_iter().for_each(|(name, parameter)| visitor(name, parameter));
    }

    fn repair(&mut self, _: &str, _: &dyn Fn(&str) -> bool) {
        self.make_kick_off_legal();
    }
}

impl Problem for TeamProblem {
    type Candidate = TeamFile;

    fn title(&self) -> String {
        format!("team {}", self.start.team().name())
    }

    fn identity(&self) -> String {
        format!(
            "a team with checksum {:08x} against {}",
            self.start.team().fingerprint(),
            self.opponents
        )
    }

    fn start(&self) -> &TeamFile {
        &self.start
    }

    fn prepare(
        &self,
        _: &str,
        incumbent: &TeamFile,
        _: &Checkpoint,
        seed: u64,
    ) -> Result<Prepared<TeamFile>> {
        self.episode(incumbent, seed)
    }

    fn play_against(&self, [ours, theirs]: [&TeamFile; 2], seed: u64) -> Result<Measures> {
        let Episodes::Games(play) = &self.episodes else {
            bail!("situations have fixed opponents")
        };
        let (side, seed) = side_and_seed(seed);
        Ok(measures(play(ours.team(), Some(theirs.team()), side, seed)?, side))
    }

    fn artifact(&self, result: &TeamFile, _: &Checkpoint) -> Result<Artifact> {
        Ok(Artifact::Team(result.clone().into()))
    }

    fn compare(&self, result: &TeamFile, state: &Checkpoint, seed: u64) -> Result<Comparison> {
        let config = &state.config;
        let each_generation =
            config.population as u64 * (config.episodes + config.mirror_episodes());
        let wanted = state.generation * each_generation / SEARCHED_PER_VERDICT_EPISODE;
        self.verdict_on(wanted.try_into()?, result, seed)
    }
}
