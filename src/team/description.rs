//! What a team really plays, and whether two teams play the same.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rabona_kinematics::RobotType;

use super::definition::{Prototype, Team};
use crate::document::Place;
use crate::library::Motions;
use crate::parameter::{self, Row};

/// A parameter that differs from its default.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Change {
    pub name: String,
    pub value: f64,
    pub default: f64,
    pub unit: &'static str,
    /// The robot types that play with this value. It is empty if all of the line-up do.
    pub types: Vec<usize>,
}

impl Change {
    fn all(rows: Vec<Row<'_>>) -> impl Iterator<Item = Self> {
        rows.into_iter().filter(|(_, row)| row.is_changed()).map(|(name, row)| Self {
            name,
            value: row.get(),
            default: crate::parameter::written(row.default / row.scale()),
            unit: row.unit,
            types: Vec::new(),
        })
    }
}

impl Team {
    /// The robot types in the line-up, each once.
    pub(crate) fn played_types(&self) -> Vec<RobotType> {
        RobotType::all().into_iter().filter(|each| self.line_up.contains(each)).collect()
    }

    /// One line for the header of a match.
    pub(crate) fn summary(&self) -> String {
        let played = self.played_types();
        let is_learned = |robot_type: &RobotType| self.motions.of(*robot_type).has_learned_gait();
        let (learned, ik): (Vec<_>, Vec<_>) = played.iter().copied().partition(is_learned);
        let gait = match (learned.is_empty(), ik.is_empty()) {
            (_, true) => "learned gait".to_owned(),
            (true, _) => "IK gait".to_owned(),
            _ => format!("learned gait, but IK for type {}", spaced(&ik)),
        };
        let files =
            played.iter().flat_map(|&robot_type| self.own_motions(robot_type).into_values());
        let files: BTreeSet<_> = files.map(Place::to_string).collect();
        let counted = |count: usize, what: &str| {
            (count > 0).then(|| format!("{count} {what}{}", if count == 1 { "" } else { "s" }))
        };
        let playbook = self.playbook();
        let parts = [
            Some(match self.robot().types() {
                [_] => format!("robot {}", self.robot()),
                _ => format!("types {}", spaced(&self.line_up)),
            }),
            Some(gait),
            (!matches!(self.prototype, Prototype::Tactics(_))).then(|| "own behaviour".to_owned()),
            self.policy_summary(),
            counted(files.len(), "own motion file"),
            playbook.filter(|it| !it.formation.is_shipped()).map(|_| "own formation".into()),
            playbook.filter(|it| !it.has_shipped_values()).map(|it| {
                (if it.values.is_some() { "own values" } else { "hand-written values" }).into()
            }),
            counted(playbook.map_or(0, |it| it.set_plays.keys().count()), "set play"),
            counted(self.changed_parameters().len(), "changed parameter"),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    fn policy_summary(&self) -> Option<String> {
        let learners = self.policies.iter().flat_map(|policy| &policy.spec.learners);
        match Vec::from_iter(BTreeSet::from_iter(learners)).as_slice() {
            [] => None,
            [only] => Some(format!("a learned tactic for number {only}")),
            several => Some(format!("learned tactics for numbers {}", spaced(several))),
        }
    }

    /// The motions and policies that a type plays in place of shipped ones, with their files.
    pub(crate) fn own_motions(&self, robot_type: RobotType) -> BTreeMap<&str, &Place> {
        let (ours, shipped) = (self.motions.of(robot_type), Motions::default());
        let shipped = shipped.of(robot_type);
        let keyframed = ours.sources.iter().filter(|(name, place)| {
            !ours.policies.contains(name) && shipped.sources.get(*name) != Some(place)
        });
        let policies = ours.policy_sources.iter();
        let policies = policies.filter(|(name, _)| {
            shipped.policies.get(name).is_none_or(|it| !Arc::ptr_eq(it, &ours.policies[name]))
        });
        keyframed.chain(policies).map(|(name, place)| (name.as_str(), place)).collect()
    }

    pub(crate) fn changed_parameters(&self) -> Vec<Change> {
        let mut tactics = self.playbook_for(self.robot()).parameters;
        let mut changes =
            Vec::from_iter(Change::all(parameter::rows(tactics.tables_for(self.robot()))));
        let played = self.played_types();
        for robot_type in &played {
            let mut skills = self.motions.of(*robot_type).parameters;
            for change in Change::all(parameter::rows(self.skill_tables(&mut skills))) {
                let is_same = |it: &&mut Change| it.name == change.name && it.value == change.value;
                match changes.iter_mut().find(is_same) {
                    Some(known) => known.types.push(robot_type.index()),
                    None => changes.push(Change { types: vec![robot_type.index()], ..change }),
                }
            }
        }
        for change in changes.iter_mut().filter(|change| change.types.len() == played.len()) {
            change.types.clear();
        }
        changes
    }

    /// Whether both play the same. Names and paths do not count.
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        let has_same_code = match (&self.prototype, &other.prototype) {
            (Prototype::Tactics(_), Prototype::Tactics(_)) => true,
            (Prototype::Wrapped(_, ours), Prototype::Wrapped(_, theirs)) => {
                Arc::ptr_eq(ours, theirs)
            }
            (Prototype::Own(ours), Prototype::Own(theirs)) => Arc::ptr_eq(ours, theirs),
            _ => false,
        };
        has_same_code && self.fingerprint() == other.fingerprint()
    }

    /// A checksum of all that the team plays, except its code. It is the same in every run.
    pub(crate) fn fingerprint(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(format!("{:?} {:?}", self.line_up, self.playbook()).as_bytes());
        for robot_type in self.played_types() {
            hasher.update(&self.motions.of(robot_type).fingerprint().to_le_bytes());
        }
        self.policies.iter().for_each(|policy| hasher.update(&policy.checksum.to_le_bytes()));
        hasher.finalize()
    }
}

fn spaced(items: &[impl ToString]) -> String {
    Vec::from_iter(items.iter().map(ToString::to_string)).join(" ")
}
