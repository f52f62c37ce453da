"""Soccer at the level of orders, for PettingZoo. It needs the `pettingzoo` extra."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Dict, Discrete
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from rabona._arrays import Floats, Floats32, Pixels, StrPath, finite
from rabona._games import Games, Situation, SoccerVectorEnv
from rabona._vector import OBSERVATION_LIMIT, RENDER_MODES, spaces

__all__ = ["Order", "Situation", "SoccerEnv", "SoccerVectorEnv", "parallel_env"]

METADATA = {"name": "rabona_soccer_v0", "render_modes": RENDER_MODES}
ONE_GAME = np.ones(1, dtype=bool)

Action = Mapping[str, Any] | Floats32
Observations = dict[str, Floats32]
Infos = dict[str, dict[str, Any]]


class Order(IntEnum):
    """What a player does about its target."""

    STAND = 0
    #: Goes there, and faces the ball.
    GO_TO = 1
    #: Walks up to the ball, and kicks it there.
    KICK = 2
    #: Dribbles the ball towards it.
    DRIBBLE = 3


class SoccerEnv(ParallelEnv, EzPickle):
    """A game whose agents, such as "left_9", give orders to Rabona's skills.

    An action is `{"order": Order, "target": (x, y)}`, in metres in the team's own frame, where the
    opponents' goal is at +x, or an array as in `SoccerVectorEnv`. An agent observes only what its
    robot believes. Every agent of a team gets +1 for a goal and -1 for one against. Pauses before a
    kick-off are skipped.

    Args:
        players: On each side. By default a full team.
        opponent: "stock", "rabona-ik", "random" or a team file. With None both sides have agents.
        render_mode: "rgb_array" for pictures, or "human" for a page whose address is printed.
        robot: "nao" (the default, unless a team file names another) or "t1".
        team: "stock" (the default) or a team file. It has the agents' robot types, motions and
            kick-off positions, and plays their team mates.
        learners: The numbers that are agents. By default all are.
        observation: The names of the terms that an agent observes. docs/formats.md lists them.
        situations: A `Situation`, a list to draw from, or a function that makes one from a
            `numpy.random.Generator`. With None, an episode begins at the left team's kick-off.
        seconds: Of game time, after which the episode is truncated; 60 by default.
        until_goal: Whether a goal terminates the episode.
        step_seconds: Between two orders: a multiple of 0.02 up to 10, and 0.2 by default.
        ball_progress: A further reward for each metre that the ball moves towards their goal line.
        rules: "0.7.3" (the default) or "0.7.8".
    """

    metadata: dict[str, Any] = METADATA

    def __init__(
        self,
        players: int | None = None,
        opponent: StrPath | None = "stock",
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, players, opponent, render_mode=render_mode, **options)
        self._games = Games(1, players, opponent, render_mode, **options)
        self._farthest = farthest = np.array(self._games.native.farthest_target, np.float32)
        self.metadata = self.metadata | {"render_fps": self._games.render_fps}
        self.render_mode = render_mode
        self.possible_agents = self._games.native.learners
        self.agents: list[str] = []
        self.state_space = Box(-OBSERVATION_LIMIT, OBSERVATION_LIMIT, self.state().shape)
        self.observation_spaces: dict[str, Box] = {
            agent: spaces(self._games.native.shape)[0] for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: Dict(order=Discrete(len(Order)), target=Box(-farthest, farthest))
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Dict:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Begins an episode. `options={"situation": Situation(...)}` says where, for this one."""
        # PettingZoo's own checker passes an option of that name.
        options = {name: value for name, value in (options or {}).items() if name != "options"}
        observations = self._games.reset(ONE_GAME, [seed], options)
        self.agents = self.possible_agents.copy()
        return self._by_agent(observations), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Action]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Gives every agent's order, and plays `step_seconds`."""
        if not self.agents:
            raise ResetNeeded("there is no game under way; call reset()")
        if set(actions) != set(self.agents):
            odd = sorted(set(actions) ^ set(self.agents))
            raise ValueError(f"every agent, and only they, must have an action; see {odd}")
        orders = np.concatenate([self._order(it, actions[it]) for it in self.possible_agents])
        observations, rewards, terminated, truncated = self._games.step(ONE_GAME, orders)
        if terminated[0] or truncated[0]:
            self.agents = []
        scores = self._games.native.scores().reshape(-1, 2).tolist()
        return (
            self._by_agent(observations),
            self._by_agent(rewards.tolist()),
            self._by_agent(terminated.tolist()),
            self._by_agent(truncated.tolist()),
            self._by_agent([{"score": tuple(score)} for score in scores]),
        )

    def state(self) -> Floats32:
        """The truth, for a critic: the score, the ball, and each robot's x, y and heading."""
        return self._games.native.states()

    def render(self) -> Pixels | None:
        """With "rgb_array", the pitch from above."""
        return self._games.native.render(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._games.native.close()

    def _by_agent(self, rows: Any) -> dict[str, Any]:
        return dict(zip(self.possible_agents, rows, strict=True))

    def _order(self, agent: str, action: Action) -> Floats:
        if isinstance(action, np.ndarray):
            shape = self._games.native.shape[1:]
            return self._games.orders_of(finite(f"the action of {agent}", action, shape))
        if not isinstance(action, Mapping) or set(action) != {"order", "target"}:
            raise ValueError(f"the action of {agent} must be a dict of 'order' and 'target'")
        order = finite(f"the order of {agent}", action["order"], ())
        if order not in range(len(Order)):
            raise ValueError(f"the order of {agent} must be 0 to {len(Order) - 1}, not {order}")
        target = finite(f"the target of {agent}", action["target"], (2,))
        return np.array([order, *target.clip(-self._farthest, self._farthest)])


#: PettingZoo's usual name.
parallel_env = SoccerEnv
