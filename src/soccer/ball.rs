//! Where the ball is, how it moves, and where it will go.

use std::sync::OnceLock;

use nalgebra::{Matrix2, matrix};
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::{CYCLE, GRAVITY};

use super::radio::Report;

/// A slower ball is at rest, in m/s.
const RESTING_SPEED: f64 = 0.02;
const LONGEST_PATH_CYCLES: usize = (15.0 / CYCLE) as usize;
/// Process noise over a cycle: a constant in m/s, and a share of the speed.
const VELOCITY_NOISE: f64 = 0.002;
const RELATIVE_VELOCITY_NOISE: f64 = 0.02;
/// Our own sighting is preferred to a team mate's report for this long.
const TRUSTED_SECONDS: f64 = 0.3;
/// A report may be this much older than what we know, in seconds, as camera frames are up to 0.06 apart.
const REPORT_SLACK: f64 = 0.06;
const OUT_OF_SIGHT_SECONDS: f64 = 0.4;
/// A slower ball is at rest, within the noise of a far sighting. In m/s.
const LEAST_REPORTED_SPEED: f64 = 0.15;

/// How a server's ball flies, bounces and rolls.
#[derive(Debug)]
pub struct BallModel {
    /// The shares of its velocity and spin that it keeps over a cycle in the air.
    pub kept_velocity: f64,
    pub kept_spin: f64,
    /// The air also slows it by this times its speed squared, in 1/m.
    pub drag: f64,
    /// By rolling friction, in m/s². A model has either this and drag, or shares below one.
    pub rolling_deceleration: f64,
    /// The share of its slip that the ground's grip takes from its velocity. The rest goes into spin.
    pub grip_share: f64,
    /// The share of its vertical speed that a bounce keeps.
    pub bounce: f64,
    /// A slower impact does not bounce, in m/s.
    pub least_bounce_speed: f64,
    /// Faster than any kick, in m/s.
    pub top_speed: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct BallState {
    position: Vec3<Field>,
    velocity: Vec3<Field>,
    /// The velocity at which its spin would roll it.
    roll: Vec2<Field>,
}

impl BallState {
    fn is_moving(&self, radius: f64) -> bool {
        self.position.z() > 1.5 * radius
            || self.velocity.dot(self.velocity) > RESTING_SPEED * RESTING_SPEED
    }
}

impl BallModel {
    /// The state one cycle later.
    #[inline]
    fn next(&self, state: BallState, radius: f64) -> BallState {
        let kept = match self.drag > 0.0 {
            true => self.kept_velocity / (1.0 + self.drag * CYCLE * state.velocity.length()),
            false => self.kept_velocity,
        };
        let mut along = state.velocity.xy() * kept;
        let mut roll = state.roll * self.kept_spin;
        let mut rise = state.velocity.z() * kept - GRAVITY * CYCLE;
        let gap = state.position.z() - radius;
        if gap <= 0.0 && rise < 0.0 {
            rise = if state.velocity.z() < -self.least_bounce_speed {
                -self.bounce * state.velocity.z()
            } else {
                -gap / CYCLE
            };
            along += (roll - along) * self.grip_share;
            if self.rolling_deceleration > 0.0 {
                along = along - along.capped(self.rolling_deceleration * CYCLE);
            }
            roll = along;
        }
        let velocity = along.with_z(rise);
        BallState { position: state.position + velocity * CYCLE, velocity, roll }
    }

    /// Cycle by cycle until it rests.
    fn states(&self, start: BallState, radius: f64) -> impl Iterator<Item = BallState> {
        let next = move |it: &BallState| it.is_moving(radius).then(|| self.next(*it, radius));
        std::iter::successors(Some(start), next).take(LONGEST_PATH_CYCLES)
    }

    /// Where it stops, if it only rolls from now on.
    fn end_of_roll(&self, state: BallState, radius: f64) -> Option<Vec2<Field>> {
        let BallState { position, velocity, roll } = state;
        let is_rolling = position.z() <= radius && velocity.z().abs() < RESTING_SPEED;
        (is_rolling && roll == velocity.xy())
            .then(|| position.xy() + roll.with_length(self.roll_length(roll.length())))
    }

    fn roll_length(&self, speed: f64) -> f64 {
        if self.rolling_deceleration > 0.0 {
            // The integral of v dv / (a + k v²). The spin's inertia takes a share of the drag.
            let drag = self.drag * (1.0 - self.grip_share);
            return (drag * speed * speed / self.rolling_deceleration).ln_1p() / (2.0 * drag);
        }
        // Its speed falls geometrically.
        let kept = self.kept_velocity + (self.kept_spin - self.kept_velocity) * self.grip_share;
        (speed - RESTING_SPEED).max(0.0) * CYCLE * kept / (1.0 - kept)
    }

    fn end_of(&self, start: BallState, radius: f64) -> Vec2<Field> {
        let mut state = start;
        for _ in 1..LONGEST_PATH_CYCLES {
            if let Some(end) = self.end_of_roll(state, radius) {
                return end;
            } else if !state.is_moving(radius) {
                break;
            }
            state = self.next(state, radius);
        }
        state.position.xy()
    }

    /// Where a ball that has just been struck will come to rest.
    #[cfg(feature = "lab")]
    pub fn rest_point(
        &self,
        radius: f64,
        position: Vec3<Field>,
        velocity: Vec3<Field>,
    ) -> Vec2<Field> {
        self.end_of(BallState { position, velocity, roll: Vec2::zero() }, radius)
    }
}

/// A Kalman filter over the ball's position and velocity.
#[derive(Clone, Debug)]
pub struct Ball {
    model: &'static BallModel,
    radius: f64,
    state: BallState,
    /// Of position and velocity along any one axis.
    covariance: Matrix2<f64>,
    age: f64,
    seconds_unseen: f64,
    /// As of the last sighting or report. The destination follows from it, whenever that is asked for.
    observed: BallState,
    destination: OnceLock<Vec2<Field>>,
}

impl Ball {
    pub(crate) fn new(model: &'static BallModel, radius: f64) -> Self {
        let state = BallState { position: Vec3::new(0.0, 0.0, radius), ..BallState::default() };
        Self {
            model,
            radius,
            state,
            covariance: Matrix2::identity(),
            age: f64::INFINITY,
            seconds_unseen: f64::INFINITY,
            observed: state,
            destination: OnceLock::new(),
        }
    }

    /// Begins a cycle, before anything is seen or heard in it.
    pub(super) fn advance(&mut self) {
        self.age += CYCLE;
        self.seconds_unseen += CYCLE;
        self.state = self.model.next(self.state, self.radius);
        let step = matrix![1.0, CYCLE; 0.0, self.model.kept_velocity];
        self.covariance = step * self.covariance * step.transpose();
        self.covariance.m22 +=
            (VELOCITY_NOISE + RELATIVE_VELOCITY_NOISE * self.state.velocity.length()).powi(2);
    }

    /// Takes in a sighting, with its standard deviation in metres.
    pub(crate) fn see(&mut self, mut point: Vec3<Field>, noise: f64) {
        let is_grounded = point.z() < self.radius + 3.0 * noise;
        if is_grounded {
            point = point.xy().with_z(self.radius);
        }
        let innovation = point - self.state.position;
        let spread = (self.covariance.m11 + noise * noise).sqrt();
        if self.age > 0.5 && innovation.length() > 4.0 * noise
            || innovation.length() > self.model.top_speed * self.age
        {
            // It was out of sight, or has been moved: only the next sighting can tell its velocity.
            self.state = BallState { position: point, ..BallState::default() };
            self.covariance = matrix![noise * noise, 0.0; 0.0, 1.0];
        } else {
            if innovation.length() > 4.0 * spread {
                // It was struck at some time since the last sighting.
                let speed = innovation.length() / self.age;
                self.covariance +=
                    matrix![self.age * self.age, self.age; self.age, 2.0] * (speed * speed);
            }
            self.correct(innovation, noise);
        }
        if is_grounded && self.state.velocity.z().abs() < self.model.least_bounce_speed {
            let BallState { position, velocity, .. } = self.state;
            self.state = BallState {
                position: position.xy().with_z(self.radius),
                velocity: velocity.xy().with_z(0.0),
                roll: velocity.xy(),
            };
        }
        (self.age, self.seconds_unseen) = (0.0, 0.0);
        (self.observed, self.destination) = (self.state, OnceLock::new());
    }

    /// Takes a team mate's report, which is `delay` seconds old, unless we see the ball ourselves.
    pub(super) fn hear(&mut self, report: &Report, delay: f64) {
        let age = report.ball_age + delay;
        if self.seconds_unseen < TRUSTED_SECONDS
            || report.ball_age >= Report::OLDEST_BALL
            || age > self.age + REPORT_SLACK
        {
            return;
        }
        let velocity = if report.ball_velocity.length() < LEAST_REPORTED_SPEED {
            Vec2::zero()
        } else {
            report.ball_velocity
        };
        let position = (report.ball + velocity * delay).with_z(self.radius);
        self.state = BallState { position, velocity: velocity.with_z(0.0), roll: velocity };
        self.covariance = matrix![0.01, 0.0; 0.0, 0.25];
        (self.observed, self.destination) = (self.state, OnceLock::new());
        self.age = age;
    }

    /// Seconds since we saw it ourselves.
    pub(crate) fn seconds_unseen(&self) -> f64 {
        self.seconds_unseen
    }

    /// Whether nobody in the team has seen it for several camera frames.
    pub(crate) fn is_out_of_sight(&self) -> bool {
        self.age > OUT_OF_SIGHT_SECONDS
    }

    fn correct(&mut self, innovation: Vec3<Field>, noise: f64) {
        let gain = self.covariance.column(0) / (self.covariance.m11 + noise * noise);
        self.state.position += innovation * gain.x;
        self.state.velocity += innovation * gain.y;
        self.covariance -= gain * self.covariance.row(0);
    }

    /// The point on the ground below it.
    pub fn position(&self) -> Vec2<Field> {
        self.state.position.xy()
    }

    /// The height of its centre.
    pub fn height(&self) -> f64 {
        self.state.position.z()
    }

    /// In m/s.
    pub fn velocity(&self) -> Vec3<Field> {
        self.state.velocity
    }

    /// Seconds since we, or a team mate who told us, saw it; infinite if nobody has.
    pub fn age(&self) -> f64 {
        self.age
    }

    /// Where its centre will be, cycle by cycle from now until it rests, if nothing touches it.
    pub fn path(&self) -> impl Iterator<Item = Vec3<Field>> {
        self.model.states(self.state, self.radius).map(|state| state.position)
    }

    /// The point on the ground below it after this time, if nothing touches it.
    pub(crate) fn position_in(&self, seconds: f64) -> Vec2<Field> {
        self.path().take(1 + (seconds / CYCLE) as usize).last().map_or(self.position(), Vec3::xy)
    }

    /// [`Self::path`], with the velocity at each point.
    pub(crate) fn states(&self) -> impl Iterator<Item = (Vec3<Field>, Vec3<Field>)> {
        self.model.states(self.state, self.radius).map(|state| (state.position, state.velocity))
    }

    /// Where it will come to rest.
    pub fn destination(&self) -> Vec2<Field> {
        *self.destination.get_or_init(|| self.model.end_of(self.observed, self.radius))
    }
}

/// For the abstract game, whose true ball is one of these.
#[cfg(feature = "lab")]
impl Ball {
    pub(crate) fn launch(
        &mut self,
        position: Vec3<Field>,
        velocity: Vec3<Field>,
        is_rolling: bool,
    ) {
        let roll = if is_rolling { velocity.xy() } else { Vec2::zero() };
        self.state = BallState { position, velocity, roll };
        (self.observed, self.destination) = (self.state, OnceLock::new());
        (self.age, self.seconds_unseen) = (0.0, 0.0);
    }

    /// Moves it on by a cycle, and says whether it has moved.
    pub(crate) fn fly(&mut self) -> bool {
        let next = self.model.states(self.state, self.radius).nth(1);
        self.state = next.unwrap_or(self.state);
        next.is_some()
    }

    /// The same in a side's own frame.
    pub(crate) fn seen_from(&self, side: rabona_protocol::Side) -> Self {
        let BallState { position, velocity, roll } = self.state;
        let state = BallState {
            position: side.view(position),
            velocity: side.view(velocity),
            roll: side.view(roll),
        };
        Self { state, observed: state, destination: side.view(self.destination()).into(), ..*self }
    }
}
