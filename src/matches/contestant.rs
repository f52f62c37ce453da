//! A team as the command line names it: a built-in one, a team file or a start command.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::Robot;
use rabona_protocol::Side;
use serde_json::{Value, json};

use crate::library::Motions;
use crate::matches::conditions::Conditions;
use crate::matches::entrant::Entrant;
use crate::matches::fixture::Fixture;
use crate::matches::random::random_team;
use crate::scripting::{is_script, load_script};
use crate::team::Team;
use crate::team::file::FILE_NAME;
use crate::util::files::quoted;
use crate::util::statistics::derive_seed;

/// The name of the program's own team, with the flags that change it.
pub const OURS: &str = "ours";
/// The shipped team, whatever the flags say.
pub const STOCK: &str = "stock";
/// The shipped tactics without the learned skills.
const IK_TEAM: &str = "rabona-ik";
/// Before a name, this means the built-in team even if a team folder has that name too.
const BUILT_IN_PREFIX: &str = "built-in:";
/// A longer start command is cut in tables.
const LABEL_WIDTH: usize = 32;

#[derive(Clone, Debug)]
pub struct Contestant {
    /// As it was typed.
    pub source: String,
    kind: Kind,
    /// Whether flags such as `--motions` reach it.
    pub is_ours: bool,
    /// A team's, once it has been asked for.
    fingerprint: OnceLock<u32>,
}

#[derive(Clone, Debug)]
enum Kind {
    Team(Box<Team>),
    /// The random team, which gets a new seed in every game.
    Random(Robot),
    Command,
}

/// The teams that the command line's names refer to.
#[derive(Clone, Copy, Debug)]
pub struct Roster<'a> {
    /// The program's own team, which a team file changes.
    pub program: &'a Team,
    /// That team with flags such as `--motions` applied.
    pub ours: &'a Team,
}

impl<'a> Roster<'a> {
    pub fn without_flags(program: &'a Team) -> Self {
        Self { program, ours: program }
    }

    /// Reads the teams, and warns once of each motion file that will not play.
    pub fn read<'s>(
        self,
        sources: impl IntoIterator<Item = &'s String>,
    ) -> Result<Vec<Contestant>> {
        let teams = sources.into_iter().map(|source| self.contestant(source));
        teams.collect::<Result<Vec<_>>>().inspect(|teams| warn_of_motions(teams))
    }

    pub fn contestant(self, source: &str) -> Result<Contestant> {
        ensure!(
            !source.trim().is_empty(),
            "a team is a team file, a built-in team or a command, and cannot be empty"
        );
        let name = source.strip_prefix(BUILT_IN_PREFIX).unwrap_or(source);
        ensure!(
            !name.eq_ignore_ascii_case(IK_TEAM) || self.ours.has_ik_gait(),
            "there is no team `{IK_TEAM}` for the robot {}, which has no IK gait",
            self.ours.robot()
        );
        if let Some(name) = source.strip_prefix(BUILT_IN_PREFIX) {
            let team = self.built_in(name).with_context(|| format!("no team `{name}` is built in"));
            return Ok(Contestant { source: source.to_owned(), ..team? });
        }
        if let Some(team) = self.built_in(source) {
            let path = Path::new(source);
            ensure!(
                !(path.join(FILE_NAME).is_file() || is_team_file(source) && path.is_file()),
                "`{source}` is both a built-in team and a team on disk; say {} or {}",
                quoted(format!("{BUILT_IN_PREFIX}{source}")),
                quoted(Path::new(".").join(source))
            );
            return Ok(team);
        }
        let kind = match is_team_file(source) {
            false if is_script(source) => {
                Kind::Team(load_script(source, Some(self.program.robot()))?.into())
            }
            true => Kind::Team(self.program.clone().with_file(source)?.into()),
            false => Kind::Command,
        };
        Ok(Contestant::new(source, kind, false))
    }

    /// The built-in team of this name, if there is one.
    pub fn built_in(self, source: &str) -> Option<Contestant> {
        let name = source.to_lowercase();
        let is_ours =
            name != STOCK && (name == OURS || name == self.ours.name().as_str().to_lowercase());
        let stock = Team::default().with_robot(self.ours.robot());
        let playing = |team: Team| Kind::Team(team.into());
        let kind = match name.as_str() {
            _ if is_ours => playing(self.ours.clone()),
            STOCK | "rabona" => playing(stock),
            IK_TEAM => playing(stock.with_motions(Motions::default().with_ik_gait())),
            "random" => Kind::Random(stock.robot()),
            _ => return None,
        };
        Some(Contestant::new(source, kind, is_ours))
    }
}

/// The program's team with the robot that a team file or a script among these names, so that all play it.
pub fn with_robot_of<'s>(program: Team, sources: impl IntoIterator<Item = &'s String>) -> Team {
    let team_of = |source: &String| match is_script(source) {
        true => load_script(source, None).ok().filter(|it| it.robot() != Robot::default()),
        false => is_team_file(source).then(|| program.clone().with_file(source).ok())?,
    };
    // A file that cannot be read is refused when its team is.
    let mut robots = sources.into_iter().filter_map(|source| Some(team_of(source)?.robot()));
    let other = robots.find(|&robot| robot != program.robot());
    other.into_iter().fold(program, Team::with_robot)
}

/// Warns once of each motion file that will not play.
pub fn warn_of_motions(teams: &[Contestant]) {
    for (index, new) in teams.iter().enumerate() {
        let is_known = teams[..index]
            .iter()
            .any(|known| known.source == new.source || known.is_ours && new.is_ours);
        if let (Kind::Team(team), false) = (&new.kind, is_known) {
            team.motions().warn(team.played_types());
        }
    }
}

/// Whether an argument means a team file or its folder, even one that is missing. A command may
/// end in a `.toml` file too, but only after a space.
fn is_team_file(source: &str) -> bool {
    let path = Path::new(source);
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    path.is_dir() || is_toml && (path.exists() || !source.contains(char::is_whitespace))
}

/// The game between two teams, left and right, that a seed stands for.
pub fn fixture(teams: [&Contestant; 2], conditions: &Conditions, seed: u64) -> Result<Fixture> {
    let mut conditions = conditions.clone();
    conditions.settings.seed = seed;
    Fixture::new(
        Side::BOTH.map(|side| teams[side].entrant(derive_seed(seed, side as u64))),
        conditions,
    )
}

impl Contestant {
    fn new(source: &str, kind: Kind, is_ours: bool) -> Self {
        Self { source: source.to_owned(), kind, is_ours, fingerprint: OnceLock::new() }
    }

    /// A team that has been made in code.
    pub fn of_team(team: Team) -> Self {
        Self::new(team.name().as_str(), Kind::Team(team.into()), false)
    }

    pub fn entrant(&self, seed: u64) -> Entrant {
        match &self.kind {
            Kind::Team(team) => Entrant::BuiltIn(team.clone()),
            &Kind::Random(robot) => Entrant::BuiltIn(random_team(seed).with_robot(robot).into()),
            Kind::Command => Entrant::Command(self.source.clone()),
        }
    }

    pub fn command(&self) -> Option<&str> {
        matches!(self.kind, Kind::Command).then_some(&self.source)
    }

    pub fn is_random(&self) -> bool {
        matches!(self.kind, Kind::Random(_))
    }

    /// A command's team has no name until it has joined a server.
    fn name(&self) -> Option<String> {
        match self.entrant(0) {
            Entrant::BuiltIn(team) => Some(team.name().to_string()),
            Entrant::Command(_) => None,
        }
    }

    /// A short text that tells it from other teams, even of the same name.
    pub fn label(&self) -> String {
        let source = match self.source.chars().count() > LABEL_WIDTH && self.command().is_some() {
            true => format!("{:.1$}…", self.source, LABEL_WIDTH - 1),
            false => self.source.clone(),
        };
        match self.name() {
            Some(name) if name.eq_ignore_ascii_case(&source) => name,
            Some(name) => format!("{name} ({source})"),
            None => format!("`{source}`"),
        }
    }

    /// What it plays, in one line.
    fn summary(&self) -> String {
        match &self.kind {
            Kind::Team(team) => team.summary(),
            Kind::Random(_) => "walks at random".to_owned(),
            Kind::Command => format!("started by `{}`", self.source),
        }
    }

    /// Who it is and what it plays, for a header.
    pub fn description(&self) -> String {
        match self.kind {
            Kind::Command => format!("the team {}", self.summary()),
            _ => format!("{}: {}", self.label(), self.summary()),
        }
    }

    pub fn plays_like(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            // A league asks this of every pair, and most pairs differ.
            (Kind::Team(ours), Kind::Team(theirs)) => {
                self.fingerprint(ours) == other.fingerprint(theirs) && ours.plays_like(theirs)
            }
            (Kind::Random(_), Kind::Random(_)) => true,
            _ => self.source == other.source,
        }
    }

    fn fingerprint(&self, team: &Team) -> u32 {
        *self.fingerprint.get_or_init(|| team.fingerprint())
    }

    /// Changes whenever what the team plays does, as far as we can tell.
    pub fn identity(&self) -> String {
        match &self.kind {
            Kind::Team(team) => {
                format!("{} with checksum {:08x}", team.name(), self.fingerprint(team))
            }
            _ => self.source.clone(),
        }
    }

    pub fn to_json(&self) -> Value {
        json!({ "source": self.source, "name": self.name(), "plays": self.summary() })
    }
}
