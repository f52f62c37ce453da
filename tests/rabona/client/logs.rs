//! Servers' logs and lists of percepts, as `rabona replay` reads and writes them.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::TcpStream;

use rabona::protocol::{MonitorReader, Snapshot};

use crate::command::{Running, Scratch, fails, json, rabona, succeeds};

const SMALL_PITCH_PERCEPTS: &str = "tests/fixtures/small-pitch.txt";

/// Opens something with `replay --watch`, and returns the page's outline of it.
fn outline_of(path: &str) -> serde_json::Value {
    let mut replay = Running(rabona("replay --watch", &[path]).spawn().unwrap());
    let mut log = BufReader::new(replay.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address =
        log.find_map(|line| Some(line.split_once("http://")?.1.trim_end_matches('/').to_owned()));
    let address = address.unwrap();
    let (mut page, mut answer) = (TcpStream::connect(&address).unwrap(), String::new());
    write!(page, "GET /api/outline HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
    page.read_to_string(&mut answer).unwrap();
    serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
}

/// A log with one frame for each reading of the game clock, in which the ball's x is the clock.
fn log(clocks: impl IntoIterator<Item = f64>) -> String {
    let frame = |(index, clock)| {
        let transform = format!("(SLT 1 0 0 0 0 1 0 0 0 0 1 0 {clock:.2} 0 0.042 1)");
        match index {
            0 => format!(
                "((FieldLength 30)(FieldWidth 20)(time {clock:.2})(play_mode 3))(RSG 0 1)\
                 ((nd TRF {transform}(nd StaticMesh (load models/soccerball.obj))))\n"
            ),
            _ => format!("((time {clock:.2}))(RDS 0 1)((nd {transform}(nd)))\n"),
        }
    };
    clocks.into_iter().enumerate().map(frame).collect()
}

/// 26 frames.
fn even_log(interval: f64) -> String {
    log((0..26).map(|frame| f64::from(frame) * interval))
}

fn seconds_of(content: impl AsRef<[u8]>) -> f64 {
    let scratch = Scratch::new();
    outline_of(&scratch.write("game.log", content))["recording"]["end"].as_f64().unwrap()
}

/// Exports a game, and reads the exported log back.
fn exported(path: &str) -> Vec<Snapshot> {
    let (scratch, mut reader) = (Scratch::new(), MonitorReader::default());
    succeeds("replay --export", &[&scratch.path("out.log"), path]);
    let read = |frame: &str| {
        reader.read(frame.as_bytes()).unwrap();
        reader.snapshot().clone()
    };
    scratch.read("out.log").lines().map(read).collect()
}

fn snapshots_of(content: impl AsRef<[u8]>) -> Vec<Snapshot> {
    exported(&Scratch::new().write("game", content))
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    out.write_all(content).unwrap();
    out.finish().unwrap()
}

fn bzip2(content: &[u8]) -> Vec<u8> {
    let mut out = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::default());
    out.write_all(content).unwrap();
    out.finish().unwrap()
}

fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, name, content.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_log_takes_its_frame_interval_from_its_clock() {
    assert_eq!(seconds_of(even_log(0.04)), 1.0);
    assert_eq!(seconds_of(even_log(0.2)), 5.0);
    // The clock stands for 25 frames before the kick-off, and a trainer sets it at the end.
    let clocks = (-25..=25).map(|frame| f64::from(frame.max(0)) * 0.04).chain([300.0]);
    assert_eq!(seconds_of(log(clocks)), 2.04);
}

#[test]
fn a_log_reads_the_same_with_draw_commands_and_any_line_ends() {
    let plain = even_log(0.2);
    let whole = snapshots_of(&plain);
    assert_eq!((whole.len(), whole[25].ball.x()), (26, 5.0));
    let drawn = plain.replace("\n(", "\n[0, 0, 97, 0][1, 0, -1, 40, 41](");
    for content in [
        format!("[0, 0, 97, 0]{drawn}"),
        drawn,
        plain.replace('\n', "\r"),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
    ] {
        assert_eq!(snapshots_of(content), whole);
    }
}

#[test]
fn a_packed_log_reads_the_same_as_a_plain_one() {
    let plain = even_log(0.2);
    let whole = snapshots_of(&plain);
    let files = [("final/server.log", "(Core) started"), ("final/sparkmonitor.log", &plain)];
    let (bytes, archive) = (plain.as_bytes(), tar(&files));
    for content in
        [gzip(bytes), bzip2(bytes), zip(&files), gzip(&archive), bzip2(&archive), archive]
    {
        assert_eq!(snapshots_of(content), whole);
    }
    let without_trailer = gzip(bytes).split_last_chunk::<8>().unwrap().0.to_vec();
    assert_eq!(snapshots_of(without_trailer), whole);

    let scratch = Scratch::new();
    let percepts = gzip(&std::fs::read(SMALL_PITCH_PERCEPTS).unwrap());
    assert!(succeeds("replay", &[&scratch.write("percepts.gz", percepts)]).contains("3 percepts"));
    fails("replay --watch", &[&scratch.write("other.zip", zip(&files[..1]))], &["holds no log"]);
}

#[test]
fn a_packed_log_past_the_size_limits_is_refused() {
    let mut header = tar::Header::new_gnu();
    header.set_size(5 << 30);
    header.set_cksum();
    let bomb = gzip(&vec![b'\n'; 1 << 20]).repeat(10_000);
    for (content, limit) in
        [(bomb, "200 times its packed size"), (gzip(header.as_bytes()), "4 GiB")]
    {
        fails("replay --watch", &[&Scratch::new().write("log.gz", content)], &["log.gz", limit]);
    }
}

#[test]
fn an_older_log_keeps_its_pitch_and_its_plain_ball() {
    let older = even_log(0.2)
        .replace("(FieldLength 30)(FieldWidth 20)", "(FieldLength 21)(FieldWidth 14)")
        .replace("StaticMesh (load models/soccerball.obj)", "SMN (load StdUnitSphere)");
    let pitch = &outline_of(&Scratch::new().write("older.log", &older))["pitch"];
    assert_eq!((pitch["length"].as_f64(), pitch["width"].as_f64()), (Some(21.0), Some(14.0)));
    let last = snapshots_of(older).pop().unwrap();
    assert_eq!((last.pitch.length, last.ball.x()), (21.0, 5.0));
}

#[test]
fn csv_cells_are_empty_until_the_robot_is_localised() {
    let lost = rabona("replay --csv", &[SMALL_PITCH_PERCEPTS]).output().unwrap();
    assert!(String::from_utf8_lossy(&lost.stdout).ends_with("\n10.12,,,,,,,upright\n"));
    assert!(String::from_utf8_lossy(&lost.stderr).contains("--pitch-length"));

    let csv = succeeds("replay --csv --pitch-length 21 --pitch-width 14", &[SMALL_PITCH_PERCEPTS]);
    let cells: Vec<_> = csv.lines().last().unwrap().split(',').collect();
    for (column, expected) in [(1, -4.0), (2, 2.0), (5, 3.0), (6, 1.0)] {
        assert!((cells[column].parse::<f64>().unwrap() - expected).abs() < 0.05, "{csv}");
    }
}

#[test]
fn a_match_exports_as_a_log_that_opens_again_and_overwrites_nothing() {
    let scratch = Scratch::new();
    let (game, log) = (scratch.path("game"), scratch.path("sparkmonitor.log.gz"));
    let result = json("match --players 1 --right random --seconds 40 --record", &[&game]);
    succeeds("replay --export", &[&log, &game]);
    fails("replay --export", &[&log, &game], &["exists already"]);

    let seconds = |path| outline_of(path)["recording"]["end"].as_f64().unwrap();
    assert!((seconds(&log) - seconds(&game)).abs() < 0.1);
    let last = exported(&log).pop().unwrap();
    assert!(last.score[0] > 0 && result["left"]["goals"] == last.score[0], "{last:?}");
    assert_eq!((last.teams[0].as_str(), last.players.len()), ("Rabona", 2));
}
