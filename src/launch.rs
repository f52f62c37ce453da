//! Starts a server with a shell command, and connects to it.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::Robot;
use tokio::time::sleep;

use crate::body::Body;
use crate::env::monitor::{MonitorClient, runtime};
use crate::env::simulation::{Remote, Setup, Simulation, new_scene};
use crate::net::Timeout;
use crate::robots::with_body;
use crate::util::interrupt;
use crate::util::process::{LOOPBACK, Ports, Process};

/// How long a server may take to open its port.
const START_TIMEOUT: Duration = Duration::from_secs(30);
const CONNECT_INTERVAL: Duration = Duration::from_millis(50);

/// A task's robots on the server that a command starts, or else on the twin.
pub fn open(server: Option<&str>, setup: &Setup, seed: u64) -> Result<Box<dyn Simulation + Send>> {
    let Some(command) = server else { return Ok(new_scene(setup, seed)) };
    let ports = Ports::for_commands(setup.robot(), server, &[])?;
    with_body!(setup.robot(), R => Ok(Box::new(start_server::<R>(setup.robot(), command, ports)?.for_task(setup)?)))
}

/// Returns once the server runs. It ends when the result is dropped.
pub fn start_server<R: Body>(robot: Robot, command: &str, ports: Ports) -> Result<Remote<R>> {
    let (runtime, mut server) = (runtime()?, Process::start(command, ports)?);
    let monitor = runtime.block_on(await_server(&mut server, ports.monitors))?;
    let found = monitor.snapshot().robot;
    ensure!(
        found == robot,
        "this server is for the robot {found}, and not for {robot}; give --robot {found}"
    );
    Ok(Remote::new(runtime, ports, monitor, Some(server)))
}

async fn await_server(server: &mut Process, port: u16) -> Result<MonitorClient> {
    let mut limit = Timeout::new(START_TIMEOUT);
    loop {
        if let Ok(mut monitor) = MonitorClient::connect(LOOPBACK, port).await {
            monitor
                .advance()
                .await
                .with_context(|| format!("the server did not start{}", server.output_tail()))?;
            return Ok(monitor);
        }
        server.check()?;
        ensure!(
            server.is_alive(),
            "the server ended without opening monitor port {port}{}",
            server.output_tail()
        );
        ensure!(
            !limit.is_over(),
            "the server has not opened monitor port {port} within {} s{}",
            START_TIMEOUT.as_secs(),
            server.output_tail()
        );
        interrupt::check()?;
        sleep(CONNECT_INTERVAL).await;
    }
}
