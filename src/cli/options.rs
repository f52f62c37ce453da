//! Options that several subcommands share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rabona_protocol::Pitch;
use rabona_simulator::{BallHolding, Settings};

use crate::lab::show::{Controls, Show};
use crate::{Formation, Motions, Tactics, Team};

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or("it must be a number above zero")
}

#[derive(Debug, clap::Args)]
pub struct Jobs {
    /// How many things run at once [default: one on every core]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn start(&self) -> Result<()> {
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, usize::from))
            .build_global()?)
    }
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Watch {
    /// Show it on a page, whose address is printed
    #[arg(long)]
    pub watch: bool,
    /// That page's port [default: any that is free]
    #[arg(long, value_name = "P", default_value_t, hide_default_value = true, requires = "watch")]
    pub watch_port: u16,
}

impl Watch {
    pub fn add_to(&self, show: Show, controls: Controls) -> Result<Show> {
        if self.watch { show.watched(controls, self.watch_port) } else { Ok(show) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Gait {
    /// The generator with the parameters of walk.toml, and the keyframe kick
    Ik,
    /// The learned skills
    Learned,
}

#[derive(Debug, clap::Args)]
pub struct GaitChoice {
    /// What walks and kicks [default: the learned skills, in a type that has them]
    #[arg(long)]
    pub gait: Option<Gait>,
}

impl GaitChoice {
    pub fn apply(&self, team: Team) -> Team {
        let motions = team.motions().clone();
        team.with_motions(if self.gait == Some(Gait::Ik) {
            motions.with_ik_gait()
        } else {
            motions
        })
    }
}

#[derive(Debug, clap::Args)]
pub struct MotionFolder {
    /// Play the motions in this folder in place of the shipped ones
    #[arg(long, value_name = "DIR")]
    pub motions: Option<PathBuf>,
}

impl MotionFolder {
    pub fn read(&self, team: &Team) -> Result<Motions> {
        Ok(team.motions().clone().with_folders(self.motions.as_deref())?)
    }
}

/// What users can change about the team without a rebuild.
#[derive(Debug, clap::Args)]
pub struct TeamFiles {
    #[command(flatten)]
    pub motions: MotionFolder,
    /// Play Rabona's tactics in this formation; formation.toml is the default
    #[arg(long, value_name = "FILE")]
    pub formation: Option<PathBuf>,
}

impl TeamFiles {
    pub fn apply(&self, team: Team) -> Result<Team> {
        let motions = self.motions.read(&team)?;
        let team = match &self.formation {
            Some(path) => team.with_behaviour(Tactics::new(Formation::read(path)?)),
            None => team,
        };
        Ok(team.with_motions(motions))
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Sizes, in metres, for a server with another pitch")]
pub struct Sizes {
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.length)]
    pitch_length: f64,
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.width)]
    pitch_width: f64,
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.goal_width)]
    goal_width: f64,
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.goal_height)]
    goal_height: f64,
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.box_length)]
    box_length: f64,
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.box_width)]
    box_width: f64,
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.circle_radius)]
    circle_radius: f64,
    #[arg(long, value_name = "M", value_parser = positive, default_value_t = Pitch::LEAGUE.ball_radius)]
    ball_radius: f64,
}

impl Sizes {
    /// Leaves a team its own pitch unless a size is given.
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

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The twin")]
pub struct TwinOptions {
    /// Decides all noise
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    /// Only the trainer changes the play mode, and nothing is a foul
    #[arg(long)]
    no_referee: bool,
    /// No noise in vision and beams
    #[arg(long)]
    no_noise: bool,
    /// Add mypos, myorien and ballpos to vision
    #[arg(long)]
    exact_positions: bool,
    /// The server's PenaltyShootout mode
    #[arg(long)]
    penalty_shootout: bool,
    /// Call the ball-holding foul of rcssserver3d 0.7.6
    #[arg(long)]
    ball_holding: bool,
}

impl TwinOptions {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.seed, settings.referee, settings.noise) =
            (self.seed, !self.no_referee, !self.no_noise);
        (settings.exact_positions, settings.penalty_shootout) =
            (self.exact_positions, self.penalty_shootout);
        settings.ball_holding = self.ball_holding.then(BallHolding::default);
        settings
    }

    /// Whether anything but the seed has been set.
    pub fn changes_rules(&self) -> bool {
        self.no_referee
            || self.no_noise
            || self.exact_positions
            || self.penalty_shootout
            || self.ball_holding
    }
}
