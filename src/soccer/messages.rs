//! A team's own messages, while they wait to be sent or to be read.

use arrayvec::{ArrayString, ArrayVec};

/// One message, of printable ASCII without spaces.
pub type Text = ArrayString<20>;

const OUTBOX_SIZE: usize = 8;
/// A turn can bring several messages, and a behaviour reads one in a cycle.
const INBOX_SIZE: usize = 16;

/// What a player has yet to say, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Outbox {
    waiting: ArrayVec<Text, OUTBOX_SIZE>,
    /// Whether the behaviour has ever ordered a report, so that the team takes turns.
    pub has_reported: bool,
    /// How many of the player's turns in a row have gone to its messages.
    turns_taken: u8,
}

impl Outbox {
    /// Says whether there was room. A repetition of the last one that waits needs none.
    pub fn add(&mut self, text: Text) -> bool {
        self.waiting.last() == Some(&text) || self.waiting.try_push(text).is_ok()
    }

    pub fn waiting(&self) -> &[Text] {
        &self.waiting
    }

    pub fn take(&mut self) -> Option<Text> {
        self.waiting.pop_at(0)
    }

    /// Whether this turn goes to messages, on a channel that has no room for a report beside them.
    /// The report keeps every second turn, or every third under a backlog, so that team mates never
    /// take its intent for lapsed.
    pub fn claims_turn(&mut self, has_report: bool) -> bool {
        let is_due = match (self.waiting.len(), self.turns_taken) {
            (0, _) => false,
            (_, 0) | (2.., 1) => true,
            _ => !has_report,
        };
        self.turns_taken = if is_due { self.turns_taken.saturating_add(1) } else { 0 };
        is_due
    }
}

/// What team mates have said, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Inbox {
    unread: ArrayVec<Text, INBOX_SIZE>,
    /// Whether a team mate has ever been heard, so that the channel must be shared.
    pub has_heard: bool,
}

impl Inbox {
    pub fn add(&mut self, text: Text) {
        if self.unread.is_full() {
            self.advance();
        }
        self.unread.push(text);
        self.has_heard = true;
    }

    pub fn current(&self) -> Option<&str> {
        self.unread.first().map(Text::as_str)
    }

    pub fn advance(&mut self) {
        self.unread.pop_at(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_keeps_every_second_turn_or_every_third_under_a_backlog() {
        let claims = |texts: &[&str], has_report| {
            let mut outbox = Outbox::default();
            texts.iter().for_each(|text| assert!(outbox.add(text.parse().unwrap())));
            [(); 6].map(|()| u8::from(outbox.claims_turn(has_report)))
        };
        assert_eq!(claims(&[], true), [0; 6]);
        assert_eq!(claims(&["a"; 20], true), [1, 0, 1, 0, 1, 0]);
        assert_eq!(claims(&["a", "b"], true), [1, 1, 0, 1, 1, 0]);
        assert_eq!(claims(&["a"], false), [1; 6]);
    }
}
