//! Scenario tests on the twin.

use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Pose, Transform, Vec2};
use rabona_protocol::{CYCLE, Foul, League, PlayMode, PlayerId, TrainerCommand, Unum};
use rabona_simulator::{Refusal, RobotId, Settings, Simulator};

use super::simulation::{Scene, TwinScene};
use crate::agent::Agent;
use crate::robots::{DefaultBody, Platform};
use crate::soccer::{Behaviour, Skills, World};
use crate::team::Team;

/// A placed robot's torso starts this much higher than its legs are long, in metres.
const DROP_HEIGHT: f64 = 0.12;

/// Players on the twin, for a test of a behaviour or a set play.
///
/// Positions are in the server's frame, which is the left team's. A player is named by the index
/// that [`add`](Self::add) returned. A clone goes on exactly as the original would.
///
/// ```
/// use rabona::kinematics::{Pose, Vec2};
/// use rabona::protocol::{Phase, PlayMode, Side};
/// use rabona::{Scenario, Team};
///
/// let mut scenario = Scenario::new(1);
/// let taker = scenario.add(&Team::default(), 9, Pose::new(3.0, 8.0, 0.0));
/// scenario.place_ball(Vec2::new(5.0, 10.0));
/// scenario.set_mode(PlayMode::For(Side::Left, Phase::KickIn));
/// let is_taken = scenario.run_until(15.0, |scenario| {
///     assert!(scenario.torso(taker).uprightness() > 0.7, "the taker stays on its feet");
///     scenario.twin().mode() == PlayMode::PlayOn
/// });
/// assert!(is_taken && scenario.fouls().is_empty());
/// ```
///
/// # Panics
/// Methods that take a player's index panic if there is no such player.
#[derive(Clone, Debug)]
pub struct Scenario<R: Platform = DefaultBody> {
    pub(crate) scene: TwinScene<R>,
    fouls: Vec<Foul>,
}

impl Scenario {
    /// An empty pitch in open play, with the referee.
    pub fn new(seed: u64) -> Self {
        let mut settings = Settings::default();
        settings.seed = seed;
        Self::with_settings(settings)
    }

    /// An empty pitch in open play, on a twin with these settings.
    pub fn with_settings(settings: Settings) -> Self {
        Self::for_robot(settings)
    }
}

impl<R: Platform> Scenario<R> {
    /// [`with_settings`](Scenario::with_settings) for any robot, which the scenario's type names.
    pub fn for_robot(settings: Settings) -> Self {
        let mut scenario = Self { scene: TwinScene::new(settings), fouls: Vec::new() };
        scenario.set_mode(PlayMode::PlayOn);
        scenario
    }

    /// Stands one of a team's players at a pose, and returns its index. The first team that is
    /// added plays on the left, and a team of another name on the right.
    ///
    /// # Panics
    /// If the number is not 1 to 11, or the server would refuse the player.
    #[track_caller]
    pub fn add(&mut self, team: &Team, number: u8, pose: Pose<Field>) -> usize {
        let unum = Unum::new(number).expect("a player's number is 1 to 11");
        match self.try_add(team, unum, pose) {
            Ok(player) => player,
            Err(refusal) => panic!("{} {number} cannot join: {refusal}", team.name()),
        }
    }

    pub(crate) fn try_add(
        &mut self,
        team: &Team,
        unum: Unum,
        pose: Pose<Field>,
    ) -> Result<usize, Refusal> {
        self.scene.add(team, unum).inspect(|&player| self.place(player, pose))
    }

    /// Moves a player to a pose, upright.
    pub fn place(&mut self, player: usize, pose: Pose<Field>) {
        let height = self.world(player).robot_type().model().leg_length() + DROP_HEIGHT;
        self.scene.twin.apply(TrainerCommand::MovePlayer {
            player: self.id(player),
            position: pose.position.with_z(height),
            heading: Some(pose.heading),
        });
    }

    /// Lays the ball down at rest.
    pub fn place_ball(&mut self, position: Vec2<Field>) {
        self.roll_ball(position, Vec2::zero());
    }

    /// Lays the ball down with a velocity, in m/s.
    pub fn roll_ball(&mut self, position: Vec2<Field>, velocity: Vec2<Field>) {
        self.scene.twin.apply(TrainerCommand::MoveBall {
            position: Some(position.with_z(League::of(R::Twin::ROBOT).pitch.ball_radius)),
            velocity: Some(velocity.with_z(0.0)),
        });
    }

    /// Sets the play mode.
    pub fn set_mode(&mut self, mode: PlayMode) {
        self.scene.twin.apply(TrainerCommand::SetMode(mode));
    }

    /// Plays for this many seconds.
    pub fn run(&mut self, seconds: f64) {
        self.run_until(seconds, |_| false);
    }

    /// Plays until a condition holds, and says whether it did in time. The condition is called
    /// after every cycle, so it can also assert what must hold throughout.
    pub fn run_until(&mut self, seconds: f64, mut holds: impl FnMut(&Self) -> bool) -> bool {
        (0..(seconds / CYCLE).round() as u64).any(|_| {
            self.step();
            holds(self)
        })
    }

    /// Plays one cycle, and says whether it has ended a monitor's frame.
    pub(crate) fn step(&mut self) -> bool {
        let ends_frame = self.scene.step();
        self.fouls.extend(self.scene.twin.fouls());
        ends_frame
    }

    /// The truth about the ball, the play mode and the score.
    pub fn twin(&self) -> &R::Twin {
        &self.scene.twin
    }

    /// For pushes and other trainer commands.
    pub fn twin_mut(&mut self) -> &mut R::Twin {
        &mut self.scene.twin
    }

    /// The fouls that the referee has called so far.
    pub fn fouls(&self) -> &[Foul] {
        &self.fouls
    }

    /// A player's side and number.
    pub fn id(&self, player: usize) -> PlayerId {
        self.scene.players[player].id
    }

    /// A player's robot in the [`twin`](Self::twin).
    pub fn robot(&self, player: usize) -> RobotId {
        self.scene.players[player].robot
    }

    /// Where a player's torso really is.
    pub fn torso(&self, player: usize) -> Transform<Torso, Field> {
        self.twin().torso(self.robot(player))
    }

    /// What a player believes, in its own team's frame.
    pub fn world(&self, player: usize) -> &World {
        self.scene.players[player].agent.world()
    }

    /// What a player is doing.
    pub fn skills(&self, player: usize) -> &Skills {
        self.scene.players[player].agent.skills()
    }

    /// A copy of a player's agent, to feed percepts to.
    pub fn agent(&self, player: usize) -> Agent<impl Behaviour + use<R>, R> {
        self.scene.players[player].agent.clone()
    }
}
