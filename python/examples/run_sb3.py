"""Learns to run, from nothing, with Stable-Baselines3's PPO:  python run_sb3.py my-motions

A team then plays it with `skills.perform("run", position=...)`.
"""

import sys

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import rabona
from rabona.sb3 import SkillVecEnv


class Run(rabona.Task):
    name = "run"
    seconds = 6.0

    def reset(self, rows: NDArray[np.intp], rng: np.random.Generator) -> rabona.Start:
        poses = rng.uniform((-14, -2, -0.3), (-12, 2, 0.3), (len(rows), 3))
        return rabona.Start(pose=poses, ball=(0, 9))

    def command(self, state: rabona.State) -> rabona.Command:
        return rabona.Command(pose=(14, 0, 0))

    def reward(self, state: rabona.State) -> ArrayLike:
        costs = 3 * (1 - state.uprightness) + 0.5 * np.abs(state.heading) + state.self_collision
        return np.where(self.terminated(state), -0.5, 0.02 * (0.5 + state.velocity[:, 0] - costs))


if __name__ == "__main__":
    torch.set_num_threads(1)  # Such small networks are no faster on more.
    env = VecNormalize(VecMonitor(SkillVecEnv(Run(), num_envs=128, robot_type=4)))
    network = {"net_arch": [128, 64], "activation_fn": torch.nn.ReLU, "log_std_init": -2.1}
    model = PPO(
        "MlpPolicy",
        env,
        learning_rate=lambda remaining: 5e-4 * (0.1 + max(remaining, 0)),
        n_steps=32,
        batch_size=512,
        n_epochs=2,
        gamma=0.97,
        gae_lambda=0.92,
        policy_kwargs=network,
        seed=1,
        device="cpu",
        verbose=1,
    )
    model.learn(int(sys.argv[2]) if sys.argv[2:] else 3_000_000, log_interval=50)
    print("Wrote", rabona.export(model, env, sys.argv[1]))
