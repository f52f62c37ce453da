//! Reward terms that our drills share.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

use crate::env::episode::Episode;

/// `crouch` is how far the torso is below the leg's length plus this, in metres. The referee counts
/// a robot whose torso is below 0.25 m as not standing.
const LEAST_HEIGHT: f64 = 0.04;
/// The cosine of a tilt of 15°.
const STUMBLING_BELOW: f64 = 0.966;
const MOST_SPEEDING: f64 = 1.0;
/// For each frame, which gives a time constant of about one step.
const SMOOTHING_GAIN: f64 = 0.3;

/// The terms `tilt`, `stumble`, `wobble` and `crouch`. They keep all skills in similar postures, so that each
/// can take over from the others.
pub fn reward_posture(episode: &mut Episode<'_>) {
    let crouch = crouch(episode);
    episode.reward_rate("tilt", 1.0 - episode.torso().uprightness());
    episode.reward_rate("stumble", stumble(episode));
    episode.reward_rate("wobble", episode.spin().xy().length().powi(2));
    episode.reward_rate("crouch", crouch);
}

/// The term `near_collision`. It foretells self-collisions, which are too rare to learn from.
pub fn reward_near_collision(episode: &mut Episode<'_>) {
    let body = episode.skills().repertoire().embodiment;
    let world = episode.world();
    let nearness = body.nearness_to_self_collision(world.robot_type(), world.angles());
    episode.reward_rate("near_collision", nearness.powi(2));
}

/// How far the torso tilts beyond any normal lean. It foretells falls, which are too rare to learn from.
pub fn stumble(episode: &Episode<'_>) -> f64 {
    (STUMBLING_BELOW - episode.torso().uprightness()).clamp(0.0, 0.15)
}

pub fn crouch(episode: &mut Episode<'_>) -> f64 {
    let leg = episode.world().robot_type().model().leg_length();
    (leg + LEAST_HEIGHT - episode.torso().origin().z()).max(0.0)
}

/// The torso's velocity without its sway within a step, which at a low pace exceeds the pace.
#[derive(Clone, Copy, Debug, Default)]
pub struct SmoothedVelocity(Option<Vec2<Field>>);

impl SmoothedVelocity {
    /// Takes in a frame, and returns the velocity in m/s.
    pub fn update(&mut self, episode: &Episode<'_>) -> Vec2<Field> {
        let now = episode.velocity().xy();
        *self.0.insert(self.0.map_or(now, |before| before + (now - before) * SMOOTHING_GAIN))
    }
}

/// A velocity with x along the policy's commanded way, or zero if it has none.
pub fn along_way(episode: &mut Episode<'_>, velocity: Vec2<Field>) -> Vec2<Field> {
    let way = episode.agent().playing().map(|(_, command)| command.way);
    let Some(way) = way.filter(|way| way.length() > 0.01) else { return Vec2::zero() };
    velocity.rotated(-episode.torso().heading() - way.angle())
}

/// By how much a speed exceeds the pace, in m/s. Braking takes time, and without the limit a fall
/// would be the better choice.
pub fn speeding(speed: f64, pace: f64) -> f64 {
    (speed - pace).clamp(0.0, MOST_SPEEDING)
}
