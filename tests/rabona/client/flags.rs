//! Every flag of `agent`, `serve` and `watch` has its effect, or is refused.

use std::io::{BufRead, BufReader, Read};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::process::Child;

use rabona::protocol::simspark::Request;
use rabona::protocol::{PlayMode, TrainerCommand};
use rabona::simulator::Settings;
use rabona::simulator::simspark::Twin;

use super::Wire;
use crate::command::flags::Effect::{ChangesPlay, Hides, Refused, Shows};
use crate::command::flags::{Observation, assert_every_flag, contents, free_port, team_flags};
use crate::command::{Running, Scratch, eventually, rabona};

/// A client is given the first. The others are on another port, and on another loopback address.
struct Servers([TcpListener; 3]);

impl Servers {
    fn new() -> Self {
        let [first, second] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let elsewhere = TcpListener::bind(("127.0.0.2", first.local_addr().unwrap().port()));
        let listeners = [first, second, elsewhere.unwrap()];
        listeners.iter().for_each(|listener| listener.set_nonblocking(true).unwrap());
        Self(listeners)
    }

    fn port(&self, index: usize) -> u16 {
        self.0[index].local_addr().unwrap().port()
    }

    /// The index of the listener that a client connects to, and the wire, unless it ends first.
    fn accept(&self, client: &mut Child) -> Option<(usize, Wire)> {
        let mut accepted = None;
        eventually(|| {
            let has_ended = client.try_wait().unwrap().is_some();
            accepted = (0..3).find_map(|index| Some((index, Wire(self.0[index].accept().ok()?.0))));
            accepted.is_some() || has_ended
        });
        accepted
    }

    fn observe(&self, line: &str, more: &[String], serve: impl Fn(Wire) -> String) -> Observation {
        let scratch = Scratch::new();
        let mut command = rabona(&format!("{line} --port {}", self.port(0)), &[]);
        let mut client = command.args(more).current_dir(scratch.path("")).spawn().unwrap();
        let (mut text, mut play) = (String::new(), String::new());
        if let Some((index, wire)) = self.accept(&mut client) {
            (text, play) = (format!("listener {index}\n"), serve(wire));
        }
        let output = client.wait_with_output().unwrap();
        text += str::from_utf8(&[output.stdout, output.stderr].concat()).unwrap();
        text = text + &contents(scratch.path("").as_ref()) + &play;
        Observation { has_failed: !output.status.success(), text, play }
    }
}

/// Lets an agent line up and play for a few seconds on the twin, and returns all that it sent.
fn play_alone(mut wire: Wire) -> String {
    wire.0.set_nodelay(true).unwrap();
    let mut sent = wire.receive().unwrap() + &wire.await_init();
    let (mut twin, mut request) = (Twin::new(Settings::default()), Request::default());
    request.read(sent.as_bytes()).unwrap();
    let (robot, (unum, team)) = (twin.spawn(request.scene.unwrap()), request.init.unwrap());
    twin.enrol(robot, unum, team).unwrap();
    for cycle in 0..150 {
        if cycle == 60 {
            twin.apply(TrainerCommand::SetMode(PlayMode::PlayOn));
        }
        twin.step();
        let (mut percept, mut request) = (Vec::new(), Request::default());
        twin.sense(robot).write(&mut percept);
        wire.send(&[str::from_utf8(&percept).unwrap()]);
        let reply = wire.receive().unwrap();
        request.read(reply.as_bytes()).unwrap();
        twin.act(robot, &request.command);
        sent += &reply;
    }
    sent
}

#[test]
fn every_flag_of_agent_has_its_effect_or_is_refused() {
    let (servers, scratch) = (Servers::new(), Scratch::new());
    let [team_file, motions, formation] = team_flags(&scratch);
    let roboviz = UdpSocket::bind("127.0.0.1:0").unwrap();
    roboviz.set_nonblocking(true).unwrap();
    let draw = format!("--roboviz {}", roboviz.local_addr().unwrap());
    let port = format!("--port {}", servers.port(1));
    let mut cases = vec![
        ("", "--host 127.0.0.2", Shows("listener 2")),
        ("", &port, Shows("listener 1")),
        ("", "--team Blue", Shows("(teamname Blue)")),
        ("", "--unum 3", Shows("(unum 3)")),
        ("", "--type 3", Shows(".rsg 3)")),
        ("", &team_file, ChangesPlay),
        ("--gait ik", &motions, ChangesPlay),
        ("--fat-proxy", &motions, Refused),
        ("", &formation, ChangesPlay),
        ("--penalty-shootout", &formation, Refused),
        ("", "--gait ik", ChangesPlay),
        ("--fat-proxy", "--gait ik", Refused),
        ("", "--record here.txt", Shows("#reply")),
        ("--unum 1", "--penalty-goalie", ChangesPlay),
        ("", "--penalty-shootout", ChangesPlay),
        ("", "--fat-proxy", Shows("(proxy dash")),
        ("--fat-proxy", "--unum 0", Refused),
        ("", "--no-beam", Hides("(beam")),
        ("", &draw, Shows("drawn")),
        ("", "--joined-file has-joined", Shows("has-joined")),
    ];
    let sizes = [
        "--pitch-length 29",
        "--pitch-width 19",
        "--goal-width 2",
        "--goal-height 0.7",
        "--box-length 1.7",
        "--box-width 5.9",
        "--circle-radius 1.9",
        "--ball-radius 0.05",
    ];
    cases.extend(sizes.map(|size| ("", size, ChangesPlay)));
    assert_every_flag("agent", &cases, |more| {
        let mut seen = servers.observe("agent --unum 9", more, play_alone);
        while roboviz.recv(&mut [0; 512]).is_ok() {
            seen.text += "drawn";
        }
        seen
    });
}

#[test]
fn every_flag_of_watch_has_its_effect() {
    let (servers, page) = (Servers::new(), free_port());
    let port = format!("--port {}", servers.port(1));
    let (watch_port, address) = (format!("--watch-port {page}"), format!(":{page}"));
    let cases = [
        ("", "--host 127.0.0.2", Shows("listener 2")),
        ("", &port, Shows("listener 1")),
        ("", &watch_port, Shows(&address)),
        ("", "--record here", Shows("here/frames")),
    ];
    let send_frame = |mut wire: Wire| {
        wire.send(&["((time 1))(RSG 0 1)()"]);
        String::new()
    };
    assert_every_flag("watch", &cases, |more| servers.observe("watch", more, send_frame));
}

/// A player that has joined, and its percepts so far.
fn join(address: &str, team: &str) -> (Wire, String) {
    let mut wire = Wire(TcpStream::connect(address).unwrap());
    wire.0.set_nodelay(true).unwrap();
    wire.send(&[&format!("(scene rsg/agent/nao/nao.rsg)(init (unum 9) (teamname {team}))")]);
    let percepts = wire.receive().unwrap() + &answer(&mut wire, 10);
    (wire, percepts)
}

fn answer(wire: &mut Wire, cycles: u32) -> String {
    let cycle = |_| {
        wire.send(&["(syn)"]);
        wire.receive().unwrap()
    };
    (0..cycles).map(cycle).collect()
}

/// Has a player join a server. `--drill CYCLES COMMANDS` then adds an opponent and a trainer,
/// whose commands are followed by a skipped reply if there are no cycles.
fn observe_server(arguments: &[String]) -> Observation {
    let mut arguments = arguments.to_vec();
    let drill = arguments.iter().position(|word| word == "--drill");
    let drill = drill.map(|index| Vec::from_iter(arguments.drain(index..index + 3)));
    let mut command = rabona("serve --agent-port 0 --monitor-port 0", &[]);
    let mut server = Running(command.args(arguments).spawn().unwrap());
    let (mut log, mut text) = (BufReader::new(server.0.stderr.take().unwrap()), String::new());
    log.read_line(&mut text).unwrap();
    let addresses = text.split_whitespace().filter(|word| word.starts_with("127."));
    let [agents, monitors] = &Vec::from_iter(addresses.map(String::from))[..] else {
        log.read_to_string(&mut text).unwrap();
        return Observation { has_failed: true, text, ..Observation::default() };
    };
    let (mut player, play) = join(agents, "A");
    let mut trainer = Wire(TcpStream::connect(monitors).unwrap());
    let mut frames = Wire(trainer.0.try_clone().unwrap());
    let frames =
        std::thread::spawn(move || String::from_iter(std::iter::from_fn(|| frames.receive())));
    if let Some([_, cycles, commands]) = drill.as_deref() {
        let agents = agents.clone();
        let opponent = std::thread::spawn(move || join(&agents, "B").0);
        while !opponent.is_finished() {
            answer(&mut player, 1);
        }
        let mut opponent = opponent.join().unwrap();
        trainer.send(&[commands]);
        if cycles == "0" {
            player.receive().unwrap();
        }
        for _ in 0..cycles.parse().unwrap() {
            opponent.send(&["(syn)"]);
            text += &answer(&mut player, 1);
            opponent.receive().unwrap();
        }
    }
    trainer.send(&["(killsim)"]);
    drop(player);
    log.read_to_string(&mut text).unwrap();
    server.0.stdout.take().unwrap().read_to_string(&mut text).unwrap();
    Observation { has_failed: false, text: text + &play + &frames.join().unwrap(), play }
}

#[test]
fn every_flag_of_serve_has_its_effect_or_is_refused() {
    let ports = [(); 3].map(|()| free_port());
    let [agent_port, monitor_port, watch_port] = [0, 1, 2]
        .map(|index| format!("--{}-port {}", ["agent", "monitor", "watch"][index], ports[index]));
    let addresses = ports.map(|port| format!(":{port}"));
    let goal = "--sync --drill 50 '(playMode PlayOn)(ball (pos 15.2 0 0.1) (vel 0 0 0))'";
    let holding = "--sync --drill 350 '(playMode PlayOn)(agent (unum 9) (team Left) (move 0.11 0 0.385 -90))\
                   (agent (unum 9) (team Right) (move -0.6 0 0.385 90))'";
    let half_time = "--sync --drill 50 '(score (left 1) (right 0))(time 299.9)(playMode PlayOn)'";
    let shoot_out = "--sync --rules 0.7.8 --penalty-shootout --drill 2900 '(kickOff Left)'";
    let cases = [
        ("--drill 0 ''", "--sync", Shows("without a reply")),
        ("--sync", "--host 127.0.0.2", Shows("at 127.0.0.2")),
        ("--sync", &agent_port, Shows(&addresses[0])),
        ("--sync", &monitor_port, Shows(&addresses[1])),
        ("--sync", "--watch", Shows("http://")),
        ("--sync --watch", &watch_port, Shows(&addresses[2])),
        ("--sync", "--seed 1", ChangesPlay),
        ("--sync", "--rules 0.7.8", ChangesPlay),
        (goal, "--no-referee", Hides("(pm Goal_Left)")),
        ("--change-ends", "--no-referee", Refused),
        ("--sync", "--no-noise", ChangesPlay),
        ("--sync", "--exact-positions", Shows("(mypos")),
        ("--sync --rules 0.7.8", "--penalty-shootout", ChangesPlay),
        (shoot_out, "--rounds 1", Shows("(pm GameOver)")),
        ("--rules 0.7.3 --penalty-shootout", "--rounds 1", Refused),
        (holding, "--ball-holding", Shows("(foul 1 8")),
        (half_time, "--change-ends", Shows("(sl 0) (sr 1)")),
    ];
    assert_every_flag("serve", &cases, observe_server);
}
