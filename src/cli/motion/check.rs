//! `rabona motion check`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rabona_kinematics::{Robot, RobotType};

use super::selection::{setup, type_of_file, types};
use crate::cli::options::{MotionFolder, RulesChoice};
use crate::document::{Entry, FileError, Place, unknown};
use crate::library::{Motions, is_policy, motion_name};
use crate::motion::{Motion, Policy};
use crate::motion_tools::check::{Claim, Finding, Severity, check, check_kick};
use crate::skills::parameters::SkillParameters;
use crate::skills::{WALK, is_skills_file};
use crate::team::Team;

/// Find unknown joints, moves faster than the motors, self-collisions, and kicks that fall short
#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Files, folders or names of motions [default: all that would be played]
    #[arg(value_name = "MOTION")]
    subjects: Vec<PathBuf>,
    /// Only for this robot type [default: that of a file's folder, or all]
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    #[command(flatten)]
    motions: MotionFolder,
    #[command(flatten)]
    rules: RulesChoice,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        let mut checker = Checker {
            robot: team.robot(),
            robot_type: self.robot_type,
            played: self.robot_type.map_or_else(|| team.played_types(), |only| vec![only]),
            rules: self.rules,
            problems: FileError::default(),
            notes: Vec::new(),
            count: 0,
        };
        let subjects = match (&self.subjects[..], &self.motions.motions) {
            ([], Some(folder)) => std::slice::from_ref(folder),
            (subjects, _) => subjects,
        };
        if subjects.is_empty() {
            checker.check_known(team.motions(), None)?;
        }
        for subject in subjects {
            if subject.is_dir() {
                // A folder that is itself the subject may have mistakes, which its check is to name.
                let is_subject = self.motions.motions.as_ref() == Some(subject);
                let below = if is_subject { team.motions() } else { &self.motions.read(team)? };
                checker.check_folder(below, subject)?;
            } else if subject.exists() || subject.extension().is_some() {
                let only = self.robot_type.or(type_of_file(subject));
                checker.check_file(&self.motions.read(team)?, subject, only)?;
            } else {
                checker.check_known(&self.motions.read(team)?, Some(&subject.to_string_lossy()))?;
            }
        }
        checker.summarise(Severity::Clamped, "The server clamps such angles");
        checker.summarise(Severity::Saturated, "Such joints arrive late");
        let Checker { problems, count, .. } = checker;
        problems.or(())?;
        say!("No problems in {count} {}.", if count == 1 { "motion" } else { "motions" });
        Ok(())
    }
}

struct Checker {
    robot: Robot,
    robot_type: Option<RobotType>,
    /// The types that play in a match.
    played: Vec<RobotType>,
    rules: RulesChoice,
    problems: FileError,
    /// The findings that are no errors.
    notes: Vec<Finding>,
    count: usize,
}

impl Checker {
    /// Checks the motions that each type would play, or just those of one name.
    fn check_known(&mut self, motions: &Motions, wanted: Option<&str>) -> Result<()> {
        let before = self.count;
        for robot_type in types(self.robot, self.robot_type) {
            let repertoire = motions.of(robot_type);
            let is_wanted =
                |name: &str| wanted.is_none_or(|wanted| wanted.eq_ignore_ascii_case(name));
            for (name, source) in repertoire.sources.iter().filter(|(name, _)| is_wanted(name)) {
                self.count += 1;
                let Some(motion) = repertoire.motion(name) else { continue };
                self.check_keyframes(motions, name, motion, Some(robot_type));
                self.check_claim(motions, name, motion, source, Some(robot_type))?;
            }
        }
        let known = motions.of(self.robot.types()[0]).sources.keys().map(String::as_str);
        ensure!(self.count > before, unknown("motion", wanted.unwrap_or_default(), known));
        Ok(())
    }

    fn check_folder(&mut self, below: &Motions, folder: &Path) -> Result<()> {
        // If the folder cannot be played, its files' own checks say why.
        let motions = below.clone().with_folders([folder]).unwrap_or_else(|_| below.clone());
        motions.warn(self.played.iter().copied());
        let mut files = Motions::files(folder)?;
        files.retain(|(only, _)| only.zip(self.robot_type).is_none_or(|(own, given)| own == given));
        files.iter().try_for_each(|(only, path)| self.check_file(&motions, path, *only))
    }

    fn check_file(
        &mut self,
        motions: &Motions,
        path: &Path,
        only: Option<RobotType>,
    ) -> Result<()> {
        let (name, place) = (motion_name(path).unwrap_or_default(), Place::file(path.display()));
        self.count += 1;
        if is_policy(path) {
            self.problems
                .note(Policy::read(path).and_then(|policy| policy.ensure_type(only, &place)));
            return Ok(());
        }
        let Some(file) = self.problems.note(Entry::read(path)) else { return Ok(()) };
        if is_skills_file(&name, &file) {
            self.problems.note(SkillParameters::default().read(&file));
            return Ok(());
        }
        let only = only.or(self.robot_type);
        let repertoire = motions.of(only.unwrap_or(self.robot.types()[0]));
        let mut gait = repertoire.gait.clone();
        let is_gait_table =
            |entry: &Entry| gait.clone().tables().iter().any(|(name, _)| *name == entry.key);
        if name == WALK
            || file.table().is_ok_and(|entries| entries.first().is_some_and(is_gait_table))
        {
            self.problems.note(gait.read(&file));
            return Ok(());
        }
        // A file that replaces a kick inherits its approach, and so its claim.
        let approach = repertoire.motion(&name).and_then(|replaced| replaced.approach);
        let mut mistakes = FileError::default();
        let motion =
            Motion::from_entries(only.map(RobotType::robot), &file, approach, &mut mistakes);
        let is_valid = self.problems.note(mistakes.or(())).is_some();
        self.check_keyframes(motions, &name, &motion, only);
        if is_valid { self.check_claim(motions, &name, &motion, &place, only) } else { Ok(()) }
    }

    fn check_keyframes(
        &mut self,
        motions: &Motions,
        name: &str,
        motion: &Motion,
        only: Option<RobotType>,
    ) {
        for finding in types(self.robot, only)
            .flat_map(|robot_type| check(name, motion, motions.of(robot_type)))
        {
            let is_known =
                |note: &Finding| (note.severity, &note.place) == (finding.severity, &finding.place);
            if finding.severity == Severity::Error {
                self.problems.add(&finding.place, finding.text);
            } else if !self.notes.iter().any(is_known) {
                self.notes.push(finding);
            }
        }
    }

    /// A kick for all types is tried on those that play. It is an error if it falls short on all
    /// of them, and any other difference from its claim is a warning.
    fn check_claim(
        &mut self,
        motions: &Motions,
        name: &str,
        motion: &Motion,
        place: &Place,
        only: Option<RobotType>,
    ) -> Result<()> {
        let mut checks = Vec::new();
        for robot_type in
            types(self.robot, only).filter(|each| only.is_some() || self.played.contains(each))
        {
            checks.extend(check_kick(name, motion, &setup(motions, robot_type, self.rules)?)?);
        }
        let is_false = checks.iter().all(|check| check.claim == Claim::Overstated);
        for check in checks.iter().filter(|check| check.claim != Claim::Holds) {
            if is_false {
                self.problems.add(place, &check.text);
            } else {
                tracing::warn!("{place}: {}; tactics plan with the claim", check.text);
            }
        }
        Ok(())
    }

    /// One warning for all notes of a kind.
    fn summarise(&self, severity: Severity, consequence: &str) {
        let mut notes = self.notes.iter().filter(|note| note.severity == severity);
        let Some(Finding { place, text, .. }) = notes.next() else { return };
        let others = match notes.count() {
            0 => String::new(),
            more => format!(" (and {more} more like it)"),
        };
        tracing::warn!("{place}: {text}{others}. {consequence}, so this is no error");
    }
}
