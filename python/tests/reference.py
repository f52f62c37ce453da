"""Writes docs/python-reference.md from the package's docstrings."""

import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "rabona"
PAGE = Path(__file__).parents[2] / "docs/python-reference.md"
SECTIONS = {
    "_native.pyi": ["World", "Ball", "Player", "Pitch", "Skills", "Kick", "Tactics"],
    "_team.py": ["Team", "play", "main"],
    "_scenario.py": ["Scenario", "ScenarioPlayer", "Foul"],
    "_recordings.py": ["read_game", "Game", "Event", "read_percepts", "Percepts"],
}
ALIASES = {
    "_Point": "complex",
    "_Side": "Literal['left', 'right']",
    "_Intent": "Literal['available', 'on_ball', 'keeping_off']",
    "_native.": "",
    "StrPath": "path",
    "Floats": "array",
    "Mask": "array",
}
HEADER = """\
# Python reference

What a [team in Python](python.md) can ask and order, with its tests and recordings. Lengths are in metres, angles in radians and times in seconds.
A point may be given as a complex number or as a pair of x and y.

This page is generated from the docstrings, by `python python/tests/reference.py`.
"""


def plain(code):
    for alias, meaning in ALIASES.items():
        code = code.replace(alias, meaning)
    return code.replace("'", '"')


def call(function, name=None):
    arguments = ast.unparse(function.args).removeprefix("self").removeprefix(", ")
    return plain(f"{name or function.name}({arguments})")


def members(definition, lines):
    """Each public member's name, usage, type and description."""
    for node in definition.body:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            usage = node.name if node.decorator_list else call(node)
            yield node.name, usage, ast.unparse(node.returns), ast.get_docstring(node) or ""
        elif isinstance(node, ast.AnnAssign):
            first = node.lineno - 1
            while lines[first - 1].lstrip().startswith("#:"):
                first -= 1
            text = " ".join(line.split("#:")[1] for line in lines[first : node.lineno - 1])
            yield node.target.id, node.target.id, ast.unparse(node.annotation), text


def definitions():
    """Each section's definition, with its members if it is a class."""
    for file, names in SECTIONS.items():
        source = (PACKAGE / file).read_text()
        nodes = {getattr(node, "name", None): node for node in ast.parse(source).body}
        for node in (nodes[name] for name in names):
            is_class = isinstance(node, ast.ClassDef)
            yield node, list(members(node, source.splitlines())) if is_class else []


def row(*cells):
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


def page():
    parts = [HEADER]
    for node, rows in definitions():
        parts.append(f"## {node.name}\n")
        for function in [node, *node.body]:
            if isinstance(function, ast.FunctionDef) and function.name in (node.name, "__init__"):
                parts.append(f"`rabona.{call(function, node.name)}`\n")
        parts.append(f"{ast.get_docstring(node)}\n")
        table = [
            row(f"`{usage}`", "" if kind == "None" else f"`{plain(kind)}`", text)
            for _, usage, kind, text in rows
        ]
        if table:
            parts.append(
                "\n".join([row("Member", "Gives", "Meaning"), "|---|---|---|", *table, ""])
            )
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page())
