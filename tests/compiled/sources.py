"""The JAX functions that the `.ttnn` files in this folder were compiled from.

The files come from the tt-mlir in jax-tt-plugin 0.1.3, whose schema is not in the catalog, so they
open as outlines. To compile them again, run this with a Python that has that package and ttflat.
It needs no device.
"""

import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
# The only system descriptors that this compiler accepts have this hash.
DESCRIPTOR_HASH = "f0b54f1568f8f39c9910f4e652cd40fa551fdb1bf4172fab3710429031c23159"


def programs():
    """Each file's name, its function, and the shapes and types of its arguments."""
    import jax
    import jax.numpy as jnp
    import numpy as np

    def mlp(x, up, down):
        return jnp.tanh(x @ up) @ down + x

    def attention(x, wq, wk, wv):
        q, k, v = (jnp.einsum("sd,dhe->hse", x, w) for w in (wq, wk, wv))
        scores = jax.nn.softmax(q @ k.transpose(0, 2, 1) / 4, axis=-1)
        return (scores @ v).transpose(1, 0, 2).reshape(x.shape), scores

    def loop(x):
        return jax.lax.fori_loop(0, 50, lambda _, y: jnp.tanh(y @ y), x)

    def branches(p, x):
        return jax.lax.cond(p > 0, lambda x: x @ x @ x, lambda x: -x, x)

    def weighted(scale):
        weight = np.linspace(0, scale, 32 * 32, dtype=np.float32).reshape(32, 32)
        return lambda x: jnp.maximum(x @ weight, -jnp.inf)

    def arguments(dtype, *shapes):
        return [jax.ShapeDtypeStruct(shape, dtype) for shape in shapes]

    layers = (32, 64), (64, 256), (256, 64)
    square = (32, 32)
    return [
        ("mlp", mlp, arguments("bfloat16", *layers)),
        ("mlp_float32", mlp, arguments("float32", *layers)),
        ("attention", attention, arguments("bfloat16", (96, 64), *[(64, 4, 16)] * 3)),
        ("loop", loop, arguments("float32", square)),
        ("traced", mlp, arguments("bfloat16", *layers)),
        ("branches", branches, arguments("float32", (), (256, 256))),
        ("x_minus_y", lambda x, y: x - y, arguments("float32", square, square)),
        ("y_minus_x", lambda x, y: y - x, arguments("float32", square, square)),
        ("weight_1", weighted(1), arguments("float32", square)),
        ("weight_2", weighted(2), arguments("float32", square)),
    ]


def main(scratch):
    descriptor = scratch / "n150.ttsys"
    system = ["system", "n150", "--schema-hash", DESCRIPTOR_HASH, "-o", descriptor]
    subprocess.run([sys.executable, "-m", "ttflat", *system], check=True)
    os.environ.update(
        JAX_PLATFORMS="tt",
        TT_COMPILE_ONLY_SYSTEM_DESC=str(descriptor),
        TT_METAL_INSPECTOR="0",
        TT_METAL_INSPECTOR_RPC="0",
    )
    os.chdir(scratch)
    import jax

    # Locations then name no file of the machine that compiles.
    jax.config.update("jax_traceback_in_locations_limit", 0)
    # Otherwise JAX turns a large constant into an argument.
    jax.config.update("jax_embedded_constants_max_bytes", -1)
    for name, function, arguments in programs():
        options = {"export_path": name} | ({"enable_trace": "true"} if name == "traced" else {})
        jax.jit(function, compiler_options=options).lower(*arguments).compile()
        (compiled,) = (scratch / name).glob("*.ttnn")
        shutil.copyfile(compiled, HERE / f"{name}.ttnn")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(pathlib.Path(folder))
