"""The command line uses only the public Python API, so Python can do all that commands can."""

import ast
import pathlib

import pytest

import ttflat

SOURCES = sorted((pathlib.Path(ttflat.__file__).parent / "_cli").rglob("*.py"))


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def is_private_path(dotted):
    parts = dotted.split(".")
    return parts[0] == "ttflat" and parts[1:2] != ["_cli"] and any(map(is_private, parts))


def private_uses(code):
    """Return the private names that `code` imports, reads as attributes or names in strings."""
    found = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            found += filter(is_private_path, (alias.name for alias in node.names))
        elif isinstance(node, ast.ImportFrom):
            package = ".".join(["ttflat", "_cli"][: 3 - node.level]) if node.level else None
            paths = (".".join(filter(None, (package, node.module, a.name))) for a in node.names)
            found += filter(is_private_path, paths)
        elif isinstance(node, ast.Attribute) and is_private(node.attr):
            if ast.unparse(node.value) != "self":
                found.append(ast.unparse(node))
        elif isinstance(node, ast.Constant) and is_private_path(str(node.value)):
            found.append(node.value)
    return found


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_a_module_uses_no_private_name(path):
    assert private_uses(path.read_text("utf-8")) == []


@pytest.mark.parametrize(
    "code",
    [
        "from ttflat import _core",
        "import ttflat._core",
        "from ttflat._programs.binary import Binary",
        "from .. import _core",
        "ttflat._core.VERSION",
        "binary._native",
        "importlib.import_module('ttflat._core')",
    ],
)
def test_each_way_to_a_private_name_is_found(code):
    assert len(private_uses(code)) == 1
