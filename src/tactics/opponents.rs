//! Estimates of how fast the opponents run and how far they kick, from what this player sees.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

use crate::soccer::{Play, World};

/// Both estimates are this quantile of what has been seen, as most runs and kicks are not flat out.
const QUANTILE: f64 = 0.8;
/// The steps in which they move, in m/s and metres.
const SPEED_STEP: f64 = 0.1;
const KICK_STEP: f64 = 1.5;
/// Assumed until kicks have been seen, in metres.
const FIRST_KICK_RANGE: f64 = 14.0;
const SAMPLE_SECONDS: f64 = 0.2;
/// In lengths of the last steps to a kick: an opponent that is nearer to the ball is slowing down
/// for it, and one that is nearer still to a slow ball is the one that kicks it.
const CHASING_LINE_UPS: f64 = 5.0;
const KICKING_LINE_UPS: f64 = 1.5;
/// A slower ball can be kicked, and a faster one has been. In m/s.
const SLOW_BALL: f64 = 1.5;
const KICKED_BALL: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct OpponentEstimate {
    /// In m/s. It starts at zero.
    pub speed: f64,
    /// In metres.
    pub kick_range: f64,
    sampled_at: f64,
    /// Where the ball last lay, if only an opponent was at it.
    their_ball: Option<Vec2<Field>>,
    was_ball_fast: bool,
}

impl Default for OpponentEstimate {
    fn default() -> Self {
        Self {
            speed: 0.0,
            kick_range: FIRST_KICK_RANGE,
            sampled_at: f64::NEG_INFINITY,
            their_ball: None,
            was_ball_fast: false,
        }
    }
}

impl OpponentEstimate {
    pub fn update(&mut self, world: &World) {
        if (world.now() - self.sampled_at).abs() < SAMPLE_SECONDS {
            return;
        }
        self.sampled_at = world.now();
        if world.game().play() == Play::On {
            self.watch_chaser(world);
        }
        if world.ball().seconds_unseen() < SAMPLE_SECONDS {
            self.watch_ball(world);
        }
    }

    fn watch_chaser(&mut self, world: &World) {
        let ball = world.ball().destination();
        let chaser = world.nearest_opponent(ball).filter(|it| {
            it.age < SAMPLE_SECONDS
                && !it.is_down
                && it.position.distance(ball) > CHASING_LINE_UPS * world.reach().line_up
        });
        if let Some(chaser) = chaser {
            follow_quantile(&mut self.speed, chaser.velocity.length(), SPEED_STEP);
        }
    }

    fn watch_ball(&mut self, world: &World) {
        let (ball, speed) = (world.ball().position(), world.ball().velocity().length());
        if speed < SLOW_BALL {
            let is_at_ball = |position: Vec2<Field>| {
                position.distance(ball) < KICKING_LINE_UPS * world.reach().line_up
            };
            let is_ours =
                is_at_ball(world.pose().position) || world.team_mates_in(is_at_ball).count() > 0;
            self.their_ball =
                (!is_ours && world.opponents_in(is_at_ball).count() > 0).then_some(ball);
        }
        // By the second sample, the estimate of the ball's velocity has settled.
        let was_fast = std::mem::replace(&mut self.was_ball_fast, speed > KICKED_BALL);
        if let Some(from) = self.their_ball.take_if(|_| was_fast && speed > KICKED_BALL) {
            let length = from.distance(world.ball().destination());
            follow_quantile(&mut self.kick_range, length, KICK_STEP);
        }
    }
}

/// A stochastic gradient step on the quantile loss.
fn follow_quantile(estimate: &mut f64, sample: f64, step: f64) {
    *estimate += step * (QUANTILE - f64::from(sample < *estimate));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_settles_at_the_quantile_from_below_and_from_above() {
        for mut estimate in [0.0, 6.0] {
            for sample in (0..2000).map(|index| f64::from(index * 37 % 100) * 0.03) {
                follow_quantile(&mut estimate, sample, SPEED_STEP);
            }
            assert!((estimate - 3.0 * QUANTILE).abs() < 0.15, "{estimate}");
        }
    }
}
