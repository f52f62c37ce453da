//! On the ball: keeps to the best plan until another is clearly better, and asks for pass mode.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2, Vec3, wrap_angle};

use super::block::Block;
use super::evaluator::{ActionEvaluator, Plan, suits_pass_mode};
use super::opponents::OpponentEstimate;
use super::parameters::TacticsParameters;
use super::playbook::Playbook;
use super::rules::{Restrictions, legal_place};
use super::shoot_out::is_our_penalty;
use super::support::is_set_play_ready;
use crate::soccer::{Play, Skills, WeighedOptions, World};

/// A kick's last steps begin this far from the ball, in metres.
const LINE_UP_DISTANCE: f64 = 0.4;
/// Beyond this distance the plan hardly affects the run to the ball, in metres. It is then renewed
/// less often, unless the ball's destination has moved by more than [`SAME_BALL`].
const FAR_FROM_BALL: f64 = 3.0;
const SAME_BALL: f64 = 0.5;
/// A set play's taker has slowed down this far from the ball, in metres. For each metre before that
/// it may be so many m/s faster. Out of a sprint, one approach in five nudges the ball.
const SLOW_APPROACH_DISTANCE: f64 = 1.8;
const SPEED_PER_METRE: f64 = 1.5;
/// A straight walk over this angle of a circle round the ball stays clear of the ball, in radians.
const ORBIT_STEP: f64 = 0.8;
/// A ball this far beyond a line is out, whatever the error of its estimate. In metres.
const OUT_MARGIN: f64 = 0.2;
/// The player waits for the restart this far inside the lines, in metres.
const WAITING_MARGIN: f64 = 1.2;
/// The server grants pass mode within this distance of the ball, in metres.
const PASS_REQUEST_DISTANCE: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Attack {
    block: Block,
    plan: Option<Plan>,
    planned_at: f64,
    /// The play mode and the ball's destination when the plan was made.
    planned_for: Option<(Play, Vec2<Field>)>,
    /// The last time at which a set play was ready. Once it has been, the taker waits no more.
    ready_at: Option<f64>,
    /// The best alternatives when the plan was made, for the viewer.
    options: WeighedOptions,
}

impl Attack {
    pub fn play(
        &mut self,
        world: &World,
        skills: &mut Skills,
        restrictions: &Restrictions,
        opponents: &OpponentEstimate,
        playbook: &Playbook,
    ) {
        let (play, ball) = (world.game().play(), world.ball().position());
        let parameters @ TacticsParameters { attack, restart, .. } = &playbook.parameters;
        if let Play::Theirs(_) = play {
            let goal_side = ball + (world.pitch().our_goal() - ball).capped(0.5);
            let place = legal_place(world, goal_side, restart.referee_margin);
            self.plan = None;
            return skills.go_to(Pose::facing(place, ball));
        }
        if let Some(exit) = unreachable_exit(world, skills) {
            self.plan = None;
            return skills.go_to(Pose::facing(world.pitch().clamp(exit, WAITING_MARGIN), exit));
        }
        if let Some(pose) = self.block.pose(world, &parameters.block) {
            self.plan = None;
            return skills.go_to(pose);
        }
        let to_ball = world.pose().position.distance(ball);
        let is_kick = self.plan.is_some_and(|plan| plan.kick.is_some());
        if play != Play::On && is_kick {
            let room = (to_ball - SLOW_APPROACH_DISTANCE).max(0.0);
            let speed =
                if is_our_penalty(world) { restart.penalty_speed } else { restart.approach_speed };
            skills.limit_speed(speed + SPEED_PER_METRE * room);
        }
        let has_time = restrictions.seconds_left() >= restart.last_resort_seconds;
        let set_play =
            playbook.set_plays.current(world).filter(|_| has_time && !is_our_penalty(world));
        let age = (world.now() - self.planned_at).abs();
        let is_lining_up =
            is_kick && to_ball < LINE_UP_DISTANCE && world.ball().velocity().length() < 0.1;
        let destination = world.ball().destination();
        let is_unchanged = to_ball > FAR_FROM_BALL
            && self.planned_for.is_some_and(|(planned_play, planned_ball)| {
                planned_play == play && planned_ball.distance(destination) < SAME_BALL
            });
        let interval = if is_lining_up || is_unchanged {
            attack.line_up_seconds
        } else {
            attack.replan_seconds
        };
        if let Some(target) = set_play.and_then(|set_play| set_play.target(world)) {
            self.plan = Some(kick_to(target, world, skills));
            self.options.clear();
        } else if self.plan.is_none() || age > interval && !skills.is_kicking() {
            let current = self.plan.filter(|_| age < 2.0 * attack.line_up_seconds);
            let evaluator =
                ActionEvaluator::new(world, skills, restrictions, opponents, parameters);
            (self.plan, self.options) = evaluator.choose(current);
            (self.planned_at, self.planned_for) = (world.now(), Some((play, destination)));
        }
        let start = world.now() - world.game().seconds_in_mode();
        let is_waiting = set_play.is_some_and(|set_play| {
            self.ready_at.is_none_or(|time| time < start)
                && world.game().seconds_in_mode() < set_play.wait
                && !is_set_play_ready(world, set_play, parameters)
        });
        if set_play.is_some() && !is_waiting {
            self.ready_at = Some(world.now());
        }
        match self.plan {
            Some(Plan { direction, .. }) if is_waiting => {
                skills.go_to(behind_ball(world, direction, restart.run_up))
            }
            Some(Plan { kick: Some(kick), direction }) if is_our_penalty(world) => {
                skills.kick_with(kick.careful(), direction)
            }
            Some(Plan { kick: Some(kick), direction }) => skills.kick_with(kick, direction),
            Some(Plan { kick: None, direction }) => skills.dribble(direction),
            None => skills.stand(),
        }
        skills.show_options(&self.options);
        let kick =
            self.plan.filter(|plan| plan.kick.is_some() && to_ball < attack.announcing_distance);
        if let Some(plan) = kick {
            let length = parameters.model.meeting_share * plan.distance();
            let target = ball + Vec2::from_angle(plan.direction) * length;
            if world.pitch().clamp(target, 0.0) == target {
                skills.announce_kick(target);
            }
        }
        let is_pressed = || {
            let nearest = world.nearest_opponent(ball);
            nearest.is_some_and(|it| it.position.distance(ball) < attack.pass_mode_distance)
        };
        if to_ball < PASS_REQUEST_DISTANCE && suits_pass_mode(world, skills) && is_pressed() {
            skills.ask_for_pass();
        }
    }
}

/// Where the ball leaves the pitch, if it has done so or will before we can reach it.
fn unreachable_exit(world: &World, skills: &Skills) -> Option<Vec2<Field>> {
    let is_out = |point: Vec2<Field>| world.pitch().clamp(point, -OUT_MARGIN) != point;
    let is_lost = is_out(world.ball().destination())
        && is_out(world.interception(skills.top_speed()).position);
    is_lost.then(|| world.ball().path().map(Vec3::xy).find(|&point| is_out(point)))?
}

/// The next waypoint on a circle round the ball, to the place behind it for a kick in `direction`.
fn behind_ball(world: &World, direction: f64, radius: f64) -> Pose<Field> {
    let ball = world.ball().position();
    let from_ball = world.pose().position - ball;
    let round = wrap_angle(direction - (-from_ball).angle()).clamp(-ORBIT_STEP, ORBIT_STEP);
    Pose::facing(ball + from_ball.rotated(round).with_length(radius), ball)
}

fn kick_to(target: Vec2<Field>, world: &World, skills: &Skills) -> Plan {
    let way = target - world.ball().position();
    Plan { kick: Some(skills.capabilities.nearest_kick(way.length())), direction: way.angle() }
}
