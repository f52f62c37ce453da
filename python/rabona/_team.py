"""A team in Python, its games and its command line."""

import json
import os
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from rabona import _native
from rabona._arrays import StrPath, check_rules, to_json
from rabona._ray import RayCluster

Think = Callable[[_native.World, _native.Skills], object]


@dataclass(frozen=True)
class Team:
    """The players under one name."""

    #: Gives a player's orders, 50 times a second. Each player gets a deep copy of it, so an object
    #: with `__call__` can keep that player's state. Without it, Rabona's tactics play.
    think: Think | None = None
    name: str | None = None
    #: For robot types, motions and skill parameters.
    team_file: StrPath | None = None
    #: A folder of motions and policies, such as `export` writes.
    motions: StrPath | None = None


def _as_team(team: Team | Think) -> Team:
    if isinstance(team, Team):
        return team
    if not callable(team):
        raise TypeError(f"a team is a function or a rabona.Team, not {team!r}")
    return Team(team, "Python")


def play(
    left: Team | Think | StrPath = "stock",
    right: Team | Think | StrPath = "stock",
    *,
    seconds: float = 600.0,
    robot: str | None = None,
    players: int | None = None,
    seed: int = 0,
    rules: str = "0.7.3",
    server: str | None = None,
    record: StrPath | None = None,
    watch: bool = False,
) -> dict[str, Any]:
    """Plays a game, and returns what `rabona match --json` prints: `result["left"]["goals"]`.

    A side is a `Team`, a `think` function, or whatever `rabona match --left` takes. The other
    arguments are as that command's options. An exception in `think` ends the game, and is raised.
    """
    check_rules(rules, server)
    sides = [
        os.fspath(side) if isinstance(side, str | os.PathLike) else _as_team(side)
        for side in (left, right)
    ]
    options: dict[str, Any] = {"robot": robot, "seconds": seconds, "players": players, "seed": seed}
    options |= {"rules": rules, "server": server, "record": record, "watch": watch}
    result: dict[str, Any] = json.loads(_native.play(sides[0], sides[1], robot, to_json(options)))
    for fault in result["faults"]:
        raise RuntimeError(f"the game does not count: {fault['cause']}{fault.get('output', '')}")
    return result


def main(team: Team | Think | None = None, arguments: Sequence[str] | None = None) -> NoReturn:
    """Runs the `rabona` command line for a team, which it calls `ours`, and exits.

    So `python team.py match --right stock`, `compare ours stock` and `agent --unum 9` all work.
    """
    team = Team() if team is None else _as_team(team)
    line = [sys.argv[0], *(sys.argv[1:] if arguments is None else arguments)]
    # The commands handle Ctrl-C themselves, and Python's handler would not run until they return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout.flush()
    sys.exit(_native.run_command(team, line, sys.executable, RayCluster(team, line)))
