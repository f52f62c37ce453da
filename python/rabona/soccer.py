"""Soccer at the level of orders, for PettingZoo. It needs the `pettingzoo` extra."""

import os
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, ClassVar

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Dict, Discrete
from gymnasium.utils import EzPickle
from pettingzoo import ParallelEnv

from rabona import _native
from rabona._arrays import Floats, Floats32, Pixels, StrPath, finite, to_json

__all__ = ["Order", "SoccerEnv", "parallel_env"]

OBSERVATION_LIMIT = 100.0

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
    opponents' goal is at +x. An agent observes only what its robot believes. Every agent of a
    team gets +1 for a goal and -1 for one against. Pauses before a kick-off are skipped.

    Args:
        players: On each side. By default a full team.
        opponent: "stock", "rabona-ik", "random" or a team file. With None both sides are agents.
        robot: "nao" (the default, unless a team file names another) or "t1".
        team: Where the agents' robot types, motions and kick-off positions come from.
        seconds: Of game time, after which the episode is truncated.
        step_seconds: Between two orders, 0.04 to 10.
        ball_progress: A further reward for each metre that the ball moves towards their goal line.
        rules: "0.7.3" or "0.7.8".
        render_mode: "rgb_array" for pictures, or "human" for a page whose address is printed.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "rabona_soccer_v0",
        "render_modes": ["human", "rgb_array"],
    }

    def __init__(
        self,
        players: int | None = None,
        opponent: StrPath | None = "stock",
        *,
        robot: str | None = None,
        team: StrPath = "stock",
        seconds: float = 60.0,
        step_seconds: float = 0.2,
        ball_progress: float = 0.0,
        rules: str = "0.7.3",
        render_mode: str | None = None,
    ) -> None:
        options = {
            "players": players,
            "opponent": opponent,
            "robot": robot,
            "team": os.fspath(team),
            "seconds": seconds,
            "step_seconds": step_seconds,
            "rules": rules,
        }
        EzPickle.__init__(self, ball_progress=ball_progress, render_mode=render_mode, **options)
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode is 'human' or 'rgb_array', not {render_mode!r}")
        self._ball_progress = float(finite("ball_progress", ball_progress, ()))
        self._game = _native.OrdersGame(to_json(options))
        self._rng = np.random.default_rng()
        self._players = len(self._game.numbers())
        # The pitch and a metre round it.
        self._farthest = farthest = (np.array(self._game.pitch()) / 2 + 1).astype(np.float32)
        self.render_mode = render_mode
        if render_mode == "human":
            self._game.watch()
        sides = ["left", "right"] if opponent is None else ["left"]
        self.possible_agents = [f"{side}_{n}" for side in sides for n in self._game.numbers()]
        self.agents: list[str] = []
        limit = OBSERVATION_LIMIT
        self.state_space = Box(-limit, limit, self.state().shape)
        self.observation_spaces = {
            agent: Box(-limit, limit, observation.shape)
            for agent, observation in self._observations().items()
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
        """Plays a new game up to the left team's kick-off."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._game.reset(int(self._rng.integers(2**63)))
        self.agents = self.possible_agents.copy()
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Mapping[str, Any]]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Gives every agent's order, and plays `step_seconds`."""
        if not self.agents:
            raise ResetNeeded("there is no game under way; call reset()")
        if set(actions) != set(self.agents):
            odd = sorted(set(actions) ^ set(self.agents))
            raise ValueError(f"every agent, and only they, must have an action; see {odd}")
        orders = np.concatenate(
            [_order(agent, actions[agent], self._farthest) for agent in self.agents]
        )
        before = self._game.state()
        is_over = not self._game.step(orders)
        after = self._game.state()

        left_goals, right_goals = after["score"] - before["score"]
        # After a goal the ball is back on the centre spot, which is nobody's doing.
        progress = 0.0 if left_goals or right_goals else after["ball"][0] - before["ball"][0]
        reward = float(left_goals - right_goals + self._ball_progress * progress)
        signs = {agent: 1 if agent.startswith("left") else -1 for agent in self.agents}
        score = tuple(int(goals) for goals in after["score"])
        if is_over:
            self.agents = []
        return (
            self._observations(),
            {agent: sign * reward for agent, sign in signs.items()},
            dict.fromkeys(signs, False),
            dict.fromkeys(signs, is_over),
            {agent: {"score": score[::sign]} for agent, sign in signs.items()},
        )

    def state(self) -> Floats32:
        """The truth, for a critic: the score, the ball, and each robot's x, y and heading."""
        return np.concatenate(list(self._game.state().values())).astype(np.float32)

    def render(self) -> Pixels | None:
        """With "rgb_array", the pitch from above."""
        return self._game.render() if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._game.close()

    def _observations(self) -> Observations:
        rows = self._game.observations().reshape(2 * self._players, -1)
        return dict(zip(self.possible_agents, rows, strict=False))


def _order(agent: str, action: Mapping[str, Any], farthest: Floats32) -> Floats:
    if not isinstance(action, Mapping) or set(action) != {"order", "target"}:
        raise ValueError(f"the action of {agent} must be a dict of 'order' and 'target'")
    order = finite(f"the order of {agent}", action["order"], ())
    if order not in range(len(Order)):
        raise ValueError(f"the order of {agent} must be 0 to {len(Order) - 1}, not {order}")
    target = finite(f"the target of {agent}", action["target"], (2,))
    return np.array([order, *target.clip(-farthest, farthest)])


#: PettingZoo's usual name.
parallel_env = SoccerEnv
