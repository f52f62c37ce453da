//! Fits each of the three models to the samples, by CMA-ES on its loss.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec2};
use rabona_learning::Cma;
use rabona_protocol::League;
use rand::Rng;

use super::samples::{Pass, Runner, Samples};
use crate::parameter;
use crate::soccer::Runners;
use crate::tactics::TacticsParameters;

const GENERATIONS: usize = 40;
const POPULATION: usize = 10;
/// The first standard deviation, as a share of a parameter's range.
const STEP: f64 = 0.2;
/// A move of one such step costs as much as one sample's loss, so few samples change little.
const PRIOR_WEIGHT: f64 = 1.0;

#[derive(Clone, Copy)]
enum Model {
    Race,
    Value,
    Shot,
}

/// Samples of a team that covers ground at `speed`, in m/s.
pub struct Data<'a> {
    pub samples: &'a Samples,
    pub speed: f64,
    pub robot: Robot,
}

impl Model {
    fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Race => &["race_sharpness", "race_bias", "meeting_share"],
            Self::Value => &["threat_peak", "flank_threat", "threat_range", "possession_weight"],
            Self::Shot => &["close_shot_chance", "shot_decay"],
        }
    }

    /// `start` with this model's parameters moved by `steps`.
    fn moved(self, mut start: TacticsParameters, steps: &[f64]) -> TacticsParameters {
        let rows = parameter::rows(start.tables()).into_iter().map(|(_, row)| row);
        let own = rows.filter(|parameter| self.parameters().contains(&parameter.name));
        for (parameter, steps) in own.zip(steps) {
            let (low, high) = parameter.range.into_inner();
            *parameter.value = (*parameter.value + steps * STEP * (high - low)).clamp(low, high);
        }
        start
    }
}

impl Data<'_> {
    /// `start` with all three models fitted. The race comes first, as the value depends on it.
    pub fn fit(&self, start: TacticsParameters, rng: &mut impl Rng) -> TacticsParameters {
        [Model::Race, Model::Value, Model::Shot].into_iter().fold(start, |start, model| {
            let mut cma = Cma::new(model.parameters().len());
            for _ in 0..GENERATIONS {
                let generation = cma.ask(POPULATION, rng);
                let score = |steps: &[f64]| {
                    let prior = PRIOR_WEIGHT * steps.iter().map(|step| step * step).sum::<f64>();
                    -self.loss(model, &model.moved(start, steps)) - prior
                };
                let scores = (0..POPULATION).map(|index| score(generation.point(index)));
                cma.tell(&generation, &Vec::from_iter(scores));
            }
            model.moved(start, cma.mean())
        })
    }

    /// The mean loss of the race, the value and the shot.
    pub fn losses(&self, parameters: &TacticsParameters) -> [f64; 3] {
        let Samples { passes, shots } = self.samples;
        let mean = |model, count: usize| self.loss(model, parameters) / count.max(1) as f64;
        [
            mean(Model::Race, passes.len()),
            mean(Model::Value, passes.len()),
            mean(Model::Shot, shots.len()),
        ]
    }

    /// The sum over the samples.
    fn loss(&self, model: Model, parameters: &TacticsParameters) -> f64 {
        let parameters = &parameters.in_metres_of(self.robot);
        let races = self.samples.passes.iter().map(|pass| (pass, self.race(pass, parameters)));
        match model {
            Model::Race => races.map(|(pass, (_, ours))| log_loss(ours, pass.is_completed)).sum(),
            Model::Value => {
                // Caution is a choice of style, and not something to measure.
                let mut neutral = *parameters;
                neutral.style.caution = 1.0;
                let error = |(pass, (meeting, ours)): (&Pass, _)| {
                    neutral.ball_value(&League::of(self.robot).pitch, meeting, ours, 1.0)
                        - pass.value
                };
                races.map(|race| error(race).powi(2)).sum()
            }
            Model::Shot => (self.samples.shots.iter())
                .map(|shot| log_loss(parameters.chance_to_beat_keeper(shot.distance), shot.is_goal))
                .sum(),
        }
    }

    /// The point that the race is to, and the kicking team's chance to win it.
    fn race(&self, pass: &Pass, parameters: &TacticsParameters) -> (Vec2<Field>, f64) {
        let point = |[x, y]: [f64; 2]| Vec2::new(x, y);
        let (from, to) = (point(pass.from), point(pass.to));
        let meeting = from + (to - from) * parameters.model.meeting_share;
        let arrival = |team: &[Runner]| {
            let robots = team.iter().take(11).map(|&(place, is_down)| (point(place), is_down));
            Runners::new(robots, parameters.arrival(self.speed)).arrival(meeting)
        };
        (meeting, parameters.chance_to_be_first(arrival(&pass.theirs) - arrival(&pass.ours)))
    }
}

fn log_loss(probability: f64, has_happened: bool) -> f64 {
    -(if has_happened { probability } else { 1.0 - probability }).max(0.01).ln()
}

#[cfg(test)]
mod tests {
    use rabona_protocol::Pitch;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::super::samples::Shot;
    use super::*;

    #[test]
    fn it_finds_the_parameters_that_the_samples_were_drawn_with() {
        let (rng, mut truth) = (&mut Pcg64Mcg::seed_from_u64(1), TacticsParameters::default());
        (truth.model.race_sharpness, truth.model.meeting_share) = (3.0, 0.7);
        (truth.attack.threat_range, truth.model.shot_decay) = (9.0, 0.15);
        // Real outcomes know nothing of a team's style.
        truth.style.caution = 1.0;
        let (none, mut samples) = (Samples::default(), Samples::default());
        for _ in 0..1500 {
            let mut place = || [rng.random_range(-14.0..14.0), rng.random_range(-6.0..6.0)];
            let (from, to) = (place(), place());
            let [ours, theirs] = [(); 2].map(|()| vec![(place(), false), (place(), false)]);
            let mut pass = Pass { from, to, ours, theirs, is_completed: false, value: 0.0 };
            let (meeting, chance) =
                Data { samples: &none, speed: 2.5, robot: Robot::default() }.race(&pass, &truth);
            pass.is_completed = rng.random_bool(chance);
            pass.value = truth.ball_value(&Pitch::LEAGUE, meeting, chance, 1.0);
            samples.passes.push(pass);
            let distance = rng.random_range(1.0..16.0);
            let is_goal = rng.random_bool(truth.chance_to_beat_keeper(distance));
            samples.shots.push(Shot { distance, is_goal });
        }
        let fitted = Data { samples: &samples, speed: 2.5, robot: Robot::default() }
            .fit(TacticsParameters::default(), rng);
        let pairs = [
            (fitted.model.race_sharpness, 3.0),
            (fitted.model.meeting_share, 0.7),
            (fitted.model.shot_decay, 0.15),
        ];
        assert!(
            pairs.iter().all(|(found, wanted)| (found / wanted - 1.0).abs() < 0.2),
            "{fitted:?}"
        );
        let error =
            |it| Data { samples: &samples, speed: 2.5, robot: Robot::default() }.losses(it)[1];
        assert!(error(&fitted) < 0.2 * error(&TacticsParameters::default()), "{fitted:?}");
    }
}
