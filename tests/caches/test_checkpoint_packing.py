"""What `pack` writes and reports."""

import contextlib
import fcntl
import json
import os
import pty
import struct
import subprocess
import sys
import termios
import weakref

import numpy as np
import pytest

import ttflat
from support import checkpoints as ck
from support import needs, vendor
from support.commands import COMMAND, cli

MODEL = ck.small_model()


@pytest.fixture(scope="module", params=["float32", "bfloat16"])
def distilgpt2(request, tmp_path_factory):
    """The checkpoint's path, and its tensors as the safetensors package reads them."""
    source, copy = needs.model_folder(), tmp_path_factory.mktemp("model") / "model.safetensors"
    tensors = ck.load(source / "model.safetensors")
    if request.param == "bfloat16":
        bfloat16 = needs.module("ml_dtypes").bfloat16
        tensors = {name: array.astype(bfloat16) for name, array in tensors.items()}
        source = ck.save(copy, tensors)
    yield source, tensors
    copy.unlink(missing_ok=True)


@pytest.mark.parametrize("mesh", [None, (1, 2)])
def test_every_file_of_a_real_model_is_the_one_that_ttnn_makes(distilgpt2, mesh, ttnn, tmp_path):
    (source, tensors), cache = distilgpt2, tmp_path / "cache"
    files = ttflat.pack_checkpoint(source, cache, "bfloat8_b", mesh=mesh, shard_dims=mesh and -1)
    assert len(files) == len(tensors) == 82
    for name, array in tensors.items():
        dtype, dims = ("bfloat8_b", [-1]) if array.ndim >= 2 else ("bfloat16", [None])
        theirs = ck.by_ttnn(array, dtype, mesh=mesh, shard_dims=dims)
        path = cache / f"{name}_dtype_{theirs.dtype.name}_layout_{theirs.layout.name}.tensorbin"
        expected, loaded = vendor.file_bytes(theirs, tmp_path), ttnn.load_tensor(str(path))
        assert (path.read_bytes() == expected, name) == (True, name)
        assert (vendor.file_bytes(loaded, tmp_path) == expected, name) == (True, name)
        path.unlink()


# These are cut into bands and slabs in different ways.
@pytest.mark.parametrize(
    ("shape", "dtype", "layout", "transpose", "mesh", "dims"),
    [
        ((2100, 2060), "bfloat8_b", "tile", True, (2, 2), [-1, -2]),
        ((2100, 2060), "bfloat4_b", "tile", False, (1, 4), [-1]),
        ((4, 140_000), "bfloat16", "tile", False, (2, 1), [1, None]),
        ((70_001, 6), "float32", "row_major", True, (1, 2), [0]),
        ((6, 50, 3, 70), "bfloat8_b", "tile", False, (2, 3), [1, 0]),
        ((300, 40, 33), "bfloat16", "row_major", True, (1, 3), [None, -2]),
        ((6, 40), "bfloat8_b", "tile", False, (2, 4), [0]),
    ],
)
def test_awkward_tensors_stream_to_ttnns_bytes_and_back(
    shape, dtype, layout, transpose, mesh, dims, ttnn, tmp_path
):
    array, cache = ck.normal(*shape), tmp_path / "cache"
    source = ck.save(tmp_path / "m.safetensors", {"w": array})
    recipe = {"layout": layout, "transpose": transpose}
    ttflat.pack_checkpoint(source, cache, dtype, mesh=mesh, shard_dims=dims, recipe=recipe)
    turn = (lambda x: x.swapaxes(-1, -2)) if transpose else (lambda x: x)
    theirs = ck.by_ttnn(turn(array), dtype, layout=layout, mesh=mesh, shard_dims=dims)
    path = cache / ck.name("w", dtype, layout)
    assert (path.read_bytes() == vendor.file_bytes(theirs, tmp_path)) is True
    assert ck.findings(cache, against=source) == []
    ttflat.unpack_checkpoint(cache, tmp_path / "back.safetensors")
    stored = turn(ttflat.load_tensor(path).to_numpy())
    assert np.array_equal(ck.load(tmp_path / "back.safetensors")["w"], stored)


def test_matrices_take_the_type_smaller_floats_bfloat16_and_integers_stay(tmp_path):
    expected = {
        "matrix": (ck.normal(3, 4), "bfloat4_b"),
        "half": (ck.normal(2, 3, 40).astype(np.float16), "bfloat4_b"),
        "empty": (ck.normal(0, 4), "bfloat4_b"),
        "vector": (ck.normal(5), "bfloat16"),
        "scalar": (np.array(1.5), "bfloat16"),
        "long": (np.array([[-(2**31), 2**24 + 1]]), "int32"),
        "byte": (np.array([[-128, 127]], np.int8), "int8"),
        "word": (np.array([65535], np.uint16), "uint16"),
        "mask": (np.array([[True, False]]), "uint8"),
    }
    source = ck.save(tmp_path / "m.safetensors", {name: row[0] for name, row in expected.items()})
    files = ttflat.pack_checkpoint(source, tmp_path, "BFP4_B")
    assert [file.file for file in files] == sorted(ck.name(n, r[1]) for n, r in expected.items())
    for name, (array, dtype) in expected.items():
        path = ck.file_of(tmp_path, name)
        # ttnn rounds float16 to bfloat16 before it makes block floats.
        packed = ttflat.pack(array, dtype, via_bfloat16=name == "half")
        assert path.read_bytes() == packed.to_bytes()
        assert array.dtype.kind == "f" or np.array_equal(ttflat.load_tensor(path), array)


def test_an_integer_that_does_not_fit_is_refused(tmp_path):
    source = ck.save(tmp_path / "m.safetensors", {"ids": np.array([1, 2**40])})
    with pytest.raises(ValueError, match=r'tensor "ids".*int32'):
        ttflat.pack_checkpoint(source, tmp_path / "cache")
    assert not list(tmp_path.rglob("*.tensorbin"))


def test_the_recorded_errors_are_those_that_numpy_finds(tmp_path):
    array = ck.normal(700, 300) + 3
    source = ck.save(tmp_path / "m.safetensors", {"w": array})
    (file,) = ttflat.pack_checkpoint(source, tmp_path, "bfloat4_b")
    x, y = array.astype(float), ttflat.load_tensor(tmp_path / file.file).to_numpy().astype(float)
    expected = {
        "largest": np.abs(y - x).max(),
        "relative_rms": np.linalg.norm(y - x) / np.linalg.norm(x),
        "correlation": np.corrcoef(x.ravel(), y.ravel())[0, 1],
        "not_finite": 0,
    }
    recorded = ck.manifest(tmp_path)["files"][file.file]["error"]
    assert recorded == pytest.approx(expected, rel=1e-9)
    returned = [file.largest_error, file.relative_rms, file.correlation, file.not_finite]
    assert returned == [recorded[key] for key in expected]


def test_the_summary_shows_what_lost_most_and_what_is_not_finite(tmp_path):
    tensors = {"exact": np.ones((32, 32), "f"), "fine": ck.normal(32), "worst": ck.normal(32, 32)}
    source = ck.save(tmp_path / "m.safetensors", {**tensors, "nan": np.array([1, np.nan], "f")})
    done = cli("pack", source, tmp_path / "cache", "--dtype", "bfloat8_b")
    first, _, *rows = done.stdout.splitlines()
    assert first.endswith("4 packed, 0 kept")
    assert [row.split()[0] for row in rows] == ["worst", "fine"]
    warning = f"{ck.name('nan', 'bfloat16')}: 1 of its values are NaN or infinite"
    assert done.stderr == f"ttflat: warning: {warning}\n"


def test_a_dry_run_writes_nothing_and_foresees_every_byte(source, tmp_path):
    pack = ["pack", source, cache := tmp_path / "a" / "cache", "--mesh", "1x2", "--shard-dims", "0"]
    text, plan = (
        cli(*pack, "--dry-run").stdout,
        json.loads(cli(*pack, "--dry-run", "--json").stdout),
    )
    assert not cache.parent.exists()
    cli(*pack)
    sizes = {path.name: path.stat().st_size for path in cache.glob("*.tensorbin")}
    assert {file["file"]: file["size"] for file in plan["files"]} == sizes
    assert plan["size"] == sum(sizes.values())
    assert all(part in text for part in [*sizes, f"{plan['size']:,} bytes"])


@pytest.mark.parametrize(
    "flags", ["--dtype bfp8", "--dtype bfloat2_b", "--mesh 0x2", "--shard-dims 0", "--layout z"]
)
def test_a_wrong_flag_is_wrong_usage(flags, source, tmp_path):
    cli("pack", source, tmp_path / "cache", *flags.split(), status=2)


def test_the_folder_is_named_once_by_position_or_with_o(source, here):
    cli("pack", source, "--dtype", "bfloat16", "a")
    cli("pack", source, "--dtype", "bfloat16", "-o", "b")
    assert ck.contents(here / "a") == ck.contents(here / "b") != {}
    cli("pack", source, status=2)
    cli("pack", source, "a", "-o", "b", status=2)


def test_a_transform_changes_values_and_shapes_and_only_its_changes_are_redone(source, tmp_path):
    def scaled(factor):
        return lambda name, array: factor * array.T[::2] if name == "embed.weight" else array

    (plan, *_) = ttflat.pack_checkpoint(source, tmp_path / "c", transform=scaled(2), dry_run=True)
    assert (plan.shape, plan.status) == ((32, 100), "planned")
    ttflat.pack_checkpoint(source, tmp_path / "c", transform=scaled(2))
    files = ttflat.pack_checkpoint(source, tmp_path / "c", transform=scaled(3))
    assert ck.with_status(files, "packed") == ["embed.weight"]
    expected = ttflat.pack(3 * MODEL["embed.weight"].T[::2], "bfloat8_b")
    assert ck.file_of(tmp_path / "c", "embed.weight").read_bytes() == expected.to_bytes()


@pytest.mark.parametrize(
    ("transform", "error", "message"),
    [
        (lambda name, array: None, TypeError, r"transform\(.*found None"),
        (lambda name, array: "text", TypeError, r"transform\("),
        (lambda name, array: {}["oops"], KeyError, "oops"),
    ],
)
def test_a_transform_that_fails_stops_the_run(transform, error, message, source, tmp_path):
    with pytest.raises(error, match=message):
        ttflat.pack_checkpoint(source, tmp_path / "cache", transform=transform)
    assert ("error", "unfinished", ck.MANIFEST) in ck.findings(tmp_path / "cache")


def test_progress_rises_to_the_checkpoints_size(source, tmp_path):
    calls, total = [], sum(array.nbytes for array in MODEL.values())
    ttflat.pack_checkpoint(source, tmp_path, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (total, total)


def test_a_terminal_gets_a_progress_bar(source, tmp_path):
    (screen, terminal), shown = pty.openpty(), b""
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = [*COMMAND, "pack", source, tmp_path]
    subprocess.run(command, stderr=terminal, stdout=subprocess.DEVNULL, check=True, timeout=60)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as file, contextlib.suppress(OSError):
        shown = file.read(1000)
    assert b"0%|" in shown


def peak_of_packing(source, folder, flags):
    probe = "import sys, ttflat._cli; ttflat._cli.main(); print(open('/proc/self/status').read())"
    pack = ["pack", source, folder, "--dtype", "bfloat4_b", *flags.split()]
    printed = subprocess.check_output([sys.executable, "-c", probe, *pack], text=True)
    ck.file_of(folder, "w").unlink()
    return 1024 * int(printed.split("VmHWM:")[1].split()[0])


@needs.linux
@pytest.mark.parametrize("flags", ["", "--transpose --mesh 1x8 --shard-dims -1"])
def test_memory_stays_far_below_the_size_of_one_tensor(flags, tmp_path):
    source = ck.save_raw(tmp_path / "m.safetensors", {"w": ("F32", 4, [16384, 8192])})
    assert peak_of_packing(source, tmp_path, flags) < source.stat().st_size / 4


@needs.linux
def test_memory_stays_far_below_the_decoded_size_of_one_expert(tmp_path):
    blocks = [1, 8192, 512]
    tensors = {"w_blocks": ("U8", 1, [*blocks, 16]), "w_scales": ("U8", 1, blocks)}
    source = ck.save_raw(tmp_path / "m.safetensors", tensors)
    (tmp_path / "cast.toml").write_text('version = 3\ncast = "bfloat16"')
    peak = peak_of_packing(source, tmp_path, f"--recipe {tmp_path / 'cast.toml'}")
    assert peak < 4 * 8192 * 16384 / 4


def test_the_exception_of_a_transform_comes_through_with_the_tensors_name(tmp_path):
    failure = KeyError("oops")

    def fail(name, array):
        raise failure

    with pytest.raises(KeyError) as caught:
        ttflat.pack_checkpoint({"w": ck.normal(4)}, tmp_path, transform=fail)
    assert caught.value is failure
    if sys.version_info >= (3, 11):
        assert failure.__notes__ == ["while transforming the tensor 'w'"]


def test_the_arrays_of_a_transform_are_freed_during_the_run(tmp_path, monkeypatch):
    monkeypatch.setenv("TTFLAT_THREADS", "2")
    arrays, most_alive = [], []

    def watch(name, array):
        most_alive.append(sum(reference() is not None for reference in arrays))
        arrays.append(weakref.ref(result := array + 1))
        return result

    ttflat.pack_checkpoint({f"w{i}": ck.normal(32) for i in range(50)}, tmp_path, transform=watch)
    assert len(arrays) == 50
    assert max(most_alive) <= 4
    assert all(reference() is None for reference in arrays)


EXITS_DURING_A_TRANSFORM = """
import sys, threading, time, numpy, ttflat
started = threading.Event()
def slow(name, array):
    started.set()
    time.sleep(0.001)
    return array
state = {f"w{i}": numpy.ones(32) for i in range(2000)}
pack = lambda: ttflat.pack_checkpoint(state, sys.argv[1], transform=slow)
threading.Thread(target=pack, daemon=True).start()
started.wait()
"""


def test_python_can_exit_while_a_daemon_thread_runs_a_transform(tmp_path):
    command = [sys.executable, "-c", EXITS_DURING_A_TRANSFORM, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "panic" in done.stderr) == (0, False), done.stderr
