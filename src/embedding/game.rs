//! Games: one for its result, and one whose players get their orders from outside.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rabona_kinematics::Robot;
use rabona_protocol::{PlayerId, Snapshot};
use serde::Deserialize;

use super::batch::{Image, open_page};
use super::files::{rules_of, team_of};
use crate::env::measures::frames;
use crate::env::simulation::Scene;
use crate::matches::conditions::Conditions;
use crate::matches::contestant::{Contestant, Roster, fixture, with_robot_of};
use crate::matches::entrant::{Entrant, with_distinct_names};
use crate::matches::kick_offs::KickOffs;
use crate::matches::map::draw_snapshot;
use crate::soccer::{Behaviour, Intent, Skills, World};
use crate::tactics::Tactics;
use crate::team::Team;
use crate::util::log::start_log;
use crate::util::picture::rgb_pixels;
use crate::util::statistics::derive_seed;
use crate::viewer::{Controls, Telemetry};

const PICTURE: (u32, u32) = (640, 448);

/// One side of a game.
#[derive(Debug)]
pub enum Contender {
    /// As the command line names a team.
    Named(String),
    Team(Box<Team>),
}

impl Contender {
    /// `program` has the robot that a built-in team plays.
    fn read(self, program: &Team) -> Result<Contestant> {
        start_log(false, false);
        Ok(match self {
            Self::Named(source) => Roster::without_flags(program).read([&source])?.remove(0),
            Self::Team(team) => {
                team.motions().warn(team.played_types());
                Contestant::of_team(*team)
            }
        })
    }
}

#[derive(Debug, Deserialize)]
struct GameOptions {
    robot: Option<String>,
    players: Option<i64>,
    seconds: f64,
    rules: String,
}

impl GameOptions {
    /// Our team, with the robot that these options or one of the sides choose.
    fn program<'a>(&self, sides: impl IntoIterator<Item = &'a Contender>) -> Result<Team> {
        let follow = |program: Team, side: &Contender| match side {
            Contender::Named(source) => with_robot_of(program, [source]),
            Contender::Team(team) if team.robot() != Robot::default() => {
                program.with_robot(team.robot())
            }
            Contender::Team(_) => program,
        };
        let program = team_of(self.robot.as_deref())?;
        Ok(if self.robot.is_some() { program } else { sides.into_iter().fold(program, follow) })
    }

    fn conditions(&self, robot: Robot, seed: u64) -> Result<Conditions> {
        let full = Conditions::on_twin(robot, self.seconds, rules_of(robot, &self.rules)?, seed);
        let (most, players) = (full.players as i64, self.players.unwrap_or(full.players as i64));
        ensure!((1..=most).contains(&players), "players must be 1 to {most}");
        ensure!(self.seconds > 0.0, "seconds must be above zero");
        Ok(Conditions { players: players as usize, ..full })
    }
}

#[derive(Debug, Deserialize)]
struct PlayOptions {
    #[serde(flatten)]
    game: GameOptions,
    seed: u64,
    server: Option<String>,
    record: Option<PathBuf>,
    watch: bool,
}

/// Returns the outcome as JSON. `check` is called for every frame, and its error ends the game.
pub fn play(
    [left, right]: [Contender; 2],
    options: &str,
    check: &dyn Fn() -> Result<()>,
) -> Result<String> {
    let PlayOptions { game, seed, server, record, watch } = serde_json::from_str(options)?;
    let program = game.program([&left, &right])?;
    let conditions = Conditions { server, ..game.conditions(program.robot(), seed)? };
    let fixture = fixture([&left.read(&program)?, &right.read(&program)?], &conditions, seed)?;
    let page = if watch { open_page(Controls::GAME)? } else { Telemetry::default() };
    let telemetry = page.recorded(record.as_deref())?;
    Ok(serde_json::to_string(&fixture.play(telemetry, &|_, _| check())?)?)
}

#[derive(Debug, Deserialize)]
struct SteppedOptions {
    #[serde(flatten)]
    game: GameOptions,
    team: String,
    /// Without one, both teams get orders.
    opponent: Option<String>,
    step_seconds: f64,
}

/// Lines up for a kick-off as our tactics do, and otherwise only reports on the radio.
#[derive(Clone)]
struct Ordered(Tactics);

impl Behaviour for Ordered {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        match world.game().mode().allows_beam() {
            true => self.0.think(world, skills),
            false => skills.report(Intent::Available),
        }
    }
}

/// A game that is played a fraction of a second at a time, with new orders in between.
pub struct SteppedGame {
    options: SteppedOptions,
    team: Team,
    opponent: Contestant,
    scene: Box<dyn Scene>,
    kick_offs: KickOffs,
    page: Option<Telemetry>,
}

fn in_process(contestant: &Contestant, seed: u64) -> Result<Team> {
    match contestant.entrant(seed) {
        Entrant::BuiltIn(team) => Ok(*team),
        Entrant::Command(source) => bail!("`{source}` is neither a built-in team nor a team file"),
    }
}

fn new_scene(
    conditions: &Conditions,
    team: &Team,
    opponent: &Contestant,
) -> Result<Box<dyn Scene>> {
    let opponent = in_process(opponent, derive_seed(conditions.settings.seed, 1))?;
    match with_distinct_names([team.clone(), opponent].map(|team| Entrant::BuiltIn(team.into())))? {
        [Entrant::BuiltIn(left), Entrant::BuiltIn(right)] => conditions.scene([&left, &right]),
        _ => unreachable!("only names have changed"),
    }
}

impl SteppedGame {
    /// From [`SteppedOptions`].
    pub fn new(options: &str) -> Result<Self> {
        let options: SteppedOptions = serde_json::from_str(options)?;
        ensure!((0.04..=10.0).contains(&options.step_seconds), "step_seconds must be 0.04 to 10");
        let named = |source: &String| Contender::Named(source.clone());
        let (team, opponent) = (named(&options.team), options.opponent.as_ref().map(named));
        let program = options.game.program([&team].into_iter().chain(&opponent))?;
        let team = in_process(&team.read(&program)?, 0)?.with_wrapped_tactics(Ordered);
        let itself = || Ok(Contestant::of_team(team.clone()));
        let opponent = opponent.map_or_else(itself, |opponent| opponent.read(&program))?;
        let conditions = options.game.conditions(team.robot(), 0)?;
        let (scene, kick_offs) =
            (new_scene(&conditions, &team, &opponent)?, KickOffs::new(&conditions));
        Ok(Self { options, team, opponent, scene, kick_offs, page: None })
    }

    /// Each player with its beliefs, the left team's first.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &World)> {
        (0..self.scene.robots())
            .map(|it| (self.scene.player_id(it), self.scene.agent_at(it).world()))
    }

    /// From now on every frame is shown on a page, in real time.
    pub fn watch(&mut self) -> Result<()> {
        open_page(Controls::GAME).map(|page| self.page = Some(page))
    }

    /// Plays a new game up to its kick-off.
    pub fn reset(&mut self, seed: u64) -> Result<()> {
        let conditions = self.options.game.conditions(self.team.robot(), seed)?;
        self.scene = new_scene(&conditions, &self.team, &self.opponent)?;
        self.kick_offs = KickOffs::new(&conditions);
        self.play(0).map(drop)
    }

    /// Has `order` called for each of the [players](Self::players), and plays a step. Says whether
    /// the game goes on.
    pub fn step(&mut self, mut order: impl FnMut(&World, &mut Skills)) -> Result<bool> {
        for robot in 0..self.scene.robots() {
            let agent = self.scene.agent_of(robot);
            order(&agent.world, &mut agent.skills);
        }
        self.play(frames(self.options.step_seconds))
    }

    /// Plays some frames, and then on through any pause before a kick-off.
    fn play(&mut self, frames: usize) -> Result<bool> {
        let mut played = 0;
        while played < frames || self.is_paused() {
            if !self.kick_offs.steer(self.scene.as_mut()) {
                return Ok(false);
            }
            self.scene.play_frame()?;
            if let Some(page) = &mut self.page {
                page.present(self.scene.snapshot(), |player| self.scene.debug_state(player))?;
            }
            played += 1;
        }
        Ok(true)
    }

    fn is_paused(&self) -> bool {
        let believed = self.scene.agent_at(0).world().game().mode();
        self.scene.snapshot().mode.allows_beam() || believed.allows_beam()
    }

    /// The truth.
    pub fn snapshot(&self) -> &Snapshot {
        self.scene.snapshot()
    }

    /// The share of the game that is over.
    pub fn progress(&self) -> f64 {
        self.kick_offs.progress()
    }

    /// The pitch from above.
    pub fn render(&self) -> Result<Image> {
        Ok((PICTURE, rgb_pixels(PICTURE, |canvas| draw_snapshot(canvas, self.snapshot()))?))
    }
}
