//! `rabona motion play`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rabona_kinematics::RobotType;
use serde::Serialize;

use super::selection::{choose_type, setup};
use crate::cli::options::{MotionFolder, RulesChoice, Watch};
use crate::document::{Place, read_text, unknown};
use crate::env::posture_start::Start;
use crate::launch;
use crate::library::motion_name;
use crate::motion::Motion;
use crate::motion_tools::film::write_film;
use crate::motion_tools::play::{Rollout, play, start_of};
use crate::skills::Repertoire;
use crate::team::Team;
use crate::util::picture::ensure_new_png;
use crate::util::statistics::rounded;
use crate::viewer::{Controls, Telemetry, Watched};

/// Play a motion once, and report how it ended
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona motion play get_up_back --from back --film back.png
  rabona motion play my-kick.toml --type 4 --mirror")]
pub struct Arguments {
    /// A motion's name, or a file
    motion: String,
    /// The posture to start from [default: the file's `posture`, that of a get-up's name, or standing]
    #[arg(long, value_name = "POSTURE", ignore_case = true)]
    from: Option<Start>,
    /// The robot type [default: that of a file's folder, or the robot's first]
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    #[command(flatten)]
    motions: MotionFolder,
    /// Play on the server that this command starts, with {agent_port} and {monitor_port} filled in
    #[arg(long, value_name = "COMMAND", conflicts_with = "rules")]
    server: Option<String>,
    #[command(flatten)]
    rules: RulesChoice,
    /// Draw a film strip into this new PNG file
    #[arg(long, value_name = "FILE")]
    film: Option<PathBuf>,
    #[command(flatten)]
    watch: Watch,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        self.film.as_deref().map_or(Ok(()), ensure_new_png)?;
        let path = Path::new(&self.motion);
        let is_file = path.is_file() || path.extension().is_some();
        let robot_type = choose_type(team, self.robot_type, is_file.then_some(path))?;
        let setup = setup(&self.motions.read(team)?, robot_type, self.rules)?;
        let motions = &setup.repertoire;
        let motion = if is_file { read(path, motions)?.into() } else { self.find(motions)? };
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let start = self.from.unwrap_or(start_of(&name, &motion, self.mirror));

        let mut sim = launch::open(self.server.as_deref(), &setup, 0)?;
        let rollout = play(sim.as_mut(), &motion, self.mirror, start)?;
        if let Some(path) = &self.film {
            write_film(path, robot_type, &rollout)?;
        }
        let mut summary = Summary::new(&motion, &rollout);
        self.print(&summary)?;
        if !self.watch.watch {
            return Ok(());
        }
        // A motion is over before a browser has opened, so it is played again until Ctrl-C.
        let controls = Controls { pause: self.server.is_none(), ..Controls::TRIAL };
        let mut watched =
            Watched { sim, telemetry: &mut self.watch.add_to(Telemetry::default(), controls)? };
        let title =
            format!("{name}{}, type {robot_type}", if self.mirror { ", mirrored" } else { "" });
        loop {
            watched.telemetry.set_caption(&title, &summary.caption());
            summary = Summary::new(&motion, &play(&mut watched, &motion, self.mirror, start)?);
        }
    }

    fn find(&self, repertoire: &Repertoire) -> Result<Arc<Motion>> {
        let name = self.motion.to_lowercase();
        let motion = repertoire.motion(&name).or(repertoire.motion(&name.replace('-', "_")));
        let known = repertoire.keyframed.keys().map(String::as_str);
        motion.cloned().with_context(|| unknown("motion", &self.motion, known))
    }

    fn print(&self, summary: &Summary) -> Result<()> {
        if self.json {
            say!("{}", serde_json::to_string(summary)?);
            return Ok(());
        }
        let place = if self.server.is_some() { "server" } else { "twin" };
        let collision = summary.self_collision_at_s.map(|seconds| format!("at {seconds} s"));
        say!("Played for {:.2} s on the {place}. A second later:\n", summary.seconds);
        say!("posture         {}", summary.posture);
        say!("torso height    {:.2} m", summary.height_m);
        say!("torso tilt      {:.0} deg", summary.tilt_deg);
        say!("moved           {:.2} m", summary.moved_m);
        say!("ball moved      {:.2} m", summary.ball_moved_m);
        say!("self-collision  {}", collision.as_deref().unwrap_or("none"));
        Ok(())
    }
}

/// A file as it would play among these motions.
fn read(path: &Path, repertoire: &Repertoire) -> Result<Motion> {
    let approach = motion_name(path).and_then(|name| repertoire.motion(&name)?.approach);
    Ok(Motion::parse_in_place_of(
        &Place::file(path.display()),
        &read_text(path)?,
        Some(repertoire.robot_type().robot()),
        approach,
    )?)
}

/// How a motion ended. The fields' names are the keys of `--json`.
#[derive(Debug, Serialize)]
struct Summary {
    seconds: f64,
    posture: String,
    height_m: f64,
    tilt_deg: f64,
    moved_m: f64,
    ball_moved_m: f64,
    self_collision_at_s: Option<f64>,
}

impl Summary {
    fn new(motion: &Motion, Rollout { samples, posture, .. }: &Rollout) -> Self {
        let (first, last) = (samples[0].truth, samples[samples.len() - 1].truth);
        let collision = samples.iter().find(|sample| sample.truth.has_self_collision);
        Self {
            seconds: rounded(motion.seconds(), 3),
            posture: posture.to_string(),
            height_m: rounded(last.torso.origin().z(), 3),
            tilt_deg: rounded(last.torso.uprightness().clamp(-1.0, 1.0).acos().to_degrees(), 3),
            moved_m: rounded(last.torso.origin().xy().distance(first.torso.origin().xy()), 3),
            ball_moved_m: rounded(last.ball.distance(first.ball), 3),
            self_collision_at_s: collision.map(|sample| rounded(sample.seconds, 2)),
        }
    }

    fn caption(&self) -> String {
        let mut caption = format!("{:.2} s; ends in posture: {}", self.seconds, self.posture);
        if self.ball_moved_m > 0.01 {
            caption += &format!("; the ball is {:.1} m away a second later", self.ball_moved_m);
        }
        if let Some(seconds) = self.self_collision_at_s {
            caption += &format!("; self-collision at {seconds} s");
        }
        caption
    }
}
