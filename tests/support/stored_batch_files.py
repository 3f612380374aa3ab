"""Stores batches in each form of a batch file, as a pickle of several buffers, and as Arrow data.

`stored/batch-files-1` is what `python -m support.stored_batch_files FOLDER` wrote for format 1.
"""

import json
import pathlib
import pickle
import sys

import ttflat
import ttflat.ttnn as fb

REVISION = ttflat.revision("2025-03-01")
NOTES = b"""
enum Mood: byte { Calm, Glad }
table Note { text: string; mood: Mood = Glad; weight: double = 1.5; marks: [short]; }
root_type Note;
file_identifier "NOTE";
"""


def operations():
    rows = [
        {"type_type": "SoftmaxOp", "type": {"dimension": -1}, "loc_info": "attention"},
        {"type_type": "ConcatOp", "type": {"inputs": [{"global_id": 4}, {"global_id": 5}]}},
    ]
    data = fb.Operation.dumps_many(rows, revision=REVISION)
    return fb.Operation.loads_many(data, revision=REVISION)


def notes():
    note = ttflat.load_schema(NOTES).root
    rows = [{"text": "one", "marks": [7] * 99}, {"text": "two", "mood": "Calm", "weight": 3}]
    return note.loads_many(note.dumps_many(rows))


if __name__ == "__main__":
    folder = pathlib.Path(sys.argv[1])
    system = ttflat.system_desc("n150", "2026-06-01").to_bytes()
    batches = {
        "operations.arrow": (operations(), None),
        "notes-zstd.arrow": (notes(), "zstd"),
        "notes-lz4.arrow": (notes(), "lz4"),
        "systems.arrow": (ttflat.common.SystemDescRoot.loads_many(system), "zstd"),
    }
    rows = {}
    for name, (batch, compression) in batches.items():
        batch.save(folder / name, compression=compression)
        rows[name] = [json.loads(row.to_json()) for row in batch]
    (folder / "rows.json").write_text(json.dumps(rows) + "\n")

    # Only large stretches of rows get buffers of their own, so this pickle is put together here.
    class TwoBuffers:
        def __reduce__(self):
            restore, arguments = operations().__reduce_ex__(5)
            return restore, (*arguments, operations()[:1].to_bytes())

    (folder / "two-buffers.pickle").write_bytes(pickle.dumps(TwoBuffers(), 5))
    (folder / "arrow.pickle").write_bytes(
        pickle.dumps([notes().to_arrow(), notes().table.arrow_schema()], 4)
    )
