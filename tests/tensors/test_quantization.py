"""Integer quantization. rust/kernels/tests compares the kernels with slow references."""

from functools import partial

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import needs

RNG = np.random.default_rng(0)
X = RNG.standard_normal((6, 50, 70), dtype=np.float32) * 20
TYPES = {"int8": "qint8", "uint8": "quint8", "int32": "qint32"}


@pytest.mark.parametrize(
    ("x", "zero_point", "ttnn_result", "pytorch_result"),
    [
        (1.7, 0, 2, 2),
        (2.5, 0, 2, 2),
        (-2.5, 0, -2, -2),
        (0.5, 1, 2, 1),
        (300, 0, 300, 300),
        (-200, 0, -200, -200),
    ],
)
def test_the_two_references_differ_only_at_ties(x, zero_point, ttnn_result, pytorch_result):
    assert ttflat.quantize(x, 1, zero_point, dtype="int32") == pytorch_result
    assert ttflat.quantize(x, 1, zero_point, dtype="int32", mode="ttnn") == ttnn_result


def pytorch_integers(quantize, zero_point, dtype):
    """The integers of `quantize(zero_point, torch's type)`, with the zero point added last.

    PyPI's builds of torch round and then add the zero point, as ttflat does. conda-forge's build
    adds it first, so it differs at ties. With a zero point of 0 the order does not matter, so such
    a build does the scaling and rounding, and the zero point is added here.
    """
    torch = needs.module("torch")
    if torch.quantize_per_tensor(torch.full([64], 0.5), 1.0, 1, torch.qint8).int_repr()[0] == 1:
        return quantize(zero_point, getattr(torch, TYPES[dtype])).int_repr().numpy()
    rounded = quantize(0 * zero_point, torch.qint32).int_repr().numpy()
    return np.clip(rounded + zero_point, np.iinfo(dtype).min, np.iinfo(dtype).max)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("dtype", TYPES)
def test_the_default_equals_pytorch_per_tensor(dtype):
    torch = needs.module("torch")
    for scale, zero in zip(
        [1.0, 0.5, *RNG.uniform(0.01, 2, 30)], RNG.integers(0, 100, 32).tolist(), strict=True
    ):
        ties = ((np.arange(-320, 320) + 0.5) * scale).astype(np.float32)
        x = np.concatenate([X.ravel(), ties, np.nextafter(ties, 0), np.nextafter(ties, 999)])
        quantize = partial(torch.quantize_per_tensor, torch.from_numpy(x), scale)
        expected = pytorch_integers(quantize, zero, dtype)
        assert np.array_equal(ttflat.quantize(x, scale, zero, dtype=dtype), expected)

        theirs = quantize(zero, getattr(torch, TYPES[dtype]))
        q, real = theirs.int_repr(), theirs.dequantize()
        assert np.array_equal(ttflat.dequantize(q, scale, zero), real)
        expected = pytorch_integers(partial(torch.quantize_per_tensor, real, 0.3), 7, dtype)
        assert np.array_equal(ttflat.requantize(q, scale, zero, 0.3, 7, dtype=dtype), expected)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("axis", range(X.ndim))
@pytest.mark.parametrize("dtype", TYPES)
def test_the_default_equals_pytorch_along_an_axis(dtype, axis):
    torch = needs.module("torch")
    scales = torch.from_numpy(RNG.uniform(0.1, 1, X.shape[axis]))
    zeros = RNG.integers(0, 99, [length if i == axis else 1 for i, length in enumerate(X.shape)])

    def quantize(zeros, quantized_type):
        zeros = torch.from_numpy(zeros.ravel())
        return torch.quantize_per_channel(torch.from_numpy(X), scales, zeros, axis, quantized_type)

    found = ttflat.quantize(X, scales, torch.from_numpy(zeros.ravel()), axis, dtype)
    assert np.array_equal(found, pytorch_integers(quantize, zeros, dtype))


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_ttnn_mode_follows_its_formulas_along_any_axis(axis):
    shape = [1, 1, 1]
    shape[axis] = X.shape[axis]
    scale, other = (RNG.uniform(0.1, 1, shape).astype(np.float32) for _ in range(2))
    zero = RNG.integers(-9, 9, shape).astype(np.float32)
    q = ttflat.quantize(X, scale.ravel(), zero.ravel(), axis, mode="ttnn")
    assert np.array_equal(q, np.clip(np.rint(X / scale + zero), -128, 127))
    real, arguments = (q - zero) * scale, (q, scale.ravel(), zero.ravel(), axis)
    assert np.array_equal(ttflat.dequantize(*arguments, "float32", mode="ttnn"), real)
    assert np.array_equal(
        ttflat.dequantize(*arguments, mode="ttnn"), real.astype(ml_dtypes.bfloat16)
    )
    assert np.array_equal(
        ttflat.dequantize(*arguments, "bfloat16"), real.astype(ml_dtypes.bfloat16)
    )
    moved = ttflat.requantize(*arguments[:3], other.ravel(), 5, axis, "int32", mode="ttnn")
    assert np.array_equal(moved, np.rint((q - zero) * (scale / other) + np.float32(5)))


def test_requantizing_is_dequantizing_then_quantizing():
    q = ttflat.quantize(X, 0.3, 4)
    expected = ttflat.quantize(ttflat.dequantize(q, 0.3, 4), 0.7, 100, dtype="uint8")
    assert np.array_equal(ttflat.requantize(q.T, 0.3, 4, 0.7, 100, dtype="uint8"), expected.T)


@pytest.mark.parametrize("mode", ["pytorch", "ttnn"])
@pytest.mark.parametrize("dtype", TYPES)
def test_results_saturate_and_nan_is_the_zero_point(dtype, mode):
    found = ttflat.quantize([np.nan, np.inf, -np.inf, 1e30, -1e30], 0.5, 3, dtype=dtype, mode=mode)
    least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
    assert (found.dtype, found.tolist()) == (dtype, [3, most, least, most, least])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0, 0), "scale"),
        ((np.inf, 0), "scale"),
        ((np.nan, 0), "scale"),
        ((1e-60, 0), "scale"),
        ((1, 128), "-128 to 127"),
        ((1, 0.5), "integer zero point"),
        ((1, np.nan), "integer zero point"),
        ((1, 2**70), "integer zero point"),
        ((10**400, 0), "scale"),
        ((1, -1, None, "uint8"), "0 to 255"),
        (([1, 2], 0), "no axis"),
        (([1, 2], 0, 1), "expected 50 values of scale"),
        ((1, 0, 3), "no axis or dimension 3"),
        ((1, 0, None, "uint16"), "int8, uint8 or int32"),
    ],
)
def test_unusable_parameters_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        ttflat.quantize(X, *arguments)


@pytest.mark.parametrize("scale", [None, "1", [[1.0]], 1j])
def test_a_parameter_must_be_a_number_or_a_vector(scale):
    with pytest.raises(TypeError, match="1-D array as scale"):
        ttflat.quantize(X, scale)


def test_parameters_of_any_type_and_strides_mean_the_same():
    scale, zero = np.arange(1, 13) / 4, np.arange(6)
    expected = ttflat.quantize(X, scale[::2].tolist(), zero.tolist(), 0)
    for dtype in (">f8", np.float16, ml_dtypes.bfloat16):
        found = ttflat.quantize(X, scale.astype(dtype)[::2], zero.astype(np.uint8), 0)
        assert np.array_equal(found, expected)


def test_each_operation_fills_out():
    q, moved, real = np.empty(X.shape, np.int8), np.empty(X.shape, np.int8), np.empty_like(X)
    assert ttflat.quantize(X, 0.5, out=q) is q
    assert ttflat.requantize(q, 0.5, 0, 2, 0, out=moved) is moved
    assert ttflat.dequantize(moved, 2, out=real) is real
    assert np.array_equal(real, 2 * np.rint(np.clip(np.rint(2 * X), -128, 127) / 4))


@pytest.mark.parametrize("axis", [0, 1])
def test_a_large_transposed_matrix_gives_the_same_results(axis):
    x = RNG.standard_normal((300, 200), dtype=np.float32).T
    scale, zero = ttflat.quantization_params(x, axis, "int32")
    q = np.asfortranarray(ttflat.quantize(x, scale, zero, axis, "int32"))
    for function, array, arguments in [
        (ttflat.quantize, x, (scale * 2**24, 3, axis)),
        (ttflat.dequantize, q, (scale, zero, axis, "bfloat16")),
        (ttflat.requantize, q, (scale, zero, scale * 2**24, 3, axis)),
    ]:
        plain = np.ascontiguousarray(array)
        assert np.array_equal(function(array, *arguments), function(plain, *arguments))


@pytest.mark.parametrize("axis", [None, 0, 2])
@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("dtype", ["int8", "uint8"])
def test_derived_parameters_cover_the_data_tightly(axis, symmetric, dtype):
    x = X + 30
    scale, zero = ttflat.quantization_params(x, axis, dtype, symmetric=symmetric)
    q = ttflat.quantize(x, scale, zero, axis, dtype)
    assert np.abs(ttflat.dequantize(q, scale, zero, axis) - x).max() <= np.max(scale) * 0.501
    assert q.max() == np.iinfo(dtype).max
    assert np.all(zero == (dtype == "uint8") * 128) if symmetric else q.min() == np.iinfo(dtype).min


def test_parameters_need_finite_data_but_not_a_range():
    assert ttflat.quantization_params(np.zeros(3), symmetric=True) == (1, 0)
    with pytest.raises(ValueError, match="NaN"):
        ttflat.quantization_params([1, np.nan])


def test_python_integers_count_as_int32():
    assert ttflat.dequantize([[2, -70_000]], 0.5).tolist() == [[1, -35_000]]
    assert ttflat.requantize([4, 6], 1, 0, 2, 1).tolist() == [3, 4]
    assert ttflat.dequantize([], 1).shape == (0,)


@pytest.mark.parametrize("q", [[2**31], [-(2**31) - 1], 2**70, (1, -(2**70))])
def test_python_integers_must_fit_int32(q):
    with pytest.raises(ValueError, match="fit int32"):
        ttflat.dequantize(q, 1)


def test_derived_parameters_are_numbers_or_ordinary_arrays():
    assert list(map(type, ttflat.quantization_params(X))) == [float, int]
    scale, zero_point = ttflat.quantization_params(X[:1], axis=0)
    assert (scale.dtype, zero_point.dtype) == (np.float32, np.int32)
    assert scale.shape == zero_point.shape == (1,)
    assert scale.flags.owndata
