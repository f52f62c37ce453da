//! Running sideways. A robot with a waist turns its legs into the way, and its torso keeps the heading.
//!
//! Side steps are slow, because the hips have little torque to the side and the legs cannot cross.

use std::f64::consts::PI;
use std::ops::Range;

use rabona_kinematics::wrap_angle;

use crate::motion::PolicyCommand;

/// The twist grows from none to all over these lengths of the way, and these paces. In m and m/s.
const WAYS: Range<f64> = 0.7..1.5;
const PACES: Range<f64> = 0.4..0.8;
/// Beyond this angle between the way and the heading, the legs run backwards. In radians.
const WIDEST_FORWARDS: f64 = 1.9;
/// That angle grows by this share of the present twist, so that the legs keep to their choice.
const HYSTERESIS: f64 = 0.25;
/// The waist's target keeps at most this share of a twist that is no longer wanted.
const UNWINDING: f64 = 0.8;
/// A smaller angle of the waist is its sway, in radians.
const SWAY: f64 = 0.15;

/// The command for the legs of a robot whose waist is at `waist`, and may turn by `widest`.
pub fn twisted(command: PolicyCommand, waist: f64, widest: f64) -> PolicyCommand {
    if widest == 0.0 && waist.abs() < SWAY {
        return command;
    }
    let bearing = wrap_angle(command.way.angle() - command.turn);
    let is_forwards = bearing.abs() < WIDEST_FORWARDS + HYSTERESIS * waist * bearing.signum();
    let along_way = if is_forwards { bearing } else { wrap_angle(bearing + PI) };
    let share = ramp(command.way.length(), WAYS) * ramp(command.pace, PACES);
    let wanted = share * along_way.clamp(-widest, widest);
    let kept = UNWINDING * waist;
    let twist = (waist - command.turn).clamp(wanted.min(kept).min(0.0), wanted.max(kept).max(0.0));
    PolicyCommand { turn: wrap_angle(command.turn + wanted - waist), twist, ..command }
}

fn ramp(value: f64, range: Range<f64>) -> f64 {
    ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use rabona_kinematics::Vec2;

    use super::*;

    fn towards(bearing: f64, length: f64) -> PolicyCommand {
        PolicyCommand { way: Vec2::from_angle(bearing) * length, ..PolicyCommand::stop(1.5) }
    }

    #[test]
    fn the_legs_turn_into_a_long_way_and_the_waist_holds_the_torso() {
        let [start, half, end] =
            [0.0, 0.6, 1.2].map(|waist| twisted(towards(1.2, 2.5), waist, 1.4));
        assert!((start.turn - 1.2).abs() < 1e-9 && end.turn.abs() < 1e-9);
        assert_eq!([start.twist, half.twist], [0.0, 0.6]);
    }

    #[test]
    fn a_way_behind_is_run_backwards_and_a_short_one_is_stepped() {
        assert!((twisted(towards(2.5, 2.5), 0.0, 1.4).turn - (2.5 - PI)).abs() < 1e-9);
        assert_eq!(twisted(towards(1.2, 0.5), 0.0, 1.4), towards(1.2, 0.5));
    }
}
