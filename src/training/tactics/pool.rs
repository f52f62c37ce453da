//! The opponents in training, each with a rating.

use std::path::Path;

use anyhow::Result;
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use rabona_learning::ValueNetwork;

use crate::document::FileError;
use crate::env::config::shipped_file;
use crate::matches::contestant::Contestant;
use crate::tactics::values::{KICK_FEATURES, PLACE_FEATURES};
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::training::origin::AGAINST;
use crate::training::run::Run;
use crate::training::tune::team::read_opponents;

/// The team files in `training/opponents/`. They play unless `--against` names others.
const SHIPPED: [&str; 3] = ["hand-written", "barging", "timid"];
/// So many earlier versions are kept.
const MOST_VERSIONS: usize = 4;
/// A rating is the mean of about so many of the latest games.
const RATED_GAMES: u32 = 50;
/// An opponent that is rated this many goals a match lower is drawn 37 % as often.
const RATING_SCALE: f64 = 4.0;
const MATCH_SECONDS: f64 = 600.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Opponent {
    /// One of [`fixed_opponents`], by its index.
    Fixed(usize),
    /// The team itself with these values, for kicks and for places.
    Version(Box<[ValueNetwork; 2]>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Member {
    opponent: Opponent,
    /// Its lead over the team in training, in goals a match.
    rating: f64,
    games: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pool(Vec<Member>);

impl Pool {
    pub fn new(fixed: usize) -> Self {
        Self(
            (0..fixed)
                .map(|index| Member { opponent: Opponent::Fixed(index), rating: 0.0, games: 0 })
                .collect(),
        )
    }

    pub fn is_consistent(&self) -> bool {
        !self.0.is_empty()
            && self.opponents().all(|opponent| match opponent {
                Opponent::Version(it) => {
                    it[0].has_inputs(KICK_FEATURES) && it[1].has_inputs(PLACE_FEATURES)
                }
                Opponent::Fixed(_) => true,
            })
    }

    pub fn opponent(&self, member: usize) -> &Opponent {
        &self.0[member].opponent
    }

    pub fn opponents(&self) -> impl Iterator<Item = &Opponent> {
        self.0.iter().map(|member| &member.opponent)
    }

    /// A member's index. The stronger ones teach more, and so come more often.
    pub fn draw(&self, rng: &mut impl Rng) -> usize {
        let indices = Vec::from_iter(0..self.0.len());
        let weight = |&index: &usize| (self.0[index].rating / RATING_SCALE).clamp(-3.0, 3.0).exp();
        indices.choose_weighted(rng, weight).map_or(0, |&index| index)
    }

    /// Takes in a member's lead in a game of so many seconds.
    pub fn rate(&mut self, member: usize, lead: f64, seconds: f64) {
        let Member { rating, games, .. } = &mut self.0[member];
        *games = (*games + 1).min(RATED_GAMES);
        *rating += (lead * MATCH_SECONDS / seconds - *rating) / f64::from(*games);
    }

    /// The team's lead over the first opponent, and over the strongest, in goals a match.
    pub fn leads(&self) -> [f64; 2] {
        let ratings = || self.0.iter().map(|member| member.rating);
        [ratings().next(), ratings().reduce(f64::max)].map(|rating| -rating.unwrap_or(0.0))
    }

    /// Adds an earlier version, in place of the weakest once there are enough.
    pub fn add(&mut self, networks: [ValueNetwork; 2]) {
        let is_version = |&index: &usize| matches!(self.0[index].opponent, Opponent::Version(_));
        let versions = Vec::from_iter((0..self.0.len()).filter(is_version));
        let weakest =
            versions.iter().min_by(|&&a, &&b| self.0[a].rating.total_cmp(&self.0[b].rating));
        if let Some(&weakest) = weakest.filter(|_| versions.len() >= MOST_VERSIONS) {
            self.0.remove(weakest);
        }
        self.0.push(Member { opponent: Opponent::Version(networks.into()), rating: 0.0, games: 0 });
    }
}

/// Those of `--against`, or else the shipped ones.
pub fn fixed_opponents(run: &Run) -> Result<Vec<Contestant>> {
    let opponents = read_opponents(run, run.origin().values(AGAINST))?;
    if !opponents.is_empty() {
        return Ok(opponents);
    }
    let files = SHIPPED.iter().filter_map(|name| shipped_file(&format!("opponents/{name}.toml")));
    let stock = Team::default().with_robot(run.request.program.robot());
    let team = |file| Ok(TeamFile::from_document(&file?, Path::new(""), stock.clone())?.team());
    files.map(|file: Result<_, FileError>| team(file).map(Contestant::of_team)).collect()
}
