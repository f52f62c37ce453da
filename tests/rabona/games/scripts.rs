//! The start and kill scripts, and the bundle that holds them.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Command, Stdio};

use crate::command::flags::{flags_of, other_formation};
use crate::command::{RABONA, Running, Scratch, assert_failure, fails, rabona};

/// A twin in real time, its agent port, and the lines of its log.
fn serve() -> (Running, String, impl Iterator<Item = String>) {
    let mut server = Running(rabona("serve --agent-port 0 --monitor-port 0", &[]).spawn().unwrap());
    let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let port = log
        .next()
        .unwrap()
        .split([':', ' '])
        .find(|word| word.parse::<u16>().is_ok())
        .unwrap()
        .to_owned();
    (server, port, log)
}

/// Copies of the scripts, on a machine that has only the tools that they need, and no `ps`.
fn scripts() -> Scratch {
    let scratch = Scratch::new();
    for name in ["start.sh", "start_penalty.sh", "kill.sh"] {
        scratch
            .write(name, std::fs::read(format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    }
    let link = r#"mkdir "$0"; for tool in sh cat dirname mkdir rm sleep; do ln -s "$(command -v $tool)" "$0"; done"#;
    assert!(
        Command::new("sh").args(["-c", link, &scratch.path("bin")]).status().unwrap().success()
    );
    scratch
}

fn script(scratch: &Scratch, name: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command
        .arg(scratch.path(name))
        .args(arguments)
        .env("RABONA", RABONA)
        .env("PATH", scratch.path("bin"));
    command
}

fn succeeds(command: &mut Command) {
    assert!(command.stderr(Stdio::null()).status().unwrap().success(), "{command:?}");
}

#[test]
fn the_start_script_fields_eleven_and_the_kill_script_ends_just_those_without_ps() {
    let ((_server, port, mut log), scratch) = (serve(), scripts());
    let mut bystander = Running(rabona("agent --team Other --port", &[&port]).spawn().unwrap());
    // A stale entry whose pid has gone to another process.
    scratch.write(&format!(".agents/{}", bystander.0.id()), "Thu Jan  1 00:00:00 1970\n");

    succeeds(&mut script(&scratch, "start.sh", &["127.0.0.1", &port, "--team", "Blue"]));
    assert_eq!(
        log.by_ref()
            .filter(|line| line.contains("Blue") && line.contains("has joined"))
            .take(11)
            .count(),
        11
    );
    succeeds(&mut script(&scratch, "kill.sh", &[]));
    assert_eq!(log.filter(|line| line.contains("dropped the agent")).take(11).count(), 11);
    assert!(bystander.0.try_wait().unwrap().is_none());
    assert_eq!(std::fs::read_dir(scratch.path(".agents")).unwrap().count(), 0);
}

#[test]
fn one_command_fields_a_whole_team_until_a_signal_ends_all_of_it() {
    let (_server, port, mut log) = serve();
    let mut team =
        Running(rabona("agent --unum all --team Blue --port", &[&port]).spawn().unwrap());
    let has_joined = |line: &String| line.contains("Blue") && line.contains("has joined");
    assert_eq!(log.by_ref().filter(has_joined).take(11).count(), 11);
    succeeds(Command::new("sh").args(["-c", &format!("kill {}", team.0.id())]));
    assert_eq!(team.0.wait().unwrap().code(), Some(130));
    assert_eq!(log.filter(|line| line.contains("dropped the agent")).take(11).count(), 11);
    fails("agent --unum all --record one.txt --port", &[&port], &["{unum}"]);
    fails("agent --unum all --penalty-shootout --port", &[&port], &["a full team"]);
}

#[test]
fn the_start_script_fails_against_a_stalled_server() {
    let (stalled, scratch) = (TcpListener::bind("127.0.0.1:0").unwrap(), scripts());
    let port = stalled.local_addr().unwrap().port().to_string();
    let mut start = script(&scratch, "start.sh", &["127.0.0.1", &port]);
    // The output ends only once the players have.
    let output =
        start.env("RABONA_NUMBERS", "1 9").env("RABONA_JOIN_TIMEOUT", "1").output().unwrap();
    assert_failure(output, &["RABONA_JOIN_TIMEOUT", "0 of 2 players"]);
}

#[test]
fn the_start_script_refuses_the_options_that_it_sets_for_each_player() {
    let ((_server, port, _), scratch) = (serve(), scripts());
    for option in ["--unum", "--joined-file"] {
        let mut start = script(&scratch, "start.sh", &["127.0.0.1", &port, option, "3"]);
        assert_failure(start.output().unwrap(), &[option]);
    }
}

#[test]
fn the_penalty_script_fields_a_keeper_and_a_kicker() {
    let ((_server, port, log), scratch) = (serve(), scripts());
    succeeds(&mut script(&scratch, "start_penalty.sh", &["127.0.0.1", &port]));
    succeeds(&mut script(&scratch, "kill.sh", &[]));
    let joined: String = log.take_while(|line| !line.contains("dropped")).collect();
    assert!(
        joined.contains("Rabona 1 has")
            && joined.contains("Rabona 11 has")
            && joined.matches("has joined").count() == 2,
        "{joined}"
    );
}

#[test]
fn a_bundle_plays_its_team_file_without_the_original_files() {
    let (sources, unpacked) = (Scratch::new(), Scratch::new());
    sources.write("moves/wave.toml", "[[keyframe]]\nseconds = 1");
    sources.write("moves/type3/bow.toml", "[[keyframe]]\nseconds = 1");
    sources.write("more/nod.toml", "[[keyframe]]\nseconds = 2");
    let formation = sources.write("wide.toml", other_formation());
    let file = sources.write("mine.toml", "name = 'Mine'\nmotions = 'moves'");
    fails("bundle --out", &[&unpacked.path("mine.zip")], &["--out", ".tar.gz"]);
    let archive = unpacked.path("mine.tar.gz");
    let flags = [
        ("--formation", &formation),
        ("--motions", &sources.path("more")),
        ("--out", &archive),
        ("--team-file", &file),
    ];
    assert_eq!(Vec::from_iter(flags_of("bundle")), flags.map(|(flag, _)| flag));
    let (code, _, log) = super::run("bundle", &flags.map(|(flag, value)| [flag, value]).concat());
    assert_eq!((code, log.matches("bow.toml").count()), (Some(0), 1), "{log}");
    drop(sources);
    succeeds(Command::new("tar").args(["-xzf", &archive, "-C", &unpacked.path("")]));
    assert_eq!(unpacked.read("Mine/motions/wave.toml"), "[[keyframe]]\nseconds = 1");
    assert_eq!(unpacked.read("Mine/motions-2/nod.toml"), "[[keyframe]]\nseconds = 2");
    assert!(unpacked.read("Mine/formation.toml").contains("[-7, 7]"));

    let (_server, port, mut log) = serve();
    succeeds(
        Command::new(unpacked.path("Mine/start_penalty.sh"))
            .args(["127.0.0.1", &port])
            .env("RABONA", RABONA),
    );
    succeeds(&mut Command::new(unpacked.path("Mine/kill.sh")));
    assert!(log.next().unwrap().contains("Mine 1"));

    let bundled = |line: &str| {
        let mut launcher = Command::new(unpacked.path("Mine/rabona"));
        launcher.args(line.split(' ')).current_dir(unpacked.path("")).output().unwrap()
    };
    for line in ["match --seconds 0.1 --players 1", "-v team show", "motion list"] {
        let shown = String::from_utf8(bundled(line).stdout).unwrap();
        assert!(shown.contains("Mine"), "{line}: {shown}");
    }
    assert_failure(bundled("bundle"), &["a bundle already"]);
}
