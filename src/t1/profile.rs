//! The T1's game on the MuJoCo server.

use rabona_kinematics::Robot;
use rabona_protocol::{League, Phase};

use crate::soccer::radio::RadioBudget;
use crate::soccer::{BallModel, Profile, Reach, Rules};

pub const PROFILE: Profile = Profile {
    rules: Rules {
        team_size: League::of(Robot::T1).team_size,
        set_play_seconds: 15.0,
        indirect: &[Phase::KickOff, Phase::FreeKick],
        circle_bans: &[Phase::KickOff, Phase::FreeKick],
        is_goal_kick_one_touch: false,
        corner_share: 1.0,
        pass_mode: None,
    },
    reach: Reach {
        stance: 0.42,
        touch: 0.5,
        line_up: 0.8,
        clearance: 0.8,
        half_width: 0.25,
        height: 1.1,
    },
    ball: BallModel {
        kept_velocity: 1.0,
        kept_spin: 1.0,
        drag: 0.045,
        rolling_deceleration: 0.58,
        grip_share: 2.0 / 7.0,
        bounce: 0.6,
        least_bounce_speed: 0.8,
        top_speed: 25.0,
    },
    radio: RadioBudget::Bits80,
};
