//! The critic's privileged inputs: named terms from the truth, which the policy never sees.

use rabona_kinematics::Vec3;
use rabona_kinematics::frames::Field;
use serde::{Deserialize, Serialize};

use super::simulation::TruthPair;
use crate::document::{Entry, FileError};

/// Farther things are observed at this distance, in metres.
const FARTHEST: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Term {
    Velocity,
    Spin,
    Up,
    Height,
    Ball,
    BallVelocity,
    OtherRobot,
    TimeLeft,
    Level,
}

const TERMS: [(&str, Term); 9] = [
    ("velocity", Term::Velocity),
    ("spin", Term::Spin),
    ("up", Term::Up),
    ("height", Term::Height),
    ("ball", Term::Ball),
    ("ball_velocity", Term::BallVelocity),
    ("other_robot", Term::OtherRobot),
    ("time_left", Term::TimeLeft),
    ("level", Term::Level),
];

impl Term {
    fn width(self) -> usize {
        if matches!(self, Self::Height | Self::TimeLeft | Self::Level) { 1 } else { 3 }
    }
}

/// What the terms are made of, for one learner in one cycle.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// By robot.
    pub truths: &'a [TruthPair],
    pub learner: usize,
    /// Whether the policy's input is mirrored. The terms then are too.
    pub is_mirrored: bool,
    pub seconds_left: f64,
    pub level: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Privileged(Vec<Term>);

impl Privileged {
    pub fn read(entry: &Entry) -> Result<Self, FileError> {
        entry.read_up_to(TERMS.len(), |name| name.choice(&TERMS)).map(Self)
    }

    /// How many numbers [`Self::observe`] appends.
    pub fn width(&self) -> usize {
        self.0.iter().map(|term| term.width()).sum()
    }

    /// Vectors are relative to the torso, with x along its heading and z up.
    pub fn observe(&self, scope: &Scope<'_>, values: &mut Vec<f32>) {
        let (truth, left) =
            (scope.truths[scope.learner], if scope.is_mirrored { -1.0 } else { 1.0 });
        let (torso, heading) = (truth.now.torso, truth.now.torso.heading());
        let local = |vector: Vec3<Field>| {
            let ground = vector.xy().rotated(-heading);
            [ground.x(), left * ground.y(), vector.z()]
        };
        let offset = |point: Vec3<Field>| {
            let offset = point - torso.origin();
            local(offset.xy().capped(FARTHEST).with_z(offset.z()))
        };
        for &term in &self.0 {
            let numbers = match term {
                Term::Velocity => local(truth.velocity()),
                // An axis of rotation mirrors the other way round.
                Term::Spin => local(truth.spin() * left),
                Term::Up => local(torso.point(Vec3::new(0.0, 0.0, 1.0)) - torso.origin()),
                Term::Height => [torso.origin().z(); 3],
                Term::Ball => offset(truth.now.ball),
                Term::BallVelocity => local(truth.ball_velocity()),
                Term::OtherRobot => {
                    let next = (scope.learner + 1) % scope.truths.len();
                    offset(scope.truths[next].now.torso.origin())
                }
                Term::TimeLeft => [scope.seconds_left; 3],
                Term::Level => [scope.level; 3],
            };
            values.extend(numbers[..term.width()].iter().map(|&number| number as f32));
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::UnitQuaternion;
    use rabona_kinematics::Transform;

    use super::*;
    use crate::env::simulation::Truth;

    /// A robot that moves, leans and turns to one side, with the ball on that side.
    fn terms(left: f64) -> Vec<f32> {
        let at = |time: f64| Truth {
            torso: Transform::new(
                Vec3::new(0.04 * time, 0.02 * left * time, 0.3 + 0.01 * time),
                UnitQuaternion::from_euler_angles(0.1 * left * time, 0.2 * time, 0.3 * left * time),
            ),
            ball: Vec3::new(1.0, left * (0.5 + 0.1 * time), 0.04 + 0.1 * time),
            has_self_collision: false,
            has_charged: false,
        };
        let (truths, mut values) = ([TruthPair { now: at(1.0), before: at(0.0) }], Vec::new());
        let scope = Scope {
            truths: &truths,
            learner: 0,
            is_mirrored: left < 0.0,
            seconds_left: 2.0,
            level: 1.0,
        };
        let all = Privileged(TERMS.map(|(_, term)| term).into());
        all.observe(&scope, &mut values);
        assert_eq!(values.len(), all.width());
        values
    }

    #[test]
    fn a_mirror_image_has_the_same_terms() {
        let [plain, mirrored] = [1.0, -1.0].map(terms);
        assert!(plain[..16].iter().all(|value| value.abs() > 1e-3), "{plain:?}");
        assert!(plain.iter().zip(&mirrored).all(|(a, b)| (a - b).abs() < 1e-5), "{mirrored:?}");
    }
}
