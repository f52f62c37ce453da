//! The simulation as a value.

use std::f64::consts::{FRAC_PI_2, TAU};

use fearless_simd::Level;
use nalgebra::{Isometry3, Vector3, vector};
use rabona_kinematics::frames::{Body, Field, Torso};
use rabona_kinematics::{Joint, Joints, Part, Pose, RobotType, Transform, Vec2, Vec3};
use rabona_protocol::simspark::{Command, Percept};
use rabona_protocol::{
    CYCLE, Foul, PlayMode, PlayerId, PlayerPose, Side, Snapshot, TeamName, TrainerCommand, Unum,
};
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::command_queue::CommandQueue;
use crate::line_up::{Refusal, admit};
use crate::settings::Settings;
use crate::simspark::field::{AGENT_RADIUS, PITCH};
use crate::simspark::physics::{Multibody, Solver};
use crate::simspark::quota::check_quota;
use crate::simspark::referee::Referee;
use crate::simspark::sensors;
use crate::simspark::state::foul_tracker::FoulTracker;
use crate::simspark::state::sensor_state::SensorState;
use crate::simspark::state::{Robot, SimulationState};
use crate::simulator::{RobotId, Simulator, is_in_range};

const BEAM_NOISE_METRES: f64 = 0.05;
const BEAM_NOISE_ANGLE: f64 = 10_f64.to_radians();

/// The twin of rcssserver3d.
///
/// A new robot hangs in the air beside the centre spot, and is lined up at its goal line as it enrols.
#[derive(Clone, Debug)]
pub struct Twin {
    settings: Settings,
    state: SimulationState,
    referee: Referee,
    solver: Solver,
    rng: Pcg64Mcg,
    cycles: u64,
    spawned: u64,
    /// How many robots each side has enrolled, including those removed since.
    enrolled: [u32; 2],
}

// Those who use this twin alone need not import the trait.
#[inherent::inherent]
impl Simulator for Twin {
    const ROBOT: rabona_kinematics::Robot = rabona_kinematics::Robot::Nao;
    type Percept<'a> = Percept<'a>;
    type Command = Command;

    pub fn new(settings: Settings) -> Self {
        Self::with_simd_level(settings, Level::new())
    }

    pub fn reseed(&mut self, seed: u64) {
        self.rng = Pcg64Mcg::seed_from_u64(seed);
        for robot in &mut self.state.robots {
            robot.rng = Pcg64Mcg::from_rng(&mut self.rng);
        }
    }

    pub fn spawn(&mut self, robot_type: RobotType) -> RobotId {
        self.spawned += 1;
        let (id, mut rng) = (RobotId(self.spawned), Pcg64Mcg::from_rng(&mut self.rng));
        let pose = Isometry3::new(vector![0.0, -1.0, 1.5], Vector3::z() * FRAC_PI_2);
        self.state.multibodies.insert(
            self.state.robots.len(),
            Multibody::robot(robot_type, &pose, &Joints::default()),
        );
        self.state.robots.push(Robot {
            id,
            robot_type,
            player: None,
            commands: CommandQueue::default(),
            sensors: SensorState::new(self.cycles, &self.settings, &mut rng),
            rng,
            foul_tracker: FoulTracker::default(),
        });
        id
    }

    pub fn enrol(
        &mut self,
        robot: RobotId,
        unum: Option<Unum>,
        team: TeamName,
    ) -> Result<PlayerId, Refusal> {
        const PER_COLUMN: u32 = 17;
        let index = self.index(robot);
        // The first team to join is on the right after a change of ends.
        let first = if self.state.game.has_changed_ends { Side::Right } else { Side::Left };
        let players: Vec<_> = self.state.players().map(|(_, player)| player).collect();
        let player = admit(&self.state.teams, first, &players, unum, team)?;
        check_quota(&self.state, player.side, self.state.robots[index].robot_type)?;
        self.state.teams[player.side] = Some(team);
        self.state.robots[index].player = Some(player);
        self.state.robots[index].sensors.must_report_identity = true;

        let place = self.enrolled[player.side];
        self.enrolled[player.side] = (place + 1) % (PER_COLUMN * 10);
        let (column, row) = (f64::from(place / PER_COLUMN), f64::from(place % PER_COLUMN));
        let position = Vec3::new(
            (0.8 * column - 14.2) * player.side.attack_sign(),
            9.2 - 1.2 * row,
            AGENT_RADIUS,
        );
        self.state.teleport(index, position, Some(player.side.view_heading(0.0)));
        Ok(player)
    }

    pub fn remove(&mut self, robot: RobotId) {
        if let Ok(index) = self.search(robot) {
            self.state.robots.remove(index);
            self.state.multibodies.remove(index);
        }
    }

    pub fn contains(&self, robot: RobotId) -> bool {
        self.search(robot).is_ok()
    }

    pub fn player(&self, robot: RobotId) -> Option<PlayerId> {
        self.state.robots[self.search(robot).ok()?].player
    }

    pub fn sense(&mut self, robot: RobotId) -> Percept<'_> {
        let mut percept = Percept::default();
        self.sense_into(robot, &mut percept);
        percept
    }

    pub fn sense_into<'a>(&'a mut self, robot: RobotId, percept: &mut Percept<'a>) {
        let (index, level, fouls) = (self.index(robot), self.solver.level(), self.referee.fouls());
        let Self { state, cycles, settings, .. } = self;
        sensors::perceive(level, state, index, *cycles, settings, fouls, percept);
    }

    pub fn act(&mut self, robot: RobotId, command: &Command) {
        let index = self.index(robot);
        self.state.robots[index].commands.submit(command);
    }

    pub fn step(&mut self) {
        for (robot, multibody) in self.state.robots.iter_mut().zip(&self.state.multibodies) {
            robot.sensors.begin_step(multibody);
        }
        for index in 0..self.state.robots.len() {
            self.execute_due_command(index);
        }
        let ball_before = self.state.ball_position();
        self.solver.step(&mut self.state.multibodies);
        for &index in self.solver.blown_up() {
            rebuild(&mut self.state, index);
        }
        self.cycles += 1;
        self.state.game.tick();
        self.referee.observe(&mut self.state, self.solver.contact_events(), ball_before);
    }

    pub fn apply(&mut self, command: TrainerCommand) {
        if !is_in_range(&command) {
            return;
        }
        let state = &mut self.state;
        match command {
            TrainerCommand::MovePlayer { player, position, heading } => {
                if let Some(index) = state.find(player) {
                    state.teleport(index, position, heading.map(|heading| heading % TAU));
                }
            }
            TrainerCommand::PlacePlayer { player, torso } => {
                if let Some(index) = state.find(player) {
                    state.multibodies[index].teleport(&torso.raw());
                }
            }
            TrainerCommand::MoveBall { position, velocity } => {
                let ball = state.ball_mut();
                let (velocity, spin) = velocity
                    .map_or((ball.velocity(), ball.angular_velocity()), |new| {
                        (new.raw(), Vector3::zeros())
                    });
                ball.teleport(&position.map_or(ball.position(), Vec3::raw).into());
                ball.set_velocity(velocity, spin);
            }
            TrainerCommand::SetMode(mode) => state.game.set_mode(mode),
            TrainerCommand::KickOff(side) => self.referee.kick_off(state, side),
            TrainerCommand::DropBall => self.referee.drop_ball(state, state.ball_position().xy()),
            TrainerCommand::SetClock(clock) => state.game.clock = clock,
            TrainerCommand::SetScore(score) => state.game.score = score,
            TrainerCommand::Reposition(player) => {
                if let Some(index) = state.find(player) {
                    Referee::send_to_sideline(state, index, player);
                }
            }
            TrainerCommand::Kill(player) => {
                if let Some(robot) = state.find(player).map(|index| state.robots[index].id) {
                    self.remove(robot);
                }
            }
            _ => {}
        }
    }

    pub fn push(&mut self, robot: RobotId, change: Vec3<Field>) {
        let index = self.index(robot);
        self.state.multibodies[index].add_velocity(change.raw());
    }

    pub fn now(&self) -> f64 {
        self.cycles as f64 * CYCLE
    }

    pub fn mode(&self) -> PlayMode {
        self.state.game.mode
    }

    pub fn ball(&self) -> Vec3<Field> {
        self.state.ball_position()
    }

    pub fn ball_velocity(&self) -> Vec3<Field> {
        Vec3::from_raw(self.state.ball().velocity())
    }

    pub fn torso(&self, robot: RobotId) -> Transform<Torso, Field>;

    pub fn part(&self, robot: RobotId, part: Part) -> Transform<Body, Field> {
        Transform::from_raw(self.state.multibodies[self.index(robot)].pose(part))
    }

    pub fn collides_with_itself(&self, robot: RobotId) -> bool {
        let (index, mut collides) = (self.index(robot), false);
        let robot_type = self.state.robots[index].robot_type;
        self.state.multibodies[index].self_collisions(robot_type, |_| collides = true);
        collides
    }

    pub fn snapshot(&self) -> Snapshot {
        let game = &self.state.game;
        let mut snapshot = game.snapshot(&self.state.teams);
        snapshot.ball = self.ball();
        snapshot.scoring_ban = Side::BOTH.map(|side| self.referee.seconds_banned(side, game.clock));
        let pose = |(index, id): (usize, PlayerId)| {
            let (robot, multibody) = (&self.state.robots[index], &self.state.multibodies[index]);
            let torso = Transform::from_raw(multibody.pose(Part::Torso));
            let mut angles = Joints::default();
            Joint::NAO.into_iter().for_each(|joint| angles[joint] = multibody.angle(joint));
            PlayerPose::new(id, robot.robot_type, torso, angles)
        };
        snapshot.players = self.state.players().map(pose).collect();
        snapshot.fouls = self.fouls().to_vec();
        snapshot
    }

    pub fn fouls(&self) -> &[Foul] {
        self.referee.fouls()
    }
}

impl Twin {
    /// How many contacts the referee was told of in the last step.
    #[doc(hidden)]
    pub fn contact_count(&self) -> usize {
        self.solver.contact_events().len()
    }

    /// With other instructions than the best that this CPU has.
    #[doc(hidden)]
    pub fn with_simd_level(settings: Settings, level: Level) -> Self {
        let mut rng = Pcg64Mcg::seed_from_u64(settings.seed);
        let referee = Referee::new(&settings, rng.next_u64());
        Self {
            settings,
            state: SimulationState::default(),
            referee,
            solver: Solver::new(level),
            rng,
            cycles: 0,
            spawned: 0,
            enrolled: [0; 2],
        }
    }

    fn execute_due_command(&mut self, index: usize) {
        let (robot, multibody) =
            (&mut self.state.robots[index], &mut self.state.multibodies[index]);
        let Some(command) = robot.commands.advance() else { return };
        let (fouls, any_frozen) = (&robot.foul_tracker, robot.foul_tracker.has_frozen_limb());
        multibody.set_motor_speeds(|joint| {
            let is_frozen = any_frozen && fouls.is_frozen(joint.limb());
            command.speed(joint).map(|speed| if is_frozen { 0.0 } else { speed })
        });
        let (beam, speech, pass) = (command.beam(), command.speech(), command.pass());
        let Some(player) = robot.player else { return };
        if let Some(pose) = beam.filter(|_| self.state.game.mode.allows_beam()) {
            self.beam(index, player.side, pose);
        }
        if let Some(speech) = speech {
            sensors::broadcast(&mut self.state, index, player.side, speech);
        }
        if pass {
            self.referee.request_pass(&mut self.state, index, player.side);
        }
    }

    fn beam(&mut self, index: usize, side: Side, pose: Pose<Field>) {
        if !(pose.position.is_finite() && pose.heading.is_finite()) {
            return tracing::debug!("ignored a beam that is not finite");
        }
        let rng = &mut self.state.robots[index].rng;
        let mut noise =
            |size: f64| if self.settings.noise { rng.random_range(-size..size) } else { 0.0 };
        let wanted = PITCH.clamp(
            pose.position + Vec2::new(noise(BEAM_NOISE_METRES), noise(BEAM_NOISE_METRES)),
            0.0,
        );
        let heading = side.view_heading(pose.heading % TAU + noise(BEAM_NOISE_ANGLE));
        // A kicker in a shoot-out beams into the opponents' half.
        let x =
            if self.settings.is_alternating_shootout() { wanted.x() } else { wanted.x().min(0.0) };
        let position = Vec3::new(x, wanted.y(), AGENT_RADIUS);
        self.state.teleport(index, side.view(position), Some(heading));
    }

    fn search(&self, robot: RobotId) -> Result<usize, usize> {
        self.state.robots.binary_search_by_key(&robot, |robot| robot.id)
    }

    fn index(&self, robot: RobotId) -> usize {
        self.search(robot).expect("the robot is on the pitch")
    }
}

/// Rebuilds a multibody whose velocities diverged where it was, so that the physics stay finite.
/// On the server its parts would fly apart.
fn rebuild(state: &mut SimulationState, index: usize) {
    let position = PITCH.clamp(state.position(index).xy(), -5.0);
    match state.robots.get(index) {
        Some(robot) => {
            tracing::debug!("a robot blew up, and was put together again");
            let pose = position.with_z(2.0 * AGENT_RADIUS).raw().into();
            state.multibodies[index] =
                Multibody::robot(robot.robot_type, &pose, &Joints::default());
        }
        None => state.put_ball(position),
    }
}
