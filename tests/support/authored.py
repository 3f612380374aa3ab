"""Test programs built with `TTNNProgram`: one for each method, a transformer block, random ones."""

import math
import random
import re

import numpy as np

import ttflat
import ttflat.ttnn as fb

METHODS = vars(ttflat.TTNNProgram)
UNARY = [name for name, method in METHODS.items() if "of each element" in (method.__doc__ or "")]
BINARY = [name for name, method in METHODS.items() if "Shapes broadcast" in (method.__doc__ or "")]
# Rewording those docstrings must not drop methods from the tests unnoticed.
assert len(UNARY) >= 33
assert len(BINARY) >= 23
TILE = (32, 32)
PRECISE = {"math_fidelity": "HiFi4", "fp32_dest_acc_en": True}


def program_of(build, strict=True):
    """Return a program `p` whose output is `build(p)`. A block float is cast to bfloat16 first."""
    p = ttflat.TTNNProgram(strict=strict)
    result = build(p)
    p.output(p.typecast(result, "bfloat16") if result.dtype.endswith("_b") else result)
    return p


def bf16(p, shape=TILE, **options):
    return p.input(shape, "bfloat16", **options)


def _elementwise(name, count):
    dtype = "int32" if re.search("bitwise|shift", name) else "bfloat16"
    return lambda p: getattr(p, name)(*[p.input(TILE, dtype) for _ in range(count)])


def _freed(p):
    x = bf16(p)
    y = p.relu(x)
    p.deallocate(x)
    return y


# Maps the name of each `TTNNProgram` method to a function that uses the method on a program.
BY_METHOD = {
    **{name: _elementwise(name, 1) for name in UNARY},
    **{name: _elementwise(name, 2) for name in BINARY},
    **{
        name: lambda p, name=name: getattr(p, name)(bf16(p), 1)
        for name in ("sum", "mean", "max", "min")
    },
    "clamp": lambda p: p.clamp(bf16(p), -1, 1),
    "concat": lambda p: p.concat([bf16(p), bf16(p)], 0),
    "constant": lambda p: p.constant(np.ones(TILE, "f4"), "bfloat16"),
    "deallocate": _freed,
    "dequantize": lambda p: p.dequantize(p.input(TILE, "int32"), 0.5),
    "embedding": lambda p: p.embedding(p.input((2, 8), "int32"), bf16(p)),
    "empty": lambda p: p.empty(TILE),
    "from_device": lambda p: p.to_device(p.from_device(bf16(p))),
    "full": lambda p: p.full(TILE, 0xFFFFFFFE, "uint32"),
    "input": bf16,
    "layer_norm": lambda p: p.layer_norm(bf16(p), bf16(p, (32,)), bf16(p, (32,))),
    "leaky_relu": lambda p: p.leaky_relu(bf16(p)),
    "linear": lambda p: p.linear(bf16(p), bf16(p), bf16(p, (32,))),
    "matmul": lambda p: p.matmul(bf16(p), bf16(p)),
    "op": lambda p: p.op(fb.CumSumOp, in_=bf16(p), dim=0),
    "output": bf16,
    "permute": lambda p: p.permute(bf16(p), (1, 0)),
    "quantize": lambda p: p.quantize(p.input(TILE), 0.5),
    "repeat_interleave": lambda p: p.repeat_interleave(bf16(p), 2, 0),
    "requantize": lambda p: p.requantize(p.input(TILE, "int32"), 0.5, 0, 0.25, 1),
    "reshape": lambda p: p.reshape(bf16(p), (1, -1, 32)),
    "rms_norm": lambda p: p.rms_norm(bf16(p), bf16(p, (32,))),
    "slice": lambda p: p.slice(bf16(p, (64, 32)), (32, 0), (64, 32)),
    "softmax": lambda p: p.softmax(bf16(p), -1),
    "tensor": lambda p: p.op(fb.NamedFullOp, type="Ones", shape=TILE, out=p.tensor(TILE)),
    "to_device": lambda p: p.to_device(bf16(p), "l1"),
    "to_layout": lambda p: p.to_layout(bf16(p), "row_major"),
    "transpose": lambda p: p.transpose(bf16(p), 0, 1),
    "typecast": lambda p: p.typecast(bf16(p), "float32"),
    "where": lambda p: p.where(bf16(p), bf16(p), bf16(p)),
}


def _product(a, b):
    return lambda p: p.matmul(bf16(p, a), bf16(p, b))


# Calls that the runtime accepts only if `TTNNProgram` inserts extra operations, such as casts.
NEED_HELP = {
    "matrix_times_batch": _product((32, 32), (2, 32, 32)),
    "vector_times_batch": _product((32,), (2, 32, 32)),
    "batches_of_two_ranks": _product((2, 2, 32, 32), (2, 32, 32)),
    "crossed_batches": _product((2, 1, 32, 32), (1, 3, 32, 32)),
    "integer_divide": lambda p: p.divide(p.input(TILE, "int32"), p.input(TILE, "int32")),
    "where_of_integers": lambda p: p.where(p.input(TILE, "int32"), bf16(p), 0.0),
    "uint8_add": lambda p: p.add(p.input(TILE, "uint8"), 1),
    "int32_sign": lambda p: p.sign(p.input(TILE, "int32")),
    "uint32_sign": lambda p: p.sign(p.input(TILE, "uint32")),
    "mixed_integers": lambda p: p.add(p.input(TILE, "uint8"), p.input(TILE, "int32")),
    "uint32_neg": lambda p: p.neg(p.input(TILE, "uint32")),
    "row_major_add": lambda p: p.add(bf16(p, layout="row_major"), bf16(p)),
}


SHARDS = ttflat.MemoryConfig("height_sharded", "l1", ttflat.ShardSpec((0, 0, 0, 0), TILE))

# Calls that ask for another type or memory of their result.
WITH_OPTIONS = {
    "add_to_shards": lambda p: p.add(bf16(p), bf16(p), dtype="float32", memory=SHARDS),
    "relu_from_shards": lambda p: p.relu(p.relu(bf16(p), memory=SHARDS), memory="dram"),
    "maximum_as_float32": lambda p: p.maximum(bf16(p), bf16(p), dtype="float32", memory="l1"),
    "matmul_as_bfloat8": lambda p: p.relu(
        p.typecast(
            p.matmul(bf16(p), bf16(p), dtype="bfloat8_b", memory="l1"), "bfloat16", memory="dram"
        )
    ),
    "sum_in_l1": lambda p: p.sum(bf16(p), 1, memory="l1"),
    "softmax_to_shards": lambda p: p.softmax(bf16(p), 1, memory=SHARDS),
    "reshape_to_l1": lambda p: p.reshape(bf16(p), (1, 32, 32), memory="l1"),
    "tiles_of_float32": lambda p: p.to_layout(
        bf16(p, layout="row_major"), "tile", dtype="float32", memory="l1"
    ),
}


def transformer_block(p, tokens=32, width=64, heads=2):
    """Attention and an MLP, each behind an RMS norm and with a residual."""
    x = bf16(p, (1, tokens, width))

    def dense(x, outputs):
        return p.matmul(x, bf16(p, (x.shape[-1], outputs)), compute_config=PRECISE)

    def split_heads(x):
        return p.permute(p.reshape(x, (1, tokens, heads, -1)), (0, 2, 1, 3))

    qkv = dense(p.rms_norm(x, bf16(p, (width,)), epsilon=1e-5), 3 * width)
    q, k, v = (
        split_heads(p.slice(qkv, (0, 0, start), (1, tokens, start + width)))
        for start in range(0, 3 * width, width)
    )
    scores = p.multiply(p.matmul(q, k, transpose_b=True), (width // heads) ** -0.5)
    mixed = p.matmul(p.softmax(scores, -1, numeric_stable=True), v)
    x = p.add(x, dense(p.reshape(p.permute(mixed, (0, 2, 1, 3)), x.shape), width))
    hidden = p.gelu(dense(p.rms_norm(x, bf16(p, (width,)), epsilon=1e-5), width))
    return p.add(x, dense(hidden, width))


TYPES = ["bfloat16"] * 3 + ["float32", "float32", "int32", "uint32", "uint16", "uint8"]
SHAPES = [(32, 32), (32, 32), (2, 32, 32), (32,), (5, 7), (2, 1, 32, 32), (1, 32)]


def _random_call(rng, p, x):
    """Apply a random operation to `x`. The operation may be invalid, and then raises."""
    rank = len(x.shape)

    def other(shape=x.shape):
        dtype = x.dtype if rng.random() < 0.6 and not x.dtype.endswith("_b") else rng.choice(TYPES)
        return p.input(shape, dtype, layout=rng.choice(["tile", "tile", "row_major"]))

    def cut():
        begins = [rng.randrange(length) for length in x.shape]
        return p.slice(x, begins, x.shape, [rng.choice([1, 1, 2]) for _ in x.shape])

    dim = rng.randrange(-rank, rank) if rank else 0
    calls = [
        lambda: getattr(p, rng.choice(["abs", "neg", "sign", "relu", "exp", "logical_not"]))(x),
        lambda: getattr(p, rng.choice(BINARY))(x, rng.choice([other, lambda: 2])()),
        lambda: p.add(x, other(x.shape[-1:])),
        lambda: p.where(other(), x, rng.choice([other, lambda: 1])()),
        lambda: p.clamp(x, 1, 5),
        lambda: p.matmul(x, other((*rng.choice([(), (2,), (1, 2)]), *x.shape[-1:], 32))),
        lambda: p.softmax(x, dim),
        lambda: p.rms_norm(x, other(x.shape[-1:])),
        lambda: getattr(p, rng.choice(["sum", "mean", "max", "min"]))(x, dim, rng.random() < 0.5),
        lambda: p.reshape(x, rng.choice([(-1,), (1, *x.shape), x.shape[::-1]])),
        lambda: p.permute(x, rng.sample(range(rank), rank)),
        lambda: p.concat([x, other()], dim),
        cut,
        lambda: p.repeat_interleave(x, 2, dim),
        lambda: p.typecast(x, rng.choice([*TYPES, "bfloat8_b", "bfloat4_b"])),
        lambda: p.to_layout(x, rng.choice(["tile", "row_major"])),
        lambda: p.to_device(x, rng.choice(["l1", "dram"])),
        lambda: p.quantize(x, 0.5, 1, rng.choice([None, dim]), rng.choice(["int32", "uint8"])),
        lambda: p.dequantize(x, 0.5, 1, rng.choice([None, dim]), rng.choice(["f32", "bf16"])),
    ]
    return rng.choice(calls)()


def random_program(seed, calls=3, strict=True):
    """Return a program of chained random calls, and whether any call raised "cannot run"."""
    refusals = []
    rng = random.Random(seed)

    def build(p):
        layout = rng.choice(["tile", "tile", "row_major"])
        x = p.input(rng.choice(SHAPES), rng.choice(TYPES), layout=layout)
        done = 0
        while done < calls:
            try:
                x = _random_call(rng, p, x)
                done += 1
            except ValueError as error:
                refusals.append("cannot run" in str(error))
        return x

    return program_of(build, strict), any(refusals)


def _other_value(rng, value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice([value + 1, abs(value - 1), 9])
    if isinstance(value, list) and value and isinstance(value[0], int):
        return rng.choice([None, value[1:], value[::-1], [value[0] + 1, *value[1:]]])
    return None


def mutated(binary, seed):
    """Copy `binary`, changing or removing one field of a random operation or of its result."""
    rng = random.Random(seed)
    body = rng.choice([op.type for op in binary.root.programs[0].operations])
    if "out" in body and "desc" in body.out and rng.random() < 0.4:
        desc = body.out.desc
        edits = [
            {desc: {"shape": [math.prod(desc.shape), 2]}},
            {desc.layout.memory_desc: {"data_type": rng.choice(["Int32", "Float32", "UInt8"])}},
            {desc.layout.memory_desc: {"tile_shape": rng.choice([(1, 1), (32, 32), (16, 32)])}},
        ]
        return binary.replace(rng.choice(edits))
    fields = {name: value for name, value in body.to_dict().items() if not name.endswith("_type")}
    name = rng.choice(sorted(fields))
    return binary.replace({body: {name: _other_value(rng, fields[name])}})
