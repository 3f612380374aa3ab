"""Thousands of truncations and bit flips end in a result or a `ttflat.Error`."""

import contextlib
import random

import numpy as np
import pytest

import ttflat
from support import specimens

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def mutants(data, count, fix_prefix=False):
    rng = random.Random(len(data))
    for _ in range(count):
        mutant = bytearray(data[: rng.randrange(len(data))] if rng.random() < 0.15 else data)
        for _ in range(rng.choice([1, 1, 2, 8]) if len(mutant) == len(data) else 0):
            mutant[rng.randrange(len(mutant))] ^= 1 << rng.randrange(8)
        if fix_prefix and len(mutant) > 4 and not data.startswith(b"TTSER"):
            mutant[:4] = (len(mutant) - 4).to_bytes(4, "little")
        yield bytes(mutant)


def attempt(work, *arguments, **keywords):
    with contextlib.suppress(ttflat.Error):
        return work(*arguments, **keywords)


def walk(value, depth=0):
    repr(value)
    if isinstance(value, ttflat.Table) and depth < 3:
        for name in value:
            attempt(lambda name=name: walk(value[name], depth + 1))
    elif isinstance(value, ttflat.Vector):
        for element in value[:2]:
            walk(element, depth)


@pytest.mark.parametrize("name", specimens.binaries())
def test_binaries(name):
    data = specimens.binaries()[name]
    original, opened = ttflat.loads(data), 0
    for index, mutant in enumerate(mutants(data, 1000, fix_prefix=True)):
        if binary := attempt(ttflat.loads, mutant, verify=index % 2 == 0):
            opened += 1
            for work in (
                binary.root.to_dict,
                binary.root.to_json,
                binary.info,
                binary.ops,
                binary.size,
            ):
                attempt(work)
            for work in (ttflat.check, ttflat.strip, ttflat.convert):
                attempt(work, binary)
            attempt(ttflat.diff, binary, original)
            attempt(walk, binary.root)
            for payload in (attempt(binary.constants) or []) + (attempt(binary.goldens) or []):
                attempt(np.array, payload)
    assert 100 < opened < 1000


@pytest.mark.parametrize("name", specimens.tensors())
def test_tensors(name):
    loaded = [
        attempt(ttflat.Tensor.from_bytes, m) for m in mutants(specimens.tensors()[name], 2000)
    ]
    for tensor in filter(None, loaded):
        for work in (tensor.info, tensor.to_numpy, tensor.to_bytes):
            attempt(work)
        attempt(lambda tensor=tensor: [shard.to_numpy() for shard in tensor.shards])
    assert 100 < loaded.count(None) < 1900


@pytest.mark.parametrize("kind", ["ttnn", "ttm", "ttsys"])
def test_json(kind):
    built = [attempt(ttflat.from_json, mutant) for mutant in mutants(specimens.texts()[kind], 1500)]
    assert {ttflat.loads(binary.to_bytes()).kind for binary in filter(None, built)} == {kind}


@pytest.mark.parametrize(("name", "suffix"), [("compiled", "bfbs"), ("stored", "schema")])
def test_schemas(name, suffix, tmp_path):
    path, descriptor, read = tmp_path / f"a.{suffix}", ttflat.system_desc("n150").to_bytes(), 0
    for mutant in mutants(specimens.schemas()[name], 1000):
        path.write_bytes(mutant)
        if revision := attempt(ttflat.revision, path):
            read += 1
            if binary := attempt(ttflat.loads, descriptor, revision=revision, verify=False):
                attempt(walk, binary.root)
                attempt(binary.root.to_dict)
    assert 20 < read < 1000


@pytest.mark.parametrize("name", specimens.checkpoints())
def test_checkpoints(name, tmp_path):
    results = []
    for mutant in mutants(specimens.checkpoints()[name], 500):
        (tmp_path / name).write_bytes(mutant)
        results.append(attempt(lambda: dict(ttflat.load_checkpoint(tmp_path / name))))
    assert 50 < results.count(None) < 500
