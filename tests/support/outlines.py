"""Makes outlines, from the real compiler's files in `tests/compiled` or from lines of MLIR text."""

import warnings

import ttflat
from support import needs, samples

COMPILED = needs.ROOT / "tests/compiled"


def open_quietly(path):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*opens as an outline")
        return ttflat.open(path)


def compiled(name):
    return open_quietly(COMPILED / f"{name}.ttnn")


def of(binary):
    """Turn `binary` into an outline, by replacing its schema hash or commit with an unknown one."""
    root = binary.root
    stamp = (root.schema_hash if "schema_hash" in dir(root) else root.ttmlir_git_hash).encode()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*opens as an outline")
        outline = ttflat.loads(binary.to_bytes().replace(stamp, b"7" * len(stamp)))
    assert not outline.exact
    return outline


def tensor_type(rows, columns, memory="dram"):
    """A tiled, interleaved float32 tensor, as the compiler prints its type."""
    tiles = f"{-(-rows // 32)}x{-(-columns // 32)}x!ttcore.tile<32x32, f32>"
    shard = f"memref<{tiles}, #ttnn.buffer_type<{memory}>>"
    layout = f"#ttnn.ttnn_layout<(d0, d1) -> (d0, d1), <1x1>, {shard}, <interleaved>>"
    return f"tensor<{rows}x{columns}xf32, {layout}>"


def from_text(*lines, module="", locations=(), **programs):
    """Build an outline for an n150, whose program "main" has an operation for each line.

    `locations` has the locations of its first operations, and `programs` maps the names of further
    programs to their lines.
    """
    tree = samples.tree([], [], [])
    tree["system_desc"] = ttflat.system_desc("n150").root.system_desc.to_dict()
    tree["mlir"] = {"source": module}
    tree["programs"] = [
        {
            "name": name,
            "inputs": [],
            "outputs": [],
            "operations": [{"debug_info": text, "loc_info": ""} for text in texts],
        }
        for name, texts in {"main": lines, **programs}.items()
    ]
    for operation, location in zip(tree["programs"][0]["operations"], locations, strict=False):
        operation["loc_info"] = location
    return of(ttflat.loads(ttflat.dumps(tree, kind="ttnn")))
