"""Both kinds of environment under RLlib:  python rllib.py --iterations 10

It needs `ray[rllib]`, PyTorch and PettingZoo.
"""

import argparse

from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv
from ray.tune.registry import register_env

import rabona
from rabona.soccer import SoccerEnv

parser = argparse.ArgumentParser()
parser.add_argument("--iterations", type=int, default=10)
parser.add_argument("--runners", type=int, default=1, help="processes that collect samples")
arguments = parser.parse_args()

register_env("sprint", lambda options: rabona.SkillEnv("sprint", **options))
register_env("soccer", lambda options: ParallelPettingZooEnv(SoccerEnv(**options)))

sprint = PPOConfig().environment("sprint", env_config={"robot_type": 4, "level": 0.3})
two_a_side = {"players": 2, "opponent": "random", "seconds": 20, "ball_progress": 0.05}
soccer = (
    PPOConfig()
    .environment("soccer", env_config=two_a_side)
    .multi_agent(policies={"player"}, policy_mapping_fn=lambda *_, **__: "player")
)
for name, config in {"sprint": sprint, "soccer": soccer}.items():
    config.env_runners(num_env_runners=arguments.runners).training(num_epochs=3)
    algorithm = config.build_algo()
    for iteration in range(arguments.iterations):
        mean_return = algorithm.train()["env_runners"]["episode_return_mean"]
        print(f"{name}, iteration {iteration + 1}: mean return {mean_return:.2f}")
    algorithm.stop()
