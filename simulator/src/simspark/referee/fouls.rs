//! Players' fouls, and their penalties.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{CYCLE, Foul, FoulKind, PlayMode, PlayerId, Side, Unum};
use rand::seq::SliceRandom;

use super::charging;
use super::collisions::{Collision, collisions};
use super::memory::Referee;
use super::placement::{
    BALL_ROOM, MOST_IN_OWN_BOX, is_in_or_behind_box, is_in_own_box, move_safely, relocate,
};
use crate::simspark::field::{AGENT_RADIUS, PITCH};
use crate::simspark::physics::ContactEvent;
use crate::simspark::state::foul_tracker::SECOND;
use crate::simspark::state::{Robot, SimulationState};

const LONGEST_NOT_STANDING: u32 = 30 * SECOND;
const LONGEST_ON_GROUND: u32 = 15 * SECOND;
const HELD_IN_AIR: u32 = SECOND / 2;
const LARGEST_GROUP: usize = 2;

type Players = ArrayVec<(usize, PlayerId), 22>;

impl Referee {
    pub(super) fn call_fouls(
        &mut self,
        state: &mut SimulationState,
        contact_events: &[ContactEvent],
    ) {
        if state.game.mode.allows_beam() {
            return state.reset_foul_trackers();
        }
        let players: Players = state.players().collect();
        for &(index, player) in &players {
            self.call_individual_fouls(state, index, player);
        }
        let collisions = collisions(state, contact_events);
        charging::judge_all(state, &collisions);
        self.call_touching(state, &players, &collisions);
        for side in Side::BOTH {
            self.call_illegal_defence(state, side, &players);
        }
        self.call_ball_holding(state, &players);
        for &(index, player) in &players {
            self.continue_removal(state, index, player);
        }
        self.judge_single_penalty_keeper(state);
    }

    /// A shoot-out has no foul but self-collision.
    pub(super) fn call_shootout_fouls(&mut self, state: &mut SimulationState) {
        if state.game.mode.allows_beam() {
            return state.reset_foul_trackers();
        }
        for (index, player) in state.players().collect::<Players>() {
            state.robots[index].foul_tracker.update(&state.multibodies[index]);
            self.call_self_collisions(state, index, player);
        }
    }

    /// The fouls that one player commits alone.
    fn call_individual_fouls(
        &mut self,
        state: &mut SimulationState,
        index: usize,
        player: PlayerId,
    ) {
        let (foul_tracker, multibody) =
            (&mut state.robots[index].foul_tracker, &state.multibodies[index]);
        foul_tracker.update(multibody);
        if self.touching_ball.contains(&player) {
            foul_tracker.since_ball_touch = 0;
        }
        let leniency = if player.unum == Unum::KEEPER { 2 } else { 1 };
        if foul_tracker.not_standing > leniency * LONGEST_NOT_STANDING
            || foul_tracker.on_ground > leniency * LONGEST_ON_GROUND
        {
            foul_tracker.removal.get_or_insert((FoulKind::NotStanding, 0));
        }
        self.call_self_collisions(state, index, player);
    }

    fn call_self_collisions(
        &mut self,
        state: &mut SimulationState,
        index: usize,
        player: PlayerId,
    ) {
        let Robot { robot_type, foul_tracker, .. } = &mut state.robots[index];
        state.multibodies[index].self_collisions(*robot_type, |[first, second]| {
            if foul_tracker.freeze(first) | foul_tracker.freeze(second) {
                self.fouls.push(Foul { kind: FoulKind::SelfCollision, player });
            }
        });
    }

    /// Breaks up every group of three or more players in contact. It moves players of the larger
    /// side, those who joined the group last first, and never a keeper.
    fn call_touching(
        &mut self,
        state: &mut SimulationState,
        players: &Players,
        collisions: &[Collision],
    ) {
        let mut groups: Vec<Players> = Vec::new();
        for Collision { pair, .. } in collisions {
            let joined =
                groups.extract_if(.., |group| pair.iter().any(|member| group.contains(member)));
            let mut group: Players =
                joined.flatten().filter(|member| !pair.contains(member)).collect();
            group.extend(*pair);
            groups.push(group);
        }
        for group in &mut groups {
            group.retain(|(index, _)| state.robots[*index].foul_tracker.removal.is_none());
            group.shuffle(&mut self.rng);
            while group.len() > LARGEST_GROUP {
                let centre = group
                    .iter()
                    .fold(Vec2::zero(), |sum, &(index, _)| sum + state.position(index).xy())
                    / group.len() as f64;
                let rank = |place: &usize| {
                    let (index, player) = group[*place];
                    let mates = group.iter().filter(|(_, other)| other.side == player.side).count();
                    (
                        player.unum != Unum::KEEPER,
                        mates,
                        !state.robots[index].foul_tracker.was_touching,
                    )
                };
                let (index, player) =
                    group.remove((0..group.len()).max_by_key(rank).unwrap_or_default());
                let position = state.position(index).xy();
                self.penalise_by_moving(
                    state,
                    index,
                    Foul { kind: FoulKind::Touching, player },
                    position + (position - centre).with_length(AGENT_RADIUS),
                );
            }
        }
        for member in players {
            state.robots[member.0].foul_tracker.was_touching =
                groups.iter().any(|group| group.contains(member));
        }
    }

    /// Moves a fourth player out of its own penalty area: the one that entered last or, if that is
    /// the keeper, the one farthest from the goal.
    fn call_illegal_defence(&mut self, state: &mut SimulationState, side: Side, players: &Players) {
        let is_inside = |state: &SimulationState, index: usize| {
            is_in_own_box(state, index, side) && state.robots[index].foul_tracker.removal.is_none()
        };
        let team = || players.iter().copied().filter(|(_, player)| player.side == side);
        let mut inside: Players = team().filter(|&(index, _)| is_inside(state, index)).collect();
        let rank = |&(index, player): &(usize, PlayerId)| {
            let from_goal = side.view(state.position(index).xy()).distance(PITCH.our_goal());
            (
                player.unum != Unum::KEEPER,
                !state.robots[index].foul_tracker.was_in_own_box,
                from_goal.to_bits(),
            )
        };
        inside.sort_by_key(rank);
        for &(index, player) in inside.iter().skip(MOST_IN_OWN_BOX) {
            let outside = side.view(just_outside_our_box(side.view(state.position(index).xy())));
            self.penalise_by_moving(
                state,
                index,
                Foul { kind: FoulKind::IllegalDefence, player },
                outside,
            );
        }
        for (index, _) in team() {
            state.robots[index].foul_tracker.was_in_own_box = is_inside(state, index);
        }
    }

    fn call_ball_holding(&mut self, state: &mut SimulationState, players: &Players) {
        let Some(rule) = self.ball_holding else { return };
        let nearest = players
            .iter()
            .min_by(|a, b| state.ball_distance(a.0).total_cmp(&state.ball_distance(b.0)));
        for member @ &(index, player) in players {
            let holds = state.game.mode == PlayMode::PlayOn
                && nearest == Some(member)
                && state.ball_distance(index) < rule.radius
                && (rule.opponent_distance.is_infinite()
                    || state
                        .team(player.side.opponent())
                        .any(|opponent| state.ball_distance(opponent) < rule.opponent_distance));
            let is_keeper_at_home =
                player.unum == Unum::KEEPER && is_in_own_box(state, index, player.side);
            let foul_tracker = &mut state.robots[index].foul_tracker;
            foul_tracker.holding_ball = if holds { foul_tracker.holding_ball + 1 } else { 0 };
            if f64::from(foul_tracker.holding_ball) * CYCLE
                > if is_keeper_at_home { rule.keeper_seconds } else { rule.seconds }
            {
                foul_tracker.removal.get_or_insert((FoulKind::BallHolding, 0));
            }
        }
    }

    /// In the shoot-out of 0.7.3, a right player that leaves its box concedes a goal.
    fn judge_single_penalty_keeper(&mut self, state: &mut SimulationState) {
        let has_left = |index: usize| !is_in_or_behind_box(state, index, Side::Right);
        if self.is_single_penalty && state.team(Side::Right).any(has_left) {
            self.is_single_penalty = false;
            state.game.add_goal(Side::Left);
        }
    }

    fn penalise_by_moving(
        &mut self,
        state: &mut SimulationState,
        index: usize,
        foul: Foul,
        target: Vec2<Field>,
    ) {
        self.fouls.push(foul);
        move_safely(state, index, foul.player.side, target, BALL_ROOM);
        state.robots[index].foul_tracker.reset_after_penalty();
    }

    /// Holds an offender in the air for half a second, and then puts it beyond the sideline.
    fn continue_removal(&mut self, state: &mut SimulationState, index: usize, player: PlayerId) {
        let Some((kind, held)) = state.robots[index].foul_tracker.removal else { return };
        self.fouls.push(Foul { kind, player });
        if held < HELD_IN_AIR {
            state.robots[index].foul_tracker.removal = Some((kind, held + 1));
            relocate(
                state,
                index,
                state.position(index).xy().with_z(1.02 + 0.01 * f64::from(held)),
            );
        } else {
            Self::send_to_sideline(state, index, player);
        }
    }

    /// Puts a player beyond the sideline that is farther from the ball.
    pub fn send_to_sideline(state: &mut SimulationState, index: usize, player: PlayerId) {
        let x = -0.6 * (7.0 - f64::from(player.unum.get())) * player.side.attack_sign();
        let y =
            (PITCH.width / 2.0 + 0.5) * if state.ball_position().y() < 0.0 { 1.0 } else { -1.0 };
        relocate(state, index, state.position(index).xy().with_z(AGENT_RADIUS));
        move_safely(state, index, player.side, Vec2::new(x, y), BALL_ROOM);
        state.robots[index].foul_tracker.reset_after_penalty();
    }
}

/// The place beyond the nearest edge of our penalty area that is not inside the goal.
fn just_outside_our_box(position: Vec2<Field>) -> Vec2<Field> {
    let (back, front) =
        (-PITCH.length / 2.0 - AGENT_RADIUS, PITCH.box_length - PITCH.length / 2.0 + AGENT_RADIUS);
    let flank = (PITCH.box_width / 2.0 + AGENT_RADIUS).copysign(position.y());
    let beside_goal = position
        .y()
        .abs()
        .max(PITCH.goal_width / 2.0 + AGENT_RADIUS + 0.001)
        .copysign(position.y());
    let exits = [
        (position.x() - back, Vec2::new(back, beside_goal)),
        (front - position.x(), Vec2::new(front, position.y())),
        ((flank - position.y()).abs(), Vec2::new(position.x(), flank)),
    ];
    exits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(position, |exit| exit.1)
}
