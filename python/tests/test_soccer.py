import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo.test import parallel_api_test, parallel_seed_test

from rabona.soccer import Order, Situation, SoccerEnv, SoccerVectorEnv

SHOOT = {"order": Order.KICK, "target": (16, 0)}
STAND = {"order": Order.STAND, "target": (0, 0)}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("players", "opponent"), [(1, "random"), (3, None), (11, "stock")])
def test_pettingzoos_checkers_pass(players, opponent):
    parallel_api_test(SoccerEnv(players, opponent, seconds=3))
    parallel_seed_test(lambda: SoccerEnv(players, opponent, seconds=3))


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_striker_who_is_told_to_shoot_scores_in_its_own_frame(side):
    env = pickle.loads(pickle.dumps(SoccerEnv(1, None, seconds=45)))
    striker, goals = f"{side}_9", []
    for seed in range(1, 6):
        totals = dict.fromkeys(env.possible_agents, 0.0)
        env.reset(seed=seed)
        while env.agents:
            observations, rewards, _, truncated, infos = env.step(
                dict.fromkeys(env.agents, STAND) | {striker: SHOOT}
            )
            totals = {agent: total + rewards[agent] for agent, total in totals.items()}
            assert all(each in env.observation_space(it) for it, each in observations.items())
        assert sum(totals.values()) == 0 and all(truncated.values())
        assert infos[striker]["score"] == (totals[striker], 0)
        goals.append(totals[striker])
    assert goals[0] >= 1 and sum(goals) >= 6, goals


def test_a_player_goes_where_it_is_told_and_believes_it():
    env = SoccerEnv(2, "random", render_mode="rgb_array")
    env.reset(seed=1)
    for _ in range(40):
        observations, *_ = env.step(
            {"left_1": STAND, "left_9": {"order": Order.GO_TO, "target": (-5, -6)}}
        )
    np.testing.assert_allclose(15 * observations["left_9"][:2], (-5, -6), atol=0.2)
    np.testing.assert_allclose(env.state()[8:10], (-5, -6), atol=0.2)
    assert observations["left_9"].shape == (17 + 3 * 3,) and env.render().shape == (448, 640, 3)


@pytest.mark.parametrize("step_seconds", [0.02, 0.06, 0.1, 1])
def test_a_step_lasts_as_long_as_it_is_told(step_seconds):
    env, steps = SoccerEnv(1, "random", seconds=3, step_seconds=step_seconds), 0
    env.reset(seed=1)
    while env.agents:
        observations, *_ = env.step({"left_9": STAND})
        steps += 1
    assert steps == pytest.approx(3 / step_seconds, abs=2 if step_seconds < 0.1 else 0)
    assert observations["left_9"][16] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("robot", "striker", "line"), [("nao", 9, 15), ("t1", 7, 27.5)])
def test_an_episode_begins_in_a_situation_and_ends_with_its_goal(robot, striker, line):
    agent = f"left_{striker}"
    poses = {agent: (line - 5, 1, 0), f"right_{striker}": (0, 5, 1)}
    situation = Situation(ball=(line - 3, 0), poses=poses)
    env = SoccerEnv(1, "random", robot=robot, situations=situation, until_goal=True)
    observations, _ = env.reset(seed=1)
    np.testing.assert_allclose(env.state()[2:4], situation.ball, atol=0.01)
    np.testing.assert_allclose(env.state()[5:].reshape(2, 3), list(poses.values()), atol=0.1)
    believed = line * observations[agent][[0, 1, 7, 8]]
    np.testing.assert_allclose(believed, (line - 5, 1, line - 3, 0), atol=0.2)
    # The ball's height is in metres.
    assert observations[agent][11] == pytest.approx(env.state()[4], abs=0.02)
    while env.agents:
        shoot = {"order": Order.KICK, "target": (line + 1, 0)}
        _, rewards, terminated, truncated, infos = env.step({agent: shoot})
    assert (rewards[agent], terminated[agent], truncated[agent]) == (1, True, False)
    assert infos[agent]["score"] == (1, 0)


@pytest.mark.parametrize(("robot", "corner"), [("nao", (15, 10)), ("t1", (27.5, 18))])
def test_a_situation_can_be_a_set_play_or_have_a_rolling_ball(robot, corner):
    env = SoccerEnv(2, None, robot=robot)
    situation = Situation(ball=corner, mode="corner_kick_left")
    env.reset(seed=1, options={"situation": situation})
    observations, *_ = env.step(dict.fromkeys(env.agents, STAND))
    assert observations["left_1"][13:15].tolist() == [1, 0]
    assert observations["right_1"][13:15].tolist() == [0, 1]
    np.testing.assert_allclose(env.state()[2:4], corner, atol=0.2)
    env.reset(seed=1, options={"situation": Situation(ball_velocity=(0, 3))})
    env.step(dict.fromkeys(env.agents, STAND))
    assert env.state()[3] > 0.4


def test_situations_are_drawn_from_the_seed():
    def balls(situations):
        env = SoccerVectorEnv(6, 1, "random", situations=situations)
        env.reset(seed=1)
        return env.state()[:, 2].round(2).tolist()

    def anywhere(rng):
        return Situation(ball=(rng.uniform(1, 2), 5))

    assert set(balls([Situation(ball=(1, 5)), Situation(ball=(2, 5))])) == {1, 2}
    assert balls(anywhere) == balls(anywhere) and len(set(balls(anywhere))) > 3


@pytest.mark.parametrize(("robot", "idler"), [("nao", 9), ("t1", 7)])
def test_stock_team_mates_take_the_ball_that_a_learner_leaves(robot, idler):
    situation = Situation(ball=(3, 0), poses={f"left_{idler}": (2, 2, 0), "left_4": (0, -3, 0)})
    env = SoccerEnv(4, "random", robot=robot, learners=[idler], seconds=10, ball_progress=1)
    env.reset(seed=1, options={"situation": situation})
    assert env.agents == [f"left_{idler}"]
    total = 0.0
    while env.agents:
        total += sum(env.step(dict.fromkeys(env.agents, STAND))[1].values())
    assert total > 3


@pytest.mark.parametrize("robot", ["nao", "t1"])
def test_the_games_of_a_batch_play_as_single_ones_do(robot):
    options = {"robot": robot, "seconds": 1, "ball_progress": 1}
    batch = pickle.loads(pickle.dumps(SoccerVectorEnv(3, 1, None, threads=2, **options)))
    single = SoccerEnv(1, None, **options)
    assert batch.num_envs == 6 and list(batch.agents) == single.possible_agents
    np.testing.assert_array_equal(
        batch.reset(seed=5)[0][4:], list(single.reset(seed=7)[0].values())
    )
    ends = 0
    for actions in np.random.default_rng(1).uniform(-1, 1, (14, 6, 6)):
        rows = batch.step(actions)
        assert rows[0] in batch.observation_space
        if single.agents:
            alone = single.step(dict(zip(single.agents, actions[4:], strict=True)))
        else:
            alone, ends = single.reset()[:1], ends + 1
        for ours, theirs in zip(rows[:4], alone[:4], strict=False):
            np.testing.assert_array_equal(ours[4:], list(theirs.values()))
    assert ends == 2


def test_an_agent_observes_the_terms_that_it_chooses():
    full = SoccerEnv(2).reset(seed=1)[0]["left_9"]
    env = SoccerEnv(2, observation=["ball", "ball_offset", "nearest_team_mate"])
    expected = [*full[7:9], *(full[7:9] - full[:2]), *full[17:20]]
    np.testing.assert_allclose(env.reset(seed=1)[0]["left_9"], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"step_seconds": 0.05}, "multiple"),
        ({"step_seconds": 0}, "step_seconds"),
        ({"learners": [2]}, "numbers 1 9"),
        ({"learners": [9, 9]}, "each once"),
        ({"learners": []}, "learners"),
        ({"observation": ["bal"]}, "did you mean `ball`"),
        ({"observation": ["ball", "ball"]}, "twice"),
        ({"observation": []}, "empty"),
        ({"situations": []}, "empty"),
        ({"situations": Situation(ball=(16, 0))}, "on the pitch"),
        ({"situations": Situation(ball_velocity=(1e300, 0))}, "faster"),
        ({"situations": Situation(poses={"left_2": (0, 0, 0)})}, "left_1, left_9"),
        ({"situations": Situation(poses={"left_9": (0, 0)})}, "pose of left_9"),
        ({"situations": Situation(poses={"left_9": (99, 0, 0)})}, "outside"),
        ({"situations": Situation(poses={"left_9": (1, 1, 0), "right_9": (1, 1, 0)})}, "within"),
        ({"situations": Situation(mode="corner_kick")}, "did you mean"),
        ({"situations": Situation(mode="Goal_Left")}, "set play"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        SoccerEnv(2, **options)


def test_misuse_is_named():
    with pytest.raises(ValueError, match="players"):
        SoccerEnv(12)
    with pytest.raises(ValueError, match="stok"):
        SoccerEnv(1, "stok")
    env = SoccerEnv(1)
    with pytest.raises(ResetNeeded):
        env.step({})
    with pytest.raises(ValueError, match="situatoin"):
        env.reset(options={"situatoin": Situation()})
    env.reset()
    for actions, cause in [
        ({}, "left_9"),
        ({"left_9": 2}, "dict"),
        ({"left_9": SHOOT | {"order": 4}}, "order of left_9"),
        ({"left_9": SHOOT | {"target": (0, np.nan)}}, "target of left_9"),
    ]:
        with pytest.raises(ValueError, match=cause):
            env.step(actions)
    env.close()
    with pytest.raises(RuntimeError, match="closed"):
        env.step({"left_9": SHOOT})


def test_a_player_without_a_pose_makes_room_for_one_that_has():
    env = SoccerEnv(1, situations=Situation(ball=(5, 0), poses={"left_9": (2.3, 0, 0)}))
    env.reset(seed=1)
    left, right = env.state()[5:].reshape(2, 3)[:, :2]
    np.testing.assert_allclose(left, (2.3, 0), atol=0.1)
    assert 0.2 < np.linalg.norm(left - right) < 1
