"""Compares `mode="device"` with what a simulated Blackhole computed."""

import json

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import needs

FOLDER = needs.SHARED / "vectors/device"
LISTING = FOLDER / "quantization.json"
CASES = json.loads(LISTING.read_text()) if LISTING.exists() else [{"name": "no vectors"}]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_every_value_equals_the_simulators(case, order):
    needs.shared()
    with np.load(FOLDER / "quantization.npz") as arrays:
        given = np.asarray(arrays[case["name"] + ".input"], order=order)
        expected = arrays[case["name"] + ".output"]
    function = getattr(ttflat, case["function"])
    found = function(given, *case["arguments"], case.get("axis"), case["dtype"], mode="device")
    assert found.dtype.name == case["dtype"]
    assert np.array_equal(found.astype(expected.dtype), expected)


@pytest.mark.parametrize(
    ("dtype", "axis", "expected"),
    [
        ("int32", None, [2, 3, -3, 127, -127]),
        ("int8", None, [2, 3, -2, 127, -128]),
        ("uint8", None, [2, 3, 3, 255, 200]),
        ("int32", 0, [1, 2, -2, 300, -200]),
    ],
)
def test_each_type_rounds_and_clamps_in_its_own_way(dtype, axis, expected):
    x = [1.7, 2.5, -2.5, 300, -200]
    assert ttflat.quantize(x, 1, 0, axis, dtype, mode="device").tolist() == expected


@pytest.mark.parametrize("dtype", ["int8", "uint8"])
def test_eight_bits_along_an_axis_are_refused_as_on_the_device(dtype):
    with pytest.raises(ValueError, match="only to int32"):
        ttflat.quantize([1.0], [1.0], 0, 0, dtype, mode="device")
    with pytest.raises(ValueError, match="only to int32"):
        ttflat.requantize([1], [1.0], 0, [1.0], 0, 0, dtype, mode="device")


def test_bfloat16_along_an_axis_is_not_answered_in_float32():
    with pytest.raises(ValueError, match="bfloat16 arithmetic"):
        ttflat.quantize(np.ones(2, ml_dtypes.bfloat16), [1, 2], 0, 0, "int32", mode="device")


@pytest.mark.parametrize("mode", ["pytorch", "ttnn", "device"])
@pytest.mark.parametrize(("shape", "scale"), [((0, 3), []), ((2, 0), [1, 2])])
def test_an_empty_array_gives_an_empty_one(mode, shape, scale):
    q = ttflat.quantize(np.ones(shape), scale, 0, 0, "int32", mode=mode)
    assert ttflat.requantize(q, scale, 0, 1, 0, 0, "int32", mode=mode).shape == shape
    assert ttflat.dequantize(q, scale, 0, 0, mode=mode).shape == shape
