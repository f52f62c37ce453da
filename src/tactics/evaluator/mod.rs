//! Evaluates every kick and the dribble in every direction by its expected outcome.
//!
//! Values are in goals: 1 for scoring, -1 for conceding, and in between for a ball at rest.

mod learned;

use std::f64::consts::TAU;

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, wrap_angle};
use rabona_protocol::{Phase, Pitch};

use super::model::sigmoid;
use super::opponents::OpponentEstimate;
use super::parameters::{AttackParameters, TacticsParameters};
use super::rules::Restrictions;
use super::shoot_out::is_our_penalty;
use super::values::{Survey, Values};
use crate::soccer::{Kick, Play, Player, Reach, Runners, Skills, WeighedOptions, World};

/// Evenly spaced directions, besides those at the goal.
const DIRECTIONS: u32 = 36;
/// Where those aim, as shares of the goal's width from its middle.
const AIMS: [f64; 5] = [0.0, -0.17, 0.17, -0.33, 0.33];
/// The plans with one kick, or with the dribble.
const CANDIDATES: usize = DIRECTIONS as usize + AIMS.len();
/// A dribble is evaluated like a kick of this spread, in radians.
const DRIBBLE_SPREAD: f64 = 0.2;
/// No kick has a smaller spread, as the ball's position is never known exactly. In radians.
const LEAST_SPREAD: f64 = 0.04;
/// A ball that would be out is taken to be played this far inside the lines, in metres.
const LINE_MARGIN: f64 = 0.05;
/// A ball hits a post whose centre is this many of its own radii away.
const POST_RADII: f64 = 5.0 / 3.0;
/// A post's edge is blurred by this share of a kick's sideways error, and by this many metres.
const POST_BLUR_SHARE: f64 = 0.3;
const LEAST_POST_BLUR: f64 = 0.01;
/// A ball that crosses a goal line this many blurs outside a post has no chance of a goal.
const HOPELESS_BLURS: f64 = 20.0;
/// Opponents with short kicks can still dribble, so they are a threat from this share of our range.
const LEAST_REACH: f64 = 0.7;
/// After a dribble's touch, we are at the ball again in this time, in seconds.
const DRIBBLE_FOLLOW_SECONDS: f64 = 0.5;
/// A shot after a dribble needs this lead over the opponents for an even chance, in seconds.
const DRIBBLE_SHOT_LEAD: f64 = 1.0;
/// A race that nobody of ours can run takes this long, in seconds.
const LONGEST_RACE_SECONDS: f64 = 30.0;
/// The unit of all values.
const GOAL_VALUE: f64 = 1.0;
/// The value of a goal that the referee turns into their goal kick.
const DISALLOWED_GOAL_VALUE: f64 = -0.1;
/// In a shoot-out nothing but the goal counts, so it outweighs all other values.
const PENALTY_VALUE: f64 = 10.0;

/// An outcome is averaged over the intended path, and one to either side that is off by this many
/// spreads and has this share of the length. Each of those two has this weight.
const SAMPLE_ERROR: f64 = 1.3;
const SAMPLE_LENGTH: f64 = 0.9;
const SAMPLE_WEIGHT: f64 = 0.3;
/// No sample is taken to be farther off than this, in radians, as its tangent must be finite.
const WIDEST_SAMPLE: f64 = 1.5;
/// Where a kick rises above the crossbar and drops below it varies by this share of the distance,
/// and by at least this many metres.
const HEIGHT_BLUR: f64 = 0.035;
const LEAST_HEIGHT_BLUR: f64 = 0.035;
/// Some kicks rise above the crossbar although most of their kind do not: this share of those that
/// have `RISING_LENGTH_SHARE` of the length of a high one, in the first half of their way.
const RISING_SHARE: f64 = 0.05;
const RISING_LENGTH_SHARE: f64 = 0.75;
/// The time constant with which a kicked ball nears the end of its path, so that a harder shot arrives sooner.
const BALL_SLOWING_SECONDS: f64 = 1.3;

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

/// The probability that a kicked ball is below the crossbar after `distance` metres.
fn chance_under_bar(kick: Kick, distance: f64) -> f64 {
    let (high, blur) = (kick.high_stretch(), (HEIGHT_BLUR * distance).max(LEAST_HEIGHT_BLUR));
    if high.is_empty() {
        return 1.0;
    }
    1.0 - sigmoid((distance - high.start) / blur) * sigmoid((high.end - distance) / blur)
}

/// Pass mode keeps opponents off for a kick, and its scoring ban costs nothing far from the goal.
pub fn suits_pass_mode(world: &World, skills: &Skills) -> bool {
    let to_goal = world.ball().position().distance(world.pitch().their_goal());
    world.game().play() == Play::On
        && world.team_mates().any(Player::is_recent)
        && skills.kicks().all(|kick| to_goal > kick.distance())
}

/// The distances that follow from the pitch and the robot, in metres.
#[derive(Clone, Copy)]
struct Distances {
    /// A dribble is evaluated like a kick of this length.
    dribble: f64,
    /// A kick that loses more ground is not evaluated.
    longest_back_pass: f64,
    /// An opponent that was last seen this near to its goal keeps it, and a shot that it has
    /// stopped comes to rest this far out.
    goal_mouth: f64,
    /// A ball this near to a post's centre hits it.
    post: f64,
    /// A player this near is at the ball.
    at_ball: f64,
}

impl Distances {
    fn new(pitch: &Pitch, reach: &Reach) -> Self {
        Self {
            dribble: pitch.length / 15.0,
            longest_back_pass: pitch.length / 6.0,
            goal_mouth: pitch.length / 10.0,
            post: POST_RADII * pitch.ball_radius,
            at_ball: 2.0 * reach.line_up,
        }
    }
}

/// What rates plans besides the hand-written values.
pub struct Learned<'a> {
    pub values: &'a Values,
    pub survey: Survey,
    /// The team's parameters with the shipped numbers for the hand-written values, if it has others.
    pub neutral: Option<&'a TacticsParameters>,
    /// Of the draw in training, in goals.
    pub temperature: Option<f64>,
}

/// What all plans in one direction share.
struct Direction {
    angle: f64,
    course: Vec2<Field>,
    /// Seconds from our arrival at the ball until we stand behind it.
    delay: f64,
    /// From 0 to 1, as an opponent or a post is where we must stand.
    crowding: f64,
    /// The offsets from the ball of the robots that any plan in this direction may hit.
    blockers: ArrayVec<Vec2<Field>, 22>,
}

/// What all plans share.
struct Situation {
    /// The direction from the ball to their goal.
    attack: f64,
    widest_dribble: f64,
    /// Seconds until we are at the ball.
    approach: f64,
    /// Seconds by which we are there before the opponents.
    lead: f64,
    /// The value of the ball if an opponent reaches it before we have played it.
    value_if_late: f64,
}

#[derive(Clone)]
pub struct ActionEvaluator<'a> {
    pitch: &'a Pitch,
    reach: &'a Reach,
    distances: Distances,
    skills: &'a Skills,
    tactics: &'a TacticsParameters,
    /// The opponents' speed in m/s, and their kicks' length as a share of ours.
    their_speed: f64,
    their_reach: f64,
    /// The opponent that is nearest to their goal, if it is in its mouth.
    keeper: Option<&'a Player>,
    goal_value: f64,
    here: Vec2<Field>,
    /// Ours, in m/s.
    speed: f64,
    longest_kick: Option<Kick>,
    /// Where we will reach it.
    ball: Vec2<Field>,
    /// The direction in which we come to the ball.
    bearing: f64,
    mates: Runners,
    opponents: Runners,
    /// The tangent of the largest angle between a plan's direction and one of its samples.
    widest_error: f64,
    is_set_play: bool,
    /// Time left in a set play for lining up a kick.
    seconds_to_kick: f64,
    may_score: bool,
    /// The radius that opponents must be outside of, if we would ask for pass mode.
    pass_circle: Option<f64>,
    /// Whether we may play the ball again ourselves.
    may_follow: bool,
}

impl<'a> ActionEvaluator<'a> {
    pub fn new(
        world: &'a World,
        skills: &'a Skills,
        restrictions: &Restrictions,
        opponents: &OpponentEstimate,
        parameters: &'a TacticsParameters,
    ) -> Self {
        let (play, speed) = (world.game().play(), skills.top_speed());
        let distances = Distances::new(world.pitch(), world.reach());
        let is_alone = !world.team_mates().any(Player::is_recent);
        let ball = world.pitch().clamp(world.interception(speed).position, LINE_MARGIN);
        let widest_spread = skills.kicks().map(Kick::spread).fold(DRIBBLE_SPREAD, f64::max);
        let (is_penalty, restart) = (is_our_penalty(world), &parameters.restart);
        let (attack, goal) = (&parameters.attack, world.pitch().their_goal());
        let longest_kick = skills.kicks().max_by(|a, b| a.distance().total_cmp(&b.distance()));
        let range = longest_kick.map_or(distances.dribble, Kick::distance);
        let runner = |player: &Player| (player.position, player.is_down);
        let their_speed = attack.opponent_speed.max(attack.observed_speed_share * opponents.speed);
        let pass_mode = world.rules().pass_mode.filter(|_| suits_pass_mode(world, skills));
        Self {
            pitch: world.pitch(),
            reach: world.reach(),
            distances,
            skills,
            tactics: parameters,
            their_speed,
            their_reach: (opponents.kick_range / range).clamp(LEAST_REACH, 1.0),
            keeper: world
                .opponents()
                .filter(|it| it.position.distance(goal) < distances.goal_mouth)
                .min_by(|a, b| a.position.distance(goal).total_cmp(&b.position.distance(goal))),
            goal_value: if is_penalty {
                PENALTY_VALUE
            } else {
                GOAL_VALUE + parameters.style.shot_bonus
            },
            here: world.pose().position,
            speed,
            longest_kick,
            ball,
            bearing: (ball - world.pose().position).angle(),
            mates: Runners::new(
                world.team_mates_in(|_| true).map(runner),
                parameters.arrival(speed),
            ),
            opponents: Runners::new(
                world.opponents_in(|_| true).map(runner),
                parameters.arrival(their_speed),
            ),
            widest_error: (SAMPLE_ERROR * widest_spread).min(WIDEST_SAMPLE).tan(),
            is_set_play: play != Play::On,
            seconds_to_kick: match is_penalty {
                true => f64::INFINITY,
                false => restrictions.seconds_left(world) - restart.last_resort_seconds,
            },
            pass_circle: pass_mode.map(|it| it.radius),
            may_score: is_penalty
                || restrictions.may_score(world, ball)
                || is_alone && play != Play::Ours(Phase::Pass),
            may_follow: matches!(play, Play::On | Play::Ours(Phase::Pass)) || is_alone,
        }
    }

    /// The same situation for a team with other parameters.
    fn with_tactics<'b>(&self, tactics: &'b TacticsParameters) -> ActionEvaluator<'b>
    where
        'a: 'b,
    {
        let goal_value = self.goal_value + tactics.style.shot_bonus - self.tactics.style.shot_bonus;
        ActionEvaluator { tactics, goal_value, ..self.clone() }
    }

    pub fn survey(&self, world: &World) -> Survey {
        Survey::of(world, self.ball, self.may_follow)
    }

    /// The best plan, which is `current` unless another is clearly better, and for the viewer the
    /// best direction of each kick and of the dribble.
    pub fn choose(
        &self,
        current: Option<Plan>,
        learned: Option<&Learned<'_>>,
    ) -> (Option<Plan>, WeighedOptions) {
        let situation = self.situation();
        let best_of = |kick, directions: &[Direction]| {
            let plans = directions.iter().map(|it| (Plan { kick, direction: it.angle }, it));
            let plans = plans.filter(|(plan, it)| self.allows(plan, it, &situation));
            let rated = plans.map(|(plan, it)| (self.value(&plan, it, &situation), plan, it));
            match learned {
                Some(learned) => {
                    self.best_learned(learned, &mut ArrayVec::<_, CANDIDATES>::from_iter(rated))
                }
                None => {
                    rated.map(|(value, plan, _)| (value, plan)).max_by(|a, b| a.0.total_cmp(&b.0))
                }
            }
        };
        let all_round = (0..DIRECTIONS).map(|step| f64::from(step) * TAU / f64::from(DIRECTIONS));
        let angles = self.shooting_directions().into_iter().chain(all_round);
        let directions: ArrayVec<_, CANDIDATES> =
            angles.map(|angle| self.direction(angle)).collect();
        let best_of_each = self
            .skills
            .kicks()
            .map(Some)
            .chain([None])
            .filter_map(|kick| best_of(kick, &directions));
        let hysteresis = match self.here.distance(self.ball) < self.distances.at_ball {
            true => self.tactics.attack.hysteresis_at_ball,
            false => self.tactics.attack.hysteresis,
        };
        let current =
            current.and_then(|plan| best_of(plan.kick, &[self.direction(plan.direction)]));
        let current = current.map(|(value, plan)| (value + hysteresis, plan));
        let mut options = WeighedOptions::default();
        let candidates = current.into_iter().chain(best_of_each);
        let best = candidates
            .inspect(|(value, plan)| self.describe(plan, *value, &mut options))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        (best.map(|(_, plan)| plan), options)
    }

    fn describe(&self, plan: &Plan, value: f64, options: &mut WeighedOptions) {
        let course = Vec2::from_angle(plan.direction);
        let (target, goal) = (self.ball + course * self.length(plan), self.pitch.their_goal());
        let crossing = self.ball + course * ((goal.x() - self.ball.x()) / course.x());
        let is_shot = target.x() > goal.x() && crossing.y().abs() < self.pitch.goal_width / 2.0;
        let (label, target) = match plan.kick {
            None => ("dribble", target),
            Some(_) if is_shot => ("shot", crossing),
            Some(_) if self.mates.arrival(target) < self.own_run(self.length(plan)) => {
                ("pass", target)
            }
            Some(_) => ("kick", target),
        };
        options.add(label, target, value);
    }

    fn shooting_directions(&self) -> [f64; AIMS.len()] {
        let goal = self.pitch.their_goal() - self.ball;
        AIMS.map(|share| (goal + Vec2::new(0.0, share * self.pitch.goal_width)).angle())
    }

    fn situation(&self) -> Situation {
        let AttackParameters { widest_tackle, widest_dribble, least_lead, late_chance, .. } =
            self.tactics.attack;
        let (approach, theirs) =
            (self.own_run(self.here.distance(self.ball)), self.opponents.arrival(self.ball));
        let is_tackle = theirs < self.their_run(self.distances.at_ball);
        Situation {
            attack: (self.pitch.their_goal() - self.ball).angle(),
            widest_dribble: if is_tackle { widest_tackle } else { widest_dribble },
            approach,
            lead: (theirs - approach).max(least_lead),
            value_if_late: self.resting_value(self.ball, late_chance),
        }
    }

    fn direction(&self, angle: f64) -> Direction {
        let AttackParameters {
            blocking_width,
            blocking_growth,
            tackling_width,
            orbit_seconds,
            crowding_seconds,
            ..
        } = self.tactics.attack;
        let course = Vec2::from_angle(angle);
        let stance = self.ball - course * self.reach.stance;
        let post = Vec2::<Field>::new(self.pitch.length, self.pitch.goal_width) / 2.0;
        let to_post = post.distance(Vec2::new(stance.x().abs(), stance.y().abs()));
        let gap =
            self.opponents.distance(stance).min(to_post + blocking_width - self.distances.post);
        let crowding = (1.0 - gap / self.reach.clearance).max(0.0).sqrt();
        let orbit = wrap_angle(angle - self.bearing).abs();

        // A generous cone round the direction, which holds the paths of all samples.
        let slope = self.widest_error + 2.0 * blocking_growth;
        let width = blocking_width.max(tackling_width) * (1.0 + 2.0 * slope);
        let robots = self.opponents.positions().chain(self.mates.positions());
        let blockers = robots.map(|robot| robot - self.ball).filter(|offset| {
            offset.dot(course.perpendicular()).abs() < width + slope * offset.dot(course)
        });
        let delay = orbit_seconds * orbit + crowding_seconds * crowding;
        Direction { angle, course, delay, crowding, blockers: blockers.collect() }
    }

    /// A set play's taker may touch the ball only once, so it dribbles only as a last resort.
    fn allows(&self, plan: &Plan, direction: &Direction, situation: &Situation) -> bool {
        if self.seconds_to_kick < 0.0 {
            return plan.kick.is_none();
        }
        match plan.kick {
            Some(kick) => {
                direction.course.x() * kick.distance() > -self.distances.longest_back_pass
            }
            None => {
                let angle = wrap_angle(plan.direction - situation.attack).abs();
                !self.is_set_play && angle <= situation.widest_dribble
            }
        }
    }

    fn value(&self, plan: &Plan, direction: &Direction, situation: &Situation) -> f64 {
        let Situation { approach, lead, value_if_late, .. } = *situation;
        let expected = self.expected_outcome(plan, direction);
        let (outcome, delay) = match plan.kick {
            Some(_) => (expected, direction.delay + self.tactics.attack.kick_seconds),
            None => {
                let best = self.or_shot_after_dribble(expected, direction, situation);
                (best - self.tactics.attack.dribble_risk, direction.delay)
            }
        };
        let gets_pass_mode = plan.kick.is_some()
            && self.pass_circle.is_some_and(|radius| lead > self.their_run(radius));
        let in_time = match self.is_set_play || gets_pass_mode {
            true => sigmoid(self.seconds_to_kick - approach - delay),
            false => sigmoid((lead - delay) / self.tactics.attack.lead_spread),
        };
        in_time * outcome + (1.0 - in_time) * value_if_late - self.tactics.attack.delay_cost * delay
    }

    /// How far a plan moves the ball.
    fn length(&self, plan: &Plan) -> f64 {
        plan.kick.map_or(self.distances.dribble, Kick::distance)
    }

    /// The seconds in which we cover a distance.
    fn own_run(&self, distance: f64) -> f64 {
        self.tactics.arrival(self.speed).seconds(distance, false)
    }

    fn their_run(&self, distance: f64) -> f64 {
        self.tactics.arrival(self.their_speed).seconds(distance, false)
    }

    fn expected_outcome(&self, plan: &Plan, direction: &Direction) -> f64 {
        let (course, error) =
            (direction.course, Vec2::<Field>::from_angle(SAMPLE_ERROR * plan.spread()));
        let (along, aside) = (course * error.x(), course.perpendicular() * error.y());
        let outcome = |course, length: f64| {
            self.outcome(plan, course, self.length(plan) * length, &direction.blockers)
        };
        let off_course =
            outcome(along - aside, SAMPLE_LENGTH) + outcome(along + aside, SAMPLE_LENGTH);
        (1.0 - 2.0 * SAMPLE_WEIGHT) * outcome(course, 1.0) + SAMPLE_WEIGHT * off_course
    }

    /// The value of dribbling until the goal is in range and then shooting, or `other` if that is more.
    fn or_shot_after_dribble(
        &self,
        other: f64,
        direction: &Direction,
        situation: &Situation,
    ) -> f64 {
        let AttackParameters { shooting_range, dribble_speed, dribble_cost, kick_seconds, .. } =
            self.tactics.attack;
        let (kick, to_goal) = (self.longest_kick, self.pitch.their_goal() - self.ball);
        let shortfall =
            to_goal.length() - kick.map_or(0.0, |kick| shooting_range * kick.distance());
        let gain = direction.course.dot(to_goal.with_length(1.0));
        if shortfall < 0.0 || gain <= 0.0 {
            return other;
        }
        let distance = (shortfall + self.distances.dribble / 2.0) / gain;
        let ball = self.pitch.clamp(self.ball + direction.course * distance, 0.0);

        let seconds = distance / dribble_speed + kick_seconds;
        let in_time = sigmoid(
            self.opponents.arrival(ball) - situation.approach - seconds - DRIBBLE_SHOT_LEAD,
        );
        let value_if_late = self.resting_value(ball, self.tactics.attack.late_chance);
        let value_with =
            |shot| in_time * shot + (1.0 - in_time) * value_if_late - dribble_cost * seconds;
        // The shots are costly to evaluate, and mostly even a sure goal would come too late.
        if value_with(GOAL_VALUE.max(self.tactics.model.threat_peak)) < other {
            return other;
        }
        let later = Self { ball, goal_value: GOAL_VALUE, ..self.clone() };
        let shots = later.shooting_directions().map(|angle| {
            later.expected_outcome(&Plan { kick, direction: angle }, &later.direction(angle))
        });
        other.max(value_with(shots.into_iter().fold(-GOAL_VALUE, f64::max)))
    }

    /// The value of a ball that enters a goal at `end`, after `to_end` of the `distance` that it would roll.
    fn value_in_goal(&self, end: Vec2<Field>, to_end: f64, distance: f64) -> f64 {
        match (end.x() > 0.0, self.may_score) {
            (true, true) => {
                let delay = -BALL_SLOWING_SECONDS * (1.0 - to_end / distance).ln();
                self.shot_value(to_end, delay, end) - self.tactics.attack.delay_cost * delay
            }
            (true, false) => DISALLOWED_GOAL_VALUE,
            (false, _) => -GOAL_VALUE,
        }
    }

    /// How far it is along a course to a goal line, and how much of `distance` is on the pitch.
    fn way_in_play(&self, course: Vec2<Field>, distance: f64) -> (f64, f64) {
        let to_line = |position: f64, speed: f64, size: f64| {
            (size / 2.0 - position * speed.signum()) / speed.abs()
        };
        let to_end = to_line(self.ball.x(), course.x(), self.pitch.length);
        (to_end, distance.min(to_end).min(to_line(self.ball.y(), course.y(), self.pitch.width)))
    }

    /// The value of a ball that goes exactly this far along the unit vector `course`.
    fn outcome(
        &self,
        plan: &Plan,
        course: Vec2<Field>,
        distance: f64,
        blockers: &[Vec2<Field>],
    ) -> f64 {
        let (to_end, in_play) = self.way_in_play(course, distance);
        let end = self.ball + course * in_play;

        let unblocked = if in_play < distance {
            let scores = match in_play == to_end {
                true => self.chance_of_goal(plan, course, to_end) * self.sureness(plan, to_end),
                false => 0.0,
            };
            let goal = if scores > 0.0 { self.value_in_goal(end, to_end, distance) } else { 0.0 };
            let out = self.resting_value(end, 0.0) - self.tactics.attack.out_of_play_cost;
            scores * goal + (1.0 - scores) * out
        } else {
            self.race_value(plan, course, distance)
        };
        match self.first_blocker(plan, course, in_play, blockers) {
            Some(along) => {
                let AttackParameters { block_chance, blocked_ball_chance, .. } =
                    self.tactics.attack;
                let blocked = self.resting_value(self.ball + course * along, blocked_ball_chance);
                (1.0 - block_chance) * unblocked + block_chance * blocked
            }
            None => unblocked,
        }
    }

    /// What counts against a hard kick at an open goal. Past a keeper, its speed makes up for that.
    fn sureness(&self, plan: &Plan, to_goal: f64) -> f64 {
        let length = plan.kick.map_or(0.0, Kick::distance);
        let is_alike = |other: Kick| {
            !other.high_stretch().is_empty() && length > RISING_LENGTH_SHARE * other.distance()
        };
        let may_rise =
            self.keeper.is_none() && to_goal < length / 2.0 && self.skills.kicks().any(is_alike);
        if may_rise { 1.0 - RISING_SHARE } else { 1.0 }
    }

    /// The value of a shot on target, which enters the goal at `entry` after `distance` and `seconds`.
    fn shot_value(&self, distance: f64, seconds: f64, entry: Vec2<Field>) -> f64 {
        let scores = self.keeper.map_or(1.0, |keeper| {
            let (course, offset) = ((entry - self.ball) / distance, keeper.position - self.ball);
            let gap = offset.distance(course * offset.dot(course).max(0.0));
            let delay = if keeper.is_down { self.tactics.race.get_up_seconds } else { 0.0 };
            self.tactics.chance_to_beat_keeper(distance)
                * self.tactics.chance_out_of_reach(self.pitch, gap, (seconds - delay).max(0.0))
        });
        let rebound = entry + (self.ball - entry).capped(self.distances.goal_mouth);
        let saved = self.resting_value(rebound, self.tactics.attack.rebound_chance);
        // A team that shies from shots must not take them for their rebounds either.
        scores * self.goal_value + (1.0 - scores) * saved * self.goal_value.min(GOAL_VALUE)
    }

    /// The value of a ball that stays in play.
    fn race_value(&self, plan: &Plan, course: Vec2<Field>, distance: f64) -> f64 {
        let (distance, own_run) = match plan.kick {
            Some(_) => {
                let distance = self.tactics.model.meeting_share * distance;
                (distance, self.own_run(distance))
            }
            None => (distance, DRIBBLE_FOLLOW_SECONDS),
        };
        let meeting = self.ball + course * distance;
        let is_announced = plan.kick.is_some() && self.tactics.attack.announcing_distance > 0.0;
        let head_start = if is_announced { self.tactics.attack.receiver_head_start } else { 0.0 };
        let receiver = self.mates.arrival(meeting) - head_start;
        let ours =
            receiver.clamp(0.0, if self.may_follow { own_run } else { LONGEST_RACE_SECONDS });
        let theirs = self.opponents.arrival(meeting);
        self.resting_value(meeting, self.tactics.chance_to_be_first(theirs - ours))
            - self.tactics.attack.delay_cost * ours.min(theirs)
    }

    /// For a ball that crosses a goal line after `distance`. The posts' edges are blurred, to
    /// smooth over the gaps between the samples.
    fn chance_of_goal(&self, plan: &Plan, course: Vec2<Field>, distance: f64) -> f64 {
        let (crossing, blur) =
            ((self.ball + course * distance).y(), POST_BLUR_SHARE * plan.spread() * distance);
        let [left, right] = [crossing, -crossing].map(|y| {
            let clearance =
                (self.pitch.goal_width / 2.0 - y) * course.x().abs() - self.distances.post;
            clearance / (blur + LEAST_POST_BLUR)
        });
        if left.min(right) < -HOPELESS_BLURS {
            return 0.0;
        }
        sigmoid(left)
            * sigmoid(right)
            * plan.kick.map_or(1.0, |kick| chance_under_bar(kick, distance))
    }

    /// The distance along the course to the first robot in the way, if one is within `distance`.
    fn first_blocker(
        &self,
        plan: &Plan,
        course: Vec2<Field>,
        distance: f64,
        offsets: &[Vec2<Field>],
    ) -> Option<f64> {
        let AttackParameters { tackling_width, blocking_width, blocking_growth, .. } =
            self.tactics.attack;
        let blockers = offsets.iter().filter_map(|offset| {
            let (along, aside) = (offset.dot(course), offset.dot(course.perpendicular()).abs());
            let width =
                plan.kick.map_or(tackling_width, |_| blocking_width + blocking_growth * along);
            ((0.0..distance).contains(&along) && aside < width && !plan.is_high_at(along))
                .then_some(along)
        });
        blockers.min_by(f64::total_cmp)
    }

    /// The value of a ball at rest that we reach first with probability `ours`.
    fn resting_value(&self, ball: Vec2<Field>, ours: f64) -> f64 {
        self.tactics.ball_value(self.pitch, ball, ours, self.their_reach)
    }
}

#[cfg(test)]
mod tests;
