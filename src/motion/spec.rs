//! What a policy observes and what its outputs mean, as its file and a task's file say it.

use arrayvec::ArrayVec;
use rabona_kinematics::Joint;
use rabona_learning::Notes;

use crate::document::unknown;
#[cfg(feature = "lab")]
use crate::document::{Entry, FileError};

const MAX_JOINTS: usize = 31;
/// No term and no joint can be named twice, so these hold any policy's inputs and outputs.
const MAX_INPUTS: usize = 44 + 3 * MAX_JOINTS;
const MAX_OUTPUTS: usize = MAX_JOINTS + 1;

pub type Observation = ArrayVec<f32, MAX_INPUTS>;
pub type Action = ArrayVec<f32, MAX_OUTPUTS>;

macro_rules! terms {
    ($($term:ident $name:literal $size:expr,)*) => {
        /// A named group of a policy's inputs. docs/formats.md defines each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Term {
            $($term,)*
        }

        impl Term {
            pub const ALL: &[Self] = &[$(Self::$term,)*];

            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// The number of its inputs, for a policy that moves this many joints.
            pub fn size(self, joints: usize) -> usize {
                [$($size,)*][self as usize].unwrap_or(joints)
            }
        }
    };
}

const PER_JOINT: Option<usize> = None;

terms! {
    Phase "phase" Some(2),
    Up "up" Some(2),
    Spin "spin" Some(3),
    Velocity "velocity" Some(3),
    Height "height" Some(1),
    Load "load" Some(2),
    Angles "angles" PER_JOINT,
    Speeds "speeds" PER_JOINT,
    Way "way" Some(4),
    Turn "turn" Some(1),
    Pace "pace" Some(1),
    Amount "amount" Some(1),
    Ball "ball" Some(5),
    BallVelocity "ball_velocity" Some(2),
    Aim "aim" Some(3),
    Opponent "opponent" Some(2),
    OpponentVelocity "opponent_velocity" Some(2),
    OpponentLead "opponent_lead" Some(1),
    OpponentDistance "opponent_distance" Some(1),
    Targets "targets" PER_JOINT,
    Altitude "altitude" Some(1),
    Uprightness "uprightness" Some(1),
    BallPath "ball_path" Some(6),
}

impl Term {
    /// What most skills observe.
    pub const BODY_AND_COMMAND: &[Self] = Self::ALL.split_at(Self::Opponent as usize).0;
    pub const WITH_OPPONENT: &[Self] = Self::ALL.split_at(Self::Targets as usize).0;
}

/// What a policy's outputs are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    /// Offsets on a base motion, one for each joint, and last the motion's tempo.
    Residual,
    /// A target angle for each joint, in radians.
    Joints,
}

impl ActionKind {
    const NAMED: [(&str, Self); 2] = [("residual", Self::Residual), ("joints", Self::Joints)];
}

/// A policy's inputs and outputs.
#[derive(Clone, Debug, PartialEq)]
pub struct PolicySpec {
    terms: Vec<Term>,
    action: ActionKind,
    /// Those that it observes and moves.
    joints: Vec<Joint>,
}

impl PolicySpec {
    #[cfg(feature = "lab")]
    pub fn new(terms: &[Term], action: ActionKind, joints: &[Joint]) -> Self {
        Self { terms: terms.to_vec(), action, joints: joints.to_vec() }
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn observes(&self, term: Term) -> bool {
        self.terms.contains(&term)
    }

    pub fn action(&self) -> ActionKind {
        self.action
    }

    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    pub fn inputs(&self) -> usize {
        self.terms.iter().map(|term| term.size(self.joints.len())).sum()
    }

    pub fn outputs(&self) -> usize {
        self.joints.len() + usize::from(self.action == ActionKind::Residual)
    }

    /// The terms with their sizes, such as `phase:2 up:2`.
    pub fn layout(&self) -> String {
        let sized = |term: &Term| format!("{}:{}", term.name(), term.size(self.joints.len()));
        Vec::from_iter(self.terms.iter().map(sized)).join(" ")
    }

    /// From the metadata of a policy's file.
    pub fn from_notes(notes: &Notes) -> Result<Self, String> {
        let note = |key| notes.get(key).ok_or_else(|| format!("its metadata has no `{key}`"));
        let (layout, action) = (note("observation")?, note("action")?);
        let action = ActionKind::NAMED.iter().find(|(name, _)| name == action);
        let names = layout.split_whitespace().filter_map(|sized| sized.split(':').next());
        let spec = Self {
            terms: terms(names).map_err(|problem| format!("its observation layout: {problem}"))?,
            action: action.ok_or("its `action` must be `residual` or `joints`")?.1,
            joints: joints(note("joints")?.split_whitespace())?,
        };
        match spec.layout() {
            sized if sized == *layout => Ok(spec),
            sized => Err(format!("its observation layout must be `{sized}`")),
        }
    }
}

#[cfg(feature = "lab")]
impl PolicySpec {
    /// The keys of a task file that [`Self::read_key`] takes.
    pub const KEYS: [&str; 3] = ["observation", "action", "joints"];

    pub fn with_action(self, action: ActionKind) -> Self {
        Self { action, ..self }
    }

    /// The same with the terms of these names.
    pub fn with_terms<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        Ok(Self { terms: terms(names)?, ..self })
    }

    /// Takes in one of a task file's [`Self::KEYS`].
    pub fn read_key(&mut self, entry: &Entry) -> Result<(), FileError> {
        if entry.key == "action" {
            self.action = entry.choice(&ActionKind::NAMED)?;
            return Ok(());
        }
        let names = entry.read_up_to(MAX_INPUTS, |name| Ok(name.text()?.to_lowercase()))?;
        let (names, refuse) = (names.iter().map(String::as_str), |it| entry.place.error(it));
        match entry.key.as_str() {
            "joints" => self.joints = joints(names).map_err(refuse)?,
            _ => self.terms = terms(names).map_err(refuse)?,
        }
        Ok(())
    }

    /// What [`Self::from_notes`] reads.
    pub fn notes(&self) -> Notes {
        let notes = [
            ("observation", self.layout()),
            ("action", ActionKind::NAMED[self.action as usize].0.to_owned()),
            ("joints", Vec::from_iter(self.joints.iter().map(|joint| joint.name())).join(" ")),
        ];
        notes.into_iter().map(|(key, text)| (key.to_owned(), text)).collect()
    }

    /// For each input, the index of the same input in another policy, if that has it.
    pub fn input_sources(&self, other: &Self) -> Vec<Option<usize>> {
        self.input_keys().map(|key| other.input_keys().position(|known| known == key)).collect()
    }

    /// Each input's term, with its joint or else its index in the term.
    fn input_keys(&self) -> impl Iterator<Item = (Term, usize)> {
        self.terms.iter().flat_map(move |&term| {
            let is_per_joint = term.size(0) == 0;
            (0..term.size(self.joints.len()))
                .map(move |at| (term, if is_per_joint { self.joints[at] as usize } else { at }))
        })
    }
}

fn terms<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Vec<Term>, String> {
    distinct("observation term", names, Term::ALL, Term::name)
}

fn joints<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Vec<Joint>, String> {
    distinct("joint", names, &Vec::from_iter(Joint::all()), Joint::name)
}

/// The items of these names. There must be at least one, and none twice.
fn distinct<'a, T: Copy + PartialEq>(
    what: &str,
    names: impl IntoIterator<Item = &'a str>,
    known: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<Vec<T>, String> {
    let mut items = Vec::new();
    for name in names {
        match known.iter().find(|item| name_of(**item) == name) {
            Some(item) if items.contains(item) => return Err(format!("`{name}` is named twice")),
            Some(item) => items.push(*item),
            None => return Err(unknown(what, name, known.iter().copied().map(name_of))),
        }
    }
    if items.is_empty() { Err(format!("a policy needs at least one {what}")) } else { Ok(items) }
}

#[cfg(all(test, feature = "lab"))]
mod tests {
    use super::*;

    const KNEES: [Joint; 2] = [Joint::LeftKnee, Joint::RightKnee];

    #[test]
    fn the_largest_policy_fills_the_buffers_and_reads_back() {
        let spec = PolicySpec::new(Term::ALL, ActionKind::Residual, &Vec::from_iter(Joint::all()));
        assert_eq!((spec.inputs(), spec.outputs()), (MAX_INPUTS, MAX_OUTPUTS));
        assert_eq!(PolicySpec::from_notes(&spec.notes()), Ok(spec));
    }

    #[test]
    fn inputs_are_found_in_another_policy_by_their_term_and_joint() {
        let start = PolicySpec::new(&[Term::Up, Term::Angles], ActionKind::Joints, &KNEES);
        let terms = [Term::Angles, Term::Turn, Term::Up];
        let spec = PolicySpec::new(&terms, ActionKind::Joints, &[Joint::RightKnee]);
        assert_eq!(spec.input_sources(&start), [Some(3), None, Some(0), Some(1)]);
    }

    #[test]
    fn terms_that_are_unknown_repeated_or_missing_are_refused() {
        let refusal = |names: &str| terms(names.split_whitespace()).unwrap_err();
        assert!(refusal("up spim").contains("did you mean `spin`?"));
        assert!(refusal("up up").contains("twice") && refusal("").contains("at least one"));
    }
}
