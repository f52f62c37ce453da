//! Other records of a game, turned into a match's recording.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nalgebra::{Isometry3, Vector3};
use rabona_kinematics::Transform;
use rabona_protocol::{MonitorReader, PlayerId, PlayerPose, Side, Snapshot};

use super::frame::Frame;
use super::recording::RecordingWriter;
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::net::{Entry, RecordingReader};
use crate::team::Team;
use crate::viewer::replay::Replay;
use crate::world::World;

/// Between two lines of a server's log, in seconds.
const LOG_INTERVAL: f64 = 0.2;

fn opening(path: &Path) -> Vec<u8> {
    let mut opening = Vec::new();
    File::open(path).and_then(|file| file.take(64).read_to_end(&mut opening)).ok();
    opening
}

/// Whether a file starts as one that `rabona agent --record` wrote, or as a list of percepts.
fn is_agents_recording(path: &Path) -> bool {
    let opening = String::from_utf8_lossy(&opening(path)).into_owned();
    ["#rabona-recording", "(time"]
        .iter()
        .any(|start| opening.trim_start_matches('\u{feff}').starts_with(start))
}

pub fn convert(path: &Path, team: &Team, mut writer: RecordingWriter) -> Result<()> {
    let mut files = vec![path.to_owned()];
    if path.is_dir() {
        files = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        files.sort();
    }
    let recordings: Vec<_> = files.iter().filter(|file| is_agents_recording(file)).collect();
    if recordings.is_empty() {
        let log = if path.is_dir() { path.join("sparkmonitor.log") } else { path.to_owned() };
        convert_log(&log, &mut writer)
            .with_context(|| format!("{} is no recording, and no server's log", path.display()))?;
    } else {
        convert_agents(&recordings, team, &mut writer)?;
    }
    writer.finish()
}

fn convert_log(path: &Path, writer: &mut RecordingWriter) -> Result<()> {
    let (mut lines, mut reader, mut frames) =
        (RecordingReader::new(File::open(path)?), MonitorReader::default(), 0);
    reader.follow_joints();
    while let Some(line) = lines.next()? {
        let Entry::Percept(message) = line else { continue };
        match reader.read(message) {
            Ok(()) => writer.add(&Frame::new(
                f64::from(frames) * LOG_INTERVAL,
                reader.snapshot(),
                |_| None,
            ))?,
            Err(error) if frames > 0 => tracing::warn!("skipped line {}: {error}", lines.number()),
            Err(error) => return Err(error.into()),
        }
        frames += 1;
    }
    ensure!(frames > 0, "it is empty");
    Ok(())
}

/// Nobody knows the truth here, so each robot is shown where it believed to be.
fn convert_agents(paths: &[&PathBuf], team: &Team, writer: &mut RecordingWriter) -> Result<()> {
    let mut replays = paths
        .iter()
        .map(|path| Replay::open(path, team.clone(), None))
        .collect::<Result<Vec<_>>>()?;
    let now = |replay: &Replay| replay.agent().map_or(f64::MIN, |agent| agent.world().now());
    let (mut time, mut moment) = (0.0, f64::MIN);
    loop {
        let mut going = Vec::new();
        for mut replay in replays {
            let mut is_going = true;
            while is_going && now(&replay) <= moment {
                is_going = replay.advance()?;
            }
            going.extend(is_going.then_some(replay));
        }
        replays = going;
        let Some(earliest) = replays.iter().map(now).reduce(f64::min) else { return Ok(()) };
        moment = earliest + FRAME_SECONDS * 0.75;

        let agents =
            || replays.iter().filter(|replay| now(replay) <= moment).filter_map(Replay::agent);
        let debug_state_of = |id| {
            agents()
                .find(|agent| player_id(agent.world()) == Some(id))
                .map(|agent| agent.skills().debug_state(agent.world()))
        };
        writer.add(&Frame::new(
            time,
            &believed(agents().map(|agent| agent.world())),
            debug_state_of,
        ))?;
        time += FRAME_SECONDS;
    }
}

fn player_id(world: &World) -> Option<PlayerId> {
    Some(PlayerId { side: world.game().side(), unum: world.unum()? })
}

fn believed<'a>(worlds: impl Iterator<Item = &'a World>) -> Snapshot {
    let (mut snapshot, mut least_doubt) = (Snapshot::default(), f64::INFINITY);
    for world in worlds {
        let (game, ball, side) = (world.game(), world.ball(), world.game().side());
        (snapshot.clock, snapshot.mode) = (game.clock(), game.mode());
        (snapshot.score[side], snapshot.score[side.opponent()]) =
            (game.our_goals(), game.their_goals());
        // A second without a sighting counts as much as ten metres of distance.
        let doubt = ball.position().distance(world.pose().position)
            + 10.0 * ball.seconds_unseen().min(60.0);
        if doubt < least_doubt {
            (snapshot.ball, least_doubt) =
                (side.view(ball.position().with_z(ball.height())), doubt);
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
