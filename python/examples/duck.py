"""A task of one's own, from its reward to a match: supporters duck under high balls.

python duck.py train my-motions
python duck.py match --motions my-motions --right stock --watch
"""

import sys

import numpy as np
from numpy.typing import ArrayLike

import rabona


class Duck(rabona.Task):
    name = "duck"
    seconds = 3.0
    # With few inputs, the policy has few accidents of its training to react to.
    observation = ("phase", "up", "spin", "velocity", "height")

    def reward(self, state: rabona.State) -> ArrayLike:
        lowness = 50 * (0.4 - np.maximum(state.position[:, 2], 0.22))
        stillness = 1 - np.linalg.norm(state.velocity[:, :2], axis=1)
        tilt = 30 * (1 - state.uprightness)
        return np.where(self.terminated(state), -2, 0.02 * (lowness + stillness - tilt))


class Ducker:
    def __init__(self) -> None:
        self.tactics = rabona.Tactics()

    def __call__(self, world: rabona.World, skills: rabona.Skills) -> None:
        self.tactics(world, skills)
        is_overhead = world.ball.height > 0.4 and abs(world.ball.position - world.position) < 3
        if self.tactics.duty == "support" and is_overhead and skills.has_learned("duck"):
            skills.perform("duck")


def train(out: str) -> None:
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import VecNormalize

    from rabona.sb3 import SkillVecEnv

    env = VecNormalize(SkillVecEnv(Duck(), num_envs=64, robot_type=4))
    model = PPO(
        "MlpPolicy",
        env,
        learning_rate=lambda remaining: 1e-3 * max(remaining, 0),
        n_steps=16,
        batch_size=256,
        n_epochs=3,
        gamma=0.95,
        policy_kwargs={"log_std_init": -2.6},
        seed=1,
        device="cpu",
    )
    print("Wrote", rabona.export(model.learn(400_000), env, out))


if __name__ == "__main__":
    if sys.argv[1:2] == ["train"]:
        train(sys.argv[2])
    else:
        rabona.main(rabona.Team(Ducker(), name="Ducks"))
