//! `rabona motion import`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::motion_tools::import::import;
use crate::util::files::{comment, write_atomically};

/// Convert FC Portugal's slot XML or UT Austin Villa's .skl keyframes
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona motion import Wave.xml --out my-motions/wave.toml
  rabona motion import kick.skl --params defaultParams.txt --skill SKILL_KICK_RIGHT_LEG")]
pub struct Arguments {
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

impl Arguments {
    pub fn run(self) -> Result<()> {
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
