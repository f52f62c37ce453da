//! One order after another: poses near and far, velocities, and stops.

use std::f64::consts::PI;
use std::sync::Arc;

use rabona_kinematics::frames::Ground;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::Pitch;

use super::{chance, judge_bearing, velocity_along_way};
use crate::lab::drill::{Drill, Practice};
use crate::lab::tasks::stumble;
use crate::skills::WALKING_PACE;
use crate::{Posture, Twist};

#[derive(Clone, Debug)]
pub struct RoamingLesson {
    /// The shares of orders for a far pose, and of trials that begin with a get-up.
    far: f64,
    fallen: f64,
    next_order_at: f64,
}

impl RoamingLesson {
    pub const WALK: Self = Self { far: 0.12, fallen: 0.5, next_order_at: 0.0 };
    pub const SPRINT: Self = Self { far: 0.55, fallen: 0.25, next_order_at: 0.0 };

    /// Returns for how many seconds it should stand.
    fn give_order(&self, practice: &mut Practice<'_>) -> f64 {
        let limit = match chance(practice, 0.2) {
            true => practice.random(0.2..2.5),
            false => f64::INFINITY,
        };
        practice.skills().limit_speed(limit);
        if chance(practice, self.far) {
            return run(practice);
        }
        match practice.random(0.0..1.0) {
            ..0.45 => {
                let distance = practice.random(0.05..1.8);
                go(practice, distance, PI);
            }
            ..0.85 => {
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
        practice.random(0.8..2.4)
    }
}

/// Orders a sprint where there is room for one, or a far pose. Returns for how many seconds.
fn run(practice: &mut Practice<'_>) -> f64 {
    let (here, widest) =
        (practice.torso().on_ground(), if chance(practice, 0.7) { 0.5 } else { PI });
    if chance(practice, 0.25) {
        let distance = practice.random(2.0..6.0);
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
        let cue = practice.skills().playing().map(|(_, cue)| cue).unwrap_or_default();
        let speed = practice.velocity().xy().length();
        practice.award_rate("seconds_up", 1.0);
        practice.award_rate("progress", velocity.x().min(cue.pace));
        practice.award_rate("dash", (velocity.x().min(cue.pace) - WALKING_PACE).max(0.0));
        practice.award_rate("speeding", (speed - cue.pace).max(0.0));
        practice
            .award_rate("drift", if velocity == Vec2::zero() { speed } else { velocity.y().abs() });
        practice.award_rate("turning", practice.spin().z() * (cue.turn / 0.5).clamp(-1.0, 1.0));
        practice.award_rate("misalignment", cue.turn.abs().min(1.0));
        practice.award_rate("closeness", (-cue.way.length() / 0.15 - cue.turn.abs() / 0.4).exp());
        judge_bearing(practice);

        // A trial's clock starts anew when the policy first acts.
        if practice.seconds() >= self.next_order_at || practice.seconds() == 0.0 {
            practice.surprise();
            self.next_order_at = practice.seconds() + self.give_order(practice);
        }
    }
}
