"""Makes schemas for flatc, and random trees, from `formats/layouts.json` without using ttflat."""

import functools
import json
import struct

from support import needs

SCALARS = {"bool": "bool", "f32": "float", "f64": "double", "string": "string"}
SCALARS |= {
    f"{s}{bits}": f"{name}{bits}"
    for s, name in (("i", "int"), ("u", "uint"))
    for bits in (8, 16, 32, 64)
}
FIRST_TTM = 13


@functools.cache
def reference():
    return json.loads(needs.shared("formats/layouts.json").read_text())


def index_of(revision_id):
    return next(r["index"] for r in reference()["revisions"] if r["id"] == revision_id)


def types(index):
    return {
        name: version
        for name, versions in reference()["types"].items()
        for version in versions
        if version["since"] <= index < (version["until"] or index + 1)
    }


def _flat(name):
    """Flatten a qualified name, because flatc restricts forward references across namespaces."""
    if name.startswith("["):
        return f"[{_flat(name[1:-1])}]"
    return SCALARS.get(name) or name.replace(".", "_")


def _field(field):
    default = f" = {json.dumps(field['default'])}" if "default" in field else ""
    slot = f" (id: {field['slot']})" if "slot" in field else ""
    return f"{field['name']}: {_flat(field['type'])}{default}{slot};"


def _declare(name, spec):
    if spec["kind"] == "enum":
        flags = spec.get("bit_flags")
        values = (f"{k} = {v.bit_length() - 1 if flags else v}" for k, v in spec["values"].items())
        base = _flat(spec["base"]) + (" (bit_flags)" if flags else "")
        return f"enum {_flat(name)}: {base} {{{', '.join(values)}}}"
    if spec["kind"] == "union":
        members = (f"{m['name']}: {_flat(m['type'])} = {m['tag']}" for m in spec["members"])
        return f"union {_flat(name)} {{{', '.join(members)}}}"
    return f"{spec['kind']} {_flat(name)} {{{' '.join(_field(f) for f in spec['fields'])}}}"


def write_schema(folder, index, kind):
    known, root = types(index), reference()["roots"][kind]

    def order(item):
        name, spec = item
        nests = any(f["type"] in known for f in spec.get("fields", ()))
        return ["enum", "struct", "union", "table"].index(spec["kind"]), nests, name

    identifier = "TTB0" if kind == "ttm" and index < FIRST_TTM else root["identifier"]
    lines = [_declare(name, spec) for name, spec in sorted(known.items(), key=order)]
    path = folder / f"{kind}_{index}.fbs"
    path.write_text(
        "\n".join(
            [*lines, f"root_type {_flat(root['table'])};", f'file_identifier "{identifier}";']
        )
    )
    return path


class Filler:
    """Makes random trees like those of `to_dict`, and prefers table types not yet covered."""

    def __init__(self, index, rng):
        self.types, self.rng = types(index), rng
        self.filled = set()

    def table(self, name):
        complete = name not in self.filled
        self.filled.add(name)
        tree = {}
        for field in self.types[name]["fields"]:
            key, element = field["name"], field["type"].strip("[]")
            spec, is_vector = self.types.get(element, {}), field["type"].startswith("[")
            if spec.get("kind") == "union":
                pairs = [
                    self.member(element) for _ in range(3 if is_vector else 1) if spec["members"]
                ]
                if not pairs:
                    tree[f"{key}_type"] = "NONE"
                    continue
                tags, values = map(list, zip(*pairs, strict=True))
                tree[f"{key}_type"], tree[key] = (
                    (tags, values) if is_vector else (tags[0], values[0])
                )
            elif is_vector:
                many = 40 if key in ("operations", "commands") else 2
                tree[key] = [
                    self.value(element)
                    for _ in range(many if complete else self.rng.randint(0, many))
                ]
            elif field.get("default", 0) is None and not complete and self.rng.random() < 0.3:
                tree[key] = None
            elif (
                complete
                or not key.endswith(("config", "memcfg"))
                or self.rng.random() < 0.3
                or spec.get("kind") != "table"
            ):
                tree[key] = self.value(element)
        return tree

    def member(self, union):
        members = self.types[union]["members"]
        unfilled = [member for member in members if member["type"] not in self.filled]
        member = self.rng.choice(unfilled or members)
        return member["name"], self.table(member["type"])

    def value(self, name):
        rng, spec = self.rng, self.types.get(name, {})
        match spec.get("kind", name):
            case "table":
                return self.table(name)
            case "struct":
                return {field["name"]: self.value(field["type"]) for field in spec["fields"]}
            case "enum" if spec.get("bit_flags"):
                return " ".join(flag for flag in spec["values"] if rng.random() < 0.6) or 0
            case "enum":
                return rng.choice(list(spec["values"]))
            case "string":
                return "".join(rng.choices('ab "\\\n\x01é漢😀', k=rng.randint(0, 6)))
            case "bool":
                return rng.random() < 0.5
            case "f32" | "f64":
                exact = struct.unpack("f", struct.pack("f", rng.uniform(-1e3, 1e3)))[0]
                return rng.choice([0.0, exact, exact, exact, "inf", "-inf", "nan"])
        bits = int(name[1:])
        least = -(2 ** (bits - 1)) if name[0] == "i" else 0
        return rng.choice([0, 1, least, least + 2**bits - 1, rng.randrange(least, least + 2**bits)])
