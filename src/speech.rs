//! What a behaviour says. Its text must be safe on the wire, which `soccer` knows nothing of.

use std::sync::Once;

use rabona_protocol::Speech;

use crate::soccer::{Skills, Text};

impl Skills {
    /// Sends a message to all team mates, who find it in [`World::heard`](crate::World::heard).
    ///
    /// It waits for the player's turn on the radio, behind earlier ones. Repeating the last one
    /// that waits adds nothing. If eight are waiting, the oldest is dropped, with a warning in the
    /// log; [`Self::try_say`] refuses the new one instead.
    pub fn say(&mut self, speech: Speech) {
        static WARNING: Once = Once::new();
        while !self.try_say(speech) {
            let dropped = self.outbox.take().unwrap_or_default();
            WARNING.call_once(|| {
                tracing::warn!(
                    "a player says more than the radio carries, so its oldest messages are \
                     dropped, first `{dropped}`; say less, or use `try_say`"
                );
            });
        }
    }

    /// [`Self::say`], unless eight messages are waiting. Says whether this one will be sent.
    #[must_use]
    pub fn try_say(&mut self, speech: Speech) -> bool {
        self.outbox.add(Text::from(speech.as_str()).expect("both have the same limit"))
    }
}
