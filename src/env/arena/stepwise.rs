//! An arena that can stop in mid-cycle, so that a policy outside it supplies the actions.

use std::sync::Arc;

use anyhow::Result;
use rabona_protocol::Side;

use super::interface::{Arena, Truth};
use crate::body::PolicyInput;
use crate::motion::{Action, Repertoire};

/// A robot's action by its index, or none to have it run its own policy.
pub type ActionOf<'a> = &'a mut dyn FnMut(usize) -> Option<Action>;

pub trait Stepwise: Arena {
    /// The first half of a cycle, up to the policies' inputs. Calling it again changes nothing.
    fn observe(&mut self) -> Result<()>;

    /// The policy that plays for a robot, between [`Self::observe`] and [`Self::apply`].
    fn policy_input(&self, robot: usize) -> Option<PolicyInput<'_>>;

    /// The second half of a cycle. Says whether it has ended a frame.
    fn apply(&mut self, action_of: ActionOf<'_>) -> Result<bool>;

    /// The input of the named policy, if that is what plays for the robot in this cycle.
    fn observation(&self, robot: usize, policy: &str) -> Option<&[f32]> {
        self.policy_input(robot).filter(|input| input.name == policy).map(|input| input.observation)
    }

    /// Plays to the end of the frame, with the robots' own policies.
    fn finish_frame(&mut self) -> Result<Truth> {
        loop {
            self.observe()?;
            if self.apply(&mut |_| None)? {
                return Ok(self.truth_of(0));
            }
        }
    }

    /// Gives every robot of a side other motions.
    fn set_repertoire(&mut self, side: Side, repertoire: &Arc<Repertoire>) {
        for robot in 0..self.robots() {
            if self.player_id(robot).side == side {
                self.agent_of(robot).set_repertoire(repertoire.clone());
            }
        }
    }
}
