//! Players' fouls, and their penalties.

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Part, Vec2};
use rabona_protocol::{CYCLE, FootPad, Foul, FoulKind, PlayMode, PlayerId, Side, Unum};
use rand::seq::SliceRandom;

use super::conduct::{Conduct, SECOND};
use super::placement::{BALL_ROOM, MOST_IN_OWN_BOX, carry, is_in_own_box, move_safely};
use super::{Referee, charging};
use crate::physics::Encounter;
use crate::stage::{AGENT_RADIUS, PITCH, Stage};

const LONGEST_NOT_STANDING: u32 = 30 * SECOND;
const LONGEST_ON_GROUND: u32 = 15 * SECOND;
const HELD_ALOFT: u32 = SECOND / 2;
const LARGEST_GROUP: usize = 2;

type Players = ArrayVec<(usize, PlayerId), 22>;

impl Referee {
    pub(super) fn call_fouls(&mut self, stage: &mut Stage, encounters: &[Encounter]) {
        if stage.game.mode.allows_beam() {
            stage.robots.iter_mut().for_each(|robot| robot.conduct = Conduct::default());
            return;
        }
        let players: Players = stage.players().collect();
        for &(index, player) in &players {
            self.watch(stage, index, player);
        }
        let contacts = body_contacts(stage, encounters);
        for &(pair, encounter) in
            contacts.iter().filter(|(pair, _)| pair[0].1.side != pair[1].1.side)
        {
            charging::judge(stage, pair, Vec2::from_raw(encounter.point().xy()));
        }
        self.part_groups(stage, &players, &contacts);
        for side in Side::BOTH {
            self.limit_defenders(stage, side, &players);
        }
        self.limit_holding(stage, &players);
        for &(index, player) in &players {
            self.continue_removal(stage, index, player);
        }
        self.keep_shootout_keeper_home(stage);
    }

    /// The fouls that one player commits alone.
    fn watch(&mut self, stage: &mut Stage, index: usize, player: PlayerId) {
        let (conduct, figure) = (&mut stage.robots[index].conduct, &stage.figures[index]);
        conduct.follow(figure);
        if self.touching_ball.contains(&player) {
            conduct.since_ball_touch = 0;
        }
        let leniency = if player.unum == Unum::KEEPER { 2 } else { 1 };
        if conduct.not_standing > leniency * LONGEST_NOT_STANDING
            || conduct.on_ground > leniency * LONGEST_ON_GROUND
        {
            conduct.removal.get_or_insert((FoulKind::NotStanding, 0));
        }
        figure.self_collisions(|[first, second]| {
            if conduct.freeze(first) | conduct.freeze(second) {
                self.fouls.push(Foul { kind: FoulKind::SelfCollision, player });
            }
        });
    }

    /// Takes players of the larger side out of every group of three, newcomers first.
    fn part_groups(&mut self, stage: &mut Stage, players: &Players, contacts: &[BodyContact<'_>]) {
        let mut groups: Vec<Players> = Vec::new();
        for (pair, _) in contacts {
            let joined =
                groups.extract_if(.., |group| pair.iter().any(|member| group.contains(member)));
            let mut group: Players =
                joined.flatten().filter(|member| !pair.contains(member)).collect();
            group.extend(*pair);
            groups.push(group);
        }
        for group in &mut groups {
            group.retain(|(index, _)| stage.robots[*index].conduct.removal.is_none());
            group.shuffle(&mut self.rng);
            while group.len() > LARGEST_GROUP {
                let centre = group
                    .iter()
                    .fold(Vec2::zero(), |sum, &(index, _)| sum + stage.position(index).xy())
                    / group.len() as f64;
                let rank = |place: &usize| {
                    let (index, player) = group[*place];
                    let mates = group.iter().filter(|(_, other)| other.side == player.side).count();
                    (player.unum != Unum::KEEPER, mates, !stage.robots[index].conduct.was_touching)
                };
                let (index, player) =
                    group.remove((0..group.len()).max_by_key(rank).unwrap_or_default());
                let position = stage.position(index).xy();
                self.shift(
                    stage,
                    index,
                    Foul { kind: FoulKind::Touching, player },
                    position + (position - centre).with_length(AGENT_RADIUS),
                );
            }
        }
        for member in players {
            stage.robots[member.0].conduct.was_touching =
                groups.iter().any(|group| group.contains(member));
        }
    }

    /// A fourth player in his own box leaves it: a newcomer, or whoever is farthest from the goal.
    fn limit_defenders(&mut self, stage: &mut Stage, side: Side, players: &Players) {
        let is_inside = |stage: &Stage, index: usize| {
            is_in_own_box(stage, index, side) && stage.robots[index].conduct.removal.is_none()
        };
        let team = || players.iter().copied().filter(|(_, player)| player.side == side);
        let mut inside: Players = team().filter(|&(index, _)| is_inside(stage, index)).collect();
        let rank = |&(index, player): &(usize, PlayerId)| {
            let from_goal = side.view(stage.position(index).xy()).distance(PITCH.our_goal());
            (
                player.unum != Unum::KEEPER,
                !stage.robots[index].conduct.was_in_own_box,
                from_goal.to_bits(),
            )
        };
        inside.sort_by_key(rank);
        for &(index, player) in inside.iter().skip(MOST_IN_OWN_BOX) {
            let outside = side.view(just_outside_our_box(side.view(stage.position(index).xy())));
            self.shift(stage, index, Foul { kind: FoulKind::IllegalDefence, player }, outside);
        }
        for (index, _) in team() {
            stage.robots[index].conduct.was_in_own_box = is_inside(stage, index);
        }
    }

    fn limit_holding(&mut self, stage: &mut Stage, players: &Players) {
        let Some(rule) = self.ball_holding else { return };
        let nearest = players
            .iter()
            .min_by(|a, b| stage.ball_distance(a.0).total_cmp(&stage.ball_distance(b.0)));
        for member @ &(index, player) in players {
            let holds = stage.game.mode == PlayMode::PlayOn
                && nearest == Some(member)
                && stage.ball_distance(index) < rule.radius
                && stage
                    .team(player.side.opponent())
                    .any(|opponent| stage.ball_distance(opponent) < rule.opponent_distance);
            let is_keeper_at_home =
                player.unum == Unum::KEEPER && is_in_own_box(stage, index, player.side);
            let conduct = &mut stage.robots[index].conduct;
            conduct.holding_ball = if holds { conduct.holding_ball + 1 } else { 0 };
            if f64::from(conduct.holding_ball) * CYCLE
                > if is_keeper_at_home { rule.keeper_seconds } else { rule.seconds }
            {
                conduct.removal.get_or_insert((FoulKind::BallHolding, 0));
            }
        }
    }

    fn keep_shootout_keeper_home(&mut self, stage: &mut Stage) {
        let has_left = |index: usize| {
            !PITCH.in_our_box(PITCH.clamp(Side::Right.view(stage.position(index).xy()), 0.0))
        };
        if self.is_shootout && stage.team(Side::Right).any(has_left) {
            self.is_shootout = false;
            Self::score(stage, Side::Left);
        }
    }

    fn shift(&mut self, stage: &mut Stage, index: usize, foul: Foul, target: Vec2<Field>) {
        self.fouls.push(foul);
        move_safely(stage, index, foul.player.side, target, BALL_ROOM);
        stage.robots[index].conduct.pardon();
    }

    /// Holds an offender aloft for all to see, and then sets him down outside.
    fn continue_removal(&mut self, stage: &mut Stage, index: usize, player: PlayerId) {
        let Some((kind, held)) = stage.robots[index].conduct.removal else { return };
        self.fouls.push(Foul { kind, player });
        if held < HELD_ALOFT {
            stage.robots[index].conduct.removal = Some((kind, held + 1));
            carry(stage, index, stage.position(index).xy().with_z(1.02 + 0.01 * f64::from(held)));
        } else {
            Self::send_to_sideline(stage, index, player);
        }
    }

    /// Puts a player beyond the sideline that is farther from the ball.
    pub fn send_to_sideline(stage: &mut Stage, index: usize, player: PlayerId) {
        let x = -0.6 * (7.0 - f64::from(player.unum.get())) * player.side.attack_sign();
        let y =
            (PITCH.width / 2.0 + 0.5) * if stage.ball_position().y() < 0.0 { 1.0 } else { -1.0 };
        carry(stage, index, stage.position(index).xy().with_z(AGENT_RADIUS));
        move_safely(stage, index, player.side, Vec2::new(x, y), BALL_ROOM);
        stage.robots[index].conduct.pardon();
    }
}

type BodyContact<'a> = ([(usize, PlayerId); 2], &'a Encounter);

/// One contact for each pair of players who touch. Feet alone do not count.
fn body_contacts<'a>(stage: &Stage, encounters: &'a [Encounter]) -> Vec<BodyContact<'a>> {
    let is_foot = |part: &Part| FootPad::ALL.iter().any(|pad| Part::After(pad.joint()) == *part);
    let contacts = encounters
        .iter()
        .filter(|encounter| !encounter.parts.iter().all(is_foot))
        .filter_map(|encounter| {
            let [a, b] =
                encounter.figures.map(|index| Some((index, stage.robots.get(index)?.player?)));
            Some(([a?, b?], encounter))
        });
    let mut contacts: Vec<_> = contacts.collect();
    contacts.dedup_by_key(|contact| contact.0);
    contacts
}

/// Across the nearest edge, but not into the goal.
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
