//! Converts a server's log or agents' recordings into a match's recording.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nalgebra::{Isometry3, Vector3};
use rabona_kinematics::Transform;
use rabona_protocol::{PlayerId, PlayerPose, Side, Snapshot};

use super::frame::Frame;
use super::logs::{LogFile, LogKind, ServerLog};
use super::recording::RecordingWriter;
use super::replay::Replay;
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::team::Team;
use crate::world::World;

/// The name that rcssserver3d gives its log.
const SERVER_LOG: &str = "sparkmonitor.log";

/// `path` is a log of either kind, a folder of agents' recordings, or a folder with a server's log.
pub fn convert(path: &Path, team: &Team, mut writer: RecordingWriter) -> Result<()> {
    let files = if path.is_dir() { logs_in(path)? } else { vec![path.to_owned()] };
    let mut replays = Vec::new();
    for file in files {
        let log = LogFile::open(&file)?;
        match log.kind() {
            Some(LogKind::Percepts) => replays.push(Replay::new(log, team.clone(), None)),
            Some(LogKind::Server) => convert_log(log, &mut writer)
                .with_context(|| format!("cannot read {}", file.display()))?,
            None => convert_log(log, &mut writer).with_context(|| {
                format!("{} is no recording, and no server's log", file.display())
            })?,
        }
    }
    convert_agents(replays, &mut writer)?;
    writer.finish()
}

/// The agents' recordings in a folder, or else its server's log, which may be packed.
fn logs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files: Vec<_> = files.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.sort();
    let recordings: Vec<_> = files.iter().filter(|file| holds_percepts(file)).cloned().collect();
    if !recordings.is_empty() {
        return Ok(recordings);
    }
    let is_server_log = |file: &PathBuf| {
        file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(SERVER_LOG))
    };
    let log = files.into_iter().find(is_server_log).with_context(|| {
        format!("{} is no recording, and holds no {SERVER_LOG}", folder.display())
    })?;
    Ok(vec![log])
}

fn holds_percepts(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok()
        && LogKind::of(&start) == Some(LogKind::Percepts)
}

fn convert_log(log: LogFile, writer: &mut RecordingWriter) -> Result<()> {
    for frame in ServerLog::new(log)? {
        let (time, snapshot) = frame?;
        writer.set_pitch(snapshot.pitch);
        writer.add(&Frame::new(time, &snapshot, |_| None))?;
    }
    Ok(())
}

/// Agents' recordings hold no ground truth, so each robot is shown where it believed itself to be.
fn convert_agents(mut replays: Vec<Replay>, writer: &mut RecordingWriter) -> Result<()> {
    let now = |replay: &Replay| replay.agent().map_or(f64::MIN, |agent| agent.world().now());
    let (mut time, mut frame_end) = (0.0, f64::MIN);
    loop {
        let mut unfinished = Vec::new();
        for mut replay in replays {
            let mut has_more = true;
            while has_more && now(&replay) <= frame_end {
                has_more = replay.advance()?;
            }
            unfinished.extend(has_more.then_some(replay));
        }
        replays = unfinished;
        let Some(earliest) = replays.iter().map(now).reduce(f64::min) else { return Ok(()) };
        // Short of a whole frame, as the server's clock is rounded.
        frame_end = earliest + FRAME_SECONDS * 0.75;

        let agents =
            || replays.iter().filter(|replay| now(replay) <= frame_end).filter_map(Replay::agent);
        let debug_state_of = |id| {
            agents()
                .find(|agent| player_id(agent.world()) == Some(id))
                .map(|agent| agent.skills().debug_state(agent.world()))
        };
        let snapshot = believed(agents().map(|agent| agent.world()));
        writer.set_pitch(snapshot.pitch);
        writer.add(&Frame::new(time, &snapshot, debug_state_of))?;
        time += FRAME_SECONDS;
    }
}

fn player_id(world: &World) -> Option<PlayerId> {
    Some(PlayerId { side: world.game().side(), unum: world.unum()? })
}

/// Merges the players' beliefs. The ball is where the player with the best view of it puts it.
fn believed<'a>(worlds: impl Iterator<Item = &'a World>) -> Snapshot {
    let (mut snapshot, mut least_uncertainty) = (Snapshot::default(), f64::INFINITY);
    for world in worlds {
        let (game, ball, side) = (world.game(), world.ball(), world.game().side());
        (snapshot.clock, snapshot.mode) = (game.clock(), game.mode());
        snapshot.pitch = *world.pitch();
        (snapshot.score[side], snapshot.score[side.opponent()]) =
            (game.our_goals(), game.their_goals());
        // A second without a sighting counts as much as ten metres of distance.
        let uncertainty = ball.position().distance(world.pose().position)
            + 10.0 * ball.seconds_unseen().min(60.0);
        if uncertainty < least_uncertainty {
            (snapshot.ball, least_uncertainty) =
                (side.view(ball.position().with_z(ball.height())), uncertainty);
        }
        let Some(id) = player_id(world) else { continue };
        let turn = Isometry3::rotation(
            Vector3::z() * if side == Side::Left { 0.0 } else { std::f64::consts::PI },
        );
        snapshot.teams[side] = world.team().to_string();
        snapshot.players.push(PlayerPose::new(
            id,
            world.robot_type(),
            Transform::from_raw(turn * world.torso().raw()),
            *world.angles(),
        ));
    }
    snapshot
}
