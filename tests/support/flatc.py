"""Runs flatc, whose results the tests compare with ours."""

import json
import math
import pathlib
import re
import subprocess
import tempfile

from support import needs

SCHEMAS = needs.ROOT / "schemas"
ROOT_SCHEMAS = {
    "ttnn": "ttnn/program.fbs",
    "ttm": "metal/program.fbs",
    "ttsys": "common/system.fbs",
}


def run(*arguments):
    done = subprocess.run(
        [needs.program("flatc"), "--no-warnings", *map(str, arguments)],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def _convert(flags, source_name, source, separator):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        (folder / source_name).write_bytes(source)
        run("--size-prefixed", "-o", folder / "out", *flags, *separator, folder / source_name)
        (written,) = (folder / "out").iterdir()
        return written.read_bytes()


def _root(table):
    return ["--root-type", table] if table else []


def to_text(schema, data, table=None, flags=("--strict-json", "--defaults-json")):
    return _convert(
        ["--json", "--raw-binary", *flags, *_root(table), schema], "data.bin", data, ["--"]
    ).decode()


def to_tree(schema, data, table=None):
    """Parse flatc's JSON. Its bare inf and nan become the strings that ttflat prints."""
    token = r'"(?:[^"\\]|\\.)*"|(-?inf|-?nan)'
    text = to_text(schema, data, table)
    if re.search(r"[ -](inf|nan)\b,?\n", text):
        text = re.sub(token, lambda m: f'"{m[1].replace("-nan", "nan")}"' if m[1] else m[0], text)
    return json.loads(text)


def text_to_binary(schema, text, table=None):
    return _convert(["--binary", *_root(table), schema], "data.json", text.encode(), [])


def to_binary(schema, tree, table=None):
    return text_to_binary(schema, json.dumps(tree), table)


def assert_same(ours, theirs, path="root"):
    """Compare two trees and the order of their keys, ignoring the digits that flatc drops."""
    if isinstance(ours, float):
        assert math.isclose(ours, theirs, rel_tol=0, abs_tol=5.01e-7), path
    elif ours == theirs and not isinstance(ours, dict):
        assert type(ours) is type(theirs), path
    elif isinstance(ours, dict):
        assert list(ours) == list(theirs), path
        for key, value in ours.items():
            assert_same(value, theirs[key], f"{path}.{key}")
    else:
        assert isinstance(ours, list), (path, ours, theirs)
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, f"{path}[{index}]")
