"""Makes seeded random schemas that use the whole schema language, and values for them.

Nothing here uses ttflat, so a schema's model can judge what ttflat writes.
"""

import dataclasses
import math
import random
import struct

# Each scalar's code in the module `struct`.
CODES = dict(
    zip(
        "bool byte ubyte short ushort int uint long ulong float double".split(),  # noqa: SIM905
        "?bBhHiIqQfd",
        strict=True,
    )
)
INTEGERS = [name for name, code in CODES.items() if code not in "?fd"]
SIZED_NAMES = {"ubyte": "uint8", "short": "int16", "long": "int64", "double": "float64"}
WORDS = ["", "a", "B", "ab", "tile", "zoë", "日本", "😀", "\uffee", 'q"\\', "two\nlines", "x" * 70]
LARGE = 32 << 10


@dataclasses.dataclass(eq=False)
class Type:
    """A declared type. A scalar or a string is a `str` instead."""

    kind: str
    namespace: str
    short_name: str
    base: str = "ubyte"
    align: int = 0
    has_ids: bool = False
    # The name of each member, with its number, its bit, or its tag and type.
    members: dict = dataclasses.field(default_factory=dict)
    # In the order of their slots.
    fields: list = dataclasses.field(default_factory=list)

    @property
    def name(self):
        return f"{self.namespace}.{self.short_name}".lstrip(".")

    @property
    def key(self):
        return next((field for field in self.fields if "key" in field.attributes), None)


@dataclasses.dataclass
class Field:
    name: str
    type: Type | str
    is_vector: bool = False
    array: int = 0
    default: str | None = None
    attributes: dict = dataclasses.field(default_factory=dict)
    nested: Type | None = None
    is_recursive: bool = False


def kind(ty):
    return ty.kind if isinstance(ty, Type) else "string" if ty == "string" else "scalar"


def size_of(scalar):
    return struct.calcsize(f"<{CODES[scalar]}")


def range_of(integer):
    bits = 8 * size_of(integer)
    return (0, 2**bits - 1) if integer[0] == "u" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def alignment(ty):
    """The alignment of a value where it is stored, which is 4 for an offset."""
    if kind(ty) == "struct":
        return max(ty.align, *(alignment(field.type) for field in ty.fields))
    if kind(ty) in ("enum", "flags"):
        return size_of(ty.base)
    return size_of(ty) if kind(ty) == "scalar" else 4


def slots(table):
    """Pair each field with its slot. A union's tag is in the slot before."""
    slot = -1
    for field in table.fields:
        slot += 2 if kind(field.type) == "union" else 1
        yield slot, field


def scalar(rng, name, is_key=False):
    if name == "bool":
        return rng.random() < 0.5
    if name in INTEGERS:
        low, high = range_of(name)
        return rng.choice([low, high, 0, 1, rng.randint(low, high), rng.randint(0, 100)])
    # flatc prints six decimals, which hold any multiple of 1/64.
    finite = [rng.randint(-9999, 9999) / 64 for _ in range(6)]
    return rng.choice([*finite, 0.0, math.inf, -math.inf, 1.0 if is_key else math.nan])


class Schema:
    """The model of one random schema. Its names differ from those of every other seed.

    flatc's JSON takes a union's tag to be one byte, so only every fourth seed has wider tags. A
    recursive table has no Arrow type, so only the root of every third seed is recursive.
    """

    def __init__(self, seed):
        self.seed, self.rng, self.types = seed, random.Random(seed), []
        self.has_wide_tags = seed % 4 == 3
        rng = self.rng
        for index in range(3):
            self.add_enum(INTEGERS[(3 * seed + index) % len(INTEGERS)])
        flags = self.add("flags", base=rng.choice(INTEGERS[1::2]))
        # A `.bfbs` cannot record a default that has the 64th bit.
        bits = rng.sample(range(min(8 * size_of(flags.base), 63)), 3)
        flags.members = {f"Bit{bit}": bit for bit in sorted(bits)}
        for _ in range(4):
            self.add_struct()
        for index in range(5):
            if index in (2, 4):
                self.add_union()
            self.add_table(rng.randint(0, 7), has_key=index % 2 == 0)
        # Only a root with no strings lets a whole message repeat the shape of the one before.
        self.root = self.add_table(rng.randint(8, 14), has_key=False, has_strings=seed % 2 == 0)
        large = Field("large", rng.choice(["ubyte", "ubyte", "short", "double"]), is_vector=True)
        large.attributes = rng.choice([{}, {"force_align": 16}, {"force_align": 32}])
        self.root.fields.append(large)
        if seed % 3 == 2:
            self.root.fields += [
                Field("next", self.root, is_recursive=True),
                Field("children", self.root, is_vector=True, is_recursive=True),
                Field("inner", "ubyte", is_vector=True, nested=self.root, is_recursive=True),
            ]
        # flatc's JSON parser ignores force_align on a nested buffer. A copy of a view keeps the
        # bytes of a nested buffer as they are, so it cannot mend one that lies within another.
        for ty in self.types if seed % 3 == 2 else self.types[:-1]:
            for field in ty.fields:
                if field.nested:
                    field.attributes.pop("force_align", None)
        self.identifier = rng.choice([None, f"R{seed % 1000:03}"])
        self.has_service = rng.random() < 0.5

    def add(self, what, **details):
        outer = f"n{self.seed}"
        namespace = self.rng.choice(["", outer, outer, f"{outer}.inner", f"m{self.seed}.a.b"])
        name = f"{what.title()}{len(self.types)}s{self.seed}"
        self.types.append(Type(what, namespace, name, **details))
        return self.types[-1]

    def pick(self, *kinds):
        """A random type of one of these kinds, or a scalar if no such type is declared yet."""
        what = self.rng.choice(kinds)
        known = ["string"] if what == "string" else [ty for ty in self.types if ty.kind == what]
        return self.rng.choice(known or list(CODES))

    def add_enum(self, base):
        low, high = range_of(base)
        others = [low, high, 1, 2, 3, self.rng.randint(low, high)]
        numbers = sorted({0, *self.rng.sample(others, 3)})
        self.add("enum", base=base).members = {f"V{at}": n for at, n in enumerate(numbers)}

    def add_struct(self):
        rng, fields = self.rng, []
        for index in range(rng.randint(1, 4)):
            ty = self.pick("scalar", "scalar", "scalar", "enum", "flags", "struct")
            if alignment(ty) == 32:
                # flatc's C++ cannot pad a struct's field by 16 bytes or more.
                ty = "short"
            fields.append(Field(f"m{index}", ty, array=rng.choice([0, 0, 0, 0, 1, 2, 3])))
        key = rng.choice(fields)
        if kind(key.type) in ("scalar", "enum") and not key.array and rng.random() < 0.7:
            key.attributes["key"] = None
        made = self.add("struct", fields=fields)
        if rng.random() < 0.3:
            made.align = max(alignment(made), rng.choice([4, 8, 16, 32]))

    def add_union(self):
        rng, members, tag = self.rng, {}, 0
        base = rng.choice(["ushort", "int", "uint"]) if self.has_wide_tags else "ubyte"
        for index in range(rng.randint(2, 5)):
            ty = self.pick("table", "table", "struct", "string")
            tag += rng.choice([1, 1, 1, 7 if base == "ubyte" else 300])
            has_name = ty != "string" and ty.name.replace(".", "_") not in members
            is_alias = not has_name or rng.random() < 0.4
            members[f"Alias{index}" if is_alias else ty.name.replace(".", "_")] = tag, ty
        self.add("union", base=base, members=members)

    def add_table(self, count, has_key, has_strings=True):
        rng = self.rng
        fields = [self.table_field(f"f{index}") for index in range(count)]
        if has_key:
            key = Field("id", self.pick("string", "string", "scalar", "scalar", "enum"))
            key.attributes["key"] = None
            if key.type != "string" and rng.random() < 0.5:
                key.default = self.default(key.type, is_key=True)
            fields.insert(rng.randint(0, count), key)
        fields = [field for field in fields if has_strings or field.type != "string"]
        return self.add("table", fields=fields, has_ids=rng.random() < 0.4)

    def table_field(self, name):
        rng, draw = self.rng, self.rng.random()
        if draw < 0.07:
            ty = self.pick("scalar", "string", "table", "union")
            return Field(f"old_{name}", ty, attributes={"deprecated": None})
        if draw < 0.12:
            return Field(f"flex_{name}", "ubyte", is_vector=True, attributes={"flexbuffer": None})
        if draw < 0.18:
            ty = rng.choice(["int", "uint", "long", "ulong"])
            function = f'"{rng.choice(["fnv1", "fnv1a"])}_{8 * size_of(ty)}"'
            return Field(name, ty, is_vector=rng.random() < 0.3, attributes={"hash": function})
        if draw < 0.24 and kind(root := self.pick("table")) == "table":
            field = Field(name, "ubyte", is_vector=True, nested=root)
        else:
            kinds = ["scalar", "enum", "flags", "string", "struct", "table", "union"]
            ty = self.pick(*kinds, "scalar", "struct", "table", "union")
            field = Field(name, ty, is_vector=rng.random() < 0.4)
        what = kind(field.type)
        if field.is_vector and what != "union" and rng.random() < 0.35:
            field.attributes["force_align"] = max(alignment(field.type), rng.choice([8, 16, 32]))
        if what in ("scalar", "enum", "flags") and not field.is_vector:
            field.default = rng.choice([None, "null", self.default(field.type)])
        elif rng.random() < 0.12:
            field.attributes["required"] = None
        elif what in ("scalar", "string") and not field.nested and rng.random() < 0.3:
            field.default = "[]" if field.is_vector else '"unset"'
        return field

    def default(self, ty, is_key=False):
        """The text of a default. A `.bfbs` cannot record one of 2**63 or more."""
        if kind(ty) == "scalar":
            value = scalar(self.rng, ty, is_key)
            return str(value % 2**63 if ty == "ulong" else value).lower()
        if kind(ty) == "flags":
            return f'"{" ".join(self.rng.sample(list(ty.members), 2))}"'
        return self.rng.choice([name for name, number in ty.members.items() if number < 2**63])

    def files(self, narrow=False):
        """The text of each file, with the main file last. `narrow` makes each tag one byte."""
        rng, seed = random.Random(self.seed), self.seed
        names = [f"lib/enums{seed}.fbs", f"parts{seed}.fbs", f"main{seed}.fbs"]
        # The enums are included twice, and are found only through the include folder `lib`.
        first = f'include "enums{seed}.fbs";\n'
        texts = [
            'attribute "note";\nattribute opaque;\n',
            first,
            f'include "parts{seed}.fbs";\n{first}',
        ]
        for index, ty in enumerate(self.types):
            text = f"namespace {ty.namespace};\n/// Type {index}, née ✓.\n"
            texts[(index >= 4) + (index >= 10)] += text + declaration(rng, ty, narrow)
        if self.has_service:
            name = self.root.short_name
            texts[2] += f'rpc_service S{seed} {{ Call({name}):{name} (streaming: "server"); }}\n'
        if self.identifier:
            texts[2] += f'file_identifier "{self.identifier}";\n'
        texts[2] += f"/* The root. */ root_type {self.root.short_name}; // The end.\n"
        return dict(zip(names, texts, strict=True))

    def save(self, folder, narrow=False, opaque=False, encoding="utf-8", newline="\n"):
        """Write the files, and return the main path. `opaque` makes FlexBuffers mere bytes."""
        (folder / "lib").mkdir(parents=True)
        for name, text in self.files(narrow).items():
            text = text.replace("flexbuffer", "opaque") if opaque else text
            (folder / name).write_text(text, encoding=encoding, newline=newline)
        return folder / name


def type_name(rng, ty, namespace):
    if isinstance(ty, str):
        return rng.choice([ty, SIZED_NAMES.get(ty, ty)])
    is_in_scope = f"{namespace}.".startswith(f"{ty.namespace}.")
    return rng.choice([ty.name, ty.short_name if is_in_scope else ty.name])


def declaration(rng, ty, narrow):
    name = ty.short_name
    if ty.kind in ("enum", "flags"):
        members = ", ".join(f"{member} = {number}" for member, number in ty.members.items())
        return f"enum {name} : {ty.base} {'(bit_flags) ' * (ty.kind == 'flags')}{{ {members} }}\n"
    if ty.kind == "union":
        rows, last = [], 0
        for member, (tag, target) in ty.members.items():
            row = target if target == "string" else target.name
            row = f"{member}: {row}" if member.startswith("Alias") else row
            is_implied = tag == last + 1 or (narrow and ty.base != "ubyte")
            rows.append(row if is_implied else f"{row} = {tag}")
            last = tag
        base = "" if narrow or ty.base == "ubyte" else f" : {ty.base}"
        return f"union {name}{base} {{ {', '.join(rows)} }}\n"
    rows = []
    for slot, field in slots(ty):
        text = type_name(rng, field.type, ty.namespace)
        text = f"[{text}:{field.array}]" if field.array else text
        text = f"[{text}]" if field.is_vector else text
        text += f" = {field.default}" if field.default else ""
        attributes = field.attributes | ({"id": slot} if ty.has_ids else {})
        if field.nested:
            attributes["nested_flatbuffer"] = f'"{field.nested.name}"'
        if rng.random() < 0.05:
            attributes["note"] = '"a user\'s own attribute"'
        pairs = [key if value is None else f"{key}: {value}" for key, value in attributes.items()]
        text += f" ({', '.join(pairs)})" if pairs else ""
        rows.append(f"  {field.name}: {text};\n")
    if ty.has_ids:
        rng.shuffle(rows)
    align = f" (force_align: {ty.align})" if ty.align else ""
    return f"{ty.kind} {name}{align} {{\n{''.join(rows)}}}\n"


class Values:
    """Makes trees in the form that flatc takes as JSON.

    The seed `shape` decides which fields and members are present, and `lengths` decides the lengths
    of strings and vectors. A lean tree has as few fields as it can that no template writes.
    """

    def __init__(self, shape, lengths, values, is_lean=False):
        self.shape, self.lengths = random.Random(shape), random.Random(lengths)
        self.rng, self.is_lean = random.Random(values), is_lean

    def value(self, ty, depth, is_key=False):
        what = kind(ty)
        if what == "table":
            return self.table(ty, depth + 1)
        if what == "struct":
            return {field.name: self.field(field, depth) for field in ty.fields}
        if what == "string":
            return self.lengths.choice(WORDS) + self.rng.choice("abcxyz") * self.lengths.randrange(
                3
            )
        if what == "enum":
            return self.rng.choice(list(ty.members))
        if what == "flags":
            return " ".join(self.rng.sample(list(ty.members), self.rng.randint(0, 3))) or 0
        return scalar(self.rng, ty, is_key)

    def field(self, field, depth):
        if field.nested:
            return self.table(field.nested, depth + 1)
        if "flexbuffer" in field.attributes:
            return self.rng.randrange(128)

        def element():
            if "hash" in field.attributes and self.rng.random() < 0.7:
                return self.rng.choice(WORDS)
            return self.value(field.type, depth, "key" in field.attributes)

        if not (field.is_vector or field.array):
            return element()
        lengths = self.shape if kind(field.type) == "table" else self.lengths
        count = field.array or lengths.choice([0, 1, 2, 3, 4] if depth < 2 else [0, 1, 2])
        elements = [element() for _ in range(count)]
        key = field.is_vector and isinstance(field.type, Type) and field.type.key
        if key:
            # flatc's sort is not stable, so the keys must differ.
            default = key_default(key)
            elements = list({item.get(key.name, default): item for item in elements}.values())
        return elements

    def table(self, table, depth=0):
        tree = {}
        for field in table.fields:
            what = kind(field.type)
            is_key = "key" in field.attributes
            is_needed = "required" in field.attributes or (is_key and what == "string")
            is_plain = what in ("scalar", "enum", "flags") or (
                what == "struct" and not field.type.key
            )
            is_heavy = field.nested or field.is_recursive or (field.is_vector and not is_plain)
            chance = 0.8 / (1 + depth) ** 2 if is_heavy else 0.8
            is_left_out = self.shape.random() > chance or (is_heavy and (self.is_lean or depth > 3))
            if is_left_out and not is_needed:
                continue
            if what != "union":
                tree[field.name] = self.field(field, depth)
                continue
            count = self.shape.randrange(4) if field.is_vector else 1
            members = field.type.members
            tables = [
                name for name in members if self.is_lean and kind(members[name][1]) == "table"
            ]
            names = self.shape.choices(tables or list(members), k=count)
            values = [self.value(members[name][1], depth) for name in names]
            tree[f"{field.name}_type"] = names if field.is_vector else names[0]
            tree[field.name] = values if field.is_vector else values[0]
        return tree


def key_default(key):
    """The value of an absent key, in the form that `Values` gives it."""
    if kind(key.type) == "enum":
        return key.default or next(name for name, n in key.type.members.items() if n == 0)
    text = {None: "0", "false": "0", "true": "1"}.get(key.default, key.default)
    return int(text) if key.type in INTEGERS else float(text)


def trees(schema):
    """Trees of the root table: 8 of one shape and size, 8 of one shape, 10 of any, and 1 large."""
    root, seed = schema.root, 100 * schema.seed
    made = [Values(seed, seed, seed + n, is_lean=True).table(root) for n in range(8)]
    made += [Values(seed + 1, seed + n, seed + n, is_lean=True).table(root) for n in range(8)]
    made += [Values(seed + n, seed + n, seed + n).table(root) for n in range(8, 19)]
    (large,) = (field for field in root.fields if field.name == "large")
    made[-1]["large"] = [n % 101 for n in range(LARGE // size_of(large.type) + 3)]
    if any(field.is_recursive for field in root.fields):
        made[-1]["inner"] = made[0] | {"large": made[-1]["large"][::-1]}
    return made


def flex_bytes(value):
    """flatc shows a FlexBuffer's value. A small integer is stored with its type and its size."""
    return [value, 4, 1] if isinstance(value, int) else list(value)


def for_ttflat(tree):
    """Turn flatc's input into ours, which has FlexBuffers as bytes and no deprecated fields."""
    if isinstance(tree, list) and len(tree) < 1000:
        return [for_ttflat(item) for item in tree]
    if not isinstance(tree, dict):
        return tree
    return {
        name: bytes(flex_bytes(value)) if name.startswith("flex_") else for_ttflat(value)
        for name, value in tree.items()
        if not name.startswith("old_")
    }


def aligned_positions(buffer, table, root_offset=0, origin=0):
    """Yield each position in `buffer` that the schema wants aligned, with its field and alignment.

    This reads the bytes without ttflat. A union tag that no member has raises `KeyError`.
    """

    def read(name, at):
        return struct.unpack_from(f"<{CODES[name]}", buffer, at)[0]

    def follow(at):
        return at + read("uint", at)

    def member(field, tag, at):
        ty = dict(field.type.members.values())[read(field.type.base, tag)]
        if kind(ty) == "table":
            yield from walk(ty, follow(at))
        else:
            yield origin + follow(at), field, alignment(ty)

    def walk(ty, start):
        vtable = start - read("int", start)

        def locate(slot):
            is_stored = 4 + 2 * slot < read("ushort", vtable)
            offset = read("ushort", vtable + 4 + 2 * slot) if is_stored else 0
            return offset and start + offset

        for slot, field in slots(ty):
            if "deprecated" in field.attributes or not (at := locate(slot)):
                continue
            what = kind(field.type)
            if not field.is_vector:
                yield origin + at, field, alignment(field.type)
                if what == "table":
                    yield from walk(field.type, follow(at))
                elif what == "union":
                    yield from member(field, locate(slot - 1), at)
                continue
            first, count = follow(at) + 4, read("uint", follow(at))
            if count:
                forced = field.attributes.get("force_align", 1)
                yield origin + first, field, max(forced, alignment(field.type))
            if field.nested:
                inner = buffer[first : first + count]
                yield from aligned_positions(inner, field.nested, origin=origin + first)
            for index in range(count if what in ("table", "union") else 0):
                if what == "table":
                    yield from walk(field.type, follow(first + 4 * index))
                else:
                    tag = follow(locate(slot - 1)) + 4 + index * size_of(field.type.base)
                    yield from member(field, tag, first + 4 * index)

    return walk(table, follow(root_offset))
