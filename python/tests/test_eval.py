"""`rabona eval` of a task in Python."""

import json
from runpy import run_path

import numpy as np
import pytest
from conftest import SERVE, python

import rabona

torch = pytest.importorskip("torch")

TASKS = """
import rabona

class Wave(rabona.Task):
    name = "wave"
    seconds = 0.5
    action = "joints"

    def reward(self, state):
        return state.angles[:, rabona.joints("{robot}").index("left_shoulder_pitch")]

    def terminated(self, state):
        return False
"""


def export(folder, robot, target):
    """Returns the return of a policy that holds one arm at this target."""
    (folder / "wave.py").write_text(TASKS.format(robot=robot))
    env = rabona.SkillEnv(run_path(str(folder / "wave.py"))["Wave"](), robot=robot)
    action = target * (np.array(env.policy_joints) == "left_shoulder_pitch")
    network = torch.nn.Linear(*env.observation_space.shape, len(action))
    network.load_state_dict({"weight": network.weight * 0, "bias": torch.tensor(action)})
    rabona.export(network, env, folder / str(target))
    env.reset(seed=1)
    return sum(env.step(action)[1] for _ in range(25))


def evaluate(folder, *arguments, check=True):
    return python("-m", "rabona", "eval", *arguments, "--episodes", 4, cwd=folder, check=check)


@pytest.mark.parametrize("robot", ["nao", "t1"])
def test_a_policy_gets_its_environments_return_and_a_verdict(robot, tmp_path):
    low, high = (export(tmp_path, robot, target) for target in (0.1, 0.3))
    line = ["wave.py", "--robot", robot, "--motions", "0.1"]
    report = json.loads(evaluate(tmp_path, *line, "--json").stdout)
    assert report["return"] == pytest.approx(low, abs=0.05) and report["seconds"] == 0.5
    assert (report["verdict"], report["gain"]["over"]) == ("better", "an untrained policy")

    (tmp_path / "team.toml").write_text(f'robot = "{robot}"\nmotions = "0.3"')
    output = evaluate(tmp_path, *line, "--team-file", "team.toml").stdout
    assert "Verdict: worse than what plays now." in output
    gain = float(output.split("what plays now: ")[1].split()[0])
    assert gain == pytest.approx(low - high, abs=0.1)


def test_it_is_measured_on_a_server_too(tmp_path):
    export(tmp_path, "nao", 0.3)
    line = ["wave.py:Wave", "--motions", "0.3", "--server", SERVE, "--json"]
    report = json.loads(evaluate(tmp_path, *line).stdout)
    assert (report["on"], report["verdict"]) == ("server", "better")


@pytest.mark.parametrize(
    ("more", "source", "cause"),
    [
        ("", "gone.py", "no file gone.py"),
        ("class Other(Wave): pass", "wave.py", "wave.py:Wave or wave.py:Other"),
        ("Wave.name = 'other'", "wave.py", "no policy `other`"),
        ("Wave.action = 'residual'", "wave.py", "another `action`"),
        ("Wave.reward = lambda *_: 1 / 0", "wave.py", "ZeroDivisionError"),
    ],
)
def test_a_mistake_is_named(more, source, cause, tmp_path):
    export(tmp_path, "nao", 0.3)
    (tmp_path / "wave.py").write_text(TASKS.format(robot="nao") + more)
    result = evaluate(tmp_path, source, "--motions", "0.3", check=False)
    assert result.returncode == 1 and cause in result.stderr
