//! Carries out a behaviour's orders on the Nao.

mod adapter;
mod avoidance;
mod dribble;
mod execution;
mod fat_proxy;
mod gaze;
mod get_up;
mod go_to;
mod goal_net;
mod goalkeeping;
mod kick;
mod learned;
mod locomotion;
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes team files"))]
pub(crate) mod parameters;
pub(crate) mod policy_runner;

use std::sync::Arc;

use execution::PendingCycle;
use gaze::Gaze;
use get_up::Recovery;
use go_to::Route;
use kick::{Kicker, Strike};
use locomotion::Integrator;
use policy_runner::PolicyRunner;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joints, Model, Pose};
use rabona_protocol::Command;
#[cfg(feature = "lab")]
pub(crate) use {kick::KickRequest, parameters::WALKING_PACE};

use crate::motion::{
    DIVE, GOALKEEPING, Gait, JointController, LOCOMOTION, Playback, Repertoire, SPRINT,
    STANCE_WALK, WALK,
};
use crate::soccer::{AnyDistance, Capabilities, Handle, Kick, Status};

/// A gait's average speed over a few metres, as a share of its top speed.
const AVERAGE_SPEED_SHARE: f64 = 0.8;
/// The same for a `sprint` and a `walk`, which store no speed. In m/s.
const SPRINTING_SPEED: f64 = 2.5;
const WALKING_SPEED: f64 = 1.5;

/// What has control of the joints.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would allocate in the middle of a match")]
pub(crate) enum Activity {
    Walking(Gait),
    Learned(PolicyRunner),
    Kicking(Playback),
    Playing(Playback),
    Posing,
    Recovering,
    Beaming { pose: Pose<Field>, cycles: u32 },
}

#[derive(Clone, Debug)]
pub struct NaoExecutor {
    model: &'static Model,
    pub(crate) repertoire: Arc<Repertoire>,
    pub(crate) activity: Activity,
    /// Between the two halves of a cycle.
    pending: Option<PendingCycle>,
    has_arrived: bool,
    last_heading: f64,
    integrator: Integrator,
    kicker: Kicker,
    pub(crate) recovery: Recovery,
    gaze: Gaze,
    controller: JointController,
    command: Command,
    /// Where the robot walks now.
    route: Option<Route>,
    /// Whether orders become commands for the fat proxy, and not for motors.
    pub(crate) uses_fat_proxy: bool,
    /// For how many cycles the fat proxy has been told to kick.
    proxy_kick_cycles: u32,
}

impl NaoExecutor {
    pub(crate) fn new(repertoire: Arc<Repertoire>) -> Self {
        let model = repertoire.robot_type().model();
        Self {
            model,
            repertoire,
            activity: Activity::Walking(Gait::new(model, Joints::default())),
            pending: None,
            has_arrived: false,
            last_heading: 0.0,
            integrator: Integrator::default(),
            kicker: Kicker::default(),
            recovery: Recovery::default(),
            gaze: Gaze::default(),
            controller: JointController::new(model),
            command: Command::default(),
            route: None,
            uses_fat_proxy: false,
            proxy_kick_cycles: 0,
        }
    }

    pub(crate) fn capabilities(&self) -> Capabilities {
        let repertoire = &self.repertoire;
        let (kicks, any_distance) = match self.uses_fat_proxy {
            true => Self::proxy_kicks(),
            false => (Kick::all(repertoire).collect(), AnyDistance::of(repertoire)),
        };
        let names = repertoire.policies.keys().map(String::as_str).chain([WALK, SPRINT]);
        Capabilities {
            top_speed: self.top_speed(),
            kicks,
            any_distance,
            learned: names.filter(|name| self.has_learned(name)).map(str::to_owned).collect(),
            can_save: repertoire.direct_policy(GOALKEEPING).is_some() && !self.uses_fat_proxy,
            dive: repertoire.motion(DIVE).map(|dive| dive.clone() as Handle),
            repertoire: repertoire.clone(),
        }
    }

    fn status(&self) -> Status {
        Status {
            is_moving: !matches!(&self.activity, Activity::Walking(gait) if !gait.is_stepping()),
            has_arrived: self.has_arrived,
            is_kicking: matches!(self.activity, Activity::Kicking(_))
                || self.proxy_kick_cycles > 0
                || self.runner().is_some_and(PolicyRunner::is_kicking),
            is_beaming: matches!(self.activity, Activity::Beaming { .. }),
            skill: match &self.activity {
                Activity::Learned(runner) => {
                    Some(runner.name).filter(|name| ![WALK, LOCOMOTION, STANCE_WALK].contains(name))
                }
                Activity::Kicking(_) => Some("kick"),
                Activity::Recovering => Some("get up"),
                _ => None,
            },
            travel: self.route.map(|route| route.way),
        }
    }

    fn has_learned(&self, name: &str) -> bool {
        self.repertoire.policy_for(name).is_some()
    }

    fn strike(&self, kick: Kick) -> Strike {
        Strike::new(kick, &self.repertoire)
    }

    /// About how fast the robot covers ground, in m/s.
    fn top_speed(&self) -> f64 {
        if self.uses_fat_proxy {
            return Self::PROXY_SPEED;
        }
        if let Some(mobility) = self.mobility().filter(|_| !self.has_adapted_gait()) {
            return AVERAGE_SPEED_SHARE * mobility.speed;
        }
        match (self.has_learned(SPRINT), self.has_learned(WALK)) {
            (true, _) => SPRINTING_SPEED,
            (false, true) => WALKING_SPEED,
            (false, false) => self.repertoire.gait.limits.forward,
        }
    }

    pub(crate) fn runner(&self) -> Option<&PolicyRunner> {
        if let Activity::Learned(runner) = &self.activity { Some(runner) } else { None }
    }

    /// Whether the policy of this name plays.
    fn is_running(&self, name: &str) -> bool {
        self.runner().is_some_and(|runner| runner.name == name)
    }
}
