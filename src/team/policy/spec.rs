//! What a team policy observes, who plays it, and how often it decides.

use rabona_kinematics::Robot;
use rabona_learning::Notes;
use rabona_protocol::{CYCLE, League, Unum};

use crate::document::{unknown, unknown_version};

/// A skill's policy has `version` in its place, so neither kind is ever read as the other.
pub const VERSION_KEY: &str = "team_policy_version";
const VERSION: u32 = 1;
const LONGEST_STEP_SECONDS: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    Position,
    Heading,
    Velocity,
    Upright,
    Ball,
    BallVelocity,
    BallHeight,
    BallAge,
    SetPlay,
    Lead,
    Progress,
    TeamMates,
    Opponents,
    BallOffset,
    NearestTeamMate,
    NearestOpponent,
}

impl Term {
    /// In the order of the variants.
    const NAMES: [(&str, Self); 16] = [
        ("position", Self::Position),
        ("heading", Self::Heading),
        ("velocity", Self::Velocity),
        ("upright", Self::Upright),
        ("ball", Self::Ball),
        ("ball_velocity", Self::BallVelocity),
        ("ball_height", Self::BallHeight),
        ("ball_age", Self::BallAge),
        ("set_play", Self::SetPlay),
        ("lead", Self::Lead),
        ("progress", Self::Progress),
        ("team_mates", Self::TeamMates),
        ("opponents", Self::Opponents),
        ("ball_offset", Self::BallOffset),
        ("nearest_team_mate", Self::NearestTeamMate),
        ("nearest_opponent", Self::NearestOpponent),
    ];

    fn size(self, players: usize) -> usize {
        use Term::*;
        match self {
            Upright | BallHeight | BallAge | Lead | Progress => 1,
            Position | Heading | Velocity | Ball | BallVelocity | SetPlay | BallOffset => 2,
            NearestTeamMate | NearestOpponent => 3,
            TeamMates => 3 * (players - 1),
            Opponents => 3 * players,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    pub robot: Robot,
    pub(super) terms: Vec<Term>,
    /// The numbers that each team fielded in training, in ascending order.
    pub players: Vec<Unum>,
    /// Those of them that play the policy.
    pub learners: Vec<Unum>,
    /// Between two decisions.
    pub step_cycles: u32,
    /// An episode's length in training, of which the term `progress` is a share.
    pub(super) seconds: f64,
}

impl Spec {
    pub fn new<'a>(
        robot: Robot,
        terms: impl IntoIterator<Item = &'a str>,
        [players, learners]: [&[i64]; 2],
        step_seconds: f64,
        seconds: f64,
    ) -> Result<Self, String> {
        let full_team = Vec::from_iter(Unum::all().take(League::of(robot).team_size.into()));
        let players = numbers_among(&full_team, "players", players)?;
        let learners = numbers_among(&players, "learners", learners)?;
        let (terms, step_cycles) = (read_terms(terms)?, whole_cycles(step_seconds)?);
        let spec = Self { robot, terms, players, learners, step_cycles, seconds };
        match (spec.inputs() > 0, seconds > 0.0) {
            (false, _) => Err("the observation is empty".to_owned()),
            (_, false) => Err("seconds must be above zero".to_owned()),
            _ => Ok(spec),
        }
    }

    /// The size of an observation.
    pub fn inputs(&self) -> usize {
        self.terms.iter().map(|term| term.size(self.players.len())).sum()
    }

    pub(super) fn from_notes(notes: &Notes) -> Result<Self, String> {
        let not_ours = "this is no team's policy; a skill's belongs in a folder of motions";
        let version = notes.get(VERSION_KEY).ok_or(not_ours)?;
        if *version != VERSION.to_string() {
            let version = version.escape_debug().to_string();
            return Err(unknown_version(format!("{version:.20}"), VERSION));
        }
        let text = |key: &str| notes.get(key).ok_or_else(|| format!("its metadata has no `{key}`"));
        let seconds = |key| text(key)?.parse().map_err(|_| format!("its `{key}` must be a number"));
        let numbers = |key| -> Result<Vec<i64>, String> {
            let numbers = text(key)?.split_whitespace().map(str::parse).collect::<Result<_, _>>();
            numbers.map_err(|_| format!("its `{key}` must be players' numbers"))
        };
        Self::new(
            text("robot")?.parse::<Robot>().map_err(|error| error.to_string())?,
            text("observation")?.split_whitespace(),
            [&numbers("players")?, &numbers("learners")?],
            seconds("step_seconds")?,
            seconds("seconds")?,
        )
    }
}

#[cfg(feature = "lab")]
impl Spec {
    /// What a learner observes unless it chooses.
    pub fn default_terms() -> Vec<String> {
        Term::NAMES[..=Term::Opponents as usize].iter().map(|it| it.0.to_owned()).collect()
    }

    /// The metadata of its policy's file.
    pub fn notes(&self) -> Notes {
        let terms = Vec::from_iter(self.terms.iter().map(|&term| Term::NAMES[term as usize].0));
        let notes = [
            (VERSION_KEY, VERSION.to_string()),
            ("robot", self.robot.to_string()),
            ("observation", terms.join(" ")),
            ("players", spaced(&self.players)),
            ("learners", spaced(&self.learners)),
            ("step_seconds", format!("{:.2}", f64::from(self.step_cycles) * CYCLE)),
            ("seconds", self.seconds.to_string()),
        ];
        notes.into_iter().map(|(key, text)| (key.to_owned(), text)).collect()
    }
}

fn read_terms<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Vec<Term>, String> {
    let mut terms = Vec::new();
    for name in names {
        let Some(&(_, term)) = Term::NAMES.iter().find(|(known, _)| *known == name) else {
            return Err(unknown("observation term", name, Term::NAMES.map(|it| it.0)));
        };
        if terms.contains(&term) {
            return Err(format!("the observation has `{name}` twice"));
        }
        terms.push(term);
    }
    Ok(terms)
}

/// In ascending order.
fn numbers_among(known: &[Unum], what: &str, numbers: &[i64]) -> Result<Vec<Unum>, String> {
    let found = known.iter().copied().filter(|unum| numbers.contains(&unum.get().into()));
    let found = Vec::from_iter(found);
    match !found.is_empty() && found.len() == numbers.len() {
        true => Ok(found),
        false => Err(format!("{what} must be some of the numbers {}, each once", spaced(known))),
    }
}

fn whole_cycles(step_seconds: f64) -> Result<u32, String> {
    let cycles = step_seconds / CYCLE;
    let is_whole = (cycles - cycles.round()).abs() < 1e-4;
    match is_whole && cycles.round() >= 1.0 && step_seconds <= LONGEST_STEP_SECONDS {
        true => Ok(cycles.round() as u32),
        false => Err(format!(
            "step_seconds must be a multiple of a cycle's {CYCLE} s, up to \
             {LONGEST_STEP_SECONDS}, and not {step_seconds}"
        )),
    }
}

fn spaced(numbers: &[Unum]) -> String {
    Vec::from_iter(numbers.iter().map(Unum::to_string)).join(" ")
}
