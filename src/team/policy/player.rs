//! The behaviour of a player whose orders a policy gives.

use std::sync::Arc;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::CYCLE;

use super::decision::{Decision, OUTPUTS};
use super::file::TeamPolicy;
use crate::soccer::{Behaviour, BoxedBehaviour, Intent, Order, Skills, World};

/// Whether the team's own behaviour plays: it lines up for a kick-off, and takes penalties.
fn is_paused(world: &World) -> bool {
    world.game().mode().allows_beam() || world.game().is_shoot_out()
}

/// Tells when a decision is due: as soon as a pause ends, and then at a fixed interval.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cadence {
    /// Counted from the server's start.
    due_cycle: i64,
}

impl Cadence {
    /// If one is due in this cycle, says so and begins the next interval.
    pub fn tick(&mut self, world: &World, step_cycles: u32) -> bool {
        if is_paused(world) {
            *self = Self::default();
            return false;
        }
        let left = self.cycles_left(world);
        if left <= 0 {
            self.due_cycle += i64::from(step_cycles) - left;
        }
        left <= 0
    }

    /// No decision is due sooner.
    pub fn cycles_left(&self, world: &World) -> i64 {
        self.due_cycle - (world.now() / CYCLE).round() as i64
    }
}

/// A player who gets its orders between two cycles, and has this behaviour for the pauses.
#[derive(Clone)]
pub struct Ordered(pub BoxedBehaviour);

impl Behaviour for Ordered {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        if is_paused(world) {
            return self.0.think(world, skills);
        }
        // Team mates with our tactics take a ball that this player does not want.
        let wants_ball = matches!(skills.order, Order::Kick { .. } | Order::Dribble { .. });
        let is_on_ball = wants_ball || skills.is_kicking();
        skills.report(if is_on_ball { Intent::OnBall } else { Intent::KeepingOff });
        skills.show_role("policy");
    }
}

/// Plays the policy for the player's number, or the team's behaviour if there is none.
#[derive(Clone)]
pub struct PolicyPlayer {
    policies: Arc<[TeamPolicy]>,
    ordered: Ordered,
    cadence: Cadence,
    /// With the ball's position at the time. It waits for the next cycle, as a learner's does.
    pending: Option<(Decision, Vec2<Field>)>,
}

impl PolicyPlayer {
    pub fn new(policies: Arc<[TeamPolicy]>, behaviour: BoxedBehaviour) -> Self {
        Self { policies, ordered: Ordered(behaviour), cadence: Cadence::default(), pending: None }
    }
}

impl Behaviour for PolicyPlayer {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        let is_ours =
            |it: &&TeamPolicy| world.unum().is_some_and(|n| it.spec.learners.contains(&n));
        let Some(TeamPolicy { spec, actor, .. }) = self.policies.iter().find(is_ours) else {
            return self.ordered.0.think(world, skills);
        };
        if let Some((decision, ball)) = self.pending.take() {
            decision.give(ball, skills);
        }
        self.ordered.think(world, skills);
        if self.cadence.tick(world, spec.step_cycles) {
            let mut outputs = [0.0; OUTPUTS];
            actor.act(&spec.observe(world), &mut outputs);
            let decision = Decision::from_outputs(&outputs, world.pitch());
            self.pending = Some((decision, world.ball().position()));
        }
    }
}
