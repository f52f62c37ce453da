//! What happens when robots meet the ball, or each other.

use std::f64::consts::PI;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::CYCLE;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::runner::Task;
use super::{AbstractGame, STEP_SECONDS};
use crate::soccer::Kick;

/// The standard deviations of a clean kick's speed, as a share, and of its elevation in radians.
const SPEED_ERROR: f64 = 0.05;
const ELEVATION_ERROR: f64 = 0.04;
/// A high kick starts this much steeper than the line to where it passes the crossbar's height, in radians.
const ARC: f64 = 0.1;
/// A mishit ball is off by this in radians, and has up to this many times the speed of a ball that can be played.
const MISHIT_SPREAD: f64 = 1.2;
const MISHIT_SPEEDS: f64 = 3.0;
/// A rebound scatters by this, in radians.
const REBOUND_SPREAD: f64 = 1.0;
/// Robots come no nearer to each other than this share of their clearance.
const CONTACT_SHARE: f64 = 0.75;

impl AbstractGame {
    pub(super) fn normal(&mut self) -> f64 {
        self.rng.sample(StandardNormal)
    }

    fn happens(&mut self, rate: f64) -> bool {
        self.rng.random::<f64>() < rate * STEP_SECONDS
    }

    /// Has a robot that has made its last steps kick the ball, or dribble it for a step.
    pub(super) fn play_ball(&mut self, index: usize) {
        let (runner, model) = (self.runners[index].clone(), self.model);
        let Task::PlayBall { kick, direction, .. } = runner.task else { return };
        if runner.line_up.is_none_or(|share| share < 1.0) || !self.referee.may_touch(runner.id.side)
        {
            return;
        }
        let (course, ball) = (Vec2::from_angle(direction), self.ball.position());
        let opponents = self.runners.iter().filter(|it| it.id.side != runner.id.side);
        let contesting = opponents
            .map(|it| it.position - ball)
            .filter(|it| it.length() < model.contest_distance);
        // An opponent in front of the ball spoils more kicks than one beside the kicker.
        let pressure =
            contesting.map(|it| 0.75 + 0.25 * it.with_length(1.0).dot(course)).fold(0.0, f64::max);
        let is_mishit = match kick {
            Some(_) => self.rng.random_bool(pressure * model.mishit_chance),
            None => self.happens(model.dribble_loss_rate + pressure * model.tackle_rate),
        };
        let (velocity, elevation) = match kick {
            _ if is_mishit => {
                let speed = model.fastest_ball * self.rng.random_range(0.5..MISHIT_SPEEDS);
                (course.rotated(MISHIT_SPREAD * self.normal()) * speed, 0.0)
            }
            Some(kick) => {
                let (speed, elevation) = self.launch_of(kick);
                let course = course.rotated(kick.spread() * 1.5 * self.normal());
                let speed = speed * (1.0 + SPEED_ERROR * self.normal());
                (course * speed, (elevation + ELEVATION_ERROR * self.normal()).max(0.0))
            }
            None => {
                let (roll, wanted) =
                    (self.ball.velocity().xy(), course * (model.dribble_share * runner.top_speed));
                let velocity = roll + (wanted - roll).capped(model.acceleration * STEP_SECONDS);
                return self.touch(index, velocity, 0.0);
            }
        };
        self.touch(index, velocity, elevation);
        self.alert();
        if kick.is_some() && self.rng.random_bool(model.kick_fall_chance) {
            self.runners[index].fall(&model);
        }
        self.runners[index].line_up = None;
        self.runners[index].task = Task::GoTo(runner.position);
    }

    /// The speed and the elevation with which the ball goes as far as this kick does.
    fn launch_of(&mut self, kick: Kick) -> (f64, f64) {
        if let Some(&(_, launch)) = self.launches.iter().find(|(known, _)| *known == kick) {
            return launch;
        }
        let (radius, high) = (self.pitch.ball_radius, kick.high_stretch());
        let elevation = match kick.is_low() {
            _ if !high.is_empty() => (self.pitch.goal_height / high.start).atan() + ARC,
            true => self.model.low_elevation,
            false => self.model.elevation,
        };
        let (start, mut range) = (Vec2::zero().with_z(radius), 0.0..self.profile.ball.top_speed);
        while range.end - range.start > 0.02 {
            let speed = range.start.midpoint(range.end);
            let velocity = Vec2::new(elevation.cos(), 0.0).with_z(elevation.sin()) * speed;
            let is_short =
                self.profile.ball.rest_point(radius, start, velocity).x() < kick.distance();
            range = if is_short { speed..range.end } else { range.start..speed };
        }
        self.launches.push((kick, (range.end, elevation)));
        (range.end, elevation)
    }

    fn touch(&mut self, index: usize, velocity: Vec2<Field>, elevation: f64) {
        let position = self.ball.position().with_z(self.ball.height());
        let velocity = (velocity * elevation.cos()).with_z(velocity.length() * elevation.sin());
        self.ball.launch(position, velocity, elevation == 0.0);
        self.referee.note_touch(self.runners[index].id);
        self.touched_at = position.xy();
    }

    /// Has the ball rebound from a robot that it is about to pass. Those at the ball when it was
    /// last touched have had their effect already.
    pub(super) fn stop_ball(&mut self) {
        let (velocity, model, reach) =
            (self.ball.velocity().xy(), &self.model, &self.profile.reach);
        let (speed, course) = (velocity.length(), velocity.with_length(1.0));
        let is_in_way = |runner: &super::Runner| {
            let offset = runner.position - self.ball.position();
            if !(0.0..speed * CYCLE).contains(&(offset.dot(course) - reach.half_width)) {
                return false;
            }
            let (width, height) = match runner.task {
                _ if runner.is_down() => (2.0 * reach.half_width, reach.half_width),
                Task::Save => (model.save_reach, model.save_height),
                _ => (reach.half_width + self.pitch.ball_radius, reach.height),
            };
            offset.dot(course.perpendicular()).abs() < width
                && self.ball.height() < height
                && runner.position.distance(self.touched_at) > model.contest_distance
        };
        let Some(index) = self.runners.iter().position(is_in_way) else { return };
        if self.rng.random_bool(model.stop_chance) {
            let rebound = velocity * model.rebound_share;
            let angle = PI + REBOUND_SPREAD * self.normal();
            self.touch(index, rebound.rotated(angle), 0.0);
            self.alert();
        }
    }

    /// Keeps those who go for the ball apart from the others, and has opponents among them fall or foul.
    pub(super) fn collide(&mut self) {
        let (least, model) = (CONTACT_SHARE * self.profile.reach.clearance, self.model);
        for chaser in 0..self.runners.len() {
            for other in
                0..if self.runners[chaser].goes_for_ball() { self.runners.len() } else { 0 }
            {
                let offset = self.runners[other].position - self.runners[chaser].position;
                if other == chaser || offset.dot(offset) > least * least {
                    continue;
                }
                let push = offset.with_length((least - offset.length()) / 2.0);
                self.runners[other].position += push;
                self.runners[chaser].position += -push;
                let [ours, theirs] = [chaser, other].map(|it| &self.runners[it]);
                if ours.id.side == theirs.id.side || ours.is_down() || theirs.is_down() {
                    continue;
                }
                let ball = self.ball.position();
                if ours.position.distance(ball) > theirs.position.distance(ball)
                    && self.happens(model.charging_rate)
                {
                    let aside = -(self.pitch.width / 2.0).copysign(ball.y());
                    self.runners[chaser].put_at(Vec2::new(0.0, aside));
                    self.alert();
                }
                for index in [chaser, other] {
                    if self.happens(model.fall_rate) {
                        self.runners[index].fall(&model);
                    }
                }
            }
        }
    }
}
