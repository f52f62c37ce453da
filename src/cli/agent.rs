//! `rabona agent`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::RobotType;
use rabona_protocol::{League, NameError, TeamName, Unum};
use rabona_simulator::Settings;

use crate::cli::options::{GaitChoice, Sizes, TeamFiles};
use crate::env::monitor::runtime;
use crate::net::Client;
use crate::scripting::restart;
use crate::soccer::{Skills, World};
use crate::team::Team;
use crate::util::interrupt;
use crate::util::process::LOOPBACK;
use crate::viewer::RoboViz;

/// How often a whole team's processes are looked after.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug)]
enum Numbers {
    /// This one, or the one that the server chooses.
    One(Option<Unum>),
    All,
}

fn parse_numbers(text: &str) -> Result<Numbers, NameError> {
    if text == "all" { Ok(Numbers::All) } else { Unum::parse_wish(text).map(Numbers::One) }
}

/// Play one robot on a server, or a whole team
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona agent --unum 9
  rabona agent --unum all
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
    /// 1 to 11, 0 for the lowest that is free, or `all` for a process for each; 1 keeps goal, and 9 is the striker
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_numbers, allow_negative_numbers = true)]
    unum: Numbers,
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
        let Numbers::One(unum) = self.unum else {
            ensure!(
                self.joined_file.is_none() && !settings.penalty_shootout,
                "--unum all starts a full team, so it goes with neither --joined-file nor a shoot-out"
            );
            ensure!(
                self.record.is_none_or(|path| path.to_string_lossy().contains("{unum}")),
                "--unum all needs {{unum}} in the name of --record"
            );
            return play_whole_team(League::of(team.robot()).team_size);
        };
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
        let robot_type = self.robot_type.unwrap_or(team.robot_type(unum.unwrap_or(Unum::KEEPER)));
        team.motions().warn(team.played_types().into_iter().chain([robot_type]));
        let client =
            Client::new(self.host, self.port.unwrap_or(League::of(team.robot()).agent_port))
                .with_unum(unum)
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

/// A player's process, which ends when this is dropped.
struct Player {
    number: u8,
    process: Child,
}

impl Drop for Player {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// Runs this command again for each number, until all have ended, one fails, or a signal comes.
fn play_whole_team(size: u8) -> Result<()> {
    interrupt::catch();
    let start = |number: u8| {
        let process = restart()?.args(["--unum", &number.to_string()]).spawn();
        Ok(Player { number, process: process.context("cannot start a player")? })
    };
    let mut players = (1..=size).map(start).collect::<Result<Vec<_>>>()?;
    let mut is_over = false;
    while !std::mem::replace(&mut is_over, true) {
        std::thread::sleep(POLL_INTERVAL);
        for Player { number, process } in &mut players {
            let status = process.try_wait()?;
            // Ctrl-C ends the players too, which is no failure of theirs.
            interrupt::check()?;
            ensure!(status.is_none_or(|it| it.success()), "number {number} has failed; see above");
            is_over &= status.is_some();
        }
    }
    Ok(())
}

/// Tries an unnamed file in the same folder, as `path` itself must not appear yet.
fn check_creatable(path: &Path) -> Result<()> {
    let file =
        std::path::absolute(path).and_then(|path| tempfile::tempfile_in(path.with_file_name("")));
    file.map(drop).with_context(|| format!("cannot create {}", path.display()))
}
