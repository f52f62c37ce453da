"""These start Ray, which listens on every interface. So they run only with RABONA_RAY=1, which is
best set in a network namespace of one's own."""

import json
import os
import subprocess
import sys
import time

import numpy as np
import pytest
from conftest import EXAMPLES, python

import rabona
from rabona.soccer import SoccerEnv

pytestmark = pytest.mark.skipif(not os.environ.get("RABONA_RAY"), reason="RABONA_RAY is not set")
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
# Workers would otherwise starve on a busy machine.
os.environ["RAY_worker_niceness"] = "0"  # noqa: SIM112


@pytest.fixture
def cluster():
    """Two nodes of one CPU each."""
    from ray.cluster_utils import Cluster

    nodes = Cluster()
    try:
        for _ in range(2):
            node = nodes.add_node(num_cpus=1, include_dashboard=False, object_store_memory=10**8)
        nodes.second = node
        yield nodes
    finally:
        nodes.shutdown()


def run_and_kill_a_node(cluster, line, folder, progress):
    """Kills the second node once the file `progress` has three lines."""
    command = [sys.executable, *map(str, line), "--ray", cluster.address]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        while not progress.exists() or len(progress.read_text().splitlines()) < 3:
            assert process.poll() is None
            time.sleep(0.02)
        cluster.remove_node(cluster.second, allow_graceful=False)
        assert process.poll() is None, "the node must be lost in mid-run"
        output, _ = process.communicate(timeout=600)
    assert process.returncode == 0
    return json.loads(output)


def test_compare_gives_the_same_verdict_though_a_node_is_killed(cluster, tmp_path):
    (tmp_path / "ik.toml").write_text('gait = "ik"\n')
    line = ["-m", "rabona", "compare", "ik.toml", "stock", "--seconds", 100, "--json", "--out"]
    alone = json.loads(python(*line, "alone", cwd=tmp_path).stdout)
    shared = run_and_kill_a_node(cluster, [*line, "ray"], tmp_path, tmp_path / "ray/results.jsonl")
    # Games past the one that settles the verdict may or may not have ended.
    for report in (alone, shared):
        del report["results"][report["games"] :]
    assert shared == alone and alone["verdict"] == "worse" and not alone["left_out"]


@pytest.mark.parametrize(
    ("task", "log", "result"),
    [
        ("kick --type 3 --gait ik --generations 12", "tune-kick-type3.csv", "type3/kick.toml"),
        (
            "team --parameter tactics.caution --seconds 3 --generations 4",
            "tune-team.csv",
            "team.toml",
        ),
    ],
)
def test_tune_gives_the_same_file_though_a_node_is_killed(cluster, tmp_path, task, log, result):
    line = ["-m", "rabona", "tune", *task.split(), "--keep-worse", "--json", "--out"]
    alone = json.loads(python(*line, "alone", cwd=tmp_path).stdout)
    shared = run_and_kill_a_node(cluster, [*line, "ray"], tmp_path, tmp_path / "ray" / log)
    assert shared | {"seconds": 0} == alone | {"seconds": 0}
    assert (tmp_path / "ray" / result).read_text() == (tmp_path / "alone" / result).read_text()
    scores = [
        [line.split(",")[3:] for line in (tmp_path / folder / log).read_text().splitlines()]
        for folder in ("ray", "alone")
    ]
    assert scores[0] == scores[1]


def test_train_tactics_gives_the_same_values_though_a_node_is_killed(cluster, tmp_path):
    task = "games = 1\nabstract_games = 4\nseconds = 40\nverdict_seconds = 1"
    (tmp_path / "task.toml").write_text(task)
    line = ["-m", "rabona", "train", "tactics", "--updates", "6", "--task", "task.toml", "--json"]
    python(*line, "--out", "alone", cwd=tmp_path)
    log = tmp_path / "ray" / "train-tactics.csv"
    run_and_kill_a_node(cluster, [*line, "--out", "ray"], tmp_path, log)
    # The notes in a file's header come in any order.
    weights = [
        (tmp_path / it / "values.safetensors").read_bytes()[-8000:] for it in ("ray", "alone")
    ]
    assert weights[0] == weights[1]


def test_a_python_team_plays_a_league_on_the_cluster(cluster):
    line = [EXAMPLES / "chase.py", "league", "ours", "random", "--seconds", 20, "--json"]
    assert python(*line, "--ray", cluster.address).stdout == python(*line).stdout


def test_a_machine_outside_the_cluster_plays_through_rays_client():
    from ray.cluster_utils import Cluster

    head = {"num_cpus": 1, "include_dashboard": False, "ray_client_server_port": 10001}
    nodes = Cluster(initialize_head=True, head_node_args=head | {"object_store_memory": 10**8})
    line = ["-m", "rabona", "league", "stock", "random", "--seconds", 5, "--json"]
    try:
        assert python(*line, "--ray", "ray://127.0.0.1:10001").stdout == python(*line).stdout
    finally:
        nodes.shutdown()


@pytest.mark.parametrize("is_shared", [False, True])
def test_rllibs_modules_are_exported(is_shared, tmp_path):
    import torch
    from ray.rllib.algorithms.ppo.torch.default_ppo_torch_rl_module import DefaultPPOTorchRLModule
    from ray.rllib.core.rl_module.default_model_config import DefaultModelConfig

    soccer, skill = SoccerEnv(2), rabona.SkillEnv("walk")
    for env, observations, actions in [
        (soccer, soccer.observation_space("left_9"), soccer.action_space("left_9")),
        (skill, skill.observation_space, skill.action_space),
    ]:
        config = DefaultModelConfig(vf_share_layers=is_shared)
        module = DefaultPPOTorchRLModule(
            observation_space=observations, action_space=actions, model_config=config
        )
        policy = rabona.load_policy(rabona.export(module, env, tmp_path))
        inputs = torch.randn(50, *observations.shape)
        outputs = module.forward_inference({"obs": inputs})["action_dist_inputs"].detach()
        distribution = module.get_inference_action_dist_cls().from_logits(outputs)
        expected, ours = distribution.to_deterministic().sample(), policy(inputs)
        if env is soccer:
            np.testing.assert_array_equal(ours[:, :4].argmax(axis=1), expected["order"])
            expected, ours = expected["target"], ours[:, 4:]
        np.testing.assert_allclose(ours, expected.clip(-1, 1), atol=1e-4)


def test_the_rllib_example_trains_both_kinds_of_environment():
    output = python(EXAMPLES / "rllib.py", "--iterations", 1).stdout
    assert "sprint, iteration 1" in output and "soccer, iteration 1" in output
