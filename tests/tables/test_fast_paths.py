"""The quick ways through single messages give what the general ones give."""

import collections
import json
import keyword
import random

import pytest

import ttflat
import ttflat.ttnn as fb
from support import layouts, messages, needs


def test_a_plain_dict_gives_the_bytes_of_any_other_mapping():
    """Only a plain dict is read by the addresses of its keys."""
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
        assert fb.Operation.dumps(tree) == fb.Operation.dumps(collections.OrderedDict(tree))


def test_views_of_real_messages_give_the_bytes_of_their_dicts():
    """Enough of them have one shape to be verified by masks, and copied by templates."""
    operations = ttflat.open(needs.corpus_file("programs/zimage_conv.ttnn")).select(fb.Operation)
    trees = [op.to_dict() for op in operations] * 2
    data = fb.Operation.dumps_many(trees, revision=operations.revision)
    views = list(fb.Operation.iter_loads(data, revision=operations.revision))
    assert [view.to_dict() for view in views] == trees
    pairs = zip(messages.split(fb.Operation.dumps_many(views)), messages.split(data), strict=True)
    # Beyond 4 KiB, a copy shares what its source shared, and a tree whatever is equal.
    assert all(copy == message for copy, message in pairs if len(message) < 4096)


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
