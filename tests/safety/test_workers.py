"""What a pool or a cluster sends between processes: methods, vectors, tensors and binaries.

`stored/pickles-of-workers.json` is what this file prints as a script.
"""

import base64
import concurrent.futures
import copy
import functools
import gc
import json
import multiprocessing
import operator
import pickle
import sys
import tracemalloc

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import apart, needs

PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
REVISION = "2026-06-01"
VALUES = np.arange(64 * 96, dtype=np.float32).reshape(64, 96) % 7
TEXT = b"""
enum Size : ubyte { Small, Large = 4 }
enum Care : ubyte (bit_flags) { Cold, Fragile }
struct Spot { x: short; y: short; }
struct Box { sides: [float:3]; corners: [Spot:2]; code: [ubyte:2]; }
table Item { count: uint; note: string; }
table Entry { code: string (key); }
union Target { Item, Spot, Address: string }
table Order {
  numbers: [long]; flags: [bool]; sizes: [Size]; cares: [Care]; words: [string]; boxes: [Box];
  items: [Item]; none: [Item]; entries: [Entry]; targets: [Target]; photo: [ubyte];
}
table Signed { items: [Item]; signature: string (required); }
root_type Order;
file_identifier "ORDR";
"""
BOX = {"sides": [1, 2, 3], "corners": [{"x": 1, "y": 2}, {"x": 3, "y": 4}], "code": [5, 6]}
ORDER = {
    "numbers": [-(2**63), 7],
    "flags": [True, False],
    "sizes": ["Large", "Small"],
    "cares": ["Cold Fragile"],
    "words": ["a", "", "é"],
    "boxes": [BOX],
    "items": [{"count": 2, "note": "b"}, {"count": 1}],
    "none": [],
    "entries": [{"code": "first"}, {"code": "later"}],
    "targets_type": ["Item", "Spot", "Address"],
    "targets": [{"count": 3}, {"x": 1, "y": 2}, "home"],
}


def schema():
    return ttflat.load_schema(TEXT)


def view_of(table, tree):
    return table.loads(table.dumps(tree))


def plain(elements):
    return [(type(it), it.to_dict() if isinstance(it, ttflat.Table) else it) for it in elements]


def program(values=VALUES):
    made = ttflat.TTNNProgram()
    result = made.add(made.input(values.shape), made.constant(values, "bfloat16"))
    made.output(result)
    return ttflat.save(None, made, goldens={result: values})


def methods(table, tree, builder, **revision):
    """For each method, the method and a call of it that gives a plain result."""
    message = table.dumps(tree, **revision)
    stream = table.dumps_many([tree], **revision)
    return {
        "dumps": (functools.partial(table.dumps, **revision), call, tree),
        "from_json": (functools.partial(table.from_json, **revision), call, json.dumps(tree)),
        "dumps_many": (functools.partial(table.dumps_many, **revision), call, [tree]),
        "loads": (functools.partial(table.loads, **revision), call_for_view, message),
        "iter_loads": (functools.partial(table.iter_loads, **revision), call_for_views, stream),
        "loads_many": (functools.partial(table.loads_many, **revision), call_for_views, stream),
        "to_dict": (table.to_dict, call, table.loads(message, **revision)),
        "to_json": (table.to_json, call, table.loads(message, **revision)),
        "create": (table.create, call_to_build, (builder, tree)),
    }


def call(method, argument):
    return method(argument)


def call_for_view(method, argument):
    return method(argument).to_dict()


def call_for_views(method, argument):
    return [view.to_dict() for view in method(argument)]


def call_to_build(method, argument):
    fbb = ttflat.Builder(argument[0])
    return fbb.finish(method(fbb, **argument[1]))


def all_methods():
    catalog = methods(fb.RepeatInterleaveOp, {"repeats": 3}, REVISION, revision=REVISION)
    return [*catalog.values(), *methods(schema()["Item"], {"count": 3}, schema()).values()]


def run_pickled(data, use, argument, expected):
    # The method comes first, so that it cannot rely on a schema that its argument brought.
    method = pickle.loads(data)
    assert use(method, pickle.loads(argument)) == expected


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("name", ["dumps", "loads", "create", "to_dict"])
def test_a_method_is_restored_as_itself(name, protocol):
    for table in (fb.RepeatInterleaveOp, fb.TTNNBinary, schema()["Item"]):
        method = getattr(table, name)
        assert pickle.loads(pickle.dumps(method, protocol)) is method
        assert copy.deepcopy(method) is method


def test_a_spawned_pool_runs_every_method():
    context = multiprocessing.get_context("spawn")
    with concurrent.futures.ProcessPoolExecutor(1, mp_context=context) as pool:
        for method, use, argument in all_methods():
            assert pool.submit(use, method, argument).result() == use(method, argument)


@pytest.mark.parametrize("pickler", ["pickle", "cloudpickle"])
@pytest.mark.parametrize("name", ["dumps", "loads", "create", "dumps_many"])
def test_a_method_brings_its_schema_to_a_new_process(name, pickler):
    dumps = needs.module(pickler, "distributed").dumps
    method, use, argument = methods(schema()["Item"], {"count": 3}, schema())[name]
    apart.run(run_pickled, dumps(method), use, dumps(argument), use(method, argument))


def test_cloudpickle_takes_every_method():
    dumps = needs.module("cloudpickle", "distributed").dumps
    for method, use, argument in all_methods():
        run_pickled(dumps(method), use, dumps(argument), use(method, argument))


def vectors():
    order = view_of(schema().root, ORDER)
    box = order.boxes[0]
    signed = view_of(schema()["Signed"], {"items": ORDER["items"], "signature": "s"})
    root = program().root
    return [
        *(order[name] for name in ORDER),
        *(box.sides, box.corners, box.code, signed.items),
        *(root.programs, root.programs[0].operations, root.programs[0].inputs[0].desc.shape),
    ]


@pytest.mark.parametrize("protocol", [4, 5])
def test_a_vector_is_pickled_and_copied_as_a_list(protocol):
    for vector in vectors():
        assert type(vector) is ttflat.Vector
        for result in (pickle.loads(pickle.dumps(vector, protocol)), copy.deepcopy(vector)):
            assert type(result) is list
            assert plain(result) == plain(vector)
        assert type(copy.copy(vector)) is list
        assert copy.copy(vector) == list(vector)


def receive_vectors(data):
    received = pickle.loads(data)
    assert list(map(plain, received)) == list(map(plain, vectors()))


def test_vectors_bring_their_schema_to_a_new_process():
    apart.run(receive_vectors, pickle.dumps(vectors()))


def test_a_vector_out_of_the_order_of_its_keys_stays_so():
    order = schema().root
    entries = order.loads(order.dumps(ORDER).replace(b"first", b"worst")).entries
    assert [entry.code for entry in pickle.loads(pickle.dumps(entries))] == ["worst", "later"]


def test_the_pickle_of_a_vector_leaves_the_rest_of_its_message_behind():
    large = "x" * 100_000
    order = view_of(schema().root, {**ORDER, "photo": large.encode()})
    signed = view_of(schema()["Signed"], {"items": ORDER["items"], "signature": large})
    for vector in (order.items, order.entries, order.targets, signed.items):
        assert len(pickle.dumps(vector)) < 3000


def test_what_the_tables_of_a_vector_share_is_pickled_once():
    fbb = ttflat.Builder(schema())
    note = fbb.create_string("x" * 100_000)
    items = [schema()["Item"].create(fbb, count=count, note=note) for count in range(100)]
    order = schema().root.loads(fbb.finish(schema().root.create(fbb, items=items)))
    data = pickle.dumps(order.items)
    assert len(data) < 110_000
    assert plain(pickle.loads(data)) == plain(order.items)


@pytest.mark.filterwarnings("ignore:.*outline")
@pytest.mark.parametrize("name", needs.corpus(lambda entry: True))
def test_the_vectors_of_a_real_file_pickle(name):
    opened = ttflat.files.open_any(needs.corpus_file(name))
    if not isinstance(opened, ttflat.Binary) or opened.kind == "ttsys":
        assert pickle.loads(pickle.dumps(opened, 5)).to_bytes() == opened.to_bytes()
    elif opened.exact:
        data = pickle.dumps(opened.root.programs)
        assert len(data) < opened.nbytes + 1000
        assert pickle.loads(data)[-1].to_json() == opened.root.programs[-1].to_json()
    else:
        inputs = opened.root.programs[0].inputs
        with pytest.raises(ttflat.RevisionError, match="no known revision"):
            pickle.dumps(opened.root.programs[0].operations)
        assert [it.global_id for it in copy.copy(inputs)] == [it.global_id for it in inputs]


def tensors():
    sharded = ttflat.pack(
        VALUES[:3, :6], "bfloat16", layout="row_major", mesh=(2, 2), shard_dims=(None, 1)
    )
    return {
        "tiled": ttflat.pack(VALUES, "bfloat8_b"),
        "row-major": ttflat.pack(VALUES, "float32", layout="row_major"),
        "sharded": sharded,
        "one shard": sharded.shards[1],
        "from a file": ttflat.Tensor.from_bytes(sharded.to_bytes()),
        "in a writable buffer": ttflat.pack(VALUES, "bfloat4_b", out=bytearray(1 << 16)),
        "of a type that no file has": ttflat.pack(VALUES, "bfloat2_b"),
    }


def holders():
    binary = program()
    return {
        **tensors(),
        "binary": binary,
        "constant": binary.constants()[0],
        "golden": binary.goldens()[0],
    }


def some_memory(holder):
    return holder.constants()[0].data if isinstance(holder, ttflat.Binary) else holder.data


def contents(holder):
    if isinstance(holder, ttflat.Binary):
        return holder.to_bytes(), holder.revision, holder.root.to_dict(), ttflat.check(holder)
    array = np.asarray(holder)
    described = repr(holder), holder.dtype, holder.shape, getattr(holder, "shard_dims", None)
    return type(holder), described, holder.data.tobytes(), array.dtype, array.tolist()


@pytest.fixture(params=holders())
def holder(request):
    return holders()[request.param]


def out_of_band(value):
    buffers = []
    return pickle.dumps(value, 5, buffer_callback=buffers.append), buffers


def test_every_protocol_and_copy_restores_the_contents(holder):
    pickled = [pickle.loads(pickle.dumps(holder, protocol)) for protocol in PROTOCOLS]
    for restored in (*pickled, copy.copy(holder), copy.deepcopy(holder)):
        assert contents(restored) == contents(holder)
        assert not some_memory(restored).flags.writeable
        assert contents(pickle.loads(pickle.dumps(restored, 5))) == contents(holder)


def test_the_memory_travels_out_of_band_with_no_copy(holder):
    data, (buffer,) = out_of_band(holder)
    assert len(data) < 1500
    assert buffer.raw().readonly
    assert np.shares_memory(np.asarray(buffer), some_memory(holder))
    restored = pickle.loads(data, buffers=[buffer])
    assert np.shares_memory(some_memory(restored), some_memory(holder))
    assert contents(restored) == contents(holder)


@pytest.mark.parametrize("shift", [0, 1, 2, 4, 9])
def test_the_receiver_shares_memory_at_any_address(holder, shift):
    data, (buffer,) = out_of_band(holder)
    arena = np.zeros(buffer.raw().nbytes + shift, np.uint8)
    arena[shift:] = buffer
    restored = pickle.loads(data, buffers=[arena[shift:]])
    assert np.shares_memory(some_memory(restored), arena)
    assert not some_memory(restored).flags.writeable
    assert contents(restored) == contents(holder)


def test_unaligned_memory_is_exported_only_as_a_copy():
    data, (buffer,) = out_of_band(tensors()["row-major"])
    tensor = pickle.loads(data, buffers=[memoryview(b"." + buffer.raw())[1:]])
    assert not tensor.to_numpy().flags.aligned
    np.testing.assert_array_equal(np.from_dlpack(tensor), VALUES)
    with pytest.raises(BufferError, match="not aligned"):
        tensor.__dlpack__(max_version=(1, 0), copy=False)


def test_a_buffer_outlives_its_tensor():
    values = np.ones((1024, 1024), np.float32)
    data, buffers = out_of_band(ttflat.pack(values, "float32"))
    gc.collect()
    other = ttflat.pack(values * 2, "float32")
    np.testing.assert_array_equal(pickle.loads(data, buffers=buffers).to_numpy(), values)
    assert other.to_numpy()[0, 0] == 2


@pytest.mark.parametrize("name", ["sharded", "binary"])
@pytest.mark.parametrize("change", [lambda it: it[:-8], lambda it: it + bytes(8)])
def test_a_buffer_of_another_size_is_refused(name, change):
    data, (buffer,) = out_of_band(holders()[name])
    with pytest.raises(ttflat.FormatError):
        pickle.loads(data, buffers=[change(bytes(buffer))])


def test_a_binary_is_pickled_with_no_copy_in_python():
    binary = program(np.ones((1024, 1024), np.float32))
    tracemalloc.start()
    data, buffers = out_of_band(binary)
    pickle.loads(data, buffers=buffers)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < binary.nbytes / 10


def test_a_constant_that_is_no_array_keeps_its_bytes_and_its_error():
    tree = program().root.to_dict()
    (constant,) = (
        it for it in tree["programs"][0]["operations"] if it["type_type"] == "ConstantOp"
    )
    constant["type"]["input"] = b"short"
    restored = pickle.loads(pickle.dumps(ttflat.loads(ttflat.dumps(tree)).constants()[0]))
    assert restored.data.tobytes() == b"short"
    with pytest.raises(ttflat.FormatError, match="found 5"):
        np.asarray(restored)


def test_the_size_counts_the_data(holder):
    nbytes = holder.nbytes if hasattr(holder, "nbytes") else holder.data.nbytes
    assert nbytes <= sys.getsizeof(holder) < nbytes + 200


def test_a_dask_cluster_moves_and_weighs_everything(cluster):
    with needs.module("distributed").Client(cluster) as client:
        first, second = client.nthreads()
        for holder in holders().values():
            there = client.scatter(holder, workers=[first], hash=False)
            moved = client.submit(operator.getitem, [there], 0, workers=[second], pure=False)
            assert contents(moved.result()) == contents(holder)
            assert client.nbytes(summary=False)[moved.key] == sys.getsizeof(holder)

        item = schema()["Item"]
        messages = client.map(item.dumps, [{"count": count} for count in range(4)])
        counts = client.map(item.to_dict, client.map(item.loads, messages))
        assert [row["count"] for row in client.gather(counts)] == [0, 1, 2, 3]
        get_items = operator.attrgetter("items")
        order = view_of(schema().root, ORDER)
        assert plain(client.submit(get_items, order).result()) == plain(order.items)


def stored_objects():
    small = program(VALUES[:2, :3])
    return {
        "Tensor": tensors()["sharded"],
        "Constant": small.constants()[0],
        "Golden": small.goldens()[0],
        "Vector": view_of(schema().root, ORDER).items,
        "methods": [fb.MatmulOp.dumps, fb.MatmulOp.to_dict, schema()["Item"].create],
    }


def test_stored_pickles_still_load():
    stored = json.loads((needs.ROOT / "tests/stored/pickles-of-workers.json").read_text())
    old = {name: pickle.loads(base64.b64decode(text)) for name, text in stored.items()}
    fresh = stored_objects()
    for name in ("Tensor", "Constant", "Golden"):
        assert contents(old[name]) == contents(fresh[name])
    assert plain(old["Vector"]) == plain(fresh["Vector"])
    assert old["methods"] == fresh["methods"]


if __name__ == "__main__":
    pickles = {name: pickle.dumps(value, 5) for name, value in stored_objects().items()}
    print(
        json.dumps({name: base64.b64encode(it).decode() for name, it in pickles.items()}, indent=1)
    )
