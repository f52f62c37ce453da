//! The twin on its sockets.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use rabona_kinematics::{Joint, Vec3};
use rabona_protocol::simspark::Percept;
use rabona_protocol::{MonitorReader, PlayMode, Side, push_frame};
use rabona_simulator::simspark::Twin;
use rabona_simulator::{Pace, Server, Settings};

struct Peer(TcpStream);

impl Peer {
    fn connect(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(stream)
    }

    /// An agent that is on a team, and owes the server a `syn`.
    fn player(address: SocketAddr, unum: u8) -> Self {
        let mut peer = Self::connect(address);
        peer.send("(scene rsg/agent/nao/nao_hetero.rsg 0)");
        peer.receive().unwrap();
        peer.send(&format!("(init (unum {unum}) (teamname Test))(syn)"));
        while !peer.receive().unwrap().contains("(unum") {
            peer.send("(syn)");
        }
        peer
    }

    fn send(&mut self, message: &str) {
        let mut frame = Vec::new();
        push_frame(&mut frame, |out| out.extend(message.as_bytes()));
        self.0.write_all(&frame).unwrap();
    }

    /// Nothing once the server has closed the connection.
    fn receive(&mut self) -> Option<String> {
        let mut length = [0; 4];
        if let Err(error) = self.0.read_exact(&mut length) {
            assert_ne!(error.kind(), std::io::ErrorKind::WouldBlock, "the server has stalled");
            return None;
        }
        let mut payload = vec![0; u32::from_be_bytes(length) as usize];
        self.0.read_exact(&mut payload).ok()?;
        String::from_utf8(payload).ok()
    }

    /// Returns the last `now`.
    fn play(&mut self, cycles: u32) -> f64 {
        let cycle = |_| {
            self.send("(syn)");
            Percept::parse(self.receive().unwrap().as_bytes()).unwrap().now.unwrap()
        };
        (0..cycles).map(cycle).fold(0.0, f64::max)
    }

    fn await_close(&mut self) {
        while self.receive().is_some() {}
    }
}

/// The agent port and the monitor port.
fn serve(pace: Pace) -> [SocketAddr; 2] {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let any = "127.0.0.1:0".parse().unwrap();
    let server = runtime
        .block_on(async { Server::bind(Twin::new(Settings::default()), pace, any, any) })
        .unwrap();
    let addresses = server.addresses().unwrap();
    std::thread::spawn(move || runtime.block_on(server.run()));
    addresses
}

#[test]
fn a_sync_server_takes_one_step_for_each_syn() {
    let mut player = Peer::player(serve(Pace::Sync)[0], 9);
    let before = player.play(10);
    std::thread::sleep(Duration::from_millis(100));
    assert!((player.play(50) - before - 1.0).abs() < 1e-9);
}

#[test]
fn a_real_time_server_waits_for_nobody() {
    let mut player = Peer::player(serve(Pace::RealTime)[0], 9);
    assert!((0..20).all(|_| player.receive().is_some()));
}

#[test]
fn a_trainer_sees_players_and_its_orders_carried_out() {
    let [agents, monitors] = serve(Pace::Sync);
    let (mut player, mut trainer, mut reader) =
        (Peer::player(agents, 9), Peer::connect(monitors), MonitorReader::default());
    trainer.send("(playMode PlayOn)(ball (pos 1 2 0.042) (vel 0 0 0))(agent (unum 9) (team Left) (move -3 4 0.4 -90))");
    for _ in 0..5 {
        player.play(2);
        reader.read(trainer.receive().unwrap().as_bytes()).unwrap();
    }
    let snapshot = reader.snapshot();
    assert_eq!((snapshot.mode, snapshot.players[0].id.side), (PlayMode::PlayOn, Side::Left));
    assert!(snapshot.ball.distance(Vec3::new(1.0, 2.0, 0.042)) < 0.01);
    assert!(snapshot.players[0].torso.origin().distance(Vec3::new(-3.0, 4.0, 0.39)) < 0.03);
    trainer.send("(killsim)");
    player.send("(syn)");
    trainer.await_close();
}

#[test]
fn a_client_that_misbehaves_is_dropped_and_the_others_play_on() {
    let [agents, _] = serve(Pace::Sync);
    let mut player = Peer::player(agents, 9);
    let deep = "(".repeat(100);
    for message in [
        ")rubbish(",
        &deep,
        "(scene rsg/agent/nao/nao_hetero.rsg 7)",
        "(scene rsg/agent/nao/nao.rsg)(init (unum 12) (teamname Test))",
    ] {
        let mut rogue = Peer::connect(agents);
        rogue.send(message);
        rogue.await_close();
    }
    let mut oversized = Peer::connect(agents);
    oversized.0.write_all(&u32::MAX.to_be_bytes()).unwrap();
    oversized.await_close();
    assert!(player.play(20) > 0.4);
}

#[test]
fn a_player_that_stalls_or_vanishes_frees_its_number() {
    let [agents, _] = serve(Pace::Sync);
    drop(Peer::player(agents, 9));
    let mut stalled = Peer::player(agents, 9);
    stalled.play(10);
    stalled.await_close();
    assert!(Peer::player(agents, 9).play(20) > 0.6);
}

#[test]
fn a_player_that_skips_replies_stays_and_one_that_is_late_catches_up() {
    let mut player = Peer::player(serve(Pace::Sync)[0], 9);
    let before = player.play(10);
    assert!((0..2).all(|_| player.receive().is_some()));
    // The two late replies and the one that is due make one step.
    player.0.write_all(&b"\0\0\0\x05(syn)".repeat(2)).unwrap();
    assert!((player.play(10) - before - 12.0 * 0.02).abs() < 1e-9);
}

#[test]
fn a_player_stays_after_a_garbled_message_whose_complete_lists_are_obeyed() {
    let mut player = Peer::player(serve(Pace::Sync)[0], 9);
    player.play(10);
    let mut percepts = String::new();
    for message in ["(syn)(say go)on)", "(syn)(he1 1)(say go(on)", "(say g)o(n)(syn)"] {
        for message in [message, "(syn)", "(syn)"] {
            player.send(message);
            percepts += &player.receive().expect("it is still connected");
        }
    }
    assert!(percepts.contains("self go)") && percepts.contains("self g)"), "{percepts}");
    player.send("(syn)");
    let last = player.receive().unwrap();
    assert!(Percept::parse(last.as_bytes()).unwrap().angles[Joint::HeadYaw] > Some(0.05));
}

#[test]
fn a_trainer_stays_after_a_garbled_message() {
    let mut trainer = Peer::connect(serve(Pace::Sync)[1]);
    trainer.send("(playMode PlayOn))");
    let play_on = format!("(play_mode {})", PlayMode::PlayOn.index());
    assert!((0..100).any(|_| trainer.receive().expect("it is still connected").contains(&play_on)));
}

#[test]
fn a_stall_of_the_server_itself_is_not_charged_to_its_agents() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let any = "127.0.0.1:0".parse().unwrap();
    let twin = Twin::new(Settings::default());
    let server = runtime.block_on(async { Server::bind(twin, Pace::Sync, any, any) }).unwrap();
    let (address, handle) = (server.addresses().unwrap()[0], runtime.handle().clone());
    std::thread::spawn(move || runtime.block_on(server.run()));
    let mut player = Peer::player(address, 9);
    let before = player.play(10);
    // Blocks the server's only thread while it waits for `syn`, as Ctrl-Z would.
    let (sender, stall_is_over) = std::sync::mpsc::channel();
    handle.spawn(async move {
        std::thread::sleep(Duration::from_secs(6));
        sender.send(()).unwrap();
    });
    stall_is_over.recv().unwrap();
    std::thread::sleep(Duration::from_millis(50));
    assert!(player.play(10) > before);
}
