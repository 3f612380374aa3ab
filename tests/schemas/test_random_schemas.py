"""flatc judges random schemas and values that use the whole schema language.

TTFLAT_SEEDS=START:STOP tries other seeds than the usual few.
"""

import collections
import functools
import json
import math
import os
import random
import re

import pytest

import ttflat
from support import flatc, needs, random_schemas
from support.random_schemas import flex_bytes, for_ttflat, kind

USUAL_SEEDS = range(16)
SEEDS = USUAL_SEEDS
if "TTFLAT_SEEDS" in os.environ:
    SEEDS = range(*map(int, os.environ["TTFLAT_SEEDS"].split(":")))

STREAMS = ["size_prefixed", "u32le", "u32be"]
FRAMINGS = ["plain", *STREAMS]

# The index of each row's tree. A mask is made only after 32 misses, so the rows start with a long
# run of one shape and size.
ROWS = [*range(8)] * 10 + [*range(8, 16)] * 2 + [*range(27)]


def plain(tree):
    """Bring a tree from ttflat or flatc into the one form in which the tests compare trees."""
    if isinstance(tree, dict):
        return {
            name: flex_bytes(value) if name.startswith("flex_") else plain(value)
            for name, value in tree.items()
            if not name.startswith("old_")
        }
    if isinstance(tree, list | bytes):
        return [plain(item) for item in tree] if len(tree) < 1000 else list(tree)
    return str(tree) if isinstance(tree, float) and not math.isfinite(tree) else tree


def to_json(tree):
    text = json.dumps(tree, default=list, ensure_ascii=False)
    # flatc takes these only in quotes within a nested buffer.
    return re.sub("-?Infinity", lambda m: f'"{m[0][:-5].lower()}"', text).replace("NaN", '"nan"')


def buffer_of(message, framing):
    """The part of a message from whose start alignment counts."""
    if framing != "plain":
        order = "big" if framing == "u32be" else "little"
        assert int.from_bytes(message[:4], order) == len(message) - 4
    return message[4:] if framing.startswith("u32") else message


def framed(buffer, framing):
    if not framing.startswith("u32"):
        return buffer
    return len(buffer).to_bytes(4, "big" if framing == "u32be" else "little") + buffer


def split(stream, framing):
    messages, start = [], 0
    while start < len(stream):
        length = int.from_bytes(
            stream[start : start + 4], "big" if framing == "u32be" else "little"
        )
        messages.append(stream[start : start + 4 + length])
        start += 4 + length
    return messages


def prefix_flag(framing):
    return ["--size-prefixed"] * (framing == "size_prefixed")


class Case:
    """One schema, its trees, and what flatc makes of them."""

    def __init__(self, seed, folder):
        self.model = model = random_schemas.Schema(seed)
        self.folder = folder
        self.path = model.save(folder / "schema")
        self.include = self.path.parent / "lib"
        # flatc's JSON cannot have wide tags, but it can still say what the values must be.
        self.narrow = model.save(folder / "narrow", narrow=True)
        self.flags = ["-I", self.narrow.parent / "lib"]
        self.verify = None

    @functools.cached_property
    def schema(self):
        return ttflat.load_schema(self.path, include=self.include)

    @functools.cached_property
    def trees(self):
        return [for_ttflat(tree) for tree in random_schemas.trees(self.model)]

    @functools.cache  # noqa: B019
    def from_flatc(self, *flags):
        texts = map(to_json, random_schemas.trees(self.model))
        return flatc.to_buffers(self.narrow, texts, *self.flags, *flags)

    @functools.cached_property
    def expected(self):
        """The trees after flatc has sorted their vectors, hashed strings and filled in defaults."""
        return plain(flatc.to_trees(self.narrow, self.from_flatc(), *self.flags))

    @functools.cache  # noqa: B019
    def sources(self, framing):
        """A message for each tree. It is flatc's wherever flatc can write one.

        flatc writes no wide tags. With --size-prefixed it also prefixes each nested buffer, and
        then cannot read the result.
        """
        messages, buffers = [], self.from_flatc(*prefix_flag(framing))
        for tree, buffer in zip(random_schemas.trees(self.model), buffers, strict=True):
            has_nested = "nested_flatbuffer" in features(self.model.root, tree)
            if self.model.has_wide_tags or (has_nested and framing == "size_prefixed"):
                messages.append(self.schema.root.dumps(for_ttflat(tree), framing=framing))
            else:
                messages.append(framed(buffer, framing))
        return messages

    def stream(self, framing):
        sources = self.sources(framing)
        return b"".join(sources[index] for index in ROWS)

    def accepts(self, buffer, framing):
        return self.verify(buffer, framing == "size_prefixed", self.schema.identifier)

    def judge(self, written, expected=None):
        """Check messages, which are given as `(framing, index of the tree, message)`."""
        expected = expected or self.expected
        buffers = collections.defaultdict(dict)
        for framing, index, message in written:
            alike = "size_prefixed" if framing == "size_prefixed" else "plain"
            buffers[alike][index, buffer_of(message, framing)] = None
        assert buffers
        for framing, pairs in buffers.items():
            for index, buffer in pairs:
                assert self.accepts(buffer, framing), (framing, index)
                root_offset = 4 * (framing == "size_prefixed")
                positions = random_schemas.aligned_positions(buffer, self.model.root, root_offset)
                for position, field, align in positions:
                    assert position % align == 0, (framing, index, field.name)
                ours = self.schema.root.loads(buffer, framing=framing).to_dict()
                assert plain(ours) == expected[index], (framing, index)
            if not self.model.has_wide_tags:
                flags = *self.flags, *prefix_flag(framing)
                theirs = flatc.to_trees(self.narrow, [buffer for _, buffer in pairs], *flags)
                for (index, _), tree in zip(pairs, theirs, strict=True):
                    assert plain(tree) == expected[index], (framing, index)

    def judge_each(self, write, items):
        self.judge(
            (framing, index, write(item, framing=framing))
            for framing in FRAMINGS
            for index, item in enumerate(items)
        )

    def judge_streams(self, writers, expected=None):
        """Check the stream of `ROWS` that each of `writers` returns, in each framing."""
        written = [
            (framing, index, message)
            for write in writers
            for framing in STREAMS
            for index, message in zip(ROWS, split(write(framing=framing), framing), strict=True)
        ]
        self.judge(written, expected)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    made = {seed: Case(seed, tmp_path_factory.mktemp(f"seed{seed}-")) for seed in SEEDS}
    # flatc's verifier would also look inside a FlexBuffer, which ttflat takes as bytes.
    mains = [case.model.save(case.folder / "opaque", opaque=True) for case in made.values()]
    files = [path for main in mains for path in sorted(main.parent.rglob("*.fbs"))]
    roots = [case.model.root.name for case in made.values()]
    flags = [part for main in mains for part in ("-I", main.parent / "lib")]
    verifiers = flatc.verifiers(tmp_path_factory.mktemp("cpp"), files, roots, *flags)
    for case in made.values():
        case.verify = verifiers[case.model.root.name]
    return made


@pytest.fixture(params=SEEDS)
def case(request, cases):
    return cases[request.param]


def features(table, tree):
    """Name the features that the values in `tree` use."""
    if table.has_ids and tree:
        yield "id"
    if table.align > 8:
        yield "force_align on a struct"
    for field in table.fields:
        what, value = kind(field.type), tree.get(field.name)
        if field.default:
            name = "optional" if field.default == "null" else "default"
            state = "absent" if value is None else "present"
            yield f"{state} {name} {'vector' if field.is_vector else what}"
        if value is None or value == []:
            continue
        holder = "vector" if field.is_vector else "array" if field.array else table.kind
        yield f"{what} in {holder}"
        yield from field.attributes.keys() - {"key", "hash"}
        if field.is_recursive:
            yield f"recursion through {field.name}"
        if field.nested:
            yield "nested_flatbuffer"
            yield from features(field.nested, value)
            continue
        values = value if isinstance(value, list) else [value]
        if "hash" in field.attributes and any(isinstance(item, str) for item in values):
            yield f"hash in {holder}"
        if field.is_vector and len(values) * random_schemas.alignment(field.type) > 32 << 10:
            yield "large vector"
        if what == "enum":
            yield f"enum of {field.type.base}"
        if what in ("table", "struct"):
            if (key := field.type.key) and field.is_vector and len(values) > 2:
                yield f"{what}s sorted by {kind(key.type)}"
            for item in values:
                yield from features(field.type, item)
        if what == "union":
            names = tree[f"{field.name}_type"]
            for name, item in zip(names if field.is_vector else [names], values, strict=True):
                tag, member = field.type.members[name]
                yield f"union of {kind(member)} in {holder}"
                if name.startswith("Alias"):
                    yield "union alias"
                if tag > 255:
                    yield f"wide tag in {holder}"
                if member != "string":
                    yield from features(member, item)


def test_the_usual_seeds_use_every_feature():
    models = [random_schemas.Schema(seed) for seed in USUAL_SEEDS]
    text = "".join(text for model in models for text in model.files().values())
    for pattern in [
        "include ",
        r"namespace \w+\.",
        "namespace ;",
        "file_identifier",
        "rpc_service",
    ]:
        assert re.search(pattern, text), pattern
    assert any(model.identifier is None for model in models)

    found = {True: set(), False: set()}
    for model in models:
        for tree in random_schemas.trees(model):
            found[model.has_wide_tags].update(features(model.root, tree))
    inline = ["scalar", "enum", "flags", "struct"]
    stored = [*inline, "string", "table", "union"]
    states, holders = ["absent", "present"], ["table", "vector"]
    wanted = {
        *["id", "deprecated", "required", "flexbuffer", "nested_flatbuffer", "union alias"],
        *["force_align", "force_align on a struct", "large vector"],
        *(f"{what} in {holder}" for what in inline for holder in ["struct", "array"]),
        *(f"{what} in {holder}" for what in [*stored, "hash"] for holder in holders),
        *(f"union of {what} in {at}" for what in ["table", "struct", "string"] for at in holders),
        *(f"{state} optional {what}" for state in states for what in inline[:3]),
        *(f"{it} default {what}" for it in states for what in [*inline[:3], "string", "vector"]),
        *(f"enum of {base}" for base in random_schemas.INTEGERS),
        *(f"recursion through {name}" for name in ["next", "children", "inner"]),
        *["tables sorted by string", "tables sorted by scalar", "structs sorted by scalar"],
    }
    # These must occur in the schemas for which flatc also reads and writes JSON.
    assert not wanted - found[False]
    assert found[True] >= {"wide tag in table", "wide tag in vector"}


def test_the_layout_equals_that_of_flatcs_bfbs(case):
    folder = case.folder / "compiled"
    flatc.run("--schema", "-b", "--bfbs-builtins", "-I", case.include, "-o", folder, case.path)
    compiled = ttflat.load_schema(*folder.iterdir())
    # A .bfbs records no default of a string.
    types = {
        name: [row.removesuffix(' = "unset"') for row in rows]
        for name, rows in case.schema.types().items()
    }
    assert compiled.types() == types
    assert sorted(types) == sorted(ty.name for ty in case.model.types)
    identifier = case.model.identifier and case.model.identifier.encode()
    for schema in compiled, case.schema:
        assert schema.root is schema[case.model.root.name]
        assert schema.identifier == identifier


def test_a_byte_order_mark_and_crlf_give_the_same_schema(case):
    path = case.model.save(case.folder / "windows", encoding="utf-8-sig", newline="\r\n")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert ttflat.load_schema(path, include=path.parent / "lib") is case.schema


@pytest.mark.parametrize("framing", FRAMINGS)
def test_we_read_what_flatc_writes(case, framing):
    table = case.schema.root
    for message, expected in zip(case.sources(framing), case.expected, strict=True):
        view = table.loads(message, framing=framing)
        assert plain(view.to_dict()) == expected
        assert json.loads(view.to_json()) == expected
    if framing != "plain":
        batch = table.loads_many(case.stream(framing), framing=framing)
        for row in range(60, len(ROWS) - 1):
            assert plain(batch[row].to_dict()) == case.expected[ROWS[row]]


def test_flatc_reads_what_we_write_from_dicts(case):
    case.judge_each(case.schema.root.dumps, case.trees)
    rows = [case.trees[index] for index in ROWS]
    case.judge_streams([functools.partial(case.schema.root.dumps_many, rows)])


def test_flatc_reads_what_we_write_from_json(case):
    case.judge_each(case.schema.root.from_json, [to_json(tree) for tree in case.trees])


def test_what_we_read_can_be_written_again(case):
    table = case.schema.root
    views = [table.loads(message) for message in case.sources("plain")]
    written = [table.dumps(view.to_dict()) for view in views]
    written += [table.from_json(view.to_json()) for view in views]
    case.judge(("plain", at % len(views), message) for at, message in enumerate(written))


def build(fbb, schema, ty, value, rng):
    """Write `value` from its leaves up, choosing at random among the ways to write each part."""
    if ty == "string" and rng.random() < 0.5:
        return fbb.create_string(value)
    if kind(ty) != "table":
        return value
    fields = dict(value)
    for field in ty.fields:
        if field.name not in value or field.nested or "flexbuffer" in field.attributes:
            continue
        items = value[field.name] if field.is_vector else [value[field.name]]
        if kind(field.type) == "union":
            names = value[f"{field.name}_type"]
            types = [
                field.type.members[name][1] for name in (names if field.is_vector else [names])
            ]
        else:
            types = [field.type] * len(items)
        items = [build(fbb, schema, *pair, rng) for pair in zip(types, items, strict=True)]
        if field.is_vector:
            fields[field.name] = fbb.create_vector(items) if rng.random() < 0.5 else items
        else:
            fields[field.name] = items[0]
    if rng.random() < 0.5:
        return schema[ty.name].create(fbb, **fields)
    builder = schema[f"{ty.name}Builder"](fbb)
    for name in rng.sample(list(fields), len(fields)):
        getattr(builder, f"add_{name}")(fields[name])
    return builder.finish()


def test_flatc_reads_what_builders_write(case):
    fbb, rng = ttflat.Builder(), random.Random(0)

    def write(tree, framing):
        fbb.reset()
        return fbb.finish(build(fbb, case.schema, case.model.root, tree, rng), framing=framing)

    case.judge_each(write, case.trees)


def test_flatc_reads_our_copies_of_views(case):
    table = case.schema.root
    case.judge_each(table.dumps, [table.loads(message) for message in case.sources("plain")])
    views = [list(table.loads_many(case.stream(name), framing=name)) for name in STREAMS[:2]]
    case.judge_streams([functools.partial(table.dumps_many, rows) for rows in views])


def test_flatc_reads_a_batch_in_another_framing(case):
    table, root, rows = case.schema.root, case.model.root, [case.trees[index] for index in ROWS]
    streams = [(table.dumps_many(rows, framing=name), name) for name in STREAMS]
    # flatc's buffers have other padding than ours, but may lack the force_align of a nested buffer.
    if not any(field.nested and "force_align" in field.attributes for field in root.fields):
        streams += [(case.stream(name), name) for name in STREAMS[:2]]
    case.judge_streams([table.loads_many(data, framing=name).to_bytes for data, name in streams])


def test_flatc_reads_what_we_write_from_arrow(case):
    table, paths, expected = case.schema.root, [], case.expected
    batch = table.loads_many(case.stream("u32be"), framing="u32be")
    if recursive := {field.name for field in case.model.root.fields if field.is_recursive}:
        with pytest.raises(TypeError, match="can hold itself"):
            batch.to_arrow()
        paths = [name for name in batch[0] if name not in recursive]
        expected = [{name: tree[name] for name in tree.keys() - recursive} for tree in expected]
    case.judge_streams([functools.partial(table.dumps_many, batch.to_arrow(*paths))], expected)


def uses_a_template(table, rows, *paths):
    """A template puts strings and vectors behind the tables. One row alone is never given one."""
    batch = table.loads_many(table.dumps_many(rows))
    alone = [table.dumps_many(batch[row : row + 1].to_arrow(*paths)) for row in range(len(rows))]
    return table.dumps_many(batch.to_arrow(*paths)) != b"".join(alone)


def test_templates_write_rows_of_many_of_the_schemas(cases):
    count = 0
    for case in cases.values():
        fields = case.model.root.fields
        paths = [f.name for f in fields if not (f.is_recursive or "deprecated" in f.attributes)]
        count += uses_a_template(case.schema.root, case.trees[:16], *paths)
    assert count >= len(cases) // 4


PIXELS = b"""
enum Side : ubyte (bit_flags) { Left, Right }
struct Pair { sides: [Side:2]; }
struct Pixel { level: short; color: [ubyte:3]; pairs: [Pair:2]; }
table Row { before: string; sides: Side; pixel: Pixel; pixels: [Pixel]; after: string; }
"""
PIXEL = {"level": -1, "color": [1, 2, 3], "pairs": [{"sides": ["Left Right", 0]}] * 2}


@pytest.mark.parametrize(
    "row", [{"sides": "Left Right"}, {"sides": 0}, {"pixel": PIXEL}, {"pixels": [PIXEL] * 2}]
)
def test_templates_write_flags_and_fixed_arrays(row):
    rows = [{"before": "a", **row, "after": "b"}] * 8
    assert uses_a_template(ttflat.load_schema(PIXELS)["Row"], rows)


@pytest.mark.parametrize("color", [[1, 2], [1, 2, 3, 4], [1, None, 3], [1, 2, 256], None])
def test_a_bad_fixed_array_in_a_column_is_refused(color):
    arrow = needs.module("pyarrow", "arrow")
    good = PIXEL | {"pairs": [{"sides": ["Left", "Right"]}] * 2}
    rows = arrow.table({"pixel": [good] * 9 + [good | {"color": color}]})
    with pytest.raises((TypeError, ValueError, OverflowError), match=r"rows\[9\].*color"):
        ttflat.load_schema(PIXELS)["Row"].dumps_many(rows)


def test_flatc_reads_what_we_write_from_columns(case):
    table = case.schema.root
    batch = table.loads_many(case.stream("u32le"), framing="u32le")
    lists = {name: [case.trees[index].get(name) for index in ROWS] for name in batch[0]}
    numbers = [
        field.name
        for field in case.model.root.fields
        if kind(field.type) in ("scalar", "enum", "flags")
        and not (field.is_vector or field.default == "null" or "deprecated" in field.attributes)
    ]
    arrays = lists | (batch.columns(*numbers) if numbers else {})
    case.judge_streams([functools.partial(table.dumps_many, it) for it in (lists, arrays)])


def is_verified(read, data, framing):
    try:
        read(data, framing=framing)
    except (ttflat.FormatError, ttflat.LimitError):
        return False
    return True


def check_copies(case, message, framing):
    """Check that a message which verifies is still valid, and reads the same, once it is copied."""
    table = case.schema.root
    view, batch = table.loads(message, framing=framing), table.loads_many(message, framing=framing)
    text = view.to_json(indent=None)
    copies = [(batch.to_bytes(framing=other), other) for other in STREAMS]
    # A vector of unions that holds NONE can be read, but not written.
    if not re.search(r'_type": ?\[[^]]*"NONE"', text):
        copies.append((table.dumps(view), "plain"))
    for copy, other in copies:
        assert case.accepts(buffer_of(copy, other), other), (other, message.hex())
        copied = table.loads(copy, framing=other).to_json(indent=None)
        # The copy of a view sorts a vector whose keys were damaged.
        assert copied == text or (other == "plain" and sorted(copied) == sorted(text)), (
            message.hex()
        )


@pytest.mark.parametrize("framing", STREAMS)
def test_flatcs_verifier_accepts_every_damaged_message_that_ours_does(case, framing):
    table, rng = case.schema.root, random.Random(f"{case.model.seed} {framing}")
    messages = case.sources(framing)[:-1]
    verdicts = collections.Counter()
    for message in [messages[0]] * 3 + rng.sample(messages, 7):
        # After this many copies, a batch compares the damaged message with a mask.
        before = message * 40 if len(message) < 1024 else message
        for _ in range(20):
            damaged = bytearray(message)
            for _ in range(rng.choice([1, 1, 2])):
                at = rng.randrange(4, len(damaged))
                flipped = damaged[at] ^ 1 << rng.randrange(8)
                damaged[at] = rng.choice([flipped, flipped, 0, rng.randrange(256)])
            damaged = bytes(damaged)
            is_valid = is_verified(table.loads, damaged, framing)
            verdicts[is_valid] += 1
            assert is_verified(table.loads_many, before + damaged + message, framing) == is_valid
            if is_valid:
                assert case.accepts(buffer_of(damaged, framing), framing), damaged.hex()
                check_copies(case, damaged, framing)
    assert min(verdicts[True], verdicts[False]) > 0


UNIONS = b"struct S { a: int; } union U { S } table One { u: U; } table Many { u: [U]; }"


@pytest.mark.parametrize(
    ("name", "fields", "tree"),
    [
        ("One", "tag: ubyte; offset: uint;", {"offset": 1000}),
        ("One", "tag: ubyte;", {"tag": 1}),
        ("Many", "tags: [ubyte];", {"tags": [1]}),
        ("Many", "tags: [ubyte]; offsets: [uint];", {"offsets": []}),
    ],
)
def test_half_a_union_is_refused_where_flatcs_verifier_refuses_it(name, fields, tree):
    message = ttflat.load_schema(f"table T {{ {fields} }}".encode())["T"].dumps(tree)
    with pytest.raises(ttflat.FormatError, match=rf"{name}\.u"):
        ttflat.load_schema(UNIONS)[name].loads(message)
