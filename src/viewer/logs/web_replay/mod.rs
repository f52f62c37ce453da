//! The league's web replays, which its player JaSMIn shows: `.rpl3d`, and the older `.replay`.
//!
//! Each line starts with a letter for its kind. An `S` line begins a frame, and the ball's and the
//! robots' lines follow it. Places are in the server's frame.
//!
//! ```text
//! RPL 3D 1
//! EP {"log_step":200,"FieldLength":30}
//! T Red Blue
//! S 12.4 PlayOn 1 0
//! b 5 0 0.042 1 0 0 0
//! L 9 4 0 -6 2 0.38 1 0 0 0(j 0 0 ...)
//! ```

mod bodies;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use rabona_kinematics::RobotType;
use rabona_protocol::{PlayMode, PlayerId, PlayerPose, Side, Snapshot};

use self::bodies::{RobotLine, read_ball};
use self::settings::{Settings, Version};
use super::damage::Damage;
use crate::net::Line;

/// The longest lines, those with settings, have about 1 KiB.
const MAX_LINE_BYTES: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct WebReplay {
    /// `None` before the first line.
    settings: Option<Settings>,
    /// The frame whose lines are being read. Its ball, score and mode carry over to the next.
    snapshot: Snapshot,
    /// That frame's time, if the file states how far apart frames are.
    time: Option<f64>,
    frames: u64,
    /// Whether that frame has begun with a line that could be read, and has not been yielded.
    is_open: bool,
    has_ball: bool,
    /// The robots of the frame before.
    previous_players: Vec<PlayerId>,
    /// A robot's type is stated only when it appears. By its team's starting side and its number.
    robot_types: BTreeMap<PlayerId, RobotType>,
}

impl WebReplay {
    /// The frame that this line ends, if any, after its time if the file states that.
    pub fn read(
        &mut self,
        line: &Line<'_>,
        damage: &mut Damage,
    ) -> Result<Option<(Option<f64>, Snapshot)>> {
        ensure!(line.text.len() <= MAX_LINE_BYTES, "a line is longer than the limit of 64 KiB");
        let text = String::from_utf8_lossy(line.text);
        let text = text.trim();
        if text.is_empty() {
            return Ok(None);
        }
        if self.settings.is_none() {
            self.settings = Some(Settings::from_header(text)?);
            return Ok(None);
        }
        let (kind, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        // New names belong to the next frame.
        let ended = if matches!(kind, "S" | "T") { self.take_frame() } else { None };
        match self.read_entry(kind, rest, line.has_ending) {
            Ok(()) => {}
            // Wrong sizes or times would spoil every frame.
            Err(error) if self.frames == 0 && matches!(kind, "EP" | "F" | "PT") => {
                return Err(error);
            }
            Err(error) if line.has_ending => damage.skip(line.number, format_args!("{error:#}")),
            Err(_) => damage.is_cut_short = true,
        }
        Ok(ended)
    }

    /// The last frame, unless the file ends before that frame's last robot.
    pub fn finish(&mut self, damage: &mut Damage) -> Option<(Option<f64>, Snapshot)> {
        let players: Vec<_> = self.snapshot.players.iter().map(|player| player.id).collect();
        if self.is_open
            && players.len() < self.previous_players.len()
            && self.previous_players.starts_with(&players)
        {
            (damage.is_cut_short, self.is_open) = (true, false);
        }
        self.take_frame()
    }

    fn take_frame(&mut self) -> Option<(Option<f64>, Snapshot)> {
        std::mem::take(&mut self.is_open).then(|| {
            self.previous_players = self.snapshot.players.iter().map(|player| player.id).collect();
            (self.time, self.snapshot.clone())
        })
    }

    fn read_entry(&mut self, kind: &str, rest: &str, has_ending: bool) -> Result<()> {
        let settings = self.settings.as_mut().context("it has no header")?;
        match kind {
            "EP" => settings.read_environment(rest),
            "F" => settings.read_server_version(rest),
            "PT" => settings.read_player_type(rest),
            "PP" => Ok(()),
            "T" => {
                let teams = settings.read_teams(rest)?;
                if self.snapshot.is_change_of_ends(teams) {
                    self.snapshot.swap_sides();
                }
                self.snapshot.teams = teams.map(str::to_owned);
                Ok(())
            }
            "S" => {
                let next_time = |interval| self.time.map_or(0.0, |time| time + interval);
                self.time = settings.interval.map(next_time);
                (self.snapshot.pitch, self.frames) = (settings.pitch, self.frames + 1);
                let version = settings.version;
                self.begin_frame(version, rest)
            }
            "b" | "l" | "L" | "r" | "R" if !self.is_open => bail!("it belongs to no frame"),
            "b" => {
                ensure!(!self.has_ball, "its frame has a ball already");
                (self.snapshot.ball, self.has_ball) = (read_ball(settings.version, rest)?, true);
                Ok(())
            }
            "l" | "L" | "r" | "R" => {
                let side = if kind.eq_ignore_ascii_case("l") { Side::Left } else { Side::Right };
                let robot = RobotLine::read(settings, kind.starts_with(['L', 'R']), rest)?;
                ensure!(has_ending || robot.angles.is_some(), "its joints are cut off");
                self.add_robot(side, robot)
            }
            _ => bail!("no line of a replay starts so"),
        }
    }

    /// The line has the game clock, the play mode and the score, and then perhaps a shoot-out's.
    fn begin_frame(&mut self, version: Version, line: &str) -> Result<()> {
        let [clock, mode, left, right, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("it lacks the time, the play mode or the score");
        };
        let clock = clock.parse::<f64>().ok().filter(|clock| (0.0..1e9).contains(clock));
        let clock = clock.context("its time is no number of seconds")? / version.ticks_per_second();
        let score = left.parse().ok().zip(right.parse().ok()).context("its score is no count")?;
        let mode = PlayMode::all().find(|known| known.name().eq_ignore_ascii_case(mode));

        let snapshot = &mut self.snapshot;
        // As in a server's log, a play mode of a newer server is passed over.
        (snapshot.clock, snapshot.mode) = (clock, mode.unwrap_or(snapshot.mode));
        snapshot.score = score.into();
        snapshot.players.clear();
        snapshot.fouls.clear();
        (self.is_open, self.has_ball) = (true, false);
        Ok(())
    }

    fn add_robot(&mut self, side: Side, robot: RobotLine) -> Result<()> {
        let id = PlayerId { side, unum: robot.unum };
        let snapshot = &mut self.snapshot;
        ensure!(snapshot.players.iter().all(|it| it.id != id), "its frame has that robot already");
        let starter = PlayerId { side: snapshot.starting_side(side), ..id };
        let robot_type = self.robot_types.entry(starter).or_default();
        *robot_type = robot.robot_type.unwrap_or(*robot_type);
        let angles = robot.angles.unwrap_or_default();
        snapshot.players.push(PlayerPose::new(id, *robot_type, robot.torso, angles));
        snapshot.fouls.extend(robot.fouls(id));
        Ok(())
    }
}
