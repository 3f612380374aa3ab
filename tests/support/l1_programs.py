"""Programs of `empty` tensors that come close to filling the L1 of a Blackhole."""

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

# Maps each case to its steps and to whether the program fits in L1. A step is either the arguments
# of a call to `empty`, or `FREE_LAST`, which frees the latest tensor.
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


def save(folder, name):
    p = ttflat.TTNNProgram("main", strict=False)
    last = None
    for step in CASES[name][0]:
        if step is FREE_LAST:
            p.deallocate(last)
        else:
            last = p.empty(dtype="bfloat16", **step)
    p.output(p.empty((32, 32), "bfloat16"))
    return ttflat.save(folder / f"{name}.ttnn", p, system="p150")
