import gzip
import json
import re
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from conftest import EXAMPLES, ROOT, SERVE, python

import rabona

CHASE = EXAMPLES / "chase.py"


def test_the_chasers_beat_the_random_team():
    line = ["match", "--right", "random", "--seconds", 120, "--json"]
    game = json.loads(python(CHASE, *line).stdout)
    assert game["left"]["goals"] > game["right"]["goals"] and game["names"][0] == "Chasers"


def test_a_python_team_is_compared_and_plays_as_agents_on_a_server():
    line = ["compare", "ours", "random", "--players", 1, "--seconds", 60, "--json"]
    assert json.loads(python(CHASE, *line).stdout)["verdict"] == "better"
    agent = f"{sys.executable} {CHASE} agent --unum 9 --port {{agent_port}}"
    game = rabona.play(agent, "random", players=1, seconds=60, server=SERVE)
    assert game["left"]["goals"] >= 1


def test_a_python_team_plays_its_own_code_in_a_shoot_out(tmp_path):
    script = tmp_path / "raises.py"
    script.write_text(
        "import rabona\n"
        "def think(world, skills):\n"
        "    raise RuntimeError(f'shoot-out: {world.is_shoot_out}')\n"
        "rabona.main(think)\n"
    )
    line = ["match", "--right", "stock", "--rules", "0.7.8", "--penalty-shootout"]
    result = subprocess.run(
        [sys.executable, script, *line], capture_output=True, text=True, check=False
    )
    assert result.returncode == 1 and "shoot-out: True" in result.stderr


def test_our_tactics_play_the_same_game_through_python():
    direct = rabona.play("stock", "rabona-ik", seconds=10, seed=2)
    wrapped = rabona.play(rabona.Team(rabona.Tactics(), "Rabona"), "rabona-ik", seconds=10, seed=2)
    assert direct == wrapped


def test_each_player_gets_its_own_copy_of_an_object():
    numbers = {}

    class Counter:
        def __call__(self, world, skills):
            numbers.setdefault(id(self), set()).add(world.number)

    rabona.play(Counter(), "random", players=3, seconds=1)
    assert sorted(max(each) for each in numbers.values()) == [1, 9, 10]


def test_a_team_announces_kicks_shows_options_and_orders_the_learned_save(tmp_path):
    heard, can_save = [], {}

    def think(world, skills):
        if world.allows_beam:
            skills.beam(complex(-3, world.number - 6))
        elif world.number == 1:
            can_save[world.robot_type] = skills.save()
        skills.report()
        if world.number == 9:
            skills.announce_kick(5 + 2j)
            skills.show_options([("lob", 5 + 2j, 0.4), ("tap", 1j, 0.1)])
        heard.extend(mate.kick_target for mate in world.team_mates if mate.kick_target)

    rabona.play(think, "random", players=2, seconds=2, record=tmp_path / "game")
    assert can_save == {0: True} and heard and abs(heard[-1] - (5 + 2j)) < 0.6
    assert b"lob" in gzip.decompress((tmp_path / "game/frames.jsonl.gz").read_bytes())


kept = []


@pytest.mark.parametrize("server", [None, SERVE])
@pytest.mark.parametrize(
    ("think", "error", "cause"),
    [
        (lambda world, skills: 1 / 0, ZeroDivisionError, "division"),
        (lambda world, skills: skills.go_to(complex(np.nan, 0)), ValueError, "finite"),
        (lambda world, skills: skills.perform("duck"), ValueError, "no `duck` policy"),
        (lambda world, skills: skills.set_joints({"knee": 0}), ValueError, "knee"),
        (lambda world, skills: kept.append(skills) or kept[0].stand(), RuntimeError, "earlier"),
    ],
)
def test_an_exception_in_think_ends_the_game_and_is_raised(think, error, cause, server):
    with pytest.raises(error, match=cause):
        rabona.play(think, "random", players=1, server=server)


def test_an_exception_ends_a_command_with_its_traceback():
    program = "import rabona; rabona.main(lambda world, skills: world.bal)"
    result = python("-c", program, "compare", "ours", "stock", check=False)
    assert result.returncode == 1 and "no attribute 'bal'" in result.stderr


@pytest.mark.parametrize(
    "call",
    [
        "rabona.play(seconds=1e6)",
        "rabona.play(lambda world, skills: None, seconds=1e6)",
        "rabona.main(arguments=['match', '--seconds', '1e6'])",
        "rabona.main(arguments=['serve', '--agent-port', '0', '--monitor-port', '0'])",
    ],
)
def test_ctrl_c_ends_it(call):
    program = f"import rabona; print(flush=True); {call}"
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(30) in (130, -signal.SIGINT)
        finally:
            process.kill()


def test_only_a_script_can_be_bundled(tmp_path):
    result = python("-c", "import rabona; rabona.main()", "bundle", cwd=tmp_path, check=False)
    assert result.returncode == 1 and "script" in result.stderr and not list(tmp_path.iterdir())


def generator(world, skills):
    yield


async def coroutine(world, skills):
    pass


class Generating:
    def __call__(self, world, skills):
        yield


@pytest.mark.parametrize("wrap", [rabona.Team, lambda think: think])
@pytest.mark.parametrize(
    ("think", "cause"),
    [
        (rabona.Tactics, r"write Tactics\(\)"),
        (generator, "generator"),
        (coroutine, "async"),
        (Generating(), "generator"),
        (lambda world, skills: generator(world, skills), "generator"),
        (generator(None, None), "a function"),
    ],
)
def test_what_would_never_give_an_order_is_refused_as_a_team(think, cause, wrap):
    with pytest.raises(TypeError, match=cause):
        rabona.play(wrap(think), "random", players=1, seconds=1)


@pytest.mark.parametrize("robot", ["nao", "t1"])
def test_tactics_play_a_team_file_as_rust_does_and_think_without_them_is_warned(tmp_path, robot):
    file = tmp_path / "team.toml"
    file.write_text(
        "[set_plays.kick_off]\ntarget = [1, -7]\n[tactics.support]\nwalking_speed = 0.6\n"
    )

    def play(team):
        return rabona.play(team, "random", robot=robot, players=3, seconds=8)

    assert play(rabona.Team(rabona.Tactics(), team_file=file)) == play(file) != play("stock")
    with pytest.warns(UserWarning, match=r"not called a rabona.Tactics\(\)") as warnings:
        play(rabona.Team(lambda world, skills: None, team_file=file))
    assert len(warnings) == 1


def test_a_recording_and_its_log_read_as_the_same_arrays(tmp_path):
    result = rabona.play("stock", "random", players=2, seconds=25, record=tmp_path / "game")
    python("-m", "rabona", "replay", "game", "--export", "game.log.gz", cwd=tmp_path)
    game, log = (rabona.read_game(tmp_path / name) for name in ("game", "game.log.gz"))
    assert game.score[-1].tolist() == [result["left"]["goals"], result["right"]["goals"]]
    assert game.teams == ("Rabona", "Random") and game.mode[0] == "BeforeKickOff"
    assert np.flatnonzero(~np.isnan(game.position[-1, 0, :, 0])).tolist() == [0, 8]
    assert game.position[-1, 0, 0, 0] < -13 and game.angles.shape == (len(game.time), 2, 11, 24)
    np.testing.assert_allclose(log.position, game.position, atol=0.01)
    with pytest.raises(ValueError, match="nowhere"):
        rabona.read_game(tmp_path / "nowhere")


def test_percepts_read_as_the_command_prints_them():
    path = ROOT / "tests/fixtures/recording-1.txt"
    percepts = rabona.read_percepts(path)
    table = python("-m", "rabona", "replay", path, "--csv").stdout.splitlines()
    printed = np.genfromtxt(table, delimiter=",", skip_header=1, usecols=(1, 2, 3))
    np.testing.assert_allclose(percepts.position, printed, atol=1e-4)
    assert np.isfinite(printed).any() and percepts.angles.shape == (len(printed), 24)


def test_the_manuals_examples_run(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) >= 4
    tests = re.findall(r"^def (test_\w+)", "".join(blocks), re.MULTILINE)
    python("-c", "\n".join([*blocks, *(f"{test}()" for test in tests)]), cwd=tmp_path)
