"""`framing=`, for tables of the catalog, roots of files and tables of loaded schemas."""

import dataclasses
import io
import itertools
import json
import re
import struct

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import flatc, forks, samples

WITH_LENGTH = ["size_prefixed", "u32le", "u32be"]
FRAMINGS = ["plain", *WITH_LENGTH]
TEXT = b"""
table Empty {}
table Note { first: Empty; id: long; text: string; values: [double]; }
table Letter { id: long; text: string; values: [double]; }
root_type Letter;
file_identifier "LTTR";
"""
SCHEMA = ttflat.load_schema(TEXT)
Note, Letter = SCHEMA["Note"], SCHEMA["Letter"]


@dataclasses.dataclass
class Case:
    table: type
    trees: list
    identifier: bytes = b""
    default: str = "size_prefixed"
    options: dict = dataclasses.field(default_factory=dict)

    @property
    def expected(self):
        return [self.loads(self.table.dumps(tree)).to_dict() for tree in self.trees]

    def loads(self, data, **options):
        return self.table.loads(data, **self.options, **options)

    def readers(self, framing):
        """Each way to read a stream, as a function from its bytes to views."""
        table, options = self.table, {**self.options, "framing": framing}

        def decode(data, step):
            decoder = ttflat.Decoder(table, **options)
            for start in range(0, len(data), step):
                yield from decoder.feed(data[start : start + step])
            decoder.close()

        return {
            "batch": lambda data: table.loads_many(data, **options),
            "buffer": lambda data: table.iter_loads(data, **options),
            "file": lambda data: table.iter_loads(io.BytesIO(data), **options),
            "small chunks": lambda data: decode(data, 3),
            "one chunk": lambda data: decode(data, len(data)),
        }


NOTES = [{"id": 1 << 40, "text": "x" * n, "values": [0.5] * (n % 3)} for n in range(1, 10)]
CASES = {
    "loaded": Case(Note, NOTES, default="plain"),
    "loaded root": Case(Letter, NOTES, b"LTTR", "plain"),
    "catalog": Case(
        fb.TensorRef, [samples.tensor(n, [2] * n) for n in range(4)], options={"revision": "newest"}
    ),
    "file": Case(fb.TTNNBinary, [samples.tree(), samples.tree(name="other")], b"TTNN"),
}


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


def dicts(views):
    return [view.to_dict() for view in views]


def built(table, tree, **options):
    fbb = ttflat.Builder()
    return fbb.finish(table.create(fbb, **tree), **options)


def split(data, framing):
    while data:
        size = 4 + struct.unpack_from(">I" if framing == "u32be" else "<I", data)[0]
        assert size <= len(data)
        yield data[:size]
        data = data[size:]


def field_position(message, framing, slot):
    """Find a field of the root table with `struct` alone, counting from the buffer's start."""
    buffer = message[4:] if framing.startswith("u32") else message
    start = 4 if framing == "size_prefixed" else 0
    root = start + struct.unpack_from("<I", buffer, start)[0]
    vtable = root - struct.unpack_from("<i", buffer, root)[0]
    return buffer, root + struct.unpack_from("<H", buffer, vtable + 4 + 2 * slot)[0]


@pytest.mark.parametrize("framing", FRAMINGS)
def test_each_way_to_write_one_message_takes_a_framing(case, framing):
    table, tree, expected = case.table, case.trees[0], case.expected[0]
    view = case.loads(table.dumps(tree))
    for data in (
        table.dumps(tree, framing=framing),
        table.dumps(view, framing=framing),
        table.from_json(view.to_json(), framing=framing),
        built(table, tree, framing=framing),
    ):
        assert case.loads(data, framing=framing).to_dict() == expected
        assert case.loads(data, framing=framing, verify=False).to_dict() == expected
        assert data[4 if framing == "plain" else 8 :].startswith(case.identifier)
        assert framing == "plain" or list(split(data, framing)) == [data]


def test_the_default_framings(case):
    table, tree = case.table, case.trees[0]
    assert table.dumps(tree) == table.dumps(tree, framing=case.default)
    assert built(table, tree) == built(table, tree, framing=case.default)
    assert table.dumps_many([tree]) == table.dumps_many([tree], framing="size_prefixed")
    with pytest.raises(ValueError, match='"u32le" or "u32be", found "varint"'):
        table.dumps(tree, framing="varint")


def test_a_length_is_followed_by_the_plain_buffer(case):
    for tree in case.trees:
        plain, little, big = (
            case.table.dumps(tree, framing=framing) for framing in ("plain", "u32le", "u32be")
        )
        assert little == struct.pack("<I", len(plain)) + plain
        assert big == struct.pack(">I", len(plain)) + plain


@pytest.mark.parametrize("framing", WITH_LENGTH)
def test_alignment_counts_from_the_start_of_each_buffer(framing):
    columns = {name: [note[name] for note in NOTES] * 20 for name in NOTES[0]}
    streams = [Letter.dumps_many(rows, framing=framing) for rows in (NOTES, columns)]
    for other in WITH_LENGTH:
        batch = Letter.loads_many(Letter.dumps_many(NOTES * 20, framing=other), framing=other)
        streams += [batch.to_bytes(framing=framing), Letter.dumps_many(batch, framing=framing)]
    for message in itertools.chain(*(split(stream, framing) for stream in streams)):
        buffer, position = field_position(message, framing, 0)
        assert (position % 8, *struct.unpack_from("<q", buffer, position)) == (0, 1 << 40)
        assert message[8:12] == b"LTTR"


@pytest.mark.parametrize("framing", WITH_LENGTH)
def test_each_way_to_write_a_stream_suits_each_way_to_read_it(case, framing, tmp_path):
    table, expected = case.table, case.expected
    batch = table.loads_many(table.dumps_many(case.trees), **case.options)
    for data in (
        b"".join(table.dumps(tree, framing=framing) for tree in case.trees),
        table.dumps_many(case.trees, framing=framing),
        bytes(table.dumps_many(case.trees, framing=framing, out=bytearray(1 << 16))),
        table.dumps_many(batch, framing=framing),
        table.dumps_many(batch.to_arrow(), framing=framing),
        batch.to_bytes(framing=framing),
    ):
        assert dicts(case.loads(one, framing=framing) for one in split(data, framing)) == expected
        for name, read in case.readers(framing).items():
            assert dicts(read(data)) == expected, name
    (tmp_path / "stream").write_bytes(data)
    mapped = table.loads_many(tmp_path / "stream", framing=framing, **case.options)
    assert dicts(table.loads_many(mapped[::-1].to_bytes(), **case.options)) == expected[::-1]


def test_plain_buffers_make_no_stream(case):
    table, options = case.table, {**case.options, "framing": "plain"}
    for call in (
        lambda: table.dumps_many([], framing="plain"),
        lambda: table.dumps_many(case.trees, framing="plain"),
        lambda: table.loads_many(b"", **options),
        lambda: table.iter_loads(b"", **options),
        lambda: table.iter_loads(io.BytesIO(), **options),
        lambda: ttflat.Decoder(table, **options),
        lambda: table.loads_many(b"", **case.options).to_bytes(framing="plain"),
    ):
        with pytest.raises(ValueError, match="does not say where it ends"):
            call()


def outcome(read, data):
    """Return the values that `read` gives, or else the framing that its error suggests."""
    try:
        return dicts(read(data))
    except ttflat.FormatError as error:
        advice = re.search(r'(?:try|fit) framing="(\w+)"|may be a (plain) buffer', str(error))
        return advice[advice.lastindex] if advice else str(error)


@pytest.mark.parametrize(("written", "assumed"), list(itertools.permutations(FRAMINGS, 2)))
def test_a_message_in_another_framing_is_right_or_names_its_framing(case, written, assumed):
    for tree, expected in zip(case.trees, case.expected, strict=True):
        data = case.table.dumps(tree, framing=written)
        found = outcome(lambda data: [case.loads(data, framing=assumed)], data)
        if found in FRAMINGS:
            found = [case.loads(data, framing=found).to_dict()]
        assert found == [expected]


@pytest.mark.parametrize(("written", "assumed"), list(itertools.permutations(WITH_LENGTH, 2)))
def test_a_stream_in_another_framing_is_right_or_names_its_framing(case, written, assumed):
    # The rotations start the stream with messages of each length and alignment.
    for start in range(len(case.trees)):
        trees, expected = (rows[start:] + rows[:start] for rows in (case.trees, case.expected))
        data = case.table.dumps_many(trees, framing=written)
        for name, read in case.readers(assumed).items():
            found = outcome(read, data)
            if found in WITH_LENGTH:
                found = outcome(case.readers(found)[name], data)
            assert found == expected, (name, start)


@pytest.mark.parametrize("assumed", WITH_LENGTH)
def test_joined_plain_buffers_are_named(case, assumed):
    data = b"".join(case.table.dumps(tree, framing="plain") for tree in case.trees)
    found = {name: outcome(read, data) for name, read in case.readers(assumed).items()}
    assert found == dict.fromkeys(found, "plain")


def test_a_decoder_does_not_wait_for_a_length_of_the_other_byte_order():
    with pytest.raises(ttflat.FormatError, match='try framing="u32be"'):
        ttflat.Decoder(Letter).feed(Letter.dumps(NOTES[0], framing="u32be"))


@pytest.fixture
def ends_in_empty_table(tmp_path):
    """A size-prefixed note whose prefix is also a valid offset to a root with no fields."""
    (tmp_path / "notes.fbs").write_bytes(TEXT.split(b"root_type")[0])
    data = flatc.to_binary(tmp_path / "notes.fbs", {"first": {}, "id": 7}, "Note")
    _, first = field_position(data, "size_prefixed", 0)
    assert first + struct.unpack_from("<I", data, first)[0] == len(data) - 4
    return data


@pytest.mark.parametrize("verify", [True, False])
def test_a_size_prefix_is_not_read_as_the_offset_of_an_empty_root(ends_in_empty_table, verify):
    for count in (1, 2):
        with pytest.raises(ttflat.FormatError, match='try framing="size_prefixed"'):
            Note.loads(ends_in_empty_table * count, verify=verify)


def test_a_size_prefixed_message_is_no_nested_buffer(ends_in_empty_table):
    box = ttflat.load_schema(TEXT + b'table Box { note: [ubyte] (nested_flatbuffer: "Note"); }')
    for data in (ends_in_empty_table, Note.dumps(NOTES[0], framing="size_prefixed")):
        with pytest.raises(ttflat.FormatError, match=r"Box\.note.*plain"):
            box["Box"].dumps({"note": data})


@pytest.mark.parametrize("framing", FRAMINGS)
def test_bytes_may_follow_only_a_plain_buffer(case, framing):
    data = case.table.dumps(case.trees[0], framing=framing)
    for tail in (b"\0", b"\xff" * 7, data):
        if framing == "plain":
            assert case.loads(data + tail, framing=framing).to_dict() == case.expected[0]
        else:
            with pytest.raises(ttflat.FormatError, match=f"expected {len(data)} bytes"):
                case.loads(data + tail, framing=framing)


@pytest.mark.parametrize("framing", WITH_LENGTH)
def test_a_cut_stream_names_its_last_message(case, framing):
    data = case.table.dumps_many(case.trees[:2], framing=framing)[:-1]
    for read in case.readers(framing).values():
        with pytest.raises(ttflat.FormatError, match=r"messages\[1\].*truncated") as caught:
            list(read(data))
        assert "framing" not in str(caught.value)


@pytest.mark.parametrize("framing", WITH_LENGTH)
def test_frames_may_lie_at_any_address(framing):
    data = Letter.dumps_many(NOTES, framing=framing)
    for shift in range(1, 8):
        batch = Letter.loads_many(memoryview(bytes(shift) + data)[shift:], framing=framing)
        assert dicts(batch) == NOTES
        assert [np.asarray(view.values).sum() for view in batch] == [
            sum(n["values"]) for n in NOTES
        ]
        assert batch.columns("id")["id"].tolist() == [1 << 40] * len(NOTES)


@pytest.mark.parametrize("framing", ["u32le", "u32be"])
def test_frames_of_odd_lengths_are_read_by_many_threads(framing):
    order = ">I" if framing == "u32be" else "<I"
    buffers = [Letter.dumps(note) + bytes(n % 4) for n, note in enumerate(NOTES)]
    data = b"".join(struct.pack(order, len(buffer)) + buffer for buffer in buffers) * 4000
    batch = Letter.loads_many(data, framing=framing, threads=8)
    texts = [note["text"] for note in NOTES] * 4000
    assert batch.columns("text")["text"].tolist() == texts
    assert dicts(Letter.loads_many(batch[-9:].to_bytes())) == NOTES


@pytest.mark.parametrize("framing", WITH_LENGTH)
def test_many_threads_write_and_read_what_one_does(framing):
    columns = {"id": np.arange(60_000), "values": np.ones((60_000, 3))}
    data = Letter.dumps_many(columns, framing=framing, threads=8)
    assert data == Letter.dumps_many(columns, framing=framing, threads=1)
    found = Letter.loads_many(data, framing=framing, threads=8).columns(*columns)
    np.testing.assert_equal(found, columns)


@pytest.mark.parametrize("framing", FRAMINGS)
def test_flatc_reads_the_buffer_of_each_framing(framing, tmp_path):
    (tmp_path / "letter.fbs").write_bytes(TEXT)
    buffer, _ = field_position(Letter.dumps(NOTES[1], framing=framing), framing, 0)
    (tmp_path / "one.bin").write_bytes(buffer)
    flags = ["--json", "--strict-json", *["--size-prefixed"] * (framing == "size_prefixed")]
    flatc.run(*flags, "-o", tmp_path, tmp_path / "letter.fbs", "--", tmp_path / "one.bin")
    assert json.loads((tmp_path / "one.json").read_text()) == NOTES[1]


@pytest.mark.parametrize("framing", WITH_LENGTH)
def test_an_outline_keeps_its_unknown_fields_in_another_framing(framing, tmp_path):
    schema = forks.schema(tmp_path / "fork")
    original = forks.data(schema)
    with pytest.warns(UserWarning, match="outline"):
        data = fb.TTNNBinary.loads_many(original).to_bytes(framing=framing)
    with pytest.warns(UserWarning, match="outline"):
        root = fb.TTNNBinary.loads(data, framing=framing)
    assert root.programs[0].operations[1].name == "ttnn.frob"
    whole = fb.TTNNBinary.loads(data, framing=framing, revision=schema)
    assert whole.to_dict() == ttflat.loads(original, revision=schema).root.to_dict()
    with pytest.raises(ttflat.FormatError, match="try framing="):
        fb.TTNNBinary.loads(data, framing="plain")
