//! A [`Scenario`] whose robot is chosen at run time, and which can be recorded.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Pose, Robot, Transform, Vec2, Vec3};
use rabona_protocol::{Foul, League, PlayMode, Side, Snapshot, TeamName, Unum};
use rabona_simulator::{Refusal, Settings, Simulator};

use crate::env::scenario::Scenario;
use crate::env::simulation::Scene;
use crate::robots::{Platform, with_body};
use crate::soccer::{DOWN_BELOW, Skills, World};
use crate::team::Team;
use crate::util::log::start_log;
use crate::viewer::Telemetry;

/// In m/s.
const FASTEST: f64 = 100.0;

/// The methods of [`Scenario`], without its type parameter.
trait AnyScenario: Send {
    fn scene(&self) -> &dyn Scene;
    fn add(&mut self, team: &Team, unum: Unum, pose: Pose<Field>) -> Result<usize, Refusal>;
    fn place(&mut self, player: usize, pose: Pose<Field>);
    fn push(&mut self, player: usize, change: Vec2<Field>);
    fn roll_ball(&mut self, position: Vec2<Field>, velocity: Vec2<Field>);
    fn set_mode(&mut self, mode: PlayMode);
    fn step(&mut self) -> bool;
    fn truth(&self) -> Snapshot;
    fn torso(&self, player: usize) -> Transform<Torso, Field>;
    fn now(&self) -> f64;
    fn fouls(&self) -> &[Foul];
}

impl<R: Platform> AnyScenario for Scenario<R> {
    fn scene(&self) -> &dyn Scene {
        &self.scene
    }

    fn add(&mut self, team: &Team, unum: Unum, pose: Pose<Field>) -> Result<usize, Refusal> {
        self.try_add(team, unum, pose)
    }

    fn place(&mut self, player: usize, pose: Pose<Field>) {
        self.place(player, pose);
    }

    fn push(&mut self, player: usize, change: Vec2<Field>) {
        self.scene.add_velocity(player, change.with_z(0.0));
    }

    fn roll_ball(&mut self, position: Vec2<Field>, velocity: Vec2<Field>) {
        self.roll_ball(position, velocity);
    }

    fn set_mode(&mut self, mode: PlayMode) {
        self.set_mode(mode);
    }

    fn step(&mut self) -> bool {
        self.step()
    }

    fn truth(&self) -> Snapshot {
        self.twin().snapshot()
    }

    fn torso(&self, player: usize) -> Transform<Torso, Field> {
        self.torso(player)
    }

    fn now(&self) -> f64 {
        self.twin().now()
    }

    fn fouls(&self) -> &[Foul] {
        self.fouls()
    }
}

/// Refuses what the twin would ignore or panic at. Players are named by what [`Self::add`] returned.
pub struct Stage {
    robot: Robot,
    scenario: Box<dyn AnyScenario>,
    /// By side, once it has a player.
    names: [Option<TeamName>; 2],
    telemetry: Telemetry,
}

impl Stage {
    /// An empty pitch in open play. It is recorded into the folder, if there is one.
    pub fn new(robot: Robot, settings: Settings, record: Option<&Path>) -> Result<Self> {
        start_log(false, false);
        settings.check(robot)?;
        let scenario: Box<dyn AnyScenario> =
            with_body!(robot, R => Box::new(Scenario::<R>::for_robot(settings)));
        let telemetry = Telemetry::default().recorded(record)?;
        Ok(Self { robot, scenario, names: [None; 2], telemetry })
    }

    /// The robot that all its teams must have.
    pub fn robot(&self) -> Robot {
        self.robot
    }

    /// Stands a player at a pose. It takes the name of its side, so teams can be mixed.
    pub fn add(&mut self, team: Team, side: Side, number: i64, pose: Pose<Field>) -> Result<usize> {
        let size = League::of(self.robot).team_size;
        let unum = u8::try_from(number).ok().filter(|&it| it <= size).and_then(Unum::new);
        let unum = unum.with_context(|| format!("a number is 1 to {size}, not {number}"))?;
        ensure!(
            side == Side::Left || self.names[Side::Left].is_some(),
            "the server gives the left side away first, so add a left player first"
        );
        self.check_place(pose.position)?;
        let name = match self.names[side] {
            Some(name) => name,
            None if self.names[Side::Left] == Some(team.name()) => {
                format!("{:.58}-{side}", team.name().as_str()).parse()?
            }
            None => team.name(),
        };
        let player = self.scenario.add(&team.with_name(name), unum, pose);
        let player = player.with_context(|| format!("the {side} number {number} cannot join"))?;
        self.names[side] = Some(name);
        Ok(player)
    }

    fn check_place(&self, point: Vec2<Field>) -> Result<()> {
        let limit = League::of(self.robot).pitch.length;
        ensure!(point.length() <= limit, "a place must be within {limit} m of the centre spot");
        Ok(())
    }

    /// Moves a player to a pose, upright.
    pub fn place(&mut self, player: usize, pose: Pose<Field>) -> Result<()> {
        self.check_place(pose.position).map(|()| self.scenario.place(player, pose))
    }

    /// Adds to a player's velocity, in m/s.
    pub fn push(&mut self, player: usize, change: Vec2<Field>) -> Result<()> {
        check_speed(change).map(|()| self.scenario.push(player, change))
    }

    /// Lays the ball down with a velocity, in m/s.
    pub fn roll_ball(&mut self, position: Vec2<Field>, velocity: Vec2<Field>) -> Result<()> {
        self.check_place(position).and(check_speed(velocity))?;
        self.scenario.roll_ball(position, velocity);
        Ok(())
    }

    /// Sets the play mode.
    pub fn set_mode(&mut self, mode: PlayMode) {
        self.scenario.set_mode(mode);
    }

    /// Plays one cycle.
    pub fn step(&mut self) -> Result<()> {
        if self.scenario.step() && self.telemetry.is_wanted() {
            let scene = self.scenario.scene();
            self.telemetry.present(scene.snapshot(), |player| scene.debug_state(player))?;
        }
        Ok(())
    }

    /// Completes the recording. Later cycles are not in it.
    pub fn finish(&mut self) -> Result<()> {
        std::mem::take(&mut self.telemetry).finish()
    }

    /// Where everything really is.
    pub fn truth(&self) -> Snapshot {
        self.scenario.truth()
    }

    /// In m/s.
    pub fn ball_velocity(&self) -> Vec3<Field> {
        self.scenario.scene().ball_velocity()
    }

    /// Seconds since it began.
    pub fn now(&self) -> f64 {
        self.scenario.now()
    }

    /// Those that the referee has called so far.
    pub fn fouls(&self) -> &[Foul] {
        self.scenario.fouls()
    }

    /// Where a player really is, and whether it is upright.
    pub fn body(&self, player: usize) -> (Pose<Field>, bool) {
        let torso = self.scenario.torso(player);
        (torso.on_ground(), torso.uprightness() >= DOWN_BELOW)
    }

    /// What a player believes and does, in its own team's frame.
    pub fn mind(&self, player: usize) -> (&World, &Skills) {
        let agent = self.scenario.scene().agent_at(player);
        (agent.world(), agent.skills())
    }
}

fn check_speed(velocity: Vec2<Field>) -> Result<()> {
    ensure!(velocity.length() <= FASTEST, "a speed must be at most {FASTEST} m/s");
    Ok(())
}
