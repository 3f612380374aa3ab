"""No modules import one another in a circle, be they files or whole folders.

An import counts as one of the file that defines the name, whatever re-exports it on the way.
"""

import ast
import graphlib
import re

import pytest

from support import needs

CRATES = sorted(path.parent for path in needs.ROOT.glob("rust/*/Cargo.toml"))
PACKAGE = needs.ROOT / "python/ttflat"


def expand(tree):
    """The paths of a `use` tree: `a::{b, c::d}` gives `a::b` and `a::c::d`."""
    if not (group := re.search(r"((?:\w+::)*)\{([^{}]*)\}", tree)):
        return [path.strip() for path in tree.split(",") if path.strip()]
    inner = ", ".join(group[1] + path for path in expand(group[2]))
    return expand(tree[: group.start()] + inner + tree[group.end() :])


class Crate:
    def __init__(self, folder):
        self.sources = {}
        for path in folder.glob("src/**/*.rs"):
            parts = path.relative_to(folder / "src").with_suffix("").parts
            module = parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts
            code = re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", path.read_text())[0]
            self.sources[module] = re.sub(r"//.*", "", code)

    def absolute(self, module, path):
        """`path` from the root of the crate, or None if it leads to another crate."""
        parts = [part for part in path.split(" as ")[0].split("::") if part != "self"]
        if parts[0] == "crate":
            return tuple(parts[1:])
        if parts[0] != "super" and (*module, parts[0]) not in self.sources:
            return None
        while parts and parts[0] == "super":
            module, parts = module[:-1], parts[1:]
        return (*module, *parts)

    def definer(self, path):
        """The module that defines what an absolute path names."""
        module = path
        while module not in self.sources:
            module = module[:-1]
        name = path[len(module) :][:1]
        for tree in re.findall(r"\buse ([^;]+);", self.sources[module]) if name else ():
            for used in expand(tree):
                if re.split(r"::| as ", used)[-1] == name[0]:
                    target = self.absolute(module, used)
                    return target and (module if target == path else self.definer(target))
        return module

    def imports(self, module):
        code = re.sub(r"\bpub(\(\w+\))? use [^;]+;", "", self.sources[module])
        paths = [path for tree in re.findall(r"\buse ([^;]+);", code) for path in expand(tree)]
        paths += re.findall(r"\b\w+(?:::\w+)+", re.sub(r"\buse [^;]+;", "", code))
        targets = filter(None, (self.absolute(module, path) for path in paths))
        return {self.definer(target) for target in targets} - {None}


def python_imports():
    files = {}
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        files[parts[:-1] if parts[-1] == "__init__" else parts] = path
    graph = {module: set() for module in files}
    for module, path in files.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "ttflat":
                package = tuple(node.module.split(".")[1:])
                for name in (alias.name for alias in node.names if alias.name != "_core"):
                    graph[module].add((*package, name) if (*package, name) in files else package)
            elif isinstance(node, ast.Import) and node.names[0].name == "ttflat":
                graph[module].add(())
    return graph


def find_circle(graph):
    """A circle among files, or else among the folders that lie side by side."""
    folders = {}
    for module, targets in graph.items():
        for target in targets:
            for depth, (own, other) in enumerate(zip(module, target, strict=False), 1):
                if own != other:
                    folders.setdefault(module[:depth], set()).add(target[:depth])
                    break
    files = {module: targets - {module} for module, targets in graph.items()}
    for level in (files, folders):
        try:
            graphlib.TopologicalSorter(level).prepare()
        except graphlib.CycleError as error:
            return " -> ".join("/".join(module) or "root" for module in reversed(error.args[1]))
    return None


@pytest.mark.parametrize("folder", CRATES, ids=lambda folder: folder.name)
def test_a_crate_has_no_circle(folder):
    crate = Crate(folder)
    assert find_circle({module: crate.imports(module) for module in crate.sources}) is None


def test_the_python_package_has_no_circle():
    assert find_circle(python_imports()) is None


def test_a_circle_through_a_reexport_is_found(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/lib.rs").write_text("mod a;\nmod b;\npub use a::{First, Second};\n")
    (tmp_path / "src/a.rs").write_text("use crate::b::Third;\n")
    (tmp_path / "src/b.rs").write_text("use super::{Second};\n")
    crate = Crate(tmp_path)
    circle = find_circle({module: crate.imports(module) for module in crate.sources})
    assert circle in ("a -> b -> a", "b -> a -> b")
