//! The motions that ship in the binary, and a user's folder on top of them.
//!
//! A folder holds files for all robot types, and in `type0` to `type4` files for one. Later layers
//! win: the shipped files for all, those for the type, then the user's two likewise.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use rabona_kinematics::RobotType;

use super::{GaitParameters, Motion};
use crate::document::{Entry, FileError, Place};

pub const WALK: &str = "walk";
pub const BRACE: &str = "brace";
pub const DIVE: &str = "dive";
pub const GET_UP_FRONT: &str = "get_up_front";
pub const GET_UP_BACK: &str = "get_up_back";
pub const GET_UP_SIDE: &str = "get_up_side";
pub const KICK: &str = "kick";

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/motions");

/// The motions of one robot type.
#[derive(Clone, Debug, PartialEq)]
pub struct Repertoire {
    robot_type: RobotType,
    pub(crate) gait: GaitParameters,
    pub(crate) keyframed: BTreeMap<String, Arc<Motion>>,
    /// The file that each motion was last read from.
    pub(crate) sources: BTreeMap<String, Place>,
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
                sources: Default::default(),
            })
        }));
        for (only, folder) in folders(Path::new("")) {
            let folder = if only.is_some() { SHIPPED.get_dir(folder) } else { Some(&SHIPPED) };
            for file in folder.into_iter().flat_map(Dir::files) {
                let Some((name, text)) = motion_name(file.path()).zip(file.contents_utf8()) else {
                    continue;
                };
                let place = Place::file(Path::new("motions").join(file.path()).display());
                motions.add(only, &name, &Entry::parse(&place, text)?)?;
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
                problems.note(Entry::read(&path).and_then(|file| self.add(only, &name, &file)));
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
                .error("no motion files (*.toml) here, or in type0 to type4 below"));
        }
        Ok(files)
    }

    fn add(&mut self, only: Option<RobotType>, name: &str, file: &Entry) -> Result<(), FileError> {
        let mut concerned = self
            .0
            .iter_mut()
            .filter(|repertoire| only.is_none_or(|only| only == repertoire.robot_type));
        concerned.try_for_each(|repertoire| Arc::make_mut(repertoire).add(name, file))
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
    let name = path.file_name()?.to_str()?.to_lowercase();
    name.strip_suffix(".toml").filter(|name| !name.starts_with('.')).map(str::to_owned)
}
