//! Rates plans by the learned values. Stored values depend on every feature here.

use arrayvec::ArrayVec;
use rabona_kinematics::{Vec2, wrap_angle};

use super::{ActionEvaluator, Direction, Learned, Plan};
use crate::tactics::values::{KICK_FEATURES, KICK_UNIT, KickRow, SURVEYED, Survey, squash};

/// Of the plans with one kick, the learned values rate so many: the best by the hand-written ones.
const SHORTLIST: usize = 8;

/// A plan with its value in goals.
pub type Rated<'a> = (f64, Plan, &'a Direction);

impl ActionEvaluator<'_> {
    /// The best of plans that have their hand-written values, by its learned one. A team's own
    /// numbers move that by as much as they move the hand-written one.
    pub(super) fn best_learned(
        &self,
        learned: &Learned<'_>,
        plans: &mut [Rated<'_>],
    ) -> Option<(f64, Plan)> {
        if plans.len() > SHORTLIST {
            plans.select_nth_unstable_by(SHORTLIST, |a, b| b.0.total_cmp(&a.0));
        }
        let (plans, mut outputs) = (&plans[..plans.len().min(SHORTLIST)], [0.0; SHORTLIST]);
        learned
            .values
            .kicks
            .evaluate(&self.features(&learned.survey, plans), &mut outputs[..plans.len()]);
        let neutral = learned.neutral.map(|tactics| self.with_tactics(tactics));
        let neutral = neutral.map(|evaluator| (evaluator.situation(), evaluator));
        let noise = learned.values.explorer.as_deref().zip(learned.temperature);
        let rated = plans.iter().zip(outputs).map(|(&(written, plan, _), output)| {
            let shipped = neutral.as_ref().map_or(written, |(situation, evaluator)| {
                evaluator.value(&plan, &evaluator.direction(plan.direction), situation)
            });
            let value = f64::from(output * KICK_UNIT)
                + self.tactics.values.hand_written_weight * shipped
                + (written - shipped)
                + noise.map_or(0.0, |(explorer, temperature)| temperature * explorer.gumbel());
            (value, plan)
        });
        rated.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    pub fn features_of(&self, survey: &Survey, plan: Plan) -> KickRow {
        self.features(survey, &[(0.0, plan, &self.direction(plan.direction))])[0]
    }

    /// The survey of the point where the ball stops or leaves the pitch, and how it gets there.
    fn features(&self, survey: &Survey, plans: &[Rated<'_>]) -> ArrayVec<KickRow, SHORTLIST> {
        let (mut rows, mut ends) = (ArrayVec::new(), ArrayVec::<_, SHORTLIST>::new());
        let flag = |holds: bool| f32::from(u8::from(holds));
        let keeper =
            self.opponents.nearest(self.pitch.their_goal()).unwrap_or(Vec2::zero()) - self.ball;
        let approach = survey.length(self.here.distance(self.ball));
        for &(_, plan, direction) in plans {
            let (course, length) = (direction.course, self.length(&plan));
            let (to_end, in_play) = self.way_in_play(course, length);
            let is_shot = self.may_score && in_play == to_end && course.x() > 0.0;
            let on_target =
                if is_shot { self.chance_of_goal(&plan, course, to_end) as f32 } else { 0.0 };
            let keeper_gap = keeper.dot(course.perpendicular()).abs() / self.pitch.goal_width;
            let mut row = [0.0; KICK_FEATURES];
            row[SURVEYED..].copy_from_slice(&[
                2.0 * flag(plan.kick.is_none()),
                survey.length(length) / 6.0 - 2.0,
                flag(plan.kick.is_some_and(|kick| !kick.high_stretch().is_empty())),
                plan.spread() as f32 * 5.0,
                2.0 * flag(in_play < length) * (1.0 - on_target),
                2.0 * on_target,
                2.0 * on_target * squash(4.0 * keeper_gap as f32),
                2.0 * on_target * (1.0 - (in_play / length) as f32),
                wrap_angle(direction.angle - self.bearing).abs() as f32 - 1.0,
                2.0 * direction.crowding as f32,
                2.0 * squash(approach) - 1.0,
                course.x() as f32,
            ]);
            rows.push(row);
            ends.push(self.ball + course * in_play);
        }
        survey.describe(&ends, &mut rows);
        rows
    }
}
