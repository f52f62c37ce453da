//! `rabona bundle`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::cli::options::TeamFiles;
use crate::team::Team;
use crate::util::files::{create_new, ensure_new, quoted};
use crate::util::program::{self, BUNDLE_BINARY, BUNDLE_LAUNCHER, is_interpreted};

const SCRIPTS: [(&str, &str); 6] = [
    ("start.sh", include_str!("../../start.sh")),
    ("start_penalty.sh", include_str!("../../start_penalty.sh")),
    ("start_penalty_kicker.sh", include_str!("../../start_penalty_kicker.sh")),
    ("start_penalty_goalie.sh", include_str!("../../start_penalty_goalie.sh")),
    ("start_fat_proxy.sh", include_str!("../../start_fat_proxy.sh")),
    ("kill.sh", include_str!("../../kill.sh")),
];

/// Runs the binary on the C library beside it. The binary finds the team file by itself.
const LAUNCHER: &str = r#"#!/bin/sh
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
[ -f "$here/lib/ld.so" ] || exec "$here/bin/team" "$@"
exec "$here/lib/ld.so" --library-path "$here/lib" "$here/bin/team" "$@"
"#;

/// Write the archive that tournaments ask for
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona bundle --team-file mine.toml
  rabona bundle --motions my-motions --out rabona.tar.gz

It holds this binary with the libraries that it runs on, so it needs neither cargo nor a recent libc.")]
pub struct Arguments {
    /// The archive to write, which ends in .tar.gz or .tgz [default: the team's name, with .tar.gz]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    files: TeamFiles,
}

impl Arguments {
    pub fn run(self, team: Team) -> Result<()> {
        ensure!(
            !is_interpreted(),
            "a bundle holds a Rust binary and no Python; make it with the `rabona` that cargo installs"
        );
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

        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        let mut add = |path: &Path, mode: u32, content: &[u8]| {
            let mut header = tar::Header::new_gnu();
            header.set_size(content.len() as u64);
            header.set_mode(mode);
            header.set_mtime(std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()));
            archive.append_data(&mut header, Path::new(&name).join(path), content)
        };
        for (script, text) in SCRIPTS.into_iter().chain([(BUNDLE_LAUNCHER, LAUNCHER)]) {
            add(script.as_ref(), 0o755, text.as_bytes())?;
        }
        for (source, target) in program_files()? {
            let content = std::fs::read(&source)
                .with_context(|| format!("cannot read {}", source.display()))?;
            add(&target, 0o755, &content)?;
        }
        for (path, content) in file.bundle()? {
            add(&path, 0o644, &content)?;
        }
        let content = archive.into_inner()?.finish()?;
        create_new(&out, &content)?;
        say!("Wrote {}. Unpack it, and run {name}/start.sh HOST", quoted(&out));
        Ok(())
    }
}

/// This process's binary, loader and libraries, each with its place in the bundle.
fn program_files() -> Result<Vec<(PathBuf, PathBuf)>> {
    let maps =
        std::fs::read_to_string("/proc/self/maps").context("a bundle can only be made on Linux")?;
    let code = maps.lines().filter(|line| line.contains(" r-xp "));
    let files: BTreeSet<_> =
        code.filter_map(|line| Some(PathBuf::from(&line[line.find('/')?..]))).collect();
    let place = |file: PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let target = match name.split_once(".so") {
            Some((stem, _)) if stem.starts_with("ld-") || stem == "ld" => "lib/ld.so".to_owned(),
            // The loader looks for the major version alone.
            Some((stem, version)) => format!(
                "lib/{stem}.so{}",
                version.split_inclusive('.').take(2).collect::<String>().trim_end_matches('.')
            ),
            None => BUNDLE_BINARY.to_owned(),
        };
        (file, target.into())
    };
    Ok(files.into_iter().map(place).collect())
}
