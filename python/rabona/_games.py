"""Soccer at the level of orders: a batch of games, and its Gymnasium environment."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike

from rabona import _native
from rabona._arrays import Floats, Floats32, Mask, Pixels, Step, StrPath, finite, to_json
from rabona._vector import Info, NativeVectorEnv, Seed, check_render_mode, refuse_options


@dataclass(frozen=True)
class Situation:
    """Where an episode begins, in metres and radians in the left team's frame."""

    #: x and y.
    ball: ArrayLike = (0.0, 0.0)
    #: x and y.
    ball_velocity: ArrayLike = (0.0, 0.0)
    #: x, y and heading by names such as "left_9". Any other player stands where it would at a
    #: kick-off, and faces the ball.
    poses: Mapping[str, ArrayLike] = field(default_factory=dict)
    #: "PlayOn" or a set play, by the server's name, such as "corner_kick_left".
    mode: str = "PlayOn"


Situations = Situation | Sequence[Situation] | Callable[[np.random.Generator], Situation | None]


def _situation_json(situation: Situation) -> str:
    if not isinstance(situation, Situation):
        raise TypeError(f"a situation is an instance of Situation, not {situation!r}")
    poses = {
        name: finite(f"the pose of {name}", pose, (3,)).tolist()
        for name, pose in situation.poses.items()
    }
    ball = {
        name: finite(f"Situation.{name}", getattr(situation, name), (2,)).tolist()
        for name in ("ball", "ball_velocity")
    }
    return json.dumps({**ball, "poses": poses, "mode": str(situation.mode)})


class Games:
    """Native games, with their seeds and situations. `SoccerEnv` documents the arguments."""

    def __init__(
        self,
        num_games: int,
        players: int | None,
        opponent: StrPath | None,
        render_mode: str | None,
        *,
        robot: str | None = None,
        team: StrPath = "stock",
        learners: Sequence[int] | None = None,
        observation: Sequence[str] | None = None,
        situations: Situations | None = None,
        seconds: float = 60.0,
        until_goal: bool = False,
        step_seconds: float = 0.2,
        ball_progress: float = 0.0,
        rules: str = "0.7.3",
        threads: int | None = None,
    ) -> None:
        check_render_mode(render_mode)
        if isinstance(observation, str):
            raise TypeError("observation is a list of names, and not one text")
        options = {
            "num_games": num_games,
            "players": players,
            "opponent": opponent,
            "robot": robot,
            "team": os.fspath(team),
            "learners": None if learners is None else numbers(learners),
            "observation": observation,
            "seconds": seconds,
            "until_goal": bool(until_goal),
            "step_seconds": step_seconds,
            "ball_progress": float(finite("ball_progress", ball_progress, ())),
            "rules": rules,
            "threads": threads,
        }
        self.native = _native.Games(to_json(options))
        self.count, self.render_fps = num_games, 1 / step_seconds
        self._rngs = [np.random.default_rng() for _ in range(num_games)]
        self._situations = [situations] if isinstance(situations, Situation) else situations
        if self._situations is not None and not callable(self._situations):
            if len(self._situations) == 0:
                raise ValueError("situations is empty; with None, episodes begin at a kick-off")
            for situation in self._situations:
                self.native.check_situation(_situation_json(situation))
        if render_mode == "human":
            self.native.watch()

    def reset(self, mask: Mask, seeds: Sequence[int | None], options: Info | None) -> Floats32:
        """A game without a seed draws one from its last. Every row's observation comes back."""
        options = dict(options or {})
        given = options.pop("situation", None)
        refuse_options(options)
        noise_seeds, situations = [0] * self.count, list[str | None]([None] * self.count)
        for game in np.flatnonzero(mask).tolist():
            seed = seeds[game]
            if seed is not None:
                self._rngs[game] = np.random.default_rng(seed)
            rng = self._rngs[game]
            noise_seeds[game] = int(rng.integers(2**63) if seed is None else seed) % 2**64
            situation = self._draw(rng) if given is None else given
            situations[game] = None if situation is None else _situation_json(situation)
        self.native.reset(mask, noise_seeds, situations)
        return self._observations()

    def _draw(self, rng: np.random.Generator) -> Situation | None:
        if self._situations is None or callable(self._situations):
            return self._situations(rng) if self._situations else None
        return self._situations[int(rng.integers(len(self._situations)))]

    def orders_of(self, actions: Floats) -> Floats:
        """The orders that a policy's actions stand for, flat."""
        return self.native.orders_of(actions.clip(-1, 1).astype(np.float32).ravel())

    def step(self, mask: Mask, orders: Floats) -> Step:
        rewards, terminated, truncated = self.native.step(mask, orders)
        return self._observations(), rewards, terminated, truncated

    def _observations(self) -> Floats32:
        return self.native.observations().reshape(-1, self.native.shape[0])


def numbers(learners: Sequence[int]) -> list[int]:
    if np.ndim(learners) != 1 or not all(isinstance(each, int | np.integer) for each in learners):
        raise TypeError(f"learners is a list of players' numbers, not {learners!r}")
    return [int(each) for each in learners]


class SoccerVectorEnv(NativeVectorEnv):
    """Many games of `SoccerEnv`, which step on all cores. Each learner of each game has a row.

    An action is six numbers within ±1: a score for each `Order`, of which the highest wins, and
    the target's x and y, with 1 for a metre beyond the goal line and the touch line.
    `info["score"]` has each row's goals and its opponents' after the step, before any reset.

    Args:
        num_games: 1 to 4096.
        players: As for `SoccerEnv`, like `opponent` and all further options.
        render_mode: "human" shows the first game.
        autoreset_mode: `NEXT_STEP`, or `SAME_STEP` with `info["final_obs"]`.
        threads: By default one for each core.
    """

    def __init__(
        self,
        num_games: int = 1,
        players: int | None = None,
        opponent: StrPath | None = "stock",
        *,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        modes: dict[str, Any] = {"render_mode": render_mode, "autoreset_mode": autoreset_mode}
        self._copy = partial(type(self), num_games, players, opponent, **modes, **options)
        self._games = games = Games(num_games, players, opponent, render_mode, **options)
        #: The names of a game's learners, such as "left_9", in the order of its rows.
        self.agents = tuple(games.native.learners)
        self.num_games, rows = num_games, num_games * len(self.agents)
        super().__init__(rows, games.native.shape, render_mode, games.render_fps, autoreset_mode)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._copy, ()

    def _games_of(self, rows: Mask) -> Mask:
        return rows[:: len(self.agents)].copy()

    def _begin_all(self, seed: Seed, options: Info | None) -> Floats32:
        everyone = np.ones(self.num_games, dtype=bool)
        return self._games.reset(everyone, self._seeds(seed, self.num_games), options)

    def _begin_next(self, rows: Mask) -> Floats32:
        return self._games.reset(self._games_of(rows), [None] * self.num_games, None)

    def _play(self, rows: Mask, actions: Floats) -> Step:
        return self._games.step(self._games_of(rows), self._games.orders_of(actions))

    def _info(self) -> Info:
        scores = self._games.native.scores().reshape(-1, 2)
        return {"score": scores, "_score": np.ones(self.num_envs, dtype=bool)}

    def state(self) -> Floats32:
        """A row of `SoccerEnv.state` for each game."""
        return self._games.native.states().reshape(self.num_games, -1)

    def render(self) -> tuple[Pixels, ...] | None:  # type: ignore[override, unused-ignore]
        """With "rgb_array", a picture for each row, of its game's pitch from above."""
        if self.render_mode != "rgb_array":
            return None
        pictures = map(self._games.native.render, range(self.num_games))
        return tuple(picture for picture in pictures for _ in self.agents)

    def close_extras(self, **kwargs: Any) -> None:
        self._games.native.close()
