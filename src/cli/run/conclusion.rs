//! What a run of `tune` or `train` says at its end: the verdict, and how to play the result.

use std::fmt;
use std::path::{Path, PathBuf};

use rabona_kinematics::RobotType;
use serde_json::{Value, json};

use crate::document::{self, is_same_file};
use crate::team::file::FILE_NAME;
use crate::training::origin::{MOTIONS, Origin, TEAM_FILE};
use crate::training::output::Output;
use crate::training::run::Judgement;
use crate::util::files::quoted;
use crate::util::verdict::Verdict;

/// Who plays a result: one robot type, or without one the whole team.
pub struct Player<'a> {
    pub robot_type: Option<RobotType>,
    pub origin: &'a Origin,
}

impl Player<'_> {
    /// What has it play the result in a folder, among the motions that it was judged with.
    fn usage(&self, folder: &Path) -> String {
        if self.robot_type.is_none() {
            return format!("{TEAM_FILE} {}", quoted(folder.join(FILE_NAME)));
        }
        if let Some(earlier) = self.origin.path(MOTIONS).filter(|it| !is_same_file(it, folder)) {
            let [earlier, folder] = [&earlier, folder].map(|path| {
                document::quoted(&path.canonicalize().unwrap_or(path.into()).to_string_lossy())
            });
            return format!("this line in a team file: motions = [{earlier}, {folder}]");
        }
        let team = self.origin.path(TEAM_FILE).map(|it| format!("{TEAM_FILE} {} ", quoted(it)));
        format!("{}{MOTIONS} {}", team.unwrap_or_default(), quoted(folder))
    }
}

impl fmt::Display for Player<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.robot_type {
            Some(robot_type) => write!(f, "type {robot_type}"),
            None => f.write_str("the team"),
        }
    }
}

pub struct Conclusion<'a> {
    pub output: &'a Output,
    pub player: Player<'a>,
    /// How many, and what they are called.
    pub steps: (u64, &'a str),
    pub seconds: f64,
    pub judgement: Judgement,
    /// Whether the result is in the output folder, and not in the run's candidate folder.
    pub is_installed: bool,
}

impl Conclusion<'_> {
    fn folder(&self) -> PathBuf {
        let Output { folder, .. } = self.output;
        if self.is_installed { folder.clone() } else { folder.join(self.output.candidate()) }
    }

    pub fn to_json(&self) -> Value {
        let mut report = match &self.judgement {
            Judgement::Compared(comparison) => comparison.to_json(),
            Judgement::Withheld(reason) => json!({ "verdict": null, "reason": reason }),
        };
        report[self.steps.1] = json!(self.steps.0);
        report["seconds"] = json!(self.seconds.round());
        report["installed"] = json!(self.is_installed);
        report
    }
}

impl fmt::Display for Conclusion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { output, player, steps: (count, steps), seconds, judgement, .. } = self;
        writeln!(f, "{count} {steps} in {seconds:.0} s.")?;
        if let Judgement::Compared(comparison) = judgement {
            writeln!(f, "{comparison}")?;
        }
        writeln!(f, "\nLog: {}\nCurve: {}\n", output.log().display(), output.curve().display())?;
        match judgement {
            Judgement::Withheld(reason) => writeln!(f, "No verdict: {reason}."),
            Judgement::Compared(comparison) => match comparison.verdict() {
                _ if comparison.weakens_folder() => {
                    writeln!(f, "Verdict: worse than what {} plays now.", output.folder.display())
                }
                Verdict::Unclear => writeln!(
                    f,
                    "Verdict: unclear against what {player} plays now. --resume with a longer run may settle it."
                ),
                verdict => writeln!(f, "Verdict: {verdict} than what {player} plays now."),
            },
        }?;
        if !self.is_installed {
            writeln!(
                f,
                "So {} does not play the result, unless you repeat the command with --resume --keep-worse.",
                output.folder.display()
            )?;
        }
        write!(f, "Play it with {}", player.usage(&self.folder()))
    }
}
