//! One order after another: poses near and far, velocities, and stops.

use std::f64::consts::PI;
use std::sync::Arc;

use rabona_kinematics::frames::Ground;
use rabona_kinematics::{Joint, Joints, Pose, Vec2};
use rabona_protocol::Pitch;

use super::{chance, judge_bearing, serve, velocity_along_way};
use crate::env::drill::{Drill, Practice};
use crate::env::tasks::stumble;
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::motion::{KICK, Twist};
use crate::skills::WALKING_PACE;
use crate::world::Posture;

/// How a heading that is off counts against a place that is.
const METRES_PER_RADIAN: f64 = 0.25;

/// The share of orders that are replaced within a second, as tactics change their mind.
const HASTY_SHARE: f64 = 0.15;
/// The share of trials in which every order is a pose in any direction, and soon replaced. A player
/// who gives way to others is led like that.
const RESTLESS_SHARE: f64 = 0.35;
/// How often the direction of a kick changes during the walk-up, a second.
const SECOND_THOUGHTS: f64 = 0.25;
/// The next order comes so many seconds after a kick has begun.
const AFTERMATH_SECONDS: f64 = 0.8;

/// A kick that has been ordered, and has not begun.
#[derive(Clone, Copy, Debug)]
struct WalkUp {
    direction: f64,
    distance: f64,
}

#[derive(Clone, Debug)]
pub struct RoamingLesson {
    is_sprint: bool,
    /// The shares of orders to run and to play the ball, and of trials that begin with a get-up.
    far: f64,
    kicks: f64,
    fallen: f64,
    is_restless: bool,
    next_order_at: f64,
    last_angles: Option<Joints<f64>>,
    walk_up: Option<WalkUp>,
}

impl RoamingLesson {
    pub const WALK: Self = Self {
        is_sprint: false,
        far: 0.1,
        kicks: 0.45,
        fallen: 0.3,
        is_restless: false,
        next_order_at: 0.0,
        last_angles: None,
        walk_up: None,
    };
    pub const SPRINT: Self =
        Self { is_sprint: true, far: 0.6, kicks: 0.7, fallen: 0.25, ..Self::WALK };

    /// The mean of the joints' squared speeds over the last frame, in (rad/s)².
    fn joint_motion(&mut self, practice: &mut Practice<'_>) -> f64 {
        let angles = *practice.world().angles();
        let before = self.last_angles.replace(angles).unwrap_or(angles);
        let limbs = &Joint::ALL[Joint::LeftShoulderPitch as usize..];
        let squares =
            limbs.iter().map(|&joint| ((angles[joint] - before[joint]) / FRAME_SECONDS).powi(2));
        squares.sum::<f64>() / limbs.len() as f64
    }

    /// Returns for how many seconds it should stand.
    fn give_order(&mut self, practice: &mut Practice<'_>) -> f64 {
        let limit = match chance(practice, 0.2) {
            true => practice.random(0.2..2.5),
            false => f64::INFINITY,
        };
        practice.skills().limit_speed(limit);
        self.walk_up = None;
        if self.is_restless {
            let distance = practice.random(0.7..3.0).powi(2);
            go(practice, distance, PI);
            return practice.random(0.15..1.1);
        }
        let level = practice.level();
        if chance(practice, self.far * if self.is_sprint { 1.0 } else { level }) {
            return run(practice);
        }
        if chance(practice, self.kicks * level) && practice.skills().has_learned(KICK) {
            return self.play_ball(practice);
        }
        match practice.random(0.0..1.0) {
            ..0.5 => {
                let distance = practice.random(0.15..1.35).powi(2);
                go(practice, distance, PI);
            }
            ..0.93 => {
                let speed = if chance(practice, 0.25) { 0.0 } else { practice.random(0.1..2.6) };
                let turn = match (chance(practice, 0.4), speed == 0.0) {
                    (_, true) => practice.random(-7.0..7.0),
                    (true, false) => practice.random(-2.0..2.0),
                    (false, false) => 0.0,
                };
                let bearing = if chance(practice, 0.25) { 0.0 } else { practice.random(-PI..PI) };
                practice.skills().walk(Twist { linear: Vec2::from_angle(bearing) * speed, turn });
            }
            _ => practice.skills().stand(),
        }
        practice.random(1.0..2.4)
    }

    /// So that a gait learns to lead up to a kick or a dribble, and to take over from it.
    fn play_ball(&mut self, practice: &mut Practice<'_>) -> f64 {
        let (here, speed) = (practice.torso().on_ground(), practice.velocity().xy().length());
        let is_far = self.is_sprint || chance(practice, 0.2);
        let way = if is_far { practice.random(2.0..8.0) } else { practice.random(0.4..1.2) };
        let bearing = practice.random(-0.8..0.8);
        let ball = here.from_local(Vec2::from_angle(bearing) * (way + 0.4 * speed));
        serve(practice, Pitch::LEAGUE.clamp(ball, 0.5), 2.0);
        let widest = if chance(practice, 0.35) { PI } else { 1.2 };
        let direction = here.heading + bearing + practice.random(-widest..widest);
        if chance(practice, 0.2) {
            practice.skills().dribble(direction);
            return way / 2.0 + practice.random(0.8..2.0);
        }
        let distance = practice.random(3.0..35.0);
        practice.skills().kick_over(direction, distance);
        self.walk_up = Some(WalkUp { direction, distance });
        way / 2.0 + 4.0
    }

    fn follow_walk_up(&mut self, practice: &mut Practice<'_>) {
        let Some(WalkUp { direction, distance }) = &mut self.walk_up else { return };
        if practice.skills().is_kicking() {
            (self.walk_up, self.next_order_at) = (None, practice.seconds() + AFTERMATH_SECONDS);
            return;
        }
        practice.award_rate("walk_up", 1.0);
        if chance(practice, SECOND_THOUGHTS * FRAME_SECONDS) {
            *direction += practice.random(-0.8..0.8);
            practice.skills().kick_over(*direction, *distance);
            practice.surprise();
        }
    }
}

/// Orders a sprint where there is room for one, or a far pose. Returns for how many seconds.
fn run(practice: &mut Practice<'_>) -> f64 {
    let (here, widest) =
        (practice.torso().on_ground(), if chance(practice, 0.7) { 0.5 } else { PI });
    if chance(practice, 0.4) {
        let distance = practice.random(3.0..9.0);
        go(practice, distance, widest);
        return practice.random(1.5..4.0);
    }
    let (heading, seconds) =
        (here.heading + practice.random(-widest..widest), practice.random(1.5..4.5));
    let end = here.position + Vec2::from_angle(heading) * (3.0 * seconds);
    let has_room = Pitch::LEAGUE.clamp(end, -1.0) == end;
    practice.skills().sprint(if has_room { heading } else { (-here.position).angle() });
    seconds
}

fn go(practice: &mut Practice<'_>, distance: f64, widest_bearing: f64) {
    let here = practice.torso().on_ground();
    let offset =
        Vec2::<Ground>::from_angle(practice.random(-widest_bearing..widest_bearing)) * distance;
    let position = Pitch::LEAGUE.clamp(here.from_local(offset), 1.0);
    let heading = here.heading + practice.random(-PI..PI) * practice.random(0.0..1.0);
    practice.skills().go_to(Pose { position, heading });
}

impl Drill for RoamingLesson {
    const MEASURES: &[&str] = &[
        "seconds_up",
        "progress",
        "dash",
        "speeding",
        "drift",
        "turning",
        "misalignment",
        "closeness",
        "walk_up",
        "nudge",
        "fidget",
        "tilt",
        "wobble",
        "crouch",
    ];
    const SECONDS: f64 = 8.0;

    fn begin(&mut self, practice: &mut Practice<'_>) {
        let position = Vec2::new(practice.random(-14.0..-10.0), practice.random(-7.0..7.0));
        let heading = (-position).angle() + practice.random(-0.5..0.5);
        let ball = Vec2::new(practice.random(-12.0..12.0), 9.9);
        practice.reset(Pose { position, heading }, ball);
        self.is_restless = !self.is_sprint && chance(practice, RESTLESS_SHARE * practice.level());
        if chance(practice, self.fallen * practice.level()) {
            let towards = Vec2::from_angle(practice.random(-PI..PI));
            let motion = Arc::new(stumble(practice.world().robot_type().model(), towards, 0.2));
            practice.skills().play(motion, false);
            while practice.world().posture() == Posture::Upright && practice.skills().is_playing() {
                practice.wait(0.04);
            }
        }
    }

    fn coach(&mut self, practice: &mut Practice<'_>) {
        let velocity = velocity_along_way(practice);
        let command = practice.skills().playing().map(|(_, command)| command).unwrap_or_default();
        let speed = practice.velocity().xy().length();
        practice.award_rate("seconds_up", 1.0);
        practice.award_rate("progress", velocity.x().min(command.pace));
        practice.award_rate("dash", (velocity.x().min(command.pace) - WALKING_PACE).max(0.0));
        practice.award_rate("speeding", (speed - command.pace).max(0.0));
        practice
            .award_rate("drift", if velocity == Vec2::zero() { speed } else { velocity.y().abs() });
        practice.award_rate("turning", practice.spin().z() * (command.turn / 0.5).clamp(-1.0, 1.0));
        practice.award_rate("misalignment", command.turn.abs().min(1.0));
        let miss = command.way.length() + METRES_PER_RADIAN * command.turn.abs();
        practice.award_rate("closeness", ((-miss / 0.05).exp() + (-miss / 0.25).exp()) / 2.0);
        let is_walking_up = command.aim.is_some() && !practice.skills().is_kicking();
        let ball_speed = practice.ball_velocity().length();
        practice
            .award_rate("nudge", if is_walking_up && ball_speed < 3.0 { ball_speed } else { 0.0 });
        let motion = self.joint_motion(practice);
        practice.award_rate("fidget", motion * (1.0 - speed / WALKING_PACE).max(0.0));
        judge_bearing(practice);
        self.follow_walk_up(practice);

        // A trial's clock starts anew when the policy first acts.
        if practice.seconds() >= self.next_order_at || practice.seconds() == 0.0 {
            practice.surprise();
            let seconds = self.give_order(practice);
            let is_hasty = chance(practice, HASTY_SHARE * practice.level());
            self.next_order_at =
                practice.seconds() + if is_hasty { practice.random(0.2..1.0) } else { seconds };
        }
    }
}
