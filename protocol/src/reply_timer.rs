//! How long to wait for an agent's `(syn)`.

use std::time::Duration;

/// As on rcssserver3d, an agent need not send `syn` for its first percepts.
const GRACE_PERCEPTS: u32 = 5;
/// The wait for an agent that has missed no reply yet.
const FIRST_WAIT: Duration = Duration::from_secs(1);
/// One cycle of real time, which is what the tournaments' proxy waits.
const SHORTEST_WAIT: Duration = Duration::from_millis(20);
/// An agent always gets this many times as long as its slowest recent reply took.
const SLOWNESS_FACTOR: u32 = 4;
/// The share of that slowest time that is still remembered a cycle later.
const SLOWNESS_MEMORY: f64 = 0.999;

/// Decides when a sync game goes on without an agent's reply.
///
/// The wait halves with each missing `syn`, so that an agent that often skips one costs little
/// time, but it stays long enough for an agent that is only slow. Times are readings of one clock,
/// such as an [`ActiveClock`](crate::ActiveClock).
#[derive(Clone, Copy, Debug, Default)]
pub struct ReplyTimer {
    percepts: u32,
    sent_at: Duration,
    /// For the latest percept, and for those just before it that timed out.
    syns_owed: u32,
    /// When the latest `syn` since the latest percept came.
    syn_at: Option<Duration>,
    /// When the first percept after the agent's latest message was sent.
    silent_since: Option<Duration>,
    timeouts: u32,
    timeouts_in_a_row: u32,
    slowest_reply: Duration,
}

impl ReplyTimer {
    /// An agent that sends nothing at all for this long has hung.
    pub const LONGEST_SILENCE: Duration = Duration::from_secs(5);

    /// Whether the agent is still within its first few percepts, which need no `syn`.
    pub fn is_in_handshake(&self) -> bool {
        self.percepts <= GRACE_PERCEPTS
    }

    /// Notes that the agent has been sent a percept.
    pub fn percept_sent(&mut self, now: Duration) {
        self.percepts = self.percepts.saturating_add(1);
        (self.sent_at, self.syn_at) = (now, None);
        self.syns_owed = self.timeouts_in_a_row.saturating_add(1);
        if !self.is_in_handshake() {
            self.silent_since.get_or_insert(now);
        }
    }

    /// Notes a message from the agent.
    pub fn message_received(&mut self, has_syn: bool, now: Duration) {
        self.silent_since = None;
        if has_syn && self.syns_owed > 0 {
            if !self.is_in_handshake() {
                let remembered = self.slowest_reply.mul_f64(SLOWNESS_MEMORY);
                self.slowest_reply = remembered.max(now.saturating_sub(self.sent_at));
            }
            (self.syn_at, self.timeouts_in_a_row) = (Some(now), 0);
            self.syns_owed -= 1;
        }
    }

    /// Until when the game waits for the agent, if it does.
    ///
    /// After a timeout it briefly waits for a second `syn`. The first may be the late one, and
    /// the agent would then stay a cycle behind for good.
    pub fn deadline(&self) -> Option<Duration> {
        let brief =
            (SHORTEST_WAIT + SLOWNESS_FACTOR * self.slowest_reply).min(Self::LONGEST_SILENCE);
        (self.syns_owed > 0).then(|| match self.syn_at {
            Some(time) => time + brief,
            None => self.sent_at + brief.max(FIRST_WAIT / 2_u32.saturating_pow(self.timeouts)),
        })
    }

    /// Notes that the game goes on, and says whether the agent has left the percept unanswered.
    pub fn go_on(&mut self) -> bool {
        let has_timed_out = self.syns_owed > 0 && self.syn_at.is_none() && !self.is_in_handshake();
        self.syns_owed = 0;
        if has_timed_out {
            self.timeouts = self.timeouts.saturating_add(1);
            self.timeouts_in_a_row = self.timeouts_in_a_row.saturating_add(1);
        }
        has_timed_out && self.silent_since.is_some()
    }

    /// Whether the agent has sent nothing for [`Self::LONGEST_SILENCE`], although it was asked.
    pub fn has_hung(&self, now: Duration) -> bool {
        self.silent_since.is_some_and(|since| now >= since + Self::LONGEST_SILENCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    /// A timer after 20 cycles, each of which was answered after this time, and the time by then.
    fn after_replies(reply_time: Duration) -> (ReplyTimer, Duration) {
        let (mut timer, mut now) = (ReplyTimer::default(), Duration::ZERO);
        for _ in 0..20 {
            timer.percept_sent(now);
            now += reply_time;
            timer.message_received(true, now);
            assert!(timer.deadline().is_none() && !timer.go_on());
        }
        (timer, now)
    }

    /// Lets percepts go unanswered, and returns the wait for the last.
    fn skip(timer: &mut ReplyTimer, now: &mut Duration, percepts: u32) -> Duration {
        let waits = (0..percepts).map(|_| {
            timer.percept_sent(*now);
            let sent_at = std::mem::replace(now, timer.deadline().unwrap());
            assert!(timer.go_on());
            *now - sent_at
        });
        waits.min().unwrap()
    }

    #[test]
    fn the_wait_shrinks_to_real_time_but_not_below_what_a_slow_agent_needs() {
        let (mut quick, mut now) = after_replies(MILLISECOND);
        assert_eq!(skip(&mut quick, &mut now, 1), 1000 * MILLISECOND);
        assert_eq!(skip(&mut quick, &mut now, 50), 24 * MILLISECOND);
        assert!(!quick.has_hung(now));
        skip(&mut quick, &mut now, 100);
        assert!(quick.has_hung(now));

        let (mut slow, mut now) = after_replies(100 * MILLISECOND);
        assert_eq!(skip(&mut slow, &mut now, 8), 420 * MILLISECOND);
        let (mut slower, mut now) = after_replies(900 * MILLISECOND);
        assert_eq!(skip(&mut slower, &mut now, 1), 3620 * MILLISECOND);
    }

    #[test]
    fn a_late_agent_may_catch_up() {
        let (mut timer, mut now) = after_replies(MILLISECOND);
        skip(&mut timer, &mut now, 1);
        timer.percept_sent(now);
        timer.message_received(true, now);
        assert!(timer.deadline() > Some(now));
        timer.message_received(true, now);
        assert_eq!(timer.deadline(), None);
    }

    #[test]
    fn an_agent_that_answers_without_syn_misses_no_reply_and_has_not_hung() {
        let (mut timer, mut now) = after_replies(MILLISECOND);
        for _ in 0..1000 {
            timer.percept_sent(now);
            timer.message_received(false, now);
            now = timer.deadline().unwrap();
            assert!(!timer.go_on() && !timer.has_hung(now));
        }
    }
}
