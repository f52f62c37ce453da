//! `rabona agent`

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rabona_kinematics::RobotType;
use rabona_protocol::{League, TeamName, Unum};
use rabona_simulator::Settings;

use crate::cli::options::{GaitChoice, Sizes, TeamFiles};
use crate::env::monitor::runtime;
use crate::net::Client;
use crate::soccer::{Skills, World};
use crate::team::Team;
use crate::util::process::LOOPBACK;
use crate::viewer::RoboViz;

/// A number, or none for the server to choose. The alias keeps clap from taking it for optional.
type RequestedUnum = Option<Unum>;

/// Play one robot on a server
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona agent --unum 9
  rabona agent --host 10.0.0.2 --team Blue --unum 1 --motions my-motions --record keeper.txt")]
pub struct Arguments {
    /// The server, or the proxy
    #[arg(long, value_name = "H", default_value = LOOPBACK)]
    host: String,
    /// Its agent port [default: 3100, or 60000 for the T1]
    #[arg(long, value_name = "P", value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// The team's name [default: the team file's, or Rabona]
    #[arg(long, value_name = "NAME")]
    team: Option<TeamName>,
    /// 1 to 11, or 0 for the lowest that is free; 1 keeps goal, and 9 is the striker
    #[arg(long, value_name = "N", default_value = "0", value_parser = Unum::parse_wish, allow_negative_numbers = true)]
    unum: RequestedUnum,
    /// The robot type: 0 to 4, or t1 [default: the number's in the line-up, and number 1's for --unum 0]
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    #[command(flatten)]
    files: TeamFiles,
    #[command(flatten)]
    gait: GaitChoice,
    /// Record the percepts for `rabona replay`; {unum} in the name becomes the number
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stay in goal, as the keeper of a penalty shoot-out must
    #[arg(long)]
    penalty_goalie: bool,
    /// Play the shoot-out of 2023, in which number 1 keeps goal and any other kicks
    #[arg(long, conflicts_with_all = ["penalty_goalie", "formation"])]
    penalty_shootout: bool,
    /// The port is magmaFatProxy's: send it dash and kick commands, and no motor speeds; it needs --unum
    #[arg(long, conflicts_with_all = ["gait", "motions"])]
    fat_proxy: bool,
    /// Never beam, as some benchmarks demand: stand where the server or the trainer puts the robot
    #[arg(long)]
    no_beam: bool,
    /// Draw beliefs and plans in the RoboViz on this host, which may end in a port
    #[arg(long, value_name = "HOST", num_args = 0..=1, default_missing_value = LOOPBACK)]
    roboviz: Option<String>,
    /// Create this empty file as soon as the robot is on its team, for a script to wait on
    #[arg(long, value_name = "FILE")]
    joined_file: Option<PathBuf>,
    /// Print the numbers of a full team for a script to start, and do not play
    #[arg(long, hide = true)]
    list_numbers: bool,
    #[command(flatten)]
    sizes: Sizes,
}

impl Arguments {
    pub fn run(self, team: Team) -> Result<()> {
        let mut team =
            self.sizes.apply(self.files.read(team)?.with_gait(self.gait.gait).playable_team()?)?;
        let mut settings = Settings::default();
        settings.penalty_shootout = self.penalty_goalie || self.penalty_shootout;
        let refusal =
            || format!("the server of the robot {} has no penalty shoot-out", team.robot());
        settings.check(team.robot()).ok().with_context(refusal)?;
        if self.list_numbers {
            for number in 1..=League::of(team.robot()).team_size {
                say!("{number}");
            }
            return Ok(());
        }
        if let Some(name) = self.team {
            team = team.with_name(name);
        }
        if self.penalty_goalie {
            team = team.as_penalty_keeper();
        } else if self.penalty_shootout {
            team = team.in_shoot_out();
        }
        let mut roboviz = self.roboviz.as_deref().map(RoboViz::at).transpose()?;
        let mut joined_file = self.joined_file;
        joined_file.as_deref().map(check_creatable).transpose()?;
        let observe = |world: &World, skills: &Skills| {
            if let Some(path) = joined_file.take()
                && let Err(error) = File::create(&path)
            {
                tracing::warn!("cannot create {}: {error}", path.display());
            }
            roboviz.iter_mut().for_each(|roboviz| roboviz.draw(world, skills))
        };
        let robot_type =
            self.robot_type.unwrap_or(team.robot_type(self.unum.unwrap_or(Unum::KEEPER)));
        team.motions().warn(team.played_types().into_iter().chain([robot_type]));
        let client =
            Client::new(self.host, self.port.unwrap_or(League::of(team.robot()).agent_port))
                .with_unum(self.unum)
                .with_recording(self.record)
                .with_beams(!self.no_beam)
                .with_fat_proxy(self.fat_proxy);
        let runtime = runtime()?;
        let outcome = runtime.block_on(client.play_observed(&team, robot_type, observe));
        // A name lookup that has timed out may still be running.
        runtime.shutdown_background();
        outcome?;
        tracing::info!("the server has closed the connection");
        Ok(())
    }
}

/// Tries an unnamed file in the same folder, as `path` itself must not appear yet.
fn check_creatable(path: &Path) -> Result<()> {
    let file =
        std::path::absolute(path).and_then(|path| tempfile::tempfile_in(path.with_file_name("")));
    file.map(drop).with_context(|| format!("cannot create {}", path.display()))
}
