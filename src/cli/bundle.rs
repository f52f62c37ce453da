//! `rabona bundle`

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::cli::options::TeamFiles;
use crate::scripting::{Interpreter, interpreter};
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::util::files::{create_new, ensure_new, quoted};
use crate::util::program::{self, BUNDLE_BINARY, BUNDLE_LAUNCHER};

const SCRIPTS: [(&str, &str); 6] = [
    ("start.sh", include_str!("../../start.sh")),
    ("start_penalty.sh", include_str!("../../start_penalty.sh")),
    ("start_penalty_kicker.sh", include_str!("../../start_penalty_kicker.sh")),
    ("start_penalty_goalie.sh", include_str!("../../start_penalty_goalie.sh")),
    ("start_fat_proxy.sh", include_str!("../../start_fat_proxy.sh")),
    ("kill.sh", include_str!("../../kill.sh")),
];

/// The folder of the files that a script names for its team. The bundle's team file goes on top.
pub const SCRIPT_FILES: &str = "script-team";
/// The folder of a binary's libraries.
const LIBRARIES: &str = "lib";
/// That of a packed script, where PyInstaller looks for them.
const PACKED_LIBRARIES: &str = "bin/_internal";
/// PyInstaller knows a loader by this form of name.
const LOADER: &str = "ld-team.so.1";
/// The parts of glibc. They work only with each other, and a module may load any of them later.
const C_LIBRARY: [&str; 9] = [
    "libanl.so.1",
    "libc.so.6",
    "libdl.so.2",
    "libm.so.6",
    "libmvec.so.1",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
    "libutil.so.1",
];

/// Of gzip's nine levels. Higher ones take several times as long, for a few per cent.
const COMPRESSION: u32 = 3;

/// Runs the binary on the C library beside it. The binary finds the team file by itself.
fn launcher(libraries: &str) -> String {
    format!(
        r#"#!/bin/sh
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
libraries=$here/{libraries}
[ -f "$libraries/{LOADER}" ] || exec "$here/{BUNDLE_BINARY}" "$@"
exec "$libraries/{LOADER}" --library-path "$libraries" "$here/{BUNDLE_BINARY}" "$@"
"#
    )
}

/// Write the archive that tournaments ask for
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona bundle --team-file mine.toml
  rabona bundle --motions my-motions --out rabona.tar.gz

It holds this program with the libraries that it runs on, so it needs no cargo, Python or recent libc.")]
pub struct Arguments {
    /// The archive to write, which ends in .tar.gz or .tgz [default: the team's name, with .tar.gz]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    files: TeamFiles,
}

impl Arguments {
    pub fn run(self, team: Team, script_files: Option<TeamFile>) -> Result<()> {
        ensure!(
            program::bundle().is_none(),
            "this is a bundle already; make another with the program that made it"
        );
        // Reading the files now keeps a mistake in them from showing at the tournament.
        let file = self.files.read(team)?;
        let team = file.playable_team()?;
        team.motions().warn(team.played_types());
        let name =
            team.name().as_str().replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        let out = self.out.unwrap_or_else(|| format!("{name}.tar.gz").into());
        let lower_case = out.to_string_lossy().to_lowercase();
        ensure!(
            [".tar.gz", ".tgz"].iter().any(|ending| lower_case.ends_with(ending)),
            "a bundle is a gzipped tar archive, so the name of --out must end in .tar.gz or .tgz"
        );
        ensure_new(&out)?;

        let scratch = tempfile::tempdir()?;
        let folder = &scratch.path().join(&name);
        let libraries = match interpreter() {
            Some(interpreter) => add_script(folder, &*interpreter).map(|()| PACKED_LIBRARIES),
            None => add_binary(folder).map(|()| LIBRARIES),
        }?;
        for (script, text) in SCRIPTS.into_iter().chain([(BUNDLE_LAUNCHER, &*launcher(libraries))])
        {
            write(&folder.join(script), 0o755, text.as_bytes())?;
        }
        let script_files = script_files.map(|files| (folder.join(SCRIPT_FILES), files));
        for (place, files) in script_files.into_iter().chain([(folder.clone(), file)]) {
            for (path, content) in files.bundle()? {
                write(&place.join(path), 0o644, &content)?;
            }
        }
        let content = archive(&name, folder)?;
        if interpreter().is_some() {
            try_out(folder)?;
        }
        create_new(&out, &content)?;
        say!("Wrote {}. Unpack it, and run {name}/start.sh HOST", quoted(&out));
        Ok(())
    }
}

fn archive(name: &str, folder: &Path) -> Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::new(COMPRESSION)));
    archive.follow_symlinks(false);
    // Neither the maker's user nor its umask should reach the tournament's machines.
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(name, folder)?;
    Ok(archive.into_inner()?.finish()?)
}

fn write(path: &Path, mode: u32, content: &[u8]) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(fs::set_permissions(path, fs::Permissions::from_mode(mode))?)
}

fn copy_program(from: &Path, to: &Path) -> Result<()> {
    let content = fs::read(from).with_context(|| format!("cannot read {}", from.display()))?;
    write(to, 0o755, &content)
}

fn add_binary(folder: &Path) -> Result<()> {
    for (file, library) in loaded_files()? {
        let place = library.map_or(BUNDLE_BINARY.into(), |name| Path::new(LIBRARIES).join(name));
        copy_program(&file, &folder.join(place))?;
    }
    Ok(())
}

/// The packer brings every library but the C library.
fn add_script(folder: &Path, interpreter: &dyn Interpreter) -> Result<()> {
    let (files, libraries) = (loaded_files()?, folder.join(PACKED_LIBRARIES));
    interpreter.pack(&folder.join(BUNDLE_BINARY).with_file_name(""))?;
    for (file, library) in files {
        match library.as_deref() {
            Some(LOADER) => copy_program(&file, &libraries.join(LOADER))?,
            Some("libc.so.6") => {
                for name in C_LIBRARY.into_iter().filter(|name| file.with_file_name(name).exists())
                {
                    copy_program(&file.with_file_name(name), &libraries.join(name))?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Plays a short game away from the team's sources, which shows a module or a file that is missing.
fn try_out(folder: &Path) -> Result<()> {
    let (elsewhere, mut game) = (tempfile::tempdir()?, Command::new(folder.join(BUNDLE_LAUNCHER)));
    game.args(["match", "--right", "random", "--seconds", "2"]).current_dir(&elsewhere);
    game.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    let output = game.output().context("cannot try the bundle out")?;
    ensure!(
        output.status.success(),
        "the bundle fails in a trial game, so it is not written. A file that the team reads must be \
         in `rabona.Team(files=...)`, and be opened by a path from `__file__`. It printed:\n{}",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(())
}

/// This process's binary, loader and libraries. The last two come with the names that they are loaded by.
fn loaded_files() -> Result<Vec<(PathBuf, Option<String>)>> {
    let maps =
        fs::read_to_string("/proc/self/maps").context("a bundle can only be made on Linux")?;
    let code = maps.lines().filter(|line| line.contains(" r-xp "));
    let files: BTreeSet<_> =
        code.filter_map(|line| Some(PathBuf::from(&line[line.find('/')?..]))).collect();
    let named = |file: PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let library = name.split_once(".so").map(|(stem, version)| match stem {
            _ if stem.starts_with("ld-") || stem == "ld" => LOADER.to_owned(),
            // Before glibc 2.34, the file has the release in its name.
            _ if stem.starts_with("libc-2.") => "libc.so.6".to_owned(),
            // The loader looks for the major version alone.
            _ => format!(
                "{stem}.so{}",
                version.split_inclusive('.').take(2).collect::<String>().trim_end_matches('.')
            ),
        });
        (file, library)
    };
    Ok(files.into_iter().map(named).collect())
}
