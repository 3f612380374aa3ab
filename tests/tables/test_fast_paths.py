"""The fast paths for single messages give the same results as the general paths.

The Rust tests of `read/mask.rs`, `write/copy_template.rs` and `batch/tests.rs` assert that masks
and templates run. The binding's fast paths recognise a name by the address of its interned string,
so the tests here assert which of their names are interned.
"""

import codecs
import collections
import json
import keyword
import random
import sys

import pytest

import ttflat
import ttflat.ttnn as fb
from support import layouts, messages, needs


class Number(int):
    """An integer that the fast paths decline, because they take only a plain `int`."""


def not_interned(name):
    copy = "".join(list(name))
    # Python keeps only one object for each string of one character.
    assert len(name) == 1 or copy is not sys.intern(name)
    return copy


def for_the_general_path(value):
    """An equal tree in which no dict, key, integer or sequence qualifies for a fast path."""
    if isinstance(value, dict):
        assert all(key is sys.intern(not_interned(key)) for key in value)
        entries = ((not_interned(key), for_the_general_path(item)) for key, item in value.items())
        return collections.OrderedDict(entries)
    if isinstance(value, list | tuple):
        return collections.deque(map(for_the_general_path, value))
    return Number(value) if isinstance(value, int) else value


def test_the_names_that_the_binding_compares_by_address_are_pythons_interned_strings():
    """Otherwise no key, keyword or attribute in source code would ever take a fast path."""
    view = fb.MemoryDesc.loads(fb.MemoryDesc.dumps({}), revision="newest")
    attributes = [name for name in view.__dir__() if name in view]
    assert "data_type" in attributes
    for name in [*view, *attributes, view.to_dict()["data_type"]]:
        assert name is sys.intern(not_interned(name))


def test_a_field_is_found_by_address_before_the_class_is_searched(monkeypatch):
    """Only the general path looks at the class, so a class attribute shows which path ran."""
    view = fb.TensorRef.loads(fb.TensorRef.dumps({"global_id": 7}), revision="newest")
    assert getattr(view, not_interned("global_id")) == 7
    monkeypatch.setattr(fb.TensorRef, "global_id", "general", raising=False)
    assert (view.global_id, getattr(view, not_interned("global_id"))) == (7, "general")


def test_a_plain_dict_gives_the_bytes_of_any_other_mapping():
    """Only a plain dict with interned keys is read by the addresses of its keys."""
    rng = random.Random(0)

    def tensor():
        layout = {"memory_desc": {"tile_shape": (rng.choice([16, 32]), 32)}}
        desc = {"shape": [rng.randint(1, 2)] * rng.randint(0, 2), "layout": layout}
        return {"global_id": rng.randint(0, 2), "desc": desc}

    for _ in range(300):
        body = {
            "input": tensor(),
            "out": tensor(),
            "dim": rng.randint(-1, 1),
            "memory_config": None,
        }
        tree = {"type_type": "RepeatInterleaveOp", "type": body}
        tree |= {"debug_info": rng.choice("ab"), "loc_info": rng.choice(["a", "é"])}
        assert fb.Operation.dumps(tree) == fb.Operation.dumps(for_the_general_path(tree))


def test_views_of_real_messages_give_the_bytes_of_their_dicts():
    """Enough of the messages share a shape to be verified by masks and copied by templates."""
    operations = ttflat.open(needs.corpus_file("programs/zimage_conv.ttnn")).select(fb.Operation)
    trees = [op.to_dict() for op in operations] * 2
    data = fb.Operation.dumps_many(trees, revision=operations.revision)
    views = list(fb.Operation.iter_loads(data, revision=operations.revision))
    assert [view.to_dict() for view in views] == trees
    pairs = zip(messages.split(fb.Operation.dumps_many(views)), messages.split(data), strict=True)
    # Beyond 4 KiB the bytes may differ: a copy keeps its source's sharing, but a dict is merged.
    small = [copy == message for copy, message in pairs if len(message) < 4096]
    assert len(small) > 100
    assert all(small)


def test_attributes_and_dicts_have_the_values_of_subscripts_and_json():
    needs.shared()
    filler = layouts.Filler(351, random.Random(0))
    compared = 0
    for name, spec in filler.types.items():
        if spec["kind"] != "table" or not name.startswith("tt.target.ttnn.") or "Binary" in name:
            continue
        table = getattr(fb, name.rpartition(".")[2])
        view = table.loads(table.dumps(filler.table(name)), revision=messages.REVISION)
        tree = view.to_dict()
        printed = json.loads(view.to_json())
        assert list(tree) == list(printed)
        for key in view:
            if isinstance(view[key], str | int):
                attribute = getattr(view, sys.intern(f"{key}_") if keyword.iskeyword(key) else key)
                assert (attribute, type(attribute)) == (view[key], type(view[key]))
                assert tree[key] == printed[key] == view[key]
                compared += 1
    assert compared > 100


def test_a_string_attribute_is_read_by_the_fast_path():
    """Only `fast_value` leaves the check for UTF-8 to Python, so only it reaches this handler."""
    data = fb.Operation.dumps({"loc_info": "abcd"}).replace(b"abcd", b"ab\xc3d")
    view = fb.Operation.loads(data, revision=messages.REVISION, verify=False)
    # Python 3.14 sizes the string for the character that the bad byte would start, here "é".
    codecs.register_error("strict", lambda error: ("é", error.end))
    try:
        assert view.loc_info == "abéd"
        with pytest.raises(ttflat.FormatError, match="UTF-8"):
            view["loc_info"]
    finally:
        codecs.register_error("strict", codecs.strict_errors)


def test_text_that_is_not_utf8_is_named_by_the_fast_path_too():
    data = fb.Operation.dumps({"loc_info": "abcd"}).replace(b"abcd", b"ab\xc3d")
    view = fb.Operation.loads(data, revision=messages.REVISION, verify=False)
    for read in (lambda: view.loc_info, view.to_dict):
        with pytest.raises(ttflat.FormatError, match=r"loc_info.*UTF-8"):
            read()
