//! `rabona motion play`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rabona_kinematics::RobotType;
use serde_json::json;

use crate::cli::options::{MotionFolder, Watch};
use crate::document::unknown;
use crate::env::arena::open_arena;
use crate::motion::Motion;
use crate::motion_tools::film::write_film;
use crate::motion_tools::play::{Performance, Start, perform};
use crate::team::Team;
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
    /// The posture to start from [default: that of a get-up's name, or standing]
    #[arg(long, value_name = "POSTURE", alias = "posture", ignore_case = true)]
    from: Option<Start>,
    /// The robot type, 0 to 4
    #[arg(long = "type", value_name = "T", default_value_t)]
    robot_type: RobotType,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    #[command(flatten)]
    motions: MotionFolder,
    /// Play on the server that this command starts, with {agent_port} and {monitor_port} filled in
    #[arg(long, value_name = "COMMAND")]
    server: Option<String>,
    /// Draw a film strip into this PNG file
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
        let repertoire = self.motions.read(team)?.of(self.robot_type).clone();
        let (path, name) = (Path::new(&self.motion), self.motion.to_lowercase().replace('-', "_"));
        let motion = match path.is_file() || path.extension().is_some() {
            true => Arc::new(Motion::read(path)?),
            false => {
                let missing = || {
                    anyhow!(unknown(
                        "motion",
                        &self.motion,
                        repertoire.keyframed.keys().map(String::as_str)
                    ))
                };
                repertoire
                    .motion(&self.motion.to_lowercase())
                    .or(repertoire.motion(&name))
                    .ok_or_else(missing)?
                    .clone()
            }
        };
        let side = if self.mirror { Start::Right } else { Start::Left };
        let usual = [("up_front", Start::Front), ("up_back", Start::Back), ("up_side", side)];
        let start = self
            .from
            .or(usual.into_iter().find_map(|(part, start)| name.contains(part).then_some(start)));
        let start = start.unwrap_or(Start::Standing);
        let mut arena = open_arena(self.server.as_deref(), repertoire, 0)?;
        let performance = perform(arena.as_mut(), &motion, self.mirror, start)?;
        if let Some(path) = &self.film {
            write_film(path, self.robot_type.model(), &performance)?;
        }

        self.report(&motion, &performance)?;
        if self.watch.watch {
            // A motion is over before a browser has opened, so it is played again until Ctrl-C.
            let controls = Controls { pause: self.server.is_none(), ..Controls::TRIAL };
            let mut watched =
                Watched { arena, show: &mut self.watch.add_to(Telemetry::default(), controls)? };
            loop {
                perform(&mut watched, &motion, self.mirror, start)?;
            }
        }
        Ok(())
    }

    fn report(&self, motion: &Motion, performance: &Performance) -> Result<()> {
        let (first, last) = performance
            .stills
            .first()
            .zip(performance.stills.last())
            .context("nothing was played")?;
        let (torso, posture) = (last.truth.torso, performance.posture);
        let (height, tilt) =
            (torso.origin().z(), torso.uprightness().clamp(-1.0, 1.0).acos().to_degrees());
        let (moved, ball) = (
            torso.origin().xy().distance(first.truth.torso.origin().xy()),
            last.truth.ball.distance(first.truth.ball),
        );
        let collision = performance
            .stills
            .iter()
            .find(|still| still.truth.has_self_collision)
            .map(|still| rounded(still.seconds, 2));
        if self.json {
            let [seconds, height, tilt, moved, ball] =
                [motion.seconds(), height, tilt, moved, ball].map(|value| rounded(value, 3));
            let posture = posture.to_string();
            say!(
                "{}",
                json!({ "seconds": seconds, "posture": posture, "height_m": height, "tilt_deg": tilt, "moved_m": moved, "ball_moved_m": ball, "self_collision_at_s": collision })
            );
            return Ok(());
        }
        say!(
            "Played for {:.2} s on the {}. A second later:\n",
            motion.seconds(),
            if self.server.is_some() { "server" } else { "twin" }
        );
        say!(
            "posture         {posture}\ntorso height    {height:.2} m\ntorso tilt      {tilt:.0} deg\nmoved           {moved:.2} m"
        );
        say!(
            "ball moved      {ball:.2} m\nself-collision  {}",
            collision.map_or("none".to_owned(), |seconds| format!("at {seconds} s"))
        );
        Ok(())
    }
}
