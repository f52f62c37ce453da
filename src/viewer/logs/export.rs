//! Writes a game as a server's log, for RoboViz and other tools.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use bzip2::write::BzEncoder;
use flate2::write::GzEncoder;
use rabona_protocol::{MonitorWriter, PlayMode, Snapshot};

use crate::util::files::write_new;

/// Between two full frames, in seconds, as in rcssserver3d's logs. Monitors seek by them.
const FULL_FRAME_INTERVAL: f64 = 3.0;

/// Writes a new file, packed if its name ends in `.gz` or `.bz2`. Returns the number of frames.
pub fn export(snapshots: impl Iterator<Item = (f64, Snapshot)>, path: &Path) -> Result<u64> {
    write_new(path, |file| write_packed(snapshots, &path.to_string_lossy().to_lowercase(), file))
}

fn write_packed(
    snapshots: impl Iterator<Item = (f64, Snapshot)>,
    name: &str,
    file: &File,
) -> Result<u64> {
    let archives = [".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".xz"];
    let frames;
    if archives.iter().any(|ending| name.ends_with(ending)) {
        bail!("name it .log, .log.gz or .log.bz2");
    } else if name.ends_with(".gz") {
        let mut out = GzEncoder::new(file, flate2::Compression::fast());
        frames = write_frames(snapshots, &mut out)?;
        out.finish()?;
    } else if name.ends_with(".bz2") {
        let mut out = BzEncoder::new(file, bzip2::Compression::default());
        frames = write_frames(snapshots, &mut out)?;
        out.finish()?;
    } else {
        let mut out = BufWriter::new(file);
        frames = write_frames(snapshots, &mut out)?;
        out.flush()?;
    }
    Ok(frames)
}

fn write_frames(
    snapshots: impl Iterator<Item = (f64, Snapshot)>,
    out: &mut impl Write,
) -> Result<u64> {
    let (mut writer, mut line) = (MonitorWriter::default(), Vec::new());
    let (mut frames, mut last_full_frame) = (0, 0.0);
    let (mut has_kicked_off, mut is_second_half) = (false, false);
    for (time, mut snapshot) in snapshots {
        // Recordings do not store the half, but play returns to BeforeKickOff only at half time.
        is_second_half |= has_kicked_off && snapshot.mode == PlayMode::BeforeKickOff;
        has_kicked_off |= snapshot.mode != PlayMode::BeforeKickOff;
        snapshot.is_second_half = is_second_half;
        if time >= last_full_frame + FULL_FRAME_INTERVAL {
            writer.request_full_frame();
            last_full_frame = time;
        }
        line.clear();
        writer.write(&snapshot, &mut line);
        line.push(b'\n');
        out.write_all(&line)?;
        frames += 1;
    }
    ensure!(frames > 0, "no frame can be read");
    Ok(frames)
}
