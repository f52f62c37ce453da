"""Packs the running script, its modules and the interpreter, with PyInstaller."""

import glob
import importlib.metadata
import importlib.util
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rabona._arrays import StrPath

#: These import PyTorch, Ray and the like where those are installed, but a team plays without.
_WITH_OPTIONAL_IMPORTS = ("rabona", "gymnasium", "safetensors")
#: Runs before the script. The bundle's C library would crash any other program that it starts.
_RUNTIME_HOOK = """\
import os

os.environ.pop("LD_LIBRARY_PATH", None)
if "LD_LIBRARY_PATH_ORIG" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG")
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
"""


def pack(files: Sequence[StrPath], folder: Path) -> None:
    """Makes `folder`, with the executable `team` and all else in `_internal`."""
    main = sys.modules["__main__"]
    if not Path(getattr(main, "__file__", None) or "").is_file():
        raise ValueError("a bundle is made from a script: run `python team.py bundle`")
    if importlib.util.find_spec("PyInstaller") is None:
        raise ValueError("a bundle needs PyInstaller: run `pip install pyinstaller`")
    script = Path(str(main.__file__)).resolve()
    # Under `python -m`, the script lies in its package.
    package = Path(*(main.__spec__.parent or "").split(".")) if main.__spec__ else Path()
    options = [_data_option(script.parent, package, file) for file in files]
    options += [f"--hidden-import={name}" for name in _own_modules(script.parent)]
    options += [f"--paths={os.path.abspath(path)}" for path in sys.path]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if main.__spec__:
            options.append(f"--hidden-import={main.__spec__.name}")
            script = scratch / "run_module.py"
            line = f"runpy.run_module({main.__spec__.name!r}, run_name='__main__', alter_sys=True)"
            script.write_text(f"import runpy\n{line}\n")
        options += _hook_options(scratch)
        options += [f"--{kind}path={scratch / kind}" for kind in ("work", "spec")]
        options += [f"--distpath={folder.parent}", "--name=team", "--noupx"]
        print("Packing the team with PyInstaller", file=sys.stderr)
        command = [sys.executable, "-m", "PyInstaller", *options, str(script)]
        quiet = os.environ | {"PYI_LOG_LEVEL": "ERROR"}
        if subprocess.run(command, env=quiet, stdout=sys.stderr, check=False).returncode != 0:
            raise ValueError("PyInstaller has failed; see above")
    (folder.parent / "team").rename(folder)


def _data_option(home: Path, package: Path, file: StrPath) -> str:
    """A file or a folder keeps its place beside the script."""
    path = Path(os.path.normpath(home / file))
    if not path.exists():
        raise ValueError(f"the team's `files` name {path}, which does not exist")
    if not path.is_relative_to(home):
        raise ValueError(f"the team's `files` must lie in the script's folder, and {path} does not")
    place = (path if path.is_dir() else path.parent).relative_to(home)
    return f"--add-data={glob.escape(str(path))}:{package / place}"


def _own_modules(home: Path) -> list[str]:
    """The loaded modules beside the script. PyInstaller cannot see those of `importlib`."""
    return [
        name
        for name, module in sys.modules.copy().items()
        if name != "__main__"
        and str(getattr(module, "__file__", "")).startswith(str(home / name.split(".")[0]))
    ]


def _hook_options(scratch: Path) -> list[str]:
    """Keeps out the installed packages that only our own dependencies would bring in."""
    installed = importlib.metadata.packages_distributions()
    unused = sorted(name for name in installed if name not in sys.modules and name.isidentifier())
    for package in _WITH_OPTIONAL_IMPORTS:
        (scratch / f"hook-{package}.py").write_text(f"excludedimports = {unused!r}\n")
    (scratch / "restore_environment.py").write_text(_RUNTIME_HOOK)
    return [
        f"--additional-hooks-dir={scratch}",
        f"--runtime-hook={scratch / 'restore_environment.py'}",
    ]
