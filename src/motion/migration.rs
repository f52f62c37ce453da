//! Brings the metadata of a policy of version 1 or 2 to today's version.

use rabona_learning::Notes;

use crate::document::unknown_version;

pub const VERSION: u32 = 3;

/// Both versions were for the Nao alone, and all their policies moved these joints.
pub fn former_joints() -> String {
    let of_side = "*_hip_yaw_pitch *_hip_roll *_hip_pitch *_knee *_ankle_pitch *_ankle_roll *_toe \
                   *_shoulder_pitch *_shoulder_yaw";
    ["left", "right"].map(|side| of_side.replace('*', side)).join(" ")
}

pub struct Migrated {
    pub notes: Notes,
    /// Whether the policy was trained on the rewritten commands of version 1.
    pub is_adapted: bool,
    /// How many outputs its network has beyond those of its actions.
    pub spare_outputs: usize,
}

pub fn migrate(mut notes: Notes) -> Result<Migrated, String> {
    match notes.get("version").ok_or("not a policy: its metadata has no `version`")?.as_str() {
        version if version == VERSION.to_string() => {
            return Ok(Migrated { notes, is_adapted: false, spare_outputs: 0 });
        }
        "1" | "2" => {}
        version => {
            let version = version.escape_debug().to_string();
            return Err(unknown_version(format!("{version:.20}"), VERSION));
        }
    }
    let is_adapted = match notes.remove("command").as_deref() {
        None | Some("adapted") => true,
        Some("direct") => false,
        Some(_) => return Err("its `command` must be `adapted` or `direct`".to_owned()),
    };
    notes.insert("joints".to_owned(), former_joints());
    // Joint targets left the output for the tempo unused.
    let action = notes.entry("action".to_owned()).or_insert("residual".to_owned());
    let spare_outputs = usize::from(action == "joints");
    Ok(Migrated { notes, is_adapted, spare_outputs })
}
