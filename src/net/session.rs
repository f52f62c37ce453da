//! The handshake, and the exchange of percepts and commands after it.

use std::io::ErrorKind;
use std::marker::PhantomData;
use std::pin::pin;
use std::time::Duration;

use rabona_kinematics::RobotType;
use rabona_protocol::{SyntaxError, Unum};
use tokio::time::sleep;

use super::client::Client;
use super::error::{ClientError, Result};
use super::join_lock::JoinLock;
use super::link::Link;
use super::recording::Recorder;
use super::timeout::Timeout;
use crate::agent::Agent;
use crate::body::Body;
use crate::robots::DefaultBody;
use crate::soccer::{Behaviour, World};

/// A server that is started together with its agents needs a moment.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const CONNECT_INTERVAL: Duration = Duration::from_millis(100);
const SYN_INTERVAL: Duration = Duration::from_millis(20);
/// How long each connection waits for its first percept, in seconds. A sync server that has read
/// our `scene` too late stalls until that socket closes.
const SCENE_TIMEOUTS: [u64; 4] = [3, 5, 10, 20];
/// Our number comes two messages after `init`. Without it, `init` counts as refused after this
/// many messages, or after half as many and [`REFUSAL_TIMEOUT`].
const REFUSAL_MESSAGES: u32 = 12;
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(3);
const INIT_TIMEOUT: Duration = Duration::from_secs(60);
/// A server that builds the robot on `init` answers within this time, even if it first waits 5 s
/// for a silent agent.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
/// Surplus `syn`s can put a sync server ahead of us. This pause lets its extra percepts arrive, so
/// that a single reply to all of them restores the usual latency.
const SETTLE_TIME: Duration = Duration::from_millis(3);

/// Parses percepts, and skips garbled ones with ever rarer warnings.
#[derive(Debug, Default)]
pub struct PerceptParser {
    garbled: u64,
}

impl PerceptParser {
    /// The percept in a message, unless it is garbled. Nesting past the limit is an error.
    pub fn parse<'a, R: Body>(
        &mut self,
        message: &'a [u8],
    ) -> Result<Option<R::Percept<'a>>, SyntaxError> {
        match R::parse(message) {
            Err(error @ SyntaxError::Garbled(_)) => {
                self.garbled += 1;
                if self.garbled < 8 || self.garbled.is_power_of_two() {
                    tracing::warn!("skipped a percept ({} so far): {error}", self.garbled);
                }
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}

/// A connection, the first message on it, and the turn to join.
type Contact = (Link, Vec<u8>, JoinLock);

/// A connection with a robot.
#[derive(Debug)]
pub struct Session<R = DefaultBody> {
    link: Link,
    recorder: Option<Recorder>,
    parser: PerceptParser,
    messages: u32,
    body: PhantomData<R>,
}

impl<R: Body> Session<R> {
    /// Puts the agent on its team. The last percepts then await a [`Self::reply`].
    pub async fn join<B: Behaviour>(client: &Client, agent: &mut Agent<B, R>) -> Result<Self> {
        let robot_type = agent.world().robot_type();
        let robot = robot_type.robot();
        if let Some(unum) = client.unum.filter(|unum| unum.get() > agent.world().team_size()) {
            return Err(ClientError::NoSuchNumber { robot, unum });
        }
        if client.uses_fat_proxy {
            agent.use_fat_proxy().then_some(()).ok_or(ClientError::NoFatProxy(robot))?;
            client.unum.ok_or(ClientError::NoNumberForFatProxy)?;
        }
        agent.skills.may_beam = client.may_beam;
        let open = |path| Recorder::new(path, client, agent.world());
        let mut recorder = client.recording.as_deref().map(open).transpose()?;
        let has_scene_step = R::scene_message(robot_type).is_some();
        let (link, first, _lock) = if has_scene_step {
            Self::build_robot(client, robot_type).await?
        } else {
            let (unum, joined) = Self::init_at_once(client, agent.world()).await?;
            agent.body.take_number(unum);
            recorder.iter_mut().for_each(|recorder| recorder.number(unum));
            joined
        };
        let parser = PerceptParser::default();
        let mut session = Self { link, recorder, parser, messages: 0, body: PhantomData };
        session.perceive(&first, agent)?;
        if has_scene_step {
            session.enrol(client, agent).await?;
        } else if agent.world().unum().is_none() {
            let symptom = "the server's answer to `init` does not name our team";
            return Err(ClientError::WrongServer { robot, symptom });
        }
        let (world, Client { host, port, .. }) = (agent.world(), client);
        if let Some(recorder) = &mut session.recorder {
            recorder.open(world.unum())?;
        }
        let unum = world.unum().map_or(0, |unum| unum.get());
        tracing::info!(
            "{} {unum} plays on the {} at {host}:{port}",
            world.team(),
            world.game().side()
        );
        Ok(session)
    }

    /// Has the server build a robot without a team.
    pub async fn build_robot(client: &Client, robot_type: RobotType) -> Result<Contact> {
        for seconds in SCENE_TIMEOUTS {
            let (mut link, lock) = connect(client).await?;
            link.send_text(&R::scene_message(robot_type).unwrap_or_default()).await;
            let mut timeout = Timeout::new(Duration::from_secs(seconds));
            while !timeout.is_over() || link.is_mid_frame() {
                match tokio::time::timeout(SYN_INTERVAL, link.next()).await {
                    Ok(first) => {
                        let symptom = "the server closed the connection during the handshake";
                        let closed =
                            ClientError::WrongServer { robot: robot_type.robot(), symptom };
                        return Ok((link, first?.ok_or(closed)?.into(), lock));
                    }
                    Err(_) => link.send_text(R::END_OF_TURN).await,
                }
            }
            tracing::warn!("no percept within {seconds} s; connecting again");
        }
        Err(ClientError::Silent)
    }

    /// Joins a server that takes one `init`, and closes the connection to refuse it. Without a
    /// number of the client's, it tries each in turn.
    async fn init_at_once(client: &Client, world: &World) -> Result<(Unum, Contact)> {
        let (robot, team) = (world.robot_type().robot(), world.team());
        let numbers = Unum::all().take(world.team_size().into());
        for unum in numbers.filter(|&unum| client.unum.is_none_or(|wanted| wanted == unum)) {
            let (mut link, lock) = connect(client).await?;
            link.send_text(&R::init_message(Some(unum), &team).unwrap_or_default()).await;
            let symptom = "the server does not answer `init`";
            let answer = Timeout::new(ANSWER_TIMEOUT).wait(link.next()).await;
            if let Some(first) = answer.ok_or(ClientError::WrongServer { robot, symptom })?? {
                return Ok((unum, (link, first.into(), lock)));
            }
        }
        Err(ClientError::TurnedAway { robot, team })
    }

    async fn enrol<B: Behaviour>(
        &mut self,
        client: &Client,
        agent: &mut Agent<B, R>,
    ) -> Result<()> {
        let team = agent.world().team();
        self.link.send_text(&R::init_message(client.unum, &team).unwrap_or_default()).await;
        let mut timeout = Timeout::new(INIT_TIMEOUT);
        self.messages = 0;
        loop {
            let is_overdue = self.messages >= REFUSAL_MESSAGES / 2;
            if is_overdue {
                timeout.set_limit(REFUSAL_TIMEOUT);
            }
            match timeout.wait(self.receive(agent)).await {
                Some(is_open) => is_open?.then_some(()).ok_or(ClientError::Closed)?,
                None if is_overdue => return Err(ClientError::Refused(team)),
                None => return Err(ClientError::Silent),
            }
            sleep(SETTLE_TIME).await;
            self.perceive_backlog(agent)?;
            if agent.world().unum().is_some() {
                return Ok(());
            } else if self.messages >= REFUSAL_MESSAGES {
                return Err(ClientError::Refused(team));
            }
            self.link.send_text(R::END_OF_TURN).await;
        }
    }

    /// Waits for a percept, and feeds it to the agent with all that are queued behind it. Returns
    /// whether the server is still connected. Cancel safe.
    pub async fn receive<B: Behaviour>(&mut self, agent: &mut Agent<B, R>) -> Result<bool> {
        let Some(message) = self.link.next().await? else { return Ok(false) };
        self.perceive(&message, agent)?;
        self.perceive_backlog(agent).map(|()| true)
    }

    fn perceive_backlog<B: Behaviour>(&mut self, agent: &mut Agent<B, R>) -> Result<()> {
        while let Some(message) = self.link.queued()? {
            self.perceive(&message, agent)?;
        }
        Ok(())
    }

    fn perceive<B: Behaviour>(&mut self, message: &[u8], agent: &mut Agent<B, R>) -> Result<()> {
        tracing::trace!("< {}", message.escape_ascii());
        self.messages = self.messages.saturating_add(1);
        if let Some(recorder) = &mut self.recorder {
            recorder.percept(message);
        }
        if let Some(percept) = self.parser.parse::<R>(message)? {
            agent.perceive(&percept);
        }
        Ok(())
    }

    pub async fn reply(&mut self, command: &R::Command) {
        let write = |out: &mut Vec<u8>| {
            R::write(command, out);
            out.extend(R::END_OF_TURN.as_bytes());
        };
        self.link.send(write).await;
        // A full disk is no reason to leave the pitch.
        if let Some(Err(error)) =
            self.recorder.as_mut().map(|recorder| recorder.reply::<R>(command))
        {
            tracing::warn!("the recording ends here: {error}");
            self.recorder = None;
        }
    }
}

/// Connects with the join lock held. It releases the lock between attempts, so that team mates
/// find out at the same time that there is no server.
async fn connect(Client { host, port, .. }: &Client) -> Result<(Link, JoinLock)> {
    let mut timeout = Timeout::new(CONNECT_TIMEOUT);
    loop {
        let mut acquiring = pin!(JoinLock::acquire(*port));
        let lock = match timeout.wait(&mut acquiring).await {
            Some(lock) => lock,
            None => acquiring.await,
        };
        // Even after a long wait for the lock, there is time for one attempt.
        if timeout.remaining() < CONNECT_INTERVAL {
            timeout = Timeout::new(CONNECT_INTERVAL);
        }
        let attempt = timeout.wait(Link::connect(host, *port)).await;
        match attempt.unwrap_or_else(|| Err(ErrorKind::TimedOut.into())) {
            Ok(link) => return Ok((link, lock)),
            Err(_) if timeout.remaining() > CONNECT_INTERVAL => drop(lock),
            Err(source) => {
                return Err(ClientError::NoServer { address: format!("{host}:{port}"), source });
            }
        }
        sleep(CONNECT_INTERVAL).await;
    }
}
