//! The two ways to search: which points to try, and what to learn from their scores.

use rabona_learning::{Cma, Generation, ResponseSurface, Trial};
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::config::Method;
use super::space::Space;
use crate::util::statistics::mean;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    Cma(Box<Cma>),
    Regression(ResponseSurface),
}

/// Points that wait for their scores.
pub struct Population {
    pub points: Vec<Vec<f64>>,
    /// For each point, the one opposite it about the mean.
    pub mirrors: Vec<Vec<f64>>,
    generation: Option<Generation>,
}

/// One point's score in each episode.
pub struct Scores {
    pub plain: Vec<f64>,
    pub against_mirror: Vec<f64>,
}

impl Scores {
    pub fn mean(&self) -> f64 {
        mean(&[&self.plain[..], &self.against_mirror].concat())
    }
}

impl Strategy {
    pub fn new(method: Method, space: &Space) -> Self {
        match method {
            Method::Cma => Self::Cma(Cma::new(space.dimensions()).into()),
            Method::Regression => Self::Regression(ResponseSurface::new(space.bounds())),
        }
    }

    pub fn has_dimensions(&self, dimensions: usize) -> bool {
        match self {
            Self::Cma(cma) => cma.has_dimensions(dimensions),
            Self::Regression(surface) => surface.has_dimensions(dimensions),
        }
    }

    pub fn mean(&self) -> &[f64] {
        match self {
            Self::Cma(cma) => cma.mean(),
            Self::Regression(surface) => surface.mean(),
        }
    }

    /// The standard deviation, as a share of the first.
    pub fn spread(&self) -> f64 {
        match self {
            Self::Cma(cma) => cma.spread(),
            Self::Regression(_) => 1.0,
        }
    }

    /// What the mean should gain over the start, if all episodes so far vouch for it. Otherwise
    /// only playing it can tell.
    pub fn expected_gain(&self) -> Option<f64> {
        match self {
            Self::Cma(_) => None,
            Self::Regression(surface) => Some(surface.expected_gain()),
        }
    }

    pub fn ask(&self, size: usize, rng: &mut impl Rng) -> Population {
        let (points, generation): (Vec<_>, _) = match self {
            Self::Cma(cma) => {
                let generation = cma.ask(size, rng);
                ((0..size).map(|it| generation.point(it).to_vec()).collect(), Some(generation))
            }
            Self::Regression(surface) => ((0..size).map(|_| surface.ask(rng)).collect(), None),
        };
        let mirrors = points.iter().map(|point| self.mirror(point)).collect();
        Population { points, mirrors, generation }
    }

    fn mirror(&self, point: &[f64]) -> Vec<f64> {
        match self {
            Self::Cma(cma) => cma.mean().iter().zip(point).map(|(mid, x)| 2.0 * mid - x).collect(),
            Self::Regression(surface) => surface.mirror(point),
        }
    }

    pub fn tell(&mut self, population: &Population, scores: &[Scores]) {
        let surface = match self {
            Self::Regression(surface) => surface,
            Self::Cma(cma) => {
                let generation = population.generation.as_ref().expect("CMA-ES has drawn them");
                return cma.tell(generation, &Vec::from_iter(scores.iter().map(Scores::mean)));
            }
        };
        let candidates = || population.points.iter().zip(&population.mirrors).zip(scores);
        for episode in 0..scores[0].plain.len() {
            surface.tell(&Vec::from_iter(candidates().map(|((point, _), scores)| Trial {
                point,
                rival: None,
                score: scores.plain[episode],
            })));
        }
        for episode in 0..scores[0].against_mirror.len() {
            surface.tell(&Vec::from_iter(candidates().map(|((point, mirror), scores)| Trial {
                point,
                rival: Some(mirror),
                score: scores.against_mirror[episode],
            })));
        }
        surface.advance();
    }
}
