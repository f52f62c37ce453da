"""Learns a striker's tactic with Stable-Baselines3's PPO, beside a stock keeper.

python tactic_sb3.py mine
rabona match --left mine/team.toml --right random --players 2 --seconds 120 --watch
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import rabona
from rabona.sb3 import SoccerVecEnv

STRIKERS = {"nao": 9, "t1": 7}
HALF_LENGTHS = {"nao": 15, "t1": 27.5}
OBSERVATION = ["position", "heading", "ball", "ball_offset", "ball_age", "set_play"]

parser = argparse.ArgumentParser()
parser.add_argument("folder", type=Path)
parser.add_argument("--robot", choices=STRIKERS, default="nao")
parser.add_argument("--opponent", default="random")
parser.add_argument("--seconds", type=float, default=120, help="of a game in the final check")
parser.add_argument("--steps", type=int, default=130_000)
parser.add_argument("--games", type=int, default=100, help="for the final check")
arguments = parser.parse_args()
game = {"robot": arguments.robot, "players": 2, "seconds": arguments.seconds}


def games(count: int, **options: Any) -> SoccerVecEnv:
    learning = {"learners": [STRIKERS[arguments.robot]], "step_seconds": 0.6}
    options = game | learning | options
    return SoccerVecEnv(count, opponent=arguments.opponent, observation=OBSERVATION, **options)


def attack(rng: np.random.Generator) -> rabona.Situation:
    """A loose ball in their half. From a kick-off, goals are too rare to learn from."""
    x, y = HALF_LENGTHS[arguments.robot] * rng.uniform((0.4, -0.4), (0.75, 0.4))
    striker = (x - rng.uniform(1, 3), y + rng.uniform(-2, 2), 0)
    return rabona.Situation(ball=(x, y), poses={f"left_{STRIKERS[arguments.robot]}": striker})


def report(where: str, scores: Any) -> None:
    leads = np.subtract(*np.transpose(scores))
    margin = 1.96 * leads.std(ddof=1) / len(leads) ** 0.5
    print(f"{where}: {leads.mean():+.3f} ± {margin:.3f} goals a game")


torch.set_num_threads(1)  # Such small networks are no faster on more.
episodes = games(32, situations=attack, seconds=15, until_goal=True, ball_progress=0.02)
env = VecNormalize(VecMonitor(episodes))
model = PPO(
    "MlpPolicy",
    env,
    learning_rate=lambda remaining: 1e-3 * (0.1 + max(remaining, 0)),
    n_steps=16,
    batch_size=256,
    n_epochs=5,
    gamma=0.95,
    gae_lambda=0.9,
    policy_kwargs={"log_std_init": -1.2},
    seed=1,
    device="cpu",
    verbose=1,
)
policy = rabona.export(model.learn(arguments.steps, log_interval=20), env, arguments.folder)
team_file = arguments.folder / "team.toml"
if team_file.exists():
    print(f'For the policy to play, {team_file} needs: policy = "{policy.name}"')
else:
    team_file.write_text(f'robot = "{arguments.robot}"\npolicy = "{policy.name}"\n')

# The model plays in its environment, and the Rust agent plays the file in matches of other seeds.
unseen = games(arguments.games)
unseen.seed(1000)
observations, scores = unseen.reset(), dict[int, tuple[int, int]]()
while len(scores) < arguments.games:
    actions, _ = model.predict(env.normalize_obs(observations), deterministic=True)
    observations, _, ended, infos = unseen.step(actions)
    scores = {int(row): infos[row]["score"] for row in np.flatnonzero(ended)} | scores
report("In the environment", list(scores.values()))
matches = [
    rabona.play(team_file, arguments.opponent, seed=1_000_000 + index, **game)
    for index in range(arguments.games)
]
report("In matches", [(match["left"]["goals"], match["right"]["goals"]) for match in matches])
