//! `rabona replay`

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rabona_kinematics::RobotType;

use super::options::{Sizes, TeamFiles, Watch};
use crate::team::Team;
use crate::viewer::games::open_game;
use crate::viewer::recording::{self, Recording};
use crate::viewer::replay::Replay;
use crate::viewer::{self, logs};
use crate::world::World;

/// Watch or export a recording or a server's log, or feed percepts through the agent again
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona replay my-match --watch
  rabona replay sparkmonitor.log.gz --watch
  rabona replay my-match --export sparkmonitor.log
  xzcat percepts.txt.xz | rabona replay - --csv --type 4 > beliefs.csv")]
pub struct Arguments {
    /// What `agent --record` wrote, or a file with one percept a line; - is the standard input.
    /// With --watch or --export also a folder of those, what `match --record` wrote, or a
    /// server's log. A file may be packed as .gz, .bz2, .zip, .tar.gz or .tar.bz2
    path: PathBuf,
    /// Print what the agent believed after each percept, in its team's frame
    #[arg(long, conflicts_with = "watch")]
    csv: bool,
    /// Write the game as a server's log, for RoboViz; packed if FILE ends in .gz or .bz2
    #[arg(long, value_name = "FILE", conflicts_with_all = ["watch", "csv", "robot_type"])]
    export: Option<PathBuf>,
    /// The robot type, 0 to 4 [default: the recording's; else 4 with toes, and 0 without]
    #[arg(long = "type", value_name = "T", conflicts_with = "watch")]
    robot_type: Option<RobotType>,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    files: TeamFiles,
    #[command(flatten)]
    sizes: Sizes,
}

impl Arguments {
    pub fn run(self, team: Team) -> Result<()> {
        let team = self.sizes.apply(self.files.apply(team)?)?;
        if self.watch.watch {
            return viewer::replay(&self.path, &team, self.watch.watch_port);
        } else if let Some(file) = &self.export {
            return export(&self.path, &team, file);
        }
        ensure!(!self.path.is_dir(), "{} is a folder; open it with --watch", self.path.display());
        let mut replay = Replay::open(&self.path, team, self.robot_type)?;
        let mut out = BufWriter::new(std::io::stdout().lock());
        while replay.advance()? {
            if self.csv && replay.percepts == 1 {
                writeln!(out, "time,x,y,z,heading_deg,ball_x,ball_y,posture")?;
            }
            if let Some(agent) = replay.agent().filter(|_| self.csv) {
                write_row(&mut out, agent.world())?;
            }
        }
        ensure!(replay.percepts > 0, "{} holds no percept", self.path.display());
        if !self.csv {
            summarise(&mut out, &replay)?;
        }
        Ok(out.flush()?)
    }
}

fn export(path: &Path, team: &Team, file: &Path) -> Result<()> {
    if let Some(game) = recording::find(path).first().filter(|_| !Recording::is_in(path)) {
        anyhow::bail!(
            "{} holds a series; name one game, such as {}",
            path.display(),
            game.display()
        );
    }
    let recording = open_game(path, team)?;
    let snapshots = recording.snapshots().filter_map(|snapshot| {
        snapshot.inspect_err(|error| tracing::warn!("{error:#}; that part is left out")).ok()
    });
    let frames = logs::export(snapshots, file)?;
    if recording.is_cut_short() {
        tracing::warn!("the recording is cut short, and so is the log");
    }
    Ok(writeln!(std::io::stdout(), "Wrote {frames} frames to {}", file.display())?)
}

fn summarise(out: &mut impl Write, replay: &Replay) -> std::io::Result<()> {
    let Some(world) = replay.agent().map(|agent| agent.world()) else { return Ok(()) };
    let (game, position) = (world.game(), world.pose().position);
    writeln!(
        out,
        "{} percepts of a type {} robot on the {}, until {:.2} s",
        replay.percepts,
        world.robot_type(),
        game.side(),
        world.now()
    )?;
    let place = match world.is_localised() {
        true => format!("at ({:.2}, {:.2})", position.x(), position.y()),
        false => "and not localised".to_owned(),
    };
    let (posture, ours, theirs) = (world.posture(), game.our_goals(), game.their_goals());
    writeln!(out, "It ends {posture} {place}, with the score at {ours}:{theirs}")?;
    match replay.first_difference {
        Some(time) => {
            writeln!(out, "Its replies differ from the recorded ones, first at {time:.2} s")
        }
        None if replay.replies > 0 => {
            writeln!(out, "All {} replies are the same as the recorded ones", replay.replies)
        }
        None => Ok(()),
    }
}

/// The robot's cells are empty while it is not localised, and the ball's until it has been seen.
fn write_row(out: &mut impl Write, world: &World) -> std::io::Result<()> {
    write!(out, "{:.2},", world.now())?;
    if world.is_localised() {
        let (torso, heading) = (world.torso().origin(), world.pose().heading.to_degrees());
        write!(out, "{:.4},{:.4},{:.4},{heading:.2},", torso.x(), torso.y(), torso.z())?;
    } else {
        write!(out, ",,,,")?;
    }
    if world.ball().age().is_finite() {
        let ball = world.ball().position();
        write!(out, "{:.4},{:.4},", ball.x(), ball.y())?;
    } else {
        write!(out, ",,")?;
    }
    writeln!(out, "{}", world.posture())
}
