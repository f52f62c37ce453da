//! The numbers of the abstract game. `[abstract_game]` in the task file has their values.

use rabona_protocol::CYCLE;

use crate::parameter::parameters;

pub const CYCLES_PER_STEP: u32 = 5;
pub const STEP_SECONDS: f64 = CYCLES_PER_STEP as f64 * CYCLE;

parameters! {
    /// How robots run, play the ball and hinder each other, as measured in matches on the twin.
    Model {
        /// On the way to the ball
        acceleration, 0.5..=10.0, "m/s²";
        /// Speed and acceleration on the way to a place, as a share of those to the ball
        support_share, 0.1..=1.0, "share";
        /// The last steps to a kick begin this far from the ball
        line_up_distance, 0.2..=3.0, "m";
        /// They take this long, if they come from behind the ball
        line_up_seconds, 0.1..=5.0, "s";
        /// Added for each radian round the ball
        orbit_seconds, 0.05..=3.0, "s/rad";
        /// A faster ball cannot be played
        fastest_ball, 0.3..=5.0, "m/s";
        /// Elevation of a kick that stays below the crossbar
        elevation, 0.0..=0.7, "rad";
        /// The same for one that is asked to stay low
        low_elevation, 0.0..=0.7, "rad";
        /// An opponent this near to the ball contests it
        contest_distance, 0.1..=2.0, "m";
        /// Chance that a contested kick is mishit
        mishit_chance, 0.0..=1.0, "share";
        /// Chance that a robot falls after its kick
        kick_fall_chance, 0.0..=1.0, "share";
        /// Speed of a dribble, as a share of that of a run
        dribble_share, 0.1..=1.0, "share";
        /// Rate at which a dribble loses the ball
        dribble_loss_rate, 0.0..=10.0, "1/s";
        /// The same while an opponent contests it
        tackle_rate, 0.0..=10.0, "1/s";
        /// Rate at which a robot falls while it pushes against an opponent
        fall_rate, 0.0..=10.0, "1/s";
        /// Rate at which the one that is farther from the ball is then removed for charging
        charging_rate, 0.0..=10.0, "1/s";
        /// From a fall until the robot runs again
        recovery_seconds, 0.0..=10.0, "s";
        /// Speed of a keeper's steps into a shot
        save_speed, 0.0..=5.0, "m/s";
        /// It stops a ball this far to either side
        save_reach, 0.0..=3.0, "m";
        /// And up to this height
        save_height, 0.0..=3.0, "m";
        /// Chance that a ball within a robot's reach is stopped
        stop_chance, 0.0..=1.0, "share";
        /// Share of its speed that it then keeps
        rebound_share, 0.0..=1.0, "share";
    }
}
