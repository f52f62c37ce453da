//! How joints move: their controller, the gait, keyframes, policies, and the files that describe them.

mod control;
mod folder;
mod gait;
mod gait_parameters;
pub(crate) mod joint_targets;
mod keyframes;
mod library;
mod name_map;
mod observation;
mod orders;
mod playback;
mod policy;
mod repertoire;
mod residual;
mod self_collision;
mod stepper;
mod swing;
mod warning;

pub(crate) use control::JointController;
pub(crate) use gait::Gait;
pub(crate) use gait_parameters::{GaitParameters, Limits};
pub(crate) use keyframes::Approach;
pub use keyframes::Motion;
pub use library::Motions;
pub(crate) use observation::{BallForecast, FARTHEST_WAY, Limbs, Observation, PolicyCommand};
pub(crate) use playback::Playback;
pub(crate) use policy::{Mobility, Policy};
pub use repertoire::Repertoire;
pub(crate) use repertoire::{
    APPROACH, BRACE, DIVE, DRIBBLE, DUEL, GET_UP_BACK, GET_UP_FRONT, GET_UP_SIDE, GOALKEEPING,
    KICK, LOCOMOTION, SPRINT, STANCE_WALK, WALK,
};
pub(crate) use residual::Action;
pub(crate) use self_collision::avoid_self_collision;
pub(crate) use stepper::Stepper;
pub(crate) use swing::Swing;
#[cfg(feature = "lab")]
pub(crate) use {
    control::STOP_MARGIN,
    folder::{CANDIDATES, folder_type, is_plain_name, is_policy, motion_name},
    keyframes::{Interpolation, Keyframe, Selection, Start, Target},
    observation::{DUEL_OBSERVATIONS, LAYOUT, OBSERVATIONS, moved_joints},
    playback::whole_cycles,
    policy::POLICY_EXTENSION,
    repertoire::{KICK_SKILLS, SKILLS, is_skills_file},
    residual::ACTIONS,
};
