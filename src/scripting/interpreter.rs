//! The interpreter that runs the command line, if one does.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Context, Result};
use rabona_kinematics::Robot;

use crate::team::Team;
use crate::util::program;

/// The files that a script's team names.
#[derive(Clone, Debug, Default)]
pub struct TeamPaths {
    /// A team file, or its folder.
    pub team_file: Option<PathBuf>,
    /// A folder of motions, on top of the file's.
    pub motions: Option<PathBuf>,
}

/// What the commands ask of Python.
pub trait Interpreter: Send + Sync {
    /// Those of the program's own team. They are read once the robot is known.
    fn team_paths(&self) -> TeamPaths;

    /// The team of another script.
    fn load(&self, script: &Path, robot: Option<Robot>) -> Result<Team>;

    /// Whether a team thinks in Python, so that games in one process would wait for each other.
    fn has_thinking_team(&self) -> bool;

    /// The program and the arguments that started this process, if they lead to this command again.
    fn command_line(&self) -> Option<Vec<OsString>>;

    /// Packs the program into a new folder: the executable `team`, and all else in `_internal`.
    fn pack(&self, folder: &Path) -> Result<()>;
}

static INTERPRETER: RwLock<Option<Arc<dyn Interpreter>>> = RwLock::new(None);

/// Has commands use this one from now on.
pub fn install(interpreter: Arc<dyn Interpreter>) {
    *INTERPRETER.write().unwrap_or_else(PoisonError::into_inner) = Some(interpreter);
}

pub fn interpreter() -> Option<Arc<dyn Interpreter>> {
    INTERPRETER.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Whether a team's name means a script for our package. Any other program starts a team by itself.
pub fn is_script(source: &str) -> bool {
    let imports_rabona = |code: Vec<u8>| {
        let code = String::from_utf8_lossy(&code);
        code.contains("import rabona") || code.contains("from rabona")
    };
    source.ends_with(".py") && std::fs::read(source).is_ok_and(imports_rabona)
}

/// The team of a [script](is_script), with this robot or else its own.
pub fn load_script(source: &str, robot: Option<Robot>) -> Result<Team> {
    let interpreter = interpreter().with_context(|| {
        format!(
            "`{source}` is a team in Python, which only the Python package's `rabona` command and \
             `rabona.play` can load"
        )
    })?;
    interpreter.load(source.as_ref(), robot).with_context(|| format!("cannot load {source}"))
}

/// The running command once more, for further arguments to be appended to.
pub fn restart() -> Result<Command> {
    let Some(interpreter) = interpreter().filter(|_| program::is_interpreted()) else {
        let mut command = program::command()?;
        command.args(std::env::args_os().skip(1));
        return Ok(command);
    };
    let line = interpreter.command_line();
    let (program, arguments) = line.as_deref().and_then(<[_]>::split_first).context(
        "this starts the script again for each process, so `rabona.main` must get no `arguments`",
    )?;
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}
