//! Converts a server's log or agents' recordings into a match's recording.

use std::path::Path;

use anyhow::{Context, Result};
use nalgebra::{Isometry3, Vector3};
use rabona_kinematics::Transform;
use rabona_protocol::{PlayerId, PlayerPose, Side, Snapshot};

use super::frame::Frame;
use super::logs::{GameLog, LogFile, LogKind};
use super::recording::RecordingWriter;
use super::replay::Replay;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::soccer::World;
use crate::team::Team;

/// `path` is a log of any kind, a folder of agents' recordings, or a folder with a game's log.
pub fn convert(path: &Path, team: &Team, mut writer: RecordingWriter) -> Result<()> {
    let (mut replays, mut flaws) = (Vec::new(), Vec::new());
    for log in LogFile::open_game(path)? {
        let (file, kind) = (log.path.clone(), log.kind());
        if kind == Some(LogKind::Percepts) {
            replays.push(Replay::new(log, team.clone(), None));
            continue;
        }
        flaws.extend(convert_log(log, &mut writer).with_context(|| match kind {
            Some(_) => format!("cannot read {}", file.display()),
            None => format!("{} is no recording, no server's log and no replay", file.display()),
        })?);
    }
    flaws.extend(convert_agents(replays, &mut writer)?);
    writer.finish_with(flaws)
}

/// Returns what the log lacks.
fn convert_log(log: LogFile, writer: &mut RecordingWriter) -> Result<Vec<String>> {
    let (is_packing_cut, mut log) = (log.is_packing_cut, GameLog::new(log)?);
    log.damage.is_cut_short |= is_packing_cut;
    for frame in &mut log {
        let (time, snapshot) = frame?;
        writer.add(&Frame::of_log(time, &snapshot), &snapshot)?;
    }
    Ok(log.damage.flaws())
}

/// Agents' recordings hold no ground truth, so each robot is shown where it believed itself to be.
/// Returns what they lack.
fn convert_agents(mut replays: Vec<Replay>, writer: &mut RecordingWriter) -> Result<Vec<String>> {
    let now = |replay: &Replay| replay.agent().map_or(f64::MIN, |agent| agent.world().now());
    let (mut time, mut frame_end, mut flaws) = (0.0, f64::MIN, Vec::new());
    let mut has_changed_ends = false;
    loop {
        let mut unfinished = Vec::new();
        for mut replay in replays {
            let mut has_more = true;
            while has_more && now(&replay) <= frame_end {
                has_more = replay.advance()?;
            }
            if has_more { unfinished.push(replay) } else { flaws.extend(replay.flaws()) }
        }
        replays = unfinished;
        let Some(earliest) = replays.iter().map(now).reduce(f64::min) else { return Ok(flaws) };
        // Short of a whole frame, as the server's clock is rounded.
        frame_end = earliest + FRAME_SECONDS * 0.75;

        let agents =
            || replays.iter().filter(|replay| now(replay) <= frame_end).filter_map(Replay::agent);
        let debug_state_of = |id| {
            agents()
                .find(|agent| player_id(agent.world()) == Some(id))
                .map(|agent| agent.skills().debug_state(agent.world()))
        };
        has_changed_ends |= agents().any(|agent| agent.world().game().has_changed_ends());
        let mut snapshot = believed(agents().map(|agent| agent.world()));
        snapshot.has_changed_ends = has_changed_ends;
        writer.add(&Frame::new(time, &snapshot, debug_state_of), &snapshot)?;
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
        (snapshot.robot, snapshot.pitch) = (world.robot_type().robot(), *world.pitch());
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
