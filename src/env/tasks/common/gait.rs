//! The drill of all gaits, which `training/locomotion.toml` sets up. One order follows another:
//! poses near and far, velocities, and stops.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::Range;
use std::sync::Arc;

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Joints, Limb, Pose, Vec2};

use super::rewards::{
    SmoothedVelocity, along_way, reward_near_collision, reward_posture, speeding,
};
use super::starts::place_or_roll_ball;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::env::stumble::stumble;
use crate::motion::PolicyCommand;
use crate::skills::KICK;
use crate::soccer::{Posture, Twist};

/// Converts an error in heading into one in position, for `closeness`.
const METRES_PER_RADIAN: f64 = 0.25;

/// `shortfall` does not ask to cover the way in less than a step.
const STEP_SECONDS: f64 = 0.15;
/// How often the direction of a kick changes during the walk-up, a second.
const AIM_CHANGES_PER_SECOND: f64 = 0.25;
/// The next order comes this many seconds after a kick has begun.
const AFTERMATH_SECONDS: Range<f64> = 0.1..0.9;

/// A kick that has been ordered, and has not begun.
#[derive(Clone, Copy, Debug)]
struct WalkUp {
    direction: f64,
    distance: f64,
}

#[derive(Clone, Debug, Default)]
pub struct GaitDrill {
    is_restless: bool,
    /// A supporting player's pace in m/s.
    supporting_pace: Option<f64>,
    /// Whether the episode is one sprint down the pitch. Few samples are at the top speed otherwise.
    is_flat_out: bool,
    velocity: SmoothedVelocity,
    next_order_at: f64,
    last_angles: Option<Joints<f64>>,
    walk_up: Option<WalkUp>,
}

impl GaitDrill {
    /// The mean of the joints' squared speeds over the last frame, in (rad/s)².
    fn joint_motion(&mut self, episode: &mut Episode<'_>) -> f64 {
        let angles = *episode.world().angles();
        let before = self.last_angles.replace(angles).unwrap_or(angles);
        let limbs = episode.sim.robot().joints().iter().filter(|it| it.limb() != Limb::Head);
        let squares =
            limbs.clone().map(|&joint| ((angles[joint] - before[joint]) / FRAME_SECONDS).powi(2));
        squares.sum::<f64>() / limbs.count() as f64
    }

    /// Gives a random order, and returns the seconds until the next.
    fn give_order(&mut self, episode: &mut Episode<'_>) -> f64 {
        if let Some(pace) = self.supporting_pace.filter(|_| !self.is_flat_out) {
            return support(episode, pace);
        }
        if episode.velocity().xy().length() > episode.number("running_speed") {
            self.walk_up = None;
            let (draw, swerves) = (episode.random(0.0..1.0), episode.number("swerve_share"));
            if draw < swerves {
                return swerve(episode);
            } else if draw < swerves + episode.number("reversal_share") {
                return change_course(episode);
            }
        }
        if self.is_flat_out && episode.torso().origin().x() < episode.number("flat_out_end_x") {
            let towards_goal =
                (episode.sim.pitch().their_goal() - episode.torso().origin().xy()).angle();
            let heading = towards_goal + episode.random(-0.3..0.3);
            episode.skills().sprint(heading);
            return episode.random(1.2..2.4);
        }
        let limit = match episode.happens("limited_share") {
            true => episode.draw_small("speed"),
            false => f64::INFINITY,
        };
        episode.skills().limit_speed(limit);
        self.walk_up = None;
        if self.is_restless {
            let distance = episode.draw_small("restless_distance");
            go(episode, distance, PI);
            return episode.random(0.15..1.1);
        }
        let [first, last] = ["first_far_share", "far_share"].map(|key| episode.number(key));
        if episode.chance(first + (last - first) * episode.level()) {
            return run(episode);
        }
        if episode.happens_at_level("kick_share") && episode.skills().has_learned(KICK) {
            return self.play_ball(episode);
        }
        if episode.happens("long_walk_share") {
            let (spread, draw) = (episode.random(-1.9..1.9), episode.random(0.0..1.0));
            let bearing = match 1.0 - draw < episode.number("sideways_share") {
                true => FRAC_PI_2.copysign(spread) + episode.random(-0.4..0.4),
                false => PI + spread * draw,
            };
            let linear = Vec2::from_angle(bearing) * episode.number("walking_speed");
            episode.skills().walk(Twist { linear, turn: 0.0 });
            return episode.random(2.0..5.0);
        }
        match episode.random(0.0..1.0) {
            ..0.45 => {
                let distance = episode.draw_small("near_distance");
                go(episode, distance, PI);
            }
            ..0.93 => {
                let speed = if episode.chance(0.25) { 0.0 } else { episode.draw_small("speed") };
                let turn = match (episode.chance(0.4), speed == 0.0) {
                    (_, true) => episode.draw("turn_on_the_spot"),
                    (true, false) => episode.draw("turn"),
                    (false, false) => 0.0,
                };
                let bearing = if episode.chance(0.25) { 0.0 } else { episode.random(-PI..PI) };
                episode.skills().walk(Twist { linear: Vec2::from_angle(bearing) * speed, turn });
            }
            _ => episode.skills().stand(),
        }
        episode.draw("order_seconds")
    }

    /// Orders a kick or a dribble, so that the gait learns the hand-overs to it and back.
    fn play_ball(&mut self, episode: &mut Episode<'_>) -> f64 {
        let (here, speed) = (episode.torso().on_ground(), episode.velocity().xy().length());
        let is_far = episode.happens("far_ball_share");
        let way = episode.draw(if is_far { "far_ball_distance" } else { "ball_distance" });
        let bearing = episode.random(-0.8..0.8);
        let ball = here.from_local(Vec2::from_angle(bearing) * (way + 0.4 * speed));
        place_or_roll_ball(episode, episode.sim.pitch().clamp(ball, 0.5));
        let widest = if episode.chance(0.35) { PI } else { 1.2 };
        let direction = here.heading + bearing + episode.random(-widest..widest);
        if episode.chance(0.2) {
            episode.skills().dribble(direction);
            return way / 2.0 + episode.random(0.8..2.0);
        }
        let distance = episode.draw("kick_distance");
        episode.skills().kick_over(direction, distance);
        self.walk_up = Some(WalkUp { direction, distance });
        way / 2.0 + 4.0
    }

    fn follow_walk_up(&mut self, episode: &mut Episode<'_>) {
        let Some(WalkUp { direction, distance }) = &mut self.walk_up else { return };
        if episode.skills().is_kicking() {
            (self.walk_up, self.next_order_at) =
                (None, episode.seconds() + episode.random(AFTERMATH_SECONDS));
            return;
        }
        episode.reward_rate("walk_up", 1.0);
        if episode.chance(AIM_CHANGES_PER_SECOND * FRAME_SECONDS) {
            *direction += episode.random(-0.8..0.8);
            episode.skills().kick_over(*direction, *distance);
            episode.cut_trajectory();
        }
    }
}

fn wanted_speed(episode: &mut Episode<'_>, command: &PolicyCommand) -> f64 {
    let way = command.way.length();
    let stoppable = (2.0 * episode.number("deceleration") * way).sqrt().min(way / STEP_SECONDS);
    command.pace.min(stoppable).min(episode.number("top_speed"))
}

/// Orders a far pose about ahead, often at a lower pace. Returns for how many seconds.
fn swerve(episode: &mut Episode<'_>) -> f64 {
    let limit = if episode.chance(0.3) { episode.draw("swerve_speed") } else { f64::INFINITY };
    episode.skills().limit_speed(limit);
    let distance = episode.random(2.0..9.0);
    go(episode, distance, 0.8);
    episode.random(0.15..0.8)
}

/// Orders a pose in any direction, near or far. Returns for how many seconds.
fn change_course(episode: &mut Episode<'_>) -> f64 {
    let distance = if episode.chance(0.3) { episode.random(0.2..1.5) } else { 6.0 };
    let position = place_at(episode, distance, PI);
    let heading = episode.random(-PI..PI);
    episode.skills().limit_speed(f64::INFINITY);
    episode.skills().go_to(Pose { position, heading });
    episode.random(1.3..2.2)
}

/// Orders a place in any direction, at which to face about the same way. Returns for how many seconds.
fn support(episode: &mut Episode<'_>, pace: f64) -> f64 {
    let distance = episode.draw_small("supporting_distance");
    let position = place_at(episode, distance, PI);
    let heading = episode.torso().heading() + episode.random(-1.0..1.0);
    episode.skills().limit_speed(pace);
    episode.skills().go_to(Pose { position, heading });
    episode.random(0.5..2.5)
}

/// Orders a sprint where there is room for one, or a far pose. Returns for how many seconds.
fn run(episode: &mut Episode<'_>) -> f64 {
    let (here, widest) = (episode.torso().on_ground(), if episode.chance(0.7) { 0.5 } else { PI });
    if episode.chance(0.4) {
        let distance = episode.draw("far_distance");
        go(episode, distance, widest);
        return episode.random(1.5..4.0);
    }
    let (heading, seconds) =
        (here.heading + episode.random(-widest..widest), episode.random(1.5..4.5));
    let end = here.position + Vec2::from_angle(heading) * (3.0 * seconds);
    let has_room = episode.sim.pitch().clamp(end, -1.0) == end;
    episode.skills().sprint(if has_room { heading } else { (-here.position).angle() });
    seconds
}

fn go(episode: &mut Episode<'_>, distance: f64, widest_bearing: f64) {
    let position = place_at(episode, distance, widest_bearing);
    let heading = episode.torso().heading() + episode.random(-PI..PI) * episode.random(0.0..1.0);
    episode.skills().go_to(Pose { position, heading });
}

/// A random place on the pitch, at about this distance from the robot.
fn place_at(episode: &mut Episode<'_>, distance: f64, widest_bearing: f64) -> Vec2<Field> {
    let bearing = episode.random(-widest_bearing..widest_bearing);
    let offset = Vec2::<Ground>::from_angle(bearing) * distance;
    episode.sim.pitch().clamp(episode.torso().on_ground().from_local(offset), 1.0)
}

impl Drill for GaitDrill {
    const MEASURES: &[&str] = &[
        "seconds_up",
        "progress",
        "dash",
        "speeding",
        "shortfall",
        "drift",
        "turning",
        "misalignment",
        "closeness",
        "walk_up",
        "nudge",
        "fidget",
        "tilt",
        "stumble",
        "wobble",
        "crouch",
        "near_collision",
    ];
    const SECONDS: f64 = 8.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        let position = Vec2::new(episode.draw("start_x"), episode.draw("start_y"));
        let heading = (-position).angle() + episode.random(-0.5..0.5);
        let ball = Vec2::new(episode.random(-12.0..12.0), episode.sim.pitch().width / 2.0 - 0.1);
        episode.reset(Pose { position, heading }, ball);
        self.is_restless = episode.happens_at_level("restless_share");
        if episode.happens_at_level("fallen_share") {
            let towards = Vec2::from_angle(episode.random(-PI..PI));
            let motion = Arc::new(stumble(episode.skills().repertoire(), towards, 0.2));
            episode.skills().play(motion, false);
            while episode.world().posture() == Posture::Upright && episode.skills().is_playing() {
                episode.wait(0.04);
            }
        }
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        let (velocity, walking) = (self.velocity.update(episode), episode.number("walking_speed"));
        let (speed, velocity) = (velocity.length(), along_way(episode, velocity));
        let command = episode.agent().playing().map(|(_, command)| command).unwrap_or_default();
        episode.reward_rate("seconds_up", 1.0);
        episode.reward_rate("progress", velocity.x().min(command.pace));
        episode.reward_rate("dash", (velocity.x().min(command.pace) - walking).max(0.0));
        episode.reward_rate("speeding", speeding(speed, command.pace));
        let shortfall = (wanted_speed(episode, &command) - velocity.x()).max(0.0);
        episode.reward_rate("shortfall", shortfall);
        episode.reward_rate(
            "drift",
            if velocity == Vec2::zero() { speed } else { velocity.y().abs() },
        );
        episode.reward_rate("turning", episode.spin().z() * (command.turn / 0.5).clamp(-1.0, 1.0));
        episode.reward_rate("misalignment", command.turn.abs().min(1.0));
        let miss = command.way.length() + METRES_PER_RADIAN * command.turn.abs();
        episode.reward_rate("closeness", ((-miss / 0.05).exp() + (-miss / 0.25).exp()) / 2.0);
        let is_walking_up = command.aim.is_some() && !episode.skills().is_kicking();
        let ball_speed = episode.ball_velocity().length();
        episode
            .reward_rate("nudge", if is_walking_up && ball_speed < 3.0 { ball_speed } else { 0.0 });
        let motion = self.joint_motion(episode);
        episode.reward_rate("fidget", motion * (1.0 - speed / walking).max(0.0));
        reward_posture(episode);
        reward_near_collision(episode);
        self.follow_walk_up(episode);

        // The clock is set back to zero when the policy first acts.
        if episode.seconds() == 0.0 {
            self.is_flat_out = episode.draw_flat_out();
            let is_supporting = episode.happens("supporting_share");
            self.supporting_pace = is_supporting.then(|| episode.draw("supporting_speed"));
        }
        if episode.seconds() >= self.next_order_at || episode.seconds() == 0.0 {
            episode.cut_trajectory();
            let seconds = self.give_order(episode);
            let is_short = episode.happens_at_level("short_order_share");
            self.next_order_at =
                episode.seconds() + if is_short { episode.random(0.2..1.0) } else { seconds };
        }
    }
}
