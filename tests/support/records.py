"""A schema that has every kind of field, with some rows of it, for the tests of batches."""

import math

import ttflat

SCHEMA = ttflat.load_schema(b"""
enum Color : byte { Red, Green, Blue = 5 }
enum Sides : ubyte (bit_flags) { Left, Right }
struct Point { x: short; y: float; }
struct Box { corner: Point; sizes: [ubyte:3]; color: Color; }
table Empty {}
table Leaf { id: uint64; name: string; weight: float = 1.5; }
table Pair { left: Leaf; count: int = 3; }
union Part { Leaf, Pair, Empty, Point, Label: string }
table Record {
  id: uint32; big: uint64; signed: int64; ratio: double = 2; single: float; flag: bool = true;
  limit: int = null; scale: float = null; color: Color = Green; sides: Sides; name: string;
  box: Box; leaf: Leaf; empty: Empty; part: Part; parts: [Part]; leaves: [Leaf]; shape: [int];
  scales: [float]; data: [ubyte]; names: [string]; colors: [Color]; points: [Point];
  inner: [ubyte] (nested_flatbuffer: "Leaf");
}
root_type Record;
""")
Record = SCHEMA["Record"]

FULL = {
    "id": 1,
    "big": 2**64 - 1,
    "signed": -(2**63),
    "ratio": math.inf,
    "single": 0.25,
    "flag": False,
    "limit": 0,
    "scale": 0.0,
    "color": "Blue",
    "sides": "Left Right",
    "name": "née",
    "box": {"corner": {"x": -1, "y": 0.5}, "sizes": [1, 2, 3], "color": "Blue"},
    "leaf": {"id": 7, "name": "seven", "weight": 0.0},
    "empty": {},
    "part_type": "Pair",
    "part": {"left": {"id": 2, "name": "two"}, "count": 9},
    "parts_type": ["Leaf", "Empty", "Point", "Label"],
    "parts": [{"id": 3, "name": "three"}, {}, {"x": 4, "y": 5.0}, "six"],
    "leaves": [{"id": 10, "name": "a"}, {"id": 11, "name": "b"}],
    "shape": [4, 32, 8],
    "scales": [0.5, -2.0],
    "data": b"\x00\xff\x10",
    "names": ["", "x"],
    "colors": ["Red", "Blue"],
    "points": [{"x": 1, "y": 2.0}, {"x": 3, "y": 4.0}],
    "inner": {"id": 12, "name": "within"},
}
ROWS = [
    FULL,
    {},
    {"id": 2, "part_type": "Empty", "part": {}, "shape": [], "parts_type": [], "parts": []},
    {"id": 3, "part_type": "Label", "part": "text", "leaf": {}, "data": b"", "shape": [1]},
    {"id": 4, "part_type": "Point", "part": {"x": 1, "y": 2}, "limit": 5, "scale": 0.5},
]


def batch(rows, table=Record, **options):
    return table.loads_many(table.dumps_many(rows, **options))


def trees(rows, table=Record, **options):
    return [view.to_dict() for view in batch(rows, table, **options)]
