//! The numbers of motion files that a search may change.

use std::sync::Arc;

use rabona_kinematics::{Joints, Model};

use super::space::Searchable;
use crate::motion::{Interpolation, Motion};
use crate::nao::STOP_MARGIN;
use crate::parameter::{DEGREES, Parameter, written};
use crate::skills::{KICK_SKILLS, Repertoire, SKILLS, WALK};

/// What a kick's file says of the ball's flight is a result, and no parameter.
const MEASURED: [&str; 4] = ["distance", "spread", "high_from", "high_until"];
const KEYFRAME_SECONDS: std::ops::RangeInclusive<f64> = 0.02..=0.6;

impl Searchable for Arc<Repertoire> {
    fn visit(&mut self, file: &str, visitor: &mut dyn FnMut(String, Parameter<'_>)) {
        let motions = Arc::make_mut(self);
        if [SKILLS, KICK_SKILLS].contains(&file) && motions.motion(file).is_none() {
            motions.parameters.rows().into_iter().for_each(|(name, row)| visitor(name, row));
        }
        let mut visit = |table: &str, parameter: Parameter<'_>| {
            visitor(format!("{file}.{table}.{}", parameter.name), parameter)
        };
        if file == WALK {
            for (table, parameters) in motions.gait.tables() {
                parameters.into_iter().for_each(|parameter| visit(table, parameter));
            }
        }
        let (model, robot) = (motions.robot_type().model(), Some(motions.robot_type().robot()));
        let Some(motion) = motions.keyframed.get_mut(file).map(Arc::make_mut) else { return };
        for parameter in motion
            .approach
            .iter_mut()
            .flat_map(|approach| approach.parameters_for(robot))
            .filter(|parameter| !MEASURED.contains(&parameter.name))
        {
            visit("approach", parameter);
        }
        for (keyframe, number) in motion.keyframes.iter_mut().zip(1_usize..) {
            let (table, range) = (
                number.to_string(),
                *KEYFRAME_SECONDS.start()..=KEYFRAME_SECONDS.end().max(2.0 * keyframe.seconds),
            );
            visit(&table, Parameter::new("seconds", range, &mut keyframe.seconds));
            for target in &mut keyframe.targets {
                let Some(link) = model.link(target.selection.joint()) else { continue };
                let [low, high] =
                    [f64::MIN, f64::MAX].map(|end| written(link.clamp(end, STOP_MARGIN) / DEGREES));
                visit(
                    &table,
                    Parameter {
                        unit: "deg",
                        ..Parameter::new(target.selection.name(), low..=high, &mut target.angle)
                    },
                );
            }
        }
    }

    fn repair(&mut self, file: &str, is_searched: &dyn Fn(&str) -> bool) {
        let model = self.robot_type().model();
        if let Some(motion) = Arc::make_mut(self).keyframed.get_mut(file) {
            let is_searched = |number, name: &str| is_searched(&format!("{file}.{number}.{name}"));
            keep_to_motor_speeds(Arc::make_mut(motion), model, is_searched);
        }
    }
}

/// Pulls searched angles in to what the motors can reach, so that the file says what the robot does.
fn keep_to_motor_speeds(
    motion: &mut Motion,
    model: &Model,
    is_searched: impl Fn(usize, &str) -> bool,
) {
    if motion.interpolation != Interpolation::Linear {
        return;
    }
    let mut angles = Joints::from_fn(|_| f64::NAN);
    for (keyframe, number) in motion.keyframes.iter_mut().zip(1..) {
        for target in &mut keyframe.targets {
            let joint = target.selection.joint();
            let reach = model
                .link(joint)
                .map_or(f64::MAX, |link| 0.9999 * link.max_speed * keyframe.seconds);
            let change = target.angle - angles[joint];
            if change.abs() > reach && is_searched(number, target.selection.name()) {
                target.angle =
                    written((angles[joint] + reach.copysign(change)) / DEGREES) * DEGREES;
            }
        }
        keyframe.apply(&mut angles);
    }
}
