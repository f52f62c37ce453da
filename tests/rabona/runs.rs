//! What `eval`, `tune` and `train` say of what really plays, and what they keep when they stop.

mod flags;
mod results;

use std::io::Read;
use std::process::Output;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::command::{
    Running, Scratch, assert_failure, eventually, fails, figure, json, rabona, succeeds,
};

const SMALL_TRAINING: &str = "tests/fixtures/tasks-1/small-training.toml";
const SMALL_TUNING: &str = "population = 4\nepisodes = 1\nscreening = 1\n";
const KICK: &str = include_str!("../../motions/type4/kick.toml");

/// The standard output and error of a command that must succeed.
#[track_caller]
fn outputs(line: &str, more: &[&str]) -> (String, String) {
    let Output { status, stdout, stderr } = rabona(line, more).output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(status.success(), "{line}: {stderr}");
    (stdout, stderr)
}

/// Sends a signal, and returns the exit code.
fn signalled(mut running: Running, signal: Signal) -> Option<i32> {
    kill(Pid::from_raw(running.0.id() as i32), signal).unwrap();
    running.0.wait().unwrap().code()
}

#[test]
fn tuning_the_ik_walk_of_a_type_with_learned_skills_warns_first_and_is_judged_worse() {
    let scratch = Scratch::new();
    let more = ["--task", &scratch.write("task.toml", SMALL_TUNING), "--out", &scratch.path("w")];
    let (report, log) = outputs("tune walk --type 4 --gait ik --generations 1 --json", &more);
    let warning = log.lines().next().unwrap();
    assert!(
        warning.contains("displace")
            && warning.contains("approach, dribble, goalkeeping, kick, locomotion"),
        "{log}"
    );
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["verdict"], "worse");
    assert!(!std::fs::exists(scratch.path("w/type4")).unwrap());
    assert!(figure(&report["now"], "forward_m_s") > figure(&report["before"], "forward_m_s") + 0.2);
    let cost = &report["displaces"];
    assert!(figure(cost, "goal_s_after") > figure(cost, "goal_s_now") + 3.0, "{cost}");
}

#[test]
fn a_sprint_that_does_not_move_is_no_success_and_is_judged_worse() {
    let scratch = Scratch::new();
    let more = ["--task", SMALL_TRAINING, "--out", &scratch.path("s")];
    let report = succeeds("train sprint --type 4 --updates 1", &more);
    assert!(report.contains("Verdict: worse than what type 4 plays now"), "{report}");
    fails("eval sprint --motions", &[&scratch.path("s")], &["candidates", "judged worse"]);
    let candidate = scratch.path("s/candidates/train-sprint-type4");
    let sprint = json("eval sprint --type 4 --episodes 4 --motions", &[&candidate]);
    assert!(figure(&sprint, "forward_m_s") < 0.2 && figure(&sprint, "success_rate") == 0.0);
}

#[test]
fn tuning_the_learned_walk_keeps_the_learned_skills() {
    let scratch = Scratch::new();
    scratch.write("slow/skills.toml", "[gait]\nroute_pace = 1.0\n");
    let task =
        "population = 6\nepisodes = 4\n[parameters]\nskills.gait.route_pace = { step = 0.3 }\n";
    let (slow, task, out) =
        (scratch.path("slow"), scratch.write("task.toml", task), scratch.path("w"));
    let line = "tune walk --type 4 --gait learned --generations 3";
    let report = json(line, &["--motions", &slow, "--task", &task, "--out", &out]);
    assert_eq!(report["verdict"], "better", "{report}");
    let (walk, log) = outputs("eval walk --type 4 --episodes 1 --json --motions", &[&out]);
    assert!(walk.contains(r#""gait":"learned""#) && log.is_empty(), "{walk} {log}");
    let ik = scratch.write("ik.toml", "gait = 'ik'");
    fails(
        "tune walk --gait learned --team-file",
        &[&ik, "--out", &scratch.path("ik")],
        &["no learned gait"],
    );
}

#[test]
fn a_get_up_is_tuned_into_the_gait_that_the_type_plays() {
    let scratch = Scratch::new();
    let task = scratch.write("task.toml", SMALL_TUNING);
    let scores = |gait: &str| {
        let line = format!("tune get_up_back --type 4 --generations 1 {gait}");
        let out = scratch.path(&format!("out{}", gait.len()));
        succeeds(&line, &["--task", &task, "--out", &out]);
        let log = std::fs::read_to_string(format!("{out}/tune-get_up_back-type4.csv")).unwrap();
        log.split_once(",get_up_back,").unwrap().1.to_owned()
    };
    let by_default = scores("");
    assert_eq!(by_default, scores("--gait learned"));
    assert_ne!(by_default, scores("--gait ik"));
}

#[test]
fn files_that_displace_learned_skills_or_are_not_played_are_named_once() {
    let scratch = Scratch::new();
    let wave = "[[keyframe]]\nseconds = 1\n";
    scratch.write("m/Type4/walk.toml", "");
    scratch.write("m/type1/kick.toml", KICK);
    scratch.write("m/type_2/walk.toml", "");
    scratch.write("m/get_up_bak.toml", wave);
    scratch.write("m/wave.toml", wave);
    let (folder, archive) = (scratch.path("m"), scratch.path("team.tar.gz"));
    let warnings = [
        "Type4/walk.toml displaces type 4's learned skills: approach, dribble, goalkeeping, kick, locomotion",
        "type1/kick.toml is for type 1, which nobody plays",
        "type_2 is not read",
        "did you mean to name it `get_up_back`?",
    ];
    let commands: [(&str, &[&str]); 3] = [
        ("eval sprint --type 4 --episodes 1", &[]),
        ("match --seconds 1", &[]),
        ("bundle --out", &[&archive]),
    ];
    for (line, more) in commands {
        let (_, log) = outputs(line, &[more, &["--motions", &folder]].concat());
        assert!(warnings.iter().all(|warning| log.matches(warning).count() == 1), "{line}: {log}");
        assert!(!log.contains("wave"), "{line}: {log}");
    }
}

#[test]
fn any_motion_is_evaluated_and_tuned_by_its_name() {
    let scratch = Scratch::new();
    scratch.write("m/long_kick.toml", KICK);
    scratch.write("m/dud.toml", "[approach]\ndistance = 14\n[[keyframe]]\nseconds = 0.2\n");
    scratch.write("m/my_rise.toml", include_str!("../../motions/type4/get_up_back.toml"));
    let folder = scratch.path("m");
    let eval = |task: &str, measure| {
        figure(&json(&format!("eval {task} --type 4 --episodes 15 --motions"), &[&folder]), measure)
    };
    assert!((9.0..14.0).contains(&eval("long-kick", "distance_m")));
    assert!(eval("dud", "distance_m") < 1.0);
    assert!(eval("my_rise --posture back", "success_rate") >= 0.8);
    assert_eq!(eval("my_rise --posture front", "success_rate"), 0.0);
    fails("eval long_kik --motions", &[&folder], &["did you mean `long_kick`?"]);

    // Tuning replaces a kick's claim with what has been measured.
    let more = ["--from", &folder, "--task", &scratch.write("task.toml", SMALL_TUNING)];
    succeeds(
        "tune dud --type 4 --generations 1 --keep-worse",
        &[&more[..], &["--out", &scratch.path("out")]].concat(),
    );
    assert!(scratch.read("out/type4/dud.toml").contains("\ndistance = 0"));
    let line = "tune my_rise --posture back --type 4 --generations 1";
    let report = json(line, &[&more[..], &["--out", &scratch.path("rise")]].concat());
    assert_eq!(report["now"], report["before"]);
}

#[test]
fn a_kick_whose_training_is_killed_has_flights_for_the_tactics() {
    let scratch = Scratch::new();
    let out = scratch.path("k/candidates/train-kick-type4");
    let policy = format!("{out}/type4/kick.safetensors");
    let task = scratch.write("task.toml", "num_envs = 4\nbatch_size = 256\nminibatch_size = 64");
    let mut train = rabona("train kick --type 4 --task", &[&task, "--out", &scratch.path("k")]);
    let running = Running(train.spawn().unwrap());
    eventually(|| std::fs::exists(&policy).unwrap());
    drop(running);
    let (score, log) = outputs("eval score --type 4 --episodes 1 --motions", &[&out]);
    assert!(!log.contains("flights"), "{score} {log}");
    let notes = rabona_learning::Actor::notes(&std::fs::read(policy).unwrap()).unwrap();
    let longest = notes["flights"].lines().last().unwrap().split(' ').nth(1).unwrap();
    assert!(longest.parse::<f64>().unwrap() > 12.0, "{notes:?}");
}

#[test]
fn a_second_run_on_one_output_is_refused_and_a_signal_saves_the_first() {
    let scratch = Scratch::new();
    // With updates this long, the first save is seconds away.
    let task = scratch.write("task.toml", "num_envs = 4\nbatch_size = 8192\n");
    for signal in [Signal::SIGTERM, Signal::SIGINT] {
        let out = scratch.path(signal.as_str());
        let more = ["--task", &task, "--out", &out];
        let running = Running(rabona("train sprint --resume", &more).spawn().unwrap());
        eventually(|| std::fs::exists(format!("{out}/.train-sprint-type0.lock")).unwrap());
        fails("train sprint --resume", &more, &["another run", &out]);
        assert_eq!(signalled(running, signal), Some(130));
        assert!(std::fs::exists(format!("{out}/train-sprint-type0.checkpoint.json")).unwrap());
    }
}

#[test]
fn a_resumed_run_names_the_flags_that_it_began_with() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    succeeds("train sprint --type 1 --updates 1 --task", &[SMALL_TRAINING, "--out", &out]);
    let line = "train sprint --type 1 --updates 2 --resume --from tests/fixtures/policies-1/type4/walk.safetensors";
    fails(line, &["--out", &out], &["made without --from"]);
    succeeds("train sprint --type 1 --updates 2 --resume --keep-worse --out", &[&out]);
    let list = succeeds("motion list --type 1 --origins --motions", &[&out]);
    let made_by =
        format!("rabona train sprint --updates 2 --type 1 --seed 0 --task {SMALL_TRAINING}  #");
    assert!(list.contains(&made_by), "{list}");
}

#[test]
fn a_misspelt_start_and_a_huge_weight_start_no_run() {
    let scratch = Scratch::new();
    let cases = [
        ("train walk", "start = 'wlak'", "did you mean `walk`?"),
        ("train walk", "weights.falls = 1e300", "between -1000000 and 1000000"),
        ("tune walk", "weights.falls = { weight = -1e300 }", "between -1000000 and 1000000"),
        ("train walk", "twins = 4\nnum_envs = 8", "`twins` is the former name of `num_envs`"),
    ];
    for (line, text, problem) in cases {
        let more = ["--task", &scratch.write("task.toml", text), "--out", &scratch.path("out")];
        fails(line, &more, &["task.toml:1", problem]);
    }
    assert!(!std::fs::exists(scratch.path("out")).unwrap());
}

fn unpack_checkpoint(version: u32, name: &str, scratch: &Scratch, folder: &str) {
    let packed = format!("tests/fixtures/checkpoints-{version}/{name}.checkpoint.json.gz");
    let mut text = Vec::new();
    let mut unpacked = flate2::read::GzDecoder::new(std::fs::File::open(packed).unwrap());
    unpacked.read_to_end(&mut text).unwrap();
    scratch.write(&format!("{folder}{name}.checkpoint.json"), text);
}

#[test]
fn checkpoints_of_version_2_go_on_under_their_commands_whatever_the_defaults_have_become() {
    let small = "population = 4\nepisodes = 1\n";
    let cases = [
        (
            "tune-team",
            "tune team --parameter tactics.caution --seconds 1 --generations 2",
            "small.toml",
            small,
        ),
        (
            "tune-walk-type0",
            "tune walk --gait learned --generations 2",
            "lw.toml",
            &format!("{small}weights.forward_m_s = 2"),
        ),
        (
            "train-tactics",
            "train tactics --updates 2",
            "tac.toml",
            "games = 1\nseconds = 40\nverdict_seconds = 1",
        ),
    ];
    for (name, line, task, text) in cases {
        let scratch = Scratch::new();
        unpack_checkpoint(2, name, &scratch, "out/");
        scratch.write(task, text);
        let run = |more: &[&str]| {
            let mut command = rabona(&format!("{line} --resume --task {task} --out out"), more);
            command.current_dir(scratch.path("")).output().unwrap()
        };
        assert_failure(run(&["--rules", "0.7.8"]), &["--rules 0.7.3"]);
        let Output { status, stderr, .. } = run(&[]);
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        assert_eq!(scratch.read(&format!("out/{name}.csv")).lines().count(), 1 + 2);
    }
}

#[test]
fn a_checkpoint_of_version_3_goes_on_with_a_task_file_that_has_former_keys() {
    let scratch = Scratch::new();
    unpack_checkpoint(3, "train-sprint-type1", &scratch, "");
    let (line, out) = ("train sprint --type 1 --updates 2 --resume --task", scratch.path(""));
    fails(line, &[&scratch.write("other", "twins = 5"), "--out", &out], &["num_envs = 4"]);
    assert_eq!(json(line, &[SMALL_TRAINING, "--out", &out])["updates"], 2);
    assert_eq!(scratch.read("train-sprint-type1.csv").lines().count(), 1 + 2);
}

#[test]
fn the_first_releases_checkpoints_go_on_under_its_task_files() {
    let scratch = Scratch::new();
    for name in ["train-sprint-type1", "tune-walk-type1"] {
        unpack_checkpoint(1, name, &scratch, "");
    }
    let out = scratch.path("");
    succeeds(
        "train sprint --type 1 --updates 20 --resume --task",
        &[SMALL_TRAINING, "--out", &out],
    );
    let updates = scratch.read("train-sprint-type1.csv");
    assert!(updates.lines().map(|row| &row[..3]).eq(["upd", "10,", "20,"]), "{updates}");
    let task = "tests/fixtures/tasks-1/small-tuning.toml";
    // Such a run has no record of its result, so whatever is in that place is kept.
    scratch.write("type1/walk.toml", "# mine");
    let line = "tune walk --type 1 --generations 3 --resume --keep-worse --task";
    succeeds(line, &[task, "--out", &out]);
    let files = std::fs::read_dir(scratch.path("type1")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    assert_eq!(texts.filter(|text| text == "# mine").count(), 1);
    assert!(scratch.read("type1/walk.toml").starts_with("# rabona tune walk"));
    assert_eq!(scratch.read("tune-walk-type1.csv").lines().count(), 1 + 3);
}

#[test]
fn the_first_releases_task_files_set_what_todays_do() {
    let cases = [
        ("train", "walk", "common", "training/common.toml"),
        ("train", "walk", "polish", "training/polish.toml"),
        ("tune --gait ik", "walk", "walk", "tuning/walk.toml"),
        ("tune", "get-up", "steady-get-up", "tuning/steady-get-up.toml"),
    ];
    for (line, task, old, new) in cases {
        let (scratch, verb) = (Scratch::new(), line.split(' ').next().unwrap());
        let config = |file: &str, out: &str| {
            let mut command = rabona(
                &format!("{line} {task} --jobs 1 --task {file} --out"),
                &[&scratch.path(out)],
            );
            let running = Running(command.spawn().unwrap());
            eventually(|| {
                std::fs::exists(scratch.path(&format!("{out}/.{verb}-{task}-type0.lock"))).unwrap()
            });
            assert_eq!(signalled(running, Signal::SIGTERM), Some(130));
            let checkpoint = scratch.read(&format!("{out}/{verb}-{task}-type0.checkpoint.json"));
            serde_json::from_str::<serde_json::Value>(&checkpoint).unwrap()["config"].take()
        };
        assert_eq!(
            config(&format!("tests/fixtures/tasks-1/{old}.toml"), "old"),
            config(new, "new")
        );
    }
}

#[test]
fn a_team_is_tuned_into_a_team_file_that_plays() {
    let scratch = Scratch::new();
    let file = scratch.write("mine.toml", "name = 'Mine'\n[skills.gait]\nroute_pace = 1.2\n");
    let (task, out) = (scratch.write("task.toml", SMALL_TUNING), scratch.path("out"));
    let line = "tune team --seconds 1 --generations 1 --resume --parameter skills.gait.route_pace";
    let more = ["--team-file", &file, "--task", &task, "--out", &out];
    let report = json(line, &more);
    assert_eq!((&report["verdict"], &report["generations"]), (&"unclear".into(), &1.into()));
    assert!(succeeds("team show", &[&scratch.path("out/team.toml")]).contains("Mine"));

    scratch.write("mine.toml", "[skills.gait]\nroute_pace = 1.4\n");
    fails(line, &more, &["skills.gait.route_pace = 1.2"]);
    let other = scratch.path("other");
    fails("tune team --parameter tactics.cauton --out", &[&other], &["`tactics.caution`?"]);
    fails("tune team --against ./start.sh --out", &[&other], &["--against"]);
}

#[test]
fn a_set_play_is_searched_for_in_situations_and_the_result_has_it() {
    let scratch = Scratch::new();
    let (task, out) = (scratch.write("task.toml", SMALL_TUNING), scratch.path("out"));
    let more = ["--task", &task, "--out", &out];
    let report = json("tune team --situations kick_off --generations 1 --keep-worse", &more);
    assert_eq!(report["episodes"], 120);
    assert_ne!(report["after"]["final_value"], report["now"]["final_value"], "{report}");
    assert!(scratch.read("out/team.toml").contains("[set_plays.kick_off]"));
    let line = "tune team --situations kick_in --generations 1 --resume";
    fails(line, &more, &["made with --situations kick_off"]);
    assert!(!scratch.read("out/team.toml").contains("[set_plays.kick_in]"));
}
