//! How this program was started, and how to start it again.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

/// In a bundle, the script that starts the program.
pub const BUNDLE_LAUNCHER: &str = "rabona";
pub const BUNDLE_BINARY: &str = "bin/team";

/// The interpreter and its arguments, if this process's executable is not the program itself.
static INTERPRETER: OnceLock<(OsString, Vec<OsString>)> = OnceLock::new();

pub fn set_interpreter(executable: OsString, arguments: Vec<OsString>) {
    INTERPRETER.get_or_init(|| (executable, arguments));
}

pub fn is_interpreted() -> bool {
    INTERPRETER.get().is_some()
}

/// The folder of the bundle that this program runs from, if it does.
///
/// It goes by the first argument, because the executable there is the C library's loader.
pub fn bundle() -> Option<PathBuf> {
    let binary = std::path::absolute(std::env::args_os().next()?).ok()?;
    let folder = binary.ancestors().nth(2).filter(|_| binary.ends_with(BUNDLE_BINARY))?;
    folder.join(BUNDLE_LAUNCHER).is_file().then(|| folder.to_owned())
}

pub fn command() -> io::Result<Command> {
    let Some((executable, arguments)) = INTERPRETER.get() else {
        let launcher = bundle().map(|folder| Ok(folder.join(BUNDLE_LAUNCHER)));
        return launcher.unwrap_or_else(std::env::current_exe).map(Command::new);
    };
    let mut command = Command::new(executable);
    command.args(arguments);
    Ok(command)
}
