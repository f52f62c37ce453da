//! What a search needs to know of the thing that it tunes.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::space::Searchable;
use crate::env::measures::Measures;
use crate::env::task::Prepared;
use crate::training::comparison::Comparison;
use crate::training::results::Artifact;
use crate::training::run::Run;

/// What is tuned, and how a candidate is tried.
pub trait Problem: Sync {
    type Candidate: Searchable;

    /// For the curve, such as "walk, robot type 0".
    fn title(&self) -> String;

    /// Changes whenever what the files behind it play does.
    fn identity(&self) -> String;

    fn start(&self) -> &Self::Candidate;

    /// An episode that tests one file. Its opening, if it has one, is played with `incumbent`.
    fn prepare(
        &self,
        file: &str,
        incumbent: &Self::Candidate,
        seed: u64,
    ) -> Result<Prepared<Self::Candidate>>;

    /// A game between two candidates, as the first sees it.
    fn play_against(&self, _: [&Self::Candidate; 2], _seed: u64) -> Result<Measures> {
        bail!("the candidates of {} cannot play each other", self.title())
    }

    /// For how many generations a search gets fresh episodes before it meets the same again.
    fn fresh_generations(&self) -> u64 {
        u64::MAX
    }

    /// The files of a result, within the output folder.
    fn result_paths(&self) -> Vec<PathBuf>;

    fn artifact(&self, result: &Self::Candidate, run: &Run) -> Result<Artifact>;

    /// Judges the result of a search that has played `episodes` in all.
    fn verdict(&self, result: &Self::Candidate, episodes: u64, seed: u64) -> Result<Comparison>;
}
