//! On the ball: every kick and dribble in every direction is weighed by its likely outcome.
//!
//! Worth is in goals: 1 for scoring, and less for having the ball somewhere.

use std::f64::consts::TAU;

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2, wrap_angle};
use rabona_protocol::{Phase, Pitch};

use super::race::GETTING_UP;
use super::rules::{Rules, legal_place};
use crate::{Kick, Play, Player, Skills, World};

const DIRECTIONS: u32 = 36;
const WEIGHING_SECONDS: f64 = 0.2;
/// A kick's last steps, from this many metres, get so long without a change of plan.
const LINING_UP_DISTANCE: f64 = 0.4;
const LINING_UP_SECONDS: f64 = 1.0;
/// A nudge would spend a set play's one touch, so its last metres are slow, in m/s.
const CAREFUL_DISTANCE: f64 = 2.0;
const CAREFUL_SPEED: f64 = 0.8;
/// A plan gives way only to one that is worth this much more, and more still once at the ball.
const LOYALTY: f64 = 0.01;
const LOYALTY_AT_BALL: f64 = 0.04;
/// What a second of delay takes from the worth.
const DELAY_COST: f64 = 0.012;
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
/// A dribble into shooting range goes at about this speed in m/s, until the goal is within this share
/// of the longest kick. Each second of it takes so much from the worth.
const DRIBBLING_SPEED: f64 = 1.5;
const SURE_RANGE: f64 = 0.88;
const DRIBBLING_COST: f64 = 0.06;
/// An outcome is averaged over these: the error in spreads, the share of the distance, and a weight.
const SAMPLES: [(f64, f64, f64); 3] = [(0.0, 1.0, 0.4), (-1.3, 0.9, 0.3), (1.3, 0.9, 0.3)];
/// From the direction of the goal, in radians.
const WIDEST_DRIBBLE: f64 = 1.2;
/// No kick is truer than this, in radians: the ball and the feet are never just where they seem.
const LEAST_SPREAD: f64 = 0.04;
/// Half the width in which a robot stops a ball, and one who dribbles it, in metres.
const BLOCKING_WIDTH: f64 = 0.22;
const TACKLING_WIDTH: f64 = 0.45;
/// We play the ball from this far behind it. An opponent nearer than the second to that place keeps
/// us from it for so many seconds.
const STANCE_DISTANCE: f64 = 0.22;
const CROWDING_DISTANCE: f64 = 0.45;
const CROWDING_SECONDS: f64 = 3.0;
/// The server grants pass mode within these distances of the ball, in metres.
const PASS_REQUEST_DISTANCE: f64 = 0.5;
const PASS_OPPONENT_DISTANCE: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Plan {
    /// Without one, it is a dribble.
    kick: Option<Kick>,
    direction: f64,
}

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
        if play != Play::On && to_ball < CAREFUL_DISTANCE {
            skills.limit_speed(CAREFUL_SPEED);
        }
        let age = (world.now() - self.weighed_at).abs();
        let is_lining_up = self.plan.is_some_and(|plan| plan.kick.is_some())
            && to_ball < LINING_UP_DISTANCE
            && world.ball().velocity().length() < 0.1;
        let patience = if is_lining_up { LINING_UP_SECONDS } else { WEIGHING_SECONDS };
        if self.plan.is_none() || age > patience && !skills.is_kicking() {
            let kept = self.plan.filter(|_| age < 2.0 * LINING_UP_SECONDS);
            self.plan = Situation::new(world, skills, rules).best(skills, kept);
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

/// Pass mode keeps opponents off for a kick, and its scoring ban costs nothing far from the goal.
fn suits_pass_mode(world: &World, skills: &Skills) -> bool {
    let to_goal = world.ball().position().distance(world.pitch().their_goal());
    world.game().play() == Play::On
        && world.team_mates().any(Player::is_recent)
        && skills.kicks().all(|kick| to_goal > 0.85 * kick.distance())
}

fn wants_pass_mode(world: &World, skills: &Skills) -> bool {
    let ball = world.ball().position();
    let pressure = world
        .nearest_opponent(ball)
        .map_or(f64::INFINITY, |opponent| opponent.position.distance(ball));
    suits_pass_mode(world, skills)
        && world.pose().position.distance(ball) < PASS_REQUEST_DISTANCE
        && pressure < 2.5 * PASS_OPPONENT_DISTANCE
}

/// A robot, with the seconds until it can move.
type Runner = (Vec2<Field>, f64);

#[derive(Clone)]
struct Situation<'a> {
    pitch: &'a Pitch,
    here: Vec2<Field>,
    /// Ours, in m/s.
    speed: f64,
    ball: Vec2<Field>,
    mates: ArrayVec<Runner, 11>,
    opponents: ArrayVec<Runner, 11>,
    is_set_play: bool,
    may_score: bool,
    may_ask_for_room: bool,
    /// Whether we may play the ball again ourselves.
    may_follow: bool,
}

impl<'a> Situation<'a> {
    fn new(world: &'a World, skills: &Skills, rules: &Rules) -> Self {
        let runner =
            |player: &Player| (player.position, if player.is_down { GETTING_UP } else { 0.0 });
        let play = world.game().play();
        let mates: ArrayVec<_, 11> = world.team_mates_in(|_| true).map(runner).collect();
        Self {
            pitch: world.pitch(),
            here: world.pose().position,
            speed: skills.top_speed(),
            ball: world.pitch().clamp(world.interception(skills.top_speed()).position, 0.05),
            opponents: world.opponents_in(|_| true).map(runner).collect(),
            is_set_play: play != Play::On,
            may_ask_for_room: suits_pass_mode(world, skills),
            may_score: rules.may_score(play) || mates.is_empty() && play != Play::Ours(Phase::Pass),
            may_follow: matches!(play, Play::On | Play::Ours(Phase::Pass)) || mates.is_empty(),
            mates,
        }
    }

    fn shooting_directions(&self) -> [f64; 3] {
        let goal = self.pitch.their_goal() - self.ball;
        [0.0, -0.28, 0.28]
            .map(|share| (goal + Vec2::new(0.0, share * self.pitch.goal_width)).angle())
    }

    fn best(&self, skills: &Skills, kept: Option<Plan>) -> Option<Plan> {
        let all_round = (0..DIRECTIONS).map(|step| f64::from(step) * TAU / f64::from(DIRECTIONS));
        let directions = self.shooting_directions().into_iter().chain(all_round);
        // A set play's taker may touch the ball only once, and a dribble must win ground.
        let attack = (self.pitch.their_goal() - self.ball).angle();
        let is_allowed = |plan: &Plan| {
            plan.kick.is_some()
                || !self.is_set_play && wrap_angle(plan.direction - attack).abs() < WIDEST_DRIBBLE
        };
        let means = skills.kicks().map(Some).chain([None]);
        let plans = means
            .flat_map(|kick| directions.clone().map(move |direction| Plan { kick, direction }));
        let loyalty = if self.here.distance(self.ball) < 0.5 { LOYALTY_AT_BALL } else { LOYALTY };
        let weighed =
            kept.map(|plan| (plan, loyalty)).into_iter().chain(plans.map(|plan| (plan, 0.0)));
        let weighed = weighed
            .filter(|(plan, _)| is_allowed(plan))
            .map(|(plan, bonus)| (self.worth(&plan, skills) + bonus, plan));
        weighed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plan)| plan)
    }

    fn worth(&self, plan: &Plan, skills: &Skills) -> f64 {
        let way = self.ball - self.here;
        let orbit = wrap_angle(plan.direction - way.angle()).abs();
        let stance = self.ball - Vec2::from_angle(plan.direction) * STANCE_DISTANCE;
        let nearest = self.opponents.iter().map(|(position, _)| position.distance(stance));
        let crowding = (1.0 - nearest.fold(CROWDING_DISTANCE, f64::min) / CROWDING_DISTANCE).sqrt();
        let delay = ORBIT_SECONDS * orbit
            + CROWDING_SECONDS * crowding
            + if plan.kick.is_some() { KICK_SECONDS } else { 0.0 };
        let outcome = match plan.kick {
            Some(_) => self.likely_outcome(plan),
            None => self.likely_outcome(plan).max(self.shot_after_dribble(plan.direction, skills)),
        };
        // A race that is lost before we are there tells nothing between the plans.
        let lead = (arrival(&self.opponents, self.ball, PACE) - way.length() / self.speed).max(0.3);
        let gets_pass_mode =
            self.may_ask_for_room && plan.kick.is_some() && lead > PASS_OPPONENT_DISTANCE / PACE;
        let in_time =
            if self.is_set_play || gets_pass_mode { 1.0 } else { chance((lead - delay) / 0.6) };
        in_time * outcome + (1.0 - in_time) * self.contested(self.ball, 0.3) - DELAY_COST * delay
    }

    fn likely_outcome(&self, plan: &Plan) -> f64 {
        let spread = plan.kick.map_or(DRIBBLE_SPREAD, |kick| kick.spread().max(LEAST_SPREAD));
        let outcomes = SAMPLES.map(|(error, length, weight)| {
            weight * self.outcome(plan.kick, plan.direction + error * spread, length)
        });
        outcomes.iter().sum()
    }

    /// A few metres more may bring the goal into range, if nobody gets in the way.
    fn shot_after_dribble(&self, direction: f64, skills: &Skills) -> f64 {
        let longest = skills.kicks().max_by(|a, b| a.distance().total_cmp(&b.distance()));
        let range = longest.map_or(0.0, |kick| SURE_RANGE * kick.distance());
        let shortfall = self.ball.distance(self.pitch.their_goal()) - range;
        if shortfall < 0.0 {
            return f64::NEG_INFINITY;
        }
        let distance = shortfall + DRIBBLE_DISTANCE / 4.0;
        let ball = self.pitch.clamp(self.ball + Vec2::from_angle(direction) * distance, 0.0);
        let later = Self { ball, ..self.clone() };
        let shots = later.shooting_directions().map(|direction| Plan { kick: longest, direction });
        let shot = shots.iter().map(|shot| later.likely_outcome(shot)).fold(-1.0, f64::max);
        let seconds = distance / DRIBBLING_SPEED + KICK_SECONDS;
        let approach = self.here.distance(self.ball) / self.speed;
        let in_time = chance(arrival(&self.opponents, ball, PACE) - approach - seconds - 1.0);
        in_time * shot + (1.0 - in_time) * self.contested(ball, 0.3) - DRIBBLING_COST * seconds
    }

    /// The worth of a ball that goes in just this direction, over this share of its usual distance.
    fn outcome(&self, kick: Option<Kick>, direction: f64, length: f64) -> f64 {
        let course = Vec2::<Field>::from_angle(direction);
        let distance = kick.map_or(DRIBBLE_DISTANCE, |kick| kick.distance()) * length;
        let is_high = |along: f64| kick.is_some_and(|kick| kick.is_high_at(along));
        let to_line = |position: f64, speed: f64, size: f64| {
            (size / 2.0 - position * speed.signum()) / speed.abs()
        };
        let to_end = to_line(self.ball.x(), course.x(), self.pitch.length);
        let in_play =
            distance.min(to_end).min(to_line(self.ball.y(), course.y(), self.pitch.width));
        let end = self.ball + course * in_play;

        let unblocked = if in_play == to_end
            && end.y().abs() < self.pitch.goal_width / 2.0 - 0.1
            && !is_high(to_end)
        {
            match (course.x() > 0.0, self.may_score) {
                (true, true) => 1.0,
                (true, false) => -0.1,
                (false, _) => -1.0,
            }
        } else if in_play < distance {
            self.contested(end, 0.0) - 0.05
        } else {
            let own_run = if kick.is_some() { distance / self.speed } else { 0.5 };
            let ours = arrival(&self.mates, end, self.speed)
                .min(if self.may_follow { own_run } else { f64::INFINITY })
                .min(30.0);
            self.contested(end, chance(arrival(&self.opponents, end, PACE) - ours))
                - DELAY_COST * ours.min(arrival(&self.opponents, end, PACE)) / 2.0
        };
        let blockers = self.opponents.iter().chain(&self.mates).filter_map(|&(position, _)| {
            let (along, aside) = (
                (position - self.ball).dot(course),
                (position - self.ball).dot(course.perpendicular()).abs(),
            );
            // A robot farther along has time to step into the way.
            let is_in_the_way = (0.0..in_play).contains(&along)
                && aside
                    < if kick.is_some() { BLOCKING_WIDTH + 0.015 * along } else { TACKLING_WIDTH }
                && !is_high(along);
            is_in_the_way.then_some(along)
        });
        match blockers.min_by(f64::total_cmp) {
            Some(along) => {
                0.25 * unblocked + 0.75 * self.contested(self.ball + course * along, 0.35)
            }
            None => unblocked,
        }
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
