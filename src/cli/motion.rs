//! `rabona motion`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rabona_kinematics::RobotType;
use serde_json::json;

use super::options::{MotionFolder, Watch};
use crate::document::{Entry, FileError, Place, unknown};
use crate::lab::arena::{Watched, open_arena};
use crate::lab::files::{comment, write_atomically};
use crate::lab::keyframes::check::check;
use crate::lab::keyframes::film::write_film;
use crate::lab::keyframes::import::import;
use crate::lab::keyframes::play::{Performance, Start, perform};
use crate::lab::show::{Controls, Show};
use crate::lab::statistics::rounded;
use crate::motion::{Policy, WALK, is_policy, motion_name};
use crate::{Motion, Motions, Team};

/// List, check, play and import keyframe motions
#[derive(Debug, clap::Subcommand)]
pub enum Action {
    List(List),
    Check(Check),
    Play(Play),
    Import(Import),
}

impl Action {
    pub fn run(self, team: &Team) -> Result<()> {
        match self {
            Self::List(arguments) => arguments.run(team),
            Self::Check(arguments) => arguments.run(team),
            Self::Play(arguments) => arguments.run(team),
            Self::Import(arguments) => arguments.run(),
        }
    }
}

fn types(only: Option<RobotType>) -> impl Iterator<Item = RobotType> {
    RobotType::ALL.into_iter().filter(move |&robot_type| only.is_none_or(|only| only == robot_type))
}

/// Show each type's motions, and the files that they come from
#[derive(Debug, clap::Args)]
pub struct List {
    /// Only this robot type
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    #[command(flatten)]
    motions: MotionFolder,
    /// Also show the commands and the CPU time that made each policy
    #[arg(long)]
    origins: bool,
}

impl List {
    fn run(self, team: &Team) -> Result<()> {
        let motions = self.motions.read(team)?;
        say!("{:<6}{:<16}{:>10}{:>9}  file", "type", "motion", "keyframes", "seconds");
        for robot_type in types(self.robot_type) {
            let repertoire = motions.of(robot_type);
            for (name, source) in &repertoire.sources {
                let size = repertoire.motion(name).map(|motion| {
                    format!("{:>10}{:>9.2}", motion.keyframes.len(), motion.seconds())
                });
                say!(
                    "{:<6}{name:<16}{:19}  {source}",
                    robot_type.index(),
                    size.unwrap_or_default()
                );
            }
            for (name, source) in &repertoire.policy_sources {
                say!("{:<6}{name:<16}{:>19}  {source}", robot_type.index(), "learned");
                for command in repertoire.policies[name].made_by.lines().filter(|_| self.origins) {
                    say!("{:6}{}", "", command.replace(char::is_control, " "));
                }
            }
        }
        Ok(())
    }
}

/// Find unknown joints, angles past limits, moves faster than the motors, and self-collisions
#[derive(Debug, clap::Args)]
pub struct Check {
    /// Files, folders or names of motions [default: all that would be played]
    #[arg(value_name = "MOTION")]
    subjects: Vec<PathBuf>,
    /// Only for this robot type [default: that of a file's folder, or all]
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    #[command(flatten)]
    motions: MotionFolder,
}

impl Check {
    fn run(self, team: &Team) -> Result<()> {
        let mut problems = FileError::default();
        let subjects = match (&self.subjects[..], &self.motions.motions) {
            ([], Some(folder)) => std::slice::from_ref(folder),
            (subjects, _) => subjects,
        };
        let mut count = if subjects.is_empty() {
            self.check_known(team.motions(), None, &mut problems)
        } else {
            0
        };
        for subject in subjects {
            if subject.is_dir() {
                for (only, path) in Motions::files(subject)? {
                    self.check_file(team.motions(), &path, only, &mut problems);
                    count += 1;
                }
            } else if subject.exists() || subject.extension().is_some() {
                let folder =
                    subject.parent().and_then(Path::file_name).and_then(|name| name.to_str());
                let only = folder.and_then(|name| name.strip_prefix("type")?.parse().ok());
                self.check_file(team.motions(), subject, only, &mut problems);
                count += 1;
            } else {
                let (motions, name) = (self.motions.read(team)?, subject.to_string_lossy());
                let found = self.check_known(&motions, Some(&name), &mut problems);
                ensure!(
                    found > 0,
                    unknown(
                        "motion",
                        &name,
                        motions.of(RobotType::default()).sources.keys().map(String::as_str)
                    )
                );
                count += found;
            }
        }
        problems.or(())?;
        say!("No problems in {count} {}.", if count == 1 { "motion" } else { "motions" });
        Ok(())
    }

    /// Returns how many there were.
    fn check_known(
        &self,
        motions: &Motions,
        name: Option<&str>,
        problems: &mut FileError,
    ) -> usize {
        let mut count = 0;
        for repertoire in types(self.robot_type).map(|robot_type| motions.of(robot_type)) {
            for known in repertoire
                .sources
                .keys()
                .filter(|known| name.is_none_or(|name| name.eq_ignore_ascii_case(known)))
            {
                repertoire
                    .motion(known)
                    .into_iter()
                    .for_each(|motion| check(motion, repertoire, problems));
                count += 1;
            }
        }
        count
    }

    fn check_file(
        &self,
        motions: &Motions,
        path: &Path,
        only: Option<RobotType>,
        problems: &mut FileError,
    ) {
        if is_policy(path) {
            problems.note(
                Policy::read(path)
                    .and_then(|policy| policy.ensure_type(only, &Place::file(path.display()))),
            );
            return;
        }
        let Some(file) = problems.note(Entry::read(path)) else { return };
        let mut gait = motions.of(RobotType::default()).gait.clone();
        let is_gait_table =
            |entry: &Entry| gait.clone().tables().iter().any(|(name, _)| *name == entry.key);
        if motion_name(path).as_deref() == Some(WALK)
            || file.table().is_ok_and(|entries| entries.first().is_some_and(is_gait_table))
        {
            problems.note(gait.read(&file));
            return;
        }
        let motion = Motion::from_entries(&file, None, problems);
        types(only.or(self.robot_type))
            .for_each(|robot_type| check(&motion, motions.of(robot_type), problems));
    }
}

/// Play a motion once, and report how it ended
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona motion play get_up_back --from back --film back.png
  rabona motion play my-kick.toml --type 4 --mirror")]
pub struct Play {
    /// A motion's name, or a file
    motion: String,
    /// The posture to start from [default: that of a get-up's name, or standing]
    #[arg(long, value_name = "POSTURE", alias = "posture", ignore_case = true)]
    from: Option<Start>,
    /// The robot type, 0 to 4
    #[arg(long = "type", value_name = "T", default_value_t)]
    robot_type: RobotType,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    #[command(flatten)]
    motions: MotionFolder,
    /// Play on the server that this command starts, with {agent_port} and {monitor_port} filled in
    #[arg(long, value_name = "COMMAND")]
    server: Option<String>,
    /// Draw a film strip into this PNG file
    #[arg(long, value_name = "FILE")]
    film: Option<PathBuf>,
    #[command(flatten)]
    watch: Watch,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Play {
    fn run(self, team: &Team) -> Result<()> {
        let repertoire = self.motions.read(team)?.of(self.robot_type).clone();
        let (path, name) = (Path::new(&self.motion), self.motion.to_lowercase().replace('-', "_"));
        let motion = match path.is_file() || path.extension().is_some() {
            true => Arc::new(Motion::read(path)?),
            false => {
                let missing = || {
                    anyhow!(unknown(
                        "motion",
                        &self.motion,
                        repertoire.keyframed.keys().map(String::as_str)
                    ))
                };
                repertoire
                    .motion(&self.motion.to_lowercase())
                    .or(repertoire.motion(&name))
                    .ok_or_else(missing)?
                    .clone()
            }
        };
        let side = if self.mirror { Start::Right } else { Start::Left };
        let usual = [("up_front", Start::Front), ("up_back", Start::Back), ("up_side", side)];
        let start = self
            .from
            .or(usual.into_iter().find_map(|(part, start)| name.contains(part).then_some(start)));
        let start = start.unwrap_or(Start::Standing);
        let mut arena = open_arena(self.server.as_deref(), repertoire, 0)?;
        let performance = perform(arena.as_mut(), &motion, self.mirror, start)?;
        if let Some(path) = &self.film {
            write_film(path, self.robot_type.model(), &performance)?;
        }

        self.report(&motion, &performance)?;
        if self.watch.watch {
            // A motion is over before a browser has opened, so it is played again until Ctrl-C.
            let controls = Controls { pause: self.server.is_none(), ..Controls::TRIAL };
            let mut watched =
                Watched { arena, show: &mut self.watch.add_to(Show::default(), controls)? };
            loop {
                perform(&mut watched, &motion, self.mirror, start)?;
            }
        }
        Ok(())
    }

    fn report(&self, motion: &Motion, performance: &Performance) -> Result<()> {
        let (first, last) = performance
            .stills
            .first()
            .zip(performance.stills.last())
            .context("nothing was played")?;
        let (torso, posture) = (last.truth.torso, performance.posture);
        let (height, tilt) =
            (torso.origin().z(), torso.uprightness().clamp(-1.0, 1.0).acos().to_degrees());
        let (moved, ball) = (
            torso.origin().xy().distance(first.truth.torso.origin().xy()),
            last.truth.ball.distance(first.truth.ball),
        );
        let collision = performance
            .stills
            .iter()
            .find(|still| still.truth.has_self_collision)
            .map(|still| rounded(still.seconds, 2));
        if self.json {
            let [seconds, height, tilt, moved, ball] =
                [motion.seconds(), height, tilt, moved, ball].map(|value| rounded(value, 3));
            let posture = posture.to_string();
            say!(
                "{}",
                json!({ "seconds": seconds, "posture": posture, "height_m": height, "tilt_deg": tilt, "moved_m": moved, "ball_moved_m": ball, "self_collision_at_s": collision })
            );
            return Ok(());
        }
        say!(
            "Played for {:.2} s on the {}. A second later:\n",
            motion.seconds(),
            if self.server.is_some() { "server" } else { "twin" }
        );
        say!(
            "posture         {posture}\ntorso height    {height:.2} m\ntorso tilt      {tilt:.0} deg\nmoved           {moved:.2} m"
        );
        say!(
            "ball moved      {ball:.2} m\nself-collision  {}",
            collision.map_or("none".to_owned(), |seconds| format!("at {seconds} s"))
        );
        Ok(())
    }
}

/// Convert FC Portugal's slot XML or UT Austin Villa's .skl keyframes
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona motion import Wave.xml --out my-motions/wave.toml
  rabona motion import kick.skl --params defaultParams.txt --skill SKILL_KICK_RIGHT_LEG")]
pub struct Import {
    file: PathBuf,
    /// The file to write, or a folder for it [default: the standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Which skill of a .skl file [default: the first]
    #[arg(long, value_name = "NAME")]
    skill: Option<String>,
    /// A file with the values of a .skl file's $parameters; it may be given several times
    #[arg(long, value_name = "FILE")]
    params: Vec<PathBuf>,
}

impl Import {
    fn run(self) -> Result<()> {
        let import = import(&self.file, self.skill.as_deref(), &self.params)?;
        let source = self.file.file_name().unwrap_or_default();
        let mut text = comment(&format!("Imported from {}.", source.display()));
        for line in import.left_out.to_string().lines() {
            tracing::warn!("not converted: {line}");
            text += &comment(&format!("Not converted: {line}"));
        }
        text += &import.motion.to_toml();
        let Some(mut path) = self.out else {
            say!("{}", text.trim_end());
            return Ok(());
        };
        if path.is_dir() || path.extension().is_none() {
            path = path.join(source.to_ascii_lowercase()).with_extension("toml");
        }
        ensure!(!path.exists(), "{} exists already; choose another --out", path.display());
        write_atomically(&path, text.as_bytes())?;
        say!("Wrote {} keyframes to {}", import.motion.keyframes.len(), path.display());
        Ok(())
    }
}
