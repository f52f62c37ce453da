//! `rabona agent --robot t1`, against mocks and `rabona serve`.

use std::net::TcpListener;
use std::path::Path;

use super::{PERCEPT, Wire, outcome};
use crate::command::{Running, Scratch, assert_failure, eventually, fails, rabona, succeeds};

const WELCOME: &str =
    "(time (now 1.00))(GS (t 0.00)(pm BeforeKickOff)(tl Red)(tr Blue)(sl 0)(sr 0))";

fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

#[test]
fn it_takes_the_lowest_free_number_and_sets_every_motor_in_its_one_reply() {
    let (listener, port) = listen();
    let child =
        rabona(&format!("agent --robot t1 --team Blue --port {port}"), &[]).spawn().unwrap();
    let accept = |number: u8| {
        let mut wire = Wire(listener.accept().unwrap().0);
        assert_eq!(wire.receive().unwrap(), format!("(init T1 Blue {number})"));
        wire
    };
    drop(accept(1));
    let mut wire = accept(2);
    wire.send(&[WELCOME]);
    let reply = wire.receive().unwrap();
    let motors = reply.split('(').filter(|action| action.split(' ').count() == 6);
    assert!(motors.count() == 23 && !reply.contains("syn"), "{reply}");
    drop(wire);
    let output = outcome(child);
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains("Blue 2 plays on the right"), "{log}");
}

#[test]
fn the_wrong_kind_of_server_is_named() {
    for (robot, answer, words) in [
        ("nao", None, ["not the agent port of rcssserver3d", "--robot t1"]),
        ("t1", None, ["not rcsssmj", "--robot nao"]),
        ("t1", Some(PERCEPT), ["not the agent port of rcsssmj", "--robot nao"]),
    ] {
        let (listener, port) = listen();
        let child =
            rabona(&format!("agent --robot {robot} --unum 3 --port {port}"), &[]).spawn().unwrap();
        let mut wire = Wire(listener.accept().unwrap().0);
        wire.receive();
        answer.into_iter().for_each(|answer| wire.send(&[answer]));
        wire.0.shutdown(std::net::Shutdown::Write).unwrap();
        assert_failure(outcome(child), &words);
    }
}

#[test]
fn what_it_cannot_do_is_refused_before_it_connects() {
    let (_listener, port) = listen();
    let agent = format!("agent --robot t1 --port {port}");
    fails(&agent, &["--unum", "8"], &["numbers 1 to 7"]);
    fails(&agent, &["--unum", "2", "--fat-proxy"], &["t1"]);
}

#[test]
fn its_recording_replays_with_the_same_replies() {
    let (scratch, [agents, monitors]) =
        (Scratch::new(), [listen(), listen()].map(|(_, port)| port));
    let serve = format!("serve --robot t1 --sync --agent-port {agents} --monitor-port {monitors}");
    let server = Running(rabona(&serve, &[]).spawn().unwrap());
    eventually(|| std::net::TcpStream::connect(("127.0.0.1", monitors)).is_ok());
    let path = scratch.path("4.txt");
    let agent = format!("agent --robot t1 --unum 4 --port {agents} --record");
    let child = rabona(&agent, &[&path]).spawn().unwrap();
    eventually(|| {
        Path::new(&path).exists() && scratch.read("4.txt").matches("#reply").count() > 100
    });
    drop(server);
    outcome(child);
    assert!(scratch.read("4.txt").contains("#type t1\n#unum 4\n"));
    let report = succeeds("replay", &[&path]);
    assert!(report.contains("same") && !report.contains("differ"), "{report}");
}
