"""Scripts as teams: compared in several processes, and started on a server."""

import json
import signal
import subprocess
import sys

import pytest
from conftest import EXAMPLES, SERVE, python

import rabona

SCRIPT = """\
import os
import rabona
from roles import NAME

def think(world, skills):
    import roles

    assert roles.NAME == NAME
    if world.now < 0.03:
        print("played", NAME, os.getpid(), flush=True)
    roles.play(world, skills)

if __name__ == "__main__":
    rabona.main(rabona.Team(think, team_file="team.toml"))
"""
KICKS = "skills.kick(0) if world.play != 'before_kick_off' else skills.beam(-1 + 0j)"


def write_team(folder, order):
    folder.mkdir()
    (folder / "team.py").write_text(SCRIPT)
    (folder / "team.toml").write_text(f'name = "{folder.name}"')
    roles = f"NAME = {folder.name!r}\ndef play(world, skills):\n    {order}\n"
    (folder / "roles.py").write_text(roles)


@pytest.fixture
def teams(tmp_path):
    """Two versions of a team, whose modules have the same names."""
    write_team(tmp_path / "new", KICKS)
    write_team(tmp_path / "old", "skills.stand()")
    return tmp_path


def test_two_scripts_are_compared_in_a_process_for_each_job_with_the_same_results(teams):
    def compare(*line, cwd):
        options = ["--players", 1, "--seconds", 10, "--max-games", 4, "--json"]
        *printed, report = python(*line, *options, cwd=cwd).stdout.splitlines()
        words = " ".join(printed).split()
        assert {"new", "old"} <= set(words)
        return json.loads(report)["results"], {word for word in words if word.isdigit()}

    line = ["-m", "rabona", "compare", "new/team.py", "old/team.py", "--jobs", 1]
    results, processes = compare(*line, cwd=teams)
    assert len(results) == 4 and len(processes) == 1
    line = ["team.py", "compare", "ours", "../old/team.py", "--jobs", 2]
    parallel, processes = compare(*line, cwd=teams / "new")
    assert parallel == results and len(processes) == 2


def test_a_script_plays_in_play_and_leaves_no_module_behind(teams):
    game = rabona.play(teams / "new/team.py", teams / "old/team.py", players=1, seconds=10)
    assert game["names"] == ["new", "old"] and game["ball_in_right_half"] > 0.5
    assert "roles" not in sys.modules


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import rabona", "without calling rabona.main"),
        ("import rabona\nimport missing", "No module named 'missing'"),
        ("import rabona\nrabona.main(lambda world, skills: world.bal)", "no attribute 'bal'"),
    ],
)
def test_a_script_that_fails_ends_the_comparison_with_its_error(tmp_path, code, cause):
    (tmp_path / "bad.py").write_text(code)
    line = ["compare", "bad.py", "stock", "--jobs", 2]
    result = python("-m", "rabona", *line, cwd=tmp_path, check=False)
    assert result.returncode == 1 and cause in result.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_comparison_and_its_workers(teams, ending):
    line = [
        sys.executable,
        "team.py",
        "compare",
        "ours",
        "stock",
        "--jobs",
        "2",
        "--seconds",
        "1e6",
    ]
    with subprocess.Popen(line, cwd=teams / "new", stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(ending)
        # The output ends only once the workers have.
        process.communicate(timeout=60)
    assert process.returncode == 130


def test_one_command_fields_a_whole_team():
    team = f"{sys.executable} {EXAMPLES / 'chase.py'} agent --robot t1 --unum all --port {{agent_port}}"
    game = rabona.play(team, "random", robot="t1", seconds=1, server=f"{SERVE} --robot t1")
    assert (game["names"][0], game["left"]["players"]) == ("Chasers", 7)


@pytest.mark.parametrize(
    ("files", "cause"), [("['missing.npz']", "does not exist"), ("['..']", "script's folder")]
)
def test_a_bundle_refuses_files_that_it_cannot_bring(tmp_path, files, cause):
    (tmp_path / "team.py").write_text(f"import rabona\nrabona.main(rabona.Team(files={files}))")
    result = python("team.py", "bundle", cwd=tmp_path, check=False)
    assert result.returncode == 1 and cause in result.stderr and not list(tmp_path.glob("*.gz"))
