//! The simulation state that sensors and referee share.

use nalgebra::{UnitQuaternion, Vector3};
use rabona_kinematics::frames::Field;
use rabona_kinematics::t1::{SPAWN_HEIGHT, Site};
use rabona_kinematics::{Pose, Robot, Vec2, Vec3};
use rabona_protocol::mujoco::Command;
use rabona_protocol::{League, Pitch, PlayerId, Side, TeamName};
use rand_pcg::Pcg64Mcg;

use super::physics::{FreeBody, Goals, JOINTS, Physics};
use crate::command_queue::CommandQueue;
use crate::game::Game;
use crate::simulator::RobotId;

pub const LEAGUE: League = League::of(Robot::T1);
pub const PITCH: Pitch = LEAGUE.pitch;
/// The distance from the long axis at which robots appear, and to which the referee removes them.
pub const SIDELINE_BENCH: f64 = PITCH.width / 2.0 + 3.0;

/// A robot's state apart from its body.
#[derive(Clone, Debug)]
pub struct Member {
    pub id: RobotId,
    pub player: Option<PlayerId>,
    pub commands: CommandQueue<Command>,
    /// Each robot has its own generator, so that what it hears does not depend on who else listens.
    pub rng: Pcg64Mcg,
    pub record: FoulRecord,
}

/// The referee's counters for one player, in cycles.
#[derive(Clone, Copy, Debug, Default)]
pub struct FoulRecord {
    pub on_ground: u32,
    pub not_standing: u32,
    pub standing: u32,
    pub in_own_goal_area: u32,
}

/// Robots are addressed by their index, which is valid until a robot is removed.
///
/// Positions are those that the server has after a cycle, which are one step of the physics old.
#[derive(Clone, Debug)]
pub struct State {
    pub physics: Physics,
    /// One for each of the physics' robots, in the order of their ids.
    pub members: Vec<Member>,
    pub teams: [Option<TeamName>; 2],
    pub game: Game,
    pub cycles: u64,
}

impl Default for State {
    fn default() -> Self {
        Self {
            physics: Physics::new(Goals::SEVEN_A_SIDE),
            members: Vec::new(),
            teams: [None; 2],
            game: Game::default(),
            cycles: 0,
        }
    }
}

impl State {
    pub fn ball(&self) -> Vec3<Field> {
        Vec3::from_raw(self.physics.ball.sensed().position)
    }

    /// Where a robot's torso is.
    pub fn position(&self, index: usize) -> Vec3<Field> {
        Vec3::from_raw(self.physics.robots[index].link_pose(0).translation.vector)
    }

    /// Where a point of a robot is.
    pub fn site(&self, index: usize, site: Site) -> Vector3<f64> {
        let link = self.physics.robots[index].link_pose(site.link);
        link.translation.vector + link.rotation * site.position
    }

    /// Every robot that is on a team.
    pub fn players(&self) -> impl Iterator<Item = (usize, PlayerId)> {
        self.members.iter().enumerate().filter_map(|(index, member)| Some((index, member.player?)))
    }

    pub fn team(&self, side: Side) -> impl Iterator<Item = (usize, PlayerId)> {
        self.players().filter(move |(_, player)| player.side == side)
    }

    pub fn find(&self, player: PlayerId) -> Option<usize> {
        self.members.iter().position(|member| member.player == Some(player))
    }

    /// Moves a robot and stops it, with all joints at zero. Its motors keep their settings.
    pub fn place(&mut self, index: usize, position: Vec3<Field>, rotation: UnitQuaternion<f64>) {
        let torso = FreeBody::at_rest(position.raw(), rotation);
        self.physics.robots[index].place(torso, &[0.0; JOINTS], &[0.0; JOINTS]);
    }

    /// Stands a robot on the ground.
    pub fn stand(&mut self, index: usize, pose: Pose<Field>) {
        self.place(index, pose.position.with_z(SPAWN_HEIGHT), facing(pose.heading));
    }

    /// Sets the ball off without spin.
    pub fn launch_ball(&mut self, position: Vec3<Field>, velocity: Vec3<Field>) {
        let at_rest = FreeBody::at_rest(position.raw(), UnitQuaternion::identity());
        self.physics.ball.place(FreeBody { velocity: velocity.raw(), ..at_rest });
    }

    /// Puts the ball on the ground, at rest.
    pub fn put_ball(&mut self, position: Vec2<Field>) {
        self.launch_ball(position.with_z(PITCH.ball_radius), Vec3::zero());
    }
}

/// The orientation of an upright robot.
pub fn facing(heading: f64) -> UnitQuaternion<f64> {
    UnitQuaternion::from_axis_angle(&Vector3::z_axis(), heading)
}
