//! `rabona replay`

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::{Joint, RobotType};
use rabona_protocol::Percept;

use super::options::{Sizes, TeamFiles};
use crate::net::{Line, Lines, Skipped, checksum};
use crate::{Agent, AnyBehaviour, Team, World};

/// Feed a recording through the agent again
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona replay striker.txt
  xzcat percepts.txt.xz | rabona replay - --csv --type 4 > beliefs.csv")]
pub struct Arguments {
    /// What `agent --record` wrote, or a file with one percept a line; - is the standard input
    file: PathBuf,
    /// Print what the agent believed after each percept, in its team's frame
    #[arg(long)]
    csv: bool,
    /// The robot type, 0 to 4 [default: the recording's; else 4 with toes, and 0 without]
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    #[command(flatten)]
    files: TeamFiles,
    #[command(flatten)]
    sizes: Sizes,
}

/// An agent on its way through a recording.
struct Replay {
    team: Team,
    robot_type: Option<RobotType>,
    agent: Option<Agent<AnyBehaviour>>,
    skipped: Skipped,
    percepts: u64,
    replies: u64,
    /// When the agent first answered otherwise than it had.
    first_difference: Option<f64>,
}

impl Arguments {
    pub fn run(self, team: Team) -> Result<()> {
        let name = self.file.display();
        let input: Box<dyn Read> = match self.file.as_os_str() == "-" {
            true => Box::new(std::io::stdin()),
            false => {
                Box::new(File::open(&self.file).with_context(|| format!("cannot read {name}"))?)
            }
        };
        let team = self.sizes.apply(self.files.apply(team)?)?;
        let mut replay = Replay {
            team,
            robot_type: self.robot_type,
            agent: None,
            skipped: Skipped::default(),
            percepts: 0,
            replies: 0,
            first_difference: None,
        };
        let (mut lines, mut out) = (Lines::new(input), BufWriter::new(std::io::stdout().lock()));
        loop {
            let before = replay.percepts;
            let step = lines.next().and_then(|line| line.map(|line| replay.take(line)).transpose());
            if step.with_context(|| format!("{name}:{}", lines.number()))?.is_none() {
                break;
            }
            if let Some(agent) =
                replay.agent.as_ref().filter(|_| self.csv && replay.percepts > before)
            {
                if before == 0 {
                    writeln!(out, "time,x,y,z,heading_deg,ball_x,ball_y,posture")?;
                }
                write_row(&mut out, agent.world())?;
            }
        }
        ensure!(replay.percepts > 0, "{name} holds no percept");
        if !self.csv {
            replay.summarise(&mut out)?;
        }
        Ok(out.flush()?)
    }
}

impl Replay {
    fn take(&mut self, line: Line<'_>) -> Result<()> {
        match line {
            Line::Team(name) => self.team = self.team.clone().with_name(name),
            Line::Type(robot_type) => self.robot_type = self.robot_type.or(Some(robot_type)),
            Line::Percept(message) => {
                if let Some(percept) =
                    self.skipped.parse(message)?.filter(|percept| *percept != Percept::default())
                {
                    let likely_type = || {
                        RobotType::ALL[if percept.angles[Joint::LeftToe].is_some() { 4 } else { 0 }]
                    };
                    self.agent
                        .get_or_insert_with(|| {
                            self.team.agent(self.robot_type.unwrap_or_else(likely_type))
                        })
                        .perceive(&percept);
                    self.percepts += 1;
                }
            }
            Line::Reply(recorded) => {
                let Some(agent) = &mut self.agent else { return Ok(()) };
                self.replies += 1;
                if checksum(&agent.act(), &mut Vec::new()) != recorded {
                    self.first_difference.get_or_insert(agent.world().now());
                }
            }
            Line::Blank => {}
        }
        Ok(())
    }

    fn summarise(&self, out: &mut impl Write) -> std::io::Result<()> {
        let Some(world) = self.agent.as_ref().map(Agent::world) else { return Ok(()) };
        let (game, position) = (world.game(), world.pose().position);
        writeln!(
            out,
            "{} percepts of a type {} robot on the {}, until {:.2} s",
            self.percepts,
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
        match self.first_difference {
            Some(time) => {
                writeln!(out, "Its replies differ from the recorded ones, first at {time:.2} s")
            }
            None if self.replies > 0 => {
                writeln!(out, "All {} replies are the same as the recorded ones", self.replies)
            }
            None => Ok(()),
        }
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
