"""Foxglove's wheel has schemas and generated Python classes that others wrote."""

import importlib
import json
import pathlib
import random

import pytest

import ttflat
from support import flatc, needs

PACKAGE = "foxglove_schemas_flatbuffer"

# For each type of number, how to make one, and the method of `flatbuffers.Builder` that writes it.
NUMBERS = {
    "bool": (lambda rng: rng.random() < 0.5, "PrependBool"),
    "u8": (lambda rng: rng.randrange(256), "PrependUint8"),
    "i32": (lambda rng: rng.randrange(-(2**31), 2**31), "PrependInt32"),
    "u32": (lambda rng: rng.randrange(2**32), "PrependUint32"),
    "f64": (lambda rng: rng.choice([0.0, 1.0, rng.randint(-9999, 9999) / 64]), "PrependFloat64"),
}


@pytest.fixture(scope="module")
def paths():
    found = sorted(pathlib.Path(needs.module(PACKAGE, "foxglove").__file__).parent.glob("*.bfbs"))
    assert len(found) == 51
    return found


@pytest.fixture(scope="module")
def messages(paths):
    """The path, the schema and the generated code of each schema that has a root table."""
    schemas = [(path, ttflat.load_schema(path)) for path in paths]
    return [(path, schema, Generated(schema)) for path, schema in schemas if schema.root]


def camel(name):
    return "".join(word.capitalize() for word in name.split("_"))


class Generated:
    """Writes and reads trees with the wheel's classes. The schema only says which ones to call."""

    def __init__(self, schema):
        self.types = schema.types()

    def kind(self, ty):
        return "vector" if ty[0] == "[" else self.types.get(ty, [ty])[0].split()[0]

    def fields(self, ty):
        return dict(row.split()[:2] for row in self.types[ty][1:] if row.strip() != "-")

    def code(self, ty, name="{}"):
        short = ty.rpartition(".")[2]
        return getattr(importlib.import_module(f"{PACKAGE}.{short}"), name.format(short))

    def members(self, ty):
        return {name: number for name, number in vars(self.code(ty)).items() if name[0] != "_"}

    def random(self, ty, rng, chance):
        """A value in which each table has each of its fields by this chance."""
        match self.kind(ty):
            case "table" | "struct" as kind:
                fields = self.fields(ty).items()
                fields = [field for field in fields if kind == "struct" or rng.random() < chance]
                return {name: self.random(part, rng, chance) for name, part in fields}
            case "vector":
                return [self.random(ty[1:-1], rng, chance) for _ in range(rng.randrange(4))]
            case "enum":
                return rng.choice(list(self.members(ty)))
            case "string":
                return rng.choice(["", "base_link", "caméra ✓"])
        return NUMBERS[ty][0](rng)

    def write(self, builder, ty, value):
        """Write `value`, and return what the generated `Add` function takes for it."""
        match self.kind(ty):
            case "table":
                fields = self.fields(ty)
                # A struct is written in place, and everything else before its table.
                early = [name for name in value if self.kind(fields[name]) != "struct"]
                ready = {name: self.write(builder, fields[name], value[name]) for name in early}
                self.code(ty, "Start")(builder)
                for name, part in value.items():
                    part = ready[name] if name in ready else self.write(builder, fields[name], part)
                    self.code(ty, f"Add{camel(name)}")(builder, part)
                return self.code(ty, "End")(builder)
            case "struct":
                return self.code(ty, "Create{}")(builder, **value)
            case "vector":
                element = ty[1:-1]
                items = [self.write(builder, element, item) for item in value]
                size = int(element[1:]) // 8 if element in NUMBERS else 4
                method = NUMBERS[element][1] if element in NUMBERS else "PrependUOffsetTRelative"
                builder.StartVector(size, len(items), size)
                for item in reversed(items):
                    getattr(builder, method)(item)
                return builder.EndVector()
            case "enum":
                return self.members(ty)[value]
            case "string":
                return builder.CreateString(value)
        return value

    def dumps(self, ty, tree):
        builder = importlib.import_module("flatbuffers").Builder()
        builder.Finish(self.write(builder, ty, tree))
        return bytes(builder.Output())

    def read(self, ty, value):
        """Turn what an accessor returned into a tree in the form of `to_json`."""
        match self.kind(ty):
            case "table" | "struct":
                tree = {}
                for name, part in self.fields(ty).items():
                    get = getattr(value, camel(name))
                    if self.kind(part) == "vector":
                        if not getattr(value, f"{camel(name)}IsNone")():
                            indices = range(getattr(value, f"{camel(name)}Length")())
                            tree[name] = [self.read(part[1:-1], get(index)) for index in indices]
                    elif get() is not None or part in NUMBERS:
                        tree[name] = self.read(part, get())
                return tree
            case "enum":
                return next(name for name, number in self.members(ty).items() if number == value)
            case "string":
                return value.decode()
        return value

    def loads(self, ty, buffer):
        return self.read(ty, self.code(ty).GetRootAs(buffer))

    def trees(self, ty):
        rng = random.Random(ty)
        return [self.random(ty, rng, chance) for chance in (0, 0.5, 0.5, 1, 1)]


def test_every_schema_loads(paths):
    rootless = []
    for path in paths:
        schema = ttflat.load_schema(path)
        assert ttflat.load_schema(importlib.import_module(PACKAGE).get_schema(path.stem)) is schema
        if schema.root is not schema[f"foxglove.{path.stem}"]:
            rootless.append((path.stem, schema.root))
    assert rootless == [("Duration", None), ("Time", None)]


def test_messages_go_both_ways_with_the_generated_classes(messages):
    for path, schema, generated in messages:
        name = f"foxglove.{path.stem}"
        for tree in generated.trees(name):
            theirs = generated.dumps(name, tree)
            expected, view = generated.loads(name, theirs), schema.root.loads(theirs)
            assert json.loads(view.to_json()) == expected, name
            for source in tree, view, view.to_dict():
                assert generated.loads(name, schema.root.dumps(source)) == expected, name


def test_messages_go_both_ways_with_flatc(messages):
    for path, schema, generated in messages:
        trees = generated.trees(f"foxglove.{path.stem}")
        theirs = flatc.to_buffers(path, map(json.dumps, trees))
        ours = [schema.root.dumps(tree) for tree in trees]
        printed = flatc.to_trees(path, theirs + ours)
        read = [json.loads(schema.root.loads(buffer).to_json()) for buffer in theirs]
        assert printed == read + read, path.stem


def test_a_stream_of_their_messages_goes_through_arrow(messages):
    for path, schema, generated in messages:
        name = f"foxglove.{path.stem}"
        theirs = [generated.dumps(name, tree) for tree in generated.trees(name)] * 2
        stream = b"".join(len(buffer).to_bytes(4, "little") + buffer for buffer in theirs)
        arrow = schema.root.loads_many(stream, framing="u32le").to_arrow()
        ours = schema.root.dumps_many(arrow, framing="u32le")
        for buffer in theirs:
            end = 4 + int.from_bytes(ours[:4], "little")
            assert generated.loads(name, ours[4:end]) == generated.loads(name, buffer), name
            ours = ours[end:]
        assert not ours
