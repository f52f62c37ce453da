//! The features of the command line.

use rabona::kinematics::Robot;

use crate::process::{Program, Usage, run, shell};
use crate::table::{SIZES, Table};

const RECORD: &str = "match --seconds {n} --record game";
const EXPORT: &str = "replay game --export game.log";
const LEAGUE: &str = "league {teams} --games 1 --seconds 0.04 --players 1 --out cup --resume";
const RECORD_AGENT: &str = r#"match --players 1 --seconds {n} --left "{rabona} agent --port {agent_port} --team B --unum 7 --record percepts""#;

/// A label, the small size `{n}`, and the lines to run, of which the last is timed. `{teams}` is
/// that many different teams, and `{server}` the twin or the real server.
#[rustfmt::skip]
const JOBS: [(&str, usize, &[&str]); 16] = [
    ("match, {n} s", 60, &["match --seconds {n}"]),
    ("match --record, {n} s", 60, &[RECORD]),
    ("stats of a recording, {n} s", 60, &[RECORD, "stats game"]),
    ("replay --watch of a recording, {n} s", 60, &[RECORD, "replay game --watch"]),
    ("replay --export to .log, {n} s", 60, &[RECORD, EXPORT]),
    ("replay --export to .log.gz, {n} s", 60, &[RECORD, "replay game --export game.log.gz"]),
    ("stats of a log, {n} s", 60, &[RECORD, EXPORT, "stats game.log"]),
    ("replay --watch of a log, {n} s", 60, &[RECORD, EXPORT, "replay game.log --watch"]),
    ("league with nothing left to play, {n} teams", 3, &[LEAGUE, LEAGUE]),
    ("compare, {n} games of 5 s", 4, &["compare stock stock --seconds 5 --max-games {n}"]),
    ("eval walk, {n} episodes", 4, &["eval walk --episodes {n}"]),
    ("tune team, {n} generations", 1, &["tune team --seconds 0.2 --generations {n} --out tuned"]),
    ("match --server, {n} s", 3, &[r#"match --seconds {n} --server "{server}""#]),
    ("eval walk --server, {n} episodes", 1, &[r#"eval walk --episodes {n} --server "{server}""#]),
    ("match against agent --record, {n} s", 30, &[RECORD_AGENT]),
    ("replay of an agent, {n} s", 30, &[RECORD_AGENT, "replay percepts"]),
];

pub fn time(table: &Table, robot: Robot, programs: &[Program], real_server: Option<&str>) {
    for (label, small, lines) in JOBS {
        for (size, factor) in SIZES {
            let count = small * factor;
            let label = format!("{size} {}", label.replace("{n}", &count.to_string()));
            let on_twin = |it: &Program| time_job(it, robot, lines, count, &it.server(robot));
            let real_server = real_server.filter(|_| label.contains("--server"));
            table.row(robot, &label, || {
                [
                    on_twin(&programs[0]),
                    programs.get(1).and_then(on_twin),
                    real_server.and_then(|it| time_job(&programs[0], robot, lines, count, it)),
                ]
            });
        }
    }
}

fn time_job(
    program: &Program,
    robot: Robot,
    lines: &[&str],
    count: usize,
    server: &str,
) -> Option<Usage> {
    let (folder, rabona) = (tempfile::tempdir().unwrap(), program.with_robot(robot));
    let mut teams = String::new();
    for team in (0..count).filter(|_| lines.contains(&LEAGUE)) {
        let text = format!("[tactics]\ncaution = {}\n", team as f64 / 100.0);
        std::fs::write(folder.path().join(format!("{team}.toml")), text).unwrap();
        teams += &format!(" {team}.toml");
    }
    let mut usage = None;
    for line in lines {
        let line = line.replace("{n}", &count.to_string()).replace("{teams}", &teams);
        let line = line.replace("{server}", server).replace("{rabona}", &rabona);
        // A file tells its robot by itself.
        let reads_file = line.starts_with("stats") || line.starts_with("replay");
        let rabona = program.with_robot(if reads_file { Robot::default() } else { robot });
        usage = Some(run(shell(&format!("{rabona} {line}")), folder.path())?);
    }
    usage
}
