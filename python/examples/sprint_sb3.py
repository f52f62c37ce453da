"""Learns a sprint from nothing with Stable-Baselines3's PPO.

python sprint_sb3.py my-motions
rabona eval sprint --type 4 --motions my-motions
"""

import argparse

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import rabona
from rabona.sb3 import SkillVecEnv

parser = argparse.ArgumentParser()
parser.add_argument("out", help="a folder of motions")
parser.add_argument("--steps", type=int, default=4_000_000)
arguments = parser.parse_args()

# Such small networks are no faster on more threads.
torch.set_num_threads(1)
# The default weights suit our own PPO, which clips the advantages of falls. This one does not.
weights = {"progress": 2, "dash": 3, "falls": -1.5, "tilt": -2}
robots = SkillVecEnv("sprint", num_envs=128, robot_type=4, level=0, weights=weights)
env = VecNormalize(VecMonitor(robots))
model = PPO(
    "MlpPolicy",
    env,
    learning_rate=lambda remaining: 6e-4 * (0.1 + remaining),
    n_steps=64,
    batch_size=1024,
    n_epochs=3,
    gamma=0.98,
    gae_lambda=0.92,
    policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ELU, "log_std_init": -2.1},
    seed=1,
    device="cpu",
    verbose=1,
)
model.learn(arguments.steps, log_interval=50)
print("Wrote", rabona.export(model, env, arguments.out))
