//! The text of a robot type's own `[skills]`. It names only what a run sets, so that all else still
//! follows the team file, the folder's other files and the defaults of later releases.

use anyhow::Result;

use crate::document::{Entry, Place, VERSION};
use crate::skills::parameters::SkillParameters;

const ROOT: &str = "skills";

/// `is_set` chooses among the full names, such as `skills.gait.walk_pace`.
pub fn text(mut parameters: SkillParameters, is_set: impl Fn(&str) -> bool) -> String {
    let mut text = format!("version = {VERSION}\n");
    for mut table in parameters.tables() {
        let name = table.name;
        table.parameters.retain(|row| is_set(&format!("{name}.{}", row.name)));
        if !table.parameters.is_empty() {
            table.write(&mut text, &name[ROOT.len() + 1..], |_| true);
        }
    }
    text
}

/// The text that turns one set of values into another.
pub fn difference(from: SkillParameters, mut to: SkillParameters) -> String {
    let rows = to.rows().into_iter().zip(from.values());
    let changed = rows.filter(|((_, row), old)| *row.value != *old);
    let names = Vec::from_iter(changed.map(|((name, _), _)| name));
    text(to, |name| names.iter().any(|changed| changed == name))
}

/// The full names that a text sets.
pub fn names(text: &str) -> Result<Vec<String>> {
    let mut parameters = SkillParameters::default();
    let given = parameters.read_keys(&Entry::parse(&Place::file("the checkpoint"), text)?)?;
    let rows = parameters.rows();
    Ok(given.into_iter().map(|index| rows[index].0.clone()).collect())
}
