//! Every flag and task key of `eval`, `tune`, `train` and `team` has its effect, or is refused.
//! The flags come from `--help` and the keys from the default task files, so a new one needs a case.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Output;

use serde_json::Value;

use crate::command::{
    Running, Scratch, assert_failure, eventually, rabona, serve_command, succeeds,
};

#[derive(Clone, Copy)]
enum Expect {
    /// The episodes or the search differ, and a run cannot be resumed with it.
    Effect,
    /// With these words.
    Refusal(&'static str),
}
use Expect::{Effect, Refusal};

/// Flags with their values, or lines of a task file. `@` stands for the folder of [`inputs`].
type Cases = [(&'static str, Expect)];

const ANY_RUN: &Cases = &[
    ("--seed 3", Effect),
    ("--robot pepper", Refusal("nao")),
    ("--rules 0.7.8", Effect),
    ("--team-file @ik.toml", Effect),
    ("--motions @slow", Effect),
];
const FOR_A_TEAM: &Cases = &[
    ("--parameter tactics.caution", Refusal("tune team")),
    ("--against random", Refusal("tune team")),
    ("--seconds 5", Refusal("tune team")),
    ("--situations contest", Refusal("tune team")),
];
/// They do the same in every run, and [`the_flags_that_all_runs_share_have_their_effects`] tries them.
const SHARED: [&str; 9] = [
    "--generations",
    "--updates",
    "--minutes",
    "--jobs",
    "--json",
    "--keep-worse",
    "--out",
    "--resume",
    "--task",
];

const GET_UP: (&str, &str) =
    ("tune get_up_back --generations 1", "population = 4\nepisodes = 2\nscreening = 1\n");
const SPRINT: (&str, &str) =
    ("train sprint --updates 2", "num_envs = 2\nbatch_size = 512\nminibatch_size = 64\n");

fn inputs() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("ik.toml", "gait = 'ik'");
    scratch.write("slow.toml", "[skills.gait]\nroute_pace = 1\nwalk_pace = 1\nsprint_pace = 2");
    scratch.write("slow/skills.toml", "[gait]\nroute_pace = 1\nwalk_pace = 1\nsprint_pace = 2");
    scratch
}

fn words(line: &str, scratch: &Scratch) -> Vec<String> {
    line.split_whitespace().map(|word| word.replace('@', &scratch.path(""))).collect()
}

fn output(line: &str, scratch: &Scratch) -> Output {
    rabona("", &[]).args(words(line, scratch)).output().unwrap()
}

fn first_word(text: &str) -> &str {
    text.split([' ', '.', ',']).next().unwrap()
}

#[track_caller]
fn assert_covers_flags<'a>(subcommand: &str, tried: impl IntoIterator<Item = &'a str>) {
    let (help, tried) = (succeeds(subcommand, &["--help"]), BTreeSet::from_iter(tried));
    let options = help.lines().map(str::trim_start).filter(|line| line.starts_with("--"));
    let flags = BTreeSet::from_iter(options.map(first_word));
    assert!(!flags.is_empty() && flags.is_subset(&tried), "no case: {:?}", &flags - &tried);
}

/// What a run has found by its first checkpoint, without all that only repeats its input.
fn findings(line: &str, out: &str, scratch: &Scratch) -> Value {
    let mut command = rabona("", &[]);
    let mut running =
        Running(command.args(words(&format!("{line} --out @{out}"), scratch)).spawn().unwrap());
    let checkpoint = || {
        let mut paths = std::fs::read_dir(scratch.path(out)).ok()?.map(|it| it.unwrap().path());
        paths.find(|path| path.to_string_lossy().ends_with(".checkpoint.json"))
    };
    eventually(|| checkpoint().is_some() || running.0.try_wait().unwrap().is_some());
    let path = checkpoint().unwrap_or_else(|| {
        panic!("{line}: {}", std::io::read_to_string(running.0.stderr.take().unwrap()).unwrap())
    });
    let mut state: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    state["log"].as_array_mut().unwrap().iter_mut().for_each(|row| row["seconds"] = Value::Null);
    Value::from_iter(["log", "ppo", "searches", "learner"].map(|key| state[key].take()))
}

/// Tries flags and task keys on a run with a small task file. `defaults` has the keys to cover.
fn try_run((line, task): (&str, &str), flags: &[&Cases], keys: &Cases, defaults: &[&str]) {
    let (scratch, flags) = (inputs(), flags.concat());
    let tried = flags.iter().map(|(flag, _)| first_word(flag));
    assert_covers_flags(first_word(line), tried.chain(SHARED));
    for text in defaults {
        for key in text.parse::<toml::Table>().unwrap().keys().filter(|key| *key != "version") {
            assert!(keys.iter().any(|(case, _)| first_word(case) == key), "no case: {key}");
        }
    }

    scratch.write("task.toml", task);
    let line = format!("{line} --task @task.toml");
    let plain = findings(&line, "plain", &scratch);
    assert_eq!(plain, findings(&line, "again", &scratch), "{line} is not repeatable");
    let with_keys = keys.iter().zip(0..).map(|(&(key, expect), number)| {
        let others = task.lines().filter(|other| first_word(other) != first_word(key));
        scratch.write(&format!("{number}.toml"), Vec::from_iter(others.chain([key])).join("\n"));
        (format!("--task @{number}.toml"), key, expect)
    });
    let cases = flags.iter().map(|&(flag, expect)| (flag.to_owned(), flag, expect));
    for ((flag, case, expect), number) in cases.chain(with_keys).zip(0..) {
        let (line, out) = (format!("{line} {flag}"), format!("out{number}"));
        match expect {
            Effect => {
                assert!(findings(&line, &out, &scratch) != plain, "`{case}` has no effect");
                // Each type has a run of its own in a folder.
                if first_word(&flag) == "--type" {
                    continue;
                }
                let resumed = output(&format!("{line} --resume --out @plain"), &scratch);
                assert_failure(resumed, &["cannot resume", first_word(&flag)]);
            }
            Refusal(words) => {
                assert_failure(output(&format!("{line} --out @{out}"), &scratch), &[words]);
                assert!(!std::fs::exists(scratch.path(&out)).unwrap(), "`{case}` left a folder");
            }
        }
    }
}

const TUNING_DEFAULTS: &[&str] = &[
    include_str!("../../../tuning/get-up.toml"),
    include_str!("../../../tuning/learned-walk.toml"),
    include_str!("../../../tuning/team.toml"),
];
const ANY_SEARCH: &Cases = &[("population = 6", Effect), ("episodes = 3", Effect)];
const NO_CLUSTER: &Cases = &[("--ray", Refusal("Python"))];

#[test]
fn of_tuning_a_motion() {
    let flags: &Cases = &[
        ("--type 4", Effect),
        ("--from tuning/untuned", Effect),
        ("--from @slow", Refusal("no get_up_back.toml")),
        ("--gait ik", Effect),
        ("--posture back", Effect),
    ];
    let keys: &Cases = &[
        ("method = 'regression'", Effect),
        ("mirror_episodes = 2", Refusal("tune team")),
        ("screening = 3", Effect),
        ("push = 1", Refusal("`push`")),
        ("weights.rise = 9", Effect),
        ("weights.pushed_recovery_s = 1", Refusal("unknown measure")),
        ("parameters.'get_up_back.1.*' = {}", Effect),
    ];
    let (flags, keys) = ([ANY_RUN, FOR_A_TEAM, NO_CLUSTER, flags], [ANY_SEARCH, keys].concat());
    try_run(GET_UP, &flags, &keys, TUNING_DEFAULTS);
}

#[test]
fn of_tuning_the_learned_walk() {
    let flags: &Cases = &[
        ("--type 4", Effect),
        ("--from @slow", Effect),
        ("--from tuning/untuned", Effect),
        ("--gait ik", Effect),
        ("--posture back", Refusal("single motion")),
    ];
    let keys: &Cases = &[
        ("push = 1", Effect),
        ("weights.forward_m_s = 1", Effect),
        ("parameters.'walk.*' = {}", Refusal("--gait ik")),
    ];
    let run = ("tune walk --generations 1", "population = 4\nepisodes = 1\n");
    try_run(run, &[ANY_RUN, FOR_A_TEAM, NO_CLUSTER, flags], keys, &[]);
}

#[test]
fn of_tuning_a_team() {
    let flags: &Cases = &[
        ("--type 4", Refusal("--type")),
        ("--from @slow", Refusal("--from")),
        ("--gait ik", Refusal("--gait")),
        ("--posture back", Refusal("--posture")),
        ("--parameter tactics.caution", Effect),
        ("--against random", Effect),
        ("--seconds 20", Effect),
        ("--situations contest", Refusal("--seconds")),
    ];
    let keys: &Cases = &[
        ("method = 'cma'", Effect),
        ("mirror_episodes = 1", Effect),
        ("push = 1", Refusal("`push`")),
        ("weights.possession = 9", Effect),
        ("weights.final_value = 1", Refusal("unknown measure")),
        ("parameters.'tactics.*' = {}", Effect),
        ("parameters = { '*' = { step = 0.2 }, 'set_plays.*' = { step = 0.1 } }", Effect),
    ];
    // Possession tells short games apart in which nobody scores.
    let task = "population = 4\nepisodes = 1\nmirror_episodes = 0\nweights.possession = 1\n";
    let run = ("tune team --generations 1 --seconds 10", task);
    let defaults = include_str!("../../../tuning/team.toml");
    try_run(run, &[ANY_RUN, NO_CLUSTER, flags], &[ANY_SEARCH, keys].concat(), &[defaults]);
}

#[test]
fn of_training_a_policy() {
    let flags: &Cases = &[
        ("--seed 3", Effect),
        ("--rules 0.7.8", Effect),
        ("--robot pepper", Refusal("nao")),
        ("--type 4", Effect),
        ("--team-file @slow.toml", Effect),
        ("--team-file @ik.toml", Refusal("never play")),
        ("--motions @slow", Effect),
        ("--from motions/type0/stance_walk.safetensors", Effect),
        ("--against random", Refusal("train tactics")),
        ("--ray", Refusal("train tactics")),
    ];
    let keys: &Cases = &[
        ("start = 'locomotion'", Effect),
        ("start = 'duel_'", Refusal("unknown policy")),
        ("layers = [8, 8]", Effect),
        ("layers = [8.5, 8]", Refusal("whole number")),
        ("layers = [8, 8]\nstart = 'locomotion'", Refusal("[128, 64]")),
        ("action_std = 0.1", Effect),
        ("num_envs = 3", Effect),
        ("batch_size = 256", Effect),
        ("epochs = 1", Effect),
        ("minibatch_size = 32", Effect),
        ("target_kl = 0.0001", Effect),
        ("entropy_coef = 0.1", Effect),
        ("horizon = 5", Effect),
        ("gae_lambda = 0.5", Effect),
        ("optimiser = 'adam'", Effect),
        ("critic_learning_rate = 0.01", Effect),
        ("advantage_clip = 1", Effect),
        ("curriculum_updates = 0", Effect),
        ("push = 3", Effect),
        ("retries = 7", Effect),
        ("mixed_vision = 1", Effect),
        ("flat_out = 0.01", Effect),
        ("weights.progress = 9", Effect),
        ("observation = ['phase', 'up']", Effect),
        ("observation = ['phase', 'up']\nstart = 'locomotion'", Refusal("observes `spin`")),
        ("action = 'joints'", Refusal("must be residuals")),
        ("episode.start_x = [0, 1]", Effect),
        ("episode.start_x = [1, 0]", Refusal("least first")),
        ("episode.start_x = 1", Refusal("two numbers")),
        ("episode.far_share = 2", Refusal("between 0 and 1")),
        ("episode.far_shore = 0", Refusal("did you mean `far_share`")),
        ("privileged = ['luck']", Refusal("\"velocity\"")),
    ];
    try_run(SPRINT, &[flags], keys, &[include_str!("../../../training/common.toml")]);

    let scratch = inputs();
    for (line, task, words) in [
        ("train goalkeeping", "flat_out = 0.5", "`flat_out`"),
        ("train dribble", "eval.lost_gap = 2", "`[eval]` is fixed"),
        ("train dribble", "start = 'duel'", "no `duel` policy"),
        ("train dribble --from motions/type0/dribble.safetensors", "start = ''", "give one"),
    ] {
        scratch.write("task.toml", task);
        assert_failure(output(&format!("{line} --task @task.toml --out @a"), &scratch), &[words]);
    }
}

#[test]
fn of_training_the_tactics() {
    let flags: &Cases = &[
        ("--type 4", Refusal("--type")),
        ("--from @slow", Refusal("--from")),
        ("--against random", Effect),
        ("--against ./start.sh", Refusal("team file")),
    ];
    let keys: &Cases = &[
        ("games = 2", Effect),
        ("abstract_games = 3", Effect),
        ("games = -1", Refusal("between 0")),
        ("seconds = 55", Effect),
        ("fresh = true", Effect),
        ("self_play_share = 1", Effect),
        ("temperature = 0.2", Effect),
        ("detour = 0.1", Effect),
        ("horizon = 10", Effect),
        ("kick_trace = 1", Effect),
        ("place_trace = 1", Effect),
        ("learning_rate = 0.01", Effect),
        ("averaging = 1", Effect),
        ("twin_weight = 3", Effect),
        ("abstract_game.acceleration = 1", Effect),
        ("abstract_game.aceleration = 1", Refusal("`acceleration`")),
    ];
    let run = (
        "train tactics --updates 1",
        "games = 1\nabstract_games = 2\nseconds = 45\nself_play_share = 0\n",
    );
    let defaults = include_str!("../../../training/tactics.toml").replace("verdict_seconds", "#");
    try_run(run, &[ANY_RUN, NO_CLUSTER, flags], keys, &[&defaults]);

    // This key only shows in the verdict: the ball does not move in a game's first second.
    let scratch = inputs();
    let territories = [1, 6].map(|seconds| {
        scratch.write(
            "task.toml",
            format!("games = 1\nabstract_games = 1\nseconds = 40\nverdict_seconds = {seconds}"),
        );
        let line = format!("{} --json --task @task.toml --out @{seconds}", run.0);
        let report: Value = serde_json::from_slice(&output(&line, &scratch).stdout).unwrap();
        report["now"].clone()
    });
    assert_ne!(territories[0], territories[1]);
}

#[test]
fn the_flags_that_all_runs_share_have_their_effects() {
    let untuned = ("tune get_up_back --from tuning/untuned", GET_UP.1);
    for ((line, task), steps) in [(untuned, "generations"), (("train sprint", SPRINT.1), "updates")]
    {
        let scratch = inputs();
        scratch.write("task.toml", task);
        let line = format!("{line} --task @task.toml --json --resume");
        let run = |flags: &str| -> Value {
            let Output { stdout, stderr, .. } = output(&format!("{line} {flags}"), &scratch);
            serde_json::from_slice(&stdout)
                .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&stderr)))
        };
        let short = run("--minutes 0.000001 --out @a");
        assert_eq!((&short[steps], &short["installed"]), (&1.into(), &false.into()));
        let longer = run(&format!("--{steps} 2 --keep-worse --out @a"));
        assert_eq!((&longer[steps], &longer["installed"]), (&2.into(), &true.into()));

        let threads = [1, 4].map(|jobs| {
            let line = words(&format!("{line} --jobs {jobs} --out @{jobs}"), &scratch);
            let running = Running(rabona("", &[]).args(line).spawn().unwrap());
            eventually(|| std::fs::exists(scratch.path(&jobs.to_string())).unwrap());
            std::fs::read_dir(format!("/proc/{}/task", running.0.id())).map(Iterator::count)
        });
        if let [Ok(few), Ok(many)] = threads {
            assert_eq!(many - few, 3);
        }
    }
}

#[test]
fn of_eval() {
    let (scratch, line) = (inputs(), "eval get_up_back --episodes 2");
    let flags: &Cases = &[
        ("--type 4", Effect),
        ("--episodes 5", Effect),
        ("--posture back", Effect),
        ("--gait ik", Effect),
        ("--json", Effect),
        ("--jobs 2 --watch", Refusal("--jobs")),
        ("--jobs 2 --server false", Refusal("--jobs")),
        ("--rules 0.7.8 --server false", Refusal("--rules")),
        ("--watch-port 0", Refusal("--watch")),
        ("--watch-port 1 --jobs 2", Refusal("--watch")),
    ];
    let flags = [ANY_RUN, flags].concat();
    let tried = flags.iter().map(|(flag, _)| first_word(flag));
    assert_covers_flags("eval", tried.chain(["--server", "--watch"]));
    // The heading repeats some flags.
    let figures = |Output { status, stdout, stderr }| {
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        Vec::from_iter(String::from_utf8(stdout).unwrap().lines().skip(1).map(String::from))
    };
    let plain = figures(output(line, &scratch));
    for (flag, expect) in flags {
        let output = output(&format!("{line} {flag}"), &scratch);
        match expect {
            Effect => assert_ne!(figures(output), plain, "{flag}"),
            Refusal(words) => assert_failure(output, &[words]),
        }
    }
    assert_ne!(figures(rabona(line, &["--server", &serve_command()]).output().unwrap()), plain);
    let mut watched = Running(rabona(line, &["--watch"]).spawn().unwrap());
    let mut log = BufReader::new(watched.0.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("http://")));
}

#[test]
fn of_team() {
    assert_covers_flags("team new", ["--name", "--robot"]);
    assert_covers_flags("team show", ["--json", "--robot"]);
    let scratch = Scratch::new();
    succeeds("team new --robot nao --name Other", &[&scratch.path("mine")]);
    let shown = succeeds("team show --robot nao --json", &[&scratch.path("mine")]);
    assert_eq!(serde_json::from_str::<Value>(&shown).unwrap()["name"], "Other");
}
