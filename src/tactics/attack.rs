//! On the ball: keeps to the best plan until another is clearly better, and asks for pass mode.

use rabona_kinematics::Pose;

use super::evaluator::{ActionEvaluator, PASS_OPPONENT_DISTANCE, Plan, suits_pass_mode};
use super::rules::{Rules, legal_place};
use crate::skills::Skills;
use crate::world::{Play, World};

const WEIGHING_SECONDS: f64 = 0.2;
/// A kick's last steps, from this many metres, get so long without a change of plan.
const LINING_UP_DISTANCE: f64 = 0.4;
const LINING_UP_SECONDS: f64 = 1.0;
/// A nudge would spend a set play's one touch, so its last metres are slow, in m/s.
const CAREFUL_DISTANCE: f64 = 1.0;
const CAREFUL_SPEED: f64 = 0.8;
/// The server grants pass mode within this distance of the ball, in metres.
const PASS_REQUEST_DISTANCE: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Attack {
    plan: Option<Plan>,
    weighed_at: f64,
}

impl Attack {
    pub fn play(&mut self, world: &World, skills: &mut Skills, rules: &Rules) {
        let (play, ball) = (world.game().play(), world.ball().position());
        if let Play::Theirs(_) = play {
            let goal_side = ball + (world.pitch().our_goal() - ball).capped(0.5);
            self.plan = None;
            return skills.go_to(Pose::facing(legal_place(world, goal_side), ball));
        }
        let to_ball = world.pose().position.distance(ball);
        let is_kick = self.plan.is_some_and(|plan| plan.kick.is_some());
        if play != Play::On && is_kick && to_ball < CAREFUL_DISTANCE {
            skills.limit_speed(CAREFUL_SPEED);
        }
        let age = (world.now() - self.weighed_at).abs();
        let is_lining_up =
            is_kick && to_ball < LINING_UP_DISTANCE && world.ball().velocity().length() < 0.1;
        let patience = if is_lining_up { LINING_UP_SECONDS } else { WEIGHING_SECONDS };
        if self.plan.is_none() || age > patience && !skills.is_kicking() {
            let kept = self.plan.filter(|_| age < 2.0 * LINING_UP_SECONDS);
            self.plan = ActionEvaluator::new(world, skills, rules).best(kept);
            self.weighed_at = world.now();
        }
        match self.plan {
            Some(Plan { kick: Some(kick), direction }) => skills.kick_with(kick, direction),
            Some(Plan { kick: None, direction }) => skills.dribble(direction),
            None => skills.stand(),
        }
        if wants_pass_mode(world, skills) {
            skills.ask_for_pass();
        }
    }
}

fn wants_pass_mode(world: &World, skills: &Skills) -> bool {
    let ball = world.ball().position();
    let pressure = world
        .nearest_opponent(ball)
        .map_or(f64::INFINITY, |opponent| opponent.position.distance(ball));
    suits_pass_mode(world, skills)
        && world.pose().position.distance(ball) < PASS_REQUEST_DISTANCE
        && pressure < 2.0 * PASS_OPPONENT_DISTANCE
}
