//! `rabona team`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rabona_kinematics::RobotType;
use rabona_protocol::{League, TeamName, Unum};
use serde::Serialize;
use serde_json::json;

use crate::skills::{DRIBBLE, SPRINT, WALK};
use crate::soccer::Kick;
use crate::team::Team;
use crate::team::file::{FILE_NAME, TeamFile};
use crate::util::files::{create_new, quoted};
use crate::util::statistics::rounded;

/// Start a team file, or show what one plays
#[derive(Debug, clap::Subcommand)]
pub enum Action {
    /// Write a team file with every parameter explained, and a formation file
    #[command(after_help = "Example:
  rabona team new mine
  rabona match --left mine/team.toml --right stock")]
    New {
        /// The folder to write team.toml and formation.toml into
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The team's name [default: the folder's, with _ for a space]
        #[arg(long, value_name = "NAME")]
        name: Option<TeamName>,
    },
    /// Print what each number will really play, and all that differs from the shipped team
    #[command(after_help = "Example:\n  rabona team show mine/team.toml")]
    Show {
        /// A team file, or a folder that holds team.toml [default: this program's team]
        #[arg(value_name = "FILE")]
        file: Option<PathBuf>,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

impl Action {
    pub fn run(self, team: Team) -> Result<()> {
        match self {
            Self::New { folder, name } => write_starting_point(team, &folder, name),
            Self::Show { file, json } => {
                let team = file.into_iter().try_fold(team, Team::with_file)?;
                team.motions().warn(team.played_types());
                if json { print_json(&team) } else { print_text(&team) }
            }
        }
    }
}

fn write_starting_point(team: Team, folder: &Path, name: Option<TeamName>) -> Result<()> {
    let name = name.map_or_else(|| name_of(folder), Ok)?;
    let mut files = TeamFile::new(team.with_name(name)).starting_point();
    // An attempt that was cut short may have left the formation.
    files.retain(|(path, content)| {
        path == Path::new(FILE_NAME)
            || std::fs::read(folder.join(path)).ok().as_ref() != Some(content)
    });
    for path in files.iter().rev().map(|(path, _)| folder.join(path)) {
        ensure!(!path.exists(), "{} exists already; choose another folder", path.display());
    }
    for (written, (path, content)) in files.iter().enumerate() {
        create_new(&folder.join(path), content).inspect_err(|_| {
            files[..written].iter().for_each(|(it, _)| _ = std::fs::remove_file(folder.join(it)))
        })?;
    }
    let path = folder.join(FILE_NAME);
    say!(
        "Wrote {}, for the team {name}. Edit it, and then see whether it is better:",
        path.display()
    );
    say!("  rabona team show {0}\n  rabona compare {0} stock", quoted(&path));
    Ok(())
}

/// The folder's name, with `_` for each character that the wire cannot carry.
fn name_of(folder: &Path) -> Result<TeamName> {
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder))?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_plain = |character: char| character.to_string().parse::<TeamName>().is_ok();
    let advice = || format!("the folder's name {name:?} cannot name a team; give one with --name");
    ensure!(name.is_ascii() && name.contains(is_plain), advice());
    name.replace(|character| !is_plain(character), "_").parse().with_context(advice)
}

/// What one number plays.
#[derive(Serialize)]
struct PlayerRow {
    number: u8,
    #[serde(rename = "type")]
    robot_type: usize,
    /// None under a behaviour of the program's own.
    kick_off: Option<[f64; 2]>,
    walk: &'static str,
    sprint: &'static str,
    dribble: &'static str,
    kick: &'static str,
    longest_kick_m: f64,
}

impl PlayerRow {
    fn new(team: &Team, unum: Unum) -> Self {
        let robot_type = team.robot_type(unum);
        let repertoire = team.motions().of(robot_type);
        let learned_or = |name: &str, other| {
            if repertoire.policy_for(name).is_some() { "learned" } else { other }
        };
        let walk = learned_or(WALK, learned_or(SPRINT, "IK"));
        let place = team.playbook().map(|it| it.formation.kick_off(unum, &team.pitch()));
        let mut kicks = repertoire.kicks();
        Self {
            number: unum.get(),
            robot_type: robot_type.index(),
            kick_off: place.map(|place| [place.x(), place.y()].map(|it| rounded(it, 2))),
            walk,
            sprint: learned_or(SPRINT, "its walk"),
            dribble: learned_or(DRIBBLE, "its walk"),
            longest_kick_m: rounded(kicks.clone().map(Kick::distance).fold(0.0, f64::max), 2),
            kick: if kicks.any(Kick::is_learned) { "learned" } else { "keyframes" },
        }
    }
}

/// A user's file that a robot type plays.
#[derive(Serialize)]
struct MotionRow {
    #[serde(rename = "type")]
    robot_type: usize,
    motion: String,
    file: String,
}

fn own_motions(team: &Team) -> Vec<MotionRow> {
    let of_type = |robot_type: RobotType| {
        team.own_motions(robot_type).into_iter().map(move |(motion, file)| MotionRow {
            robot_type: robot_type.index(),
            motion: motion.to_owned(),
            file: file.to_string(),
        })
    };
    team.played_types().into_iter().flat_map(of_type).collect()
}

fn numbers(team: &Team) -> impl Iterator<Item = Unum> {
    Unum::all().take(League::of(team.robot()).team_size.into())
}

fn set_plays(team: &Team) -> Vec<&'static str> {
    team.playbook().into_iter().flat_map(|playbook| playbook.set_plays.keys()).collect()
}

fn print_json(team: &Team) -> Result<()> {
    let report = json!({
        "name": team.name().as_str(),
        "robot": team.robot().name(),
        "summary": team.summary(),
        "same_as_stock": team.plays_like(&Team::default().with_robot(team.robot())),
        "fingerprint": format!("{:08x}", team.fingerprint()),
        "players": Vec::from_iter(numbers(team).map(|unum| PlayerRow::new(team, unum))),
        "motions": own_motions(team),
        "parameters": team.changed_parameters(),
        "set_plays": set_plays(team),
    });
    say!("{report}");
    Ok(())
}

fn print_text(team: &Team) -> Result<()> {
    say!("{}: {}", team.name(), team.summary());
    if team.plays_like(&Team::default().with_robot(team.robot())) {
        say!("It plays the same as the stock team.");
    }
    say!("\nnumber  type  kick-off       walk     sprint    dribble   kick");
    for unum in numbers(team) {
        let PlayerRow { number, robot_type, kick_off, walk, sprint, dribble, kick, longest_kick_m } =
            PlayerRow::new(team, unum);
        let robot_type = RobotType::all()[robot_type].to_string();
        let place = kick_off.map_or("-".to_owned(), |[x, y]| format!("{x}, {y}"));
        say!(
            "{number:>6}  {robot_type:>4}  {place:<13}  {walk:<7}  {sprint:<8}  {dribble:<8}  \
             {kick}, up to {longest_kick_m:.1} m"
        );
    }
    let (motions, changes, set_plays) =
        (own_motions(team), team.changed_parameters(), set_plays(team));
    if !motions.is_empty() {
        say!("\ntype  own motion      file");
    }
    for MotionRow { robot_type, motion, file } in motions {
        let robot_type = RobotType::all()[robot_type].to_string();
        say!("{robot_type:>4}  {motion:<14}  {file}");
    }
    if !changes.is_empty() {
        say!("\n{:<40}{:>9}{:>9}  unit", "changed parameter", "value", "default");
    }
    for change in changes {
        let only = match change.types.is_empty() {
            true => String::new(),
            false => format!(", only for types {:?}", change.types),
        };
        say!("{:<40}{:>9}{:>9}  {}{only}", change.name, change.value, change.default, change.unit);
    }
    if !set_plays.is_empty() {
        say!("\nset plays: {}", set_plays.join(", "));
    }
    Ok(())
}
