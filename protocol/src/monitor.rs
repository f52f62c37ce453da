//! The stream that monitors get from either server, which is also the format of its log.

use rabona_kinematics::Robot;

use crate::sexp::SyntaxError;
use crate::snapshot::Snapshot;
use crate::{mujoco, simspark};

/// Decodes a monitor stream or a server's log. Its first frame tells which server it is from.
#[derive(Clone, Debug, Default)]
pub struct MonitorReader {
    robot: Option<Robot>,
    simspark: simspark::monitor::Reader,
    mujoco: Box<mujoco::monitor::Reader>,
}

impl MonitorReader {
    /// Takes in the next frame.
    pub fn read(&mut self, frame: &[u8]) -> Result<(), SyntaxError> {
        let sender = || if mujoco::monitor::is_frame(frame) { Robot::T1 } else { Robot::Nao };
        let robot = self.robot.unwrap_or_else(sender);
        match robot {
            Robot::Nao => self.simspark.read(frame)?,
            Robot::T1 => self.mujoco.read(frame)?,
        }
        self.robot = Some(robot);
        Ok(())
    }

    /// The state after the last frame.
    pub fn snapshot(&self) -> &Snapshot {
        match self.robot.unwrap_or_default() {
            Robot::Nao => &self.simspark.snapshot,
            Robot::T1 => &self.mujoco.snapshot,
        }
    }

    /// Also works out the robots' joint angles from here on, which takes several times as long.
    pub fn follow_joints(&mut self) {
        self.simspark.follows_joints = true;
        self.mujoco.follows_joints = true;
    }

    /// Whether a part of the last frame made no sense, and was passed over.
    pub fn is_damaged(&self) -> bool {
        self.simspark.is_damaged || self.mujoco.is_damaged
    }
}

/// Encodes a monitor stream or a log for RoboViz and [`MonitorReader`], as the server of the
/// snapshots' robot does.
///
/// The first frame is full, and so is each in which the robots or their ends are not those of the
/// one before.
#[derive(Clone, Debug, Default)]
pub struct MonitorWriter {
    simspark: simspark::monitor::Writer,
    mujoco: mujoco::monitor::Writer,
}

impl MonitorWriter {
    /// A writer that sends every movement. The default one, like the servers, waits until a part
    /// has moved by 5 mm.
    pub fn exact() -> Self {
        let mut writer = Self::default();
        (writer.simspark.sent.is_exact, writer.mujoco.sent.is_exact) = (true, true);
        writer
    }

    /// Makes the next frame a full one.
    pub fn request_full_frame(&mut self) {
        self.simspark.request_full_frame();
        self.mujoco.request_full_frame();
    }

    /// Appends one frame, without a length prefix or line break.
    pub fn write(&mut self, snapshot: &Snapshot, out: &mut Vec<u8>) {
        match snapshot.robot {
            Robot::Nao => self.simspark.write(snapshot, out),
            Robot::T1 => self.mujoco.write(snapshot, out),
        }
    }
}
