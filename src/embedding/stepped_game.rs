//! A game that is played from one decision of its learners to the next.

use anyhow::Result;
use rabona_protocol::{PlayerId, Score, Side, Snapshot};

use super::situation::Situation;
use crate::analysis::torso_tracker::CYCLES_PER_FRAME;
use crate::env::simulation::Scene;
use crate::matches::conditions::Conditions;
use crate::matches::kick_offs::KickOffs;
use crate::soccer::BoxedBehaviour;
use crate::team::policy::{Cadence, Decision, Ordered, Spec};
use crate::viewer::Telemetry;

/// What a step has brought the team that began on the left.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Its goals less the opponents'.
    pub lead: f64,
    /// How far the ball has come towards their goal line, in metres. A ball that is put back on
    /// the centre spot is nobody's doing, so a step with a pause has none.
    pub advance: f64,
}

pub struct SteppedGame {
    scene: Box<dyn Scene>,
    kick_offs: KickOffs,
    /// The robots that get orders.
    learners: Vec<usize>,
    cadence: Cadence,
    /// A step may end between the cycles of a frame.
    is_in_frame: bool,
    pub is_over: bool,
    pub page: Option<Telemetry>,
}

impl SteppedGame {
    /// The scene has not been played yet.
    pub fn new(
        scene: Box<dyn Scene>,
        conditions: &Conditions,
        is_learner: impl Fn(PlayerId) -> bool,
    ) -> Self {
        let learners = (0..scene.robots()).filter(|&robot| is_learner(scene.player_id(robot)));
        let (learners, kick_offs) = (Vec::from_iter(learners), KickOffs::new(conditions));
        let (cadence, is_in_frame, is_over, page) = Default::default();
        let mut game = Self { scene, kick_offs, learners, cadence, is_in_frame, is_over, page };
        for &robot in &game.learners {
            let behaviour = &mut game.scene.agent_of(robot).behaviour;
            *behaviour = BoxedBehaviour::new(Ordered(behaviour.clone()));
        }
        game
    }

    /// Plays up to the first decision, in a situation or else at the left team's kick-off.
    pub fn begin(&mut self, situation: Option<&Situation>, spec: &Spec) -> Result<()> {
        situation.into_iter().try_for_each(|situation| situation.stage(self.scene.as_mut()))?;
        self.is_over = !self.kick_offs.steer(self.scene.as_mut());
        self.play_to_decision(spec, false).map(drop)
    }

    /// Gives each learner its order, and plays up to the next decision, or with `until_goal` up
    /// to a goal.
    pub fn step(
        &mut self,
        decisions: impl Iterator<Item = Decision>,
        spec: &Spec,
        until_goal: bool,
    ) -> Result<Progress> {
        for (&robot, decision) in self.learners.iter().zip(decisions) {
            let agent = self.scene.agent_of(robot);
            decision.give(agent.world.ball().position(), &mut agent.skills);
        }
        let (lead, ball) = self.standing();
        let has_paused = self.play_to_decision(spec, until_goal)?;
        let (new_lead, new_ball) = self.standing();
        Ok(Progress {
            lead: new_lead - lead,
            advance: if has_paused { 0.0 } else { new_ball - ball },
        })
    }

    /// The lead and the ball's x.
    fn standing(&self) -> (f64, f64) {
        let snapshot = self.snapshot().as_started();
        let [left, right] = snapshot.score.map(f64::from);
        (left - right, snapshot.ball.x())
    }

    /// Says whether there was a pause on the way.
    fn play_to_decision(&mut self, spec: &Spec, until_goal: bool) -> Result<bool> {
        let (score, mut has_paused) = (self.snapshot().score, false);
        while !self.is_over && (!until_goal || self.snapshot().score == score) {
            let world = self.scene.agent_at(self.learners[0]).world();
            if self.cadence.tick(world, spec.step_cycles) {
                break;
            }
            // A whole frame is quicker, as its players' networks run as a batch.
            let has_time = self.cadence.cycles_left(world) >= CYCLES_PER_FRAME.into();
            if self.is_in_frame || has_time {
                self.scene.play_frame()?;
                self.is_in_frame = false;
            } else {
                self.scene.observe()?;
                self.is_in_frame = !self.scene.apply(&mut |_| None)?;
            }
            if !self.is_in_frame {
                self.end_frame()?;
            }
            has_paused |= self.snapshot().mode.allows_beam();
        }
        Ok(has_paused)
    }

    fn end_frame(&mut self) -> Result<()> {
        if let Some(page) = &mut self.page {
            page.present(self.scene.snapshot(), |player| self.scene.debug_state(player))?;
        }
        self.is_over = !self.kick_offs.steer(self.scene.as_mut());
        Ok(())
    }

    /// Writes a row for each learner.
    pub fn observe(&self, spec: &Spec, rows: &mut [f32]) {
        for (&robot, row) in self.learners.iter().zip(rows.chunks_mut(spec.inputs())) {
            row.copy_from_slice(&spec.observe(self.scene.agent_at(robot).world()));
        }
    }

    pub fn learners(&self) -> impl Iterator<Item = PlayerId> {
        self.learners.iter().map(|&robot| self.scene.player_id(robot))
    }

    /// A team's goals, and then its opponents'.
    pub fn score_of(&self, side: Side) -> Score {
        let score = self.snapshot().score;
        [score[side], score[side.opponent()]]
    }

    pub fn scene(&self) -> &dyn Scene {
        self.scene.as_ref()
    }

    /// The truth.
    pub fn snapshot(&self) -> &Snapshot {
        self.scene.snapshot()
    }
}
