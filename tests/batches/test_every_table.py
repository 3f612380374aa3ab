"""Random rows of every table are written and read in every way, and compared with flatc."""

import json
import random
import re

import numpy as np
import pytest

import ttflat
from support import flatc, layouts, messages, needs

MODULES = {
    "tt.target": ttflat.common,
    "tt.target.ttnn": ttflat.ttnn,
    "tt.target.metal": ttflat.metal,
}


def leaves(tree, path=""):
    """Yield the path and value of each field in `tree` that can be a column."""
    # A vector of flags may start with the number 0, which stands for no flag.
    if isinstance(tree, list) and tree and (not isinstance(tree[0], int) or "capabilities" in path):
        for index, element in enumerate(tree):
            yield from leaves(element, f"{path}[{index}]")
    elif isinstance(tree, dict) and tree:
        for key, value in tree.items():
            if key.endswith("_type") and isinstance(tree.get(key[:-5]), dict | list):
                continue
            tags = tree.get(f"{key}_type")
            inner = f"{path}.{key}".lstrip(".")
            if isinstance(tags, list):
                for index, (tag, member) in enumerate(zip(tags, value, strict=True)):
                    yield from leaves(member, f"{inner}[{index}].{tag}")
            else:
                is_union = tags and isinstance(value, dict)
                yield from leaves(value, f"{inner}.{tags}" if is_union else inner)
    elif tree is not None and tree != "NONE":
        yield path, tree


def as_columns(trees):
    """Yield separate columns for each tree, since their paths differ. Each has two equal rows."""
    for tree in trees:
        yield {path: [value, value] for path, value in leaves(tree) if path}


def flatc_trees(schema, table, data, folder):
    files = []
    for index, message in enumerate(messages.split(data)):
        files.append(folder / f"{index}.bin")
        files[-1].write_bytes(message)
    flags = ["--json", "--raw-binary", "--strict-json", "--defaults-json", "--size-prefixed"]
    flatc.run(*flags, "--root-type", table.replace(".", "_"), "-o", folder, schema, "--", *files)
    not_finite = re.compile(r"(?<=[ \[])(-?inf|-?nan)(?=,?\n)")
    texts = (file.with_suffix(".json").read_text() for file in files)
    return [json.loads(not_finite.sub(r'"\1"', text).replace('"-nan"', '"nan"')) for text in texts]


def assert_column_is(column, value):
    if isinstance(value, str) and column.dtype.kind == "f":
        assert str(column[0]) == value
    elif isinstance(value, list):
        assert column[0].tolist() == value
    else:
        assert column[0] == value or (column[0], value) == ("", 0)


@pytest.mark.parametrize("index", [0, 74, 152, 262, 351])
def test_flatc_agrees_with_each_way_in_and_out(index, tmp_path):
    pa = needs.module("pyarrow", "arrow")
    filler = layouts.Filler(index, random.Random(index))
    revision = ttflat.revisions()[index]
    schema = layouts.write_schema(tmp_path, index, "ttnn")
    roots = {root["table"]: kind for kind, root in layouts.reference()["roots"].items()}
    for name in [name for name, spec in filler.types.items() if spec["kind"] == "table"]:
        namespace, _, short = name.rpartition(".")
        table = getattr(MODULES[namespace], short)
        trees = [filler.table(name) for _ in range(1 if name in roots else 2)]
        if name in roots:
            schema_id = revision.schema_hash.get(roots[name])
            trees[0] |= (
                {"schema_hash": schema_id} if schema_id else {"ttmlir_git_hash": revision.commit}
            )

        from_dicts = table.dumps_many(trees, revision=revision)
        batch = table.loads_many(from_dicts, revision=revision)
        assert [json.loads(view.to_json()) for view in batch] == trees
        arrow = pa.table(batch)
        arrow.validate(full=True)
        written = [from_dicts, table.dumps_many(batch, revision=revision)]
        written.append(table.dumps_many(arrow, revision=revision))
        expected = trees * len(written)
        if name not in roots:
            # 64 repeats are enough for the rows to be verified by masks and written by templates.
            many = table.loads_many(from_dicts * 64, revision=revision)
            for rows in (many, pa.table(many)):
                again = table.loads_many(table.dumps_many(rows), revision=revision)
                written.append(again[-2:].to_bytes())
                expected += trees

        for row, columns in enumerate(as_columns(trees)):
            readable = {path: rows[0] for path, rows in columns.items() if rows[0] not in ({}, [])}
            read = batch[row : row + 1].columns(*readable)
            for path, value in readable.items():
                assert_column_is(read[path], value)
            if columns:
                # Only in a masked array is NaN a value of an optional field.
                arrays = {path: np.ma.concatenate([array, array]) for path, array in read.items()}
                written.append(table.dumps_many(columns | arrays, revision=revision))
                expected += [trees[row]] * 2

        judged = flatc_trees(schema, name, b"".join(written), tmp_path)
        for ours, theirs in zip(expected, judged, strict=True):
            flatc.assert_same(ours, theirs, name)
