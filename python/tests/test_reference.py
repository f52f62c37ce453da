"""The reference page, the types, the native classes and Rust's interface all agree."""

import re

import pytest
import reference
from conftest import ROOT

import rabona

#: Rust's methods that have another name or form in Python.
RENAMED = {
    "World": {
        "unum": "number",
        "game": "play",
        "pose": "position",
        "torso": "rotation",
        "team_mates_in": "team_mates",
        "opponents_in": "opponents",
        "our_goals": "score",
        "their_goals": "score",
    },
    "Skills": {"kick_over": "kick", "repertoire": "motion_seconds"},
}


def test_the_page_is_up_to_date():
    assert reference.PAGE.read_text() == reference.page(), "run python/tests/reference.py"


def test_it_describes_every_member_of_every_class_and_no_other():
    for node, rows in reference.definitions():
        public = getattr(rabona, node.name)
        if rows:
            names = {*vars(public), *getattr(public, "__annotations__", ())}
            assert {row[0] for row in rows} == {name for name in names if name[0] != "_"}
            assert not [name for name, _, _, text in rows if not text], node.name


@pytest.mark.parametrize(
    ("python", "rust"),
    [
        ("World", "World"),
        ("World", "Game"),
        *((it, it) for it in ("Skills", "Ball", "Kick", "Player")),
    ],
)
def test_python_has_all_that_rust_has(python, rust):
    files = [*ROOT.glob("src/*.rs"), *ROOT.glob("src/soccer/*.rs"), *ROOT.glob("src/skills/*.rs")]
    source = "".join(file.read_text() for file in files)
    blocks = re.findall(
        rf"^(?:impl|pub struct) {rust} \{{$(.*?)^\}}", source, re.MULTILINE | re.DOTALL
    )
    names = re.findall(r"^    pub (?:fn )?(\w+)[(:<]", "".join(blocks), re.MULTILINE)
    renamed = RENAMED.get(python, {"unum": "number"})
    assert len(names) >= 5
    assert not [it for it in names if not hasattr(getattr(rabona, python), renamed.get(it, it))]
