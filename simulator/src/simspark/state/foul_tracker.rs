//! The referee's counters for one player. Times are in cycles.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Limb, Part, Vec2};
use rabona_protocol::FoulKind;

use crate::simspark::field::PITCH;
use crate::simspark::physics::Multibody;

pub const SECOND: u32 = 50;
const LIMBS: usize = 5;
const LONG_AGO: u32 = u32::MAX;
const FROZEN_CYCLES: u32 = SECOND;
const IMMUNE_CYCLES: u32 = 2 * SECOND;

#[derive(Clone, Debug)]
pub struct FoulTracker {
    /// The torso's last three velocities.
    velocities: [Vec2<Field>; 3],
    upright: u32,
    pub not_standing: u32,
    pub on_ground: u32,
    pub was_in_own_box: bool,
    pub was_touching: bool,
    pub holding_ball: u32,
    pub since_ball_touch: u32,
    /// Since a contact with an opponent in which neither was charging.
    pub since_fair_contact: u32,
    pub since_moved: u32,
    /// By [`slot`].
    since_frozen: [u32; LIMBS],
    /// The foul that the player is being removed for, and for how long it has been held in the air.
    pub removal: Option<(FoulKind, u32)>,
}

impl Default for FoulTracker {
    fn default() -> Self {
        Self {
            velocities: Default::default(),
            upright: LONG_AGO,
            not_standing: 0,
            on_ground: 0,
            was_in_own_box: false,
            was_touching: false,
            holding_ball: 0,
            since_ball_touch: LONG_AGO,
            since_fair_contact: LONG_AGO,
            since_moved: LONG_AGO,
            since_frozen: [LONG_AGO; LIMBS],
            removal: None,
        }
    }
}

impl FoulTracker {
    /// Resets all counters but those for frozen limbs and for the last move by the referee.
    pub fn reset_after_penalty(&mut self) {
        *self = Self {
            since_moved: self.since_moved,
            since_frozen: self.since_frozen,
            ..Self::default()
        };
    }

    /// Counts one cycle.
    pub fn update(&mut self, multibody: &Multibody) {
        self.velocities =
            [Vec2::from_raw(multibody.velocity().xy()), self.velocities[0], self.velocities[1]];
        let timers = [
            &mut self.since_ball_touch,
            &mut self.since_fair_contact,
            &mut self.since_moved,
            &mut self.upright,
        ];
        for timer in timers.into_iter().chain(&mut self.since_frozen) {
            *timer = timer.saturating_add(1);
        }
        let torso = multibody.position();
        if torso.z >= 0.25 {
            self.on_ground = 0;
        } else if torso.y.abs() < PITCH.width / 2.0 + 0.1 {
            self.upright = 0;
            self.not_standing += 1;
            self.on_ground += u32::from(torso.z < 0.15);
        }
        if self.upright > SECOND / 2 {
            self.not_standing = 0;
        }
    }

    pub fn mean_velocity(&self) -> Vec2<Field> {
        (self.velocities[0] + self.velocities[1] + self.velocities[2]) / 3.0
    }

    pub fn has_frozen_limb(&self) -> bool {
        self.since_frozen.iter().any(|&cycles| cycles < FROZEN_CYCLES)
    }

    pub fn is_frozen(&self, limb: Limb) -> bool {
        self.since_frozen[slot(limb)] < FROZEN_CYCLES
    }

    /// Freezes the limb of a part that has collided, unless it is immune. Returns whether it did.
    pub fn freeze(&mut self, part: Part) -> bool {
        let Part::After(joint) = part else { return false };
        let since = &mut self.since_frozen[slot(joint.limb())];
        let is_liable = *since > FROZEN_CYCLES + IMMUNE_CYCLES;
        if is_liable {
            *since = 0;
        }
        is_liable
    }
}

#[inline]
fn slot(limb: Limb) -> usize {
    match limb {
        Limb::Head | Limb::Waist => 0,
        Limb::Arm(side) => 1 + side as usize,
        Limb::Leg(side) => 3 + side as usize,
    }
}
