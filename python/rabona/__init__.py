"""RoboCup 3D soccer on a fast twin of the server.

Importing it registers `rabona/Locomotion-v0`, `Approach-v0`, `Kick-v0`, `Dribble-v0`, `Sprint-v0`,
`Walk-v0`, `Goalkeeping-v0` and `GetUp-v0` with Gymnasium.
`rabona.sb3` has the adapter for Stable-Baselines3, and `rabona.soccer` the PettingZoo game.
Lengths are in metres, angles in radians and times in seconds.
"""

from rabona import _native
from rabona._envs import SkillEnv, SkillVectorEnv, register_tasks
from rabona._export import export, load_policy
from rabona._games import Situation, SoccerVectorEnv
from rabona._native import Ball, Kick, Pitch, Player, Skills, Tactics, World, joints
from rabona._recordings import Event, Game, Percepts, read_game, read_percepts
from rabona._scenario import Foul, Scenario, ScenarioPlayer
from rabona._task import Command, Start, State, Task
from rabona._team import Team, main, play

__version__ = _native.VERSION
#: The Nao's 24 joints, in the order of every array of angles.
JOINTS: tuple[str, ...] = tuple(joints("nao"))
#: The 18 joints that a Nao's policy observes and moves, in its order.
POLICY_JOINTS: tuple[str, ...] = tuple(_native.POLICY_JOINTS)

__all__ = [
    "JOINTS",
    "POLICY_JOINTS",
    "Ball",
    "Command",
    "Event",
    "Foul",
    "Game",
    "Kick",
    "Percepts",
    "Pitch",
    "Player",
    "Scenario",
    "ScenarioPlayer",
    "Situation",
    "SkillEnv",
    "SkillVectorEnv",
    "Skills",
    "SoccerVectorEnv",
    "Start",
    "State",
    "Tactics",
    "Task",
    "Team",
    "World",
    "export",
    "joints",
    "load_policy",
    "main",
    "play",
    "read_game",
    "read_percepts",
]

register_tasks()
