//! The MuJoCo server's dialogue with an agent: one `init`, and then one message for each percept.

use rabona_kinematics::RobotType;
use rabona_protocol::mujoco::{Command, Init, InitError, Mistake};

use super::twin::Twin;
use crate::server::{Disconnect, Seat, Served, Session, is_worth_a_warning};
use crate::simulator::{RobotId, Simulator};

#[derive(Debug, Default)]
pub struct T1Session {
    init: Option<Init>,
    /// What the agent has sent in this cycle.
    command: Command,
    /// The first mistake in that.
    mistake: Option<Mistake>,
    cycles_with_mistakes: u64,
}

impl Served for Twin {
    type Session = T1Session;
}

impl Session for T1Session {
    type Twin = Twin;
    const NEVER_JOINED: &'static str = "no (init) for 30 s";

    fn read(&mut self, message: &[u8]) -> Result<(), Disconnect> {
        if self.init.is_some() {
            let keep_first = |mistake| _ = self.mistake.get_or_insert(mistake);
            return Ok(self.command.read(message, keep_first)?);
        }
        self.init = Some(Init::parse(message).map_err(|error| match error {
            InitError::Syntax(error) => Disconnect::Syntax(error),
            error => Disconnect::Request(error.into()),
        })?);
        Ok(())
    }

    fn has_ended_turn(&mut self) -> bool {
        true
    }

    fn asks_for_robot(&self) -> bool {
        self.init.is_some()
    }

    fn deliver(&mut self, seat: &mut Seat, twin: &mut Twin) -> Result<(), Disconnect> {
        let Some(Init { team, unum }) = self.init else { return Ok(()) };
        let robot = *seat.robot.get_or_insert_with(|| twin.spawn(RobotType::T1));
        if seat.starting_side.is_none() {
            let player = twin.enrol(robot, Some(unum), team);
            seat.note_joined(twin, player.map_err(|refusal| Disconnect::Refused(team, refusal))?);
        }
        twin.act(robot, &std::mem::take(&mut self.command));
        if let Some(mistake) = self.mistake.take() {
            self.cycles_with_mistakes += 1;
            let count = self.cycles_with_mistakes;
            if is_worth_a_warning(count) {
                tracing::warn!("{team} {unum}: {mistake}; that action is ignored ({count} so far)");
            }
        }
        Ok(())
    }

    fn write_percept(twin: &mut Twin, robot: RobotId, out: &mut Vec<u8>) {
        twin.sense(robot).write(out);
    }
}
