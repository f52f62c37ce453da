//! The sizes of the pitch.

use anyhow::{Result, ensure};

use super::limits::positive;
use crate::team::Team;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Sizes, in metres, for a server with another pitch")]
pub struct Sizes {
    /// From goal line to goal line [the Nao's: 30]
    #[arg(long, value_name = "M", value_parser = positive)]
    pitch_length: Option<f64>,
    /// From sideline to sideline [the Nao's: 20]
    #[arg(long, value_name = "M", value_parser = positive)]
    pitch_width: Option<f64>,
    /// Between the posts [the Nao's: 2.1]
    #[arg(long, value_name = "M", value_parser = positive)]
    goal_width: Option<f64>,
    /// Of the posts [the Nao's: 0.8]
    #[arg(long, value_name = "M", value_parser = positive)]
    goal_height: Option<f64>,
    /// How far a penalty box reaches into the pitch [the Nao's: 1.8]
    #[arg(long, value_name = "M", value_parser = positive)]
    box_length: Option<f64>,
    /// Of a penalty box [the Nao's: 6]
    #[arg(long, value_name = "M", value_parser = positive)]
    box_width: Option<f64>,
    /// Of the centre circle [the Nao's: 2]
    #[arg(long, value_name = "M", value_parser = positive)]
    circle_radius: Option<f64>,
    /// Of the ball [the Nao's: 0.042]
    #[arg(long, value_name = "M", value_parser = positive)]
    ball_radius: Option<f64>,
}

impl Sizes {
    /// The team keeps those sizes of its own pitch that are not given.
    pub fn apply(&self, team: Team) -> Result<Team> {
        let mut pitch = team.pitch();
        for (size, given) in [
            (&mut pitch.length, self.pitch_length),
            (&mut pitch.width, self.pitch_width),
            (&mut pitch.goal_width, self.goal_width),
            (&mut pitch.goal_height, self.goal_height),
            (&mut pitch.box_length, self.box_length),
            (&mut pitch.box_width, self.box_width),
            (&mut pitch.circle_radius, self.circle_radius),
            (&mut pitch.ball_radius, self.ball_radius),
        ] {
            *size = given.unwrap_or(*size);
        }
        ensure!(pitch.goal_width < pitch.width, "the goal must be narrower than the pitch");
        Ok(team.with_pitch(pitch))
    }
}
