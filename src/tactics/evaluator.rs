//! Evaluates every kick and the dribble in every direction by its expected outcome.
//!
//! Values are in goals: 1 for scoring, -1 for conceding, and in between for a ball at rest.

use std::f64::consts::TAU;

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, wrap_angle};
use rabona_protocol::{Phase, Pitch};

use super::parameters::{AttackParameters, TacticsParameters};
use super::rules::{PASS_CIRCLE, Restrictions};
use super::shoot_out::is_our_penalty;
use crate::skills::weighed_options::{WeighedOption, WeighedOptions};
use crate::skills::{Kick, Skills};
use crate::world::{Play, Player, World};

/// Evenly spaced directions, besides those at the goal.
const DIRECTIONS: u32 = 36;
/// A player within this distance is at the ball, in metres.
const AT_BALL: f64 = 0.8;
/// A dribble is evaluated like a kick of this length in metres, and of this spread in radians.
const DRIBBLE_DISTANCE: f64 = 2.0;
const DRIBBLE_SPREAD: f64 = 0.2;
/// No kick has a smaller spread, as the ball's position is never known exactly. In radians.
const LEAST_SPREAD: f64 = 0.04;
/// A ball this near to a post's centre hits it, in metres.
const POST_WIDTH: f64 = 0.07;
/// We play the ball from this far behind it, in metres.
const STANCE_DISTANCE: f64 = 0.22;
/// An opponent nearer than this to that stance delays us, in metres.
const CROWDING_DISTANCE: f64 = 0.45;
/// In a shoot-out nothing but the goal counts, so it outweighs all other values.
const PENALTY_VALUE: f64 = 10.0;

/// One of the ball's paths that an outcome is averaged over.
struct Sample {
    /// The error in direction, in spreads.
    error: f64,
    /// The share of the usual distance.
    length: f64,
    weight: f64,
}

const SAMPLES: [Sample; 3] = [
    Sample { error: 0.0, length: 1.0, weight: 0.4 },
    Sample { error: -1.3, length: 0.9, weight: 0.3 },
    Sample { error: 1.3, length: 0.9, weight: 0.3 },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// Without one, it is a dribble.
    pub kick: Option<Kick>,
    pub direction: f64,
}

impl Plan {
    fn distance(&self) -> f64 {
        self.kick.map_or(DRIBBLE_DISTANCE, Kick::distance)
    }

    fn spread(&self) -> f64 {
        self.kick.map_or(DRIBBLE_SPREAD, |kick| kick.spread().max(LEAST_SPREAD))
    }

    fn is_high_at(&self, distance: f64) -> bool {
        self.kick.is_some_and(|kick| kick.is_high_at(distance))
    }
}

/// Pass mode keeps opponents off for a kick, and its scoring ban costs nothing far from the goal.
pub fn suits_pass_mode(world: &World, skills: &Skills) -> bool {
    let to_goal = world.ball().position().distance(world.pitch().their_goal());
    world.game().play() == Play::On
        && world.team_mates().any(Player::is_recent)
        && skills.kicks().all(|kick| to_goal > kick.distance())
}

#[derive(Clone, Copy)]
struct Runner {
    position: Vec2<Field>,
    /// Seconds until it can move.
    delay: f64,
}

#[derive(Clone)]
pub struct ActionEvaluator<'a> {
    pitch: &'a Pitch,
    skills: &'a Skills,
    parameters: &'a AttackParameters,
    caution: f64,
    goal_value: f64,
    here: Vec2<Field>,
    /// Ours, in m/s.
    speed: f64,
    /// Where we will reach it.
    ball: Vec2<Field>,
    mates: ArrayVec<Runner, 11>,
    opponents: ArrayVec<Runner, 11>,
    is_set_play: bool,
    /// Time left in a set play for lining up a kick.
    seconds_to_kick: f64,
    may_score: bool,
    may_get_pass_mode: bool,
    /// Whether we may play the ball again ourselves.
    may_follow: bool,
}

impl<'a> ActionEvaluator<'a> {
    pub fn new(
        world: &'a World,
        skills: &'a Skills,
        restrictions: &Restrictions,
        parameters: &'a TacticsParameters,
    ) -> Self {
        let runner = |player: &Player| Runner {
            position: player.position,
            delay: if player.is_down { parameters.race.get_up_seconds } else { 0.0 },
        };
        let play = world.game().play();
        let mates: ArrayVec<_, 11> = world.team_mates_in(|_| true).map(runner).collect();
        let (is_penalty, restart) = (is_our_penalty(world), &parameters.restart);
        Self {
            pitch: world.pitch(),
            skills,
            parameters: &parameters.attack,
            caution: parameters.style.caution,
            goal_value: if is_penalty { PENALTY_VALUE } else { 1.0 + parameters.style.shot_bonus },
            here: world.pose().position,
            speed: skills.top_speed(),
            ball: world.pitch().clamp(world.interception(skills.top_speed()).position, 0.05),
            opponents: world.opponents_in(|_| true).map(runner).collect(),
            is_set_play: play != Play::On,
            seconds_to_kick: match is_penalty {
                true => f64::INFINITY,
                false => restrictions.seconds_left() - restart.last_resort_seconds,
            },
            may_get_pass_mode: suits_pass_mode(world, skills),
            may_score: is_penalty
                || restrictions.may_score(play)
                || mates.is_empty() && play != Play::Ours(Phase::Pass),
            may_follow: matches!(play, Play::On | Play::Ours(Phase::Pass)) || mates.is_empty(),
            mates,
        }
    }

    /// The best plan, which is `current` unless another is clearly better, and for the viewer the
    /// best direction of each kick and of the dribble.
    pub fn choose(&self, current: Option<Plan>) -> (Option<Plan>, WeighedOptions) {
        let all_round = (0..DIRECTIONS).map(|step| f64::from(step) * TAU / f64::from(DIRECTIONS));
        let directions = self.shooting_directions().into_iter().chain(all_round);
        let evaluate = |plan: Plan| self.allows(&plan).then(|| (self.value(&plan), plan));
        let best_of_each = self.skills.kicks().map(Some).chain([None]).filter_map(|kick| {
            let plans = directions.clone().map(|direction| Plan { kick, direction });
            plans.filter_map(evaluate).max_by(|a, b| a.0.total_cmp(&b.0))
        });
        let hysteresis = match self.here.distance(self.ball) < AT_BALL {
            true => self.parameters.hysteresis_at_ball,
            false => self.parameters.hysteresis,
        };
        let current = current.and_then(evaluate).map(|(value, plan)| (value + hysteresis, plan));
        let mut options = WeighedOptions::default();
        let candidates = current.into_iter().chain(best_of_each);
        let best = candidates
            .inspect(|(value, plan)| options.add(self.describe(plan, *value)))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        (best.map(|(_, plan)| plan), options)
    }

    fn describe(&self, plan: &Plan, value: f64) -> WeighedOption {
        let course = Vec2::from_angle(plan.direction);
        let (target, goal) = (self.ball + course * plan.distance(), self.pitch.their_goal());
        let crossing = self.ball + course * ((goal.x() - self.ball.x()) / course.x());
        let is_shot = target.x() > goal.x() && crossing.y().abs() < self.pitch.goal_width / 2.0;
        let (label, target) = match plan.kick {
            None => ("dribble", target),
            Some(_) if is_shot => ("shot", crossing),
            Some(_) if arrival(&self.mates, target, self.speed) < plan.distance() / self.speed => {
                ("pass", target)
            }
            Some(_) => ("kick", target),
        };
        WeighedOption { label, target, value, is_chosen: false }
    }

    fn shooting_directions(&self) -> [f64; 5] {
        let goal = self.pitch.their_goal() - self.ball;
        [0.0, -0.17, 0.17, -0.33, 0.33]
            .map(|share| (goal + Vec2::new(0.0, share * self.pitch.goal_width)).angle())
    }

    /// A set play's taker may touch the ball only once, so it dribbles only as a last resort.
    fn allows(&self, plan: &Plan) -> bool {
        if self.seconds_to_kick < 0.0 {
            return plan.kick.is_none();
        }
        let is_too_wide = || {
            let AttackParameters { opponent_speed, widest_tackle, widest_dribble, .. } =
                *self.parameters;
            let attack = (self.pitch.their_goal() - self.ball).angle();
            let is_tackle = self.their_arrival(self.ball) < AT_BALL / opponent_speed;
            wrap_angle(plan.direction - attack).abs()
                > if is_tackle { widest_tackle } else { widest_dribble }
        };
        plan.kick.is_some() || !self.is_set_play && !is_too_wide()
    }

    fn value(&self, plan: &Plan) -> f64 {
        let delay = self.delay(plan);
        let outcome = match plan.kick {
            Some(_) => self.expected_outcome(plan),
            None => {
                self.expected_outcome(plan).max(self.shot_after_dribble(plan.direction))
                    - self.parameters.dribble_risk
            }
        };
        // The floor keeps quick plans ahead of slow ones even when an opponent arrives first.
        let lead = (self.their_arrival(self.ball) - self.approach()).max(0.3);
        let gets_pass_mode = self.may_get_pass_mode
            && plan.kick.is_some()
            && lead > PASS_CIRCLE / self.parameters.opponent_speed;
        let in_time = match self.is_set_play || gets_pass_mode {
            true => sigmoid(self.seconds_to_kick - self.approach() - delay),
            false => sigmoid((lead - delay) / 0.6),
        };
        in_time * outcome + (1.0 - in_time) * self.resting_value(self.ball, 0.3)
            - self.parameters.delay_cost * delay
    }

    /// Seconds until we are at the ball.
    fn approach(&self) -> f64 {
        self.here.distance(self.ball) / self.speed
    }

    fn their_arrival(&self, place: Vec2<Field>) -> f64 {
        arrival(&self.opponents, place, self.parameters.opponent_speed)
    }

    /// Seconds from our arrival at the ball until it is on its way.
    fn delay(&self, plan: &Plan) -> f64 {
        let orbit = wrap_angle(plan.direction - (self.ball - self.here).angle()).abs();
        let stance = self.ball - Vec2::from_angle(plan.direction) * STANCE_DISTANCE;
        let post = Vec2::<Field>::new(self.pitch.length, self.pitch.goal_width) / 2.0;
        let to_post = post.distance(Vec2::new(stance.x().abs(), stance.y().abs()));
        let opponents = self.opponents.iter().map(|opponent| opponent.position.distance(stance));
        let gaps = opponents.chain([to_post + self.parameters.blocking_width - POST_WIDTH]);
        let crowding = (1.0 - gaps.fold(CROWDING_DISTANCE, f64::min) / CROWDING_DISTANCE).sqrt();
        self.parameters.orbit_seconds * orbit
            + self.parameters.crowding_seconds * crowding
            + if plan.kick.is_some() { self.parameters.kick_seconds } else { 0.0 }
    }

    fn expected_outcome(&self, plan: &Plan) -> f64 {
        let outcomes = SAMPLES.map(|Sample { error, length, weight }| {
            let course = Vec2::from_angle(plan.direction + error * plan.spread());
            weight * self.outcome(plan, course, plan.distance() * length)
        });
        outcomes.iter().sum()
    }

    /// The value of dribbling until the goal is in range, and then shooting.
    fn shot_after_dribble(&self, direction: f64) -> f64 {
        let AttackParameters { shooting_range, dribble_speed, dribble_cost, kick_seconds, .. } =
            *self.parameters;
        let longest = self.skills.kicks().max_by(|a, b| a.distance().total_cmp(&b.distance()));
        let range = longest.map_or(0.0, |kick| shooting_range * kick.distance());
        let shortfall = self.ball.distance(self.pitch.their_goal()) - range;
        let gain = (direction - (self.pitch.their_goal() - self.ball).angle()).cos();
        if shortfall < 0.0 || gain <= 0.0 {
            return f64::NEG_INFINITY;
        }
        let distance = (shortfall + DRIBBLE_DISTANCE / 2.0) / gain;
        let ball = self.pitch.clamp(self.ball + Vec2::from_angle(direction) * distance, 0.0);
        let later = Self { ball, goal_value: 1.0, ..self.clone() };
        let shots = later.shooting_directions().map(|direction| Plan { kick: longest, direction });
        let shot = shots.iter().map(|shot| later.expected_outcome(shot)).fold(-1.0, f64::max);
        let seconds = distance / dribble_speed + kick_seconds;
        let in_time = sigmoid(self.their_arrival(ball) - self.approach() - seconds - 1.0);
        in_time * shot + (1.0 - in_time) * self.resting_value(ball, 0.3) - dribble_cost * seconds
    }

    /// The value of a ball that goes exactly this far along the unit vector `course`.
    fn outcome(&self, plan: &Plan, course: Vec2<Field>, distance: f64) -> f64 {
        let to_line = |position: f64, speed: f64, size: f64| {
            (size / 2.0 - position * speed.signum()) / speed.abs()
        };
        let to_end = to_line(self.ball.x(), course.x(), self.pitch.length);
        let in_play =
            distance.min(to_end).min(to_line(self.ball.y(), course.y(), self.pitch.width));
        let end = self.ball + course * in_play;

        let unblocked = if in_play < distance {
            let scores =
                if in_play == to_end { self.chance_of_goal(plan, course, to_end) } else { 0.0 };
            let goal = match (course.x() > 0.0, self.may_score) {
                (true, true) => self.goal_value,
                (true, false) => -0.1,
                (false, _) => -1.0,
            };
            let out = self.resting_value(end, 0.0) - self.parameters.out_of_play_cost;
            scores * goal + (1.0 - scores) * out
        } else {
            let own_run = if plan.kick.is_some() { distance / self.speed } else { 0.5 };
            let ours = arrival(&self.mates, end, self.speed)
                .min(if self.may_follow { own_run } else { f64::INFINITY })
                .min(30.0);
            let theirs = self.their_arrival(end);
            self.resting_value(end, sigmoid(theirs - ours))
                - self.parameters.delay_cost * ours.min(theirs)
        };
        match self.first_blocker(plan, course, in_play) {
            Some(along) => {
                0.25 * unblocked + 0.75 * self.resting_value(self.ball + course * along, 0.35)
            }
            None => unblocked,
        }
    }

    /// For a ball that crosses a goal line after `distance`. The posts' edges are blurred, to
    /// smooth over the gaps between the samples.
    fn chance_of_goal(&self, plan: &Plan, course: Vec2<Field>, distance: f64) -> f64 {
        if plan.is_high_at(distance) {
            return 0.0;
        }
        let (crossing, blur) =
            ((self.ball + course * distance).y(), 0.3 * plan.spread() * distance);
        let [left, right] = [crossing, -crossing].map(|y| {
            let clearance = (self.pitch.goal_width / 2.0 - y) * course.x().abs() - POST_WIDTH;
            sigmoid(clearance / (blur + 0.01))
        });
        left * right
    }

    /// The distance along the course to the first robot in the way, if one is within `distance`.
    fn first_blocker(&self, plan: &Plan, course: Vec2<Field>, distance: f64) -> Option<f64> {
        let AttackParameters { tackling_width, blocking_width, .. } = *self.parameters;
        let blockers = self.opponents.iter().chain(&self.mates).filter_map(|robot| {
            let offset = robot.position - self.ball;
            let (along, aside) = (offset.dot(course), offset.dot(course.perpendicular()).abs());
            // A robot farther along has time to step into the way.
            let width = plan.kick.map_or(tackling_width, |_| blocking_width + 0.015 * along);
            ((0.0..distance).contains(&along) && aside < width && !plan.is_high_at(along))
                .then_some(along)
        });
        blockers.min_by(f64::total_cmp)
    }

    /// The value of a ball at rest that we reach first with probability `ours`.
    fn resting_value(&self, ball: Vec2<Field>, ours: f64) -> f64 {
        let threat = |ball: Vec2<Field>| {
            let to_goal = self.pitch.their_goal() - ball;
            let openness = 0.55 + 0.45 * to_goal.x().max(0.0) / to_goal.length().max(0.1);
            0.75 * openness * (-to_goal.length() / self.parameters.threat_range).exp()
        };
        // Possession changes often, so it counts for less than the ground that has been won.
        let ours = 0.5 + self.parameters.possession_weight * (ours - 0.5);
        ours * threat(ball) - self.caution * (1.0 - ours) * threat(-ball)
    }
}

/// Seconds until the first of the runners is at `place`.
fn arrival(runners: &[Runner], place: Vec2<Field>, speed: f64) -> f64 {
    let seconds = |runner: &Runner| runner.delay + runner.position.distance(place) / speed;
    runners.iter().map(seconds).fold(f64::INFINITY, f64::min)
}

/// Turns a lead into a probability.
fn sigmoid(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}
