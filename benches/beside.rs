//! The twin's cost beside rcssserver3d's, and an agent's slowest cycles, in one run on Linux.
//!
//! ```sh
//! RABONA_SERVER='rcssserver3d --agent-port {agent_port} --server-port {monitor_port}' cargo bench --bench beside
//! ```
//!
//! The server must be in sync mode and not in real-time mode. Without it, only our side is measured.

mod common;

use std::process::{Command, Stdio};
use std::time::Instant;

use common::{Parade, circling};
use rabona::kinematics::RobotType;
use rabona::protocol::simspark::Percept;
use rabona::protocol::{PlayMode, TrainerCommand, Unum};
use rabona::simulator::Settings;
use rabona::simulator::simspark::Twin;
use rabona::{Client, Skills, Team, World};

const RABONA: &str = env!("CARGO_BIN_EXE_rabona");
const CYCLES: usize = 5000;
const SETTLING_CYCLES: usize = 100;
const PORTS: [u16; 2] = [3190, 3290];

/// The CPU time of a process's main thread, in seconds.
fn cpu_seconds(pid: u32) -> f64 {
    let statistics = std::fs::read_to_string(format!("/proc/{pid}/schedstat")).unwrap();
    statistics.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9
}

/// A server's CPU time for a step with one walking robot, and no monitor.
fn server_step(command: &str) -> f64 {
    let command = command
        .replace("{agent_port}", &PORTS[0].to_string())
        .replace("{monitor_port}", &PORTS[1].to_string());
    let mut server = Command::new("sh")
        .args(["-c", &format!("exec {command}")])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut cycles, mut spent) = (0, 0.0);
    let timing = |world: &World, skills: &mut Skills| {
        circling(world, skills);
        cycles += 1;
        if cycles == SETTLING_CYCLES {
            spent = -cpu_seconds(server.id());
        } else if cycles == SETTLING_CYCLES + CYCLES {
            spent += cpu_seconds(server.id());
            server.kill().unwrap();
        }
    };
    let team = Team::default();
    let mut agent = rabona::Agent::<_>::new(
        team.name(),
        team.motions().of(RobotType::default()).clone(),
        Default::default(),
        timing,
    );
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let outcome = runtime.block_on(Client::new("127.0.0.1", PORTS[0]).play(&mut agent));
    server.kill().and_then(|()| server.wait()).unwrap();
    outcome.unwrap();
    spent / CYCLES as f64
}

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

fn rabona(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_slice(
        &Command::new(RABONA)
            .args(arguments)
            .args(["--jobs", "1", "--json"])
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap()
}

/// The seconds from text to text of every cycle of every player in a minute's game, sorted.
fn agent_cycles() -> Vec<f64> {
    let (mut twin, mut players) = (Twin::new(Settings::default()), Vec::new());
    for (name, unum) in
        ["A", "B"].into_iter().flat_map(|name| Unum::all().map(move |unum| (name, unum)))
    {
        let team = Team::default().with_name(name.parse().unwrap());
        let robot = twin.spawn(team.robot_type(unum));
        twin.enrol(robot, Some(unum), team.name()).unwrap();
        players.push((robot, team.agent(team.robot_type(unum))));
    }
    let (mut times, mut message, mut reply) = (Vec::new(), Vec::new(), Vec::new());
    for cycle in 0..3000 {
        if cycle == SETTLING_CYCLES {
            twin.apply(TrainerCommand::SetMode(PlayMode::PlayOn));
        }
        for (robot, agent) in &mut players {
            let mut command = Default::default();
            message.clear();
            twin.sense(*robot).write(&mut message);
            times.push(seconds(|| {
                agent.perceive(&Percept::parse(&message).unwrap());
                command = agent.act();
                reply.clear();
                command.write(&mut reply);
            }));
            twin.act(*robot, &command);
        }
        twin.step();
    }
    times.sort_by(f64::total_cmp);
    times
}

fn main() {
    let server = std::env::var("RABONA_SERVER").ok();
    let real_step = server.as_deref().map(server_step);
    let row = |what: &str, ours: f64, theirs: Option<f64>| {
        let comparison = theirs.map(|theirs| {
            format!("   server {:>10.1} us   {:>5.1} times less", theirs * 1e6, theirs / ours)
        });
        println!("{what:<44}{:>10.1} us{}", ours * 1e6, comparison.unwrap_or_default());
    };

    let parade = Parade::rehearse(1, CYCLES);
    row(
        "one walking robot, a step",
        seconds(|| (0..20).for_each(|_| parade.replay())) / (20 * CYCLES) as f64,
        real_step,
    );
    let over_tcp = server_step(&format!(
        "'{RABONA}' serve --sync --agent-port {{agent_port}} --monitor-port {{monitor_port}}"
    ));
    row("the same in `rabona serve`, text and TCP too", over_tcp, real_step);

    let mut cycles = 0.0;
    let game =
        seconds(|| cycles = rabona(&["match", "--seconds", "300"])["cycles"].as_f64().unwrap());
    row("eleven against eleven, a robot and its agent", game / cycles / 22.0, real_step);

    // The difference between two runs leaves out the server's start.
    let trial = |few: u32, many: u32, more: &[&str]| {
        let run = |trials: u32| {
            seconds(|| {
                drop(rabona(
                    &[&["eval", "walk", "--gait", "ik", "--episodes", &trials.to_string()], more]
                        .concat(),
                ))
            })
        };
        (run(many) - run(few)) / f64::from(many - few)
    };
    row(
        "a course of the walk task",
        trial(1, 41, &[]),
        server.as_deref().map(|server| trial(1, 6, &["--server", server])),
    );

    let times = agent_cycles();
    for (what, share) in [("median", 0.5), ("99th percentile", 0.99), ("99.9th percentile", 0.999)]
    {
        row(
            &format!("an agent from text to text, {what}"),
            times[(share * times.len() as f64) as usize],
            None,
        );
    }
}
