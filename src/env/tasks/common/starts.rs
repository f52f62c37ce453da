//! Starts that our drills share.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};

use crate::env::episode::Episode;
use crate::robots::profile;

/// Robots wait beside this part of a pass, as shares of its length.
const RECEIVING_STRETCH: Range<f64> = 0.5..1.0;
/// They stand towards their own goal by this share of their distance from the ball's path.
const GOAL_SIDE_SHARE: f64 = 0.3;

/// Lays the ball down, and now and then rolls it.
pub fn place_or_roll_ball(episode: &mut Episode<'_>, position: Vec2<Field>) {
    let is_rolling = episode.happens_at_level("rolling_share");
    let speed = if is_rolling { episode.draw("rolling_speed") } else { 0.0 };
    let velocity = Vec2::from_angle(episode.random(-PI..PI)) * speed;
    episode.roll_ball(position, velocity);
}

/// Stands the robot at a distance from the ball that is drawn from this range, mostly behind it, and about facing it.
pub fn start_near(episode: &mut Episode<'_>, ball: Pose<Field>, distance: &str) {
    let widest =
        if episode.chance(0.2 * episode.level()) { PI } else { 0.6 + 1.1 * episode.level() };
    let offset = Vec2::from_angle(episode.random(-widest..widest)) * -episode.draw(distance);
    let facing = Pose::facing(ball.from_local(offset), ball.position);
    let heading = facing.heading + episode.random(-0.6..0.6);
    episode.reset(Pose { heading, ..facing }, ball.position);
}

/// The end of a long kick by either team, from where the ball no longer bounces.
pub struct Pass {
    start: Vec2<Field>,
    end: Vec2<Field>,
    velocity: Vec2<Field>,
}

impl Pass {
    /// It would come to rest at `end`, and goes along the pitch more often than across.
    pub fn draw(episode: &mut Episode<'_>, end: Vec2<Field>) -> Self {
        let along = if episode.chance(0.5) { 0.0 } else { PI };
        let direction = along + episode.random(-1.0..1.0) * episode.random(0.0..FRAC_PI_2);
        let velocity = Vec2::from_angle(direction) * episode.draw("pass_speed");
        let radius = episode.sim.pitch().ball_radius;
        let model = &profile(episode.sim.robot()).ball;
        let way = model.rest_point(radius, Vec2::zero().with_z(radius), velocity.with_z(0.0));
        Self { start: end - way, end, velocity }
    }

    /// A place to wait at, for a robot that attacks along x with this sign.
    pub fn receiver(&self, episode: &mut Episode<'_>, attack_sign: f64) -> Pose<Field> {
        let on_path = self.start + (self.end - self.start) * episode.random(RECEIVING_STRETCH);
        let distance = episode.draw("pass_distance");
        let aside = Vec2::from_angle(episode.random(-PI..PI))
            - Vec2::new(GOAL_SIDE_SHARE * attack_sign, 0.0);
        Pose::facing(on_path + aside * distance, self.start)
    }

    /// Stands the robots up, and starts the ball.
    pub fn play(&self, episode: &mut Episode<'_>, robots: &[(usize, Pose<Field>)]) {
        episode.with_simulation(|sim, _| sim.reset_robots(robots, self.start));
        episode.roll_ball(self.start, self.velocity);
    }
}
