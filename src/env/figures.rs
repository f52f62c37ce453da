//! The measured figures that a policy's file keeps for tactics and path planning.

use anyhow::Result;

use super::simulation::Setup;
use super::tasks::kick::measure_requests;
use super::tasks::locomotion::measure_mobility;
use crate::motion::Policy;
use crate::skills::{KICK, LOCOMOTION};

/// Measures a policy on the twin, among the motions of `setup`.
pub fn with_figures(
    name: &str,
    mut policy: Policy,
    setup: &Setup,
    episodes: u32,
    seed: u64,
) -> Result<Policy> {
    let setup = setup.with(&setup.repertoire.with_policy(name, policy.clone()).into());
    match name {
        KICK => policy.flights = measure_requests(&setup, episodes, seed)?,
        LOCOMOTION => policy.mobility = Some(measure_mobility(&setup, episodes.div_ceil(3), seed)?),
        _ => {}
    }
    Ok(policy)
}
