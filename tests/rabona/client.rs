//! `rabona agent` against mock servers, and its recordings.

mod fat_proxy;
mod flags;
mod import;
mod logs;
mod t1;

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::process::{Child, Output};
use std::thread::sleep;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rabona::protocol::simspark::{Percept, Request};
use rabona::protocol::{MAX_FRAME_BYTES, Unum, push_frame};
use rabona::simulator::simspark::Twin;
use rabona::simulator::{Pace, Server, Settings};
use rabona::{Agent, BoxedBehaviour, Team};

use crate::command::{Scratch, assert_failure, eventually, fails, rabona, succeeds};

const RECORDING: &str = include_str!("../fixtures/recording-1.txt");
const PERCEPT: &str = "(time (now 1.00))(GS (t 0.00) (pm BeforeKickOff))";
const WELCOME: &str = "(time (now 1.02))(GS (unum 9) (team left) (t 0.00) (pm BeforeKickOff))";

struct Wire(TcpStream);

impl Wire {
    /// All in one write, so that they arrive together.
    fn send(&mut self, messages: &[&str]) {
        let mut bytes = Vec::new();
        messages
            .iter()
            .for_each(|message| push_frame(&mut bytes, |out| out.extend(message.as_bytes())));
        self.0.write_all(&bytes).unwrap();
    }

    fn receive(&mut self) -> Option<String> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).ok()?;
        let mut payload = vec![0; u32::from_be_bytes(length) as usize];
        self.0.read_exact(&mut payload).ok()?;
        String::from_utf8(payload).ok()
    }

    /// Plays the server's part until the agent has sent `init`.
    fn await_init(&mut self) -> String {
        self.send(&[PERCEPT]);
        std::iter::from_fn(|| self.receive()).find(|message| message != "(syn)").unwrap()
    }

    fn welcome(&mut self) {
        self.await_init();
        self.send(&[WELCOME]);
        assert!(self.receive().unwrap().contains("(he1 "));
    }
}

/// An agent that has connected and sent its `scene`, and the server's end of the wire.
fn agent(options: &[&str]) -> (Child, Wire, TcpListener) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let child = rabona(
        &format!("agent --unum 9 --port {}", listener.local_addr().unwrap().port()),
        options,
    )
    .spawn()
    .unwrap();
    let mut wire = Wire(listener.accept().unwrap().0);
    let scene = format!(
        "(scene rsg/agent/nao/nao_hetero.rsg {})",
        Team::default().robot_type(Unum::new(9).unwrap())
    );
    assert_eq!(wire.receive(), Some(scene));
    (child, wire, listener)
}

fn outcome(child: Child) -> Output {
    child.wait_with_output().unwrap()
}

#[test]
fn the_handshake_sends_syn_until_the_first_percept_and_then_one_init() {
    let (child, mut wire, _) = agent(&["--team", "Blue"]);
    assert_eq!([wire.receive(), wire.receive()].map(Option::unwrap), ["(syn)", "(syn)"]);
    assert_eq!(wire.await_init(), "(init (unum 9) (teamname Blue))(syn)");
    wire.send(&[PERCEPT]);
    assert_eq!(wire.receive().unwrap(), "(syn)");
    wire.send(&[WELCOME]);
    assert!(wire.receive().unwrap().ends_with("(syn)"));
    drop(wire);
    let Output { status, stderr, .. } = outcome(child);
    assert!(
        status.success()
            && String::from_utf8_lossy(&stderr).contains("the server has closed the connection")
    );
}

#[test]
fn a_server_that_stalls_on_the_scene_gets_a_new_connection() {
    let (child, _stalled, listener) = agent(&[]);
    let mut wire = Wire(listener.accept().unwrap().0);
    assert!(wire.receive().unwrap().starts_with("(scene"));
    wire.welcome();
    drop(wire);
    assert!(outcome(child).status.success());
}

#[test]
fn a_backlog_gets_one_reply_and_a_garbled_percept_a_warning() {
    let (child, mut wire, _) = agent(&[]);
    wire.welcome();
    wire.send(&[PERCEPT, "(time (now", PERCEPT, PERCEPT]);
    wire.0.shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(std::iter::from_fn(|| wire.receive()).count(), 1);
    let Output { status, stderr, .. } = outcome(child);
    assert!(status.success() && String::from_utf8_lossy(&stderr).contains("garbled"));
}

#[test]
fn no_server_is_named_with_its_address() {
    // Port 1 is privileged, so no other test can come to listen there.
    fails("agent --port 1", &[], &["cannot connect", "127.0.0.1:1"]);
}

#[test]
fn an_init_that_brings_no_number_is_refused() {
    let (child, mut wire, _) = agent(&[]);
    wire.await_init();
    wire.send(&[PERCEPT; 20]);
    assert_failure(outcome(child), &["refused", "init"]);
}

#[test]
fn a_server_that_goes_during_the_handshake_is_a_fault() {
    let (child, mut wire, _) = agent(&[]);
    wire.await_init();
    drop(wire);
    assert_failure(outcome(child), &["closed", "handshake"]);
}

#[test]
fn a_cut_an_oversized_and_a_deep_frame_are_faults() {
    let deep = [&100_u32.to_be_bytes()[..], &[b'('; 100]].concat();
    let oversized = (MAX_FRAME_BYTES as u32 + 1).to_be_bytes();
    let cases: [(&[u8], _, _); 4] = [
        (b"\0\0\0\x40(time", true, "cut short"),
        (b"\0\0", false, "cut short"),
        (&oversized, false, "1 MiB"),
        (&deep, false, "64 levels"),
    ];
    for (bytes, closes, cause) in cases {
        let (child, mut wire, _) = agent(&[]);
        wire.welcome();
        wire.0.write_all(bytes).unwrap();
        let _open = (!closes).then_some(wire);
        assert_failure(outcome(child), &[cause]);
    }
}

#[test]
fn the_joined_file_appears_only_once_the_robot_is_on_its_team() {
    let scratch = Scratch::new();
    let exists = || std::fs::exists(scratch.path("joined")).unwrap();
    let (child, mut wire, _) = agent(&["--joined-file", &scratch.path("joined")]);
    wire.await_init();
    assert!(!exists());
    wire.send(&[WELCOME]);
    eventually(exists);
    wire.receive().unwrap();
    drop(wire);
    assert!(outcome(child).status.success());
    fails("agent --port 1 --joined-file", &[&scratch.path("nowhere/joined")], &["cannot create"]);
}

#[test]
fn a_suspension_of_the_agent_is_not_charged_to_the_server() {
    let (child, mut wire, _) = agent(&[]);
    wire.welcome();
    let mut frame = Vec::new();
    push_frame(&mut frame, |out| out.extend(PERCEPT.as_bytes()));
    // The reply to the whole frame shows that the agent has read the half behind it.
    wire.0.write_all(&[&frame, &frame[..10]].concat()).unwrap();
    wire.receive().unwrap();
    let pid = Pid::from_raw(child.id() as i32);
    sleep(Duration::from_millis(100));
    kill(pid, Signal::SIGSTOP).unwrap();
    sleep(Duration::from_secs(4));
    kill(pid, Signal::SIGCONT).unwrap();
    sleep(Duration::from_millis(100));
    wire.0.write_all(&frame[10..]).unwrap();
    assert!(wire.receive().is_some());
    drop(wire);
    assert!(outcome(child).status.success());
}

#[test]
fn drawings_fit_roboviz_packets_with_the_longest_team_name() {
    let roboviz = UdpSocket::bind("127.0.0.1:0").unwrap();
    roboviz.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let (team, address) = ("N".repeat(64), roboviz.local_addr().unwrap().to_string());
    let (child, mut wire, _) = agent(&["--team", &team, "--roboviz", &address]);
    wire.welcome();
    for percept in RECORDING.lines().filter(|line| line.starts_with('(')) {
        wire.send(&[&percept.replace("BeforeKickOff", "PlayOn")]);
        wire.receive().unwrap();
    }
    drop(wire);
    assert!(outcome(child).status.success());

    roboviz.set_nonblocking(true).unwrap();
    let (mut packet, mut swaps, mut packets) = ([0; 2000], 0, 0);
    while let Ok(length) = roboviz.recv(&mut packet) {
        assert!(length <= 512 && packet[..length].ends_with(format!("{team}.09\0").as_bytes()));
        swaps += u32::from(packet[..length].ends_with(format!("\0\0{team}.09\0").as_bytes()));
        packets += 1;
    }
    assert!(swaps > 3 && packets > swaps, "{swaps} swaps in {packets} packets");
}

#[test]
fn what_would_break_the_wire_is_refused_before_connecting() {
    for (option, value, cause) in [
        ("--unum", "12", "outside"),
        ("--unum", "-1", "outside"),
        ("--team", "a b", "cannot contain"),
        ("--team", "x)(kill", "cannot contain"),
        ("--type", "5", "type"),
    ] {
        fails("agent --port 1", &[option, value], &[cause]);
    }
}

#[test]
fn a_recording_replays_to_the_same_replies_and_is_never_overwritten() {
    let scratch = Scratch::new();
    let (child, mut wire, _) = agent(&["--record", &scratch.path("{unum}.txt")]);
    wire.welcome();
    let percepts: Vec<_> = RECORDING.lines().filter(|line| line.starts_with('(')).collect();
    for batch in percepts.chunks(2) {
        wire.send(batch);
        wire.receive().unwrap();
    }
    drop(wire);
    assert!(outcome(child).status.success());
    assert!(succeeds("replay", &[&scratch.path("9.txt")]).contains("replies are the same"));
    fails("agent --port 1 --record", &[&scratch.path("9.txt")], &["exists already"]);
}

#[test]
fn a_recording_gets_its_folders_and_the_number_that_the_server_chose() {
    for unum in ["9", "0"] {
        let scratch = Scratch::new();
        let path = scratch.path("new/er/{unum}.txt");
        let robot_type = Team::default().robot_type(Unum::new(9).unwrap()).to_string();
        let (child, mut wire, _) =
            agent(&["--unum", unum, "--type", &robot_type, "--record", &path]);
        wire.welcome();
        drop(wire);
        assert!(outcome(child).status.success());
        assert!(scratch.read("new/er/9.txt").contains(PERCEPT));
    }
}

#[test]
fn an_agent_that_may_not_beam_never_does_and_replays_so() {
    let scratch = Scratch::new();
    let beams = |options: &[&str]| {
        let (child, mut wire, _) = agent(options);
        wire.welcome();
        let replies = (0..100).map(|cycle| {
            wire.send(&[&PERCEPT.replace("1.00", &format!("{:.2}", 1.04 + 0.02 * cycle as f64))]);
            wire.receive().unwrap()
        });
        let beams = replies.filter(|reply| reply.contains("(beam")).count();
        drop(wire);
        assert!(outcome(child).status.success());
        beams
    };
    assert!(beams(&[]) > 0);
    assert_eq!(beams(&["--no-beam", "--record", &scratch.path("9.txt")]), 0);
    assert!(succeeds("replay", &[&scratch.path("9.txt")]).contains("replies are the same"));
}

#[test]
fn a_version_1_recording_of_the_real_server_opens_however_it_was_saved_or_cut() {
    let scratch = Scratch::new();
    let replay = |content: &str| succeeds("replay --csv", &[&scratch.write("file.txt", content)]);
    let whole = replay(RECORDING);
    let rows: Vec<_> = whole.lines().collect();
    assert_eq!(
        (rows[0], rows.len() - 1),
        ("time,x,y,z,heading_deg,ball_x,ball_y,posture", RECORDING.matches("(time ").count())
    );
    // It ends on its kick-off position, with the ball on the centre spot.
    let last: Vec<f64> =
        rows[rows.len() - 1].split(',').filter_map(|cell| cell.parse().ok()).collect();
    assert!(
        (last[1] + 2.3).abs() < 0.1
            && last[2].abs() < 0.1
            && last[5].hypot(last[6]) < 0.03
            && whole.ends_with("upright\n")
    );

    let plain: Vec<_> = RECORDING.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(replay(&format!("\u{feff}{}", plain.join("\r\n\r\n"))), whole);
    assert_eq!(replay(&plain.join("\r")), whole);
    assert_eq!(replay(&RECORDING.replace('\n', "\r")), whole);
    let cut = replay(&RECORDING[..RECORDING.rfind("(GYR").unwrap()]);
    assert_eq!(cut.lines().collect::<Vec<_>>(), rows[..rows.len() - 1]);
}

#[test]
fn a_file_that_is_no_recording_is_refused_with_the_reason() {
    let scratch = Scratch::new();
    let cases = [
        ("#rabona-recording 2\n".to_owned(), "version 2"),
        ("hello\n".to_owned(), "no percept"),
        ("(".repeat(65) + "\n", "64 levels"),
        (" ".repeat(2 << 20), "1 MiB"),
    ];
    for (content, cause) in cases {
        fails("replay --csv", &[&scratch.write("file.txt", content)], &["file.txt", cause]);
    }
}

#[test]
fn in_one_process_and_over_tcp_one_seed_gives_the_same_percepts_and_commands() {
    let mut settings = Settings::default();
    settings.seed = 5;
    let (team, unum) = (Team::default(), Unum::new(9).unwrap());
    let answer = |agent: &mut Agent<BoxedBehaviour>, percept: &Percept<'_>| {
        agent.perceive(percept);
        agent.act()
    };

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let any = "127.0.0.1:0".parse().unwrap();
    let mut twin = Twin::new(settings);
    twin.apply(rabona::protocol::TrainerCommand::SetMode(rabona::protocol::PlayMode::For(
        rabona::protocol::Side::Left,
        rabona::protocol::Phase::Goal,
    )));
    let server =
        runtime.block_on(async { Server::bind(twin.clone(), Pace::Sync, any, any) }).unwrap();
    let mut wire = Wire(TcpStream::connect(server.addresses().unwrap()[0]).unwrap());
    wire.0.set_nodelay(true).unwrap();
    // The scene is there before the server starts, so the robot is built in its first cycle.
    wire.send(&[&rabona::protocol::simspark::scene_message(team.robot_type(unum))]);
    std::thread::spawn(move || runtime.block_on(server.run()));

    let (mut remote, mut embedded) =
        (team.agent(team.robot_type(unum)), team.agent(team.robot_type(unum)));
    let mut text = wire.receive().unwrap();
    let first = Percept::parse(text.as_bytes()).unwrap().now.unwrap();
    while twin.now() < first - 0.03 {
        twin.step();
    }
    let robot = twin.spawn(team.robot_type(unum));
    twin.step();
    let mut has_played_ball = false;
    for cycle in 0..1500 {
        has_played_ball |= twin.ball().xy().length() > 1.0;
        let (over_tcp, in_process) = (Percept::parse(text.as_bytes()).unwrap(), twin.sense(robot));
        assert_eq!(over_tcp, in_process, "cycle {cycle}");
        let (command, mut message, mut request) =
            (answer(&mut embedded, &in_process), Vec::new(), Request::default());
        answer(&mut remote, &over_tcp).write(&mut message);
        request.read(&message).unwrap();
        assert_eq!(request.command, command, "cycle {cycle}");
        drop((over_tcp, in_process));

        twin.act(robot, &command);
        if cycle == 0 {
            message
                .extend(rabona::protocol::simspark::init_message(Some(unum), &team.name()).bytes());
            twin.enrol(robot, Some(unum), team.name()).unwrap();
        }
        twin.step();
        wire.send(&[&(String::from_utf8(message).unwrap() + "(syn)")]);
        text = wire.receive().unwrap();
    }
    assert!(has_played_ball);
}
