//! On the ball: keeps to the best plan until another is clearly better, and asks for pass mode.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2, Vec3, wrap_angle};

use super::evaluator::{ActionEvaluator, Learned, Plan, suits_pass_mode};
use super::opponents::OpponentEstimate;
use super::parameters::TacticsParameters;
use super::playbook::Playbook;
use super::rules::{Restrictions, legal_place};
use super::shoot_out::is_our_penalty;
use super::support::is_set_play_ready;
use super::values::Decision;
use crate::soccer::{Play, Skills, WeighedOptions, World};

/// A set play's taker has slowed down this many times as far from the ball as its last steps begin.
/// For each metre before that it may be `SPEED_PER_METRE` faster, in m/s. Out of a sprint, one
/// approach in five nudges the ball.
const SLOW_APPROACH_LINE_UPS: f64 = 4.5;
const SPEED_PER_METRE: f64 = 1.5;
/// A slower ball lies still, in m/s.
const STILL_BALL: f64 = 0.1;
/// A straight walk over this angle of a circle round the ball stays clear of the ball, in radians.
const ORBIT_STEP: f64 = 0.8;
/// A ball this far beyond a line is out, whatever the error of its estimate. In metres.
const OUT_MARGIN: f64 = 0.2;
/// The player waits for the restart this share of the circle's radius inside the lines.
const WAITING_SHARE: f64 = 0.6;
/// In training, a player keeps to a plan that it tries for up to this long, in seconds.
const TRIAL_SECONDS: f64 = 2.5;

#[derive(Clone, Debug, Default)]
pub struct Attack {
    /// See [`Learned::neutral`].
    neutral: Option<TacticsParameters>,
    plan: Option<Plan>,
    planned_at: f64,
    /// The play mode and the ball's destination when the plan was made.
    planned_for: Option<(Play, Vec2<Field>)>,
    /// Whether the plan is one that training tries.
    is_trial: bool,
    /// The last time at which a set play was ready. Once it has been, the taker waits no more.
    ready_at: Option<f64>,
    /// The best alternatives when the plan was made, for the viewer.
    options: WeighedOptions,
}

impl Attack {
    pub fn new(playbook: &Playbook) -> Self {
        Self {
            neutral: playbook.parameters.with_shipped_valuation(playbook.robot),
            ..Self::default()
        }
    }

    pub fn play(
        &mut self,
        world: &World,
        skills: &mut Skills,
        restrictions: &Restrictions,
        opponents: &OpponentEstimate,
        playbook: &Playbook,
    ) {
        let (play, ball) = (world.game().play(), world.ball().position());
        let (pitch, reach) = (world.pitch(), world.reach());
        let parameters @ TacticsParameters { attack, restart, .. } = &playbook.parameters;
        if let Play::Theirs(_) = play {
            let goal_side = ball + (world.pitch().our_goal() - ball).capped(2.0 * reach.touch);
            let place = legal_place(world, goal_side, restart.referee_margin);
            self.plan = None;
            return skills.go_to(Pose::facing(place, ball));
        }
        if let Some(exit) = unreachable_exit(world, skills) {
            self.plan = None;
            return skills
                .go_to(Pose::facing(pitch.clamp(exit, WAITING_SHARE * pitch.circle_radius), exit));
        }
        let to_ball = world.pose().position.distance(ball);
        let is_kick = self.plan.is_some_and(|plan| plan.kick.is_some());
        if play != Play::On && is_kick {
            let room = (to_ball - SLOW_APPROACH_LINE_UPS * reach.line_up).max(0.0);
            let speed =
                if is_our_penalty(world) { restart.penalty_speed } else { restart.approach_speed };
            skills.limit_speed(speed + SPEED_PER_METRE * room);
        }
        let has_time = restrictions.seconds_left(world) >= restart.last_resort_seconds;
        let set_play =
            playbook.set_plays.current(world).filter(|_| has_time && !is_our_penalty(world));
        let age = (world.now() - self.planned_at).abs();
        let is_lining_up =
            is_kick && to_ball < reach.line_up && world.ball().velocity().length() < STILL_BALL;
        let destination = world.ball().destination();
        // From afar the plan hardly affects the run, so it is renewed less often.
        let is_same_ball = self.planned_for.is_some_and(|(planned_play, planned_ball)| {
            planned_play == play && planned_ball.distance(destination) < 2.0 * reach.touch
        });
        let is_unchanged = to_ball > pitch.length / 10.0 && is_same_ball;
        let is_on_trial =
            self.is_trial && age < TRIAL_SECONDS && (is_same_ball || !is_kick && play == Play::On);
        let interval = if is_lining_up || is_unchanged {
            attack.line_up_seconds
        } else {
            attack.replan_seconds
        };
        if let Some(target) = set_play.and_then(|set_play| set_play.target(world)) {
            self.plan = Some(kick_to(target, world, skills));
            self.options.clear();
        } else if self.plan.is_none() || age > interval && !skills.is_kicking() && !is_on_trial {
            let evaluator =
                ActionEvaluator::new(world, skills, restrictions, opponents, parameters);
            self.replan(world, &evaluator, playbook, age);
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
        if let Some(Plan { kick: Some(kick), direction }) = self.plan
            && to_ball < attack.announcing_distance
        {
            let length = parameters.model.meeting_share * kick.distance();
            let target = ball + Vec2::from_angle(direction) * length;
            if world.pitch().clamp(target, 0.0) == target {
                skills.announce_kick(target);
            }
        }
        let is_pressed = || {
            let nearest = world.nearest_opponent(ball);
            nearest.is_some_and(|it| it.position.distance(ball) < attack.pass_mode_distance)
        };
        let may_ask = world.rules().pass_mode.is_some_and(|it| to_ball < it.request_distance);
        if may_ask && suits_pass_mode(world, skills) && is_pressed() {
            skills.ask_for_pass();
        }
    }

    /// The last plan was made `age` seconds ago.
    fn replan(
        &mut self,
        world: &World,
        evaluator: &ActionEvaluator<'_>,
        playbook: &Playbook,
        age: f64,
    ) {
        let current = self.plan.filter(|_| age < 2.0 * playbook.parameters.attack.line_up_seconds);
        let Some(values) = playbook.values_in(world) else {
            return (self.plan, self.options) = evaluator.choose(current, None);
        };
        let is_near =
            world.pose().position.distance(world.ball().position()) < world.pitch().length / 10.0;
        let explorer = values.explorer.as_deref().filter(|_| is_near);
        let learned = Learned {
            values,
            survey: evaluator.survey(world),
            neutral: self.neutral.as_ref(),
            temperature: explorer.and_then(|explorer| explorer.kick_trial(age)),
        };
        (self.plan, self.options) = evaluator.choose(current, Some(&learned));
        self.is_trial = learned.temperature.is_some();
        if let Some((explorer, plan)) = explorer.zip(self.plan).filter(|_| self.is_trial) {
            explorer
                .record(world.now(), Decision::Kick(evaluator.features_of(&learned.survey, plan)));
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
