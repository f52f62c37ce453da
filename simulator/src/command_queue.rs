//! The server's latency: a command takes effect in the second step after it was sent.

/// Two slots that take turns, so that a command is copied only once.
#[derive(Clone, Debug, Default)]
pub struct CommandQueue<Command> {
    commands: [Command; 2],
    is_pending: [bool; 2],
    /// The slot for the reply to this cycle's percept.
    newest: usize,
}

impl<Command: Copy> CommandQueue<Command> {
    /// Replaces any earlier command of this cycle.
    pub fn submit(&mut self, command: &Command) {
        self.commands[self.newest] = *command;
        self.is_pending[self.newest] = true;
    }

    /// Ends the cycle, and returns the command of the cycle before, if there was one.
    pub fn advance(&mut self) -> Option<&Command> {
        self.newest ^= 1;
        std::mem::take(&mut self.is_pending[self.newest]).then(|| &self.commands[self.newest])
    }
}
