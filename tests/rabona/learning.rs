//! The learned skills, their files, and `rabona train`.

use rabona::kinematics::{Pose, RobotType, Vec2};
use rabona::{Goal, Motions, Twist};

use crate::command::{Running, Scratch, eventually, fails, figure, json, rabona, succeeds};
use crate::solo::{once, pose, solo};

const SMALL: &str = "num_envs = 4\nbatch_size = 256\nminibatch_size = 64\n";
const POLICY: &[u8] = include_bytes!("../fixtures/policy-1.safetensors");

#[test]
fn the_learned_walk_is_fast_and_steady() {
    for robot_type in RobotType::NAO {
        let walk = json(&format!("eval walk --gait learned --episodes 3 --type {robot_type}"), &[]);
        assert!(figure(&walk, "forward_m_s") >= 1.3 && figure(&walk, "falls") == 0.0, "{walk}");
    }
}

#[test]
fn the_striker_sprints_steers_and_stops() {
    let sprint = json("eval sprint --type 4 --episodes 200", &[]);
    assert!(
        figure(&sprint, "forward_m_s") >= 3.0
            && figure(&sprint, "steering_error_deg") <= 10.0
            && figure(&sprint, "success_rate") >= 0.95,
        "{sprint}"
    );
}

#[test]
fn the_striker_kicks_over_the_distance_that_is_asked() {
    let kick = json("eval kick --type 4 --episodes 30", &[]);
    assert!(
        figure(&kick, "request_error_pct") <= 10.0
            && figure(&kick, "request_error_deg") <= 4.0
            && figure(&kick, "strike_s") <= 1.5,
        "{kick}"
    );
}

#[test]
fn the_learned_dribble_is_fast_and_keeps_the_ball_round_a_corner() {
    for robot_type in RobotType::NAO {
        let dribble = json(&format!("eval dribble --episodes 100 --type {robot_type}"), &[]);
        assert!(
            figure(&dribble, "forward_m_s") >= 2.0 && figure(&dribble, "success_rate") >= 0.8,
            "{dribble}"
        );
    }
}

#[test]
fn a_learned_walk_keeps_to_a_velocity_and_a_run_to_a_speed_limit() {
    type Order = fn(&mut rabona::Skills);
    let orders: [(Order, [f64; 2]); 2] = [
        (|skills| skills.walk(Twist::new(-0.4, 0.3, 0.0)), [-0.4, 0.3]),
        (
            |skills| {
                skills.limit_speed(1.0);
                skills.go_to(Pose::new(10.0, 0.0, 0.0));
            },
            [1.0, 0.0],
        ),
    ];
    for (robot_type, (order, [x, y])) in
        (0..5).flat_map(|robot_type| orders.map(|order| (robot_type, order)))
    {
        let mut scenario = solo(RobotType::NAO[robot_type], Pose::new(-8.0, 0.0, 0.0), once(order));
        scenario.run(3.0);
        let before = pose(&scenario).position;
        scenario.run(3.0);
        let velocity = (pose(&scenario).position - before) / 3.0;
        assert!(velocity.distance(Vec2::new(x, y)) < 0.15, "type {robot_type}: {velocity:?}");
    }
}

#[test]
fn a_skill_that_was_never_learned_just_goes_to_its_pose() {
    let goal = Pose::new(-7.0, 1.0, 0.0);
    let order = once(move |skills| skills.perform("juggle", Goal::default().with_pose(goal)));
    let mut scenario = solo(RobotType::NAO[4], Pose::new(-8.0, 0.0, 0.0), order);
    scenario.run(5.0);
    assert!(pose(&scenario).position.distance(goal.position) < 0.15);
}

#[test]
fn a_tuned_walk_takes_the_place_of_the_shipped_policies_of_its_type() {
    let scratch = Scratch::new();
    let report = |file| {
        scratch.write(file, "[limits]\nforward = 0.5\n");
        json("eval walk --episodes 1 --type 4 --motions", &[&scratch.path("")])
    };
    assert_eq!(report("type0/walk.toml")["gait"], "learned");
    let tuned = report("type4/walk.toml");
    assert!(tuned["gait"] == "ik" && figure(&tuned, "forward_m_s") < 0.7, "{tuned}");
    fails(
        "eval walk --type 4 --gait learned --motions",
        &[&scratch.path("")],
        &["no learned gait"],
    );
}

#[test]
fn a_policy_of_the_first_version_still_walks() {
    let scratch = Scratch::new();
    scratch.write("walk.toml", "");
    scratch.write("Walk.SafeTensors", POLICY);
    let walk =
        json("eval walk --type 4 --episodes 2 --gait learned --motions", &[&scratch.path("")]);
    assert!(figure(&walk, "forward_m_s") >= 1.3, "{walk}");
}

#[test]
fn a_policy_that_does_not_fit_is_refused_with_the_reason() {
    let changed = |old: &str, new: &str| {
        let at = POLICY.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
        [&POLICY[..at], new.as_bytes(), &POLICY[at + old.len()..]].concat()
    };
    let not_finite = [&POLICY[..POLICY.len() - 4], &f32::NAN.to_le_bytes()].concat();
    let cases = [
        ("type1", POLICY.to_vec(), "trained for type 4, not for type 1"),
        ("type4", POLICY[..POLICY.len() / 2].to_vec(), "not a whole safetensors file"),
        ("type4", Vec::new(), "not a whole safetensors file"),
        ("type4", changed(r#""version":"1""#, r#""version":"4""#), "version 4 is unknown"),
        ("type4", changed("phase:2", "phase:3"), "observation layout"),
        ("type4", changed(r#""robot_type""#, r#""robot_tyqe""#), "no `robot_type`"),
        ("type4", changed("actor.0.bias", "actor.0.bios"), "`actor.0.bias` is missing"),
        ("type4", not_finite, "not finite"),
        ("type4", vec![0; 17 << 20], "limit of 16 MiB"),
    ];
    for (folder, bytes, reason) in cases {
        let scratch = Scratch::new();
        scratch.write(&format!("{folder}/walk.safetensors"), bytes);
        let error = Motions::read(scratch.path("")).unwrap_err().to_string();
        assert!(error.contains("walk.safetensors") && error.contains(reason), "{error}");
    }
}

#[test]
fn training_writes_a_policy_that_plays_and_does_not_depend_on_the_jobs() {
    let scratch = Scratch::new();
    let task = scratch.write("task.toml", format!("{SMALL}layers = [16, 8]"));
    let train = |jobs: &str| {
        let line = format!("train sprint --type 1 --updates 20 --keep-worse --jobs {jobs}");
        succeeds(&line, &["--task", &task, "--out", &scratch.path(jobs)])
    };
    let figures = |report: String| report.lines().skip(1).take(12).collect::<String>();
    assert_eq!(figures(train("1")), figures(train("3")));
    assert!(scratch.read("1/train-sprint-type1.csv").starts_with("updates,seconds,score"));
    assert!(
        std::fs::read(scratch.path("1/train-sprint-type1.png")).unwrap().starts_with(b"\x89PNG")
    );
    let list = succeeds("motion list --type 1 --origins --motions", &[&scratch.path("1")]);
    assert!(
        list.contains("rabona train sprint --updates 20 --type 1") && list.contains("CPU minutes")
    );
    fails("train sprint --type 1 --out", &[&scratch.path("1")], &["exists already", "--resume"]);
}

#[test]
fn a_short_training_is_judged_worse_than_the_shipped_gait_and_better_than_an_untrained_one() {
    let scratch = Scratch::new();
    let task = "num_envs = 16\nbatch_size = 2048\nminibatch_size = 256\nlayers = [32, 16]";
    let (task, untrained) = (scratch.write("task.toml", task), scratch.path("untrained"));
    let line = "train sprint --type 4 --updates 1 --keep-worse";
    assert_eq!(json(line, &["--task", &task, "--out", &untrained])["verdict"], "worse");
    let more = ["--task", &task, "--motions", &untrained, "--out", &scratch.path("out")];
    let report = json("train sprint --type 4 --updates 50", &more);
    assert_eq!((&report["verdict"], &report["installed"]), (&"better".into(), &true.into()));
    assert!(figure(&report["after"], "forward_m_s") > figure(&report["before"], "forward_m_s"));
}

#[test]
fn a_killed_run_goes_on_from_its_checkpoint() {
    let scratch = Scratch::new();
    let (task, out) = (scratch.write("task.toml", SMALL), scratch.path("out"));
    let train = |length: &str| {
        rabona(&format!("train dribble --resume {length}"), &["--task", &task, "--out", &out])
    };
    let running = Running(train("--minutes 10").spawn().unwrap());
    eventually(|| std::fs::exists(scratch.path("out/train-dribble-type0.csv")).unwrap());
    drop(running);
    let log = scratch.read("out/train-dribble-type0.csv");
    let updates = 10 * (log.lines().count() + 1);
    assert!(train(&format!("--updates {updates}")).output().unwrap().status.success());
    let resumed = scratch.read("out/train-dribble-type0.csv");
    let scores = |log: &str| {
        log.lines().map(|row| row.split(',').take(3).collect()).collect::<Vec<String>>()
    };
    assert!(
        scores(&resumed).starts_with(&scores(&log)) && resumed.lines().count() == 1 + updates / 10
    );
}

#[test]
fn a_training_task_with_a_mistake_starts_no_run() {
    let scratch = Scratch::new();
    for (text, problem) in
        [("[weights]\nprogres = 2", "did you mean `progress`?"), ("\ntwins = 0", "between 1 and")]
    {
        let more = ["--task", &scratch.write("task.toml", text), "--out", &scratch.path("out")];
        fails("train walk", &more, &["task.toml:2", problem]);
    }
    assert!(!std::fs::exists(scratch.path("out")).unwrap());
}

#[test]
fn trained_tactics_are_a_team_file_that_keeps_the_coachs_choices_and_can_be_resumed() {
    let scratch = Scratch::new();
    let task = scratch
        .write("task.toml", "games = 2\nabstract_games = 4\nseconds = 50\nverdict_seconds = 1");
    let team = scratch.write("team.toml", "[tactics]\ncaution = 2");
    let train = |updates: u32, out: &str| {
        let more = ["--task", &task, "--team-file", &team, "--out", &scratch.path(out)];
        json(&format!("train tactics --resume --updates {updates}"), &more)
    };
    train(1, "resumed");
    let reports = [train(2, "resumed"), train(2, "whole")];
    // The ball does not move in a game's first second, so neither team can gain anything.
    for report in reports {
        assert_eq!((&report["updates"], &report["episodes"]), (&2.into(), &24.into()));
        assert_eq!((&report["verdict"], &report["installed"]), (&"unclear".into(), &true.into()));
        assert_eq!(report["gain_over_now"]["ci95"], serde_json::json!([0.0, 0.0]));
    }
    assert_eq!(scratch.read("resumed/team.toml"), scratch.read("whole/team.toml"));
    let values = |out| std::fs::read(scratch.path(&format!("{out}/values.safetensors"))).unwrap();
    // The notes in a file's header come in any order.
    assert!(values("resumed")[2000..] == values("whole")[2000..]);
    let shown = succeeds("team show", &[&scratch.path("whole/team.toml")]);
    assert!(shown.contains("tactics.caution") && shown.contains("own values"), "{shown}");

    scratch.write("team.toml", "[tactics]\ncaution = 3");
    let more = ["--team-file", &team, "--out", &scratch.path("whole")];
    fails("train tactics --resume --updates 3", &more, &["another team"]);
    let more = ["--task", &scratch.write("typo.toml", "gmes = 2"), "--out", &scratch.path("typo")];
    fails("train tactics", &more, &["typo.toml:1", "did you mean `games`?"]);
    let none = scratch.write("none.toml", "games = 0\nabstract_games = 0");
    fails("train tactics", &["--task", &none, "--out", &scratch.path("none")], &["both be 0"]);
}

#[test]
fn tactics_from_nothing_learn_to_foresee_what_follows_their_kicks() {
    let scratch = Scratch::new();
    let task = "fresh = true\ngames = 0\nabstract_games = 12\nverdict_seconds = 1";
    let (task, out) = (scratch.write("task.toml", task), scratch.path("out"));
    succeeds("train tactics --updates 4", &["--task", &task, "--out", &out]);
    let log = scratch.read("out/train-tactics.csv");
    let explained = |row: &str| row.split(',').nth(4).unwrap().parse::<f64>().unwrap();
    let shares = Vec::from_iter(log.lines().skip(1).map(explained));
    assert!(shares[0] < 0.05 && shares[3] > 0.15, "{log}");
}
