//! `rabona replay`

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rabona_kinematics::RobotType;

use super::options::{Sizes, TeamFiles, Watch};
use crate::team::Team;
use crate::viewer;
use crate::viewer::replay::Replay;
use crate::world::World;

/// Watch a recording, or feed one through the agent again
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona replay my-match --watch
  rabona replay sparkmonitor.log --watch
  xzcat percepts.txt.xz | rabona replay - --csv --type 4 > beliefs.csv")]
pub struct Arguments {
    /// What `agent --record` wrote, or a file with one percept a line; - is the standard input.
    /// With --watch also a folder of those, what `match --record` wrote, or a server's log
    path: PathBuf,
    /// Print what the agent believed after each percept, in its team's frame
    #[arg(long, conflicts_with = "watch")]
    csv: bool,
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
    writeln!(
        out,
        "It ends {} at ({:.2}, {:.2}), with the score at {}:{}",
        world.posture(),
        position.x(),
        position.y(),
        game.our_goals(),
        game.their_goals()
    )?;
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

fn write_row(out: &mut impl Write, world: &World) -> std::io::Result<()> {
    let (torso, heading, ball) =
        (world.torso().origin(), world.pose().heading.to_degrees(), world.ball().position());
    let (time, posture) = (world.now(), world.posture());
    writeln!(
        out,
        "{time:.2},{:.4},{:.4},{:.4},{heading:.2},{:.4},{:.4},{posture}",
        torso.x(),
        torso.y(),
        torso.z(),
        ball.x(),
        ball.y()
    )
}
