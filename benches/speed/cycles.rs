//! The cost of one cycle with robots that walk in circles or play: in a server, in a twin, and in an agent.

use std::hint::black_box;
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use nix::time::ClockId;
use nix::unistd::Pid;
use rabona::kinematics::{Pose, Robot};
use rabona::protocol::{League, mujoco, simspark};
use rabona::simulator::{RobotId, Simulator};
use rabona::{Client, Scenario, Skills, T1, Team, Twist, World};

use crate::process::{Program, Usage, peak_megabytes, shell};
use crate::scripts::mujoco_cycle;
use crate::table::{SIZES, Table};

const PERCENTILES: [usize; 2] = [50, 99];
const SETTLING_CYCLES: usize = 100;
const CYCLES: usize = 500;
/// A minute of a match has kicks, duels and falls.
const MATCH_CYCLES: usize = 3000;

fn circling(_: &World, skills: &mut Skills) {
    skills.walk(Twist::new(0.6, 0.0, 0.7));
}

fn seconds_of(clock: ClockId) -> f64 {
    Duration::from(clock.now().unwrap()).as_secs_f64()
}

pub fn time_servers(table: &Table, robot: Robot, programs: &[Program], real_server: Option<&str>) {
    for (size, factor) in SIZES {
        let cycles = CYCLES * factor;
        table.row(robot, &format!("{size} serve with one robot, a cycle of {cycles}"), || {
            let [ours, other] = [0, 1].map(|index| Some(programs.get(index)?.server(robot)));
            [ours.as_deref(), other.as_deref(), real_server]
                .map(|it| server_cycle(robot, it?, cycles))
        });
    }
}

/// A server's own usage, without its start and without a monitor. `None` if it does not run.
fn server_cycle(robot: Robot, command: &str, cycles: usize) -> Option<Usage> {
    let ports = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [agent_port, monitor_port] = ports.map(|it| it.local_addr().unwrap().port());
    let command = command.replace("{agent_port}", &agent_port.to_string());
    let mut command = shell(&command.replace("{monitor_port}", &monitor_port.to_string()));
    // MuJoCo's server writes its logs into the current folder.
    let mut server = command.current_dir(env!("CARGO_TARGET_TMPDIR")).spawn().unwrap();
    let clock = ClockId::pid_cpu_clock_id(Pid::from_raw(server.id() as i32)).unwrap();
    let ((sender, readings), played) = (mpsc::channel(), Arc::new(AtomicUsize::new(0)));
    let timing = move |world: &World, skills: &mut Skills| {
        circling(world, skills);
        if [SETTLING_CYCLES, SETTLING_CYCLES + cycles]
            .contains(&played.fetch_add(1, Ordering::Relaxed))
        {
            sender.send(seconds_of(clock)).unwrap();
        }
    };
    let client = std::thread::spawn(move || {
        let team = Team::default().with_robot(robot).with_behaviour(timing);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(Client::new("127.0.0.1", agent_port).play_for(&team)).ok();
    });
    let usage = readings.recv().ok().zip(readings.recv().ok()).map(|(start, end)| Usage {
        cpu_seconds: (end - start) / cycles as f64,
        peak_megabytes: peak_megabytes(&server),
    });
    server.kill().and_then(|()| server.wait()).unwrap();
    client.join().unwrap();
    usage
}

/// Robots that have walked: a twin's first state, and what they perceived and replied, cycle by cycle.
struct Parade<S: Simulator> {
    start: S,
    robots: Vec<RobotId>,
    percepts: Vec<Vec<u8>>,
    commands: Vec<S::Command>,
    /// Of each of an agent's cycles, from the percept's text to the reply's.
    agent_seconds: Vec<f64>,
}

/// Records a [`Parade`]. It is a macro because the robots' percepts share no public trait.
macro_rules! rehearse {
    ($scenario:expr, $protocol:ident, $robot:expr, $count:expr, $is_match:expr) => {{
        let mut scenario = $scenario;
        for index in 0..$count {
            let team =
                if $is_match { Team::default() } else { Team::default().with_behaviour(circling) };
            let team = team.with_name(["A", "B"][index % 2].parse().unwrap());
            let pose =
                Pose::new((index % 6) as f64 * 4.0 - 10.0, (index / 6) as f64 * 4.0 - 7.0, 0.0);
            scenario.add(&team.with_robot($robot), 1 + index as u8 / 2, pose);
        }
        let mut agents = Vec::from_iter((0..$count).map(|index| scenario.agent(index)));
        let robots = Vec::from_iter((0..$count).map(|index| scenario.robot(index)));
        let (mut twin, mut reply) = (scenario.twin().clone(), Vec::new());
        let (mut percepts, mut commands, mut agent_seconds) = (vec![], vec![], vec![]);
        for _ in 0..if $is_match { MATCH_CYCLES } else { CYCLES } {
            for (&robot, agent) in robots.iter().zip(&mut agents) {
                let mut text = Vec::new();
                twin.sense(robot).write(&mut text);
                let started = Instant::now();
                agent.perceive(&$protocol::Percept::parse(&text).unwrap());
                let command = agent.act();
                reply.clear();
                command.write(&mut reply);
                agent_seconds.push(started.elapsed().as_secs_f64());
                twin.act(robot, &command);
                percepts.push(text);
                commands.push(command);
            }
            twin.step();
        }
        agent_seconds.sort_by(f64::total_cmp);
        Parade { start: scenario.twin().clone(), robots, percepts, commands, agent_seconds }
    }};
}

impl<S: Simulator> Parade<S> {
    /// The seconds of an agent's cycle at this percentile.
    fn agent_at(&self, percentile: usize) -> f64 {
        self.agent_seconds[self.agent_seconds.len() * percentile / 100]
    }

    /// Replays the commands, so that only the twin is timed: sensors, dynamics and referee.
    fn replay(&self) {
        let mut twin = self.start.clone();
        for cycle in self.commands.chunks(self.robots.len()) {
            for (&robot, command) in self.robots.iter().zip(cycle) {
                black_box(&twin.sense(robot));
                twin.act(robot, command);
            }
            twin.step();
        }
    }
}

/// The calls that a Rust program makes.
pub fn time_in_process(table: &Table) {
    time_calls(
        table,
        |count, is_match| rehearse!(Scenario::new(0), simspark, Robot::Nao, count, is_match),
        |text| black_box(&simspark::Percept::parse(text)).is_ok(),
    );
    time_calls(
        table,
        |count, is_match| {
            let scenario = Scenario::<T1>::for_robot(Default::default());
            rehearse!(scenario, mujoco, Robot::T1, count, is_match)
        },
        |text| black_box(&mujoco::Percept::parse(text)).is_ok(),
    );
}

fn time_calls<S: Simulator>(
    table: &Table,
    rehearse: fn(usize, bool) -> Parade<S>,
    parse: fn(&[u8]) -> bool,
) {
    let both_teams = 2 * usize::from(League::of(S::ROBOT).team_size);
    for ((size, _), count) in SIZES.into_iter().zip([1, both_teams]) {
        let parade = std::cell::LazyCell::new(|| rehearse(count, false));
        let row_beside = |what: &str, seconds: &dyn Fn(&Parade<S>) -> f64, has_peer: bool| {
            table.row(S::ROBOT, &format!("{size} {what}, {count} walking"), || {
                let peer = has_peer.then(|| mujoco_cycle(S::ROBOT, count, "mj_step")).flatten();
                [Some(Usage::of_seconds(seconds(&parade))), None, peer]
            });
        };
        let row =
            |what: &str, seconds: &dyn Fn(&Parade<S>) -> f64| row_beside(what, seconds, false);
        row_beside("twin's cycle", &|parade| quickest(|| parade.replay()) / CYCLES as f64, true);
        row("parsing a percept", &|Parade { percepts, .. }| {
            quickest(|| assert!(percepts.iter().all(|text| parse(text)))) / percepts.len() as f64
        });
        for percentile in PERCENTILES {
            row(&format!("agent's cycle, percentile {percentile}"), &|it| it.agent_at(percentile));
        }
    }
    let game = std::cell::LazyCell::new(|| rehearse(both_teams, true));
    for percentile in PERCENTILES {
        table.row(S::ROBOT, &format!("agent's cycle in a match, percentile {percentile}"), || {
            [Some(Usage::of_seconds(game.agent_at(percentile))), None, None]
        });
    }
}

/// The CPU seconds of the quickest of several turns.
fn quickest(work: impl Fn()) -> f64 {
    let turn = |_| {
        let started = seconds_of(ClockId::CLOCK_THREAD_CPUTIME_ID);
        work();
        seconds_of(ClockId::CLOCK_THREAD_CPUTIME_ID) - started
    };
    (0..5).map(turn).fold(f64::INFINITY, f64::min)
}
