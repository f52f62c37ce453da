//! The twin behind the MuJoCo server's protocols, on ports of its own.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use rabona_kinematics::{Joint, Robot};
use rabona_protocol::mujoco::Percept;
use rabona_protocol::{MonitorReader, Phase, PlayMode, Side, push_frame};
use rabona_simulator::{Pace, Server, Settings};

use crate::scene::stand;

/// Ends its server when dropped.
struct Running([SocketAddr; 2]);

impl Running {
    fn start() -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let any = "127.0.0.1:0".parse().unwrap();
        let server = runtime.block_on(async {
            Server::for_robot(Robot::T1, Settings::default(), Pace::Sync, any, any)
        });
        let server = server.unwrap();
        let addresses = server.addresses().unwrap();
        std::thread::spawn(move || runtime.block_on(server.run()));
        Self(addresses)
    }

    fn agent(&self, first_message: &str) -> Client {
        let mut agent = Client::connect(self.0[0]);
        agent.send(first_message.as_bytes());
        agent
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        Client::connect(self.0[1]).send(b"(killsim)");
    }
}

struct Client(TcpStream);

impl Client {
    fn connect(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
        Self(stream)
    }

    fn send(&mut self, message: &[u8]) {
        let mut frame = Vec::new();
        push_frame(&mut frame, |out| out.extend(message));
        self.0.write_all(&frame).unwrap();
    }

    /// `None` once the server has closed the connection.
    fn receive(&mut self) -> Option<Vec<u8>> {
        let mut length = [0; 4];
        if let Err(error) = self.0.read_exact(&mut length) {
            assert_ne!(error.kind(), std::io::ErrorKind::WouldBlock, "the server is silent");
            return None;
        }
        let mut message = vec![0; u32::from_be_bytes(length) as usize];
        self.0.read_exact(&mut message).unwrap();
        Some(message)
    }

    fn exchange(&mut self, reply: &[u8]) -> Vec<u8> {
        self.send(reply);
        self.receive().expect("the agent stays connected")
    }
}

#[test]
fn an_agent_plays_and_a_monitor_sees_it_and_commands() {
    let server = Running::start();
    let (mut agent, mut reply) = (server.agent("(init T1 Blue 2)"), Vec::new());
    let first = agent.receive().unwrap();
    assert_eq!(Percept::parse(&first).unwrap().game.unwrap().side_of("Blue"), Some(Side::Left));
    stand().write(&mut reply);
    reply.extend(b"(he1 30 0 30 1 0)");
    (0..5).for_each(|_| _ = agent.exchange(&reply));

    let (mut monitor, mut reader) = (Client::connect(server.0[1]), MonitorReader::default());
    monitor.send(b"(agent (unum 2)(team Blue)(move -3 1 0.6735 90))(kickOff Right)");
    monitor.send(b"(agent (unum 2)(team Left)(move -7 1 0.6735 90))");
    reader.follow_joints();
    (0..40).for_each(|_| _ = agent.exchange(b"(syn)"));
    (0..15).for_each(|_| reader.read(&monitor.receive().unwrap()).unwrap());
    let (snapshot, player) = (reader.snapshot(), reader.snapshot().players[0]);
    assert_eq!(
        (snapshot.robot, snapshot.mode),
        (Robot::T1, PlayMode::For(Side::Right, Phase::KickOff))
    );
    assert!((player.torso.origin().x() + 7.0).abs() < 0.05);
    assert!((player.torso.heading().to_degrees() - 90.0).abs() < 3.0);
    assert!((player.angles[Joint::HeadYaw].to_degrees() - 30.0).abs() < 2.0);
}

#[test]
fn a_client_that_cannot_join_is_dropped_and_the_game_goes_on() {
    let server = Running::start();
    let mut agent = server.agent("(init T1 Blue 2)");
    agent.receive().unwrap();
    for greeting in [
        "(scene rsg/agent/nao/nao.rsg)",
        "(init K1 Blue 3)",
        "(init T1 Blue 2)",
        "(init T1 Blue 12)",
        "hello",
        "",
    ] {
        let mut client = server.agent(greeting);
        (0..20).for_each(|_| _ = agent.exchange(b"(syn)"));
        assert_eq!(client.receive(), None, "{greeting}");
    }
}

/// The first two would end the real server or stall it, and the third switch off all its motors.
#[test]
fn a_faulty_reply_costs_only_its_faulty_action() {
    let server = Running::start();
    let mut agent = server.agent("(init T1 Blue 2)");
    agent.receive().unwrap();
    for reply in ["(xe9 0 0 0 0 0)", "", "(he2 nan 0 30 1 0)(he1 30 0 30 1 0)", "(beam 1)(lae1 1"] {
        agent.exchange(reply.as_bytes());
    }
    let percept = (0..20).map(|_| agent.exchange(b"(syn)")).last().unwrap();
    let angles = Percept::parse(&percept).unwrap().angles;
    assert!(angles[Joint::HeadYaw] > Some(0.4) && angles[Joint::HeadPitch].is_some());
}
