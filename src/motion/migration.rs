//! Brings the metadata of a policy of version 1 or 2 to today's version.

use rabona_learning::Notes;

pub const VERSION: &str = "3";
/// Marks a policy that was trained on the rewritten commands of version 1.
pub const ADAPTED: &str = "adapted";

/// Both versions were for the Nao alone, and all their policies moved these joints on each side.
const JOINTS: [&str; 9] = [
    "hip_yaw_pitch",
    "hip_roll",
    "hip_pitch",
    "knee",
    "ankle_pitch",
    "ankle_roll",
    "toe",
    "shoulder_pitch",
    "shoulder_yaw",
];

/// Also returns how many outputs the network has beyond those of its actions.
pub fn migrate(mut notes: Notes) -> Result<(Notes, usize), String> {
    match notes.get("version").ok_or("not a policy: its metadata has no `version`")?.as_str() {
        VERSION => return Ok((notes, 0)),
        "1" | "2" => {}
        version => {
            let version = version.escape_debug().to_string();
            return Err(format!(
                "version {version:.20} is unknown; this release reads versions 1 to {VERSION}"
            ));
        }
    }
    match notes.remove("command").as_deref() {
        None | Some(ADAPTED) => _ = notes.insert(ADAPTED.to_owned(), String::new()),
        Some("direct") => {}
        Some(_) => return Err("its `command` must be `adapted` or `direct`".to_owned()),
    }
    let joints = ["left", "right"].map(|side| JOINTS.map(|joint| format!("{side}_{joint}")));
    notes.insert("joints".to_owned(), joints.as_flattened().join(" "));
    // Joint targets left the output for the tempo unused.
    let action = notes.entry("action".to_owned()).or_insert("residual".to_owned());
    let spare_outputs = usize::from(action == "joints");
    Ok((notes, spare_outputs))
}
