"""Runs every example of the README and the docs.

A page's blocks run in order, in one folder and one namespace. A `toml` block that starts with
`# NAME` is written to that file. A `text` block is output, or needs what a test cannot have.
`cargo test` runs the `rust` blocks.
"""

import os
import re
import subprocess
import sys

import pytest

from support import needs

PAGES = [needs.ROOT / "README.md", needs.ROOT / "CHANGELOG.md"]
PAGES += sorted((needs.ROOT / "docs").glob("*.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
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
        if language == "python":
            if "import pyarrow" in code:
                needs.module("pyarrow", "arrow")
            exec(compile(code, page.name, "exec"), namespace)
        elif language == "sh":
            if "schema add" in code:
                needs.program("flatc")
            subprocess.run(["bash", "-euo", "pipefail", "-c", code], check=True)
        elif language == "toml":
            (tmp_path / code.split()[1]).write_text(code, "utf-8")
        else:
            assert language in ("text", "rust")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_main_job_runs(tmp_path):
    output = subprocess.check_output(
        [sys.executable, needs.ROOT / "examples/main_job.py", tmp_path], text=True
    )
    assert "0 findings" in output
    assert "1,000,000 operations of 12 kinds" in output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.ttnn", "weights.tensorbin"]
