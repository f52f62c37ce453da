//! A batch of games whose learners get their orders from outside, on threads of its own.

use anyhow::{Result, bail, ensure};
use rabona_kinematics::Vec2;
use rabona_learning::Notes;
use rabona_protocol::{PlayerId, Score, Side, Snapshot};
use serde::Deserialize;

use super::batch::{Image, open_page};
use super::game::{Contender, GameOptions};
use super::situation::{Situation, name_of};
use super::stepped_game::{Progress, SteppedGame};
use super::task::Outcome;
use super::threads::{Process, Threads};
use crate::matches::conditions::Conditions;
use crate::matches::contestant::Contestant;
use crate::matches::entrant::{Entrant, with_distinct_names};
use crate::matches::map::draw_snapshot;
use crate::tactics::Formation;
use crate::team::Team;
use crate::team::policy::{Choice, Decision, OUTPUTS, Spec, farthest_target};
use crate::util::picture::rgb_pixels;
use crate::util::statistics::derive_seed;
use crate::viewer::Controls;

const MAX_GAMES: usize = 4096;
const PICTURE: (u32, u32) = (640, 448);

/// The index of its kind (stand, go to, kick, dribble), and its target's x and y in the team's frame.
pub type Order = [f64; 3];

#[derive(Debug, Deserialize)]
struct Options {
    #[serde(flatten)]
    game: GameOptions,
    team: String,
    /// Without one, both teams have learners.
    opponent: Option<String>,
    learners: Option<Vec<i64>>,
    observation: Option<Vec<String>>,
    step_seconds: f64,
    ball_progress: f64,
    until_goal: bool,
    num_games: usize,
    threads: Option<usize>,
}

/// What all games of a batch share.
struct Plan {
    conditions: Conditions,
    sides: [Contestant; 2],
    is_self_play: bool,
    spec: Spec,
    /// The reward for each metre that the ball advances.
    ball_progress: f64,
    until_goal: bool,
}

impl Plan {
    fn new(options: Options) -> Result<Self> {
        let Options { game, team, opponent, learners, observation, step_seconds, .. } = options;
        let is_self_play = opponent.is_none();
        let [left, right] = [team.clone(), opponent.unwrap_or(team)].map(Contender::Named);
        let program = game.program([&left, &right])?;
        let conditions = game.conditions(program.robot(), 0)?;
        let players =
            Vec::from_iter(conditions.numbers(Side::Left).iter().map(|it| it.get().into()));
        let spec = Spec::new(
            conditions.robot,
            observation.unwrap_or_else(Spec::default_terms).iter().map(String::as_str),
            [&players, learners.as_ref().unwrap_or(&players)],
            step_seconds,
            conditions.seconds,
        );
        Ok(Self {
            spec: spec.map_err(anyhow::Error::msg)?,
            conditions,
            sides: [left.read(&program)?, right.read(&program)?],
            is_self_play,
            ball_progress: options.ball_progress,
            until_goal: options.until_goal,
        })
    }

    /// As `rabona match` draws them from a seed.
    fn teams(&self, seed: u64) -> Result<[Team; 2]> {
        let entrant = |side: Side| self.sides[side].entrant(derive_seed(seed, side as u64));
        match with_distinct_names(Side::BOTH.map(entrant))? {
            [Entrant::BuiltIn(left), Entrant::BuiltIn(right)] => Ok([*left, *right]),
            [Entrant::Command(source), _] | [_, Entrant::Command(source)] => {
                bail!("`{source}` is neither a built-in team nor a team file")
            }
        }
    }

    fn game(&self, seed: u64) -> Result<SteppedGame> {
        let mut conditions = self.conditions.clone();
        conditions.settings.seed = seed;
        let is_learner = |PlayerId { side, unum }| {
            (side == Side::Left || self.is_self_play) && self.spec.learners.contains(&unum)
        };
        Ok(SteppedGame::new(
            conditions.scene(self.teams(seed)?.each_ref())?,
            &conditions,
            is_learner,
        ))
    }
}

/// Each learner of each game has a row. A `mask` picks the games that a call is about.
pub struct Games {
    plan: Plan,
    /// Where each side's players stand in a situation that does not place them.
    formations: [Formation; 2],
    games: Vec<SteppedGame>,
    observations: Vec<f32>,
    threads: Threads,
    /// The one that has started its page, if it has one.
    host: Option<Process>,
}

impl Games {
    /// From [`Options`].
    pub fn new(options: &str) -> Result<Self> {
        let options: Options = serde_json::from_str(options)?;
        let count = options.num_games;
        ensure!((1..=MAX_GAMES).contains(&count), "num_games must be 1 to {MAX_GAMES}");
        let (threads, plan) = (Threads::new(options.threads, count, 1)?, Plan::new(options)?);
        let formations = plan.teams(0)?.map(|team| team.playbook_for(team.robot()).formation);
        let games = (0..count).map(|_| plan.game(0)).collect::<Result<Vec<_>>>()?;
        let observations = vec![0.0; count * games[0].learners().count() * plan.spec.inputs()];
        Ok(Self { plan, formations, games, observations, threads, host: None })
    }

    /// The names of a game's learners, such as `left_9`, in the order of their rows.
    pub fn learners(&self) -> Vec<String> {
        self.games[0].learners().map(name_of).collect()
    }

    /// The sizes of an observation and of a policy's action.
    pub fn shape(&self) -> (usize, usize) {
        (self.plan.spec.inputs(), OUTPUTS)
    }

    /// The metadata that a policy's file must have.
    pub fn notes(&self) -> Notes {
        self.plan.spec.notes()
    }

    /// The largest x and y of a target.
    pub fn farthest_target(&self) -> [f64; 2] {
        farthest_target(&self.snapshot(0).pitch).raw().into()
    }

    /// The orders that rows of a policy's actions stand for.
    pub fn orders_of(&self, actions: &[f32]) -> Vec<Order> {
        let order = |action| {
            let Decision { choice, target } =
                Decision::from_outputs(action, &self.snapshot(0).pitch);
            [f64::from(choice as u8), target.x(), target.y()]
        };
        actions.as_chunks().0.iter().map(order).collect()
    }

    /// Reads one from its JSON, and checks it against these games' players and pitch.
    pub fn situation(&self, json: &str) -> Result<Situation> {
        Situation::read(json, self.games[0].scene(), &self.formations)
    }

    /// From now on every frame of the first game is shown on a page, in real time.
    pub fn watch(&mut self) -> Result<()> {
        (self.games[0].page, self.host) =
            (Some(open_page(Controls::GAME)?), Some(Process::current()));
        Ok(())
    }

    /// Begins new games. One without a situation is that of `rabona match` with its seed.
    pub fn reset(
        &mut self,
        mask: &[bool],
        seeds: &[u64],
        situations: &[Option<Situation>],
    ) -> Result<()> {
        let begin = |plan: &Plan, index: usize, game: &mut SteppedGame| {
            let page = std::mem::replace(game, plan.game(seeds[index])?).page;
            game.page = page;
            game.begin(situations[index].as_ref(), &plan.spec)
        };
        self.for_each(mask, begin).map(drop)
    }

    /// Plays a step with an order for each row, and returns each row's outcome.
    pub fn step(&mut self, mask: &[bool], orders: &[Order]) -> Result<Vec<Outcome>> {
        let rows = orders.len() / mask.len();
        let decision = |&[kind, x, y]: &Order| Decision {
            choice: Choice::ALL[kind as usize],
            target: Vec2::new(x, y),
        };
        let outcomes = self.for_each(mask, |plan, index, game| {
            let decisions = orders[index * rows..][..rows].iter().map(decision);
            let Progress { lead, advance } = game.step(decisions, &plan.spec, plan.until_goal)?;
            let is_decided = plan.until_goal && lead != 0.0;
            Ok((lead + plan.ball_progress * advance, is_decided, game.is_over && !is_decided))
        })?;
        let of_rows =
            self.games.iter().zip(outcomes).flat_map(|(game, (reward, terminated, truncated))| {
                let sign =
                    |player: PlayerId| game.snapshot().starting_side(player.side).attack_sign();
                game.learners().map(move |player| (sign(player) * reward, terminated, truncated))
            });
        Ok(of_rows.collect())
    }

    /// The learners then observe. The games that the mask leaves out get the default.
    fn for_each<T: Default + Send>(
        &mut self,
        mask: &[bool],
        work: impl Fn(&Plan, usize, &mut SteppedGame) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.host.iter().try_for_each(Process::ensure_current)?;
        let Self { plan, games, observations, threads, .. } = self;
        threads.for_each(games, observations, mask, |index, game, rows| {
            work(plan, index, game).inspect(|_| game.observe(&plan.spec, rows))
        })
    }

    /// Every row's latest observation.
    pub fn observations(&self) -> &[f32] {
        &self.observations
    }

    /// Every row's goals, and then its opponents'.
    pub fn scores(&self) -> impl Iterator<Item = Score> {
        self.games.iter().flat_map(|game| game.learners().map(|it| game.score_of(it.side)))
    }

    /// The truth about every game.
    pub fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        self.games.iter().map(SteppedGame::snapshot)
    }

    fn snapshot(&self, game: usize) -> &Snapshot {
        self.games[game].snapshot()
    }

    /// A game's pitch from above.
    pub fn render(&self, game: usize) -> Result<Image> {
        Ok((PICTURE, rgb_pixels(PICTURE, |canvas| draw_snapshot(canvas, self.snapshot(game)))?))
    }
}
