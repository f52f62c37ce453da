//! Runs never weaken a team unasked, judge what will really play, and overwrite nobody's work.

use std::fs::exists;

use serde_json::Value;

use crate::command::{Running, Scratch, eventually, fails, figure, json, rabona, succeeds};

const SMALL_TUNING: &str = "population = 4\nepisodes = 1\nscreening = 1\n";
const SMALL_TRAINING: &str = "num_envs = 4\nbatch_size = 256\nminibatch_size = 64\n";
const SMALL_TACTICS: &str = "games = 1\nabstract_games = 2\nseconds = 40\nverdict_seconds = 1\n";
const LEARNED_GET_UP: &str = "tests/fixtures/learned-get-up";
const KICK_POLICY: &[u8] = include_bytes!("../../../motions/type0/kick.safetensors");

#[test]
fn the_default_walk_tuning_wins_back_the_time_that_a_spoilt_file_loses() {
    let scratch = Scratch::new();
    scratch.write("spoilt/skills.toml", "[gait]\nroute_pace = 1.2\nbraking_share = 0.4\n");
    let (spoilt, out) = (scratch.path("spoilt"), scratch.path("out"));
    let report =
        json("tune walk --type 4 --generations 20", &["--motions", &spoilt, "--out", &out]);
    assert_eq!(report["verdict"], "better", "{report}");
    let [shipped, spoilt, tuned] = [&[][..], &["--motions", &spoilt], &["--motions", &out]]
        .map(|more| figure(&json("eval routes --type 4", more), "to_ball_s"));
    assert!(
        spoilt > shipped + 1.0 && spoilt - tuned > 0.8 * (spoilt - shipped),
        "{shipped} {spoilt} {tuned}"
    );
}

#[test]
fn the_walk_and_the_kick_that_a_type_plays_are_tuned_into_one_folder() {
    let scratch = Scratch::new();
    let team = scratch.write("team.toml", "[skills.avoidance]\nrange = 3.21\n");
    let (task, out) = (scratch.write("task.toml", SMALL_TUNING), scratch.path("out"));
    for skill in ["walk", "kick"] {
        let line = format!("tune {skill} --generations 1 --keep-worse");
        let report = json(&line, &["--team-file", &team, "--task", &task, "--out", &out]);
        assert!(report["displaces"].is_null(), "{report}");
    }
    // Neither file sets the other's numbers, or the team's.
    let [walk, kick] =
        ["skills", "skills_kick"].map(|it| scratch.read(&format!("out/type0/{it}.toml")));
    assert!(walk.contains("\nroute_pace =") && !walk.contains("stride_"), "{walk}");
    assert!(kick.contains("\nstride_ahead =") && !kick.contains("_pace"), "{kick}");
    assert!(!(walk + &kick).contains("3.21"));

    let with_files = scratch.write("plays.toml", "motions = 'out'");
    assert_eq!(json("team show", &[&with_files])["players"][0]["kick"], "learned");
    scratch.write("out/type0/skills_kick.toml", "[kick]\nstride_ahead = 0.0321\n");
    assert!(succeeds("team show", &[&with_files]).contains("0.0321"));
}

#[test]
fn a_worse_result_is_kept_where_only_its_hint_plays_it() {
    let scratch = Scratch::new();
    scratch.write("My Team/motions/wave.toml", "[[keyframe]]\nseconds = 1\n");
    let team = scratch.write("My Team/team.toml", "motions = 'motions'");
    let (task, out) = (scratch.write("task.toml", SMALL_TUNING), scratch.path("My Team/motions"));
    let more = ["--team-file", &team, "--task", &task, "--out", &out];
    let (before, line) =
        (json("team show", &[&team]), "tune get_up_back --generations 1 --from tuning/untuned");
    let report = succeeds(line, &more);
    assert!(report.contains("Verdict: worse"), "{report}");
    let after = rabona("team show --json", &[&team]).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&after.stdout).unwrap(), before);
    assert!(after.stderr.is_empty());

    let hint = shlex::split(report.rsplit_once("Play it with ").unwrap().1).unwrap();
    let rate =
        |more: &[&str]| figure(&json("eval get_up_back --episodes 10", more), "success_rate");
    let hinted = rate(&Vec::from_iter(hint.iter().map(String::as_str)));
    assert!(hinted < rate(&["--team-file", &team]));

    succeeds(&format!("{line} --resume --keep-worse"), &more);
    assert_eq!(rate(&["--team-file", &team]), hinted);
    assert!(!exists(format!("{out}/candidates")).unwrap());
}

#[test]
fn a_result_that_is_worse_than_its_folder_does_not_replace_that() {
    let scratch = Scratch::new();
    scratch.write("now/skills.toml", "[gait]\nroute_pace = 1\n");
    scratch.write("start/skills.toml", "[gait]\nroute_pace = 1.8\n");
    scratch.write("out/skills.toml", "[gait]\nroute_pace = 4.5\n");
    let task = format!("{SMALL_TUNING}[parameters]\nskills.gait.rest_tilt = {{}}");
    let [now, start, out] = ["now", "start", "out"].map(|name| scratch.path(name));
    let task = scratch.write("task.toml", task);
    let more = ["--motions", &now, "--from", &start, "--task", &task, "--out", &out];
    let report = json("tune walk --generations 1", &more);
    assert!(figure(&report["gain_over_now"], "mean") > 0.0, "{report}");
    assert_eq!(report["verdict"], "worse");
    assert!(!exists(scratch.path("out/type0")).unwrap());
}

#[test]
fn a_result_that_would_never_play_starts_no_run() {
    let scratch = Scratch::new();
    scratch.write("out/type0/kick.safetensors", KICK_POLICY);
    let out = scratch.path("out");
    let words = ["type0/kick.toml would never play", "out/type0/kick.safetensors plays"];
    fails("tune kick --gait ik --out", &[&out], &words);

    scratch.write("early/wave.toml", "[[keyframe]]\nseconds = 1\n");
    let team = scratch.write("team.toml", "motions = ['early', 'out']");
    let more = ["--team-file", &team, "--out", &scratch.path("early")];
    fails("train kick", &more, &["would never play", "out/type0/kick.safetensors plays"]);
    fails("tune team", &more, &["as a motion"]);
}

#[test]
fn a_run_that_has_only_fitted_its_critic_says_so_and_gets_no_verdict() {
    let scratch = Scratch::new();
    let more =
        ["--task", &scratch.write("task.toml", SMALL_TRAINING), "--out", &scratch.path("out")];
    let report = succeeds("train dribble --updates 25", &more);
    assert!(report.contains("No verdict") && report.contains("critic"), "{report}");
    assert!(!report.contains("Verdict") && !exists(scratch.path("out/type0")).unwrap());
    assert!(json("train dribble --updates 26 --resume", &more)["verdict"].is_string());
}

#[test]
fn policies_that_the_ik_gait_would_drop_are_refused() {
    let scratch = Scratch::new();
    scratch.write("m/type0/kick.safetensors", KICK_POLICY);
    let (ik, folder) = (scratch.write("ik.toml", "gait = 'ik'"), scratch.path("m"));
    let both = scratch.write("both.toml", "gait = 'ik'\nmotions = 'm'");
    let words = ["kick.safetensors", "never play"];
    for line in ["eval kick --episodes 1", "match --seconds 1"] {
        fails(line, &["--team-file", &ik, "--motions", &folder], &words);
        fails(line, &["--team-file", &both], &words);
        fails(line, &["--gait", "ik", "--motions", &folder], &words);
        succeeds(line, &["--team-file", &both, "--gait", "learned"]);
    }
    fails("team show", &[&both], &words);
    // A get-up does not hand over between steps, so it plays with either gait.
    succeeds("eval kick --episodes 1", &["--team-file", &ik, "--motions", LEARNED_GET_UP]);
}

#[test]
fn a_learned_get_up_plays_from_its_posture() {
    let eval = |task: &str, more: &[&str]| json(&format!("eval {task} --episodes 8"), more);
    // Its outputs are all zero, so the robot stays down.
    let (shipped, learned) =
        (eval("get_up_back", &[]), eval("get_up_back", &["--motions", LEARNED_GET_UP]));
    assert!(figure(&shipped, "success_rate") > 0.8, "{shipped}");
    assert_eq!(figure(&learned, "success_rate"), 0.0, "{learned}");
    // From the front, the keyframes still play.
    assert!(figure(&eval("get_up_front", &["--motions", LEARNED_GET_UP]), "recovery_s") < 1.3);
}

#[test]
fn a_policy_under_the_name_of_plain_keyframes_is_refused() {
    let residual = include_bytes!("../../fixtures/policy-1.safetensors");
    for name in ["dive", "brace", "get_up_front"] {
        let scratch = Scratch::new();
        scratch.write(&format!("{name}.safetensors"), residual);
        fails("eval dive --motions", &[&scratch.path("")], &[name, "never play"]);
    }
}

#[test]
fn a_resumed_run_overwrites_no_edit_of_its_result() {
    let cases = [
        ("tune get_up_back --generations", SMALL_TUNING, "type0/get_up_back.toml"),
        (
            "tune team --seconds 1 --parameter tactics.caution --generations",
            SMALL_TUNING,
            "team.toml",
        ),
        ("train tactics --updates", SMALL_TACTICS, "team.toml"),
        ("train sprint --updates", SMALL_TRAINING, "type0/sprint.safetensors"),
    ];
    for (line, task, result) in cases {
        let scratch = Scratch::new();
        let (task, out) = (scratch.write("task.toml", task), scratch.path("out"));
        let more = ["--task", &task, "--resume", "--keep-worse", "--out", &out];
        succeeds(&format!("{line} 1"), &more);
        let path = format!("{out}/{result}");
        let edited = [std::fs::read(&path).unwrap(), b"# mine\n".into()].concat();
        std::fs::write(&path, &edited).unwrap();
        fails(&format!("{line} 2"), &more, &[result, "edited"]);
        assert_eq!(std::fs::read(&path).unwrap(), edited);

        std::fs::rename(&path, scratch.path("mine")).unwrap();
        succeeds(&format!("{line} 2"), &more);
        assert!(exists(&path).unwrap());
    }
}

#[test]
fn tuning_a_team_and_training_its_tactics_keep_off_each_others_file() {
    let scratch = Scratch::new();
    let (tuning, out) = (scratch.write("tuning.toml", SMALL_TUNING), scratch.path("out"));
    let (line, more) = ("tune team --seconds 1 --resume", ["--task", &tuning, "--out", &out]);
    let stopped = Running(rabona(line, &more).spawn().unwrap());
    eventually(|| exists(format!("{out}/tune-team.csv")).unwrap());
    drop(stopped);
    let tactics = scratch.write("tactics.toml", SMALL_TACTICS);
    succeeds("train tactics --updates 1", &["--task", &tactics, "--out", &out]);
    let trained = scratch.read("out/team.toml");
    fails(&format!("{line} --generations 1"), &more, &["team.toml", "another run"]);
    assert_eq!(scratch.read("out/team.toml"), trained);
}

#[test]
fn a_run_is_resumed_with_what_its_files_hold_and_not_with_their_paths() {
    let scratch = Scratch::new();
    let task = scratch.write("task.toml", SMALL_TUNING);
    let team = scratch.write("team.toml", "[tactics]\ncaution = 2.5\n");
    let rival = scratch.write("rival.toml", "[tactics]\ncaution = 3.5\n");
    let (line, out) = ("tune team --seconds 1 --generations 1 --resume", scratch.path("out"));
    succeeds(line, &["--task", &task, "--team-file", &team, "--against", &rival, "--out", &out]);

    let moved = scratch.write("moved.toml", "# The same\ntactics.caution = 2.50\n");
    succeeds(line, &["--team-file", &moved, "--rules", "0.7.3", "--out", &out]);
    scratch.write("task.toml", "population = 4\nepisodes = 1\n");
    fails(line, &["--task", &task, "--out", &out], &["--task", "screening = 1"]);
    scratch.write("rival.toml", "[tactics]\ncaution = 3.6\n");
    fails(line, &["--out", &out], &["rival.toml", "tactics.caution = 3.6"]);
    scratch.write("moved.toml", "tactics.caution = 2.5\ngait = 'ik'\n");
    fails(line, &["--out", &out], &["another team", "gait = ik"]);
}

#[test]
fn a_new_team_sets_only_its_name_which_is_its_folders() {
    let scratch = Scratch::new();
    let report = succeeds("team new", &[&scratch.path("My Team")]);
    let hint = shlex::split(report.lines().nth(1).unwrap()).unwrap();
    assert_eq!(json("team show", &[&hint[3]])["name"], "My_Team");
    let set = |name: &str| {
        let text = scratch.read(&format!("My Team/{name}.toml"));
        let lines = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
        Vec::from_iter(lines.map(|line| line.split(' ').next().unwrap().to_owned()))
    };
    assert_eq!(set("team"), ["version", "name", "formation"]);
    assert_eq!(set("formation"), ["version"]);
    fails("team new", &[&scratch.path("球队")], &["--name"]);
    assert!(!exists(scratch.path("球队")).unwrap());
}

#[test]
fn a_new_team_that_was_cut_short_can_be_made_again() {
    let scratch = Scratch::new();
    let folder = scratch.path("mine");
    // A limit on the size of files stands for a full disk. It fits the formation, and not the team.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" team new \"$1\"";
    let mut shell = std::process::Command::new("sh");
    let failed = shell.args(["-c", script, crate::command::RABONA, &folder]).output().unwrap();
    crate::command::assert_failure(failed, &["team.toml"]);
    succeeds("team new", &[&folder]);
    // After a kill, the formation is left.
    std::fs::remove_file(scratch.path("mine/team.toml")).unwrap();
    succeeds("team new", &[&folder]);
    std::fs::remove_file(scratch.path("mine/team.toml")).unwrap();
    scratch.write("mine/formation.toml", "# mine");
    fails("team new", &[&folder], &["formation.toml exists already"]);
}
