"""Times the whole `ttflat pack` command beside a ttnn script and `cp`, and measures its memory.

It needs about 30 GB free in the temporary folder.
"""

from __future__ import annotations

import filecmp
import functools
import json
import math
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from harness import Row
from huggingface_hub import hf_hub_download

TESTS = pathlib.Path(__file__).parents[1] / "tests"

Command = Sequence[str | pathlib.Path]

PRESET = ("--for", "tt-transformers", "--system", "llmbox")

# The quickest way that we know with ttnn: the checkpoint is mapped, and torch is not imported.
TTNN_SCRIPT = """
import json, pathlib, sys
import numpy as np
sys.path.append(sys.argv[1])
from support import vendor
ttnn = vendor.load()
source, folder = np.memmap(sys.argv[2], mode="c"), pathlib.Path(sys.argv[3])
data = 8 + int(source[:8].view("<u8")[0])
header = json.loads(bytes(source[8:data]))
header.pop("__metadata__", None)
folder.mkdir()
for name, entry in header.items():
    first, end = entry["data_offsets"]
    array = source[data + first : data + end].view({"F32": "<f4", "BF16": "<u2"}[entry["dtype"]])
    array = array.reshape(entry["shape"])
    dtype = ttnn.bfloat8_b if array.ndim >= 2 else ttnn.bfloat16
    offered = vendor.Bfloat16Bits(array) if entry["dtype"] == "BF16" else array
    tensor = ttnn.Tensor(tensor=offered, data_type=dtype, layout=ttnn.TILE_LAYOUT)
    ttnn.dump_tensor(f"{folder}/{name}_dtype_{dtype.name}_layout_TILE.tensorbin", tensor)
"""

# The command, and then its peak of resident memory, which `getrusage` would mix with ours.
MEMORY_PROBE = """
import pathlib, sys
from ttflat._cli import main
assert main(sys.argv[1:]) == 0
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def llama_shapes(layers: int) -> Iterator[tuple[str, tuple[int, ...]]]:
    """The tensors of Llama 3 8B, whose embedding alone has more than 1 GB."""
    width, hidden = 4096, 14336
    yield "model.embed_tokens.weight", (128256, width)
    yield "model.norm.weight", (width,)
    for layer in range(layers):
        for name, shape in {
            "input_layernorm": (width,),
            "post_attention_layernorm": (width,),
            "self_attn.q_proj": (width, width),
            "self_attn.k_proj": (width // 4, width),
            "self_attn.v_proj": (width // 4, width),
            "self_attn.o_proj": (width, width),
            "mlp.gate_proj": (hidden, width),
            "mlp.up_proj": (hidden, width),
            "mlp.down_proj": (width, hidden),
        }.items():
            yield f"model.layers.{layer}.{name}.weight", shape


def safetensors_head(shapes: Mapping[str, Sequence[int]], dtype: str, width: int) -> bytes:
    header, size = {}, 0
    for name, shape in shapes.items():
        end = size + width * math.prod(shape)
        header[name], size = {"dtype": dtype, "shape": shape, "data_offsets": (size, end)}, end
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text


def generate(path: pathlib.Path, layers: int) -> None:
    """A bfloat16 checkpoint. Its values repeat, at a period that no row length divides."""
    floats = 0.02 * np.random.default_rng(0).standard_normal(10_000_019, dtype=np.float32)
    block = (floats.view(np.uint32) >> 16).astype("<u2").tobytes()
    shapes = dict(llama_shapes(layers))
    size = 2 * sum(map(math.prod, shapes.values()))
    config = {
        "model_type": "llama",
        "hidden_size": 4096,
        "intermediate_size": 14336,
        "num_attention_heads": 32,
        "num_key_value_heads": 8,
        "num_hidden_layers": layers,
        "vocab_size": 128256,
        "tie_word_embeddings": True,
        "torch_dtype": "bfloat16",
    }
    path.with_name("config.json").write_text(json.dumps(config))
    with path.open("wb") as file:
        file.write(safetensors_head(shapes, "BF16", 2))
        for start in range(0, size, len(block)):
            file.write(block[: size - start])


def generate_mxfp4(path: pathlib.Path, layers: int) -> None:
    """The experts of gpt-oss-120b, of which one tensor has 8.5 GB as float32, with random codes."""
    random = np.random.default_rng(0)
    shapes = {}
    for layer in range(layers):
        for name, outputs in (("gate_up_proj", 5760), ("down_proj", 2880)):
            shapes[f"model.layers.{layer}.mlp.experts.{name}_blocks"] = (128, outputs, 90, 16)
            shapes[f"model.layers.{layer}.mlp.experts.{name}_scales"] = (128, outputs, 90)
    with path.open("wb") as file:
        file.write(safetensors_head(shapes, "U8", 1))
        for name, (experts, *shape) in shapes.items():
            low, high = (0, 256) if name.endswith("blocks") else (118, 124)
            file.writelines([random.integers(low, high, shape, np.uint8).tobytes()] * experts)


def ttflat(*arguments: str | pathlib.Path) -> Command:
    return [sys.executable, "-m", "ttflat", *arguments]


def seconds(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def remove(folder: pathlib.Path) -> None:
    """Also waits for the disk, so that one command does not pay for the writes of another."""
    shutil.rmtree(folder, ignore_errors=True)
    os.sync()


def compare(work: str, source: pathlib.Path, scratch: pathlib.Path, rounds: int) -> Iterator[Row]:
    ours, theirs, copy = (scratch / name for name in ("ours", "theirs", "copy"))
    pack = ttflat("pack", source, ours, "--dtype", "bfloat8_b")
    script = [sys.executable, "-c", TTNN_SCRIPT, TESTS, source, theirs]
    cp = ["cp", "--reflink=never", source, copy / source.name]

    def sample(command: Command, folder: pathlib.Path, cold: bool = False) -> float:
        remove(folder)
        copy.mkdir(exist_ok=True)
        if not cold:
            return seconds(command)
        with source.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        return seconds(command) + seconds(["sync"])

    def best(*turns: tuple[Command, pathlib.Path], cold: bool = False) -> list[float]:
        samples = [[sample(*turn, cold) for turn in turns] for _ in range(rounds)]
        return [min(column) for column in zip(*samples, strict=True)]

    our_time, their_time = best((pack, ours), (script, theirs))
    names = sorted(path.name for path in ours.glob("*.tensorbin"))
    if (
        names != sorted(os.listdir(theirs))
        or filecmp.cmpfiles(ours, theirs, names, False)[0] != names
    ):
        raise AssertionError(f"{work}: the files differ")
    remove(theirs)
    yield Row(work, "a ttnn script", our_time, their_time)
    yield Row(work, "`cp`", *best((pack, ours), (cp, copy)))
    cold = best((pack, ours), (cp, copy), cold=True)
    yield Row(f"{work}, from and to the disk", "`cp`", *cold)
    remove(copy)
    again = min(seconds(pack) for _ in range(rounds))
    yield Row(f"{work}, a second run", "our first run", again, our_time)
    remove(ours)


def memory_row(work: str, arguments: Command, limit: int) -> str:
    os.sync()
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", MEMORY_PROBE, *arguments])
    elapsed, peak = time.perf_counter() - start, 1024 * int(printed.split()[-1])
    if peak >= limit:
        raise AssertionError(f"{work} took {peak} bytes of memory")
    return f"| {work} | {elapsed:.1f} s | {peak / 1e6:.0f} MB |"


def memory(source: pathlib.Path, scratch: pathlib.Path) -> Iterator[str]:
    cache, back = scratch / "cache", scratch / "back.safetensors"
    split = ["--transpose", "--mesh", "1x8", "--shard-dims", "-1"]
    commands: dict[str, Command] = {
        "`pack`": ["pack", source, cache],
        "`check`": ["check", cache],
        "`check --against`": ["check", cache, "--against", source],
        "`unpack --dtype bfloat16`": ["unpack", cache, back, "--dtype", "bfloat16"],
        f"`pack {' '.join(split)}`": ["pack", source, scratch / "split", *split],
        f"`pack {' '.join(PRESET)}`": ["pack", source, scratch / "preset", *PRESET],
    }
    yield f"| On the {source.stat().st_size / 1e9:.1f} GB checkpoint | Time | Peak of memory |"
    yield "|---|---:|---:|"
    for work, arguments in commands.items():
        back.unlink(missing_ok=True)
        yield memory_row(work, arguments, 10**9)
    for made in scratch.iterdir():
        remove(made) if made.is_dir() else made.unlink()
    generate_mxfp4(source, layers=5)
    work = f"`pack --dtype bfloat4_b` of {source.stat().st_size / 1e9:.1f} GB of MXFP4 instead"
    yield memory_row(work, ["pack", source, cache, "--dtype", "bfloat4_b"], 200 * 10**6)


def preset(source: pathlib.Path, scratch: pathlib.Path, rounds: int) -> Row:
    """The preset for eight devices, beside a plain cache for that mesh."""
    folder = scratch / "eight"
    ours = ttflat("pack", source, folder, *PRESET)
    plain = ttflat("pack", source, folder, "--mesh", "1x8", "--shard-dims", "-1")

    def sample(command: Command) -> float:
        remove(folder)
        return seconds(command)

    samples = [(sample(ours), sample(plain)) for _ in range(rounds)]
    remove(folder)
    our_time, plain_time = (min(column) for column in zip(*samples, strict=True))
    work = f"`ttflat pack {' '.join(PRESET)}` of 8 GB"
    return Row(work, "a plain `pack` for 1x8", our_time, plain_time)


@functools.cache
def measure() -> tuple[list[Row], list[str]]:
    """Everything at once, so that the large checkpoint is made once and does not linger."""
    with tempfile.TemporaryDirectory() as name:
        scratch = pathlib.Path(name)
        model = pathlib.Path(hf_hub_download("distilbert/distilgpt2", "model.safetensors"))
        rows = list(compare("`ttflat pack` of distilgpt2, float32", model, scratch, rounds=5))
        large = scratch / "model.safetensors"
        generate(large, layers=16)
        rows += compare("`ttflat pack` of 8 GB, bfloat16", large, scratch, rounds=2)
        rows.append(preset(large, scratch, rounds=2))
        return rows, list(memory(large, scratch))


def run() -> Iterator[Row]:
    yield from measure()[0]


def notes() -> Iterator[str]:
    yield (
        "Each row times the whole command anew, so `pack` has a slightly different time in each. "
        "Quote the rows against a ttnn script. The next table is for memory, and times each "
        "command only once."
    )
    yield ""
    yield from measure()[1]
