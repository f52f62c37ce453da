//! A user's own skill.

use crate::motion::PolicyCommand;
use crate::skills::skill::{Role, Situation, Skill};

/// It plays while an order names it, and is told that order's goal.
#[derive(Debug)]
pub struct Own;

impl Skill for Own {
    fn role(&self) -> Role {
        Role::Own
    }

    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        let goal = situation.goal()?;
        Some(PolicyCommand {
            aim: goal.ball_direction.and_then(|direction| situation.aim(direction)),
            amount: goal.amount,
            ..situation
                .route_command(situation.parameters.gait.walk_pace, situation.handling.turning)
        })
    }
}
