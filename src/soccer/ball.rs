//! Where the ball is, how it moves, and where it will go.

use std::sync::OnceLock;

use nalgebra::{Matrix2, matrix};
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::{CYCLE, GRAVITY};

use super::radio::Report;

/// The shares of its velocity and spin that the ball keeps over a cycle in the air.
const KEPT_VELOCITY: f64 = 0.99231;
const KEPT_SPIN: f64 = 0.94549;
/// The share of its slip that the ground's grip takes from the ball's velocity. The rest goes into
/// spin, as for any solid sphere.
const GRIP_SHARE: f64 = 2.0 / 7.0;
const BOUNCE: f64 = 0.8;
/// A slower impact does not bounce, in m/s.
const LEAST_BOUNCE_SPEED: f64 = 0.8;
const RESTING_SPEED: f64 = 0.02;
/// Process noise over a cycle: a constant in m/s, and a share of the speed.
const VELOCITY_NOISE: f64 = 0.002;
const RELATIVE_VELOCITY_NOISE: f64 = 0.02;
/// Faster than any kick, in m/s.
const TOP_SPEED: f64 = 20.0;
/// Our own sighting is preferred to a team mate's report for this long.
const TRUSTED_SECONDS: f64 = 0.3;
/// A report may be this much older than what we know, in seconds, as camera frames are up to 0.06 apart.
const REPORT_SLACK: f64 = 0.06;
const OUT_OF_SIGHT_SECONDS: f64 = 0.4;
/// A slower ball is at rest, within the noise of a far sighting. In m/s.
const LEAST_REPORTED_SPEED: f64 = 0.15;

/// The ball's state, with its motion model.
#[derive(Clone, Copy, Debug, Default)]
struct Flight {
    position: Vec3<Field>,
    velocity: Vec3<Field>,
    /// The velocity at which its spin would roll it.
    roll: Vec2<Field>,
}

impl Flight {
    fn next(self, radius: f64) -> Self {
        let mut along = self.velocity.xy() * KEPT_VELOCITY;
        let mut roll = self.roll * KEPT_SPIN;
        let mut rise = self.velocity.z() * KEPT_VELOCITY - GRAVITY * CYCLE;
        let gap = self.position.z() - radius;
        if gap <= 0.0 && rise < 0.0 {
            rise = if self.velocity.z() < -LEAST_BOUNCE_SPEED {
                -BOUNCE * self.velocity.z()
            } else {
                -gap / CYCLE
            };
            along += (roll - along) * GRIP_SHARE;
            roll = along;
        }
        let velocity = along.with_z(rise);
        Self { position: self.position + velocity * CYCLE, velocity, roll }
    }

    fn is_moving(&self, radius: f64) -> bool {
        self.velocity.length() > RESTING_SPEED || self.position.z() > 1.5 * radius
    }

    /// Where it stops, if it only rolls from now on. Its speed then falls geometrically.
    fn end_of_roll(&self, radius: f64) -> Option<Vec2<Field>> {
        const KEPT: f64 = KEPT_VELOCITY + (KEPT_SPIN - KEPT_VELOCITY) * GRIP_SHARE;
        let is_rolling = self.position.z() <= radius && self.velocity.z().abs() < RESTING_SPEED;
        (is_rolling && self.roll == self.velocity.xy()).then(|| {
            let speed = (self.roll.length() - RESTING_SPEED).max(0.0);
            self.position.xy() + self.roll.with_length(speed * CYCLE * KEPT / (1.0 - KEPT))
        })
    }
}

/// A Kalman filter over the ball's position and velocity.
#[derive(Clone, Debug)]
pub struct Ball {
    radius: f64,
    flight: Flight,
    /// Of position and velocity along any one axis.
    covariance: Matrix2<f64>,
    age: f64,
    seconds_unseen: f64,
    /// As of the last sighting or report. The destination follows from it, whenever that is asked for.
    observed: Flight,
    destination: OnceLock<Vec2<Field>>,
}

impl Ball {
    pub(super) fn new(radius: f64) -> Self {
        let flight = Flight { position: Vec3::new(0.0, 0.0, radius), ..Flight::default() };
        Self {
            radius,
            flight,
            covariance: Matrix2::identity(),
            age: f64::INFINITY,
            seconds_unseen: f64::INFINITY,
            observed: flight,
            destination: OnceLock::new(),
        }
    }

    /// Begins a cycle, before anything is seen or heard in it.
    pub(super) fn advance(&mut self) {
        self.age += CYCLE;
        self.seconds_unseen += CYCLE;
        self.flight = self.flight.next(self.radius);
        let step = matrix![1.0, CYCLE; 0.0, KEPT_VELOCITY];
        self.covariance = step * self.covariance * step.transpose();
        self.covariance.m22 +=
            (VELOCITY_NOISE + RELATIVE_VELOCITY_NOISE * self.flight.velocity.length()).powi(2);
    }

    /// Takes in a sighting, with its standard deviation in metres.
    pub(crate) fn see(&mut self, mut point: Vec3<Field>, noise: f64) {
        let is_grounded = point.z() < self.radius + 3.0 * noise;
        if is_grounded {
            point = point.xy().with_z(self.radius);
        }
        let innovation = point - self.flight.position;
        let spread = (self.covariance.m11 + noise * noise).sqrt();
        if self.age > 0.5 && innovation.length() > 4.0 * noise
            || innovation.length() > TOP_SPEED * self.age
        {
            // It was out of sight, or has been moved: only the next sighting can tell its velocity.
            self.flight = Flight { position: point, ..Flight::default() };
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
        if is_grounded && self.flight.velocity.z().abs() < LEAST_BOUNCE_SPEED {
            let Flight { position, velocity, .. } = self.flight;
            self.flight = Flight {
                position: position.xy().with_z(self.radius),
                velocity: velocity.xy().with_z(0.0),
                roll: velocity.xy(),
            };
        }
        (self.age, self.seconds_unseen) = (0.0, 0.0);
        (self.observed, self.destination) = (self.flight, OnceLock::new());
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
        self.flight = Flight { position, velocity: velocity.with_z(0.0), roll: velocity };
        self.covariance = matrix![0.01, 0.0; 0.0, 0.25];
        (self.observed, self.destination) = (self.flight, OnceLock::new());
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
        self.flight.position += innovation * gain.x;
        self.flight.velocity += innovation * gain.y;
        self.covariance -= gain * self.covariance.row(0);
    }

    /// The point on the ground below it.
    pub fn position(&self) -> Vec2<Field> {
        self.flight.position.xy()
    }

    /// The height of its centre.
    pub fn height(&self) -> f64 {
        self.flight.position.z()
    }

    /// In m/s.
    pub fn velocity(&self) -> Vec3<Field> {
        self.flight.velocity
    }

    /// Seconds since we, or a team mate who told us, saw it; infinite if nobody has.
    pub fn age(&self) -> f64 {
        self.age
    }

    /// Where its centre will be, cycle by cycle from now until it rests, if nothing touches it.
    pub fn path(&self) -> impl Iterator<Item = Vec3<Field>> {
        self.flights_from(self.flight).map(|flight| flight.position)
    }

    /// [`Self::path`], with the velocity at each point.
    pub(crate) fn states(&self) -> impl Iterator<Item = (Vec3<Field>, Vec3<Field>)> {
        self.flights_from(self.flight).map(|flight| (flight.position, flight.velocity))
    }

    fn flights_from(&self, start: Flight) -> impl Iterator<Item = Flight> {
        let next =
            |flight: &Flight| flight.is_moving(self.radius).then(|| flight.next(self.radius));
        std::iter::successors(Some(start), next).take((15.0 / CYCLE) as usize)
    }

    /// Where it will come to rest.
    pub fn destination(&self) -> Vec2<Field> {
        *self.destination.get_or_init(|| self.end_of(self.observed))
    }

    /// Where a ball that has just been struck will come to rest.
    #[cfg(feature = "lab")]
    pub(crate) fn rest_point(
        radius: f64,
        position: Vec3<Field>,
        velocity: Vec3<Field>,
    ) -> Vec2<Field> {
        Self::new(radius).end_of(Flight { position, velocity, roll: Vec2::zero() })
    }

    fn end_of(&self, start: Flight) -> Vec2<Field> {
        let mut last = start.position.xy();
        let end = self.flights_from(start).find_map(|flight| {
            last = flight.position.xy();
            flight.end_of_roll(self.radius)
        });
        end.unwrap_or(last)
    }
}
