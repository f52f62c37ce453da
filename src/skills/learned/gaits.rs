//! The gait for all speeds, and the two that take the slow or the fast part of a route from it.

use rabona_kinematics::Joint;

use crate::motion::{Mobility, Policy, PolicyCommand};
use crate::skills::locomotion::LocomotionTarget;
use crate::skills::names::{LOCOMOTION, SPRINT, WALK};
use crate::skills::parameters::SkillParameters;
use crate::skills::skill::{Handling, Role, Situation, Skill, SkillSet};
use crate::skills::twist::twisted;
use crate::soccer::Order;

/// A route that is worth running.
struct Runway {
    /// In metres.
    least_length: f64,
    /// Off the heading, in radians.
    widest_bearing: f64,
    /// As a multiple of the walking speed.
    least_speed: f64,
}

const TO_START: Runway = Runway { least_length: 3.0, widest_bearing: 0.45, least_speed: 1.35 };
const TO_GO_ON: Runway = Runway { least_length: 1.5, widest_bearing: 1.1, least_speed: 1.2 };

#[derive(Debug)]
pub struct Locomotion;

impl Skill for Locomotion {
    fn role(&self) -> Role {
        Role::Gait
    }

    fn may_start(&self, _: &Situation<'_>) -> bool {
        true
    }

    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        Some(command(situation, situation.parameters.gait.sprint_pace))
    }

    fn adjust(&self, handling: &mut Handling, it: &Policy, _: &SkillSet, all: &SkillParameters) {
        *handling = Handling::measured(it.mobility.unwrap_or_default(), &all.gait);
    }

    fn replaced_motion(&self) -> Option<&'static str> {
        Some(WALK)
    }

    fn supersedes(&self) -> &'static [&'static str] {
        &[WALK, SPRINT]
    }
}

#[derive(Debug)]
pub struct Sprint;

impl Skill for Sprint {
    fn role(&self) -> Role {
        Role::Gait
    }

    fn may_start(&self, situation: &Situation<'_>) -> bool {
        should_run(situation, situation.is_playing(SPRINT))
    }

    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        Locomotion.command(situation)
    }

    fn adjust(&self, handling: &mut Handling, it: &Policy, set: &SkillSet, all: &SkillParameters) {
        Locomotion.adjust(handling, it, set, all);
    }
}

#[derive(Debug)]
pub struct Walk;

impl Skill for Walk {
    fn role(&self) -> Role {
        Role::Gait
    }

    fn may_start(&self, situation: &Situation<'_>) -> bool {
        !should_run(situation, situation.playing.is_some_and(|playing| playing != WALK))
    }

    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        Some(command(situation, situation.parameters.gait.walk_pace))
    }

    fn adjust(&self, handling: &mut Handling, _: &Policy, set: &SkillSet, all: &SkillParameters) {
        if !set.has_ours(LOCOMOTION) {
            let mobility = Mobility { speed: all.gait.walk_pace, ..Mobility::default() };
            *handling = Handling::measured(mobility, &all.gait);
        }
    }
}

/// A gait that runs also does the braking, down to a walk.
fn should_run(situation: &Situation<'_>, is_running: bool) -> bool {
    let walking = situation.parameters.gait.walk_pace;
    let runway = if is_running { TO_GO_ON } else { TO_START };
    let has_runway = matches!(situation.target, Some(LocomotionTarget::Along { route, max_speed })
        if route.travel.length() >= runway.least_length
            && route.travel.angle().abs() <= runway.widest_bearing
            && max_speed > runway.least_speed * walking);
    has_runway || is_running && situation.world.velocity().length() > walking
}

fn command(situation: &Situation<'_>, top_speed: f64) -> PolicyCommand {
    let steering = &situation.parameters.gait;
    let command = match situation.target {
        Some(_) if situation.needs_scripted_gait() => PolicyCommand::stop(steering.walk_pace),
        Some(LocomotionTarget::Along { .. }) => {
            steering.with_way_in_view(situation.gait_command(top_speed))
        }
        _ => situation.gait_command(steering.walk_pace),
    };
    // The skills at the ball take over from a robot that faces where its legs do.
    let is_to_ball = matches!(situation.order, Order::Kick { .. } | Order::Dribble { .. });
    let widest = if is_to_ball { 0.0 } else { situation.embodiment.widest_twist() };
    twisted(command, situation.world.angles()[Joint::Waist], widest)
}
