//! Converts a server's log or agents' recordings into frames.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use nalgebra::{Isometry3, Vector3};
use rabona_kinematics::Transform;
use rabona_protocol::{PlayerId, PlayerPose, Side, Snapshot};

use super::frame::Frame;
use super::logs::{GameLog, LogFile, LogKind};
use super::replay::Replay;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::soccer::World;
use crate::team::Team;

/// Hands over each frame with the snapshot that it was made of, and returns what is missing, in words.
///
/// `path` is a log of any kind, a folder of agents' recordings, or a folder with a game's log.
pub fn convert(
    path: &Path,
    team: &Team,
    mut take: impl FnMut(Frame, &Snapshot) -> Result<()>,
) -> Result<Vec<String>> {
    let (mut replays, mut flaws, mut has_frames) = (Vec::new(), Vec::new(), false);
    let mut take = |frame, snapshot: &Snapshot| {
        has_frames = true;
        take(frame, snapshot)
    };
    for log in LogFile::open_game(path)? {
        match log.kind() {
            Some(LogKind::Percepts) => replays.push(Replay::new(log, team.clone(), None)),
            _ => flaws.extend(convert_log(log, &mut take)?),
        }
    }
    flaws.extend(convert_agents(replays, &mut take)?);
    let causes = String::from_iter(flaws.iter().map(|flaw| format!("; {flaw}")));
    ensure!(has_frames, "{} holds no frame{causes}", path.display());
    Ok(flaws)
}

fn convert_log(
    file: LogFile,
    mut take: impl FnMut(Frame, &Snapshot) -> Result<()>,
) -> Result<Vec<String>> {
    let failure = match file.kind() {
        Some(_) => format!("cannot read {}", file.path.display()),
        None => format!("{} is no recording, no server's log and no replay", file.path.display()),
    };
    let is_packing_cut = file.is_packing_cut;
    let mut log = GameLog::new(file).with_context(|| failure.clone())?;
    log.damage.is_cut_short |= is_packing_cut;
    for frame in &mut log {
        let (time, snapshot) = frame.with_context(|| failure.clone())?;
        take(Frame::of_log(time, &snapshot), &snapshot)?;
    }
    Ok(log.damage.flaws())
}

/// Agents' recordings hold no ground truth, so each robot is shown where it believed itself to be.
fn convert_agents(
    mut replays: Vec<Replay>,
    mut take: impl FnMut(Frame, &Snapshot) -> Result<()>,
) -> Result<Vec<String>> {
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
        take(Frame::new(time, &snapshot, debug_state_of), &snapshot)?;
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
