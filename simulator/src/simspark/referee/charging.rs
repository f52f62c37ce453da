//! The charging foul: who is at fault when two opponents collide. Speeds are in m/s, distances in metres.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, wrap_angle};
use rabona_protocol::{FoulKind, Unum};

use super::collisions::Collision;
use super::placement::is_in_or_behind_box;
use crate::simspark::state::SimulationState;
use crate::simspark::state::foul_tracker::{FoulTracker, SECOND};

const SLOWEST_CHARGE: f64 = 0.4;
const SLOWEST_IMPACT: f64 = 0.2;
/// Within this distance of the ball, a player that heads for it is not charging.
const NEAR_BALL: f64 = 1.0;
/// A contact this near the ball is a fair tackle.
const AT_BALL: f64 = 0.1;
/// No foul is called for this long after a contact that was fair.
const FAIR_CONTACT_CYCLES: u32 = 10;

/// One of the two players.
struct Contestant {
    speed: f64,
    ball_distance: f64,
    /// The angles between its velocity and the directions to the ball and to the opponent.
    off_ball: f64,
    off_opponent: f64,
    /// Its speed towards the contact.
    impact: f64,
}

impl Contestant {
    fn new(state: &SimulationState, index: usize, opponent: usize, contact: Vec2<Field>) -> Self {
        let (position, opponent) = (state.position(index).xy(), state.position(opponent).xy());
        let velocity = state.robots[index].foul_tracker.mean_velocity();
        let off =
            |target: Vec2<Field>| wrap_angle(velocity.angle() - (target - position).angle()).abs();
        Self {
            speed: velocity.length(),
            ball_distance: state.ball_distance(index),
            off_ball: off(state.ball_position().xy()),
            off_opponent: off(opponent),
            impact: velocity.dot(((contact + opponent) / 2.0 - position).with_length(1.0)),
        }
    }

    fn ignores_ball(&self) -> bool {
        self.off_ball >= self.off_opponent.max(30_f64.to_radians()) && self.speed >= SLOWEST_CHARGE
    }

    fn is_farther_from_ball_than(&self, other: &Self) -> bool {
        self.ball_distance > other.ball_distance + 0.05
            && ((self.off_opponent - other.off_opponent).abs() > 15_f64.to_radians()
                || other.speed < SLOWEST_CHARGE)
    }

    fn charges(&self, other: &Self) -> bool {
        let is_at_fault = self.ball_distance.min(other.ball_distance) >= NEAR_BALL
            || self.ignores_ball()
            || !other.ignores_ball() && self.is_farther_from_ball_than(other);
        is_at_fault && self.speed >= SLOWEST_CHARGE && self.impact >= SLOWEST_IMPACT
    }
}

/// Judges a step's collisions between opponents, and starts the removal of those who have charged.
/// Each is judged by the counters from before any of them.
pub fn judge_all(state: &mut SimulationState, collisions: &[Collision]) {
    let counters = |collision: &Collision| {
        collision.pair.map(|(index, _)| state.robots[index].foul_tracker.clone())
    };
    let between_opponents = collisions.iter().filter(|it| it.pair[0].1.side != it.pair[1].1.side);
    for (collision, before) in Vec::from_iter(between_opponents.map(|it| (it, counters(it)))) {
        judge(state, collision, &before);
    }
}

fn judge(state: &mut SimulationState, collision: &Collision, before: &[FoulTracker; 2]) {
    let (pair, contact) = (collision.pair, collision.point);
    let [a, b] = pair.map(|(index, _)| index);
    if before.iter().any(|foul_tracker| {
        foul_tracker.not_standing > 0
            || foul_tracker.since_moved < SECOND
            || foul_tracker.removal.is_some()
    }) {
        return;
    }
    let parties = [Contestant::new(state, a, b, contact), Contestant::new(state, b, a, contact)];
    let charges = [parties[0].charges(&parties[1]), parties[1].charges(&parties[0])];
    let is_fair =
        charges[0] == charges[1] || contact.distance(state.ball_position().xy()) < AT_BALL;

    for (party, (index, player)) in
        pair.into_iter().enumerate().filter(|&(party, _)| charges[party])
    {
        let is_keeper_at_home =
            player.unum == Unum::KEEPER && is_in_or_behind_box(state, index, player.side);
        let since_ball_touch = if is_keeper_at_home { 0 } else { before[party].since_ball_touch };
        // The other player inherits this one's exemptions.
        let victim = &mut state.robots[pair[1 - party].0].foul_tracker;
        victim.since_ball_touch = victim.since_ball_touch.min(since_ball_touch);
        victim.since_fair_contact = victim.since_fair_contact.min(before[party].since_fair_contact);
        if !is_fair
            && since_ball_touch >= SECOND
            && before[party].since_fair_contact >= FAIR_CONTACT_CYCLES
        {
            state.robots[index].foul_tracker.removal = Some((FoulKind::Charging, 0));
        }
    }
    if is_fair {
        for index in [a, b] {
            state.robots[index].foul_tracker.since_fair_contact = 0;
        }
    }
}
