//! The numbers in `walk.toml`.

use nalgebra::vector;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Ground;

use crate::document::{Entry, FileError};
use crate::parameter::{self, Parameter, parameters};

parameters! {
    /// How fast the gait is asked to go. What it achieves is somewhat different.
    Limits {
        /// m/s
        forward, 0.05..=3.0;
        /// m/s
        backward, 0.05..=2.0;
        /// m/s
        sideways, 0.05..=1.2;
        /// deg/s
        turn, 10.0..=400.0, "deg";
        /// m/s², forwards or backwards
        speeding_up, 0.2..=5.0;
        /// m/s², forwards or backwards
        slowing_down, 0.2..=5.0;
        /// m/s²
        sideways_change, 0.2..=5.0;
        /// deg/s²
        turn_change, 100.0..=2000.0, "deg";
        /// share of the speed that a full turn takes away
        turn_priority, 0.0..=1.0;
        /// share of the turn that full speed takes away
        speed_priority, 0.0..=0.9;
    }
}

parameters! {
    /// The shape of a step.
    Stride {
        /// how long a step takes
        seconds, 0.08..=0.32;
        /// m that the hips are lower than on straight legs
        crouch, 0.0..=0.1;
        /// m that the feet are ahead of the hips, on average
        feet_ahead, -0.08..=0.08;
        /// m that each foot is outside its hip
        feet_apart, -0.02..=0.04;
        /// deg that the torso leans forwards
        lean, -20.0..=40.0, "deg";
        /// m that the swinging foot rises
        lift, 0.0..=0.08;
        /// positive lifts it early, and negative late
        lift_skew, -1.0..=1.0;
        /// 0 swings it evenly, and 1 starts and ends at rest
        swing_ease, -1.0..=2.0;
        /// m that the standing leg gives in mid-step
        dip, -0.03..=0.03;
        /// m that a leg is longer when it leaves the ground than when it lands
        thrust, -0.05..=0.05;
        /// deg that the toes point down as a foot leaves, and up as it lands
        roll_off, -30.0..=30.0, "deg";
        /// deg that the toes point down in mid-swing
        swing_pitch, -30.0..=30.0, "deg";
        /// deg that the toes always point down
        foot_pitch, -15.0..=15.0, "deg";
        /// m that the hips shift over the standing foot
        sway, -0.03..=0.03;
        /// deg that the arms swing against the legs
        arm_swing, -40.0..=40.0, "deg";
    }
}

parameters! {
    /// What all strides share.
    Stance {
        /// deg that each foot points outwards
        toe_out, 0.0..=15.0, "deg";
        /// 1 keeps the feet from closing in when stepping sideways
        widen, 0.0..=2.0;
        /// 1 keeps the toes from turning in when turning
        splay, 0.0..=2.0;
        /// deg that the torso leans into a sideways walk at full speed
        bank, -15.0..=15.0, "deg";
        /// m that the feet trail a sideways walk at full speed
        trail, -0.04..=0.04;
        /// m that the feet move outwards in a curve, per m/s² of it
        camber, -0.02..=0.04;
        /// m that the feet trail, per m/s² of speeding up
        launch, -0.02..=0.04;
        /// deg: 0 holds the arms forwards, and -90 down
        shoulder_pitch, -115.0..=0.0, "deg";
        /// deg that the arms are spread
        shoulder_yaw, 5.0..=60.0, "deg";
    }
}

parameters! {
    /// Feedback along one axis, from the torso's tilt (rad), its rate (rad/s) and excess speed (m/s).
    Balance {
        /// m that the foot lands farther
        step_per_tilt, -0.2..=0.5;
        /// m
        step_per_rate, -0.03..=0.05;
        /// m
        step_per_speed, -0.1..=0.3;
        /// share of that correction that the foot keeps while it stands
        step_kept, -0.5..=1.5;
        /// rad that the standing foot presses against the fall
        ankle_per_tilt, -1.0..=1.0;
        /// rad
        ankle_per_rate, -0.1..=0.1;
        /// rad
        ankle_per_speed, -0.4..=0.4;
        /// rad that the hips turn the torso back
        hip_per_tilt, -1.0..=1.0;
        /// rad
        hip_per_rate, -0.1..=0.1;
        /// share of the tilt by which the swinging foot is levelled
        level_swing, -1.0..=1.5;
        /// share by which a step is quicker, per rad of tilt towards it
        hurry_per_tilt, -4.0..=4.0;
        /// share of the old rate and speed that each cycle keeps
        smoothing, 0.0..=0.95;
    }
}

parameters! {
    /// How a walk closes in on a pose.
    Steering {
        /// m/s per m that is left
        gain, 0.5..=8.0;
        /// deg/s per deg that is left
        turn_gain, 0.5..=10.0;
        /// m/s² of braking that the approach allows for
        braking, 0.1..=4.0;
        /// seconds by which it looks ahead
        anticipation, 0.0..=0.5;
        /// seconds by which it looks ahead in a turn
        turn_anticipation, 0.0..=0.4;
    }
}

/// Everything that shapes the walk. A stride is blended from the four, by direction and speed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GaitParameters {
    pub limits: Limits,
    pub still: Stride,
    pub forward: Stride,
    pub backward: Stride,
    pub sideways: Stride,
    pub stance: Stance,
    pub pitch: Balance,
    pub roll: Balance,
    pub steering: Steering,
}

impl GaitParameters {
    /// Each table of the file, with its parameters.
    pub fn tables(&mut self) -> [(&'static str, Vec<Parameter<'_>>); 9] {
        [
            ("limits", self.limits.parameters()),
            ("still", self.still.parameters()),
            ("forward", self.forward.parameters()),
            ("backward", self.backward.parameters()),
            ("sideways", self.sideways.parameters()),
            ("stance", self.stance.parameters()),
            ("pitch", self.pitch.parameters()),
            ("roll", self.roll.parameters()),
            ("steering", self.steering.parameters()),
        ]
    }

    /// Sets what a file names, and keeps the rest.
    pub(crate) fn read(&mut self, file: &Entry) -> Result<(), FileError> {
        let mut tables = self.tables();
        file.read_each(|entry| match tables.iter_mut().find(|(name, _)| *name == entry.key) {
            Some((_, parameters)) => parameter::read(entry, parameters),
            None => {
                Err(entry.unknown("key", tables.iter().map(|(name, _)| *name).chain(["version"])))
            }
        })
    }

    #[cfg(feature = "lab")]
    pub fn to_toml(&self) -> String {
        let mut text = format!("version = {}\n", crate::document::VERSION);
        for (name, parameters) in self.clone().tables() {
            parameter::write(&mut text, name, &parameters);
        }
        text
    }
}

impl Limits {
    /// A velocity as a fraction of the top speed in its direction.
    pub fn effort(&self, velocity: Vec2<Ground>) -> f64 {
        let along = if velocity.x() > 0.0 { self.forward } else { self.backward };
        vector![velocity.x() / along, velocity.y() / self.sideways].norm()
    }
}
