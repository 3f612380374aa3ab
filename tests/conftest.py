import json
import subprocess
import sys

import pytest

from support import needs, vendor


@pytest.fixture(scope="session")
def ttnn():
    try:
        return vendor.load()
    except ModuleNotFoundError:
        return needs.missing("ttnn", "the ttnn wheel is not installed")


@pytest.fixture(scope="session")
def oracle():
    """Runs rust/oracle, which has only flatc's generated code."""
    build = [
        needs.program("cargo"),
        "build",
        "--locked",
        "-q",
        "-p",
        "oracle",
        "--message-format=json",
    ]
    lines = subprocess.check_output(build, cwd=needs.ROOT, text=True).splitlines()
    (path,) = filter(None, (json.loads(line).get("executable") for line in lines))
    return lambda *arguments, data=b"": subprocess.check_output([path, *arguments], input=data)


@pytest.fixture
def cli():
    """Runs the command, checks its exit status, and returns the finished process."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "ttflat", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(autouse=True)
def _private_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
