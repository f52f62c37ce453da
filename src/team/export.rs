//! Writes a team file, as a starting point, as a tuner's result, or for a bundle.

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::file::{FILE_NAME, Gait, TeamFile};
use crate::document::{VERSION, quoted};
use crate::motion::Motions;
use crate::skills::tunable;
use crate::tactics::Formation;
use crate::util::files::write_atomically;

pub const FORMATION_NAME: &str = "formation.toml";

const SET_PLAY_EXAMPLE: &str = "
# A set play is a target for the kick, positions for team mates, or both. The tables are kick_off,
# corner_kick, kick_in and goal_kick. Corners and kick-ins are written for the left side (y > 0)
# and mirrored, and a kick-in's x counts from the ball.
# [set_plays.corner_kick]
# target = [12, 0.5]
# positions = [[11.4, 0.3], [9, 3]]
# wait = 5  # the most seconds that the taker waits for the positions to be taken
";

impl TeamFile {
    /// Writes the file, and beside it the formation unless that is the shipped one.
    pub fn write(&self, path: &Path) -> Result<()> {
        self.write_with(path, self.has_own_formation())
    }

    /// Writes `team.toml` and `formation.toml` into a folder.
    pub fn write_starting_point(&self, folder: &Path) -> Result<()> {
        self.write_with(&folder.join(FILE_NAME), self.has_tactics())
    }

    fn write_with(&self, path: &Path, has_formation: bool) -> Result<()> {
        let folder = std::path::absolute(path)?.with_file_name("");
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {folder:?}"))?;
        let motions = self.motion_folders.iter().map(|motions| relative_path(motions, &folder));
        let motions: Vec<_> = motions.collect::<Result<_>>()?;
        // Several team files in one folder must not share a formation file.
        let formation = has_formation.then(|| match path.file_stem() {
            Some(stem) if !path.ends_with(FILE_NAME) => {
                format!("{}-{FORMATION_NAME}", stem.display())
            }
            _ => FORMATION_NAME.to_owned(),
        });
        if let Some(name) = &formation {
            write_atomically(&folder.join(name), self.playbook.formation.to_toml().as_bytes())?;
        }
        write_atomically(path, self.to_toml(&motions, formation.as_deref()).as_bytes())
    }

    /// A copy that needs no other file: `team.toml` and all that it names, by their relative paths.
    pub fn bundle(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let (mut files, mut copies) = (Vec::new(), Vec::new());
        for (folder, number) in self.motion_folders.iter().zip(1..) {
            let copy = if number == 1 { "motions".to_owned() } else { format!("motions-{number}") };
            for (_, path) in Motions::files(folder)? {
                let content =
                    std::fs::read(&path).with_context(|| format!("cannot read {path:?}"))?;
                files.push((Path::new(&copy).join(path.strip_prefix(folder)?), content));
            }
            copies.push(copy);
        }
        let formation = self.has_own_formation().then_some(FORMATION_NAME);
        files.extend(formation.map(|name| (name.into(), self.playbook.formation.to_toml().into())));
        files.push((FILE_NAME.into(), self.to_toml(&copies, formation).into()));
        Ok(files)
    }

    fn has_own_formation(&self) -> bool {
        let of_program = self.base.playbook().map(|playbook| &playbook.formation);
        self.playbook.formation != Formation::default()
            || of_program.is_some_and(|formation| *formation != self.playbook.formation)
    }

    fn to_toml(&self, motions: &[String], formation: Option<&str>) -> String {
        let (name, types) =
            (quoted(self.base.name().as_str()), self.base.line_up.map(|it| it.index()));
        let motions = match Vec::from_iter(motions.iter().map(|path| quoted(path))).as_slice() {
            [] => "# motions = \"motions\"".to_owned(),
            [only] => format!("motions = {only}"),
            several => format!("motions = [{}]", several.join(", ")),
        };
        let gait = if self.gait == Some(Gait::Ik) { "ik" } else { "learned" };
        let mut text = format!(
            "# A team. Every key is optional, and paths are relative to this file.
# `rabona team show FILE` prints what it will play.
version = {VERSION}
name = {name}

# The robot types of numbers 1 to 11. The league allows 7 of one type, and 9 of any two.
types = {types:?}

# \"learned\", or \"ik\" for the IK gait and the keyframe kick
gait = \"{gait}\"

# A folder of motions and policies that replace the shipped ones, or a list in which later ones win
{motions}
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
        let (mut tactics, mut skills) = (self.playbook.parameters, self.skills);
        if self.has_tactics() {
            tactics.tables().iter().for_each(|table| tunable::write(&mut text, table.name, table));
            match self.playbook.set_plays.keys().next() {
                Some(_) => self.playbook.set_plays.write(&mut text),
                None => text += SET_PLAY_EXAMPLE,
            }
        }
        text += "\n# How orders are carried out, by every robot type.\n[skills]\n";
        skills.tables().iter().for_each(|table| tunable::write(&mut text, table.name, table));
        text
    }
}

/// The way from one existing folder to another.
fn relative_path(to: &Path, from: &Path) -> Result<String> {
    let real = |path: &Path| path.canonicalize().with_context(|| format!("cannot find {path:?}"));
    let (to, from) = (real(to)?, real(from)?);
    let shared = to.components().zip(from.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = up.chain(to.components().skip(shared)).collect();
    Ok(path.to_str().with_context(|| format!("a team file cannot name {to:?}"))?.to_owned())
}
