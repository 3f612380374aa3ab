"""Conversion between revisions, and system descriptors."""

import json
import os
import subprocess

import pytest

import ttflat
from support import flatc, layouts, needs, runtime, samples
from support.commands import cli

EXACT = needs.corpus(lambda entry: entry.get("exact") and entry["kind"] in ("ttnn", "ttm"))
PRESETS = {"n150": "n150", "n300": "n300", "llmbox": "n300-llmbox", "p150": "p150"}
COMPILER_HASH = "f0b54f1568f8f39c9910f4e652cd40fa551fdb1bf4172fab3710429031c23159"
COMPILE = """
import jax, jax.numpy as jnp
repeat = jax.jit(lambda x: jnp.repeat(x, 3, axis=1), compiler_options={"export_path": "out"})
repeat.lower(jax.ShapeDtypeStruct((4, 8, 32), jnp.bfloat16)).compile()
"""


def corpus(name):
    return ttflat.open(needs.corpus_file(name))


def refusals(binary, to=None):
    with pytest.raises(ttflat.RevisionError) as caught:
        ttflat.convert(binary, to)
    changes = [change for change in caught.value.changes if change.kind != "harmless"]
    assert all(change.field in str(caught.value) for change in changes)
    return {change.field: change for change in changes}


def test_a_stale_descriptor_changes_only_in_its_hash(tmp_path):
    old, new = corpus("systems/n150_c122760f.ttsys"), corpus("systems/n150_92f6a8a8.ttsys")
    converted = ttflat.convert(old, to="newest")
    assert converted.root.to_dict() == old.root.to_dict() | {"schema_hash": new.root.schema_hash}
    assert [difference.name for difference in ttflat.diff(old, converted)] == ["schema_hash"]
    cli("convert", old.path, "--like", new.path, "-o", tmp_path / "like.ttsys")
    assert (tmp_path / "like.ttsys").read_bytes() == converted.to_bytes()


@pytest.mark.parametrize("name", ["system_2024_09", "system_2025_02"])
def test_old_descriptors_list_the_fields_that_they_lack(name):
    assert refusals(corpus(f"systems/{name}.ttsys"))["ChipDesc.dram_grid_size"].kind == "missing"


@pytest.mark.parametrize("name", EXACT)
def test_every_program_converts_to_what_flatc_reads_or_is_refused_with_reasons(name):
    binary = corpus(name)
    forced = ttflat.convert(binary, allow=True)
    serious = {change.field for change in forced.changes if change.kind != "harmless"}
    assert not serious or set(refusals(binary)) == serious
    assert ttflat.convert(binary, allow=serious).to_bytes() == forced.to_bytes()
    assert ttflat.loads(forced.to_bytes()).revision == ttflat.revision()
    assert forced.nbytes < 1.1 * binary.nbytes + 256
    if binary.nbytes < 1 << 20:
        theirs = flatc.to_tree(flatc.SCHEMAS / flatc.ROOT_SCHEMAS[binary.kind], forced.to_bytes())
        flatc.assert_same(json.loads(forced.root.to_json()), theirs)


@pytest.mark.parametrize("name", ["zimage_norm", "zimage_conv"])
def test_real_programs_go_to_the_newest_and_come_back(name):
    binary = corpus(f"programs/{name}.ttnn")
    newest = ttflat.convert(binary, to=ttflat.revision())
    assert ttflat.diff(binary, newest) == []
    assert ttflat.convert(newest, to=binary.revision).root.to_dict() == binary.root.to_dict()


def test_a_value_that_would_be_lost_stops_the_command(tmp_path):
    binary, output = corpus("programs/zimage_norm_composite.ttnn"), tmp_path / "new.ttnn"
    assert list(refusals(binary)) == ["GroupNormOp.core_grid"]
    assert "operations[" in cli("convert", binary.path, "-o", output, status=1).stderr
    assert not output.exists()
    allowed = cli("convert", binary.path, "-o", output, "--allow", "groupnormop.core_grid")
    assert "lost: GroupNormOp.core_grid" in allowed.stderr


def test_renamed_fields_and_members_carry_over(tmp_path):
    old = ttflat.convert(samples.binary(), "4b6791a342", allow=True)
    schema = layouts.write_schema(tmp_path, layouts.index_of("4b6791a342"), "ttnn")
    constant = flatc.to_tree(schema, old.to_bytes())["programs"][0]["operations"][1]["type"]
    assert constant["data"] == [1, 255]
    back = ttflat.convert(old, allow=True).root.programs[0].operations[1].type
    assert (back.input.tobytes(), back.input_dtype) == (b"\x01\xff", "UInt8")


def test_an_operation_that_the_target_lacks_is_reported():
    binary = samples.binary([samples.operation("CopyOp", src=samples.tensor(1))])
    change = refusals(binary, "2026-01-01")["Operation.type"]
    assert (change.kind, change.path) == ("lost", "programs[0].operations[0].type")
    assert "CopyOp" in change.message


def test_a_program_does_not_take_a_bare_hash():
    with pytest.raises(ttflat.RevisionError, match="misread"):
        ttflat.convert(samples.binary(), schema_hash="ab" * 32)


@pytest.mark.parametrize(("preset", "name"), PRESETS.items())
def test_presets_have_the_figures_of_real_machines(preset, name):
    real = corpus(f"systems/{name}_92f6a8a8.ttsys").root
    ours = ttflat.system_desc(preset).root
    assert ours.system_desc.to_dict() == real.system_desc.to_dict()
    assert ours.schema_hash == real.schema_hash


def test_every_revision_with_a_hash_has_presets():
    for revision in ttflat.revisions():
        if not revision.schema_hash:
            with pytest.raises(ttflat.RevisionError, match="2025-06-09"):
                ttflat.system_desc("n300", revision)
            continue
        binary = ttflat.loads(ttflat.system_desc("n300", revision).to_bytes())
        assert revision in binary.revisions
        chip = binary.root.system_desc.chip_descs[1]
        assert [name for name in chip if chip[name] in (None, 0)] == []


@pytest.mark.parametrize("preset", PRESETS)
def test_the_real_compiler_compiles_with_each_preset(preset, tmp_path):
    python = runtime.compiler_python()
    system = tmp_path / "system.ttsys"
    cli("system", preset, "--schema-hash", COMPILER_HASH, "-o", system)
    settings = {"JAX_PLATFORMS": "tt", "TT_COMPILE_ONLY_SYSTEM_DESC": str(system)}
    settings |= {"TT_METAL_INSPECTOR": "0", "TT_METAL_INSPECTOR_RPC": "0"}
    subprocess.run([python, "-c", COMPILE], env=os.environ | settings, cwd=tmp_path, check=True)
    (path,) = (tmp_path / "out").glob("*.ttnn")
    with pytest.warns(UserWarning, match="outline"):
        compiled = ttflat.open(path)
    assert "ttnn.repeat_interleave" in compiled.ops()["name"]
    machine = ttflat.system_desc(preset).info()["machine"]
    assert compiled.info()["machine"] == machine
