"""Learns `Sprint-v0` from nothing with Stable-Baselines3's PPO, and measures the result.

python sprint_sb3.py my-motions
"""

import sys

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import rabona
from rabona.sb3 import SkillVecEnv

torch.set_num_threads(1)  # Such small networks are no faster on more.
# Gentle episodes, and more for the speed beyond a walk's. Without that it settles at 2.2 m/s.
robots = SkillVecEnv("sprint", 256, robot_type=4, level=0.3, weights={"dash": 10}, threads=1)
env = VecNormalize(VecMonitor(robots))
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
model.learn(int(sys.argv[2]) if sys.argv[2:] else 12_000_000, log_interval=100)
print("Wrote", rabona.export(model, env, sys.argv[1]))
rabona.main(arguments=["eval", "sprint", "--type", "4", "--motions", sys.argv[1]])
