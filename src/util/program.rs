//! How to start this program again.

use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::sync::OnceLock;

/// The interpreter and its arguments, if this process's executable is not the program itself.
static INTERPRETER: OnceLock<(OsString, Vec<OsString>)> = OnceLock::new();

pub fn set_interpreter(executable: OsString, arguments: Vec<OsString>) {
    INTERPRETER.get_or_init(|| (executable, arguments));
}

pub fn is_interpreted() -> bool {
    INTERPRETER.get().is_some()
}

pub fn command() -> io::Result<Command> {
    let Some((executable, arguments)) = INTERPRETER.get() else {
        return Ok(Command::new(std::env::current_exe()?));
    };
    let mut command = Command::new(executable);
    command.args(arguments);
    Ok(command)
}
