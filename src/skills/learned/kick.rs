//! The swing of a kick over any distance.

use crate::motion::PolicyCommand;
use crate::skills::embodiment::Kicking;
use crate::skills::parameters::SkillParameters;
use crate::skills::skill::{KickSkill, Situation, Skill, Window};

/// Without an approach it starts from a stance: within this share of its window in stride,
const STANCE_SHARE: f64 = 0.5;
/// and with the robot and the ball no faster than these, in m/s.
const STANCE_SPEED: f64 = 0.6;
const STANCE_BALL_SPEED: f64 = 0.35;

#[derive(Debug)]
pub struct Kick;

impl Skill for Kick {
    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        let (request, direction) = situation.swing?;
        // A swing has no speed limit, so that input holds the limit on the ball's height.
        let limit = PolicyCommand::stop(request.height_limit());
        Some(PolicyCommand { aim: situation.aim(direction), amount: request.distance, ..limit })
    }

    fn as_kick(&self) -> Option<&dyn KickSkill> {
        Some(self)
    }
}

impl KickSkill for Kick {
    fn longest(&self, kicking: Kicking) -> f64 {
        kicking.longest
    }

    fn sets_tempo(&self) -> bool {
        true
    }

    fn stance_window(&self, _: f64, seconds: f64, parameters: &SkillParameters) -> Window {
        let window = Window::in_stride(parameters).scaled(STANCE_SHARE);
        Window { speed: STANCE_SPEED, ball_speed: STANCE_BALL_SPEED, ..window }
            .after(seconds, parameters)
    }
}
