//! Brings the metadata of a policy of version 1 or 2 to today's version.

use rabona_learning::Notes;

pub const VERSION: &str = "3";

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

pub struct Migrated {
    pub notes: Notes,
    /// Whether the policy was trained on the rewritten commands of version 1.
    pub is_adapted: bool,
    /// How many outputs its network has beyond those of its actions.
    pub spare_outputs: usize,
}

pub fn migrate(mut notes: Notes) -> Result<Migrated, String> {
    match notes.get("version").ok_or("not a policy: its metadata has no `version`")?.as_str() {
        VERSION => return Ok(Migrated { notes, is_adapted: false, spare_outputs: 0 }),
        "1" | "2" => {}
        version => {
            let version = version.escape_debug().to_string();
            return Err(format!(
                "version {version:.20} is unknown; this release reads versions 1 to {VERSION}"
            ));
        }
    }
    let is_adapted = match notes.remove("command").as_deref() {
        None | Some("adapted") => true,
        Some("direct") => false,
        Some(_) => return Err("its `command` must be `adapted` or `direct`".to_owned()),
    };
    let joints = ["left", "right"].map(|side| JOINTS.map(|joint| format!("{side}_{joint}")));
    notes.insert("joints".to_owned(), joints.as_flattened().join(" "));
    // Joint targets left the output for the tempo unused.
    let action = notes.entry("action".to_owned()).or_insert("residual".to_owned());
    let spare_outputs = usize::from(action == "joints");
    Ok(Migrated { notes, is_adapted, spare_outputs })
}
