//! A game in which players get their orders from outside, a few times a second.

use anyhow::{Result, bail, ensure};
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{Side, Unum};
use serde::Deserialize;

use super::batch::{Image, open_page};
use super::columns::{Columns, coordinates};
use super::game::{Contender, GameOptions};
use crate::env::measures::frames;
use crate::env::simulation::Scene;
use crate::matches::conditions::Conditions;
use crate::matches::contestant::Contestant;
use crate::matches::entrant::{Entrant, with_distinct_names};
use crate::matches::kick_offs::KickOffs;
use crate::matches::map::draw_snapshot;
use crate::soccer::{Behaviour, Intent, Play, Player, Posture, Skills, World};
use crate::tactics::Tactics;
use crate::team::Team;
use crate::util::picture::rgb_pixels;
use crate::util::statistics::derive_seed;
use crate::viewer::{Controls, Telemetry};

const PICTURE: (u32, u32) = (640, 448);
/// Observed positions and velocities are divided by these, in metres and m/s.
const METRES: f64 = 15.0;
const SPEED: f64 = 5.0;
/// An older sighting of the ball counts as this old, in seconds.
const OLDEST_SIGHTING: f64 = 5.0;

/// The order's kind (stand, go to, kick, dribble), and its target's x and y in the team's frame.
type Order = [f64; 3];

#[derive(Debug, Deserialize)]
struct Options {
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

pub struct OrdersGame {
    options: Options,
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

impl OrdersGame {
    pub fn new(options: &str) -> Result<Self> {
        let options: Options = serde_json::from_str(options)?;
        ensure!((0.04..=10.0).contains(&options.step_seconds), "step_seconds must be 0.04 to 10");
        let team = in_process(&Contender::Named(options.team.clone()).read()?, 0)?;
        let team = team.with_wrapped_tactics(Ordered);
        let opponent = match &options.opponent {
            Some(source) => Contender::Named(source.clone()).read()?,
            None => Contestant::of_team(team.clone()),
        };
        let conditions = options.game.conditions(0)?;
        let (scene, kick_offs) =
            (new_scene(&conditions, &team, &opponent)?, KickOffs::new(&conditions));
        Ok(Self { options, team, opponent, scene, kick_offs, page: None })
    }

    /// The numbers that each team fields. Players are in this order, the left team's first.
    pub fn numbers(&self) -> Vec<u8> {
        self.unums().into_iter().map(Unum::get).collect()
    }

    fn unums(&self) -> Vec<Unum> {
        let players = (0..self.scene.robots()).map(|robot| self.scene.player_id(robot));
        players.filter(|id| id.side == Side::Left).map(|id| id.unum).collect()
    }

    /// From now on every frame is shown on a page, in real time.
    pub fn watch(&mut self) -> Result<()> {
        open_page(&mut self.page, Controls::GAME).map(drop)
    }

    /// Plays a new game up to its kick-off.
    pub fn reset(&mut self, seed: u64) -> Result<()> {
        let conditions = self.options.game.conditions(seed)?;
        self.scene = new_scene(&conditions, &self.team, &self.opponent)?;
        self.kick_offs = KickOffs::new(&conditions);
        self.play(0).map(drop)
    }

    /// Gives the first players their orders, and plays a step. Says whether the game goes on.
    pub fn step(&mut self, orders: &[Order]) -> Result<bool> {
        for (robot, &[kind, x, y]) in (0..self.scene.robots()).zip(orders) {
            let agent = self.scene.agent_of(robot);
            let (skills, target) = (&mut agent.skills, Vec2::new(x, y));
            let ball = agent.world.ball().position();
            match kind as u8 {
                0 => skills.stand(),
                1 => skills.go_to(Pose::facing(target, ball)),
                2 => skills.kick_over((target - ball).angle(), target.distance(ball)),
                _ => skills.dribble((target - ball).angle()),
            }
        }
        self.play(frames(self.options.step_seconds))
    }

    /// Plays so many frames, and then on through any pause before a kick-off.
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

    /// A row for every player, of what it believes.
    pub fn observations(&self) -> Vec<f32> {
        let (unums, mut values) = (self.unums(), Vec::new());
        for robot in 0..self.scene.robots() {
            observe(
                self.scene.agent_at(robot).world(),
                self.scene.player_id(robot).unum,
                &unums,
                self.kick_offs.progress(),
                &mut values,
            );
        }
        values.into_iter().map(|value| value as f32).collect()
    }

    /// The truth, in the left team's frame.
    pub fn state(&self) -> Columns {
        let (snapshot, mut state) = (self.scene.snapshot(), Columns::default());
        state.push("score", snapshot.score.map(f64::from));
        state.push("ball", coordinates(snapshot.ball));
        for player in &snapshot.players {
            let Pose { position, heading } = player.torso.on_ground();
            state.push("poses", [position.x(), position.y(), heading]);
        }
        state
    }

    pub fn render(&self) -> Result<Image> {
        let pixels = rgb_pixels(PICTURE, |canvas| draw_snapshot(canvas, self.scene.snapshot()))?;
        Ok(Image { size: PICTURE, pixels })
    }
}

/// docs/python.md lists these numbers.
fn observe(world: &World, own: Unum, unums: &[Unum], progress: f64, values: &mut Vec<f64>) {
    let (here, ball, play) = (world.pose(), world.ball(), world.game().play());
    let place = |position: Vec2<Field>| coordinates(position / METRES);
    values.extend(place(here.position));
    values.extend([here.heading.cos(), here.heading.sin()]);
    values.extend(coordinates(world.velocity().rotated(here.heading) / SPEED));
    values.push((world.posture() == Posture::Upright).into());
    values.extend(place(ball.position()));
    values.extend(coordinates(ball.velocity().xy() / SPEED));
    values.extend([ball.height(), ball.age().min(OLDEST_SIGHTING) / OLDEST_SIGHTING]);
    values.extend([matches!(play, Play::Ours(_)), matches!(play, Play::Theirs(_))].map(f64::from));
    let lead = f64::from(world.game().our_goals()) - f64::from(world.game().their_goals());
    values.extend([lead, progress]);
    let sighting = |player: Option<&Player>| match player.filter(|player| player.is_recent()) {
        Some(player) => [place(player.position)[0], place(player.position)[1], 1.0],
        None => [0.0; 3],
    };
    for &unum in unums.iter().filter(|&&unum| unum != own) {
        values.extend(sighting(world.team_mates().find(|player| player.unum == unum)));
    }
    for &unum in unums {
        values.extend(sighting(world.opponents().find(|player| player.unum == unum)));
    }
}
