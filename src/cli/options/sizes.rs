//! The sizes of the pitch.

use anyhow::{Result, ensure};
use rabona_protocol::Pitch;

use super::limits::positive;
use crate::team::Team;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Sizes, in metres, for a server with another pitch")]
pub struct Sizes {
    /// From goal line to goal line
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.length)]
    pitch_length: f64,
    /// From sideline to sideline
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.width)]
    pitch_width: f64,
    /// Between the posts
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.goal_width)]
    goal_width: f64,
    /// Of the posts
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.goal_height)]
    goal_height: f64,
    /// How far a penalty box reaches into the pitch
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.box_length)]
    box_length: f64,
    /// Of a penalty box
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.box_width)]
    box_width: f64,
    /// Of the centre circle
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.circle_radius)]
    circle_radius: f64,
    /// Of the ball
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.ball_radius)]
    ball_radius: f64,
}

impl Sizes {
    /// The team keeps its own pitch unless a size differs from the league's.
    pub fn apply(&self, team: Team) -> Result<Team> {
        ensure!(self.goal_width < self.pitch_width, "the goal must be narrower than the pitch");
        let mut pitch = Pitch::LEAGUE;
        (pitch.length, pitch.width) = (self.pitch_length, self.pitch_width);
        (pitch.goal_width, pitch.goal_height) = (self.goal_width, self.goal_height);
        (pitch.box_length, pitch.box_width) = (self.box_length, self.box_width);
        (pitch.circle_radius, pitch.ball_radius) = (self.circle_radius, self.ball_radius);
        Ok(if pitch == Pitch::LEAGUE { team } else { team.with_pitch(pitch) })
    }
}
