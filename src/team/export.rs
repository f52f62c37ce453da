//! Writes a team file, as a starting point, as a tuner's result, or for a bundle.

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::file::{FILE_NAME, HAND_WRITTEN, TeamFile};
use super::line_up;
use crate::document::{VERSION, quoted};
use crate::library::Motions;
use crate::motion::POLICY_EXTENSION;
use crate::parameter::Table;

pub const FORMATION_NAME: &str = "formation.toml";
const VALUES_NAME: &str = "values.safetensors";

/// The content of files, by their paths within a folder.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

const FORMATION_ADVICE: &str = "\
# This is the shipped formation, behind #s, so it follows that of later releases. To change it,
# remove the # from the lines of `kick_off`, or from those of all roles.
";

const SET_PLAY_EXAMPLE: &str = "
# A set play is a target for the kick, positions for team mates, or both. The tables are kick_off,
# corner_kick, kick_in and goal_kick. Corners and kick-ins are written for the left side (y > 0)
# and mirrored, and a kick-in's x counts from the ball.
# [set_plays.corner_kick]
# target = [12, 0.5]
# positions = [[11.4, 0.3], [9, 3]]
# wait = 5  # the most seconds that the taker waits for the positions to be taken
";

/// The paths that a written team file gives.
#[derive(Default)]
struct Named {
    motions: Vec<String>,
    policies: Vec<String>,
}

impl TeamFile {
    /// `team.toml` for a folder, which this makes, and its formation and values unless they are the shipped ones.
    pub fn files(&self, folder: &Path) -> Result<Files> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {folder:?}"))?;
        let relative = |paths: &[PathBuf]| -> Result<_> {
            paths.iter().map(|path| relative_path(path, folder)).collect()
        };
        let named = Named {
            motions: relative(&self.motion_folders)?,
            policies: relative(&self.policy_files)?,
        };
        Ok(self.files_with(&named, self.has_own_formation()))
    }

    /// All that [`Self::files`] may name.
    pub fn file_names() -> Vec<PathBuf> {
        vec![FILE_NAME.into(), FORMATION_NAME.into(), VALUES_NAME.into()]
    }

    /// `team.toml` and `formation.toml`, for a user to edit.
    pub fn starting_point(&self) -> Files {
        self.files_with(&Named::default(), self.has_tactics())
    }

    fn files_with(&self, named: &Named, has_formation: bool) -> Files {
        let formation =
            has_formation.then(|| (FORMATION_NAME.into(), self.formation_text().into()));
        let team = self.to_toml(named, has_formation.then_some(FORMATION_NAME));
        let values = self.playbook.values.as_ref().filter(|_| !self.playbook.has_shipped_values());
        let values = values.map(|values| (VALUES_NAME.into(), values.to_safetensors()));
        formation.into_iter().chain(values).chain([(FILE_NAME.into(), team.into())]).collect()
    }

    /// The shipped formation is written as comments, so that the file follows later releases.
    fn formation_text(&self) -> String {
        let text = self.playbook.formation.to_toml();
        if !self.playbook.formation.is_shipped() {
            return text;
        }
        let lines = text.lines().map(|line| {
            let is_value =
                !line.is_empty() && !line.starts_with('#') && !line.starts_with("version");
            format!("{}{line}\n", if is_value { "# " } else { "" })
        });
        FORMATION_ADVICE.to_owned() + &String::from_iter(lines)
    }

    /// A copy that needs no other file: `team.toml` and all that it names, by their relative paths.
    pub fn bundle(&self) -> Result<Files> {
        let read =
            |path: &Path| std::fs::read(path).with_context(|| format!("cannot read {path:?}"));
        let numbered = |name: &str, number| match number {
            1 => name.to_owned(),
            _ => format!("{name}-{number}"),
        };
        let (mut files, mut copies) = (Vec::new(), Named::default());
        for (folder, number) in self.motion_folders.iter().zip(1..) {
            let copy = numbered("motions", number);
            for (_, path) in Motions::files(folder)? {
                files.push((Path::new(&copy).join(path.strip_prefix(folder)?), read(&path)?));
            }
            copies.motions.push(copy);
        }
        for (path, number) in self.policy_files.iter().zip(1..) {
            let copy = format!("{}.{POLICY_EXTENSION}", numbered("policy", number));
            files.push((PathBuf::from(&copy), read(path)?));
            copies.policies.push(copy);
        }
        files.extend(self.files_with(&copies, self.has_own_formation()));
        Ok(files)
    }

    pub(super) fn has_own_formation(&self) -> bool {
        let of_program = self.base.playbook().map(|playbook| &playbook.formation);
        !self.playbook.formation.is_shipped()
            || of_program.is_some_and(|formation| *formation != self.playbook.formation)
    }

    fn to_toml(&self, named: &Named, formation: Option<&str>) -> String {
        let (name, types) =
            (quoted(self.base.name().as_str()), self.base.line_up.map(|it| it.index()));
        let motions = paths_line("motions", &named.motions, "motions");
        let policy = paths_line("policy", &named.policies, "tactic.safetensors");
        let is_shipped =
            [&self.base, &self.program].iter().all(|it| it.line_up == line_up::shipped(it.robot()));
        let types = format!("{}types = {types:?}", if is_shipped { "# " } else { "" });
        let gait = if self.plays_ik_gait() { "gait = \"ik\"" } else { "# gait = \"learned\"" };
        let robot = self.base.robot();
        let body = match robot.types() {
            [_] => format!("# The robot, which decides the server, the pitch and the size of the team\nrobot = \"{robot}\""),
            _ => format!(
                "# The robot types of numbers 1 to 11. The league allows 7 of one type, and 9 of any two.
{types}

# \"learned\", or \"ik\" for the IK gait and the keyframe kick
{gait}"
            ),
        };
        let mut text = format!(
            "# A team. Every key is optional, and paths are relative to this file.
# A key behind a # shows its default, and follows that of later releases. Remove the # to change it.
# `rabona team show FILE` prints what it will play.
version = {VERSION}
name = {name}

# A folder of motions and policies that replace the shipped ones, as `tune` and `train` write it, or
# a list in which later ones win. The line must stay here, above the first [table].
{motions}

# A learned tactic that `rabona.export` has written in Python, or a list of them
{policy}

{body}
"
        );
        if self.replaces_behaviour {
            text += "\n# Rabona's tactics play, in place of the program's own behaviour\n";
            text += "behaviour = \"rabona\"\n";
        }
        if let Some(formation) = formation {
            let _ =
                writeln!(text, "\n# Where the players stand\nformation = {}", quoted(formation));
        }
        if self.has_tactics() {
            let sign = if self.playbook.has_shipped_values() { "# " } else { "" };
            let source = if self.playbook.values.is_some() { VALUES_NAME } else { HAND_WRITTEN };
            let _ = writeln!(
                text,
                "\n# What rates kicks and places: a file that `rabona train tactics` has written, or \"{HAND_WRITTEN}\"\n\
                 {sign}values = \"{source}\""
            );
        }
        let (mut tactics, mut skills) =
            (self.playbook.parameters, self.skills.or(self.base.default_skills()));
        let mut own_skills = self.program.skills;
        if self.has_tactics() {
            let mut own = self.program.playbook_for(robot).parameters;
            write_tables(&mut text, &tactics.tables_for(robot), &own.tables_for(robot));
            match self.playbook.set_plays.keys().next() {
                Some(_) => self.playbook.set_plays.write(&mut text),
                None => text += SET_PLAY_EXAMPLE,
            }
        }
        text += "\n# How orders are carried out, by every robot type.\n[skills]\n";
        write_tables(&mut text, &self.base.skill_tables(&mut skills), &own_skills.tables());
        text
    }
}

/// A key with one path or a list of them. Without any, it is a comment with an example.
fn paths_line(key: &str, paths: &[String], example: &str) -> String {
    match Vec::from_iter(paths.iter().map(|path| quoted(path))).as_slice() {
        [] => format!("# {key} = {}", quoted(example)),
        [only] => format!("{key} = {only}"),
        several => format!("{key} = [{}]", several.join(", ")),
    }
}

/// A default is written as a comment, unless the program's own value would then play.
fn write_tables(text: &mut String, tables: &[Table<'_>], of_program: &[Table<'_>]) {
    for (table, own) in tables.iter().zip(of_program) {
        let is_set =
            |row: usize| table.parameters[row].is_changed() || own.parameters[row].is_changed();
        table.write(text, table.name, is_set);
    }
}

/// The way from an existing folder to another, or to a file.
fn relative_path(to: &Path, from: &Path) -> Result<String> {
    let real = |path: &Path| path.canonicalize().with_context(|| format!("cannot find {path:?}"));
    let (to, from) = (real(to)?, real(from)?);
    let shared = to.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = up.chain(to.components().skip(shared)).collect();
    Ok(path.to_str().with_context(|| format!("a team file cannot name {to:?}"))?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::team::Team;

    #[test]
    fn a_bundle_and_a_tuners_result_keep_the_learned_tactic() {
        let [original, bundle, result] = [(); 3].map(|()| tempfile::tempdir().unwrap());
        let stored = include_bytes!("../../tests/fixtures/team-policy-1/nao.safetensors");
        std::fs::write(original.path().join("mine"), stored).unwrap();
        std::fs::write(original.path().join(FILE_NAME), "policy = 'mine'").unwrap();
        let file = TeamFile::read(original.path(), Team::default()).unwrap();
        let plays_alike = |folder: &Path, files: Files| {
            files
                .iter()
                .for_each(|(path, bytes)| std::fs::write(folder.join(path), bytes).unwrap());
            Team::default().with_file(folder).unwrap().plays_like(&file.team())
        };
        assert!(!file.team().plays_like(&Team::default()));
        assert!(plays_alike(result.path(), file.files(result.path()).unwrap()));
        let files = file.bundle().unwrap();
        original.close().unwrap();
        assert!(plays_alike(bundle.path(), files));
    }
}
