//! The simulation as a value.

use std::f64::consts::{FRAC_PI_2, TAU};

use nalgebra::{UnitQuaternion, Vector3};
use rabona_kinematics::frames::{Body, Field};
use rabona_kinematics::t1::link_index;
use rabona_kinematics::{Joint, Joints, Part, Pose, Robot, RobotType, Transform, Vec2, Vec3};
use rabona_protocol::mujoco::{Command, Motor, Percept};
use rabona_protocol::{
    CYCLE, Foul, PlayMode, PlayerId, PlayerPose, Side, Snapshot, TeamName, TrainerCommand, Unum,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::hearing::{self, Utterance, Utterances};
use super::physics::{self, FreeBody, JOINTS};
use super::referee::{Referee, send_off};
use super::sensors::{Markers, perceive};
use super::state::{FoulRecord, LEAGUE, Member, PITCH, SIDELINE_BENCH, State, facing};
use crate::command_queue::CommandQueue;
use crate::line_up::{Refusal, admit};
use crate::settings::Settings;
use crate::simulator::{RobotId, Simulator, is_in_range};

const STEPS_PER_CYCLE: usize = 4;
/// Beams reach this far from the centre spot, in metres.
const FARTHEST_BEAM: f64 = 1e3;
/// A beam misses by up to this along each axis, in metres. The server's are exact, but nothing else
/// here is random, so every seed would give the same game.
const BEAM_NOISE: f64 = 0.02;

/// The twin of the MuJoCo server.
///
/// Of its [`Settings`], it heeds the seed, the noise and whether there is a referee. It plays both
/// halves, where the server ends with the first.
#[derive(Clone, Debug)]
pub struct Twin {
    state: State,
    referee: Referee,
    has_referee: bool,
    beam_noise: f64,
    utterances: Utterances,
    markers: Markers,
    rng: Pcg64Mcg,
    spawned: u64,
}

impl Simulator for Twin {
    const ROBOT: Robot = Robot::T1;
    type Percept<'a> = Percept<'a>;
    type Command = Command;

    fn new(settings: Settings) -> Self {
        Self {
            state: State::default(),
            referee: Referee::default(),
            has_referee: settings.referee,
            beam_noise: if settings.noise { BEAM_NOISE } else { 0.0 },
            utterances: Utterances::new(),
            markers: Markers::default(),
            rng: Pcg64Mcg::seed_from_u64(settings.seed),
            spawned: 0,
        }
    }

    fn reseed(&mut self, seed: u64) {
        self.rng = Pcg64Mcg::seed_from_u64(seed);
        for member in &mut self.state.members {
            member.rng = Pcg64Mcg::from_rng(&mut self.rng);
        }
    }

    fn spawn(&mut self, robot_type: RobotType) -> RobotId {
        assert_eq!(robot_type, RobotType::T1, "this twin has only the T1");
        self.spawned += 1;
        let (id, index) = (RobotId(self.spawned), self.state.members.len());
        let mut body =
            physics::Robot::new(FreeBody::at_rest(Vector3::z(), UnitQuaternion::identity()));
        for hinge in 0..JOINTS {
            body.set_motor(hinge, physics::Motor { kp: 1.0, kd: 1.0, ..Default::default() });
        }
        self.state.physics.robots.push(body);
        self.state.members.push(Member {
            id,
            player: None,
            commands: CommandQueue::default(),
            rng: Pcg64Mcg::from_rng(&mut self.rng),
            record: FoulRecord::default(),
        });
        // Until it has a team, it waits behind those that have.
        self.state.stand(index, Pose::new(2.0 * index as f64, SIDELINE_BENCH + 3.0, -FRAC_PI_2));
        id
    }

    fn enrol(
        &mut self,
        robot: RobotId,
        unum: Option<Unum>,
        team: TeamName,
    ) -> Result<PlayerId, Refusal> {
        let index = self.index(robot);
        let players: Vec<_> = self.state.players().map(|(_, player)| player).collect();
        let player = admit(&self.state.teams, Side::Left, &players, unum, team)?;
        if self.state.team(player.side).count() >= LEAGUE.team_size.into() {
            return Err(Refusal::TeamFull);
        }
        self.state.teams[player.side] = Some(team);
        self.state.members[index].player = Some(player);
        let x = -player.side.attack_sign() * f64::from(2 * player.unum.get() + 1);
        self.state.stand(index, Pose::new(x, SIDELINE_BENCH, -FRAC_PI_2));
        self.markers.invalidate();
        Ok(player)
    }

    fn remove(&mut self, robot: RobotId) {
        if let Some(index) = self.search(robot) {
            self.state.members.remove(index);
            self.state.physics.robots.remove(index);
            self.markers.invalidate();
        }
    }

    fn contains(&self, robot: RobotId) -> bool {
        self.search(robot).is_some()
    }

    fn player(&self, robot: RobotId) -> Option<PlayerId> {
        self.state.members[self.search(robot)?].player
    }

    fn sense(&mut self, robot: RobotId) -> Percept<'_> {
        let (index, mut percept) = (self.index(robot), Percept::default());
        hearing::listen(&self.utterances, &mut self.state, index, |heard| {
            percept.heard.push(heard)
        });
        perceive(&self.state, &mut self.markers, index, &mut percept);
        percept
    }

    fn act(&mut self, robot: RobotId, command: &Command) {
        let index = self.index(robot);
        self.state.members[index].commands.submit(command);
    }

    fn step(&mut self) {
        self.utterances.clear();
        for index in 0..self.state.members.len() {
            self.execute_due_command(index);
        }
        for _ in 0..STEPS_PER_CYCLE {
            self.state.physics.step();
        }
        hearing::locate(&mut self.utterances, &self.state);
        self.state.cycles += 1;
        self.state.game.tick();
        if self.has_referee {
            self.referee.observe(&mut self.state);
        }
        self.markers.invalidate();
    }

    fn apply(&mut self, command: TrainerCommand) {
        if !is_in_range(&command) {
            return;
        }
        self.markers.invalidate();
        let state = &mut self.state;
        match command {
            TrainerCommand::MovePlayer { player, position, heading }
                if let Some(index) = state.find(player) =>
            {
                state.place(index, position, facing(heading.unwrap_or(0.0) % TAU));
            }
            TrainerCommand::PlacePlayer { player, torso }
                if let Some(index) = state.find(player) =>
            {
                state.place(index, torso.origin(), torso.rotation());
            }
            TrainerCommand::MoveBall { position: None, velocity: None } => {}
            TrainerCommand::MoveBall { position, velocity } => {
                let position =
                    position.unwrap_or(Vec3::from_raw(state.physics.ball.state().position));
                state.launch_ball(position, velocity.unwrap_or_default());
            }
            TrainerCommand::SetMode(mode) => state.game.set_mode(mode),
            TrainerCommand::KickOff(side) => self.referee.kick_off(state, side),
            TrainerCommand::DropBall => self.referee.drop_ball(state, state.ball().xy()),
            TrainerCommand::SetClock(clock) => state.game.clock = clock,
            TrainerCommand::SetScore(score) => state.game.score = score,
            TrainerCommand::Reposition(player) if let Some(index) = state.find(player) => {
                send_off(state, index, player.side);
            }
            TrainerCommand::Kill(player) if let Some(index) = state.find(player) => {
                let robot = state.members[index].id;
                self.remove(robot);
            }
            _ => {}
        }
    }

    fn push(&mut self, robot: RobotId, change: Vec3<Field>) {
        let index = self.index(robot);
        self.state.physics.robots[index].push(change.raw());
    }

    fn now(&self) -> f64 {
        self.state.cycles as f64 * CYCLE
    }

    fn mode(&self) -> PlayMode {
        self.state.game.mode
    }

    fn ball(&self) -> Vec3<Field> {
        self.state.ball()
    }

    fn ball_velocity(&self) -> Vec3<Field> {
        Vec3::from_raw(self.state.physics.ball.sensed().velocity)
    }

    fn part(&self, robot: RobotId, part: Part) -> Transform<Body, Field> {
        Transform::from_raw(
            self.body(robot).link_pose(link_index(part).expect("the T1 has that part")),
        )
    }

    fn collides_with_itself(&self, _: RobotId) -> bool {
        false
    }

    fn snapshot(&self) -> Snapshot {
        let mut snapshot = self.state.game.snapshot(&self.state.teams);
        (snapshot.robot, snapshot.pitch, snapshot.now) = (Robot::T1, PITCH, Some(self.now()));
        snapshot.ball = self.ball();
        let pose = |(index, id): (usize, PlayerId)| {
            let (body, mut angles) = (&self.state.physics.robots[index], Joints::default());
            for (joint, angle) in Joint::T1.into_iter().zip(body.sensed().angles) {
                angles[joint] = angle;
            }
            PlayerPose::new(id, RobotType::T1, Transform::from_raw(body.link_pose(0)), angles)
        };
        snapshot.players = self.state.players().map(pose).collect();
        snapshot.fouls = self.fouls().to_vec();
        snapshot
    }

    fn fouls(&self) -> &[Foul] {
        &self.referee.fouls
    }
}

impl Twin {
    /// A robot's true state, with its torques and the forces on its parts.
    pub fn body(&self, robot: RobotId) -> &physics::Robot {
        &self.state.physics.robots[self.index(robot)]
    }

    fn execute_due_command(&mut self, index: usize) {
        let member = &mut self.state.members[index];
        let Some(command) = member.commands.advance() else { return };
        for (hinge, joint) in Joint::T1.into_iter().enumerate() {
            if let Some(Motor { angle, speed, kp, kd, torque }) = command.motor(joint) {
                let motor = physics::Motor { angle, speed, kp, kd, torque };
                self.state.physics.robots[index].set_motor(hinge, motor);
            }
        }
        let Some(PlayerId { side, .. }) = member.player else { return };
        if let Some(speech) = command.speech().filter(|_| command.volume() > 0.0) {
            let (speaker, volume) = (member.id, command.volume());
            self.utterances.push(Utterance { speaker, speech, volume, origin: Vector3::zeros() });
        }
        if let Some(pose) = command.beam(side).filter(|_| self.state.game.mode.allows_beam()) {
            let [x, y] = [(); 2].map(|()| self.beam_noise * member.rng.random_range(-1.0..1.0));
            let position = side.view(pose.position.capped(FARTHEST_BEAM)) + Vec2::new(x, y);
            // Not wrapped, since the sign of the orientation's quaternion shows on the wire.
            let heading = pose.heading + side.view_heading(0.0).abs();
            self.state.stand(index, Pose { position, heading });
        }
    }

    fn search(&self, robot: RobotId) -> Option<usize> {
        self.state.members.binary_search_by_key(&robot, |member| member.id).ok()
    }

    fn index(&self, robot: RobotId) -> usize {
        self.search(robot).expect("the robot is on the pitch")
    }
}
