//! Checks that every flag of a subcommand has its effect, or is refused.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::succeeds;

/// What a user can see of one run.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub has_failed: bool,
    /// All that it printed and wrote.
    pub text: String,
    /// What was played, in a form that repeats exactly, and without any echo of the flags.
    pub play: String,
}

/// How a run with a flag differs from the same run without it.
#[derive(Clone, Copy, Debug)]
pub enum Effect<'a> {
    ChangesPlay,
    /// This text appears.
    Shows(&'a str),
    /// This text no longer appears.
    Hides(&'a str),
    /// The run fails, and names the flag.
    Refused,
}

/// The other arguments, the flag with its value, and its effect. Both are split as by a shell.
pub type Case<'a> = (&'a str, &'a str, Effect<'a>);

/// The long flags in a subcommand's help, but for those that every subcommand has.
pub fn flags_of(subcommand: &str) -> BTreeSet<String> {
    let help = succeeds(subcommand, &["-h"]);
    let flags = help.lines().filter_map(|line| {
        let mut words = line.split_whitespace().take_while(|word| word.starts_with('-'));
        words.find(|word| word.starts_with("--"))
    });
    flags
        .filter(|flag| !["--help", "--robot", "--verbose"].contains(flag))
        .map(String::from)
        .collect()
}

/// Runs the cases, and fails unless there is one for each flag.
pub fn assert_every_flag(
    subcommand: &str,
    cases: &[Case<'_>],
    observe: impl Fn(&[String]) -> Observation,
) {
    let name = |flag: &str| flag.split(' ').next().unwrap().to_owned();
    let covered = BTreeSet::from_iter(cases.iter().map(|(_, flag, _)| name(flag)));
    assert_eq!(covered, flags_of(subcommand), "each flag of {subcommand} needs a case");
    let run = |line: &str| observe(&shlex::split(line).unwrap());
    let mut controls = BTreeMap::new();
    for &(others, flag, effect) in cases {
        let with = run(&format!("{others} {flag}"));
        let mut without = || controls.entry(others).or_insert_with(|| run(others)).clone();
        let holds = match effect {
            Effect::ChangesPlay => {
                !with.has_failed && !without().has_failed && with.play != without().play
            }
            Effect::Shows(text) => with.text.contains(text) && !without().text.contains(text),
            Effect::Hides(text) => {
                !with.has_failed && !with.text.contains(text) && without().text.contains(text)
            }
            Effect::Refused => with.has_failed && with.text.contains(&name(flag)),
        };
        assert!(holds, "{subcommand} {others} {flag}: not {effect:?} in {:.3000}", with.text);
    }
}

/// The names and contents of all that is in a folder.
pub fn contents(folder: &Path) -> String {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| {
        let path = entry.unwrap().path();
        let content = match path.is_dir() {
            true => contents(&path),
            false => String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned(),
        };
        format!("{}\n{content}\n", path.display())
    });
    entries.collect()
}

/// The shipped formation with other places at the kick-off.
pub fn other_formation() -> String {
    let formation = "kick_off = [[-14, 0], [-11, 1], [-11, -1], [-8, 0], [-5, 3], [-5, -3], \
                     [-1, 5], [-1, -5], [-7, 7], [-4, 1], [-1, 3]]\n";
    let roles = include_str!("../../../formation.toml");
    formation.to_owned() + &roles[roles.find("\n[[role]]").unwrap()..]
}

/// `--team-file`, `--motions` and `--formation`, each with something that changes number 9's play.
pub fn team_flags(scratch: &super::Scratch) -> [String; 3] {
    scratch.write("moves/type4/walk.toml", include_str!("../../../tuning/untuned/walk.toml"));
    [
        format!("--team-file '{}'", scratch.write("ik.toml", "gait = 'ik'")),
        format!("--motions '{}'", scratch.path("moves")),
        format!("--formation '{}'", scratch.write("wide.toml", other_formation())),
    ]
}

/// A loopback port on which nothing listened a moment ago.
pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}
