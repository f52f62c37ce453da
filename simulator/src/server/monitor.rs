//! A monitor's or trainer's connection.

use std::task::Context;
use std::time::Duration;

use rabona_kinematics::Robot;
use rabona_protocol::{MonitorWriter, Snapshot, SyntaxError, TrainerCommand};

use super::connection::{Connection, Disconnect};

/// A sync server waits this long for a monitor to catch up, and then lets it miss frames.
const CATCH_UP_TIMEOUT: Duration = Duration::from_millis(500);
/// A monitor that reads nothing for this long is dropped.
const READ_TIMEOUT: Duration = Duration::from_secs(60);

/// All times are readings of the server's clock.
#[derive(Debug)]
pub struct Monitor {
    pub connection: Connection,
    pub writer: MonitorWriter,
    last_frame_at: Duration,
}

impl Monitor {
    pub fn new(connection: Connection, now: Duration) -> Self {
        Self { connection, writer: MonitorWriter::default(), last_frame_at: now }
    }

    /// Appends the commands that have arrived, as a robot's server reads them.
    pub fn poll(
        &mut self,
        context: &mut Context<'_>,
        robot: Robot,
        teams: &[String],
        commands: &mut Vec<TrainerCommand>,
    ) -> Result<(), Disconnect> {
        self.connection.poll(context, |message| {
            match TrainerCommand::read(message, robot, teams, commands) {
                Err(error @ SyntaxError::Garbled(_)) => Ok(Some(error)),
                outcome => Ok(outcome.map(|()| None)?),
            }
        })
    }

    /// Until when a sync server waits for this monitor, if it does.
    pub fn deadline(&self) -> Option<Duration> {
        self.connection.is_congested().then(|| self.last_frame_at + CATCH_UP_TIMEOUT)
    }

    /// Skips the frame if the previous one has not been sent yet.
    pub fn send_frame(&mut self, snapshot: &Snapshot, now: Duration) -> Result<(), Disconnect> {
        self.connection.begin_cycle();
        if !self.connection.is_congested() {
            self.last_frame_at = now;
            self.connection.send(|out| self.writer.write(snapshot, out))
        } else if now > self.last_frame_at + READ_TIMEOUT {
            Err(Disconnect::Stalled("it has read nothing for 60 s"))
        } else {
            Ok(())
        }
    }
}
