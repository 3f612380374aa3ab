"""The quick ways through single messages give what the general ones give."""

import collections
import json
import keyword
import random

import pytest

import ttflat
import ttflat.ttnn as fb
from support import layouts, messages, needs


def test_a_message_from_a_template_has_the_bytes_of_the_encoder():
    """Only a plain dict is traced. Few values make tables equal in some rows and not in others."""
    rng = random.Random(0)

    def tensor():
        layout = {"memory_desc": {"tile_shape": (rng.choice([16, 32]), 32)}}
        desc = {"shape": [rng.randint(1, 2)] * rng.randint(0, 2), "layout": layout}
        return {"global_id": rng.randint(0, 2), "desc": desc}

    for _ in range(3000):
        body = {
            "input": tensor(),
            "out": tensor(),
            "dim": rng.randint(-1, 1),
            "memory_config": None,
        }
        tree = {"type_type": "RepeatInterleaveOp", "type": body}
        tree |= {"debug_info": rng.choice("ab"), "loc_info": rng.choice(["a", "é"])}
        assert fb.Operation.dumps(tree) == fb.Operation.dumps(collections.OrderedDict(tree))


def test_a_wrong_value_is_refused_after_a_right_one_of_its_shape():
    messages.OP.dumps({"out": {"desc": {"shape": [1]}}})
    with pytest.raises(ValueError, match=r"out.desc.shape\[0\]"):
        messages.OP.dumps({"out": {"desc": {"shape": [2**31]}}})


def test_attributes_and_dicts_have_the_values_of_subscripts_and_json():
    needs.shared()
    filler = layouts.Filler(351, random.Random(0))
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
                attribute = getattr(view, f"{key}_" if keyword.iskeyword(key) else key)
                assert (attribute, type(attribute)) == (view[key], type(view[key]))
                assert tree[key] == printed[key] == view[key]


def test_text_that_is_not_utf8_is_named_by_the_quick_way_too():
    data = fb.Operation.dumps({"loc_info": "abcd"}).replace(b"abcd", b"ab\xffd")
    view = fb.Operation.loads(data, revision=messages.REVISION, verify=False)
    for read in (lambda: view.loc_info, view.to_dict):
        with pytest.raises(ttflat.FormatError, match=r"loc_info.*UTF-8"):
            read()
