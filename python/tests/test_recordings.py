"""Logs as arrays."""

import gzip
import json
import os

import pytest
from conftest import ROOT, python

import rabona

LOGS = ROOT / "tests/fixtures/logs"


def test_a_team_keeps_its_index_through_a_change_of_ends():
    game = rabona.read_game(LOGS / "sides-change.log")
    assert game.teams == ("Red", "Blue") and (game.score == [2, 0]).all()
    assert game.ends_changed[[0, -1]].tolist() == [False, True]
    assert game.position[[0, -1], 0, 8, 0].tolist() == [-12, 3]


@pytest.mark.parametrize("name", ["sides-change.log", "short.rpl3d"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_log_gives_a_warning(tmp_path, name, pack):
    (tmp_path / "cut").write_bytes(pack((LOGS / name).read_bytes())[:-6])
    with pytest.warns(UserWarning, match="cut short"):
        game = rabona.read_game(tmp_path / "cut")
    assert len(game.time) > 10 and not game.is_whole


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded") / "game"
    rabona.play("stock", "random", players=2, seconds=40, record=folder)
    return folder


def test_the_events_are_those_of_stats(recording):
    game = rabona.read_game(recording)
    printed = json.loads(python("-m", "rabona", "stats", recording, "--json").stdout)["events"]
    assert [(it.time, it.kind, it.number, it.position, it.outcome) for it in game.events] == [
        (it["time"], it["kind"], it["unum"], complex(*it["from"]), it.get("outcome"))
        for it in printed
    ]
    goals = [event for event in game.events if event.kind == "goal" and event.side == 0]
    assert len(goals) == game.score[-1, 0] > 0 and game.is_whole


def test_a_recording_of_a_game_that_was_killed_gives_a_warning(recording, tmp_path):
    (tmp_path / "frames.jsonl.gz").write_bytes((recording / "frames.jsonl.gz").read_bytes())
    lines = (recording / "index.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "index.jsonl").write_text("".join(lines[:3]))
    with pytest.warns(UserWarning, match="cut short"):
        assert len(rabona.read_game(tmp_path).time) == 100


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="it reads the process's size")
def test_a_game_that_does_not_fit_the_memory_raises_an_error(recording, tmp_path):
    chunk = (recording / "frames.jsonl.gz").read_bytes()
    header, first, *_ = map(json.loads, (recording / "index.jsonl").read_text().splitlines())
    size, count = first["bytes"], 1000
    (tmp_path / "frames.jsonl.gz").write_bytes(chunk[:size] * count)
    entries = [first | {"offset": index * size} for index in range(count)]
    (tmp_path / "index.jsonl").write_text(
        "".join(f"{json.dumps(it)}\n" for it in [header, *entries])
    )
    program = """
import resource, sys, rabona
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 100_000_000,) * 2)
try:
    rabona.read_game(sys.argv[1])
except MemoryError as error:
    print(error)
"""
    assert "too long for the memory" in python("-c", program, tmp_path).stdout
