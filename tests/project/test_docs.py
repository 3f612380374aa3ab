"""Runs every example of the README and the docs, and builds them as a site.

A page's blocks run in order, in one folder and one namespace. A block whose first line is a
comment with only a file's name is written to that file. A `text` block is output, or needs what a
test cannot have. `cargo test` runs the `rust` blocks.
"""

import inspect
import os
import re
import subprocess
import sys

import pytest

import ttflat
import ttflat.ttrt
from support import needs

PAGES = [needs.ROOT / "README.md", needs.ROOT / "CHANGELOG.md"]
PAGES += sorted((needs.ROOT / "docs").rglob("*.md"))
# The reference says how to find the classes of tables, and does not list them.
GENERATED_MODULES = (ttflat.common, ttflat.metal, ttflat.ttnn)
# Maps each package that an example may lack to its name in TTFLAT_REQUIRE.
OPTIONAL_PACKAGES = {name: name for name in ("distributed", "duckdb", "pandas", "torch")} | {
    "pyarrow": "arrow"
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, request):
    (tmp_path / ".bin").mkdir()
    for name, flags in (("python", ""), ("ttflat", "-m ttflat")):
        command = tmp_path / ".bin" / name
        command.write_text(f'#!/bin/sh\nexec "{sys.executable}" {flags} "$@"\n')
        command.chmod(0o755)
    monkeypatch.setenv("PATH", str(command.parent), prepend=os.pathsep)
    monkeypatch.setenv("CHECKOUT", str(needs.ROOT))
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, code in re.findall(
        r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S
    ):
        imported = set(re.findall(r"^import (\w+)", code, re.M))
        if "ttnn" in imported:
            # This sets the environment for a mock card, which commands inherit.
            request.getfixturevalue("ttnn")
        for package in imported & OPTIONAL_PACKAGES.keys():
            needs.module(package, OPTIONAL_PACKAGES[package])
        if named := re.match(r"(?:#|//) ([\w-]+\.(?:toml|fbs|py))\n", code):
            (tmp_path / named[1]).write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        elif language == "sh":
            subprocess.run(["bash", "-euo", "pipefail", "-c", code], check=True)
        else:
            assert language in ("text", "rust")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def public_objects(module):
    """The public names of `module` and of its public modules, with their objects."""
    for name in module.__all__:
        value = getattr(module, name)
        if not inspect.ismodule(value):
            yield f"{module.__name__}.{name}", value
        elif value is ttflat.ttrt.binary:
            # The reference has these names once, under `ttflat.ttrt`.
            assert set(value.__all__) <= set(module.__all__)
        elif value not in GENERATED_MODULES:
            yield from public_objects(value)


def public_api():
    """Every public object by its name, and the members that each class itself defines."""
    objects = dict(public_objects(ttflat)) | dict(public_objects(ttflat.ttrt))
    for name, value in list(objects.items()):
        if inspect.isclass(value):
            # The fields of a dataclass are in its signature.
            own = vars(value).keys() - getattr(value, "__dataclass_fields__", {}).keys()
            members = (member for member in own if not member.startswith("_"))
            objects |= {f"{name}.{member}": vars(value)[member] for member in members}
    return objects


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The built site. A broken link or anchor, or a page that is not in the navigation, fails."""
    needs.module("mkdocstrings", "docs")
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", folder]
    subprocess.run(command, cwd=needs.ROOT, check=True)
    return folder


@pytest.fixture(scope="module")
def reference(site):
    """The HTML of each entry of the API reference, by the name of its object."""
    html = "".join(page.read_text("utf-8") for page in (site / "reference").glob("*.html"))
    return dict(re.findall(r'<h\d id="(ttflat\.[\w.]+)"(.*?)(?=<h\d |</article>)', html, re.S))


def test_the_reference_has_every_public_name(reference):
    assert sorted(public_api().keys() - reference.keys()) == []


def test_the_reference_describes_every_class_function_and_property(reference):
    def needs_docstring(value):
        is_property = isinstance(value, property) or inspect.isgetsetdescriptor(value)
        return is_property or inspect.isclass(value) or inspect.isroutine(value)

    names = [name for name, value in public_api().items() if needs_docstring(value)]
    assert [name for name in names if "<p>" not in reference.get(name, "")] == []


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        ("pack", "shard_dims"),
        ("PackedFile", "relative_rms"),  # a dataclass
        ("Batch.columns", "fill"),  # native
        ("Decoder", "verify"),  # a native constructor
        ("Table.dumps_many", "threads"),  # overloaded in a stub
        ("TTNNProgram.add", "Operand"),  # made by a function
    ],
)
def test_the_reference_shows_signatures(reference, name, argument):
    signature = re.search(r'class="doc-signature.*?</pre>', reference[f"ttflat.{name}"], re.S)
    assert argument in signature[0]


def test_the_site_loads_nothing_from_other_hosts(site):
    loaded = re.compile(r'<(?:link|script|img)\b[^>]*\b(?:href|src)="(?:https?:)?//[^"]*')
    pages = [page.read_text("utf-8") for page in site.rglob("*.html")]
    assert len(pages) > len(PAGES)
    assert [found for page in pages for found in loaded.findall(page)] == []


def test_the_main_job_runs(tmp_path):
    output = subprocess.check_output(
        [sys.executable, needs.ROOT / "examples/main_job.py", tmp_path], text=True
    )
    assert "0 findings" in output
    assert "1,000,000 operations of 12 kinds" in output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.ttnn", "weights.tensorbin"]
