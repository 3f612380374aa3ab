"""The first release's package, for the benchmarks that compare with it."""

from __future__ import annotations

import os
import pathlib
import subprocess
import sys
import tempfile

RELEASE = "b3538cd"
ROOT = pathlib.Path(__file__).resolve().parents[1]


def package_folder() -> str:
    """The folder that TTFLAT_BASELINE names, or else one built once from this clone's history."""
    if chosen := os.environ.get("TTFLAT_BASELINE"):
        # Without the package there, Python would import today's, and it would race itself.
        if not any(pathlib.Path(chosen).glob("ttflat/_core*.so")):
            raise FileNotFoundError(f"TTFLAT_BASELINE: {chosen} holds no built ttflat package")
        return os.path.abspath(chosen)
    folder = ROOT / ".tools/first-release"
    if not folder.exists():
        with tempfile.TemporaryDirectory() as source:
            archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
            options = ["--quiet", "--no-deps", "--no-build-isolation", "--target", folder]
            subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return str(folder)
