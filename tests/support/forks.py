"""Imitates a fork of tt-mlir: changes a copy of our schema, and has flatc write a file with it."""

import json
import shutil

from support import flatc, samples

HASH = "5eed" * 16


def schema(folder):
    """Copy the schemas, with an operation inserted mid-union and a field mid-table."""
    shutil.copytree(flatc.SCHEMAS, folder, ignore=shutil.ignore_patterns("earlier", "catalog"))
    edits = {
        "ttnn/program.fbs": [
            ("  ConcatOp,\n", "  ConcatOp,\n  FrobnicateOp,\n"),
            (
                "union OpType",
                "table FrobnicateOp { in: TensorRef; gain: float = 2; }\nunion OpType",
            ),
        ],
        "ttnn/shaping.fbs": [("  repeats: uint32;\n", "  stride: uint32;\n  repeats: uint32;\n")],
    }
    for name, pairs in edits.items():
        text = (folder / name).read_text()
        for old, new in pairs:
            assert text.count(old) == 1
            text = text.replace(old, new)
        (folder / name).write_text(text)
    return folder / "ttnn/program.fbs"


def data(root_schema):
    tree = json.loads(samples.binary().root.to_json())
    tree["schema_hash"] = HASH
    operations = tree["programs"][0]["operations"]
    operations[0]["type"]["stride"] = 7
    source = operations[0]["type"]["input"]
    operations.insert(1, samples.operation("FrobnicateOp", '"ttnn.frob"(%0)', **{"in": source}))
    return flatc.to_binary(root_schema, tree)
