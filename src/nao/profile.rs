//! The Nao's game on rcssserver3d.

use rabona_kinematics::Robot;
use rabona_protocol::{League, Phase};

use crate::soccer::radio::RadioBudget;
use crate::soccer::{BallModel, PassMode, Profile, Reach, Rules};

pub const PROFILE: Profile = Profile {
    rules: Rules {
        team_size: League::of(Robot::Nao).team_size,
        set_play_seconds: 15.0,
        indirect: &[Phase::KickOff, Phase::KickIn, Phase::FreeKick, Phase::Pass],
        circle_bans: &[Phase::KickOff],
        is_goal_kick_one_touch: true,
        corner_share: 0.55,
        pass_mode: Some(PassMode { request_distance: 0.5, radius: 1.0, ban_seconds: 10.0 }),
    },
    reach: Reach {
        stance: 0.22,
        touch: 0.25,
        line_up: 0.4,
        clearance: 0.45,
        half_width: 0.14,
        height: 0.5,
    },
    ball: BallModel {
        kept_velocity: 0.99231,
        kept_spin: 0.94549,
        drag: 0.0,
        rolling_deceleration: 0.0,
        grip_share: 2.0 / 7.0,
        bounce: 0.8,
        least_bounce_speed: 0.8,
        top_speed: 20.0,
    },
    radio: RadioBudget::Bits128,
};
