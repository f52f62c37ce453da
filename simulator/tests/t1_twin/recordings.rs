//! Games that were recorded on `rcsssmj` 0.2.1, played again on the twin.
//!
//! A line is `join TEAM NUMBER`, or a word and a cycle: what was sent (`reply AGENT TEXT`,
//! `trainer TEXT`), or what the server then did (`percept AGENT TEXT`, `call MODE SCORE SCORE`,
//! `ball X Y`, `out AGENT X Y`).

use std::io::Read;

use rabona_kinematics::Robot;
use rabona_protocol::TrainerCommand;
use rabona_protocol::mujoco::Command;
use rabona_simulator::mujoco::Twin;
use rabona_simulator::{RobotId, Simulator};

use crate::scene::{join, run, twin};

struct Line<'a> {
    kind: &'a str,
    cycle: usize,
    rest: &'a str,
}

fn fixture(name: &str) -> String {
    let path = format!("{}/tests/fixtures/t1/{name}.txt.gz", env!("CARGO_MANIFEST_DIR"));
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    text
}

fn lines(recording: &str) -> impl Iterator<Item = Line<'_>> {
    recording.lines().filter_map(|line| {
        let mut words = line.splitn(3, ' ');
        let (kind, cycle) = (words.next()?, words.next()?.parse().ok()?);
        Some(Line { kind, cycle, rest: words.next().unwrap_or_default() })
    })
}

/// Sends the twin what the server was sent, and calls `observe` at the start of each cycle.
fn replay(recording: &str, mut observe: impl FnMut(usize, &mut Twin, &[RobotId])) {
    let mut twin = twin();
    let joined = recording.lines().filter_map(|line| line.strip_prefix("join ")?.split_once(' '));
    let robots: Vec<_> =
        joined.map(|(team, unum)| join(&mut twin, team, unum.parse().unwrap())).collect();
    run(&mut twin, 50);
    let lines: Vec<_> = lines(recording).collect();
    let sent = |kind, cycle| lines.iter().filter(move |it| it.kind == kind && it.cycle == cycle);
    for cycle in 0..lines.last().unwrap().cycle {
        observe(cycle, &mut twin, &robots);
        for line in sent("reply", cycle) {
            let ((agent, text), mut command) =
                (line.rest.split_once(' ').unwrap(), Command::default());
            command.read(text.as_bytes(), drop).unwrap();
            twin.act(robots[agent.parse::<usize>().unwrap()], &command);
        }
        twin.step();
        // The server had begun this cycle before the command came, and obeys after the next.
        let mut commands = Vec::new();
        for line in sent("trainer", cycle.wrapping_sub(1)) {
            TrainerCommand::read(
                line.rest.as_bytes(),
                Robot::T1,
                &twin.snapshot().teams,
                &mut commands,
            )
            .unwrap();
        }
        commands.into_iter().for_each(|command| twin.apply(command));
    }
}

/// A percept's names and numbers, without the two clocks.
fn words(percept: &str) -> Vec<&str> {
    let percept = &percept[percept.find("(pm").unwrap()..];
    // The server also reports that nothing was heard.
    let parts = percept.split("(MIC hear )");
    parts.flat_map(|part| part.split(['(', ')', ' '])).filter(|word| !word.is_empty()).collect()
}

/// Two robots beam, bend their knees, turn their heads and speak, and the ball flies between them.
#[test]
fn percepts_are_the_servers_to_the_last_decimal() {
    const BEAMED: usize = 2;
    /// For one cycle, the server's cameras miss that the trainer has moved the ball.
    const BALL_MOVED: usize = 42;
    let recording = fixture("server-percepts");
    let (mut numbers, mut differing) = (0, 0);
    replay(&recording, |cycle, twin, robots| {
        let recorded = lines(&recording).filter(|it| it.kind == "percept" && it.cycle == cycle);
        for (line, &robot) in
            recorded.zip(robots).filter(|_| cycle >= BEAMED && cycle != BALL_MOVED)
        {
            let mut text = Vec::new();
            twin.sense(robot).write(&mut text);
            let (ours, theirs) = (words(str::from_utf8(&text).unwrap()), words(line.rest));
            assert_eq!(ours.len(), theirs.len(), "cycle {cycle}: {ours:?} and {theirs:?}");
            for (ours, theirs) in ours.into_iter().zip(theirs) {
                if let (Ok(a), Ok(b)) = (ours.parse::<f64>(), theirs.parse::<f64>()) {
                    assert!((a - b).abs() < 0.011, "cycle {cycle}: {a} and {b}");
                    (numbers, differing) = (numbers + 1, differing + usize::from(a != b));
                } else {
                    assert_eq!(ours, theirs, "cycle {cycle}");
                }
            }
        }
    });
    println!("{differing} of {numbers} numbers differ");
    assert!(numbers > 10_000 && differing * 500 < numbers, "{differing} of {numbers}");
}

/// Five robots are taken through every set play, foul and removal.
#[test]
fn the_referee_makes_the_servers_calls() {
    let recording = fixture("server-referee");
    let (mut events, mut balls) = (Vec::new(), Vec::new());
    let (mut last_call, mut cycles_on_pitch) = (String::new(), [0; 5]);
    replay(&recording, |cycle, twin, robots| {
        let [left, right] = twin.snapshot().score;
        let call = format!("{} {left} {right}", twin.mode().name());
        if call != last_call {
            events.push(("call", cycle, call.clone()));
            last_call = call;
        }
        for (agent, &robot) in robots.iter().enumerate() {
            let torso = twin.torso(robot).origin();
            let is_out = torso.y().abs() > 20.0;
            // The server judges a trainer's command at once, and the twin after its next step.
            if is_out && cycles_on_pitch[agent] > 1 {
                events.push(("out", cycle, format!("{agent} {:.1} {:.1}", torso.x(), torso.y())));
            }
            cycles_on_pitch[agent] = if is_out { 0 } else { cycles_on_pitch[agent] + 1 };
        }
        balls.push(twin.ball());
    });
    for kind in ["call", "out"] {
        let ours: Vec<_> = events.iter().filter(|event| event.0 == kind).collect();
        let theirs: Vec<_> = lines(&recording).filter(|line| line.kind == kind).collect();
        println!("{} of {kind}", theirs.len());
        assert_eq!(ours.len(), theirs.len(), "{ours:?}");
        for ((_, cycle, text), line) in ours.into_iter().zip(theirs) {
            assert_eq!(text, line.rest, "cycle {cycle}");
            assert!(cycle.abs_diff(line.cycle) <= 1, "{text} at {cycle}, not {}", line.cycle);
        }
    }
    for line in lines(&recording).filter(|line| line.kind == "ball") {
        let recorded: Vec<f64> = line.rest.split(' ').map(|it| it.parse().unwrap()).collect();
        let ball = balls[line.cycle];
        assert!(
            (ball.x() - recorded[0]).hypot(ball.y() - recorded[1]) < 0.05,
            "{}: {ball:?}",
            line.cycle
        );
    }
}
