//! Where the head looks.

use rabona_kinematics::frames::Ground;
use rabona_kinematics::{Joint, Joints, Vec2};
use rabona_protocol::CYCLE;

use crate::soccer::{Focus, Posture, World};

/// At this pitch the camera's 120° field of view covers both the feet and the horizon.
const PITCH: f64 = -35_f64.to_radians();
/// A torso that leans farther, as in a sprint, would lose the horizon, so the head pitches up.
const TOLERATED_LEAN: f64 = 0.15;
/// The head turns no farther, even if the neck could.
const WIDEST_YAW: f64 = 115_f64.to_radians();
/// How far the head sweeps to either side of a far ball, to see players and landmarks.
const GLANCE: f64 = 35_f64.to_radians();
const FAR_BALL: f64 = 1.0;
/// A robot also looks along a route that is longer than this, in metres.
const SHORT_ROUTE: f64 = 0.4;
/// Whatever is within this angle of where the head points is well in view.
const IN_VIEW: f64 = 35_f64.to_radians();
/// How far a walking robot looks around to either side of its route.
const WAYSIDE: f64 = 60_f64.to_radians();
/// In rad/s.
const GLANCING_SPEED: f64 = 3.0;
const SEARCHING_SPEED: f64 = 5.0;

#[derive(Clone, Debug, Default)]
pub struct Gaze {
    yaw: f64,
    is_sweeping_right: bool,
}

impl Gaze {
    pub fn advance(
        &mut self,
        world: &World,
        focus: Option<Focus>,
        travel: Option<Vec2<Ground>>,
        targets: &mut Joints<f64>,
    ) {
        let ahead = travel.filter(|travel| travel.length() > SHORT_ROUTE).map(Vec2::angle);
        let ball = world.to_local(world.ball().position() - world.pose().position);
        let (centre, reach, speed) = match focus {
            _ if world.posture() != Posture::Upright => (0.0, 0.0, SEARCHING_SPEED),
            Some(Focus::AllRound) if let Some(ahead) = ahead => (ahead, WAYSIDE, SEARCHING_SPEED),
            Some(Focus::AllRound) => (0.0, WIDEST_YAW, SEARCHING_SPEED),
            Some(Focus::Point(point)) => {
                (world.pose().to_local(point).angle(), 0.0, SEARCHING_SPEED)
            }
            None if !world.is_localised() || world.ball().is_out_of_sight() => {
                (0.0, WIDEST_YAW, SEARCHING_SPEED)
            }
            // Keep the way in view too, as the radio does not report opponents.
            None if let Some(ahead) = ahead.filter(|_| ball.length() > FAR_BALL / 2.0) => {
                let reach = (ahead - ball.angle()).abs() / 2.0 - IN_VIEW;
                let least = if ball.length() > FAR_BALL { GLANCE / 2.0 } else { 0.0 };
                let speed = if reach > least { SEARCHING_SPEED } else { GLANCING_SPEED };
                (f64::midpoint(ahead, ball.angle()), reach.max(least), speed)
            }
            None => {
                (ball.angle(), if ball.length() > FAR_BALL { GLANCE } else { 0.0 }, GLANCING_SPEED)
            }
        };
        let neck = |joint| world.robot_type().model().link(joint).expect("every robot has a neck");
        let widest = neck(Joint::HeadYaw).clamp(WIDEST_YAW, 0.0);
        let [right, left] = [centre - reach, centre + reach].map(|yaw| yaw.clamp(-widest, widest));
        self.is_sweeping_right = self.yaw >= left || self.is_sweeping_right && self.yaw > right;
        let end = if self.is_sweeping_right { right } else { left };
        let step = CYCLE * if (right..=left).contains(&self.yaw) { speed } else { SEARCHING_SPEED };
        self.yaw = end.clamp(self.yaw - step, self.yaw + step);
        let lean = -world.up().xy().dot(Vec2::from_angle(self.yaw));
        let is_upright = world.posture() == Posture::Upright;
        let raise = if is_upright { (lean - TOLERATED_LEAN).max(0.0) } else { 0.0 };
        let upwards = -neck(Joint::HeadPitch).axis.y.signum();
        (targets[Joint::HeadYaw], targets[Joint::HeadPitch]) =
            (self.yaw, upwards * (PITCH + raise));
    }
}
