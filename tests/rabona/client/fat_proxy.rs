//! An agent on magmaFatProxy. The opt-in test needs the real one:
//!
//! ```sh
//! RABONA_FAT_PROXY='java -jar magmaFatProxy.jar' cargo test fat_proxy -- --ignored
//! ```
//!
//! It plays on the twin, or on `$RABONA_SERVER` if that is set.

use std::net::TcpListener;

use rabona::protocol::simspark::{ProxyCommand, Request};

use super::{RECORDING, WELCOME, agent, outcome};
use crate::command::{RABONA, Scratch, json, succeeds};

#[test]
fn orders_become_dashes_in_place_of_motor_speeds_and_replay_the_same() {
    let scratch = Scratch::new();
    let (child, mut wire, _) = agent(&["--fat-proxy", "--record", &scratch.path("9.txt")]);
    wire.await_init();
    wire.send(&[WELCOME]);
    let mut replies = vec![wire.receive().unwrap()];
    for percept in RECORDING.lines().filter(|line| line.starts_with('(')) {
        wire.send(&[&percept.replace("BeforeKickOff", "PlayOn")]);
        replies.extend(wire.receive());
    }
    drop(wire);
    assert!(outcome(child).status.success());

    assert!(replies.iter().all(|reply| reply.contains("(proxy ") && !reply.contains("(lle")));
    // The recorded robot ends up facing the ball from 2.3 m.
    let mut last = Request::default();
    last.read(replies.last().unwrap().as_bytes()).unwrap();
    let dash = last.command.proxy();
    assert!(matches!(dash, Some(ProxyCommand::Dash { forward: 0.8.., .. })), "{dash:?}");
    assert!(succeeds("replay", &[&scratch.path("9.txt")]).contains("replies are the same"));
}

#[test]
#[ignore = "needs magmaFatProxy"]
fn a_lone_player_scores_through_the_fat_proxy() {
    let proxy = std::env::var("RABONA_FAT_PROXY").expect("RABONA_FAT_PROXY must start the proxy");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let team = format!(
        "{proxy} --daemon --serverport={{agent_port}} --monitorport={{monitor_port}} \
         --proxyport={port} & sleep 5; '{RABONA}' agent --port {port} --unum 9 --fat-proxy"
    );
    let server = std::env::var("RABONA_SERVER");
    let mut options = vec!["--left", &team];
    options.extend(server.iter().flat_map(|server| ["--server", server]));
    let game = json("match --players 1 --right random --seconds 90", &options);
    assert!(game["left"]["goals"].as_u64() >= Some(1), "{game}");
}
