//! Times each feature for both robots, at a small size and at ten times that, on Linux. Another
//! build and the real servers are timed in the same run, if these variables name them:
//!
//! ```sh
//! export RABONA_RELEASE=../earlier/target/release/rabona
//! export RABONA_PYTHON=$PWD/venv/bin/python  # with this build's package, for the Python rows
//! export RABONA_RELEASE_PYTHON=$PWD/../earlier/venv/bin/python
//! export RABONA_MUJOCO_PYTHON=$PWD/server/bin/python  # with rcsssmj, for MuJoCo's bare steps
//! export RABONA_SERVER='rcssserver3d --agent-port {agent_port} --server-port {monitor_port}'
//! export RABONA_T1_SERVER='rcssservermj --no-render --no-realtime --aport {agent_port} --mport {monitor_port}'
//! cargo bench --bench speed                  # all but the last two
//! cargo bench --bench speed -- t1 log small  # the rows that have all of these words
//! cargo bench --bench speed -- --scaling     # training on two cores
//! cargo bench --bench speed -- --sprint      # learning a sprint from nothing
//! ```
//!
//! rcssserver3d must be in sync mode, and not in real-time mode.

mod commands;
mod cycles;
mod process;
mod scripts;
mod table;
mod training;

use rabona::kinematics::Robot;

use self::process::Program;
use self::table::Table;

fn main() {
    let (flags, words): (Vec<_>, _) = std::env::args().skip(1).partition(|it| it.starts_with("--"));
    let (table, programs) = (Table::new(words), Program::all());
    if flags.iter().any(|flag| flag == "--scaling") {
        return training::scaling(&programs[0]);
    }
    if flags.iter().any(|flag| flag == "--sprint") {
        return training::sprints(&programs);
    }
    table.print_header();
    for robot in Robot::ALL {
        let server = std::env::var(match robot {
            Robot::Nao => "RABONA_SERVER",
            Robot::T1 => "RABONA_T1_SERVER",
        });
        commands::time(&table, robot, &programs, server.as_deref().ok());
        training::time_samples(&table, robot, &programs);
        scripts::time_python(&table, robot);
        scripts::time_page(&table, robot, &programs);
        cycles::time_servers(&table, robot, &programs, server.as_deref().ok());
    }
    cycles::time_in_process(&table);
}
