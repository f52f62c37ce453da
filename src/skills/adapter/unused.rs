//! Which of the adapter's parameters a team has no use for.

use super::AdapterParameters;
use crate::motion::{DRIBBLE, KICK, Repertoire, SPRINT, WALK};

impl AdapterParameters {
    /// The tables in which these differ from `others`, although none of the repertoires reads them.
    pub fn unused_changes(&self, others: &Self, played: &[&Repertoire]) -> Vec<&'static str> {
        let is_read = |skills: &[&str]| {
            let policies = skills
                .iter()
                .flat_map(|&skill| played.iter().map(move |it| it.policies.get(skill)));
            policies.flatten().any(|policy| !policy.is_direct)
        };
        let tables = [
            ("gait", self.gait != others.gait && !is_read(&[WALK, SPRINT, KICK])),
            ("kick", self.kick != others.kick && !is_read(&[KICK])),
            ("dribble", self.dribble != others.dribble && !is_read(&[DRIBBLE])),
        ];
        tables.into_iter().filter_map(|(name, is_unused)| is_unused.then_some(name)).collect()
    }
}
