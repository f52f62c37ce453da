"""These run where Stable-Baselines3 is installed."""

import json
import re

import gymnasium
import numpy as np
import pytest
from conftest import EXAMPLES, ROOT, GoTo, Pose, python

import rabona

sb3 = pytest.importorskip("stable_baselines3")
torch = pytest.importorskip("torch")

from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize
from torch import nn

from rabona.sb3 import SkillVecEnv, SoccerVecEnv
from rabona.soccer import SoccerEnv, SoccerVectorEnv


@pytest.mark.filterwarnings("error")
def test_its_checker_passes(task):
    check_env(rabona.SkillEnv(task))


@pytest.mark.parametrize("algorithm", ["PPO", "A2C", "SAC", "TD3"])
def test_an_exported_model_acts_as_it_did(algorithm, tmp_path):
    env = VecNormalize(SkillVecEnv(GoTo(), 4, robot_type=3), clip_obs=2)
    options = {"n_steps": 32} if algorithm == "PPO" else {}
    model = getattr(sb3, algorithm)("MlpPolicy", env, seed=1, **options).learn(128)
    path = rabona.export(model, env, tmp_path)
    assert path == tmp_path / "type3/go_there.safetensors"
    env.training = False
    expected, _ = model.predict(env.reset(), deterministic=True)
    np.testing.assert_allclose(
        rabona.load_policy(path)(env.get_original_obs()), expected, atol=1e-4
    )
    with pytest.raises(FileExistsError):
        rabona.export(model, env, tmp_path)
    with pytest.raises(ValueError, match="VecNormalize"):
        rabona.export(model, env.venv, tmp_path / "other")


@pytest.mark.parametrize("activation", [nn.Tanh, nn.ReLU, nn.LeakyReLU, nn.ELU, nn.SiLU])
def test_a_plain_network_is_exported_with_its_normaliser(activation, tmp_path):
    shared = activation()
    network = nn.Sequential(nn.Linear(66, 9), shared, nn.Dropout(), nn.Linear(9, 19, False), shared)
    env = gymnasium.wrappers.NormalizeObservation(gymnasium.make("rabona/Walk-v0"))
    env.reset(seed=1)
    for _ in range(10):
        env.step(np.zeros(19))
    raw, _ = env.unwrapped.reset(seed=2)
    actions = rabona.load_policy(rabona.export(network, env, tmp_path))(raw)
    env.update_running_mean = False
    expected = network.eval()(torch.tensor(env.observation(raw))).detach().clip(-1, 1)
    np.testing.assert_allclose(actions, expected, atol=1e-3)


class Skipping(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(66, 19)

    def forward(self, inputs):
        return self.layer(inputs) + inputs[:, :19]


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (nn.Sequential(nn.Linear(66, 8), nn.GELU(), nn.Linear(8, 19)), "GELU"),
        (nn.Sequential(nn.Linear(66, 19), nn.LeakyReLU(0.2)), "negative_slope=0.2"),
        (nn.Sequential(nn.LayerNorm(66), nn.Linear(66, 19)), "LayerNorm"),
        (nn.Sequential(nn.Linear(66, 600), nn.Linear(600, 19)), "600"),
        (nn.Linear(66, 4), "66 numbers to 4"),
        (Skipping(), "Skipping.*differ"),
    ],
)
def test_what_cannot_be_converted_is_refused_by_name(network, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        rabona.export(network, rabona.SkillEnv("walk"), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_wrapper_that_changes_observations_is_refused(tmp_path):
    with pytest.raises(ValueError, match="VecFrameStack"):
        rabona.export(nn.Linear(132, 19), VecFrameStack(SkillVecEnv("walk", 1), 2), tmp_path)


def test_the_adapters_tell_their_frame_rate_and_refuse_what_they_would_ignore():
    env = SkillVecEnv("walk", 2)
    assert env.metadata["render_fps"] == 50 and SoccerVecEnv(1, 1).metadata["render_fps"] == 5
    env.set_attr("level", 0.5)
    assert env.get_attr("level") == [0.5, 0.5]
    with pytest.raises(AttributeError, match="levle"):
        env.set_attr("levle", 0.5)
    env.set_options({"level": 0})
    with pytest.raises(ValueError, match="level"):
        env.reset()


@pytest.mark.parametrize(
    ("robot", "players", "learners", "step_seconds"),
    [("nao", 3, [9, 10], 0.2), ("nao", 1, [9], 0.06), ("t1", 2, [7], 0.5)],
)
def test_a_match_plays_a_tactic_exactly_as_its_environment_does(
    robot, players, learners, step_seconds, tmp_path
):
    game = {"robot": robot, "players": players, "seconds": 30}
    env = SoccerVectorEnv(1, learners=learners, step_seconds=step_seconds, **game)
    torch.manual_seed(1)
    network = nn.Sequential(nn.Linear(*env.single_observation_space.shape, 6), nn.Tanh())
    # It mostly kicks forwards, and every input moves its target.
    network[0].bias.data += torch.tensor([-1, -1, 1, 0, 2, 0])
    policy = rabona.load_policy(rabona.export(network, env, tmp_path))
    (tmp_path / "team.toml").write_text(f'robot = "{robot}"\npolicy = "tactic.safetensors"')

    observations, truncated = env.reset(seed=3)[0], [False]
    while not truncated[0]:
        observations, _, _, truncated, info = env.step(policy(observations))
    match = rabona.play(tmp_path, "stock", seed=3, record=tmp_path / "game", **game)
    assert [match["left"]["goals"], match["right"]["goals"]] == info["score"][0].tolist()
    recorded, state = rabona.read_game(tmp_path / "game"), env.state()[0]
    np.testing.assert_allclose(recorded.ball[-1], state[2:5], atol=0.002)
    place = recorded.position[-1, 0, learners[0] - 1, :2]
    assert np.abs(state[5:].reshape(-1, 3)[:, :2] - place).max(axis=1).min() < 0.002


def test_a_tactics_logits_keep_their_order_and_it_can_be_for_some_learners(tmp_path):
    env, network = SoccerEnv(2, observation=["upright"]), nn.Linear(1, 6)
    bias = torch.tensor([2.0, 3, 9, 4, 0.5, 2])
    network.load_state_dict({"weight": network.weight * 0, "bias": bias})
    path = rabona.export(network, env, tmp_path, name="striker", learners=[9])
    action = rabona.load_policy(path)([1])
    assert action[:4].argmax() == 2 and action[4:].tolist() == [0.5, 1]
    (tmp_path / "team.toml").write_text('policy = "striker.safetensors"')
    assert "tactic for number 9" in python("-m", "rabona", "team", "show", tmp_path).stdout
    for options, cause in [({"learners": [4]}, "numbers 1 9"), ({"name": "../up"}, "folder")]:
        with pytest.raises(ValueError, match=cause):
            rabona.export(network, env, tmp_path, **options)


def test_the_tactics_example_plays_its_export(tmp_path):
    line = [EXAMPLES / "tactic_sb3.py", tmp_path, "--steps", 1, "--games", 2, "--seconds", 10]
    output = python(*line).stdout
    assert "In the environment: " in output and "In matches: " in output


def constant(actions):
    network = nn.Linear(66, len(actions))
    network.load_state_dict({"weight": network.weight * 0, "bias": torch.tensor(actions)})
    return network


def test_exported_joint_targets_play_in_a_match(tmp_path):
    actions = [-0.3 if joint == "right_shoulder_pitch" else 0.0 for joint in rabona.POLICY_JOINTS]
    rabona.export(constant(actions), rabona.SkillEnv(Pose(), robot_type=4), tmp_path)
    angles = []

    def think(world, skills):
        skills.perform("pose") if world.clock < 1 else skills.stand()
        angles.append((world.clock, world.angles["right_shoulder_pitch"]))

    rabona.play(rabona.Team(think, "Posers", motions=tmp_path), "random", players=1, seconds=2)
    assert next(angle for clock, angle in angles if clock > 0.9) == pytest.approx(-0.9, abs=0.02)
    assert angles[-1][1] != pytest.approx(-0.9, abs=0.1)


def test_a_task_chooses_its_observation_and_its_export_says_so(tmp_path):
    task = type("Brief", (Pose,), {"observation": ("height", "up")})()
    env, network = rabona.SkillEnv(task), nn.Linear(3, 18)
    observation, full = env.reset(seed=1)[0], rabona.SkillEnv(Pose()).reset(seed=1)[0]
    np.testing.assert_array_equal(observation, full[[10, 2, 3]])
    env.close()
    policy = rabona.load_policy(rabona.export(network, env, tmp_path))
    expected = network(torch.tensor(observation)).detach().clip(-1, 1)
    np.testing.assert_allclose(policy(observation), expected, atol=1e-5)


def test_an_exported_kick_has_flights_and_cannot_start_our_own_training(tmp_path):
    path = rabona.export(constant([0.0] * 19), rabona.SkillEnv("kick", robot_type=4), tmp_path)
    line = ["-m", "rabona", "eval", "kick", "--type", 4, "--motions", tmp_path, "--json"]
    result = python(*line)
    assert json.loads(result.stdout)["distance_m"] > 1 and "flights" not in result.stderr
    line = ["-m", "rabona", "train", "kick", "--type", 4, "--from", path, "--out", tmp_path / "out"]
    assert "exported" in python(*line, check=False).stderr


def test_the_duck_is_learned_and_played(tmp_path):
    from runpy import run_path

    python(EXAMPLES / "duck.py", "train", tmp_path)
    env = rabona.SkillEnv(run_path(str(EXAMPLES / "duck.py"))["Duck"](), robot_type=4)
    learned = rabona.load_policy(tmp_path / "type4/duck.safetensors")
    for seed in range(20):
        returns = []
        for policy in (lambda _: np.zeros(19), learned):
            observation, total, has_fallen, is_over = env.reset(seed=seed)[0], 0.0, False, False
            while not (has_fallen or is_over):
                observation, reward, has_fallen, is_over, _ = env.step(policy(observation))
                total += reward
            returns.append(total)
        assert not has_fallen and returns[1] > 1.15 * returns[0], (seed, returns)
    line = ["match", "--motions", tmp_path, "--right", "stock", "--seconds", 10, "--json"]
    assert json.loads(python(EXAMPLES / "duck.py", *line).stdout)["left"]["players"] == 11


def test_the_running_example_writes_a_policy(tmp_path):
    python(EXAMPLES / "run_sb3.py", tmp_path, 20000)
    assert rabona.load_policy(tmp_path / "type4/run.safetensors")(np.zeros(66)).shape == (19,)


def test_the_sprinting_example_measures_its_policy(tmp_path):
    assert "forward_m_s" in python(EXAMPLES / "sprint_sb3.py", tmp_path, 1).stdout


def test_the_manuals_examples_run(tmp_path):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python-learning.md").read_text(), re.DOTALL
    )
    python("-c", "\n".join(blocks), cwd=tmp_path)
    assert (tmp_path / "my-motions/type4/duck.safetensors").exists()
