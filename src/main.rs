//! The `rabona` command.

fn main() -> std::process::ExitCode {
    rabona::cli::main(rabona::Team::default())
}
