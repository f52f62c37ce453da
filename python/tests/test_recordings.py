"""Logs as arrays."""

import gzip

import pytest
from conftest import ROOT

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
        assert len(rabona.read_game(tmp_path / "cut").time) > 10
