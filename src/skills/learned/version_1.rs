//! Plays stored policies of format version 1, and those of version 2 that are not `direct`.
//!
//! They were trained on rewritten commands, and hand over in a narrow range of states, so they
//! depend on all that happens here. No new policy comes here.

use rabona_kinematics::{RobotType, wrap_angle};

use crate::motion::{Policy, PolicyCommand};
use crate::skills::adapter_parameters::{AdapterParameters, GaitAdapter};
use crate::skills::embodiment::Kicking;
use crate::skills::locomotion::LocomotionTarget;
use crate::skills::names::{APPROACH, DRIBBLE, DUEL, KICK, SPRINT, WALK};
use crate::skills::parameters::SkillParameters;
use crate::skills::skill::{Handling, KickSkill, Role, Situation, Skill, SkillSet, Window};
use crate::soccer::Order;

/// The walk that `locomotion` has superseded. It still makes the last steps to a kick or a dribble
/// of its version, which were trained with it and do worse after any other gait.
const STANCE_WALK: &str = "stance_walk";
/// It takes over on a route of at most this length, in metres.
const STANCE_WALK_RANGE: f64 = 1.5;
/// A walk observes the ball over this last stretch to a kick, so that it does not touch it. In metres.
const WALK_UP_RANGE: f64 = 0.8;
/// The average speeds of a sprint and of a walk, in m/s.
const SPRINTING_SPEED: f64 = 2.5;
const WALKING_SPEED: f64 = 1.5;
/// In metres.
const LONGEST_KICK: f64 = 18.0;
/// A kick that is this much shorter than the longest gets the widest window, in metres.
const SHORT_KICK_MARGIN: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Version1 {
    Walk,
    Sprint,
    StanceWalk,
    Kick,
    Dribble,
    /// Any other name, those of our later skills included.
    Own,
}

/// The skill for a policy, if it is of version 1.
pub fn skill(name: &str, policy: &Policy) -> Option<&'static dyn Skill> {
    policy.is_adapted.then_some(match name {
        WALK => &Version1::Walk,
        SPRINT => &Version1::Sprint,
        STANCE_WALK => &Version1::StanceWalk,
        KICK => &Version1::Kick,
        DRIBBLE => &Version1::Dribble,
        _ => &Version1::Own,
    })
}

impl Skill for Version1 {
    fn role(&self) -> Role {
        match self {
            Self::Walk | Self::Sprint => Role::Gait,
            Self::Kick | Self::Dribble => Role::Specialist,
            Self::StanceWalk => Role::Auxiliary,
            Self::Own => Role::Own,
        }
    }

    fn may_start(&self, situation: &Situation<'_>) -> bool {
        match self {
            Self::Walk => !wants_sprint(situation),
            Self::Sprint => wants_sprint(situation),
            Self::StanceWalk => wants_stance_walk(situation),
            Self::Dribble => wants_dribble(situation),
            Self::Kick | Self::Own => false,
        }
    }

    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        let SkillParameters { gait: steering, adapter, .. } = situation.parameters;
        if let Some((request, direction)) = situation.swing {
            let (aim, amount) = (situation.aim(direction), request.distance);
            return Some(PolicyCommand { aim, amount, ..PolicyCommand::stop(steering.walk_pace) });
        }
        if let Some(goal) = situation.goal() {
            let aim = goal.ball_direction.and_then(|direction| situation.aim(direction));
            return Some(PolicyCommand {
                aim,
                amount: goal.amount,
                ..self.gait_command(situation)
            });
        }
        match (self, situation.order) {
            (Self::Dribble, &Order::Dribble { direction }) => Some(PolicyCommand {
                aim: situation.aim(direction),
                pace: steering.sprint_pace,
                ..situation.route_command(steering.walk_pace, adapter.gait.planner_turn)
            }),
            (Self::Dribble | Self::Kick | Self::Own, _) => None,
            (Self::Walk | Self::StanceWalk, &Order::Kick { kick, direction })
                if kick.is_learned() && situation.distance().unwrap_or(0.0) < WALK_UP_RANGE =>
            {
                Some(PolicyCommand {
                    aim: situation.aim(direction),
                    ..self.gait_command(situation)
                })
            }
            _ if situation.target.is_some() && situation.needs_scripted_gait() => {
                Some(PolicyCommand::stop(self.top_speed(situation)))
            }
            _ => Some(self.gait_command(situation)),
        }
    }

    fn adjust(&self, handling: &mut Handling, _: &Policy, set: &SkillSet, all: &SkillParameters) {
        if self.role() == Role::Gait {
            let (adapter, can_sprint) = (&all.adapter.gait, set.policy_for(SPRINT).is_some());
            *handling = Handling {
                cruising_speed: if can_sprint { SPRINTING_SPEED } else { WALKING_SPEED },
                top_speed: adapter.sprint_route_pace,
                stopping: adapter.braking,
                stopping_margin: adapter.braking_margin,
                velocity_gain: adapter.velocity_gain,
                ..*handling
            };
        }
    }

    /// A user's task could have the name of one of these skills.
    fn can_be_performed(&self) -> bool {
        *self != Self::Kick
    }

    fn is_guarded(&self) -> bool {
        false
    }

    /// The kick starts from a stance, which a gait walks up to.
    fn supersedes(&self) -> &'static [&'static str] {
        if *self == Self::Kick { &[APPROACH, DUEL] } else { &[] }
    }

    fn name_when_superseded(&self) -> Option<&'static str> {
        (*self == Self::Walk).then_some(STANCE_WALK)
    }

    fn as_kick(&self) -> Option<&dyn KickSkill> {
        (*self == Self::Kick).then_some(self)
    }
}

impl KickSkill for Version1 {
    fn longest(&self, _: Kicking) -> f64 {
        LONGEST_KICK
    }

    fn sets_tempo(&self) -> bool {
        false
    }

    /// It widens for a short kick, and with the seconds spent at the ball.
    fn stance_window(&self, distance: f64, seconds: f64, parameters: &SkillParameters) -> Window {
        let (kick, impatience) =
            (&parameters.adapter.kick, Window::impatience(seconds, parameters));
        let (least, most) = (kick.long_kick_slack, kick.short_kick_slack);
        let ease = (LONGEST_KICK - distance).max(0.0) / SHORT_KICK_MARGIN
            + (seconds - kick.hurry_after).max(0.0) / kick.hurry_seconds;
        let slack = least + (most - least) * ease.min(1.0) + (impatience - most).max(0.0);
        Window {
            ahead: slack * kick.tolerance_ahead,
            aside: slack * kick.tolerance_aside,
            heading: slack.sqrt() * kick.tolerance_heading,
            speed: slack.sqrt() * kick.tolerance_speed,
            ball_speed: kick.rolling_ball,
        }
    }
}

impl Version1 {
    fn is_sprinting(self, situation: &Situation<'_>) -> bool {
        self == Self::Sprint && !matches!(situation.target, Some(LocomotionTarget::Velocity { .. }))
    }

    fn top_speed(self, situation: &Situation<'_>) -> f64 {
        let steering = &situation.parameters.gait;
        if self.is_sprinting(situation) { steering.sprint_pace } else { steering.walk_pace }
    }

    fn gait_command(self, situation: &Situation<'_>) -> PolicyCommand {
        let (walking, adapter) =
            (situation.parameters.gait.walk_pace, &situation.parameters.adapter.gait);
        let mut command = situation.route_command(self.top_speed(situation), adapter.planner_turn);
        if command.pace < adapter.slow_pace {
            // These gaits follow a near target better than a low pace. Longer legs cover more
            // ground towards the same target, so they get a nearer one.
            let leg_length = |robot_type: RobotType| robot_type.model().leg_length();
            let share = leg_length(RobotType::default()) / leg_length(situation.world.robot_type());
            let way = command.way.capped(command.pace * adapter.slow_lead * share);
            command = PolicyCommand { way, pace: walking, ..command };
        }
        let speed = situation.world.velocity().length();
        match self.is_sprinting(situation) && situation.learned.policy_for(WALK).is_some() {
            true if speed > command.pace + adapter.overspeed => PolicyCommand::stop(command.pace),
            true if speed > adapter.handover_speed && !suits_sprint(situation, true) => {
                PolicyCommand::stop(walking)
            }
            _ if self == Self::Sprint && speed > adapter.fast_speed => {
                limit_steering(command, adapter)
            }
            _ => command,
        }
    }
}

/// Whether the sprint is to make the next step. The walk does the turning.
fn wants_sprint(situation: &Situation<'_>) -> bool {
    let Situation { world, playing, learned, parameters, .. } = *situation;
    let (adapter, velocity) = (&parameters.adapter.gait, world.velocity());
    let is_steady = world.up().z() > adapter.handover_tilt.cos();
    if playing.is_none() || playing == learned.policy_for(WALK) {
        return suits_sprint(situation, false)
            && is_steady
            && velocity.x() > -parameters.gait.rest_speed
            && velocity.y().abs() < adapter.handover_drift;
    }
    suits_sprint(situation, true)
        || velocity.length() > adapter.handover_speed
        || playing == learned.policy_for(SPRINT) && !is_steady
}

/// Whether the route is long, free and straight enough to start a sprint, or to go on with one.
fn suits_sprint(situation: &Situation<'_>, is_sprinting: bool) -> bool {
    let Some(LocomotionTarget::Along { route, max_speed }) = situation.target else { return false };
    let gait = &situation.parameters.adapter.gait;
    let (distance, least_pace, angle) = match is_sprinting {
        true => (gait.sprint_stop_distance, gait.sprint_stop_pace, gait.sprint_stop_angle),
        false => (gait.sprint_start_distance, gait.sprint_start_pace, gait.sprint_start_angle),
    };
    route.travel.length() >= distance
        && max_speed > least_pace
        && route.travel.angle().abs() <= angle
}

/// Limits a command to the turns that a sprint at full speed survives.
fn limit_steering(command: PolicyCommand, adapter: &GaitAdapter) -> PolicyCommand {
    let (widest, bearing) = (adapter.fast_steering, command.way.angle());
    if bearing.abs() > adapter.fast_braking_angle {
        return PolicyCommand::stop(command.pace);
    }
    let way = command.way.rotated(bearing.clamp(-widest, widest) - bearing);
    PolicyCommand { way, turn: command.turn.clamp(-widest, widest), ..command }
}

fn wants_stance_walk(situation: &Situation<'_>) -> bool {
    let learned = situation.learned;
    let distance = match situation.order {
        Order::Kick { kick, .. }
            if kick.is_learned() && has(learned, KICK) && !learned.kicks_in_stride() =>
        {
            situation.distance().unwrap_or(f64::INFINITY)
        }
        Order::Dribble { .. } if has(learned, DRIBBLE) => situation.ball_distance(),
        _ => return false,
    };
    let is_slow =
        situation.world.velocity().length() < situation.parameters.adapter.gait.handover_speed;
    !has(learned, WALK)
        && distance < STANCE_WALK_RANGE
        && (is_slow || situation.is_playing(STANCE_WALK))
}

/// Whether the dribble can play the ball from here. It has one pace, and takes over slowly.
fn wants_dribble(situation: &Situation<'_>) -> bool {
    let &Order::Dribble { direction } = situation.order else { return false };
    let (world, dribble) = (situation.world, &situation.parameters.adapter.dribble);
    let is_dribbling = situation.is_playing(DRIBBLE);
    let (distance, bearing, angle) = match is_dribbling {
        true => (dribble.stop_distance, dribble.stop_bearing, dribble.stop_angle),
        false => (dribble.start_distance, dribble.start_bearing, dribble.start_angle),
    };
    let to_ball = world.ball().position() - world.pose().position;
    to_ball.length() < distance
        && wrap_angle(to_ball.angle() - world.pose().heading).abs() < bearing
        && wrap_angle(to_ball.angle() - direction).abs() < angle
        && (is_dribbling || world.velocity().length() < dribble.start_speed)
        && situation.target.is_some_and(|target| target.allows(dribble.least_pace))
}

/// Whether a policy of version 1 has this name.
fn has(learned: &SkillSet, name: &str) -> bool {
    learned.get(name).is_some_and(|policy| policy.is_adapted)
}

impl AdapterParameters {
    /// The tables in which these differ from `others`, although none of the policies reads them.
    pub fn unused_changes(&self, others: &Self, played: &[&SkillSet]) -> Vec<&'static str> {
        let is_read =
            |names: &[&str]| names.iter().any(|name| played.iter().any(|set| has(set, name)));
        let tables = [
            ("gait", self.gait != others.gait && !is_read(&[WALK, SPRINT, KICK])),
            ("kick", self.kick != others.kick && !is_read(&[KICK])),
            ("dribble", self.dribble != others.dribble && !is_read(&[DRIBBLE])),
        ];
        tables.into_iter().filter_map(|(name, is_unused)| is_unused.then_some(name)).collect()
    }
}
