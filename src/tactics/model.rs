//! What a kick leads to: who reaches the ball first, what that is worth, and whether a shot goes in.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::Pitch;

use super::parameters::TacticsParameters;
use crate::soccer::ArrivalModel;

/// A keeper sets off after this time, and how far it gets varies by this share of the goal's
/// width. Both are fitted to 8,000 shots at the T1's.
const KEEPER_REACTION_SECONDS: f64 = 0.26;
const KEEPER_SPREAD: f64 = 0.063;

impl TacticsParameters {
    /// For robots of this speed, in m/s.
    pub fn arrival(&self, speed: f64) -> ArrivalModel {
        ArrivalModel { speed, get_up_seconds: self.race.get_up_seconds }
    }

    /// The probability that we are first at a ball that we have kicked, if we can be there so many
    /// seconds before the opponents.
    pub fn chance_to_be_first(&self, lead: f64) -> f64 {
        sigmoid(self.model.race_sharpness * (lead + self.model.race_bias))
    }

    /// The probability that a shot on target from this distance beats a keeper.
    pub fn chance_to_beat_keeper(&self, distance: f64) -> f64 {
        self.model.close_shot_chance * (-self.model.shot_decay * distance).exp()
    }

    /// The probability that a keeper does not get to a shot that passes `gap` metres from it and
    /// takes `seconds` to the goal.
    pub fn chance_out_of_reach(&self, pitch: &Pitch, gap: f64, seconds: f64) -> f64 {
        let speed = self.model.keeper_speed;
        if speed == 0.0 {
            return 1.0;
        }
        let reach = speed * (seconds - KEEPER_REACTION_SECONDS);
        sigmoid((gap - reach) / (KEEPER_SPREAD * pitch.goal_width))
    }

    /// The value in goals of a ball that we reach first with probability `ours`. The opponents are
    /// as dangerous as we are from `their_reach` times as far.
    pub fn ball_value(&self, pitch: &Pitch, ball: Vec2<Field>, ours: f64, their_reach: f64) -> f64 {
        let threat = |ball: Vec2<Field>, reach: f64| {
            let (to_goal, flank) = (pitch.their_goal() - ball, self.model.flank_threat);
            let distance = to_goal.length();
            let openness = flank + (1.0 - flank) * to_goal.x().max(0.0) / distance.max(0.1);
            let range = reach * self.attack.threat_range;
            self.model.threat_peak * openness * (-distance / range).exp()
        };
        // Possession changes often, so it counts for less than the ground that has been won.
        let ours = 0.5 + self.attack.possession_weight * (ours - 0.5);
        ours * threat(ball, 1.0) - self.style.caution * (1.0 - ours) * threat(-ball, their_reach)
    }
}

/// Turns log-odds into a probability.
pub fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
