"""Stores a batch of operations in each format, using only the API of release 5d711cc.

`stored/batches-5d711cc` is what `python -m support.stored_batches FOLDER` wrote under that release.
"""

import pathlib
import pickle
import sys

import ttflat
import ttflat.ttnn as fb

REVISION = ttflat.revision("newest")


def operations():
    program = ttflat.TTNNProgram()
    x = program.input((32, 64), "float32")
    y = program.softmax(program.relu(program.concat([x, x], dim=0)), dim=-1)
    program.deallocate(x)
    program.output(program.quantize(program.matmul(y, y), scale=0.5, zero_point=3))
    return ttflat.save("model.ttnn", program).select(fb.Operation)


if __name__ == "__main__":
    import pyarrow
    import pyarrow.parquet

    folder, batch = pathlib.Path(sys.argv[1]), operations()
    pyarrow.parquet.write_table(pyarrow.table(batch), folder / "operations.parquet")
    stored = {"batch": batch, "view": batch[0], "trees": [op.to_dict() for op in batch]}
    (folder / "operations.pickle").write_bytes(pickle.dumps(stored, 4))
