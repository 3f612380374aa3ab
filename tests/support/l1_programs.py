"""Programs of inputs, views and `empty` tensors that nearly fill the L1 of a Blackhole."""

import ttflat

# The number of cores, and the bytes of L1 in each core, as the runtime reports them for a mock
# Blackhole.
CORES = 120
ROOM = 1_330_048
TILES = ROOM // 2048


def interleaved(share):
    return {"shape": (32 * CORES, 32 * int(TILES * share)), "memory": "l1"}


def sharded(share, core):
    width = 32 * int(TILES * share)
    spec = ttflat.ShardSpec(grid=[(core, 0, core, 0)], shape=(32, width))
    return {"shape": (32, width), "memory": ttflat.MemoryConfig("height_sharded", "l1", spec)}


def narrow_rows(share):
    """Rows of 2 bytes, each of which takes a whole aligned page."""
    return {"shape": (int(CORES * ROOM * share) // 16, 1), "layout": "row_major", "memory": "l1"}


ONE_TILE = {"shape": (32, 32), "memory": "l1"}
FREE_LAST = None

# Maps each case to its steps and to whether the program fits in L1. A step is the arguments of a
# call to `empty`, a function of the program, or `FREE_LAST`, which frees the latest tensor.
CASES = {
    "one_below": ([interleaved(0.98)], True),
    "one_above": ([interleaved(1.02)], False),
    "two_below": ([interleaved(0.49)] * 2, True),
    "two_above": ([interleaved(0.51)] * 2, False),
    "freed_between": ([interleaved(0.9), FREE_LAST, interleaved(0.9)], True),
    "shard_below": ([sharded(0.98, 0)], True),
    "shard_above": ([sharded(1.02, 0)], False),
    "other_cores_below": ([sharded(0.49, 0), sharded(0.49, 1)], True),
    "other_cores_above": ([sharded(0.51, 0), sharded(0.51, 1)], False),
    "rows_below": ([narrow_rows(0.98)], True),
    "rows_above": ([narrow_rows(1.02)], False),
    "small_below": ([ONE_TILE] * int(TILES * 0.98), True),
    "small_above": ([ONE_TILE] * int(TILES * 1.02), False),
}


def _empty(p, share):
    return p.empty(dtype="bfloat16", **interleaved(share))


def _input(p, share):
    """An input in rows, because the runtime holds a tiled one twice while it uploads it."""
    return p.input(dtype="bfloat16", layout="row_major", **interleaved(share))


def _view(p, x):
    return p.reshape(x, (2, x.shape[0] // 2, x.shape[1]))


def _free(p, *tensors, force=False):
    for tensor in tensors:
        p.deallocate(tensor, force=force)


def _pad(p, x):
    """Pads a tensor within its last tiles."""
    out = p.tensor((x.shape[0], x.shape[1] + 4), "bfloat16", memory="l1")
    return p.op(ttflat.ttnn.PadOp, in_=x, padding=[0, 0, 0, 4], use_multicore=True, out=out)


def _unpadded(p):
    rows, columns = interleaved(0.4)["shape"]
    return p.empty((rows, columns - 4), "bfloat16", memory="l1")


def _to_layout_in_dram(p):
    """Declares another memory, which the runtime ignores if the layout stays."""
    x = _empty(p, 0.4)
    p.op(ttflat.ttnn.ToLayoutOp, in_=x, out=p.tensor(x.shape, "bfloat16"))
    p.deallocate(x)


def _relu_into_l1(p):
    x = p.empty(interleaved(0.4)["shape"], "bfloat16")
    config = ttflat.MemoryConfig(buffer_type="l1")
    p.op(ttflat.ttnn.EltwiseUnaryOp, type="Relu", in_=x, memory_config=config)


def _freed_in_call(p):
    function = ttflat.TTNNProgram("function", private=True)
    function.deallocate(function.input(dtype="bfloat16", **interleaved(0.4)))
    function.output(_empty(function, 0.7))
    _load_cached(p, [_empty(p, 0.4)], 0.7, "freeing")
    return function


def _loaded_twice(p):
    function = ttflat.TTNNProgram("function", private=True)
    function.output(_empty(function, 0.7))
    for _ in range(2):
        _load_cached(p, [], 0.7, "twice")
    return function


def _load_cached(p, inputs, share, digest):
    outputs = [p.tensor(dtype="bfloat16", **interleaved(share))]
    names = {"callee_name": "function", "program_idx": 1, "program_hash": digest}
    p.op(ttflat.ttnn.LoadCachedOp, inputs=inputs, outputs=outputs, **names)


# Maps each case to what it does first, and to the share of L1 that then stays in use.
REMAINDERS = {
    "freed_input": (lambda p: _free(p, _input(p, 0.4)), 0.4),
    "forced_input": (lambda p: _free(p, _input(p, 0.4), force=True), 0.4),
    "freed_input_and_view": (lambda p: _free(p, x := _input(p, 0.4), _view(p, x)), 0.4),
    "forced_view_of_input": (lambda p: _free(p, _view(p, _input(p, 0.4)), force=True), 0),
    "view": (lambda p: _view(p, _empty(p, 0.4)), 0.4),
    "freed_view": (lambda p: _free(p, _view(p, _empty(p, 0.4))), 0.4),
    "freed_base": (lambda p: [_view(p, x := _empty(p, 0.4)), _free(p, x)], 0.4),
    "forced_base": (lambda p: [_view(p, x := _empty(p, 0.4)), _free(p, x, force=True)], 0),
    "both_freed": (lambda p: _free(p, x := _empty(p, 0.4), _view(p, x)), 0),
    "same_layout": (lambda p: p.to_layout(_empty(p, 0.4), "tile"), 0.4),
    "same_memory": (lambda p: p.to_device(_empty(p, 0.4), "l1"), 0.4),
    "same_order": (lambda p: p.permute(_empty(p, 0.4), (0, 1)), 0.4),
    "whole_slice": (lambda p: p.slice(x := _empty(p, 0.4), (0, 0), x.shape), 0.4),
    "concat_of_one": (lambda p: p.concat([_empty(p, 0.4)], 0), 0.4),
    "one_repeat": (lambda p: p.repeat_interleave(_empty(p, 0.4), 1, 0), 0.4),
    "pad_in_tiles": (lambda p: _pad(p, _unpadded(p)), 0.4),
    "other_memory_ignored": (_to_layout_in_dram, 0.4),
    "memory_config_of_op": (_relu_into_l1, 0.4),
    "freed_in_call": (_freed_in_call, 0.7),
    "same_type_is_a_copy": (lambda p: p.typecast(_empty(p, 0.2), "bfloat16"), 0.4),
    # This case is last, because its cached result stays in the runtime's process.
    "loaded_twice": (_loaded_twice, 0.7),
}
CASES |= {
    f"{name}_{side}": ([first, interleaved(total - kept)], total < 1)
    for name, (first, kept) in REMAINDERS.items()
    for side, total in (("below", 0.98), ("above", 1.02))
}


def save(folder, name):
    p = ttflat.TTNNProgram("main", strict=False)
    last, programs = None, [p]
    for step in CASES[name][0]:
        if step is FREE_LAST:
            p.deallocate(last)
        elif callable(step):
            made = step(p)
            programs += [made] if isinstance(made, ttflat.TTNNProgram) else []
        else:
            last = p.empty(dtype="bfloat16", **step)
    p.output(p.empty((32, 32), "bfloat16"))
    return ttflat.save(folder / f"{name}.ttnn", programs, system="p150")
