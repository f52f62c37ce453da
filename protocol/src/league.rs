//! What differs between the games that the robots play.

use rabona_kinematics::Robot;

use crate::pitch::Pitch;

/// The server that a robot plays on, and the game that it runs by default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct League {
    /// The server's name.
    pub server: &'static str,
    /// Where agents connect.
    pub agent_port: u16,
    /// Where monitors and trainers connect.
    pub monitor_port: u16,
    /// The players of a full team.
    pub team_size: u8,
    /// The pitch and the ball.
    pub pitch: Pitch,
    /// The length and width of the area in which the keeper may use its hands, if others may not.
    pub penalty_area: Option<[f64; 2]>,
    /// The length of a half.
    pub half_seconds: f64,
    /// The share of its speed that a ball loses in a second of flight, as an exponential rate.
    pub ball_air_decay: f64,
    /// The same for a rolling ball.
    pub ball_rolling_decay: f64,
}

impl League {
    /// The league of a robot.
    pub const fn of(robot: Robot) -> Self {
        match robot {
            Robot::Nao => Self {
                server: "rcssserver3d",
                agent_port: 3100,
                monitor_port: 3200,
                team_size: 11,
                pitch: Pitch::LEAGUE,
                penalty_area: None,
                half_seconds: 300.0,
                ball_air_decay: 0.38,
                ball_rolling_decay: 1.06,
            },
            Robot::T1 => Self {
                server: "rcsssmj",
                agent_port: 60000,
                monitor_port: 60001,
                team_size: 7,
                pitch: Pitch::SEVEN_A_SIDE,
                penalty_area: Some([9.0, 16.5]),
                half_seconds: 300.0,
                // Its drag is not linear. These fit kicks of 5 to 10 m/s.
                ball_air_decay: 0.3,
                ball_rolling_decay: 0.45,
            },
        }
    }
}
