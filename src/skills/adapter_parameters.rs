//! The numbers under `[skills.adapter]` in a team file.

use crate::parameter::parameters;

parameters! {
    /// Only for a `walk` or `sprint` policy of your own.
    GaitAdapter in "skills.adapter.gait" {
        /// Highest pace of a sprint on the way to a pose or the ball; faster ones fall more often
        sprint_route_pace = 2.6, 1.0..=4.5, "m/s";
        /// Deceleration that a sprint plans with
        braking = 2.4, 0.8..=6.0, "m/s²";
        /// It plans to have stopped this far before the end of its way
        braking_margin = 0.8, 0.0..=2.0, "m";
        /// Below this pace the walk is led by a near target, which it follows better than a pace
        slow_pace = 1.5, 0.0..=1.7, "m/s";
        /// That target is this far ahead in time
        slow_lead = 0.255, 0.1..=0.6, "s";
        /// Gain of the integrator that corrects an ordered velocity
        velocity_gain = 1.5, 0.0..=5.0, "1/s";
        /// The sprint takes over on a way of at least this length
        sprint_start_distance = 3.0, 1.0..=6.0, "m";
        /// It hands back to the walk on a shorter way than this
        sprint_stop_distance = 1.5, 0.5..=3.0, "m";
        /// The sprint takes over if the way allows more than this pace
        sprint_start_pace = 2.3, 1.7..=3.2, "m/s";
        /// It hands back if the way allows no more than this
        sprint_stop_pace = 2.05, 1.7..=2.8, "m/s";
        /// The sprint takes over if the way is within this angle of the heading
        sprint_start_angle = 0.45, 0.1..=1.2, "rad";
        /// It hands back beyond this angle
        sprint_stop_angle = 1.1, 0.5..=2.0, "rad";
        /// A sprint that is this much faster than its pace is told to stop
        overspeed = 0.5, 0.1..=1.5, "m/s";
        /// The walk takes over from the sprint only below this speed
        handover_speed = 1.4, 0.6..=2.4, "m/s";
        /// The sprint takes over only below this sideways speed
        handover_drift = 0.5, 0.1..=1.2, "m/s";
        /// Neither takes over while the torso tilts by more
        handover_tilt = 0.22, 0.1..=0.5, "rad";
        /// Above this speed a sprint's steering is limited
        fast_speed = 1.8, 1.0..=3.5, "m/s";
        /// It then steers by at most this angle
        fast_steering = 0.32, 0.1..=0.8, "rad";
        /// It brakes first for a way that is farther off its heading than this
        fast_braking_angle = 1.0, 0.4..=2.0, "rad";
        /// Rate of turn that the planner assumes
        planner_turn = 5.0, 1.0..=10.0, "rad/s";
    }
}

parameters! {
    /// Only for a learned kick of format version 1.
    KickAdapter in "skills.adapter.kick" {
        /// It starts from a stance that is this far off, lengthwise
        tolerance_ahead = 0.025, 0.01..=0.08, "m";
        /// And by this to either side
        tolerance_aside = 0.02, 0.01..=0.08, "m";
        /// And by this in its heading
        tolerance_heading = 0.17, 0.05..=0.5, "rad";
        /// And at up to this speed
        tolerance_speed = 0.6, 0.2..=1.5, "m/s";
        /// Scales the tolerances for the longest kick, which needs the most exact stance
        long_kick_slack = 0.7, 0.4..=2.0, "factor";
        /// Scales them for a kick of 8 m or less, and in a hurry
        short_kick_slack = 2.0, 0.7..=4.0, "factor";
        /// After this long at the ball, the tolerances start to widen to those of a short kick
        hurry_after = 0.8, 0.0..=3.0, "s";
        /// That widening takes this long
        hurry_seconds = 1.2, 0.2..=4.0, "s";
        /// It takes a ball that rolls at up to this speed
        rolling_ball = 0.35, 0.1..=1.0, "m/s";
    }
}

parameters! {
    /// Only for a dribble of format version 1.
    DribbleAdapter in "skills.adapter.dribble" {
        /// It takes over within this distance of the ball
        start_distance = 0.9, 0.3..=1.5, "m";
        /// It hands back to the walk beyond this distance
        stop_distance = 1.4, 0.8..=2.5, "m";
        /// It takes over if the ball is within this angle of the heading
        start_bearing = 0.5, 0.1..=1.5, "rad";
        /// It hands back beyond this angle
        stop_bearing = 2.0, 0.8..=3.0, "rad";
        /// It takes over if the way to the ball is within this angle of the direction
        start_angle = 0.6, 0.1..=1.5, "rad";
        /// It hands back beyond this angle
        stop_angle = 2.0, 0.8..=3.0, "rad";
        /// It takes over only below this speed
        start_speed = 1.8, 0.8..=3.0, "m/s";
        /// It has only one pace, so the walk dribbles where other robots allow less than this
        least_pace = 0.9, 0.0..=1.6, "m/s";
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AdapterParameters {
    pub gait: GaitAdapter,
    pub kick: KickAdapter,
    pub dribble: DribbleAdapter,
}
