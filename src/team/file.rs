//! Reads a team file: what it changes about a team, without a rebuild.

use std::path::{Path, PathBuf};

use rabona_kinematics::{Robot, RobotType};
use rabona_protocol::{League, Pitch};

use super::definition::{Prototype, Team};
use super::line_up;
use super::migration::migrated;
use super::policy::TeamPolicy;
use crate::document::{Entry, FileError, Place, is_same_file};
use crate::library::Motions;
use crate::parameter::{self, Row};
use crate::skills::parameters::SkillParameters;
use crate::tactics::values::Values;
use crate::tactics::{Formation, Playbook, SetPlays, Tactics};

/// The team file of a folder.
pub const FILE_NAME: &str = "team.toml";
const KEYS: [&str; 13] = [
    "version",
    "robot",
    "name",
    "types",
    "motions",
    "formation",
    "values",
    "policy",
    "gait",
    "behaviour",
    "tactics",
    "skills",
    "set_plays",
];
/// What `values` says in place of a file's name.
pub(super) const HAND_WRITTEN: &str = "hand-written";
const MAX_MOTION_FOLDERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "lab", derive(clap::ValueEnum))]
pub enum Gait {
    /// The generator with the parameters of walk.toml, and the keyframe kick
    Ik,
    /// The learned skills
    Learned,
}

impl Team {
    /// The same team with what a team file changes: its name, types, motions, formation, set plays
    /// and parameters. `path` is the file, or a folder that holds a `team.toml`.
    ///
    /// # Errors
    /// If a file is missing or wrong, or sets tactics that this team's behaviour would ignore, or
    /// names policies that it would never play.
    pub fn with_file(self, path: impl AsRef<Path>) -> Result<Self, FileError> {
        TeamFile::read(path.as_ref(), self)?.playable_team()
    }
}

/// A team file that has been read, with all the files that it names.
#[derive(Clone, Debug)]
pub struct TeamFile {
    /// With the file's name, types and motions. The rest is applied by [`Self::team`].
    pub(super) base: Team,
    /// The team that the file was laid over.
    pub(super) program: Team,
    /// In the order in which they apply.
    pub(super) motion_folders: Vec<PathBuf>,
    /// So many of them are the file's own. The others come from flags.
    named_folders: usize,
    /// Those of its team policies.
    pub(super) policy_files: Vec<PathBuf>,
    pub(super) gait: Option<Gait>,
    /// Whether a flag has chosen the gait.
    is_gait_overruled: bool,
    /// Whether our tactics play in place of the program's own behaviour.
    pub(super) replaces_behaviour: bool,
    pub(crate) playbook: Playbook,
    pub(super) skills: SkillParameters,
}

impl TeamFile {
    /// A file that changes nothing.
    pub fn new(base: Team) -> Self {
        Self {
            motion_folders: Vec::new(),
            named_folders: 0,
            policy_files: Vec::new(),
            gait: None,
            is_gait_overruled: false,
            program: base.clone(),
            replaces_behaviour: false,
            playbook: base.playbook_for(base.robot()),
            skills: base.skills,
            base,
        }
    }

    pub fn read(path: &Path, base: Team) -> Result<Self, FileError> {
        let path = if path.is_dir() { &path.join(FILE_NAME) } else { path };
        let (document, warnings) = migrated(Entry::read(path)?);
        warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        Self::from_document(&document, path.parent().unwrap_or(path), base)
    }

    /// Its paths are relative to `folder`.
    pub fn from_document(document: &Entry, folder: &Path, base: Team) -> Result<Self, FileError> {
        let mut file = Self::new(with_robot_of(document, base)?);
        let (mut problems, mut first_tactics_key) = (FileError::default(), None);
        problems.note(document.read_each(|entry| {
            let before = file.playbook.clone();
            file.read_entry(entry, folder)?;
            if file.playbook != before {
                first_tactics_key.get_or_insert_with(|| entry.clone());
            }
            Ok(())
        }));
        if let Some(Entry { key, place, .. }) = first_tactics_key.filter(|_| !file.has_tactics()) {
            problems.add(
                &place,
                format!(
                    "`{key}` is for Rabona's tactics, but this program plays a behaviour of its own. \
                     Remove `{key}`, add `behaviour = \"rabona\"` to play Rabona's tactics instead, \
                     or build the team with `Team::with_wrapped_tactics`"
                ),
            );
        }
        let file = problems.or(file)?;
        file.overridden_skills()
            .iter()
            .chain(&file.unused_adapter())
            .for_each(|warning| tracing::warn!("{warning}"));
        Ok(file)
    }

    /// A warning for each robot type whose own `skills.toml` overrides values of `[skills]`.
    fn overridden_skills(&self) -> Vec<String> {
        let played = RobotType::all().into_iter().filter(|each| self.base.line_up.contains(each));
        let warnings = played.filter_map(|robot_type| {
            let names =
                self.base.motions.of(robot_type).parameters.overrides(self.skills).join(", ");
            (!names.is_empty()).then(|| {
                format!("type {robot_type}'s own skills.toml overrides the team file's {names}")
            })
        });
        warnings.collect()
    }

    /// A warning for each table of the adapter that is changed, and that no policy plays through.
    fn unused_adapter(&self) -> Vec<String> {
        let played = self.base.line_up.map(|each| &self.base.motions.of(each).policies);
        let tables = self.skills.adapter.unused_changes(&self.base.skills.adapter, &played);
        let warning = |table| {
            format!(
                "the keys of [skills.adapter.{table}] have no effect, also under [skills.{table}]: \
                 they are for a policy of format version 1, and this team plays none such"
            )
        };
        tables.into_iter().map(warning).collect()
    }

    fn read_entry(&mut self, entry: &Entry, folder: &Path) -> Result<(), FileError> {
        match entry.key.as_str() {
            "robot" => {}
            "name" => {
                let name = entry.text()?.parse().map_err(|error| entry.place.error(error))?;
                self.base = self.base.clone().with_name(name);
            }
            "types" => self.base.line_up = line_up::read(entry, self.base.robot())?,
            "motions" => {
                for path in existing_paths(entry, folder, MAX_MOTION_FOLDERS)? {
                    if is_same_file(&path, folder.join(".")) {
                        return Err(entry.place.error(
                            "`motions` must be another folder than this file's, as every TOML file in it is read as a motion",
                        ));
                    }
                    self.add_motions(&path)?;
                    self.named_folders += 1;
                }
            }
            "formation" => {
                self.playbook.formation =
                    Formation::read_for(self.base.robot(), existing_path(entry, folder)?)?
            }
            "values" => self.playbook.values = self.read_values(entry, folder)?.map(Into::into),
            "policy" => self.read_policies(entry, folder)?,
            "gait" => {
                self.gait = Some(entry.choice(&[("learned", Gait::Learned), ("ik", Gait::Ik)])?)
            }
            "behaviour" => {
                if entry.choice(&[("own", false), ("rabona", true)])? {
                    self.replace_behaviour();
                }
            }
            "tactics" => {
                let mut rows =
                    parameter::rows(self.playbook.parameters.tables_for(self.base.robot()));
                parameter::read_rows(entry, "tactics", &mut rows)?;
            }
            "skills" => self.skills.read(entry)?,
            "set_plays" => self.playbook.set_plays = SetPlays::read(entry, &self.league_pitch())?,
            _ => return Err(entry.unknown("key", KEYS)),
        }
        Ok(())
    }

    fn read_values(&self, entry: &Entry, folder: &Path) -> Result<Option<Values>, FileError> {
        if entry.text()?.trim().eq_ignore_ascii_case(HAND_WRITTEN) {
            return Ok(None);
        }
        let (path, robot) = (existing_path(entry, folder)?, self.base.robot());
        let values = Values::read(&path)?;
        match values.robot {
            other if other == robot => Ok(Some(values)),
            other => Err(entry
                .place
                .error(format!("{path:?} is for the {other}, and this team is of the {robot}"))),
        }
    }

    fn read_policies(&mut self, entry: &Entry, folder: &Path) -> Result<(), FileError> {
        let (robot, mut policies) = (self.base.robot(), Vec::<TeamPolicy>::new());
        self.policy_files = existing_paths(entry, folder, League::of(robot).team_size.into())?;
        for path in &self.policy_files {
            let policy = TeamPolicy::read(path)?;
            let mut taken = policies.iter().flat_map(|earlier| &earlier.spec.learners);
            let problem = if policy.spec.robot != robot {
                format!("is for the {}, and this team is of the {robot}", policy.spec.robot)
            } else if let Some(unum) = taken.find(|it| policy.spec.learners.contains(it)) {
                format!("is for number {unum}, and so is an earlier policy")
            } else {
                policies.push(policy);
                continue;
            };
            return Err(entry.place.error(format!("{path:?} {problem}")));
        }
        self.base.policies = policies.into();
        Ok(())
    }

    /// The one that the file's positions are for.
    fn league_pitch(&self) -> Pitch {
        League::of(self.base.robot()).pitch
    }

    fn add_motions(&mut self, folder: &Path) -> Result<(), FileError> {
        self.base.motions = self.base.motions.clone().with_folders([folder])?;
        self.motion_folders.push(folder.to_owned());
        Ok(())
    }

    fn replace_behaviour(&mut self) {
        if !matches!(self.base.prototype, Prototype::Tactics(_)) {
            (self.base.prototype, self.replaces_behaviour) =
                (Prototype::Tactics(Tactics::default()), true);
        }
    }

    pub(crate) fn has_tactics(&self) -> bool {
        self.base.playbook().is_some()
    }

    /// The team that it describes, unless that would never play one of the user's policies.
    pub fn playable_team(&self) -> Result<Team, FileError> {
        let mut problems = FileError::default();
        for (index, folder) in self.motion_folders.iter().enumerate() {
            Motions::ensure_for(self.base.robot(), folder)?;
            let files = Motions::files(folder)?;
            let policies =
                files.iter().map(|(_, path)| (path, self.base.motions.policy_from(path)));
            let mut dropped = Vec::new();
            for (path, (repertoire, name)) in policies.filter_map(|(it, of)| Some((it, of?))) {
                let place = Place::file(path.display());
                if let (Some(reason), Prototype::Tactics(_)) =
                    (repertoire.why_unplayed(&name), &self.base.prototype)
                {
                    problems.add(&place, format!("it would never play: {reason}"));
                } else if self.gait == Some(Gait::Ik) && repertoire.is_dropped_by_ik_gait(&name) {
                    dropped.push(place);
                }
            }
            // `--gait ik` asks to set policies aside, but not a whole folder that is asked for too.
            let is_wasted = index >= self.named_folders && dropped.len() == files.len();
            let cause = if self.is_gait_overruled { "--gait ik" } else { "gait = \"ik\"" };
            for place in dropped.iter().filter(|_| is_wasted || !self.is_gait_overruled) {
                let remedy = "choose the learned gait, or leave this policy out";
                problems.add(place, format!("it would never play under `{cause}`; {remedy}"));
            }
        }
        if self.gait == Some(Gait::Ik) && !self.base.has_ik_gait() {
            let place =
                Place::file(if self.is_gait_overruled { "--gait ik" } else { "gait = \"ik\"" });
            problems.add(&place, format!("the robot {} has no IK gait", self.base.robot()));
        }
        problems.or(self.team())
    }

    /// The team that it describes. This reads no file.
    pub fn team(&self) -> Team {
        let mut team = self.base.clone();
        team.prototype.set_playbook(self.playbook.clone());
        if self.skills != team.skills {
            (team.motions, team.skills) = (team.motions.with_parameters(self.skills), self.skills);
        }
        if self.gait == Some(Gait::Ik) {
            team.motions = team.motions.with_ik_gait();
        }
        team
    }
}

/// What the command line and the tuners change on top of a file.
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab has a command line"))]
impl TeamFile {
    /// A team's file if one is given, with a folder's motions on top if that is.
    pub fn open(
        team: Team,
        path: Option<&Path>,
        motions: Option<&Path>,
    ) -> Result<Self, FileError> {
        let file = match path {
            Some(path) => Self::read(path, team)?,
            None => Self::new(team),
        };
        motions.into_iter().try_fold(file, Self::with_motions)
    }

    /// With this folder's motions on top of its own.
    pub fn with_motions(mut self, folder: &Path) -> Result<Self, FileError> {
        let known = self.overridden_skills();
        self.add_motions(folder)?;
        for warning in self.overridden_skills().iter().filter(|it| !known.contains(it)) {
            tracing::warn!("{warning}");
        }
        Ok(self)
    }

    pub fn has_motions_in(&self, folder: &Path) -> bool {
        self.motion_folders.iter().any(|known| is_same_file(known, folder))
    }

    /// With another folder's motions, or none, in place of a folder's. If it does not name that
    /// folder, they go on top.
    pub fn with_stand_in(&self, folder: &Path, stand_in: Option<&Path>) -> Result<Self, FileError> {
        let known = self.motion_folders.iter().map(PathBuf::as_path);
        let layers = known.map(|it| if is_same_file(it, folder) { stand_in } else { Some(it) });
        let mut file = Self { motion_folders: Vec::new(), ..self.clone() };
        file.base.motions = self.program.motions.clone();
        for layer in layers.chain([stand_in.filter(|_| !self.has_motions_in(folder))]).flatten() {
            file.add_motions(layer)?;
        }
        Ok(file)
    }

    pub fn plays_ik_gait(&self) -> bool {
        self.gait == Some(Gait::Ik)
    }

    /// With Rabona's tactics in this formation, even in place of a behaviour of the program's own.
    pub fn with_formation(mut self, path: &Path) -> Result<Self, FileError> {
        self.playbook.formation = Formation::read_for(self.base.robot(), path)?;
        if !self.has_tactics() {
            let file = Place::file(path.display());
            tracing::warn!(
                "{file}: Rabona's tactics play, in place of this program's own behaviour"
            );
            self.replace_behaviour();
        }
        Ok(self)
    }

    /// See [`SetPlays::provide`].
    pub fn provide_set_play(&mut self, phase: rabona_protocol::Phase) {
        self.playbook.set_plays.provide(phase, &self.league_pitch());
    }

    pub fn with_gait(self, gait: Option<Gait>) -> Self {
        Self { gait: gait.or(self.gait), is_gait_overruled: gait.is_some(), ..self }
    }

    /// Every number that has an effect on this team, by its full name.
    pub fn parameters(&mut self) -> Vec<Row<'_>> {
        let (has_tactics, pitch) = (self.has_tactics(), self.league_pitch());
        self.skills = self.skills.or(self.base.default_skills());
        let mut rows = self.skills.rows();
        let Playbook { parameters, formation, set_plays, values, .. } = &mut self.playbook;
        let mut places = Vec::new();
        if has_tactics {
            rows.splice(..0, parameter::rows(parameters.tables_for(self.base.robot())));
            places.extend(formation.parameters().into_iter().chain(set_plays.parameters(&pitch)));
        }
        let needs_values =
            |name: &str| name.starts_with("tactics.values.") || name.ends_with(".roams");
        rows.into_iter()
            .chain(places)
            .filter(|(name, _)| values.is_some() || !needs_values(name))
            .collect()
    }
}

/// The team with the robot that a file names. That comes first, as the other keys depend on it.
fn with_robot_of(document: &Entry, team: Team) -> Result<Team, FileError> {
    let Some(entry) = document.table()?.iter().find(|entry| entry.key == "robot") else {
        return Ok(team);
    };
    let robot: Robot =
        entry.text()?.trim().to_lowercase().parse().map_err(|error| entry.place.error(error))?;
    if team.is_robot_chosen && robot != team.robot() {
        let chosen = team.robot();
        return Err(entry
            .place
            .error(format!("this team is of the {robot}, but the {chosen} is to play")));
    }
    Ok(team.with_robot(robot))
}

/// Those of an entry that has one path, or a list of up to `most`.
fn existing_paths(entry: &Entry, folder: &Path, most: usize) -> Result<Vec<PathBuf>, FileError> {
    let path = |entry: &Entry| existing_path(entry, folder);
    match entry.list() {
        Ok(_) => entry.read_up_to(most, path),
        Err(_) => Ok(vec![path(entry)?]),
    }
}

/// The path that an entry gives, relative to the team file's folder.
fn existing_path(entry: &Entry, folder: &Path) -> Result<PathBuf, FileError> {
    let path = folder.join(entry.text()?);
    match path.metadata() {
        Ok(_) => Ok(path),
        Err(error) => Err(entry.place.error(format!(
            "`{}` is relative to this file, and {path:?} cannot be read: {error}",
            entry.key
        ))),
    }
}
