//! What a search needs to know of the thing that it tunes.

use anyhow::{Result, bail};

use super::checkpoint::Checkpoint;
use super::space::Searchable;
use crate::env::measures::Measures;
use crate::env::task::Prepared;
use crate::training::comparison::Comparison;
use crate::training::results::Artifact;

/// What is tuned, and how a candidate is tried.
pub trait Problem: Sync {
    type Candidate: Searchable;

    /// For the curve, such as "walk, robot type 0".
    fn title(&self) -> String;

    /// Changes whenever what the files behind it play does.
    fn identity(&self) -> String;

    fn start(&self) -> &Self::Candidate;

    /// An episode that tests one file. Its lead-up, if it has one, is played with `incumbent`.
    fn prepare(
        &self,
        file: &str,
        incumbent: &Self::Candidate,
        state: &Checkpoint,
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

    fn artifact(&self, result: &Self::Candidate, state: &Checkpoint) -> Result<Artifact>;

    fn compare(
        &self,
        result: &Self::Candidate,
        state: &Checkpoint,
        seed: u64,
    ) -> Result<Comparison>;
}
