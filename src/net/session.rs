//! The handshake, and the exchange of percepts and commands after it.

use std::io::ErrorKind;
use std::marker::PhantomData;
use std::pin::pin;
use std::time::Duration;

use rabona_kinematics::RobotType;
use rabona_protocol::SyntaxError;
use tokio::time::sleep;

use super::client::Client;
use super::error::ClientError;
use super::join_lock::JoinLock;
use super::link::Link;
use super::recording::Recorder;
use super::timeout::Timeout;
use crate::agent::Agent;
use crate::body::Body;
use crate::robots::DefaultBody;
use crate::soccer::Behaviour;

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
    pub async fn join<B: Behaviour>(
        client: &Client,
        agent: &mut Agent<B, R>,
    ) -> Result<Self, ClientError> {
        if client.uses_fat_proxy {
            client.unum.ok_or(ClientError::NoNumberForFatProxy)?;
            let robot = agent.world().robot_type().robot();
            agent.use_fat_proxy().then_some(()).ok_or(ClientError::NoFatProxy(robot))?;
        }
        client.unum.into_iter().for_each(|unum| agent.body.take_number(unum));
        agent.skills.may_beam = client.may_beam;
        let open = |path| Recorder::new(path, client, agent.world());
        let recorder = client.recording.as_deref().map(open).transpose()?;
        let (link, first, _lock) = Self::build_robot(client, agent.world().robot_type()).await?;
        let mut session = Self {
            link,
            recorder,
            parser: PerceptParser::default(),
            messages: 0,
            body: PhantomData,
        };
        session.perceive(&first, agent)?;
        session.enrol(client, agent).await?;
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

    /// Has the server build a robot without a team. Returns its first message too.
    pub async fn build_robot(
        client: &Client,
        robot_type: RobotType,
    ) -> Result<(Link, Vec<u8>, JoinLock), ClientError> {
        for seconds in SCENE_TIMEOUTS {
            let (mut link, lock) = connect(client).await?;
            link.send(|out| out.extend(R::scene_message(robot_type).unwrap_or_default().bytes()))
                .await;
            let mut timeout = Timeout::new(Duration::from_secs(seconds));
            while !timeout.is_over() || link.is_mid_frame() {
                match tokio::time::timeout(SYN_INTERVAL, link.next()).await {
                    Ok(first) => {
                        return Ok((link, first?.ok_or(ClientError::Closed)?.into(), lock));
                    }
                    Err(_) => link.send(|out| out.extend(R::END_OF_TURN.bytes())).await,
                }
            }
            tracing::warn!("no percept within {seconds} s; connecting again");
        }
        Err(ClientError::Silent)
    }

    async fn enrol<B: Behaviour>(
        &mut self,
        client: &Client,
        agent: &mut Agent<B, R>,
    ) -> Result<(), ClientError> {
        let team = agent.world().team();
        self.link
            .send(|out| out.extend(R::init_message(client.unum, &team).unwrap_or_default().bytes()))
            .await;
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
            self.link.send(|out| out.extend(R::END_OF_TURN.bytes())).await;
        }
    }

    /// Waits for a percept, and feeds it to the agent with all that are queued behind it. Returns
    /// whether the server is still connected. Cancel safe.
    pub async fn receive<B: Behaviour>(
        &mut self,
        agent: &mut Agent<B, R>,
    ) -> Result<bool, ClientError> {
        let Some(message) = self.link.next().await? else { return Ok(false) };
        self.perceive(&message, agent)?;
        self.perceive_backlog(agent).map(|()| true)
    }

    fn perceive_backlog<B: Behaviour>(
        &mut self,
        agent: &mut Agent<B, R>,
    ) -> Result<(), ClientError> {
        while let Some(message) = self.link.queued()? {
            self.perceive(&message, agent)?;
        }
        Ok(())
    }

    fn perceive<B: Behaviour>(
        &mut self,
        message: &[u8],
        agent: &mut Agent<B, R>,
    ) -> Result<(), ClientError> {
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
async fn connect(Client { host, port, .. }: &Client) -> Result<(Link, JoinLock), ClientError> {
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
