"""A small binary that needs no reference files."""

import ttflat


def tensor(global_id, shape=(4, 8), dtype="Float32"):
    memory = {
        "storage_type": "Device",
        "tile_shape": (32, 32),
        "data_type": dtype,
        "memory_config": {},
    }
    return {"global_id": global_id, "desc": {"shape": shape, "layout": {"memory_desc": memory}}}


def operation(table, mlir=None, **fields):
    return {"type_type": table, "type": fields, "debug_info": mlir, "loc_info": f"loc({table})"}


def tree(operations=None, inputs=None, outputs=None, **program):
    if operations is None:
        x, y, c = tensor(1), tensor(2, (4, 24)), tensor(3, (2,), "UInt8")
        operations = [
            operation(
                "RepeatInterleaveOp",
                '%1 = "ttnn.repeat_interleave"(%0)',
                input=x,
                out=y,
                repeats=3,
                dim=1,
            ),
            operation("ConstantOp", input=b"\x01\xff", input_dtype="UInt8", out=c),
            operation("DeallocateOp", **{"in": x}),
        ]
        inputs, outputs = [x], [y]
    chip = {"grid_size": (8, 8), "supported_data_types": ["Float32", "BFloat16"]}
    return {
        "version": (0, 0, 4007),
        "system_desc": {"chip_descs": [chip], "chip_capabilities": ["HostMMIO", 0]},
        "programs": [
            {
                "name": "main",
                "inputs": inputs,
                "outputs": outputs,
                "operations": operations,
                **program,
            }
        ],
    }


def data(*arguments, **keywords):
    return ttflat.dumps(tree(*arguments, **keywords), kind="ttnn")


def binary(*arguments, **keywords):
    return ttflat.loads(data(*arguments, **keywords))
