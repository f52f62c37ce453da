//! Fills the [`World`] from the T1's percepts, which give the torso's true pose.

use std::f64::consts::{PI, TAU};

use nalgebra::{UnitQuaternion, Vector3};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Transform, Vec3};
use rabona_protocol::mujoco::{GameState, Percept, Vision};
use rabona_protocol::{CYCLE, Side, Unum};

use crate::soccer::{Announcement, FallDetector, Sighting, World};

/// A robot that moves farther in a cycle has been placed, in metres.
const LONGEST_MOVE: f64 = 0.2;
/// Readings past these come from a robot whose simulation has diverged, in rad/s and metres.
const MAX_SPIN: f64 = 200.0;
const FARTHEST: f64 = 200.0;
/// A lower torso is not over the feet, and a lower head belongs to a fallen robot. In metres.
const LOWEST_STANDING_TORSO: f64 = 0.42;
const LOWEST_STANDING_HEAD: f64 = 0.7;
/// The error of a sighting of the ball, which comes from rounding: a constant in metres, and a
/// share of its distance.
const BALL_NOISE: f64 = 0.005;
const RELATIVE_BALL_NOISE: f64 = 0.002;

#[derive(Clone, Debug, Default)]
pub struct Estimator {
    falls: FallDetector,
    /// The server never tells it.
    pub unum: Option<Unum>,
}

impl Estimator {
    pub fn perceive(&mut self, percept: &Percept<'_>, world: &mut World) {
        let GameState { clock, mode, score, .. } = percept.game.unwrap_or_default();
        let side = percept.game.and_then(|told| told.side_of(world.team().as_str()));
        // The number is ours once the server names our team.
        let unum = side.and(self.unum);
        world.game.update(Announcement { clock, mode, score, unum, side, foul: None });
        // The server cuts its time to two decimals, so that it can read 0.01 s low.
        let now = percept.now.map(|now| (now / CYCLE + 0.25).round() * CYCLE);
        world.advance(now.unwrap_or(world.now() + CYCLE));

        for &joint in world.robot_type().model().joints() {
            let angle = percept.angles[joint].filter(|angle| angle.abs() < TAU);
            world.body.angles[joint] = angle.unwrap_or(world.body.angles[joint]);
        }
        world.body.spin = percept.gyro.filter(|it| it.length() < MAX_SPIN).unwrap_or(world.spin());
        if let Some(torso) = percept.torso().filter(|it| it.origin().length() < FARTHEST) {
            let torso = in_team_frame(torso, world.game.side());
            let moved = torso.origin() - world.torso().origin();
            let is_placed = !world.is_localised() || moved.length() > LONGEST_MOVE;
            let body = &mut world.body;
            body.velocity = if is_placed { Vec3::zero() } else { moved / CYCLE };
            body.place(
                torso,
                torso.on_ground(),
                torso.inverse().direction(Vec3::new(0.0, 0.0, 1.0)),
            );
            body.is_localised = true;
        }
        let is_low = world.is_localised() && world.torso().origin().z() < LOWEST_STANDING_TORSO;
        world.body.posture = self.falls.update(world.up(), world.spin(), is_low);
        if let Some(vision) = percept.vision.as_ref().filter(|_| world.is_localised()) {
            see(vision, world);
        }
    }
}

/// The server's axes are not turned for the right team.
fn in_team_frame(torso: Transform<Torso, Field>, side: Side) -> Transform<Torso, Field> {
    match side {
        Side::Left => torso,
        Side::Right => {
            let half_turn = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), PI);
            Transform::new(side.view(torso.origin()), half_turn * torso.rotation())
        }
    }
}

fn see(vision: &Vision<'_>, world: &mut World) {
    let camera = world.torso() * world.robot_type().model().head(world.angles());
    if let Some(ball) = vision.ball.filter(|ball| (0.0..FARTHEST).contains(&ball.distance)) {
        world
            .ball
            .see(camera.point(ball.point()), BALL_NOISE + RELATIVE_BALL_NOISE * ball.distance);
    }
    for player in &vision.players {
        // The head comes first, and then the feet.
        let mut parts = player.parts.iter().flatten();
        let Some(part) = parts.find(|part| part.distance.abs() < FARTHEST) else { continue };
        let point = camera.point(part.point());
        let is_down = player.parts[0].map(|_| point.z() < LOWEST_STANDING_HEAD);
        world.see_player(player.team, player.unum, Sighting { position: point.xy(), is_down });
    }
}
