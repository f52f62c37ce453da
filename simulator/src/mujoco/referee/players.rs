//! The fouls for which a player is put beside the pitch: staying down, and crowding the goal area.

use rabona_protocol::{Foul, FoulKind, PlayMode, Side, Unum};

use super::areas::is_in_goal_area;
use super::placement::send_off;
use crate::mujoco::state::{FoulRecord, PITCH, State};

const SECOND: u32 = 50;
/// A torso below this height is not standing, and may stay so for this long. A keeper gets double.
const NOT_STANDING: (f64, u32) = (0.25, 30 * SECOND);
/// The same for being on the ground.
const ON_GROUND: (f64, u32) = (0.15, 15 * SECOND);
/// Standing for this long ends a spell of not standing.
const RECOVERY_CYCLES: u32 = SECOND / 2;
/// The keeper counts as one.
const MOST_DEFENDERS: usize = 2;
/// The last to enter is removed once there have been too many for this long.
const CROWDED_CYCLES: u32 = 5;

pub fn remove_the_fallen(state: &mut State, fouls: &mut Vec<Foul>) {
    if state.game.mode == PlayMode::BeforeKickOff {
        return;
    }
    for index in 0..state.members.len() {
        let Some(player) = state.members[index].player else { continue };
        let (torso, record) = (state.position(index), &mut state.members[index].record);
        if torso.y().abs() > PITCH.width / 2.0 + 0.1 {
            *record = FoulRecord::default();
            continue;
        }
        if torso.z() < NOT_STANDING.0 {
            (record.not_standing, record.standing) = (record.not_standing + 1, 0);
            record.on_ground += u32::from(torso.z() < ON_GROUND.0);
        } else {
            (record.standing, record.on_ground) = (record.standing.saturating_add(1), 0);
        }
        if record.standing >= RECOVERY_CYCLES {
            record.not_standing = 0;
        }
        let patience = if player.unum == Unum::KEEPER { 2 } else { 1 };
        if record.on_ground > patience * ON_GROUND.1
            || record.not_standing > patience * NOT_STANDING.1
        {
            send_off(state, index, player.side);
            fouls.push(Foul { kind: FoulKind::NotStanding, player });
        }
    }
}

pub fn clear_goal_areas(state: &mut State, crowded_cycles: &mut [u32; 2], fouls: &mut Vec<Foul>) {
    for index in 0..state.members.len() {
        let (position, member) = (state.position(index).xy(), &mut state.members[index]);
        let is_inside = member.player.is_some_and(|it| is_in_goal_area(it.side, position));
        let cycles = &mut member.record.in_own_goal_area;
        *cycles = if is_inside { cycles.saturating_add(1) } else { 0 };
    }
    for side in Side::BOTH {
        let stay = |index: usize| state.members[index].record.in_own_goal_area;
        let defenders = || state.team(side).filter(|&(index, _)| stay(index) > 0);
        let is_crowded = defenders().count() > MOST_DEFENDERS;
        crowded_cycles[side] = if is_crowded { crowded_cycles[side] + 1 } else { 0 };
        if crowded_cycles[side] >= CROWDED_CYCLES
            && let Some((index, player)) = defenders().min_by_key(|&(index, _)| stay(index))
        {
            crowded_cycles[side] = 0;
            send_off(state, index, side);
            fouls.push(Foul { kind: FoulKind::IllegalDefence, player });
        }
    }
}
