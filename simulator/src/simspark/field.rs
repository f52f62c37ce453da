//! Dimensions that physics, sensors and referee share.

use rabona_protocol::Pitch;

pub const PITCH: Pitch = Pitch::LEAGUE;
/// In metres: the height at which the server places a torso, and the clearance that it gives a robot.
pub const AGENT_RADIUS: f64 = 0.4;
