//! Turns the task files and checkpoints of earlier releases into today's. No other code knows them.

use serde_json::{Value, json};

use super::origin::{GAIT, Origin, TASK};
use crate::document::{Entry, FileError};
use crate::motion::former_joints;

/// The former names of task files' keys, each with the present one.
const TASK_KEYS: &[(&str, &str)] = &[
    ("twins", "num_envs"),
    ("decisions", "batch_size"),
    ("minibatch", "minibatch_size"),
    ("divergence", "target_kl"),
    ("entropy", "entropy_coef"),
    ("noise", "action_std"),
    ("trace", "gae_lambda"),
    ("critic_rate", "critic_learning_rate"),
    ("outliers", "advantage_clip"),
    ("ramp", "curriculum_updates"),
    ("trials", "episodes"),
];

/// What every policy observed, and what a duel's did besides.
const OBSERVATION: &str = "phase:2 up:2 spin:3 velocity:3 height:1 load:2 angles:18 speeds:18 \
    way:4 turn:1 pace:1 amount:1 ball:5 ball_velocity:2 aim:3";
const OPPONENT: &str = " opponent:2 opponent_velocity:2 opponent_lead:1 opponent_distance:1";

pub fn task_file(file: Entry) -> Result<Entry, FileError> {
    file.rename_keys(TASK_KEYS)
}

/// Upgrades a checkpoint of version 1 to 4. Version 1 has no record of its flags, and so takes
/// those that it is resumed with.
pub fn checkpoint(file: &mut Value, flags: &Origin) {
    rename(file, "", &[("syllabus", "config"), ("recipe", "config")]);
    rename(file, "", &[("updates", "steps"), ("generation", "steps")]);
    fill(file, "", json!({ "origin": flags.clone().without(GAIT) }));
    fill(file, "/origin", json!({ "inputs": {} }));
    for table in ["/config", "/config/ppo", &format!("/origin/inputs/{TASK}")] {
        rename(file, table, TASK_KEYS);
    }
    let log = file["log"].as_array().cloned().unwrap_or_default();
    if file.get("ppo").is_some() {
        policy_run(file, log.len());
    } else if let Some(searches) = file["searches"].as_array().map(Vec::len) {
        search_run(file, searches);
    } else {
        let seconds = log.last().map_or(json!(0), |record| record["seconds"].clone());
        fill(file, "", json!({ "steps": log.len(), "seconds": seconds }));
    }
}

fn policy_run(file: &mut Value, records: usize) {
    fill(file, "", json!({ "pool": [] }));
    fill(
        file,
        "/config",
        json!({ "mixed_vision": 0, "flat_out": 0, "episode": {}, "privileged": [] }),
    );
    fill(file, "/config/ppo", json!({ "optimiser": "Adam" }));
    rename(file, "/ppo", &[("brain", "actor")]);
    rename(file, "/ppo/actor", &[("actor", "network"), ("log_noise", "log_std")]);
    fill(file, "/ppo", json!({ "privileged": { "mean": [], "scale": [] } }));
    let sees_opponent = file["ppo"]["actor"]["network"]["widths"][0] == 72;
    let observation = [OBSERVATION, if sees_opponent { OPPONENT } else { "" }].concat();

    let spec =
        json!({ "observation": observation, "action": "residual", "joints": former_joints() });
    fill(file, "/config", json!({ "spec": spec }));
    for record in 0..records {
        let renames = [("trial_seconds", "episode_seconds"), ("noise", "action_std")];
        rename(file, &format!("/log/{record}"), &renames);
    }
}

fn search_run(file: &mut Value, searches: usize) {
    fill(file, "", json!({ "has_learned_gait": false }));
    fill(file, "/config", json!({ "method": "cma" }));
    for search in 0..searches {
        rename(file, &format!("/searches/{search}"), &[("champion", "incumbent")]);
    }
    for choice in 0..file["config"]["parameters"].as_array().map_or(0, Vec::len) {
        fill(file, &format!("/config/parameters/{choice}"), json!({ "is_passive": false }));
    }
}

/// Renames keys of the object at a JSON pointer, if there is one.
fn rename(file: &mut Value, pointer: &str, renames: &[(&str, &str)]) {
    let Some(Value::Object(object)) = file.pointer_mut(pointer) else { return };
    for &(former, key) in renames {
        if let Some(value) = object.remove(former) {
            object.insert(key.to_owned(), value);
        }
    }
}

/// Gives the object at a JSON pointer those of these keys that it lacks.
fn fill(file: &mut Value, pointer: &str, defaults: Value) {
    if let (Some(Value::Object(object)), Value::Object(defaults)) =
        (file.pointer_mut(pointer), defaults)
    {
        for (key, value) in defaults {
            object.entry(key).or_insert(value);
        }
    }
}
