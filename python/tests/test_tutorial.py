"""The tutorial, as a user follows it: with the installed package, outside the checkout."""

import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from conftest import ROOT, SERVE

import rabona

#: The last of a repeated option counts, so these shorten the tutorial's games.
SHORTER = {"match": " --seconds 20", "compare": " --seconds 1 --max-games 2"}


def shell_script(text):
    """Writes each listing, and runs each command but those that install or wait for Ctrl-C."""
    lines = ["set -e"]
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language != "sh":
            lines.append(f"cat >{block.split()[1]} <<'END'\n{block}END")
            continue
        for line in block.splitlines():
            if not line.startswith("pip ") and "--watch" not in line:
                is_long = line.startswith("python") and "t1" not in line
                lines.append(line + (SHORTER.get(line.split()[2], "") if is_long else ""))
    return "\n".join(lines).replace("60 --robot t1", "2 --robot t1")


def test_the_tutorial_ends_with_a_bundle_that_needs_nothing_else(tmp_path):
    script = shell_script((ROOT / "docs/python-tutorial.md").read_text())
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["sh", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Warning" not in result.stderr
    for shown in ("2 passed", "Verdict: unclear", "own behaviour, 1 set play"):
        assert shown in result.stdout
    frames = gzip.decompress((tmp_path / "callers/first-match/frames.jsonl.gz").read_bytes())
    minds = [it["mind"] for line in frames.splitlines() for it in json.loads(line)["players"]]
    assert {it["shape"] for mind in minds for it in mind.get("drawings", ())} >= {"circle"}

    bundle = (tmp_path / "callers/Callers").rename(tmp_path / "at the tournament")
    subprocess.run(["rm", "-r", "callers", "before"], cwd=tmp_path, check=True)
    packed = {file.name for file in (bundle / "bin/_internal").iterdir()}
    assert {"calls.ini", "numpy", "libc.so.6"} <= packed and "torch" not in packed
    start = f"env -i RABONA_NUMBERS=9 sh '{bundle}/start.sh' 127.0.0.1 {{agent_port}}"
    game = rabona.play(
        start, "random", players=1, seconds=15, server=SERVE, record=tmp_path / "game"
    )
    assert game["names"][0] == "Callers"
    kick_off = rabona.read_game(tmp_path / "game").ball
    assert kick_off[:, 1].max() > 5, "it plays the team file's kick-off"
