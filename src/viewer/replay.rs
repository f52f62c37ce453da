//! An agent on its way through a recording.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use rabona_kinematics::{Joint, RobotType};
use rabona_protocol::Percept;

use crate::agent::Agent;
use crate::net::{Entry, PerceptParser, RecordingReader, checksum};
use crate::team::{AnyBehaviour, Team};

pub struct Replay {
    name: String,
    lines: RecordingReader<Box<dyn Read>>,
    team: Team,
    robot_type: Option<RobotType>,
    agent: Option<Agent<AnyBehaviour>>,
    parser: PerceptParser,
    pub percepts: u64,
    pub replies: u64,
    /// When the agent first answered otherwise than it had.
    pub first_difference: Option<f64>,
}

impl Replay {
    /// `-` is the standard input. Without a type, the recording tells it.
    pub fn open(path: &Path, team: Team, robot_type: Option<RobotType>) -> Result<Self> {
        let name = path.display().to_string();
        let input: Box<dyn Read> = match name.as_str() {
            "-" => Box::new(std::io::stdin()),
            _ => Box::new(File::open(path).with_context(|| format!("cannot read {name}"))?),
        };
        let (lines, parser) = (RecordingReader::new(input), PerceptParser::default());
        Ok(Self {
            name,
            lines,
            team,
            robot_type,
            agent: None,
            parser,
            percepts: 0,
            replies: 0,
            first_difference: None,
        })
    }

    /// There is one from the first percept on.
    pub fn agent(&self) -> Option<&Agent<AnyBehaviour>> {
        self.agent.as_ref()
    }

    /// Reads up to and including the next percept, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool> {
        self.read_percept().with_context(|| format!("{}:{}", self.name, self.lines.number()))
    }

    fn read_percept(&mut self) -> Result<bool> {
        while let Some(line) = self.lines.next()? {
            match line {
                Entry::Team(name) => self.team = self.team.clone().with_name(name),
                Entry::Type(robot_type) => self.robot_type = self.robot_type.or(Some(robot_type)),
                Entry::Percept(message) => {
                    let Some(percept) = self
                        .parser
                        .parse(message)?
                        .filter(|percept| *percept != Percept::default())
                    else {
                        continue;
                    };
                    let likely_type = RobotType::ALL
                        [if percept.angles[Joint::LeftToe].is_some() { 4 } else { 0 }];
                    self.agent
                        .get_or_insert_with(|| {
                            self.team.agent(self.robot_type.unwrap_or(likely_type))
                        })
                        .perceive(&percept);
                    self.percepts += 1;
                    return Ok(true);
                }
                Entry::Reply(recorded) => {
                    let Some(agent) = &mut self.agent else { continue };
                    self.replies += 1;
                    if checksum(&agent.act(), &mut Vec::new()) != recorded {
                        self.first_difference.get_or_insert(agent.world().now());
                    }
                }
                Entry::Blank => {}
            }
        }
        Ok(false)
    }
}
