//! `rabona replay`

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rabona_kinematics::RobotType;

use super::options::{Sizes, TeamFiles, Watch};
use crate::soccer::World;
use crate::team::Team;
use crate::util::files::quoted;
use crate::viewer;
use crate::viewer::export::{self, ensure_exportable};
use crate::viewer::logs::{LogFile, LogKind};
use crate::viewer::recording::{self, Recording};
use crate::viewer::replay::Replay;

/// Watch or export a recording or a server's log, or feed percepts through the agent again
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona replay my-match --watch
  rabona replay sparkmonitor.log.gz --watch
  rabona replay my-match --export sparkmonitor.log
  xzcat percepts.txt.xz | rabona replay - --csv --type 4 > beliefs.csv")]
pub struct Arguments {
    /// What `agent --record` wrote, or a file with one percept a line; - is the standard input.
    /// With --watch or --export also a folder of those, what `match --record` wrote, a server's
    /// log, or a .rpl3d or .replay. A file may be packed as .gz, .bz2, .zip, .tar.gz or .tar.bz2
    path: PathBuf,
    /// Print what the agent believed after each percept, in its team's frame
    #[arg(long, conflicts_with_all = ["watch", "watch_port"])]
    csv: bool,
    /// Write the game as a server's log, for RoboViz; packed if FILE ends in .gz or .bz2
    #[arg(long, value_name = "FILE", conflicts_with_all = ["watch", "watch_port", "csv", "robot_type"])]
    export: Option<PathBuf>,
    /// The robot type, 0 to 4 [default: the recording's; else 4 with toes, and 0 without]
    #[arg(long = "type", value_name = "T", conflicts_with_all = ["watch", "watch_port"])]
    robot_type: Option<RobotType>,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    files: TeamFiles,
    #[command(flatten)]
    sizes: Option<Sizes>,
}

impl Arguments {
    pub fn run(self, team: Team) -> Result<()> {
        self.export.as_deref().map_or(Ok(()), ensure_exportable)?;
        let team = self.files.read(team)?.playable_team()?;
        let team = match &self.sizes {
            Some(sizes) => sizes.apply(team)?,
            None => team,
        };
        if self.watch.watch || self.export.is_some() {
            self.refuse_idle_flags(|| Content::of(&self.path))?;
            return match &self.export {
                Some(file) => export(&self.path, &team, file),
                None => viewer::replay(&self.path, &team, self.watch.watch_port),
            };
        }
        ensure!(!self.path.is_dir(), "{} is a folder; open it with --watch", self.path.display());
        let mut replay = Replay::open(&self.path, team, self.robot_type)?;
        let mut out = BufWriter::new(std::io::stdout().lock());
        while replay.advance()? {
            if replay.percepts == 1 {
                let content =
                    if replay.is_recording { Content::Replies } else { Content::Percepts };
                self.refuse_idle_flags(|| Ok(content))?;
            }
            if self.csv && replay.percepts == 1 {
                writeln!(out, "time,x,y,z,heading_deg,ball_x,ball_y,posture")?;
            }
            if let Some(agent) = replay.agent().filter(|_| self.csv) {
                write_row(&mut out, agent.world())?;
            }
        }
        ensure!(replay.percepts > 0, "{} holds no percept", self.path.display());
        if self.csv {
            replies(&replay).inspect(|verdict| tracing::info!("{verdict}"));
        } else {
            summarise(&mut out, &replay)?;
        }
        replay.flaws().iter().for_each(|flaw| tracing::warn!("{flaw}"));
        Ok(out.flush()?)
    }

    /// Refuses the flags that set up an agent, if they have nothing to act on.
    fn refuse_idle_flags(&self, content: impl FnOnce() -> Result<Content>) -> Result<()> {
        let size = self.sizes.as_ref().map(|_| "a size such as --pitch-length");
        let Some(flag) = self.files.given().last().or(size) else { return Ok(()) };
        let cause = match (content()?, flag) {
            (Content::Poses, _) => "it is shown as it was played, on its own pitch",
            (Content::Percepts, "--motions" | "--formation") => {
                "a plain list of percepts has no replies to repeat"
            }
            (Content::Replies, "--motions" | "--formation" | "--team-file")
                if self.export.is_some() =>
            {
                "--export writes what the agents believed, which follows from their percepts alone"
            }
            _ => return Ok(()),
        };
        bail!("{flag} has no effect on {}: {cause}", self.path.display())
    }
}

/// How much of an agent a file lets run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    /// Nothing: it is a game's recording or log.
    Poses,
    /// Its estimators, which know their team mates by the team's name.
    Percepts,
    /// Its behaviour and its skills too.
    Replies,
}

impl Content {
    fn of(path: &Path) -> Result<Self> {
        if !recording::find(path).is_empty() {
            return Ok(Self::Poses);
        }
        let of_file = |log: &LogFile| match log.kind() {
            Some(LogKind::Percepts) if log.is_recording() => Self::Replies,
            Some(LogKind::Percepts) => Self::Percepts,
            _ => Self::Poses,
        };
        Ok(LogFile::open_game(path)?.iter().map(of_file).fold(Self::Poses, Ord::max))
    }
}

fn export(path: &Path, team: &Team, file: &Path) -> Result<()> {
    if let Some(game) = recording::find(path).first().filter(|_| !Recording::is_in(path)) {
        bail!("{} holds a series; name one game, such as {}", path.display(), quoted(game));
    }
    let frames = export::export(path, team, file)?;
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
    replies(replay).map_or(Ok(()), |verdict| writeln!(out, "{verdict}"))
}

/// Whether they are the recorded ones, if the file has any.
fn replies(replay: &Replay) -> Option<String> {
    (replay.replies > 0).then(|| match replay.first_difference {
        Some(time) => format!("Its replies differ from the recorded ones, first at {time:.2} s"),
        None => format!("All {} replies are the same as the recorded ones", replay.replies),
    })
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
