"""Fails if Rust files or folders import each other in a circle, import what their layer may not,
or import through a crate's root.

A name that a module only re-exports counts as an import of the file that defines it.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

ModulePath = tuple[str, ...]

ROOT = Path(__file__).parent.parent
USE = re.compile(r"^\s*(pub(?:\([^)]*\))? )?use ([^;]+);", re.MULTILINE)
# All that these folders of `src/` may import. `document` and `parameter` read files of numbers.
LAYERS: dict[str, set[str]] = {"soccer": set(), "tactics": {"soccer", "document", "parameter"}}
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")


def expand(tree: str) -> Iterator[ModulePath]:
    """The paths of a `use` tree such as `a::{b, c::d}`."""
    prefixes: list[ModulePath] = [()]
    path: ModulePath = ()
    for token in re.findall(r"\w+|[{},*]", re.sub(r" as \w+", "", tree)) + [","]:
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token not in ",}":
            path += (token,)
            continue
        elif path:
            yield prefixes[-1] + path
        if token == "}":
            prefixes.pop()
        path = ()


def circles(edges: dict[tuple[Path, Path], str]) -> Iterator[str]:
    """Each edge comes with an example of its import."""
    graph: dict[Path, set[Path]] = {}
    for user, used in edges:
        graph.setdefault(user, set()).add(used)
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            examples = "".join(f"\n    {edges[edge]}" for edge in pairwise(circle))
            yield "import circle: " + " -> ".join(map(str, circle)) + examples
            graph[circle[0]].remove(circle[1])


def siblings(user: Path, used: Path) -> tuple[Path, Path]:
    """The two entries of one folder that are or hold these files."""
    depth = next(n for n, (a, b) in enumerate(zip(user.parts, used.parts)) if a != b) + 1
    return Path(*user.parts[:depth]), Path(*used.parts[:depth])


class Crate:
    """The modules under one `src` folder."""

    def __init__(self, source: Path) -> None:
        self.files: dict[ModulePath, Path] = {}
        self.code: dict[ModulePath, str] = {}
        for file in sorted(source.rglob("*.rs")):
            parts = file.relative_to(source).with_suffix("").parts
            module = parts[:-1] if parts[-1] in ("mod", "lib") else parts
            self.files[module] = file.relative_to(ROOT)
            without_tests = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
            self.code[module] = re.sub(r"//.*", "", without_tests)

    def definer(self, user: ModulePath, path: ModulePath) -> ModulePath | None:
        """The module that defines what `user` calls `path`, unless it is in another crate."""
        if path[0] not in ("crate", "super", "self") and user + path[:1] not in self.files:
            return None
        module = user
        for name in path:
            if name in ("crate", "super"):
                module = module[:-1] if name == "super" else ()
            elif module + (name,) in self.files:
                module += (name,)
            elif name != "self":
                return self.follow_reexport(module, name)
        return module

    def follow_reexport(self, module: ModulePath, name: str) -> ModulePath | None:
        for _, tree in USE.findall(self.code[module]):
            for path in expand(tree):
                source = self.definer(module, path[:-1]) if path[-1] == "*" else None
                if source and re.search(rf"pub \w+ {name}\b", self.code[source]):
                    return source
                if path[-1] == name:
                    return self.definer(module, path)
        return module

    def imports(self, module: ModulePath) -> Iterator[ModulePath]:
        """The paths that a module uses itself, as opposed to only re-exporting them."""
        body = USE.sub("", self.code[module])
        for visibility, tree in USE.findall(self.code[module]):
            for path in expand(tree):
                if not visibility or re.search(rf"\b{re.escape(path[-1])}\b", body):
                    yield path
        for text in INLINE_PATH.findall(body):
            yield tuple(text.split("::"))
        for child in re.findall(r"(?<![:\w])(\w+)::(\w+)", body):
            if module + child[:1] in self.files:
                yield child

    def problems(self) -> Iterator[str]:
        # A circle of files is also one of the entries of the folder that holds them all.
        edges: dict[tuple[Path, Path], str] = {}
        for module, file in self.files.items():
            if file.name.endswith("tests.rs"):
                continue
            allowed = LAYERS.get(file.parts[1]) if file.parts[0] == "src" else None
            for path in self.imports(module):
                definer = self.definer(module, path)
                if path[0] == "crate" and path[1:2] not in self.files and definer != ():
                    yield f"{file}: import {path[1]} from the module that defines it"
                if definer is None or definer == module:
                    continue
                example = f"{file} imports {'::'.join(path)}"
                edges.setdefault(siblings(file, self.files[definer]), example)
                if allowed is not None and not allowed.union(module[:1]) & set(definer[:1]):
                    yield f"{example}, which is outside its layer"
        yield from circles(edges)


def main() -> int:
    sources = [ROOT / "src", *ROOT.glob("*/src")]
    problems = [problem for source in sources for problem in Crate(source).problems()]
    print("\n".join(problems) or "No import circles.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
