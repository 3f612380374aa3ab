"""Whatever comes from a loaded schema can be pickled, and the receiver needs no schema file."""

import copy
import pickle

import pytest

import ttflat
from support import apart, needs

TEXT = b"""
namespace shop;
enum Size : ubyte { Small, Large = 4 }
enum Care : ubyte (bit_flags) { Cold, Fragile }
struct Spot { x: short; y: short; }
struct Box (force_align: 16) { sides: [float:3]; corners: [Spot:2]; }
table Item { code: string (key); count: uint = 1; limit: int = null; note: string = "none"; }
union Target { Item, Spot, Address: string }
table Order {
  items: [Item] (required);
  size: Size;
  care: Care;
  box: Box;
  old: int (deprecated);
  target: Target;
  gift: [ubyte] (nested_flatbuffer: "Item");
  photo: [ubyte] (force_align: 32);
  buyer: uint (hash: "fnv1a_32");
}
root_type Order;
file_identifier "SHOP";
"""
ITEM = {"code": "a", "count": 2, "limit": None}
ORDER = {
    "items": [ITEM],
    "size": "Large",
    "care": "Fragile",
    "box": {"sides": [1, 2, 3], "corners": [{"x": 1, "y": 2}, {"x": 3, "y": 4}]},
    "target_type": "Address",
    "target": "home",
    "gift": ITEM,
    "photo": b"\x01\x02",
    "buyer": 7,
}


def objects():
    """`stored/layout-1.pickle.hex` is a pickle of these objects."""
    schema = ttflat.load_schema(TEXT)
    order = schema.root
    made = {"schema": schema, "class": order, "builder": schema["ItemBuilder"]}
    made |= {"struct class": schema["Spot"], "enum class": schema["Size"]}
    for framing in ("plain", "size_prefixed", "u32le", "u32be"):
        view = order.loads(order.dumps(ORDER, framing=framing), framing=framing)
        made |= {f"root {framing}": view, f"item {framing}": view.items[0]}
        made[f"item nested in {framing}"] = view.gift
        if framing != "plain":
            data = order.dumps_many([ORDER] * 5, framing=framing)
            made[f"batch {framing}"] = order.loads_many(data, framing=framing)[::2]
    made |= {"struct": view.box.corners[1], "struct with arrays": view.box}
    return made | {"member": view.size, "flags": view.care, "tag": view.target_type}


def assert_right(name, value):
    schema = ttflat.load_schema(TEXT)
    if name.startswith("batch"):
        assert [(type(view), view.to_dict()) for view in value] == [(schema.root, ORDER)] * 3
    elif name.startswith(("root", "item")):
        table, tree = (schema.root, ORDER) if name.startswith("root") else (schema["Item"], ITEM)
        assert (type(value), value.to_dict()) == (table, tree)
    else:
        fresh = objects()[name]
        assert (type(value), value) == (type(fresh), fresh)


def receive(name, data):
    assert_right(name, pickle.loads(data))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_each_object_comes_back(protocol):
    for name, value in objects().items():
        receive(name, pickle.dumps(value, protocol))
        assert_right(name, copy.deepcopy(value))


@pytest.mark.parametrize(
    "name",
    ["schema", "class", "builder", "root u32be", "batch u32le", "struct with arrays", "member"],
)
def test_a_process_that_never_saw_the_schema_loads_the_pickle(name):
    apart.run(receive, name, pickle.dumps(objects()[name]))


def receive_in_protocol_2(view, member):
    with pytest.raises(pickle.UnpicklingError, match="schema of Size; write it with protocol 4"):
        pickle.loads(member)
    receive("root", view)


def test_an_old_protocol_sends_views_but_no_classes():
    made = objects()
    apart.run(
        receive_in_protocol_2, *(pickle.dumps(made[it], 2) for it in ("root plain", "member"))
    )


def call(data):
    view = pickle.loads(data)(3)
    assert (view.count, type(view)) == (3, ttflat.load_schema(TEXT)["Item"])


def test_cloudpickle_sends_a_closure_over_classes():
    cloudpickle = needs.module("cloudpickle", "distributed")
    schema = ttflat.load_schema(TEXT)
    item, builder, spot, size = (schema[name] for name in ("Item", "ItemBuilder", "Spot", "Size"))

    def make(count):
        table = builder(fbb := ttflat.Builder())
        table.add_code(size.Large)
        table.add_count(spot(count, 0).x)
        return item.loads(fbb.finish(table.finish()))

    apart.run(call, cloudpickle.dumps(make))


def test_an_inner_view_leaves_the_rest_of_its_buffer_behind():
    order = ttflat.load_schema(TEXT).root
    view = order.loads(order.dumps(ORDER | {"photo": bytes(1 << 20)}))
    assert len(pickle.dumps(view.items[0])) < 4096


def test_a_root_without_its_identifier_can_be_pickled():
    order = ttflat.load_schema(TEXT).root
    view = order.loads(order.dumps(ORDER).replace(b"SHOP", b"PAWN"), verify=False)
    receive("root", pickle.dumps(view))


def stored():
    return bytes.fromhex((needs.ROOT / "tests/stored/layout-1.pickle.hex").read_text())


def receive_stored():
    old = pickle.loads(stored())
    assert list(old) == list(objects())
    for name, value in old.items():
        assert_right(name, value)


def test_a_pickle_stored_in_format_1_still_loads():
    assert b"ttflat-layout 1\n" in stored()
    apart.run(receive_stored)


def test_a_pickle_of_a_later_format_asks_for_an_upgrade():
    with pytest.raises(ttflat.FormatError, match='format "9"; upgrade ttflat'):
        pickle.loads(stored().replace(b"ttflat-layout 1", b"ttflat-layout 9"))
