//! The motions that ship in the binary, and a user's folder on top of them.
//!
//! A folder holds files for all robot types, and in `type0` to `type4` files for one. Later layers
//! win: the shipped files for all, those for the type, then the user's two likewise.
//! A policy plays in place of the TOML file of its name, unless that is in a later folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use rabona_kinematics::RobotType;

use super::policy::POLICY_EXTENSION;
use super::{GaitParameters, Motion, Policy};
use crate::document::{Entry, FileError, Place};

pub const WALK: &str = "walk";
pub const BRACE: &str = "brace";
pub const DIVE: &str = "dive";
pub const GET_UP_FRONT: &str = "get_up_front";
pub const GET_UP_BACK: &str = "get_up_back";
pub const GET_UP_SIDE: &str = "get_up_side";
pub const KICK: &str = "kick";
pub const SPRINT: &str = "sprint";
pub const DRIBBLE: &str = "dribble";

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/motions");

/// The motions of one robot type.
#[derive(Clone, Debug, PartialEq)]
pub struct Repertoire {
    robot_type: RobotType,
    pub(crate) gait: GaitParameters,
    pub(crate) keyframed: BTreeMap<String, Arc<Motion>>,
    pub(crate) policies: BTreeMap<String, Arc<Policy>>,
    /// The file that each of them was last read from.
    pub(crate) sources: BTreeMap<String, Place>,
    pub(crate) policy_sources: BTreeMap<String, Place>,
}

impl Repertoire {
    /// The body that they are for.
    pub fn robot_type(&self) -> RobotType {
        self.robot_type
    }

    /// The keyframe motion whose file is `name.toml`.
    pub fn motion(&self, name: &str) -> Option<&Arc<Motion>> {
        self.keyframed.get(name)
    }

    /// The same with the IK gait and the keyframe kick, in place of the learned skills.
    pub(crate) fn with_ik_gait(&self) -> Self {
        let mut repertoire = self.clone();
        repertoire.displace_policies(WALK);
        repertoire
    }

    /// All of our learned skills hand over to the learned walk, so they go with it.
    fn displace_policies(&mut self, by: &str) {
        let is_displaced =
            |name: &str| name == by || by == WALK && [SPRINT, DRIBBLE, KICK].contains(&name);
        self.policies.retain(|name, _| !is_displaced(name));
        self.policy_sources.retain(|name, _| !is_displaced(name));
    }

    /// One of the motions that ship for every type.
    pub(crate) fn shipped(&self, name: &str) -> &Arc<Motion> {
        &self.keyframed[name]
    }

    /// The text of each motion's file, by name.
    #[cfg(feature = "lab")]
    pub(crate) fn to_files(&self) -> BTreeMap<String, String> {
        let keyframed =
            self.keyframed.iter().map(|(name, motion)| (name.clone(), motion.to_toml()));
        keyframed.chain([(WALK.to_owned(), self.gait.to_toml())]).collect()
    }

    /// These motions, with those of [`Self::to_files`] in their place.
    #[cfg(feature = "lab")]
    pub(crate) fn with_files(&self, files: &BTreeMap<String, String>) -> Result<Self, FileError> {
        let mut repertoire = self.clone();
        for (name, text) in files {
            repertoire.add(name, &Entry::parse(&Place::file(format!("{name}.toml")), text)?)?;
        }
        Ok(repertoire)
    }

    fn add(&mut self, name: &str, file: &Entry) -> Result<(), FileError> {
        self.sources.insert(name.to_owned(), file.place.clone());
        self.displace_policies(name);
        if name == WALK {
            return self.gait.read(file);
        }
        let (approach, mut problems) =
            (self.motion(name).and_then(|old| old.approach), FileError::default());
        self.keyframed
            .insert(name.to_owned(), Motion::from_entries(file, approach, &mut problems).into());
        problems.or(())
    }
}

/// The motions of all five robot types.
#[derive(Clone, Debug, PartialEq)]
pub struct Motions([Arc<Repertoire>; 5]);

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
        let mut motions = Self(RobotType::ALL.map(|robot_type| {
            Arc::new(Repertoire {
                robot_type,
                gait: Default::default(),
                keyframed: Default::default(),
                policies: Default::default(),
                sources: Default::default(),
                policy_sources: Default::default(),
            })
        }));
        for (only, folder) in folders(Path::new("")) {
            let folder = if only.is_some() { SHIPPED.get_dir(folder) } else { Some(&SHIPPED) };
            let mut files: Vec<_> = folder.into_iter().flat_map(Dir::files).collect();
            files.sort_by_key(|file| is_policy(file.path()));
            for file in files {
                let Some(name) = motion_name(file.path()) else { continue };
                let place = Place::file(Path::new("motions").join(file.path()).display());
                if is_policy(file.path()) {
                    motions.add_policy(
                        only,
                        &name,
                        &place,
                        Policy::parse(&place, file.contents())?,
                    )?;
                } else {
                    let text = file.contents_utf8().unwrap_or_default();
                    motions.add(only, &name, &Entry::parse(&place, text)?)?;
                }
            }
        }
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
            for (only, path) in Self::files(folder)? {
                let name = motion_name(&path).unwrap_or_default();
                let place = Place::file(path.display());
                problems.note(match is_policy(&path) {
                    true => Policy::read(&path)
                        .and_then(|policy| self.add_policy(only, &name, &place, policy)),
                    false => Entry::read(&path).and_then(|file| self.add(only, &name, &file)),
                });
            }
        }
        problems.or(self)
    }

    /// A folder's motion files in the order of their layers, each with the type it is limited to.
    pub(crate) fn files(root: &Path) -> Result<Vec<(Option<RobotType>, PathBuf)>, FileError> {
        let mut files = Vec::new();
        for (only, folder) in
            folders(root).filter(|(only, folder)| only.is_none() || folder.is_dir())
        {
            let listing = folder
                .read_dir()
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let mut paths: Vec<PathBuf> =
                listing.map_err(|error| Place::file(folder.display()).error(error))?;
            paths.sort();
            files.extend(
                paths
                    .into_iter()
                    .filter(|path| motion_name(path).is_some())
                    .map(|path| (only, path)),
            );
        }
        if files.is_empty() {
            return Err(Place::file(root.display())
                .error("no motions (*.toml or *.safetensors) here, or in type0 to type4 below"));
        }
        files.sort_by_key(|(_, path)| is_policy(path));
        Ok(files)
    }

    fn add(&mut self, only: Option<RobotType>, name: &str, file: &Entry) -> Result<(), FileError> {
        let mut concerned = self
            .0
            .iter_mut()
            .filter(|repertoire| only.is_none_or(|only| only == repertoire.robot_type));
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
        if (name == KICK) != policy.motion.as_ref().is_some_and(|motion| motion.approach.is_some())
        {
            return Err(place.error(format!("a kick, and no other policy, must be named `{KICK}`")));
        }
        let repertoire = Arc::make_mut(&mut self.0[policy.robot_type.index()]);
        repertoire.policy_sources.insert(name.to_owned(), place.clone());
        repertoire.policies.insert(name.to_owned(), policy.into());
        Ok(())
    }

    /// The same with the IK gait and the keyframe kick, in place of the learned skills.
    #[must_use]
    pub fn with_ik_gait(self) -> Self {
        Self(self.0.map(|repertoire| repertoire.with_ik_gait().into()))
    }

    /// Those of one type.
    pub fn of(&self, robot_type: RobotType) -> &Arc<Repertoire> {
        &self.0[robot_type.index()]
    }
}

fn folders(root: &Path) -> impl Iterator<Item = (Option<RobotType>, PathBuf)> {
    let of_types =
        RobotType::ALL.map(|robot_type| (Some(robot_type), root.join(format!("type{robot_type}"))));
    [(None, root.to_owned())].into_iter().chain(of_types)
}

/// Editors and archivers leave hidden files beside the real ones.
pub(crate) fn motion_name(path: &Path) -> Option<String> {
    let name = path.file_stem()?.to_str()?.to_lowercase();
    ((has_extension(path, "toml") || is_policy(path)) && !name.starts_with('.')).then_some(name)
}

pub(crate) fn is_policy(path: &Path) -> bool {
    has_extension(path, POLICY_EXTENSION)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
