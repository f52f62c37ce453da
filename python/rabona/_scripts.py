"""The teams of other scripts, as `compare new.py old.py` names them."""

import copy
import os
import runpy
import sys
import threading
import traceback
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType

from rabona import _native
from rabona._team import Team, Think, loading


class _Modules:
    """While it is entered, `import` finds the modules beside one script, and no other script's.

    Two versions of a team have modules of the same names.
    """

    _lock = threading.RLock()

    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)
        packages = {file.parent.name for file in folder.glob("*/*.py")}
        self._roots = (packages | {file.stem for file in folder.glob("*.py")}) - {"rabona"}
        self._roots -= {"__main__", *sys.stdlib_module_names}
        #: The script's own while it is not entered, and the others' while it is.
        self._aside: dict[str, ModuleType] = {}
        self._names: set[str] = set()
        self._count = 0

    def _swap(self) -> None:
        # Looking through all modules takes longer than a `think`, so it waits for an import.
        if len(sys.modules) + len(self._aside) != self._count:
            self._names |= {name for name in [*sys.modules] if name.split(".")[0] in self._roots}
        present = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._aside)
        self._aside = present
        self._count = len(sys.modules) + len(self._aside)

    def __enter__(self) -> None:
        self._lock.acquire()
        self._swap()
        sys.path.insert(0, self._folder)

    def __exit__(self, *exception: object) -> None:
        sys.path.remove(self._folder)
        self._swap()
        self._lock.release()


class _ScriptsThink:
    """A script's `think`, which may import its modules as late as it likes."""

    def __init__(self, think: Think, modules: _Modules) -> None:
        self._think, self._modules = think, modules

    def __call__(self, world: _native.World, skills: _native.Skills) -> object:
        with self._modules:
            return self._think(world, skills)

    def __deepcopy__(self, memo: dict[int, object]) -> "_ScriptsThink":
        with self._modules:
            return _ScriptsThink(copy.deepcopy(self._think, memo), self._modules)


def load(script: str | Path) -> Team:
    """Runs a script in its own folder, up to its `rabona.main`, and returns that call's team."""
    script = Path(script).resolve()
    return _load(script, script.stat().st_mtime_ns)


@cache
def _load(script: Path, changed_at: int) -> Team:
    modules, arguments, folder = _Modules(script.parent), sys.argv, os.getcwd()
    try:
        sys.argv = [str(script)]
        os.chdir(script.parent)
        with modules, loading() as teams:
            runpy.run_path(str(script), run_name="__main__")
    except SystemExit:
        pass
    except Exception:  # noqa: BLE001 (the script may raise anything, and its traceback is shown)
        raise ValueError(f"it has failed:\n{traceback.format_exc().rstrip()}") from None
    finally:
        sys.argv = arguments
        os.chdir(folder)
    if not teams:
        raise ValueError("it ends without calling rabona.main(team)")
    team = teams[0]
    return replace(
        team,
        think=team.think and _ScriptsThink(team.think, modules),
        team_file=team.team_file and script.parent / team.team_file,
        motions=team.motions and script.parent / team.motions,
    )
