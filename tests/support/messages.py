"""Rows of one table, for the tests of batches."""

import struct

import numpy as np

import ttflat
import ttflat.ttnn as fb

OP = fb.RepeatInterleaveOp
REVISION = ttflat.revision("newest")


def row(index):
    """One row, whose fields and lengths vary with the index."""
    tree = {
        "input": {"global_id": index, "desc": {"shape": [index] * (1 + index % 3)}},
        "out": {"global_id": index + 1, "desc": {"shape": [index + 2, 32]}},
        "repeats": index % 5,
    }
    if index % 2:
        tree["memory_config"] = {"buffer_type": "L1"}
    return tree


def stream(count):
    """Write `count` rows one message at a time, to compare with what a batch writes."""
    return b"".join(OP.dumps(row(index), revision=REVISION) for index in range(count))


def dumps(rows, table=OP, **options):
    return table.dumps_many(rows, revision=REVISION, **options)


def loads(data, table=OP, **options):
    return table.loads_many(data, revision=REVISION, **options)


def dicts(data, table=OP):
    """Read the messages one at a time, to compare with what a batch reads."""
    return [view.to_dict() for view in table.iter_loads(data, revision=REVISION)]


def split(data):
    messages, start = [], 0
    while start < len(data):
        end = start + 4 + struct.unpack_from("<I", data, start)[0]
        messages.append(bytes(data[start:end]))
        start = end
    return messages


def many_columns(count):
    """Columns with nulls, for enough rows that threads are worth starting."""
    ids = np.arange(count)
    return {
        "out.global_id": ids,
        "out.desc.shape": np.stack([ids, ids % 7], axis=1),
        "input.global_id": np.ma.masked_where(ids % 3 == 0, ids),
    }
