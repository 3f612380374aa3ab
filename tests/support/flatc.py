"""Runs flatc, whose results the tests compare with ours."""

import ctypes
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


def parse(text):
    """Parse flatc's JSON. Its bare inf and nan become the strings that ttflat prints."""
    token = r'"(?:[^"\\]|\\.)*"|(-?inf|-?nan)'
    if re.search(r"[ -](inf|nan)\b,?\n", text):
        text = re.sub(token, lambda m: f'"{m[1].replace("-nan", "nan")}"' if m[1] else m[0], text)
    return json.loads(text)


def to_tree(schema, data, table=None):
    return parse(to_text(schema, data, table))


def text_to_binary(schema, text, table=None):
    return _convert(["--binary", *_root(table), schema], "data.json", text.encode(), [])


def to_binary(schema, tree, table=None):
    return text_to_binary(schema, json.dumps(tree), table)


def _convert_many(arguments, suffix, sources):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        paths = [folder / f"{index}.{suffix}" for index in range(len(sources))]
        for path, source in zip(paths, sources, strict=True):
            path.write_bytes(source)
        run("-o", folder / "out", *arguments, *paths)
        written = sorted((folder / "out").iterdir(), key=lambda path: int(path.stem))
        assert len(written) == len(sources)
        return [path.read_bytes() for path in written]


def to_trees(schema, buffers, *flags):
    """Read many buffers in one run of flatc. They are plain unless `flags` has --size-prefixed."""
    arguments = ["--json", "--raw-binary", "--strict-json", "--defaults-json", *flags, schema, "--"]
    return [parse(text.decode()) for text in _convert_many(arguments, "bin", buffers)]


def to_buffers(schema, texts, *flags):
    """Write a buffer for each JSON text, in one run of flatc. `flags` is as for `to_trees`."""
    return _convert_many(["--binary", *flags, schema], "json", [text.encode() for text in texts])


_VERIFY = """
extern "C" bool verify_%s(const uint8_t *data, size_t size, bool is_prefixed, const char *id) {
    flatbuffers::Verifier verifier(data, size);
    return is_prefixed ? verifier.VerifySizePrefixedBuffer<%s>(id) : verifier.VerifyBuffer<%s>(id);
}
"""


def verifiers(folder, schemas, roots, *flags):
    """Compile flatc's C++ verifiers for the files `schemas` into one library in `folder`.

    Returns a function `(buffer, is_prefixed, identifier)` for each table that `roots` names.
    """
    run("--cpp", "--scoped-enums", "-o", folder, *flags, *schemas)
    source = "".join(f'#include "{schema.stem}_generated.h"\n' for schema in schemas)
    for index, root in enumerate(roots):
        name = "::" + root.replace(".", "::")
        source += _VERIFY % (index, name, name)
    (folder / "verify.cpp").write_text(source)
    headers = pathlib.Path(needs.program("flatc")).resolve().parents[1] / "include"
    options = ["-std=c++17", "-w", "-shared", "-fPIC", "-I", headers, "-o", folder / "verify.so"]
    subprocess.run([needs.program("c++"), *options, folder / "verify.cpp"], check=True)
    library = ctypes.CDLL(str(folder / "verify.so"))

    def verifier(function):
        function.argtypes = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_bool, ctypes.c_char_p
        function.restype = ctypes.c_bool
        return lambda buffer, is_prefixed=False, identifier=None: function(
            buffer, len(buffer), is_prefixed, identifier
        )

    return {root: verifier(library[f"verify_{index}"]) for index, root in enumerate(roots)}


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
