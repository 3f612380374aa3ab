"""Each feature of the schema language by example, on each way to write a table."""

import collections.abc
import io
import json
import pathlib
import pickle
import struct
import sys

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import apart, needs

FRAMINGS = ["plain", "size_prefixed", "u32le", "u32be"]
SIZED = {"framing": "size_prefixed"}


def root(text):
    return ttflat.load_schema(f"{text} root_type T;".encode()).root


def created(table, tree, lax):
    fbb = ttflat.Builder()
    return fbb.finish(table.create(fbb, **tree), **SIZED)


def last(table, rows):
    return table.loads_many(table.dumps_many(rows), verify=False)[-1:].to_bytes()


def batch_of(table, rows):
    return table.loads_many(table.dumps_many(rows))


# Each way returns one size-prefixed message. `lax` is the same table without the attribute under
# test, from which a way may take a view or Arrow data. Many rows make the shortcuts run.
WAYS = {
    "dict": lambda table, tree, lax: table.dumps(tree, **SIZED),
    "json": lambda table, tree, lax: table.from_json(json.dumps(tree), **SIZED),
    "builder": created,
    "rows": lambda table, tree, lax: last(table, [tree] * 300),
    "view": lambda table, tree, lax: table.dumps(lax.loads(lax.dumps(tree)), **SIZED),
    "views": lambda table, tree, lax: last(table, list(batch_of(lax, [tree] * 300))),
    "batch": lambda table, tree, lax: last(table, batch_of(lax, [tree] * 300)),
    "fields of a view": lambda table, tree, lax: table.dumps(
        {name: lax.loads(lax.dumps(tree))[name] for name in tree}, **SIZED
    ),
    "columns": lambda table, tree, lax: last(table, {k: [v] * 300 for k, v in tree.items()}),
    "arrow": lambda table, tree, lax: last(table, batch_of(lax, [tree] * 300).to_arrow()),
}


@pytest.fixture(params=WAYS)
def write(request):
    return WAYS[request.param]


def offset_in(buffer, array):
    return np.asarray(array).ctypes.data - np.frombuffer(buffer, np.uint8).ctypes.data


REQUIRED = """
struct P { x: int; } table I { n: int; } union U { I }
table T { id: int; s: string @; t: I @; p: P @; v: [int] @; u: U @; us: [U] @; }
"""
WHOLE = {"id": 1, "s": "", "t": {"n": 0}, "p": {"x": 0}, "v": [], "u_type": "I", "u": {"n": 0}}
WHOLE |= {"us_type": [], "us": []}
Strict, Lax = (root(REQUIRED.replace("@", attribute)) for attribute in ("(required)", ""))


def without(name):
    return {key: value for key, value in WHOLE.items() if key not in (name, f"{name}_type")}


def test_a_required_field_may_be_empty(write):
    assert Strict.loads(write(Strict, WHOLE, Lax), **SIZED).to_dict() == WHOLE


@pytest.mark.parametrize("name", ["s", "t", "p", "v", "u", "us"])
def test_a_required_field_must_be_written(write, name):
    with pytest.raises(ValueError, match=rf"T\.{name}: this field is required"):
        write(Strict, without(name), Lax)


@pytest.mark.parametrize("name", ["s", "t", "p", "v", "u", "us"])
def test_a_required_field_is_verified(name):
    data = Lax.dumps(without(name))
    with pytest.raises(ttflat.FormatError, match=rf"T\.{name}: expected this required field"):
        Strict.loads(data)
    assert Strict.loads(data, verify=False)[name] is None
    with pytest.raises(ttflat.FormatError, match=rf"messages\[300\]\.T\.{name}: .* required"):
        Strict.loads_many(Lax.dumps_many([WHOLE] * 300 + [without(name)]))


def test_one_null_among_many_rows_of_a_required_column_is_refused():
    table = root("table T { s: string (required); }")
    with pytest.raises(ValueError, match=r"rows\[299\]\.T\.s: this field is required"):
        table.dumps_many({"s": ["a"] * 299 + [None]})


@pytest.mark.parametrize(
    ("declaration", "keys"),
    [
        ("table K { n: int; k: string @; }", ["", "B", "a", "ab", "é"]),
        ("table K { n: int; k: short = 5 @; }", [-300, -1, 0, 5, 256]),
        ("table K { n: int; k: ulong @; }", [0, 1, 1 << 32, 1 << 63, (1 << 64) - 1]),
        ("table K { n: int; k: float @; }", [-2.5, -1.0, 0.0, 0.5, 3.0]),
        ("enum E: byte { Z = -1, Y, X, W, V } table K { n: int; k: E @; }", list("ZYXWV")),
        ("struct K { n: byte; k: long @; }", [-300, -1, 0, 5, 256]),
    ],
)
def test_a_vector_is_sorted_by_its_key(write, declaration, keys):
    text = declaration + "table T { items: [K]; }"
    table, lax = root(text.replace("@", "(key)")), root(text.replace("@", ""))
    items = [{"n": n, "k": key} for n, key in enumerate(keys)]
    data = write(table, {"items": [items[n] for n in (3, 0, 4, 2, 1)]}, lax)
    assert table.loads(data, **SIZED).to_dict() == {"items": items}


def test_offsets_are_sorted_and_each_row_has_its_own_order():
    text = "table K { k: int @; } table T { items: [K]; } root_type T;"
    schema, lax = ttflat.load_schema(text.replace("@", "(key)").encode()), text.replace("@", "")
    table, fbb = schema.root, ttflat.Builder()
    items = fbb.create_vector([schema["K"].create(fbb, k=k) for k in (2, 3, 1)])
    assert [it.k for it in table.loads(fbb.finish(table.create(fbb, items=items))).items] == [
        1,
        2,
        3,
    ]
    keys = np.random.default_rng(0).permutation(900).reshape(300, 3) + 1
    rows = [{"items": [{"k": k} for k in row]} for row in keys]
    unsorted = batch_of(ttflat.load_schema(lax.encode()).root, rows)
    for source in (unsorted, list(unsorted), unsorted.to_arrow()):
        assert [[it.k for it in row.items] for row in batch_of(table, source)] == np.sort(
            keys
        ).tolist()


@pytest.mark.parametrize("padding", range(0, 32, 7))
def test_force_align_aligns_vectors_and_structs(write, padding):
    text = "struct S (force_align: 16) { a: [ubyte:3]; } table T { s: S; v: [ubyte] @; t: string; }"
    table, lax = root(text.replace("@", "(force_align: 32)")), root(text.replace("@", ""))
    data = write(table, {"s": {"a": [1, 2, 3]}, "v": [4, 5], "t": "x" * padding}, lax)
    view = table.loads(data, **SIZED)
    assert (offset_in(data, view.s.a) % 16, offset_in(data, view.v) % 32) == (0, 0)
    assert (list(view.s.a), list(view.v)) == ([1, 2, 3], [4, 5])


def test_equal_vectors_are_shared_only_if_the_alignment_allows():
    table = root("table T { a: [ubyte]; b: [ubyte] (force_align: 32); c: [ubyte]; }")
    for size in [*range(1, 33), 40_001]:
        data = table.dumps(dict.fromkeys("abc", b"x" * size))
        assert offset_in(data, table.loads(data).b) % 32 == 0


@pytest.mark.parametrize("way", ["dict", "json", "builder", "rows", "columns"])
@pytest.mark.parametrize("length", [0, 2, 4])
def test_an_array_must_have_its_length(way, length):
    table = root("struct S { a: [int:3]; } table T { s: S; }")
    with pytest.raises(ValueError, match=rf"T\.s\.a: expected a list of 3 values, found {length}"):
        WAYS[way](table, {"s": {"a": [1] * length}}, None)


NESTED = "table I { n: long; s: string (required); } table T { t: string; i: [ubyte] @; }"
Outer = root(NESTED.replace("@", '(nested_flatbuffer: "I")'))
Raw, Inner = root(NESTED.replace("@", "")), root("table T { n: long; s: string; }")


def test_a_nested_buffer_is_a_whole_aligned_buffer(write):
    tree = {"t": "x", "i": {"n": 7, "s": "inner"}}
    data = write(Outer, tree, Outer)
    assert Outer.loads(data, **SIZED).to_dict() == tree
    nested = Raw.loads(data, **SIZED).i
    assert (Inner.loads(bytes(nested)).to_dict(), offset_in(data, nested) % 8) == (tree["i"], 0)


def test_a_nested_buffer_is_verified_when_it_is_written_and_read():
    good = Inner.dumps({"n": 7, "s": "inner"})
    assert Outer.loads(Outer.dumps({"i": np.frombuffer(good, np.uint8)})).i.s == "inner"
    for bad in (good[:-8], b"\xff" * 4 + good[4:], good[:3], Inner.dumps({"n": 7})):
        with pytest.raises(ttflat.FormatError, match=r"T\.i"):
            Outer.dumps({"i": bad})
        # The string after the nested buffer must not stand in for the bytes that are missing.
        with pytest.raises(ttflat.FormatError, match=r"T\.i"):
            Outer.loads(Raw.dumps({"t": "x" * 99, "i": bad}))
    rows = [{"i": good}] * 300 + [{"i": b"\xff" * 4 + good[4:]}]
    with pytest.raises(ttflat.FormatError, match=r"messages\[300\]\.T\.i"):
        Outer.loads_many(Raw.dumps_many(rows))


@pytest.mark.parametrize("values", [(None, None, None), (0, False, "A"), (-1, True, "B")])
def test_an_optional_scalar_tells_zero_from_absent(write, values):
    table = root("enum E: byte { A, B } table T { n: int = null; b: bool = null; e: E = null; }")
    view = table.loads(write(table, dict(zip("nbe", values, strict=True)), table), **SIZED)
    assert (view.n, view.b, view.e) == tuple(view.to_dict().values()) == values


def test_the_default_of_a_string_or_vector_shows_only_in_attributes():
    table = root(r'table T { s: string = "a \"b\"\n"; v: [int] = []; old: int (deprecated); }')
    view = table.loads(table.dumps({}))
    assert (view.s, view.v, view.to_dict(), list(view)) == ('a "b"\n', [], {}, ["s", "v"])
    assert table.loads(table.dumps({"s": ""})).s == ""
    with pytest.raises(TypeError, match='no field "old"'):
        table.dumps({"old": 1})


def test_ids_give_the_slots_and_a_deprecated_field_keeps_its_slot():
    table = root("table T { c: int (id: 2); a: int (id: 0); b: int (id: 1, deprecated); }")
    plain = root("table T { a: int; b: int; c: int; }")
    assert plain.loads(table.dumps({"a": 1, "c": 3})).to_dict() == {"a": 1, "b": 0, "c": 3}


def test_flags_and_hashes_take_names(write):
    table = root(
        'enum F: ubyte (bit_flags) { A, B = 7 } table T { f: F; h: uint (hash: "fnv1a_32"); }'
    )
    view = table.loads(write(table, {"f": "A B", "h": "a"}, table), **SIZED)
    assert (view.f, view.h) == ({"A", "B"}, 0xE40C292C)


ENUMS = "enum E: ubyte { A, B@ } struct S { e: E; } table T { e: E; es: [E]; s: S; }"
Older, Newer = root(ENUMS.replace("@", "")), root(ENUMS.replace("@", ", C"))


def test_an_unknown_enum_number_reads_as_an_int_and_survives_copies():
    tree = {"e": "C", "es": ["B", "C"], "s": {"e": "C"}}
    view = Older.loads(Newer.dumps(tree))
    assert (view.e, view.es, view.s) == (2, ["B", 2], (2,))
    assert view.to_dict() == {"e": 2, "es": ["B", 2], "s": {"e": 2}}
    for data in (Older.dumps(view), Older.from_json(view.to_json())):
        assert Newer.loads(data).to_dict() == tree
    with pytest.raises(ValueError, match=r"T\.e: E has no number 2"):
        Older.dumps({"e": 2})
    batch = batch_of(Older, [view])
    for call in (batch.to_arrow, lambda: batch.columns("e")):
        with pytest.raises(ttflat.FormatError, match=r"rows\[0\]\.T\.e.*undeclared number 2"):
            call()


def test_an_unknown_union_tag_fails_verification():
    older, newer = (
        root(f"table I {{}} union U {{ {it} }} table T {{ u: U; }}") for it in ("I", "I, J: I")
    )
    data = newer.dumps({"u_type": "J", "u": {}})
    assert newer.loads(data).u_type == "J"
    with pytest.raises(ttflat.FormatError, match=r"T\.u"):
        older.loads(data)
    with pytest.raises((TypeError, ValueError), match=r"T\.u.*u_type"):
        newer.dumps({"u": newer.loads(data).u})


def test_only_the_root_has_the_identifier_and_needs_it():
    schema = ttflat.load_schema(
        b'table I { n: int; } table T { n: int; } root_type T; file_identifier "ABCD";'
    )
    data = schema["I"].dumps({"n": 1})
    assert (schema.root.dumps({})[4:8], b"ABCD" in data) == (b"ABCD", False)
    with pytest.raises(ttflat.FormatError, match='expected the file identifier "ABCD"'):
        schema.root.loads(data)
    assert schema.root.loads(data, verify=False).n == 1
    stream = bytearray(schema.root.dumps_many([{"n": 1}] * 300))
    stream[stream.rindex(b"ABCD")] = 0
    with pytest.raises(ttflat.FormatError, match=r"messages\[299\].*file identifier"):
        schema.root.loads_many(stream)


BLOBS = b"""
table Part { data: [ubyte] (force_align: 16); }
table T {
  id: long; a: [ubyte]; b: [ubyte] (force_align: 32); wide: [double]; parts: [Part];
  sealed: [ubyte] (nested_flatbuffer: "Part");
}
root_type T;
"""
Blobs = ttflat.load_schema(BLOBS).root
LARGE = np.random.default_rng(0).integers(0, 256, 40_001, np.uint8)


def test_a_byte_vector_is_read_without_a_copy():
    data = Blobs.dumps({"a": LARGE, "sealed": {"data": LARGE[1:]}})
    view = Blobs.loads(data)
    for vector, expected in [(view.a, LARGE), (view.sealed.data, LARGE[1:])]:
        array = np.asarray(vector)
        assert np.shares_memory(array, np.frombuffer(data, np.uint8))
        assert not array.flags.writeable
        np.testing.assert_array_equal(array, expected)


@pytest.mark.parametrize("size", [100, (32 << 10) - 1, 32 << 10, len(LARGE)])
def test_every_form_of_a_byte_vector_gives_the_same_message(size):
    array = LARGE[:size]
    expected = Blobs.dumps({"a": array, "id": 1})
    forms = [array.tobytes(), bytearray(array), memoryview(array), array.tolist()]
    forms += [array.astype(np.int64), array.repeat(2)[::2], Blobs.loads(expected).a]
    assert [Blobs.dumps({"a": form, "id": 1}) == expected for form in forms] == [True] * 7


@pytest.mark.parametrize("framing", FRAMINGS)
def test_several_large_vectors_keep_their_values_and_alignment(framing):
    # `near` differs in one byte that a sample of the vector would miss.
    near = LARGE.copy()
    near[1000] ^= 1
    parts = [LARGE, near, near, LARGE[3:], LARGE[:5]]
    tree = {"a": LARGE, "b": LARGE, "wide": LARGE / 2, "parts": [{"data": it} for it in parts]}
    fbb, options = ttflat.Builder(), {"framing": framing}
    messages = [Blobs.dumps(tree, **options), fbb.finish(Blobs.create(fbb, **tree), **options)]
    messages.append(Blobs.dumps(Blobs.loads(messages[0], **options), **options))
    if framing != "plain":
        for rows in ([tree], batch_of(Blobs, [tree]).to_arrow()):
            messages.append(Blobs.dumps_many(rows, **options))
        messages.append(bytes(Blobs.dumps_many([tree], out=bytearray(b"?" * (1 << 20)), **options)))
        messages.append(batch_of(Blobs, [tree]).to_bytes(**options))
        size = struct.unpack_from(">I" if framing == "u32be" else "<I", messages[0])[0]
        assert size == len(messages[0]) - 4
    for data in messages:
        view, start = Blobs.loads(data, **options), 4 * framing.startswith("u32")
        found = [(view.a, LARGE, 4), (view.b, LARGE, 32), (view.wide, LARGE / 2, 8)]
        found += [(part.data, it, 16) for part, it in zip(view.parts, parts, strict=True)]
        for vector, expected, alignment in found:
            np.testing.assert_array_equal(vector, expected)
            assert (offset_in(data, vector) - start) % alignment == 0


def test_equal_objects_are_merged_only_in_the_tables_of_the_catalog():
    parts = [{"data": LARGE[:size].copy()} for size in (100, len(LARGE)) for _ in range(100)]
    data = Blobs.dumps({"parts": parts})
    assert len({offset_in(data, part.data) for part in Blobs.loads(data).parts}) == len(parts)
    operations = [{"type_type": "ConstantOp", "type": part} for part in parts[::-1]]
    assert len(fb.Program.dumps({"operations": operations}, revision="2025-06-01")) < 2 * len(LARGE)


@pytest.mark.parametrize("size", [1000, len(LARGE)])
def test_a_copy_shares_what_its_view_shares(size):
    fbb = ttflat.Builder()
    part = ttflat.load_schema(BLOBS)["Part"].create(fbb, data=LARGE[:size])
    view = Blobs.loads(fbb.finish(Blobs.create(fbb, parts=[part] * 1000)))
    copy = Blobs.dumps(view)
    assert len(copy) < size + 12_000
    assert Blobs.loads(copy).to_dict() == view.to_dict()


@pytest.mark.parametrize("framing", FRAMINGS)
def test_a_nested_buffer_keeps_its_large_vectors(framing):
    tree = {
        "id": 1,
        "a": LARGE.tobytes(),
        "sealed": {"data": LARGE[1:].tobytes()},
        "b": b"x" * 5001,
    }
    data = Blobs.dumps(tree, framing=framing)
    view = Blobs.loads(data, framing=framing)
    assert view.to_dict() == tree
    assert (offset_in(data, view.sealed.data) - 4 * framing.startswith("u32")) % 16 == 0


def test_a_buffer_may_be_resized_for_each_row():
    buffer = bytearray()

    def rows():
        for size in (5000, 9000, 7000):
            buffer[:] = bytes(size)
            yield {"a": buffer}

    assert [len(view.a) for view in batch_of(Blobs, rows())] == [5000, 9000, 7000]


def test_a_sequence_that_refills_one_array_keeps_each_value():
    array = np.zeros(len(LARGE), np.uint8)

    class Parts(collections.abc.Sequence):
        def __len__(self):
            return 3

        def __getitem__(self, index):
            array[:] = range(3)[index]
            return {"data": array}

    parts = Blobs.loads(Blobs.dumps({"parts": Parts()})).parts
    assert [set(part.data) for part in parts] == [{0}, {1}, {2}]


def test_large_vectors_that_differ_in_one_byte_are_each_stored_once():
    zeros = np.zeros(1 << 16, np.uint8)
    other = zeros.copy()
    other[100] = 1
    parts = [{"type_type": "ConstantOp", "type": {"data": data}} for data in [zeros] + [other] * 9]
    assert len(fb.Program.dumps({"operations": parts}, revision="2025-06-01")) < 3 * len(zeros)


@pytest.mark.parametrize("count", [0, 1, 17, 5000, 300_000])
@pytest.mark.parametrize("kind", ["int8", "uint16", "int32", "int64", "float32", "float64"])
def test_a_plain_list_of_numbers_gives_the_bytes_of_any_other_sequence(kind, count):
    table = root(f"table T {{ v: [{kind}]; }}")
    values = (np.arange(count) % 100 * 1.25).astype(kind).tolist()
    for numbers in (values, [3, *values], [*values, 3]):
        assert table.dumps({"v": numbers}) == table.dumps({"v": collections.deque(numbers)})
    with pytest.raises((TypeError, ValueError), match=rf"v\[{count}\]"):
        table.dumps({"v": [*values, "x" if kind == "float64" else 1e300]})


def test_an_enum_member_has_its_number():
    schema = ttflat.load_schema(b"enum E : byte { A = -2, B = 7 } table T { e: E = B; }")
    assert [int(member) for member in schema["E"]] == [-2, 7]
    assert int(schema["T"].loads(schema["T"].dumps({})).e) == 7


def test_a_view_does_not_fit_a_table_with_another_default_for_a_string():
    first, second = (root(f'table T {{ s: string = "{text}"; }}') for text in "ab")
    with pytest.raises(ttflat.RevisionError, match="another layout"):
        second.dumps(first.loads(first.dumps({})))


@pytest.mark.parametrize(
    ("kind", "value"),
    [("S", {"a": [0] * 8000}), ("[S]", [{"a": [0] * 8000}]), ("string", "x" * 255)],
)
def test_shared_structs_and_short_strings_count_towards_the_expansion(kind, value):
    text = f"struct S {{ a: [long:8000]; }} table P {{ v: {kind}; }} table T {{ ps: [P]; }}"
    schema, fbb = ttflat.load_schema(text.encode()), ttflat.Builder()
    parts = [schema["P"].create(fbb, v=value)] * 10_000
    view = schema["T"].loads(fbb.finish(schema["T"].create(fbb, ps=parts)))
    for expand in (view.to_dict, view.to_json):
        with pytest.raises(ttflat.LimitError, match="max_expansion"):
            expand(max_expansion=1)


@pytest.mark.parametrize("framing", FRAMINGS)
def test_the_pickle_of_a_root_keeps_fields_that_the_schema_lacks(framing):
    data = Blobs.dumps({"id": 7, "a": b"kept"}, framing=framing)
    pickled = pickle.dumps(root("table T { id: long; }").loads(data, framing=framing))
    assert b"kept" in pickled
    assert pickle.loads(pickled).id == 7


@pytest.mark.parametrize("size", [1 << 16, 0x1020000])
@pytest.mark.parametrize("framing", ["u32le", "u32be"])
def test_a_length_that_is_small_in_the_other_byte_order_is_believed(size, framing):
    data = Blobs.dumps({"id": 7, "a": bytes(size - 100)})
    data = size.to_bytes(4, "big" if framing == "u32be" else "little") + data.ljust(size, b"\0")
    views = root("table T { id: long; }").iter_loads(io.BytesIO(data * 2), framing=framing)
    assert [view.id for view in views] == [7, 7]


def test_another_framing_keeps_an_identifier_that_the_schema_lacks():
    marked = root('table T { id: long; } file_identifier "MARK";')
    batch = root("table T { id: long; }").loads_many(marked.dumps_many([{"id": 7}]))
    assert marked.loads(batch.to_bytes(framing="u32be"), framing="u32be").id == 7


def test_a_buffer_that_is_refilled_for_each_row_keeps_each_value():
    buffer = np.zeros(len(LARGE), np.uint8)

    def rows():
        for value in range(3):
            buffer[:] = value
            yield {"a": buffer}

    assert [set(view.a) for view in batch_of(Blobs, rows())] == [{0}, {1}, {2}]
    fbb = ttflat.Builder()
    offset = Blobs.create(fbb, a=buffer)
    buffer[:] = 9
    assert set(Blobs.loads(fbb.finish(offset)).a) == {2}


@pytest.mark.parametrize("many", [False, True])
def test_a_large_vector_is_released_after_success_and_after_an_error(many):
    dumps = (lambda tree: Blobs.dumps_many([tree, tree])) if many else Blobs.dumps
    for payload in (LARGE.copy(), bytearray(LARGE), LARGE.tobytes()):
        before = sys.getrefcount(payload)
        dumps({"a": payload})
        assert sys.getrefcount(payload) == before
        with pytest.raises(TypeError, match=r"T\.parts"):
            dumps({"a": payload, "parts": 3})
        assert sys.getrefcount(payload) == before


def status(name):
    return 1024 * int(pathlib.Path("/proc/self/status").read_text().split(name)[1].split()[0])


# Each call, and the number of times that its result holds the payload.
CALLS = {
    "dumps": (lambda payload: Blobs.dumps({"b": payload}), 1),
    "u32be": (lambda payload: Blobs.dumps({"parts": [{"data": payload}]}, framing="u32be"), 1),
    "nested": (lambda payload: Blobs.dumps({"sealed": {"data": payload}}), 1),
    "one row": (lambda payload: Blobs.dumps_many([{"b": payload}]), 1),
    "three rows": (lambda payload: Blobs.dumps_many([{"b": payload}] * 3), 3),
}


def write_with_one_copy(name):
    call, count = CALLS[name]
    # The allocator returns blocks of this size to the system, so no call reuses an earlier one.
    array = np.full(40 << 20, 7, np.uint8)
    packed = ttflat.pack(array.view(np.float32).reshape(-1, 1024), "float32", layout="row_major")
    view = Blobs.loads(Blobs.dumps({"a": array}))
    for payload in (array, array.tobytes(), memoryview(array), packed.data, view.a):
        # This resets the peak to the present size.
        pathlib.Path("/proc/self/clear_refs").write_text("5")
        before = status("VmRSS:")
        assert len(call(payload)) > count * array.nbytes
        copies = (status("VmHWM:") - before) / array.nbytes
        assert count - 0.5 < copies < count + 0.5, (type(payload), copies)


@needs.linux
@pytest.mark.parametrize("name", CALLS)
def test_a_large_vector_is_copied_once(name):
    apart.run(write_with_one_copy, name)
