//! What a run of `tune` or `train` says at its end: the verdict, and how to play the result.

use std::fmt;

use serde_json::{Value, json};

use super::comparison::Comparison;
use super::origin::{MOTIONS, TEAM_FILE};
use super::run::Run;
use crate::document::{self, is_same_file};
use crate::team::file::FILE_NAME;
use crate::util::files::quoted;
use crate::util::verdict::Verdict;

#[derive(Debug)]
pub enum Judgement {
    Compared(Box<Comparison>),
    /// With the reason why there is nothing to judge.
    Withheld(String),
}

impl Judgement {
    /// Whether the result may play without being asked for.
    pub fn allows_play(&self) -> bool {
        matches!(self, Self::Compared(comparison) if comparison.verdict() != Verdict::Worse)
    }
}

pub struct Conclusion {
    pub run: Run,
    pub judgement: Judgement,
    /// Whether the result is in the output folder, and not in the run's candidate folder.
    pub is_installed: bool,
}

impl Conclusion {
    /// What has the result play, among the motions that it was judged with.
    fn usage(&self) -> String {
        let (output, origin) = (&self.run.output, self.run.origin());
        let candidate = output.folder.join(output.candidate());
        let folder = if self.is_installed { &output.folder } else { &candidate };
        if self.run.request.robot_type.is_none() {
            return format!("{TEAM_FILE} {}", quoted(folder.join(FILE_NAME)));
        }
        if let Some(earlier) = origin.path(MOTIONS).filter(|it| !is_same_file(it, folder)) {
            let [earlier, folder] = [&earlier, folder].map(|path| {
                document::quoted(&path.canonicalize().unwrap_or(path.into()).to_string_lossy())
            });
            return format!("this line in a team file: motions = [{earlier}, {folder}]");
        }
        let team = origin.path(TEAM_FILE).map(|it| format!("{TEAM_FILE} {} ", quoted(it)));
        format!("{}{MOTIONS} {}", team.unwrap_or_default(), quoted(folder))
    }

    pub fn to_json(&self) -> Value {
        let mut report = match &self.judgement {
            Judgement::Compared(comparison) => comparison.to_json(),
            Judgement::Withheld(reason) => json!({ "verdict": null, "reason": reason }),
        };
        report[self.run.request.verb.steps] = json!(self.run.header.steps);
        report["seconds"] = json!(self.run.header.seconds.round());
        report["installed"] = json!(self.is_installed);
        report
    }
}

impl fmt::Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { run: Run { request, header, output, .. }, judgement, .. } = self;
        let player = request.robot_type.map_or("the team".to_owned(), |it| format!("type {it}"));
        writeln!(f, "{} {} in {:.0} s.", header.steps, request.verb.steps, header.seconds)?;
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
        write!(f, "Play it with {}", self.usage())
    }
}
