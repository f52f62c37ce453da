//! The motions that ship in the binary, and a user's folder on top of them.
//!
//! A folder holds files for all types of a robot, and in `type0` to `type4` and `t1` files for one. Later layers
//! win: the shipped files for all, those for the type, then the user's two likewise.
//! A policy plays in place of the TOML file of its name, unless that is in a later folder.

mod folder;
mod warning;

use std::path::Path;
use std::sync::{Arc, LazyLock};

#[cfg(feature = "lab")]
pub(crate) use folder::{CANDIDATES, is_plain_name};
use folder::{Listing, rank};
pub(crate) use folder::{folder_type, is_policy, motion_name};
use include_dir::{Dir, include_dir};
use rabona_kinematics::{Robot, RobotType};
use warning::{Cause, Warning};

use crate::document::{Entry, FileError, Place};
use crate::motion::{Motion, Policy};
use crate::robots::embodiment;
use crate::skills::parameters::SkillParameters;
use crate::skills::{KICK, Repertoire};

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/motions");

/// A new motion whose name is within this many edits of a known one is taken for a typing mistake.
const TYPO_EDITS: usize = 1;

/// The motions of all robot types.
#[derive(Clone, Debug, PartialEq)]
pub struct Motions {
    repertoires: [Arc<Repertoire>; RobotType::COUNT],
    warnings: Vec<Warning>,
}

impl Default for Motions {
    /// The shipped motions.
    fn default() -> Self {
        static PARSED: LazyLock<Motions> =
            LazyLock::new(|| Motions::shipped().expect("the shipped motions are valid"));
        PARSED.clone()
    }
}

impl Motions {
    fn shipped() -> Result<Self, FileError> {
        let repertoires =
            RobotType::all().map(|each| Repertoire::empty(each, embodiment(each.robot())).into());
        let mut motions = Self { repertoires, warnings: Vec::new() };
        for folder in [&SHIPPED].into_iter().chain(SHIPPED.dirs()) {
            let (only, mut files) = (folder_type(folder.path()), Vec::from_iter(folder.files()));
            files.sort_by_key(|file| rank(file.path()));
            for file in files {
                let Some(name) = motion_name(file.path()) else { continue };
                let place = Place::file(Path::new("motions").join(file.path()).display());
                if is_policy(file.path()) {
                    let policy = Policy::parse(&place, file.contents())?;
                    motions.add_policy(only, &name, &place, policy)?;
                } else {
                    let text = file.contents_utf8().unwrap_or_default();
                    motions.add(only, &name, &Entry::parse(&place, text)?)?;
                }
            }
        }
        motions.repertoires.iter_mut().for_each(|it| Arc::make_mut(it).parameters.make_defaults());
        Ok(motions)
    }

    /// The shipped motions, with a folder's files in their place. Every file there must be valid.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::default().with_folders([folder.as_ref()])
    }

    pub(crate) fn with_folders<'a>(
        mut self,
        folders: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Self, FileError> {
        let mut problems = FileError::default();
        for folder in folders {
            let Listing { files, unread } = Listing::read(folder)?;
            for path in unread {
                self.warn_of(&Place::file(path.display()), Cause::UnreadFolder);
            }
            for (only, path) in files {
                problems.note(self.add_users_file(only, &path));
            }
        }
        problems.or(self)
    }

    /// A folder's motion files in the order of their layers, each with the type it is limited to.
    pub(crate) fn files(
        root: &Path,
    ) -> Result<Vec<(Option<RobotType>, std::path::PathBuf)>, FileError> {
        Ok(Listing::read(root)?.files)
    }

    /// Refuses a folder with another robot's file at its top, or with no file for this robot.
    pub(crate) fn ensure_for(robot: Robot, root: &Path) -> Result<(), FileError> {
        let (mut problems, mut other, mut has_own) = (FileError::default(), None, false);
        for (only, path) in Self::files(root)? {
            let owner = match only {
                Some(robot_type) => robot_type,
                None if is_policy(&path) => Policy::read(&path)?.robot_type,
                None => types_of(None, &Entry::read(&path)?)?[0],
            };
            let refusal = || {
                let (owner, home) = (owner.robot(), owner.folder());
                let problem = format!("it is for robot `{owner}`, and the team's is `{robot}`");
                Place::file(path.display()).error(match only {
                    Some(_) => problem,
                    None => format!("{problem}; beside files for both, it belongs in {home}/"),
                })
            };
            match (owner.robot() == robot, only) {
                (true, _) => has_own = true,
                (false, None) => _ = problems.note::<()>(Err(refusal())),
                (false, Some(_)) => _ = other.get_or_insert_with(refusal),
            }
        }
        problems.or(())?;
        other.filter(|_| !has_own).map_or(Ok(()), Err)
    }

    /// The repertoire that has the policy in this file, and the policy's name.
    pub(crate) fn policy_from(&self, path: &Path) -> Option<(&Repertoire, String)> {
        let (name, place) = (motion_name(path)?, Place::file(path.display()));
        let mut repertoires = self.repertoires.iter();
        Some((repertoires.find(|it| it.policy_sources.get(&name) == Some(&place))?, name))
    }

    /// Logs a warning for each of the user's files that displaces learned skills, or will not play
    /// when only robots of these types do.
    #[cfg(feature = "lab")]
    pub(crate) fn warn(&self, played: impl IntoIterator<Item = RobotType>) {
        let played = Vec::from_iter(played);
        for warning in self.warnings.iter().filter(|warning| warning.concerns(&played)) {
            tracing::warn!("{warning}");
        }
    }

    fn warn_of(&mut self, file: &Place, cause: Cause) {
        let warning = Warning { file: file.clone(), cause };
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn add_users_file(&mut self, only: Option<RobotType>, path: &Path) -> Result<(), FileError> {
        let (name, place) = (motion_name(path).unwrap_or_default(), Place::file(path.display()));
        if is_policy(path) {
            return self.add_users_policy(only, &name, &place, Policy::read(path)?);
        }
        let before = self.repertoires.clone();
        let file = Entry::read(path)?;
        self.add(only, &name, &file)?;
        for old in &before {
            let robot_type = old.robot_type();
            let policies = old.policies_missing_from(self.of(robot_type));
            if !policies.is_empty() {
                self.warn_of(&place, Cause::ReplacesPolicies { robot_type, policies });
            }
        }
        if let Some(robot_type) = only {
            self.warn_of(&place, Cause::OnlyFor(robot_type));
        }
        // A motion with an `[approach]` is one more kick, whatever its name.
        let robot_type = types_of(only, &file)?[0];
        let is_plain = self.of(robot_type).motion(&name).is_some_and(|new| new.approach.is_none());
        let shipped = Self::default().of(robot_type).clone();
        let is_near = |known: &&String| strsim::damerau_levenshtein(known, &name) <= TYPO_EDITS;
        if let Some(nearest) = shipped.sources.keys().find(is_near)
            && is_plain
            && !shipped.sources.contains_key(&name)
        {
            self.warn_of(&place, Cause::Misnamed { nearest: nearest.clone() });
        }
        Ok(())
    }

    fn add_users_policy(
        &mut self,
        only: Option<RobotType>,
        name: &str,
        place: &Place,
        policy: Policy,
    ) -> Result<(), FileError> {
        let (owner, lacks_flights) = (policy.robot_type, name == KICK && policy.flights.is_empty());
        self.add_policy(only, name, place, policy)?;
        self.warnings.retain_mut(|warning| match &mut warning.cause {
            Cause::ReplacesPolicies { robot_type, policies } if *robot_type == owner => {
                policies.retain(|displaced| displaced != name);
                !policies.is_empty()
            }
            _ => true,
        });
        self.warn_of(place, Cause::OnlyFor(owner));
        if lacks_flights {
            self.warn_of(place, Cause::NoFlights(owner));
        }
        Ok(())
    }

    fn add(&mut self, only: Option<RobotType>, name: &str, file: &Entry) -> Result<(), FileError> {
        let types = types_of(only, file)?;
        let mut concerned =
            self.repertoires.iter_mut().filter(|it| types.contains(&it.robot_type()));
        concerned.try_for_each(|repertoire| Arc::make_mut(repertoire).add(name, file))
    }

    fn add_policy(
        &mut self,
        only: Option<RobotType>,
        name: &str,
        place: &Place,
        policy: Policy,
    ) -> Result<(), FileError> {
        policy.ensure_type(only, place)?;
        self.of(policy.robot_type).ensure_playable(name, &policy, place)?;
        let repertoire = Arc::make_mut(&mut self.repertoires[policy.robot_type.index()]);
        repertoire.policy_sources.insert(name.to_owned(), place.clone());
        repertoire.add_policy(name, policy);
        Ok(())
    }

    /// The same with the IK gait and the keyframe kick, in place of the learned skills.
    #[must_use]
    pub fn with_ik_gait(mut self) -> Self {
        self.warnings.retain(|warning| !matches!(warning.cause, Cause::ReplacesPolicies { .. }));
        Self { repertoires: self.repertoires.map(|each| each.with_ik_gait().into()), ..self }
    }

    /// The same with a team's parameters, except where a type's own `skills.toml` sets one.
    pub(crate) fn with_parameters(mut self, parameters: SkillParameters) -> Self {
        self.repertoires
            .iter_mut()
            .for_each(|each| Arc::make_mut(each).parameters.inherit(parameters));
        self
    }

    /// Those of one type.
    pub fn of(&self, robot_type: RobotType) -> &Arc<Repertoire> {
        &self.repertoires[robot_type.index()]
    }
}

/// The types that a TOML file is for: that of its folder, or else all of the robot that it names.
fn types_of(only: Option<RobotType>, file: &Entry) -> Result<Vec<RobotType>, FileError> {
    Ok(match only {
        Some(robot_type) => vec![robot_type],
        None => Motion::robot_of(file)?.unwrap_or_default().types().to_vec(),
    })
}
