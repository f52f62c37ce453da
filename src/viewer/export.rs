//! Writes a game as a server's log, for RoboViz and other tools.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use bzip2::write::BzEncoder;
use flate2::write::GzEncoder;
use rabona_protocol::{MonitorWriter, PlayMode};

use super::games::for_each_snapshot;
use super::logs::write_line;
use crate::team::Team;
use crate::util::files::{ensure_new, write_new};

/// Between two full frames, in seconds, as in rcssserver3d's logs. Monitors seek by them.
const FULL_FRAME_INTERVAL: f64 = 3.0;
/// Names that promise another packing or format.
const OTHER_ENDINGS: [&str; 12] = [
    ".zip", ".tar", ".tgz", ".tbz2", ".xz", ".zst", ".7z", ".rpl3d", ".rpl2d", ".replay", ".csv",
    ".json",
];

/// Refuses a name that is taken or that misleads, before the work of reading a game.
pub fn ensure_exportable(path: &Path) -> Result<()> {
    let name = path.to_string_lossy().to_lowercase();
    let unpacked = name.strip_suffix(".gz").or(name.strip_suffix(".bz2")).unwrap_or(&name);
    ensure!(
        name != "-" && !OTHER_ENDINGS.iter().any(|ending| unpacked.ends_with(ending)),
        "cannot export to {}: name it .log, .log.gz or .log.bz2",
        path.display()
    );
    ensure_new(path)
}

/// Writes a new file, packed if its name ends in `.gz` or `.bz2`. Returns the number of frames.
pub fn export(game: &Path, team: &Team, path: &Path) -> Result<u64> {
    let name = path.to_string_lossy().to_lowercase();
    write_new(path, |file| {
        let frames;
        if name.ends_with(".gz") {
            let mut out = GzEncoder::new(file, flate2::Compression::fast());
            frames = write_frames(game, team, &mut out)?;
            out.finish()?;
        } else if name.ends_with(".bz2") {
            let mut out = BzEncoder::new(file, bzip2::Compression::default());
            frames = write_frames(game, team, &mut out)?;
            out.finish()?;
        } else {
            let mut out = BufWriter::new(file);
            frames = write_frames(game, team, &mut out)?;
            out.flush()?;
        }
        Ok(frames)
    })
}

fn write_frames(game: &Path, team: &Team, out: &mut impl Write) -> Result<u64> {
    let (mut writer, mut line) = (MonitorWriter::exact(), Vec::new());
    let (mut frames, mut last_full_frame) = (0, 0.0);
    let (mut has_kicked_off, mut is_second_half) = (false, false);
    // Each frame is written once the next is known, as the last one says whether the game is whole.
    let mut pending_time = None;
    let flaws = for_each_snapshot(game, team, |time, mut snapshot| {
        if let Some(earlier) = pending_time.replace(time) {
            write_line(out, &line, earlier, false)?;
        }
        snapshot.now = Some(time);
        // Recordings do not store the half, but play returns to BeforeKickOff only at half time.
        is_second_half |= has_kicked_off && snapshot.mode == PlayMode::BeforeKickOff;
        has_kicked_off |= snapshot.mode != PlayMode::BeforeKickOff;
        snapshot.is_second_half = is_second_half || snapshot.has_changed_ends;
        if time >= last_full_frame + FULL_FRAME_INTERVAL {
            writer.request_full_frame();
            last_full_frame = time;
        }
        line.clear();
        writer.write(&snapshot, &mut line);
        frames += 1;
        Ok(())
    })?;
    if let Some(time) = pending_time {
        write_line(out, &line, time, !flaws.is_empty())?;
    }
    flaws.iter().for_each(|flaw| tracing::warn!("{flaw}, so the exported log is not whole"));
    Ok(frames)
}
