"""The T1, by the argument or the flag alone."""

import json

import gymnasium
import numpy as np
import pytest
from conftest import EXAMPLES, GoTo, Pose, python

import rabona
from rabona.soccer import Order, SoccerEnv


@pytest.mark.parametrize("name", ["Locomotion", "Kick", "GetUp"])
def test_our_tasks_step_and_repeat(name):
    env = gymnasium.make_vec(f"rabona/{name}-v0", 2, robot="t1")
    first, _ = env.reset(seed=1)
    is_rewarded = False
    for _ in range(20):
        observations, rewards, *_ = env.step(np.zeros(env.action_space.shape))
        is_rewarded |= rewards.any()
    assert observations in env.observation_space and (observations != first).any()
    assert set(env.policy_joints) <= set(rabona.joints("t1")) and is_rewarded
    np.testing.assert_array_equal(env.reset(seed=1)[0], first)


@pytest.mark.parametrize("task", [GoTo, Pose])
def test_a_task_of_ones_own_sees_a_t1(task):
    env = rabona.SkillEnv(task(), robot="t1")
    env.reset(seed=1)
    for _ in range(4):
        env.step(np.zeros(env.action_space.shape))
    state = env._skill.batch.task.state
    assert state.angles.shape == (1, 23) and state.position[0, 2] > 0.55


def test_an_export_goes_into_the_t1s_folder_and_plays(tmp_path):
    nn = pytest.importorskip("torch").nn
    env = rabona.SkillEnv(Pose(), robot="t1")
    network = nn.Linear(*env.observation_space.shape, *env.action_space.shape)
    assert rabona.export(network, env, tmp_path) == tmp_path / "t1/pose.safetensors"
    poser = rabona.Team(lambda world, skills: skills.perform("pose"), "Posers", motions=tmp_path)
    assert rabona.play(poser, "random", robot="t1", players=1, seconds=1)["left"]["players"] == 1


def test_a_game_has_seven_a_side_and_its_recording_tells_the_robot(tmp_path):
    seen = set()

    def think(world, skills):
        seen.add((world.robot, world.team_size, len(world.angles), world.their_goal))
        skills.set_joints({"waist": 0.1})

    result = rabona.play(think, "random", robot="t1", seconds=1, record=tmp_path / "game")
    game = rabona.read_game(tmp_path / "game")
    assert seen == {("t1", 7, 23, 27.5)} and result["left"]["players"] == 7
    assert game.robot == "t1" and game.angles.shape[-1] == 23


def test_the_chasers_play_it_by_the_flag():
    line = ["match", "--robot", "t1", "--right", "random", "--seconds", 2, "--json"]
    game = json.loads(python(EXAMPLES / "chase.py", *line).stdout)
    assert game["names"][0] == "Chasers" and game["left"]["players"] == 7


def test_orders_reach_its_whole_pitch():
    env = SoccerEnv(1, "random", robot="t1")
    env.reset(seed=1)
    (agent,) = env.agents
    assert env.action_space(agent)["target"].high.tolist() == [28.5, 19]
    observations, *_ = env.step({agent: {"order": Order.STAND, "target": (0, 0)}})
    np.testing.assert_allclose(27.5 * observations[agent][:2], env.state()[5:7], atol=0.1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rabona.SkillEnv("locomotion", robot="t2"), "t1"),
        (lambda: rabona.SkillEnv("locomotion", robot="t1", robot_type=4), "robot_type"),
        (lambda: rabona.SkillEnv("locomotion", robot="t1", rules="0.7.8"), "rules"),
        (lambda: rabona.play(robot="t1", players=8), "1 to 7"),
        (lambda: rabona.play("stock", "rabona-ik", robot="t1"), "IK gait"),
    ],
)
def test_what_it_does_not_have_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
