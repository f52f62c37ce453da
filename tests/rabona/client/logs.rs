//! Servers' logs and lists of percepts, as `rabona replay` reads and writes them.

use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::TcpStream;

use rabona::protocol::{MonitorReader, Snapshot};

use crate::command::flags::{Effect, Observation, assert_every_flag, contents};
use crate::command::{RABONA, Running, Scratch, fails, json, rabona, succeeds};

const AGENT_RECORDING: &str = "tests/fixtures/recording-1.txt";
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

#[test]
fn a_cut_log_is_not_whole_in_any_packing_and_nor_is_its_export() {
    let plain = log((0..3000).map(|frame| f64::from(frame) * 0.04));
    let files = [("sparkmonitor.log", plain.as_str())];
    // bzip2 gives nothing of a block that is cut, so this has two streams.
    let in_two = |bytes: &[u8]| [bzip2(&bytes[..9000]), bzip2(&bytes[9000..])].concat();
    let (bytes, archive) = (plain.as_bytes(), tar(&files));
    let packings =
        [bytes.to_vec(), gzip(bytes), in_two(bytes), zip(&files), gzip(&archive), in_two(&archive)];
    for (number, whole) in packings.into_iter().chain([archive.clone()]).enumerate() {
        let scratch = Scratch::new();
        assert_eq!(json("stats", &[&scratch.write("whole", &whole)])["whole"], true, "{number}");
        let cut = scratch.write("cut", &whole[..whole.len() * 3 / 4]);
        succeeds("replay --export", &[&scratch.path("cut.log"), &cut]);
        let stats = json("stats", &[&cut]);
        assert!(stats["whole"] == false && stats["seconds"].as_f64() > Some(1.0), "{number}");
        assert_eq!(json("stats", &[&scratch.path("cut.log")]), stats);
    }
}

#[test]
fn a_garbled_log_is_not_whole() {
    let (plain, scratch) = (even_log(0.2), Scratch::new());
    for garbled in [
        plain.replace("(time 1.00))", "(time 1.00)"),
        plain.replace("(time 1.00)", "(time 1.O0)"),
        plain.replace("1.00 0 0.042", "1.00 x 0.042"),
        plain.replace("\n((time 1.00)", "((time 1.00)"),
        plain.replace("(time 1.00))(RDS 0 1)((nd", "(time 1.00))(RDS 0 1)((n?"),
        plain.replace("\n((time 1.00)", "\n\0\0\0\n((time 1.00)"),
        plain.split_once('\n').unwrap().1.to_owned(),
    ] {
        assert_ne!(garbled, plain);
        assert_eq!(json("stats", &[&scratch.write("log", &garbled)])["whole"], false, "{garbled}");
    }
    // Only the checksum, after the end of the archive, shows this.
    let mut packed = gzip(&tar(&[("sparkmonitor.log", &plain)]));
    *packed.iter_mut().nth_back(5).unwrap() ^= 1;
    fails("stats", &[&scratch.write("log.tar.gz", packed)], &["checksum"]);
}

#[test]
fn a_cut_or_garbled_recording_of_an_agent_is_not_whole() {
    let (whole, scratch) = (std::fs::read_to_string(AGENT_RECORDING).unwrap(), Scratch::new());
    assert_eq!(json("stats", &[AGENT_RECORDING])["whole"], true);
    let packed = gzip(whole.as_bytes());
    for damaged in [
        &whole.as_bytes()[..whole.len() - 3],
        &packed[..packed.len() - 3],
        (whole.clone() + "(time (now\n").as_bytes(),
    ] {
        assert_eq!(json("stats", &[&scratch.write("agent", damaged)])["whole"], false);
    }
}

#[test]
fn a_web_replay_can_be_watched_and_exported_with_its_joints() {
    let replay = std::fs::read_to_string("tests/fixtures/logs/short.rpl3d").unwrap();
    let replay = replay.replace("(j 0 0", "(j 30 -20");
    assert_eq!(seconds_of(gzip(replay.as_bytes())), 2.4);
    let (scratch, mut reader) = (Scratch::new(), MonitorReader::default());
    succeeds("replay --export", &[&scratch.path("out.log"), &scratch.write("game", replay)]);
    reader.follow_joints();
    reader.read(scratch.read("out.log").lines().next().unwrap().as_bytes()).unwrap();
    let head = reader.snapshot().players[0].angles.iter().take(2);
    assert_eq!(Vec::from_iter(head.map(|(_, it)| it.to_degrees().round())), [30.0, -20.0]);
}

#[test]
fn flags_for_an_agent_are_refused_where_none_runs() {
    let scratch = Scratch::new();
    let (team, out) = (scratch.write("team.toml", "name = 'Mine'"), scratch.path("out.log"));
    let (motions, formation) = (["--motions", "motions"], ["--formation", "formation.toml"]);
    let games = ["tests/fixtures/match-1", "tests/fixtures/logs/short.rpl3d"];
    for flag in [motions, formation, ["--team-file", &team], ["--pitch-length", "30"]] {
        for game in games {
            fails("replay --watch", &[game, flag[0], flag[1]], &[flag[0], "no effect"]);
            fails("replay --export", &[&out, game, flag[0], flag[1]], &[flag[0], "no effect"]);
        }
        succeeds("replay", &[AGENT_RECORDING, flag[0], flag[1]]);
    }
    for flag in [motions, formation] {
        fails("replay --export", &[&out, AGENT_RECORDING, flag[0], flag[1]], &["no effect"]);
        fails("replay --csv", &[SMALL_PITCH_PERCEPTS, flag[0], flag[1]], &[flag[0], "no effect"]);
        fails("replay --watch", &[SMALL_PITCH_PERCEPTS, flag[0], flag[1]], &[flag[0], "no effect"]);
    }
    for name in ["out.zip", "out.tar.gz", "out.rpl3d", "out.replay.gz"] {
        fails("replay --export", &[&scratch.path(name), games[0]], &["name it .log"]);
    }
}

#[test]
fn an_export_that_is_killed_or_fills_the_disk_leaves_nothing() {
    let (scratch, game) = (Scratch::new(), "tests/fixtures/match-1");
    let folder = std::path::PathBuf::from(scratch.path(""));
    // Past its limit on the size of files, a process is killed, or else its writes fail.
    for trap in ["", "trap '' XFSZ;"] {
        for command in [
            format!("replay {game} --export \"$1\"/out.log"),
            format!("stats {game} --map \"$1\"/out.png"),
            "motion play get_up_back --film \"$1\"/out.png".to_owned(),
        ] {
            let script = format!("{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" {command}");
            let mut shell = std::process::Command::new("sh");
            let output = shell.args(["-c", &script, RABONA]).arg(&folder).output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.code().is_none() || message.contains("too large"), "{message}");
            assert_eq!(folder.read_dir().unwrap().count(), 0, "{script}");
        }
    }
    let mine = scratch.write("mine.png", "mine");
    fails("stats --map", &[&mine, game], &["exists already"]);
    fails("motion play get_up_back --film", &[&mine], &["exists already"]);
    assert_eq!(scratch.read("mine.png"), "mine");
}

#[test]
fn a_change_of_ends_shows_in_a_recording_from_before_rabona_knew_of_it() {
    // The first is what that release's `watch --record` made of the second.
    let games = ["tests/fixtures/match-2-ends-changed", "tests/fixtures/logs/sides-change.log"];
    let [old, log] = games.map(exported);
    let last = log.last().unwrap();
    assert_eq!((last.teams[1].as_str(), last.score, last.has_changed_ends), ("Red", [0, 2], true));
    let red = last.players.iter().find(|player| player.id.unum.get() == 9).unwrap();
    assert_eq!((red.id.side as usize, red.torso.origin().x()), (1, 3.0));
    let game = |frames: &[Snapshot]| {
        let ids = |frame: &Snapshot| Vec::from_iter(frame.players.iter().map(|player| player.id));
        Vec::from_iter(frames.iter().map(|it| (it.teams.clone(), it.score, it.mode, ids(it))))
    };
    assert_eq!(game(&old), game(&log));
    for game in games {
        let outline = &outline_of(game)["recording"];
        assert!(outline["teams"][0] == "Red" && outline["events"][0].is_null(), "{outline}");
    }
}

#[test]
fn every_flag_of_replay_and_stats_has_its_effect_or_is_refused() {
    use Effect::{ChangesPlay, Refused, Shows};
    // OUT stands for an empty folder.
    let observe = |subcommand: &str, arguments: &[String]| {
        let scratch = Scratch::new();
        let arguments = arguments.iter().map(|word| word.replace("OUT/", &scratch.path("")));
        let output = rabona(subcommand, &[]).args(arguments).output().unwrap();
        let [play, log] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let text = [play.as_str(), &log, &contents(scratch.path("").as_ref())].concat();
        Observation { has_failed: !output.status.success(), text, play }
    };
    let (game, beliefs) = ("tests/fixtures/match-1", &*format!("{AGENT_RECORDING} --csv"));
    let export = |source| format!("{source} --export OUT/out.log");
    let (of_game, of_agent, team) = (export(game), export(AGENT_RECORDING), Scratch::new());
    let team_file = format!("--team-file '{}'", team.write("team.toml", "name = 'Mine'"));
    let cases = [
        (AGENT_RECORDING, "--csv", Shows("heading_deg")),
        (game, "--export OUT/out.log", Shows("(RSG 0 1)")),
        (beliefs, "--watch", Refused),
        (beliefs, "--watch-port 1", Refused),
        (beliefs, "--type 1", ChangesPlay),
        (&of_agent, "--type 1", Refused),
        (&of_game, &team_file, Refused),
        (&of_game, "--motions motions", Refused),
        (&of_game, "--formation formation.toml", Refused),
        (beliefs, "--pitch-length 31", ChangesPlay),
        (beliefs, "--pitch-width 21", ChangesPlay),
        (beliefs, "--goal-width 2.3", ChangesPlay),
        (beliefs, "--goal-height 1", ChangesPlay),
        (beliefs, "--box-length 2", ChangesPlay),
        (beliefs, "--box-width 6.2", ChangesPlay),
        (beliefs, "--circle-radius 2.1", ChangesPlay),
        (&of_agent, "--ball-radius 0.1", Shows("(BallRadius 0.1)")),
    ];
    assert_every_flag("replay", &cases, |arguments| observe("replay", arguments));
    let cases = [
        (game, "--json", Shows("\"whole\"")),
        (game, "--csv", Shows("to_x")),
        (game, "--map OUT/map.png", Shows("PNG")),
    ];
    assert_every_flag("stats", &cases, |arguments| observe("stats", arguments));
}
