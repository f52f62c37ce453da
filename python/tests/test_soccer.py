import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo.test import parallel_api_test, parallel_seed_test

from rabona.soccer import Order, SoccerEnv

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
    striker, totals = f"{side}_9", dict.fromkeys(env.possible_agents, 0.0)
    env.reset(seed=1)
    while env.agents:
        observations, rewards, _, truncated, infos = env.step(
            dict.fromkeys(env.agents, STAND) | {striker: SHOOT}
        )
        totals = {agent: total + rewards[agent] for agent, total in totals.items()}
        assert all(each in env.observation_space(agent) for agent, each in observations.items())
    assert totals[striker] >= 1 and sum(totals.values()) == 0 and all(truncated.values())
    assert infos[striker]["score"] == (totals[striker], 0)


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


def test_misuse_is_named():
    with pytest.raises(ValueError, match="players"):
        SoccerEnv(12)
    with pytest.raises(ValueError, match="stok"):
        SoccerEnv(1, "stok")
    env = SoccerEnv(1)
    with pytest.raises(ResetNeeded):
        env.step({})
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
