//! `rabona eval` and `rabona tune`.

use crate::command::{
    Running, Scratch, eventually, fails, figure, json, rabona, serve_command, succeeds,
};

const SMALL: &str = "population = 6\ntrials = 1\n";

#[test]
fn the_shipped_gaits_are_fast_and_steady() {
    for robot_type in 0..5 {
        let walk = json(&format!("eval walk --gait ik --episodes 3 --type {robot_type}"), &[]);
        let speeds = [
            ("forward_m_s", 1.0),
            ("backward_m_s", 0.6),
            ("sideways_m_s", 0.4),
            ("turn_deg_s", 120.0),
        ];
        assert!(
            speeds.iter().all(|(name, least)| figure(&walk, name) >= *least)
                && figure(&walk, "falls") <= 1.0,
            "{walk}"
        );
    }
}

#[test]
fn the_shipped_get_ups_are_quick_and_sure() {
    for robot_type in 0..5 {
        let get_up = json(&format!("eval get-up --episodes 150 --type {robot_type}"), &[]);
        for cause in ["", "pushed_"] {
            let [rate, seconds] = ["success_rate", "recovery_s"]
                .map(|name| figure(&get_up, &format!("{cause}{name}")));
            assert!(rate >= 0.95 && seconds <= 1.3, "{get_up}");
        }
    }
}

#[test]
fn the_strikers_kick_is_long_and_true_on_the_twin_and_over_tcp() {
    for server in [&[][..], &["--server", &serve_command()]] {
        let kick = json("eval kick --gait ik --type 4 --episodes 9", server);
        assert!(figure(&kick, "distance_m") >= 10.0 && figure(&kick, "error_deg") <= 5.0, "{kick}");
    }
}

#[test]
fn a_goal_on_a_server_does_not_spoil_the_trials_after_it() {
    let dive = json("eval dive --episodes 20", &["--server", &serve_command()]);
    assert!(figure(&dive, "success_rate") >= 0.7, "{dive}");
    // Nine trials in ten end in a goal, as they do without a server. A spoilt one cannot.
    let score = json("eval score --type 4 --episodes 30", &["--server", &serve_command()]);
    assert!(figure(&score, "success_rate") >= 0.8 && figure(&score, "goal_s") < 12.0, "{score}");
}

#[test]
fn a_few_generations_speed_up_the_untuned_walk_and_the_result_plays() {
    let scratch = Scratch::new();
    let speed =
        |folder: &str| figure(&json("eval walk --episodes 1 --motions", &[folder]), "forward_m_s");
    let task = scratch.write(
        "task.toml",
        "population = 8\n[parameters]\n\"walk.limits.forward\" = { max = 0.6, step = 0.3 }\n",
    );
    let report = succeeds(
        "tune walk --generations 6 --from tuning/untuned --keep-worse",
        &["--task", &task, "--out", &scratch.path("out")],
    );
    assert!(report.contains("before") && report.contains("after"));
    assert!(speed("tuning/untuned") < 0.3 && (0.35..0.65).contains(&speed(&scratch.path("out"))));
    assert_eq!(scratch.read("out/tune-walk-type0.csv").lines().count(), 7);
    assert!(
        scratch
            .read("out/type0/walk.toml")
            .starts_with("# rabona tune walk --generations 6 --type 0")
    );
    assert!(
        std::fs::read(scratch.path("out/tune-walk-type0.png")).unwrap().starts_with(b"\x89PNG")
    );
}

#[test]
fn neither_the_jobs_nor_a_kill_change_the_result() {
    let scratch = Scratch::new();
    let task = scratch.write("task.toml", SMALL);
    let tune = |options: &str, out: &str| {
        rabona(
            &format!(
                "tune get-up --generations 12 --seed 4 --from tuning/untuned --keep-worse {options}"
            ),
            &["--task", &task, "--out", &scratch.path(out)],
        )
    };
    assert!(tune("--jobs 1", "steady").output().unwrap().status.success());

    let killed = Running(tune("--jobs 3 --resume", "killed").spawn().unwrap());
    eventually(|| std::fs::exists(scratch.path("killed/tune-get-up-type0.csv")).unwrap());
    drop(killed);
    assert!(tune("--jobs 2 --resume", "killed").output().unwrap().status.success());
    for name in ["front", "back", "side"] {
        assert_eq!(
            scratch.read(&format!("steady/type0/get_up_{name}.toml")),
            scratch.read(&format!("killed/type0/get_up_{name}.toml"))
        );
    }
    let scores = |out: &str| -> Vec<_> {
        scratch
            .read(&format!("{out}/tune-get-up-type0.csv"))
            .lines()
            .map(|row| row.splitn(3, ',').last().unwrap().to_owned())
            .collect()
    };
    assert_eq!(scores("steady"), scores("killed"));
}

#[test]
fn a_result_is_never_overwritten_nor_resumed_as_something_else() {
    let scratch = Scratch::new();
    let (task, out) = (scratch.write("task.toml", SMALL), scratch.path("out"));
    succeeds("tune kick --gait ik --keep-worse --generations 1", &["--task", &task, "--out", &out]);
    let result = scratch.read("out/type0/kick.toml");
    fails("tune kick --generations 1 --out", &[&out], &["exists already", "--resume"]);
    fails("tune kick --generations 2 --resume --seed 9 --out", &[&out], &["--seed 0"]);
    scratch.write("out/tune-kick-type0.checkpoint.json", "{\"version\": 7}");
    fails("tune kick --resume --out", &[&out], &["version 7"]);
    assert_eq!(scratch.read("out/type0/kick.toml"), result);
}

#[test]
fn a_task_file_with_a_mistake_starts_no_run() {
    let scratch = Scratch::new();
    let cases = [
        ("[weights]\nfals = -1", "did you mean `falls`?"),
        ("[parameters]\nwalk.still.lft = {}", "did you mean `walk.still.lift`?"),
        ("[parameters]\nwalk.still.lift = { min = 2, max = 1 }", "no room"),
    ];
    for (text, problem) in cases {
        fails(
            "tune walk --gait ik",
            &["--task", &scratch.write("task.toml", text), "--out", &scratch.path("out")],
            &["task.toml:2", problem],
        );
    }
    assert!(!std::fs::exists(scratch.path("out")).unwrap());
}
