"""A team in Python, its games and its command line."""

import inspect
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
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
    #: Its name on the server. A team file's name wins over it.
    name: str | None = None
    #: For robot types, motions and skill parameters, and for all that `Tactics` play.
    team_file: StrPath | None = None
    #: A folder of motions and policies, such as `export` writes.
    motions: StrPath | None = None
    #: Further files and folders that `bundle` must bring, relative to the script.
    files: Sequence[StrPath] = ()

    def __post_init__(self) -> None:
        if isinstance(self.files, str | os.PathLike):
            raise TypeError(f"`files` is a list of paths: write [{self.files!r}]")
        if self.think is not None:
            _check_think(self.think)


def _check_think(think: object) -> None:
    """Refuses what could be called, but would never give an order."""
    if inspect.isclass(think):
        raise TypeError(f"a team is an object, and not its class: write {think.__name__}()")
    if not callable(think):
        raise TypeError(f"a team is a function of (world, skills) or a rabona.Team, not {think!r}")
    deferring = inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction
    if any(test(each) for test in deferring for each in (think, type(think).__call__)):
        raise TypeError(
            "`think` is called anew in every cycle, so it cannot be a generator or `async`; "
            "keep a player's state in an object with `__call__`"
        )


_loaded_teams: ContextVar[list[Team] | None] = ContextVar("loaded_teams", default=None)


@contextmanager
def loading() -> Iterator[list[Team]]:
    """Within this, `main` only adds its team to the list, and exits."""
    teams: list[Team] = []
    token = _loaded_teams.set(teams)
    try:
        yield teams
    finally:
        _loaded_teams.reset(token)


def as_team(team: Team | Think) -> Team:
    if isinstance(team, Team):
        return team
    _check_think(team)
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
        os.fspath(side) if isinstance(side, str | os.PathLike) else as_team(side)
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

    So `python team.py match --right stock`, `compare ours old.py`, `agent --unum all` and `bundle`
    all work.
    """
    team = Team() if team is None else as_team(team)
    if (teams := _loaded_teams.get()) is not None:
        teams.append(team)
        sys.exit()
    line = [sys.argv[0], *(sys.argv[1:] if arguments is None else arguments)]
    # The commands handle Ctrl-C themselves, and Python's handler would not run until they return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout.flush()
    # Workers and players are this process once more, with an argument added.
    again = [sys.executable, *sys.orig_argv[1:]] if arguments is None else None
    sys.exit(_native.run_command(team, line, sys.executable, again, RayCluster(team, line)))
