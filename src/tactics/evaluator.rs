//! Every kick and dribble in every direction, weighed by its likely outcome.
//!
//! Worth is in goals: 1 for scoring, and less for having the ball somewhere.

use std::f64::consts::TAU;

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, wrap_angle};
use rabona_protocol::{Phase, Pitch};

use super::race::GETTING_UP;
use super::rules::Rules;
use crate::skills::{Kick, Skills};
use crate::world::{Play, Player, World};

const DIRECTIONS: u32 = 36;
/// A plan gives way only to one that is worth this much more, and more still within the distance.
const LOYALTY: f64 = 0.015;
const LOYALTY_AT_BALL: f64 = 0.05;
const AT_BALL: f64 = 0.8;
/// What a second of delay takes from the worth.
const DELAY_COST: f64 = 0.015;
/// The share of an advantage in the race for the ball that comes to anything.
const POSSESSION_KEPT: f64 = 0.55;
/// How fast an opponent is taken to cover ground, in m/s.
const PACE: f64 = 1.0;
/// In seconds: for the last steps and the swing of a kick, and for each radian round the ball.
const KICK_SECONDS: f64 = 0.9;
const ORBIT_SECONDS: f64 = 0.5;
/// How far a dribble is judged ahead in metres, and how far it strays in radians.
const DRIBBLE_DISTANCE: f64 = 2.0;
const DRIBBLE_SPREAD: f64 = 0.2;
/// What its falls take from its worth.
const DRIBBLE_RISK: f64 = 0.02;
/// A dribble must win ground, or else take the ball from an opponent. In radians from the goal.
const WIDEST_DRIBBLE: f64 = 1.2;
const WIDEST_TACKLE: f64 = 2.0;
/// A dribble into shooting range goes at about this speed in m/s, until the goal is within this
/// share of the longest kick. Each second of it takes so much from the worth.
const DRIBBLING_SPEED: f64 = 1.5;
const SURE_RANGE: f64 = 0.92;
const DRIBBLING_COST: f64 = 0.06;
/// An outcome is averaged over these: the error in spreads, the share of the distance, and a weight.
const SAMPLES: [(f64, f64, f64); 3] = [(0.0, 1.0, 0.4), (-1.3, 0.9, 0.3), (1.3, 0.9, 0.3)];
/// No kick is truer than this, in radians: the ball and the feet are never just where they seem.
const LEAST_SPREAD: f64 = 0.04;
/// Half the width in which a post or a robot stops a ball, or a robot one who dribbles. In metres.
const POST_WIDTH: f64 = 0.07;
const BLOCKING_WIDTH: f64 = 0.22;
const TACKLING_WIDTH: f64 = 0.45;
/// We play the ball from this far behind it. An opponent nearer than the second to that place keeps
/// us from it for up to so many seconds, and so does a post.
const STANCE_DISTANCE: f64 = 0.22;
const CROWDING_DISTANCE: f64 = 0.45;
const CROWDING_SECONDS: f64 = 3.0;
/// With so little left of a set play, there is no time to line a kick up.
const LAST_RESORT_SECONDS: f64 = 3.5;
/// The server grants pass mode while no opponent is nearer to the ball, in metres.
pub const PASS_OPPONENT_DISTANCE: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// Without one, it is a dribble.
    pub kick: Option<Kick>,
    pub direction: f64,
}

impl Plan {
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

/// A robot, with the seconds until it can move.
type Runner = (Vec2<Field>, f64);

#[derive(Clone)]
pub struct ActionEvaluator<'a> {
    pitch: &'a Pitch,
    skills: &'a Skills,
    here: Vec2<Field>,
    /// Ours, in m/s.
    speed: f64,
    ball: Vec2<Field>,
    mates: ArrayVec<Runner, 11>,
    opponents: ArrayVec<Runner, 11>,
    is_set_play: bool,
    /// Until a set play is lost.
    seconds_left: f64,
    may_score: bool,
    may_ask_for_room: bool,
    /// Whether we may play the ball again ourselves.
    may_follow: bool,
}

impl<'a> ActionEvaluator<'a> {
    pub fn new(world: &'a World, skills: &'a Skills, rules: &Rules) -> Self {
        let runner =
            |player: &Player| (player.position, if player.is_down { GETTING_UP } else { 0.0 });
        let play = world.game().play();
        let mates: ArrayVec<_, 11> = world.team_mates_in(|_| true).map(runner).collect();
        Self {
            pitch: world.pitch(),
            skills,
            here: world.pose().position,
            speed: skills.top_speed(),
            ball: world.pitch().clamp(world.interception(skills.top_speed()).position, 0.05),
            opponents: world.opponents_in(|_| true).map(runner).collect(),
            is_set_play: play != Play::On,
            seconds_left: rules.seconds_left(),
            may_ask_for_room: suits_pass_mode(world, skills),
            may_score: rules.may_score(play) || mates.is_empty() && play != Play::Ours(Phase::Pass),
            may_follow: matches!(play, Play::On | Play::Ours(Phase::Pass)) || mates.is_empty(),
            mates,
        }
    }

    pub fn best(&self, kept: Option<Plan>) -> Option<Plan> {
        let all_round = (0..DIRECTIONS).map(|step| f64::from(step) * TAU / f64::from(DIRECTIONS));
        let directions = self.shooting_directions().into_iter().chain(all_round);
        let means = self.skills.kicks().map(Some).chain([None]);
        let plans = means
            .flat_map(|kick| directions.clone().map(move |direction| Plan { kick, direction }));
        let loyalty =
            if self.here.distance(self.ball) < AT_BALL { LOYALTY_AT_BALL } else { LOYALTY };
        let weighed =
            kept.map(|plan| (plan, loyalty)).into_iter().chain(plans.map(|plan| (plan, 0.0)));
        let weighed = weighed
            .filter(|(plan, _)| self.allows(plan))
            .map(|(plan, bonus)| (self.worth(&plan) + bonus, plan));
        weighed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plan)| plan)
    }

    fn shooting_directions(&self) -> [f64; 5] {
        let goal = self.pitch.their_goal() - self.ball;
        [0.0, -0.17, 0.17, -0.33, 0.33]
            .map(|share| (goal + Vec2::new(0.0, share * self.pitch.goal_width)).angle())
    }

    /// A set play's taker may touch the ball only once, so it runs into it only as a last resort.
    fn allows(&self, plan: &Plan) -> bool {
        if self.seconds_left < LAST_RESORT_SECONDS {
            return plan.kick.is_none();
        }
        let is_too_wide = || {
            let attack = (self.pitch.their_goal() - self.ball).angle();
            let is_tackle = arrival(&self.opponents, self.ball, PACE) < AT_BALL / PACE;
            wrap_angle(plan.direction - attack).abs()
                > if is_tackle { WIDEST_TACKLE } else { WIDEST_DRIBBLE }
        };
        plan.kick.is_some() || !self.is_set_play && !is_too_wide()
    }

    fn worth(&self, plan: &Plan) -> f64 {
        let delay = self.delay(plan);
        let outcome = match plan.kick {
            Some(_) => self.likely_outcome(plan),
            None => {
                self.likely_outcome(plan).max(self.shot_after_dribble(plan.direction))
                    - DRIBBLE_RISK
            }
        };
        // A race that is lost before we are there tells nothing between the plans.
        let lead = (arrival(&self.opponents, self.ball, PACE) - self.approach()).max(0.3);
        let gets_pass_mode =
            self.may_ask_for_room && plan.kick.is_some() && lead > PASS_OPPONENT_DISTANCE / PACE;
        let in_time = match self.is_set_play || gets_pass_mode {
            true => chance(self.seconds_left - LAST_RESORT_SECONDS - self.approach() - delay),
            false => chance((lead - delay) / 0.6),
        };
        in_time * outcome + (1.0 - in_time) * self.contested(self.ball, 0.3) - DELAY_COST * delay
    }

    /// Seconds until we are at the ball.
    fn approach(&self) -> f64 {
        self.here.distance(self.ball) / self.speed
    }

    /// Seconds from then until the ball is on its way.
    fn delay(&self, plan: &Plan) -> f64 {
        let orbit = wrap_angle(plan.direction - (self.ball - self.here).angle()).abs();
        let stance = self.ball - Vec2::from_angle(plan.direction) * STANCE_DISTANCE;
        let post = Vec2::<Field>::new(self.pitch.length, self.pitch.goal_width) / 2.0;
        let to_post = post.distance(Vec2::new(stance.x().abs(), stance.y().abs()));
        let opponents = self.opponents.iter().map(|(position, _)| position.distance(stance));
        let gaps = opponents.chain([to_post + BLOCKING_WIDTH - POST_WIDTH]);
        let crowding = (1.0 - gaps.fold(CROWDING_DISTANCE, f64::min) / CROWDING_DISTANCE).sqrt();
        ORBIT_SECONDS * orbit
            + CROWDING_SECONDS * crowding
            + if plan.kick.is_some() { KICK_SECONDS } else { 0.0 }
    }

    fn likely_outcome(&self, plan: &Plan) -> f64 {
        let outcomes = SAMPLES.map(|(error, length, weight)| {
            let course = Vec2::from_angle(plan.direction + error * plan.spread());
            weight * self.outcome(plan, course, length)
        });
        outcomes.iter().sum()
    }

    /// A few metres more may bring the goal into range, if nobody gets in the way.
    fn shot_after_dribble(&self, direction: f64) -> f64 {
        let longest = self.skills.kicks().max_by(|a, b| a.distance().total_cmp(&b.distance()));
        let range = longest.map_or(0.0, |kick| SURE_RANGE * kick.distance());
        let shortfall = self.ball.distance(self.pitch.their_goal()) - range;
        let gain = (direction - (self.pitch.their_goal() - self.ball).angle()).cos();
        if shortfall < 0.0 || gain <= 0.0 {
            return f64::NEG_INFINITY;
        }
        let distance = (shortfall + DRIBBLE_DISTANCE / 2.0) / gain;
        let ball = self.pitch.clamp(self.ball + Vec2::from_angle(direction) * distance, 0.0);
        let later = Self { ball, ..self.clone() };
        let shots = later.shooting_directions().map(|direction| Plan { kick: longest, direction });
        let shot = shots.iter().map(|shot| later.likely_outcome(shot)).fold(-1.0, f64::max);
        let seconds = distance / DRIBBLING_SPEED + KICK_SECONDS;
        let in_time =
            chance(arrival(&self.opponents, ball, PACE) - self.approach() - seconds - 1.0);
        in_time * shot + (1.0 - in_time) * self.contested(ball, 0.3) - DRIBBLING_COST * seconds
    }

    /// The worth of a ball that goes along just this course, over this share of its usual distance.
    fn outcome(&self, plan: &Plan, course: Vec2<Field>, length: f64) -> f64 {
        let distance = plan.kick.map_or(DRIBBLE_DISTANCE, |kick| kick.distance()) * length;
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
                (true, true) => 1.0,
                (true, false) => -0.1,
                (false, _) => -1.0,
            };
            scores * goal + (1.0 - scores) * (self.contested(end, 0.0) - 0.08)
        } else {
            let own_run = if plan.kick.is_some() { distance / self.speed } else { 0.5 };
            let ours = arrival(&self.mates, end, self.speed)
                .min(if self.may_follow { own_run } else { f64::INFINITY })
                .min(30.0);
            let theirs = arrival(&self.opponents, end, PACE);
            self.contested(end, chance(theirs - ours)) - DELAY_COST * ours.min(theirs)
        };
        match self.blocked_after(plan, course, in_play) {
            Some(along) => {
                0.25 * unblocked + 0.75 * self.contested(self.ball + course * along, 0.35)
            }
            None => unblocked,
        }
    }

    /// Of a ball that crosses a goal line after so many metres. It fills the gaps between the samples.
    fn chance_of_goal(&self, plan: &Plan, course: Vec2<Field>, distance: f64) -> f64 {
        let (crossing, blur) =
            ((self.ball + course * distance).y(), 0.3 * plan.spread() * distance);
        let [left, right] = [crossing, -crossing].map(|y| {
            let clearance = (self.pitch.goal_width / 2.0 - y) * course.x().abs() - POST_WIDTH;
            chance(clearance / (blur + 0.01))
        });
        if plan.is_high_at(distance) { 0.0 } else { left * right }
    }

    /// After how many metres the first robot is in the way, if one is within the distance.
    fn blocked_after(&self, plan: &Plan, course: Vec2<Field>, distance: f64) -> Option<f64> {
        let blockers = self.opponents.iter().chain(&self.mates).filter_map(|&(position, _)| {
            let offset = position - self.ball;
            let (along, aside) = (offset.dot(course), offset.dot(course.perpendicular()).abs());
            // A robot farther along has time to step into the way.
            let width = plan.kick.map_or(TACKLING_WIDTH, |_| BLOCKING_WIDTH + 0.015 * along);
            ((0.0..distance).contains(&along) && aside < width && !plan.is_high_at(along))
                .then_some(along)
        });
        blockers.min_by(f64::total_cmp)
    }

    /// The worth of a ball at rest that we win with this probability.
    fn contested(&self, ball: Vec2<Field>, ours: f64) -> f64 {
        let threat = |ball: Vec2<Field>| {
            let to_goal = self.pitch.their_goal() - ball;
            let openness = 0.55 + 0.45 * to_goal.x().max(0.0) / to_goal.length().max(0.1);
            0.75 * openness * (-to_goal.length() / 14.0).exp()
        };
        // Possession seldom lasts, but ground that has been won does.
        let ours = 0.5 + POSSESSION_KEPT * (ours - 0.5);
        ours * threat(ball) - (1.0 - ours) * threat(-ball)
    }
}

/// Seconds until the first of them is there.
fn arrival(runners: &[Runner], place: Vec2<Field>, speed: f64) -> f64 {
    runners
        .iter()
        .map(|&(position, delay)| delay + position.distance(place) / speed)
        .fold(f64::INFINITY, f64::min)
}

/// A smooth step from 0 to 1.
fn chance(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}
