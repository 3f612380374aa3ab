"""Finds the files, programs and packages that some tests need from outside the project.

If one is missing, the test is skipped, or fails if TTFLAT_REQUIRE lists it.
"""

import functools
import importlib
import json
import os
import pathlib
import shutil
import sys

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
SHARED = pathlib.Path(os.environ.get("TTFLAT_SHARED", ROOT.parent / "shared"))

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def missing(what, why):
    """Skip the test because `what` is missing, or fail it if TTFLAT_REQUIRE lists `what`."""
    if what in os.environ.get("TTFLAT_REQUIRE", "").split(","):
        pytest.fail(f"{what} is required: {why}")
    pytest.skip(why)


def shared(name=""):
    if not (SHARED / "corpus").is_dir():
        missing("shared", "the reference files are not in ../shared or TTFLAT_SHARED")
    return SHARED / name


@functools.cache
def manifest(name):
    """Read the manifest of the shared folder `name`.

    This runs while tests are collected, so a missing manifest gives an empty dict and not a skip.
    """
    path = SHARED / name / "manifest.json"
    return json.loads(path.read_text()) if path.exists() else {}


def corpus(wanted):
    """List the corpus files for which `wanted(manifest_entry)` is true, to parametrize a test."""
    return [name for name, entry in manifest("corpus").items() if wanted(entry)] or ["no corpus"]


def corpus_file(name):
    return shared("corpus") / name


def program(name, variable=None):
    found = shutil.which(os.environ.get(variable or name.upper(), name))
    return found or missing(name, f"{name} is not on PATH")


def module(name, group=None):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        return missing(group or name, f"the {name} package is not installed")


@functools.cache
def model_folder():
    """Return the folder of a real checkpoint, distilgpt2, downloading it if necessary."""
    hub = module("huggingface_hub", "model")
    try:
        return pathlib.Path(
            hub.hf_hub_download("distilbert/distilgpt2", "model.safetensors")
        ).parent
    except Exception as error:
        return missing("model", f"distilbert/distilgpt2 cannot be downloaded: {error}")
