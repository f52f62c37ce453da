//! The hand-overs between a `walk` and a `sprint`, and the commands that they were trained on.

use rabona_kinematics::{Model, RobotType};

use super::parameters::GaitAdapter;
use crate::motion::{PolicyCommand, SPRINT, WALK};
use crate::skills::NaoExecutor;
use crate::skills::go_to::Route;
use crate::skills::locomotion::LocomotionTarget;
use crate::skills::parameters::GaitSteering;
use crate::skills::policy_runner::PolicyRunner;
use crate::soccer::World;

impl NaoExecutor {
    /// Whether either of them plays.
    pub(in crate::skills) fn has_adapted_gait(&self) -> bool {
        [WALK, SPRINT].iter().any(|name| self.repertoire.policies.contains_key(name))
    }

    /// Whether the sprint is to make the next step. The walk does the turning.
    pub(in crate::skills) fn wants_sprint(
        &self,
        target: Option<LocomotionTarget>,
        world: &World,
    ) -> bool {
        let (parameters, velocity) = (&self.repertoire.parameters, world.velocity());
        let (adapter, playing) =
            (&parameters.adapter.gait, self.runner().map(|runner| runner.name));
        let is_steady = || world.up().z() > adapter.handover_tilt.cos();
        if playing.is_none() || playing == self.repertoire.policy_for(WALK) {
            return adapter.suits_sprint(target, false)
                && is_steady()
                && velocity.x() > -parameters.gait.rest_speed
                && velocity.y().abs() < adapter.handover_drift;
        }
        adapter.suits_sprint(target, true)
            || velocity.length() > adapter.handover_speed
            || playing == self.repertoire.policy_for(SPRINT) && !is_steady()
    }

    /// The command for a policy that does not take direct ones.
    pub(in crate::skills) fn adapted_command(
        &self,
        runner: &PolicyRunner,
        target: Option<LocomotionTarget>,
        world: &World,
    ) -> PolicyCommand {
        let (steering, adapter) =
            (&self.repertoire.parameters.gait, &self.repertoire.parameters.adapter.gait);
        let pace = self.adapted_pace(runner, target);
        let command = self.gait_command(target, pace, adapter.planner_turn);
        let command = adapter.slow_pace_as_target(command, steering, self.model);
        let (speed, stop) = (world.velocity().length(), PolicyCommand::default());
        match is_sprint(runner, target) && self.has_learned(WALK) {
            true if speed > command.pace + adapter.overspeed => {
                PolicyCommand { pace: command.pace, ..stop }
            }
            true if speed > adapter.handover_speed && !adapter.suits_sprint(target, true) => {
                PolicyCommand { pace: steering.walk_pace, ..stop }
            }
            _ if runner.name == SPRINT && speed > adapter.fast_speed => {
                adapter.limit_steering(command)
            }
            _ => command,
        }
    }

    /// The highest pace for such a policy.
    pub(in crate::skills) fn adapted_pace(
        &self,
        runner: &PolicyRunner,
        target: Option<LocomotionTarget>,
    ) -> f64 {
        let steering = &self.repertoire.parameters.gait;
        if is_sprint(runner, target) { steering.sprint_pace } else { steering.walk_pace }
    }
}

fn is_sprint(runner: &PolicyRunner, target: Option<LocomotionTarget>) -> bool {
    runner.name == SPRINT && !matches!(target, Some(LocomotionTarget::Velocity { .. }))
}

impl GaitAdapter {
    /// The highest pace from which a robot stops within `room` metres. The walk always can.
    pub fn stoppable_pace(&self, room: f64, steering: &GaitSteering) -> f64 {
        let squared = 2.0 * self.braking * (room - self.braking_margin);
        squared.max(steering.walk_pace.powi(2)).sqrt().min(self.sprint_route_pace)
    }

    /// Whether the way is long, free and straight enough to start a sprint, or to go on with one.
    fn suits_sprint(&self, target: Option<LocomotionTarget>, is_sprinting: bool) -> bool {
        let Some(LocomotionTarget::Along { route: Route { way, .. }, pace }) = target else {
            return false;
        };
        let (distance, least_pace, angle) = match is_sprinting {
            true => (self.sprint_stop_distance, self.sprint_stop_pace, self.sprint_stop_angle),
            false => (self.sprint_start_distance, self.sprint_start_pace, self.sprint_start_angle),
        };
        way.length() >= distance && pace > least_pace && way.angle().abs() <= angle
    }

    /// Expresses a low pace as a near target, which these gaits follow better. Longer legs cover
    /// more ground towards the same target, so they get a nearer one.
    fn slow_pace_as_target(
        &self,
        command: PolicyCommand,
        steering: &GaitSteering,
        model: &Model,
    ) -> PolicyCommand {
        if command.pace >= self.slow_pace {
            return command;
        }
        let share = RobotType::default().model().leg_length() / model.leg_length();
        let way = command.way.capped(command.pace * self.slow_lead * share);
        PolicyCommand { way, pace: steering.walk_pace, ..command }
    }

    /// Limits a command to the turns that a sprint at full speed survives.
    fn limit_steering(&self, command: PolicyCommand) -> PolicyCommand {
        let (widest, bearing) = (self.fast_steering, command.way.angle());
        if bearing.abs() > self.fast_braking_angle {
            return PolicyCommand { pace: command.pace, ..PolicyCommand::default() };
        }
        let way = command.way.rotated(bearing.clamp(-widest, widest) - bearing);
        PolicyCommand { way, turn: command.turn.clamp(-widest, widest), ..command }
    }
}
