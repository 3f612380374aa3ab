"""Edits that stay true, slices, and conversions whose results can be used."""

import os
import subprocess

import numpy as np
import pytest

import ttflat
from support import needs, runtime
from support.authored import bf16, program_of

COMPILER_HASH = "f0b54f1568f8f39c9910f4e652cd40fa551fdb1bf4172fab3710429031c23159"
COMPILE = """
import jax, jax.numpy as jnp
jax.jit(jnp.matmul).lower(*[jax.ShapeDtypeStruct((32, 32), jnp.bfloat16)] * 2).compile()
"""


def corpus(name):
    return ttflat.open(needs.corpus_file(name))


def bodies(binary, table):
    operations = [op for program in binary.root.programs for op in program.operations]
    return [op.type for op in operations if op.type_type == table]


def hashes(binary):
    return [call.program_hash for call in bodies(binary, "LoadCachedOp")]


@pytest.fixture
def chain(tmp_path):
    def build(p):
        return p.exp(p.multiply(p.add(bf16(p, (2,)), p.constant([1.0, 2.0], "bf16")), 3))

    return ttflat.save(tmp_path / "chain.ttnn", program_of(build))


def test_text_and_name_follow_an_edit_however_deep_it_lies(chain):
    *_, full, _, exp = chain.root.programs[0].operations
    edited = chain.replace({exp.type: {"type": "Gelu"}, full.type.fill_value: {"value": 7.5}})
    before, after = chain.ops(), edited.ops()
    assert after["name"] == [*before["name"][:-1], "ttnn.gelu"]
    assert [a == b for a, b in zip(before["mlir"], after["mlir"], strict=True)].count(False) == 2
    assert "7.5" in after["mlir"][3]
    named = chain.replace({exp.type: {"type": "Gelu"}, exp: {"debug_info": "ttnn.mine"}})
    assert named.ops()["mlir"][-1] == "ttnn.mine"


def test_only_a_function_that_changed_gets_a_new_hash():
    binary = corpus("programs/zimage_norm.ttnn")
    fill = bodies(binary, "FullOp")[0].fill_value
    original = hashes(binary)
    one, other = (hashes(binary.replace({fill: {"value": value}})) for value in (5.0, 6.0))
    assert len({original[0], one[0], other[0]}) == 3
    assert (len(one[0]), one[1:]) == (64, original[1:])
    assert hashes(binary.replace({fill: {"value": fill.value}})) == original
    call = bodies(binary, "LoadCachedOp")[0]
    assert hashes(binary.replace({fill: {"value": 5.0}, call: {"program_hash": "ab"}}))[0] == "ab"


def test_a_constant_takes_an_array(chain):
    (constant,) = bodies(chain, "ConstantOp")
    for edit in (np.array([5, 6]), {"input": np.array([6.0, 5.0])[::-1]}):
        array = chain.replace({constant: edit}).constants()[0].array
        assert (array.dtype.name, array.tolist()) == ("bfloat16", [5, 6])
    raw = np.array([0, 0x40, 0, 0x40], np.uint8)
    assert chain.replace({constant: {"input": raw}}).constants()[0].array.tolist() == [2, 2]
    with pytest.raises(ValueError, match=r"shape \[2\]"):
        chain.replace({constant: {"input": np.ones(3)}})


@pytest.mark.parametrize("date", ["2025-06-10", "2025-12-01"])
@pytest.mark.parametrize("preset", ["n150", "p150"])
def test_an_old_descriptor_gets_the_figures_of_its_architecture(preset, date):
    converted = ttflat.convert(ttflat.system_desc(preset, date), allow=True)
    wanted = ttflat.system_desc(preset).root.system_desc
    assert converted.root.system_desc.to_dict() == wanted.to_dict()
    assert "typical value" in str(converted.changes)


def test_check_reports_what_a_descriptor_still_lacks():
    system = ttflat.system_desc("n150", "2025-12-01")
    unknown = ttflat.convert(system, allow=True)
    chip = unknown.root.system_desc.chip_descs[0]
    (finding,) = ttflat.check(unknown.replace({chip: {"dram_grid_size": None}}))
    assert (finding.rule, finding.message) == ("missing-field", "ChipDesc needs dram_grid_size")


def test_a_descriptor_with_an_unknown_hash_reopens_with_its_own_layout():
    old = ttflat.system_desc("n300", "2025-07-01")
    for made in (
        ttflat.convert(old, schema_hash="8" * 64, allow=True),
        ttflat.convert(ttflat.convert(old, allow=True), schema_hash="8" * 64),
        ttflat.convert(ttflat.system_desc("n300"), "2025-07-01", schema_hash="8" * 64, allow=True),
        ttflat.system_desc("n300", "2025-07-01", schema_hash="8" * 64),
    ):
        with pytest.warns(UserWarning, match="outline"):
            reopened = ttflat.loads(made.to_bytes())
        assert reopened.root.to_dict() == made.root.to_dict()


@pytest.mark.parametrize("name", ["system_2024_09", "system_2025_02"])
def test_the_real_compiler_takes_a_converted_descriptor(name, tmp_path):
    python = runtime.compiler_python()
    system = ttflat.convert(corpus(f"systems/{name}.ttsys"), schema_hash=COMPILER_HASH, allow=True)
    assert ttflat.check(system) == []
    system.save(tmp_path / "system.ttsys")
    settings = {"JAX_PLATFORMS": "tt", "TT_COMPILE_ONLY_SYSTEM_DESC": "system.ttsys"}
    settings |= {"TT_METAL_INSPECTOR": "0", "TT_METAL_INSPECTOR_RPC": "0"}
    subprocess.run([python, "-c", COMPILE], env=os.environ | settings, cwd=tmp_path, check=True)


def test_an_old_program_gets_the_hashes_and_strings_that_the_runtime_reads():
    new = ttflat.convert(corpus("programs/wide_resnet50.ttnn"), allow=True)
    assert {len(text) for text in hashes(new)} == {64}
    assert len(set(hashes(new))) > 1
    assert ttflat.check(new) == []
    ancient = ttflat.convert(corpus("programs/matmul_2024_09.ttnn"), allow=True)
    assert {op.loc_info for op in ancient.root.programs[0].operations} == {""}
    assert {finding.rule for finding in ttflat.check(ancient)} == {"placement"}


def test_save_takes_a_schema_from_a_path_or_one_that_was_added(tmp_path):
    needs.program("flatc")
    program = program_of(lambda p: p.relu(bf16(p)))
    same, fork, path = tmp_path / "same.fbs", tmp_path / "fork.fbs", tmp_path / "a.ttnn"
    same.write_text(ttflat.revision().to_fbs())
    assert ttflat.save(path, program, revision=same).revision == ttflat.revision()

    fork.write_text(same.read_text().replace("LeakyRelu", "Leaky"))
    before = path.read_bytes()
    with pytest.raises(ttflat.RevisionError, match=r"no hash.*ttflat schema add"):
        ttflat.save(path, program, revision=fork)
    assert path.read_bytes() == before
    path.write_bytes(before.replace(ttflat.loads(before).root.schema_hash.encode(), b"5" * 64))
    added = ttflat.add_schema(fork, like=path)
    for revision in (added, fork):
        for system in ("p150", ttflat.system_desc("p150")):
            ttflat.save(path, program, system, revision)
            assert (ttflat.open(path).root.schema_hash, ttflat.check(path)) == ("5" * 64, [])
