//! Feeds an agent's recording through a new agent.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::RobotType;
use rabona_protocol::{SyntaxError, Unum};

use super::logs::{LogFile, LogKind};
use crate::agent::Agent;
use crate::body::{Body, Executor};
use crate::net::{Entry, PerceptParser, RecordingReader, checksum};
use crate::robots::with_body;
use crate::soccer::BoxedBehaviour;
use crate::team::Team;

/// An agent of any robot, fed with text.
trait Replayed {
    fn view(&self) -> &Agent<BoxedBehaviour, dyn Executor>;

    /// Says whether the message was a percept, or none if it is garbled.
    fn read(
        &mut self,
        parser: &mut PerceptParser,
        message: &[u8],
    ) -> Result<Option<bool>, SyntaxError>;

    /// The checksum of its reply.
    fn reply(&mut self) -> u32;
}

impl<R: Body> Replayed for Agent<BoxedBehaviour, R> {
    fn view(&self) -> &Agent<BoxedBehaviour, dyn Executor> {
        self
    }

    fn read(
        &mut self,
        parser: &mut PerceptParser,
        message: &[u8],
    ) -> Result<Option<bool>, SyntaxError> {
        let Some(percept) = parser.parse::<R>(message)? else { return Ok(None) };
        let is_percept = percept != Default::default();
        if is_percept {
            self.perceive(&percept);
        }
        Ok(Some(is_percept))
    }

    fn reply(&mut self) -> u32 {
        checksum::<R>(&self.act(), &mut Vec::new())
    }
}

pub struct Replay {
    name: String,
    lines: RecordingReader<Box<dyn Read>>,
    team: Team,
    robot_type: Option<RobotType>,
    unum: Option<Unum>,
    uses_fat_proxy: bool,
    may_beam: bool,
    agent: Option<Box<dyn Replayed>>,
    parser: PerceptParser,
    pub percepts: u64,
    localised_percepts: u64,
    pub replies: u64,
    /// The time of the first reply that differs from the recorded one.
    pub first_difference: Option<f64>,
    /// Whether `agent --record` wrote it. A plain list of percepts has no replies to repeat.
    pub is_recording: bool,
    garbled_percepts: u64,
    is_packing_cut: bool,
}

impl Replay {
    /// `-` is the standard input. Without a type, the recording tells it.
    pub fn open(path: &Path, team: Team, robot_type: Option<RobotType>) -> Result<Self> {
        if path == "-" {
            return Ok(Self::of_stream(path, Box::new(std::io::stdin()), team, robot_type));
        }
        let log = LogFile::open(path)?;
        ensure!(
            log.kind() != Some(LogKind::Server),
            "{} is a game's log, which holds no percept; open it with --watch",
            path.display()
        );
        Ok(Self::new(log, team, robot_type))
    }

    pub fn new(log: LogFile, team: Team, robot_type: Option<RobotType>) -> Self {
        let (path, is_packing_cut) = (log.path.clone(), log.is_packing_cut);
        Self { is_packing_cut, ..Self::of_stream(&path, Box::new(log), team, robot_type) }
    }

    fn of_stream(
        path: &Path,
        text: Box<dyn Read>,
        team: Team,
        robot_type: Option<RobotType>,
    ) -> Self {
        Self {
            name: path.display().to_string(),
            lines: RecordingReader::new(text),
            team,
            robot_type,
            unum: None,
            uses_fat_proxy: false,
            may_beam: true,
            agent: None,
            parser: PerceptParser::default(),
            percepts: 0,
            localised_percepts: 0,
            replies: 0,
            first_difference: None,
            is_recording: false,
            garbled_percepts: 0,
            is_packing_cut: false,
        }
    }

    /// `None` before the first percept.
    pub fn agent(&self) -> Option<&Agent<BoxedBehaviour, dyn Executor>> {
        self.agent.as_ref().map(|agent| agent.view())
    }

    /// What is missing from the part that has been read, in words.
    pub fn flaws(&self) -> Vec<String> {
        let Self { name, garbled_percepts, .. } = self;
        let is_cut_short = self.is_packing_cut || self.lines.is_cut_short();
        let garbled = (*garbled_percepts > 0)
            .then(|| format!("{garbled_percepts} of the percepts in {name} cannot be read"));
        garbled.into_iter().chain(is_cut_short.then(|| format!("{name} is cut short"))).collect()
    }

    /// Reads up to and including the next percept, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool> {
        let outcome = self.read_percept();
        let has_percept =
            outcome.with_context(|| format!("{}:{}", self.name, self.lines.line_number()))?;
        let Some(world) = self.agent.as_ref().map(|it| it.view().world()) else {
            return Ok(has_percept);
        };
        if has_percept {
            self.localised_percepts += u64::from(world.is_localised());
        } else if 2 * self.localised_percepts < self.percepts {
            tracing::warn!(
                "{}: the robot was localised in only {} of {} percepts; if its pitch was not \
                 {} by {} m, give --pitch-length, --pitch-width and the other sizes",
                self.name,
                self.localised_percepts,
                self.percepts,
                world.pitch().length,
                world.pitch().width
            );
        }
        Ok(has_percept)
    }

    fn read_percept(&mut self) -> Result<bool> {
        while let Some(line) = self.lines.next()? {
            match line {
                Entry::Team(name) => {
                    (self.team, self.is_recording) = (self.team.clone().with_name(name), true);
                }
                Entry::Type(recorded) => {
                    let (robot, asked) =
                        (recorded.robot(), self.robot_type.get_or_insert(recorded).robot());
                    ensure!(
                        robot == asked,
                        "it is a recording of robot `{robot}`, and not of `{asked}`"
                    );
                    self.team = self.team.clone().with_robot(robot);
                }
                Entry::Number(unum) => self.unum = Some(unum),
                Entry::FatProxy => self.uses_fat_proxy = true,
                Entry::NoBeams => self.may_beam = false,
                Entry::Percept(message) => {
                    // Until a first percept, the agent may be of the wrong type.
                    let mut agent = self.agent.take().unwrap_or_else(|| {
                        let robot_type = self.robot_type.unwrap_or_else(
                            || with_body!(self.team.robot(), R => R::likely_type(message)),
                        );
                        with_body!(robot_type.robot(), R => {
                            let mut agent = self.team.agent_of::<R>(robot_type);
                            agent.skills.may_beam = self.may_beam;
                            self.unum.into_iter().for_each(|unum| agent.body.take_number(unum));
                            if self.uses_fat_proxy {
                                agent.use_fat_proxy();
                            }
                            Box::new(agent)
                        })
                    });
                    let outcome = agent.read(&mut self.parser, message);
                    let is_percept = matches!(outcome, Ok(Some(true)));
                    self.percepts += u64::from(is_percept);
                    self.agent = (self.percepts > 0).then_some(agent);
                    self.garbled_percepts += u64::from(outcome?.is_none());
                    if is_percept {
                        return Ok(true);
                    }
                }
                Entry::Reply(recorded) => {
                    let Some(agent) = &mut self.agent else { continue };
                    self.replies += 1;
                    if agent.reply() != recorded {
                        self.first_difference.get_or_insert(agent.view().world().now());
                    }
                }
                Entry::Blank => {}
            }
        }
        Ok(false)
    }
}
