"""Schemas that a shared library embeds, as tt-mlir's runtime does."""

import json
import re
import shutil
import subprocess

import pytest

import ttflat
from support import flatc, forks, needs, outlines
from support.commands import cli


def build_library(path, *schemas, flags=()):
    """Embeds each schema with flatc, and compiles and strips the result."""
    work = path.parent / f"{path.name}.build"
    work.mkdir(parents=True)
    sources = [work / "base.cpp"]
    sources[0].write_text('extern "C" const char *decoy() { return "....BFBS is no schema"; }\n')
    for number, schema in enumerate(schemas):
        flatc.run("--cpp", "--bfbs-gen-embed", *flags, "-o", work / str(number), schema)
        (header,) = (work / str(number)).glob("*_bfbs_generated.h")
        (name,) = re.findall(r"struct (\w+BinarySchema)", header.read_text())
        namespace = "::".join(re.findall(r"^namespace (\w+)", header.read_text(), re.MULTILINE))
        sources.append(work / f"schema{number}.cpp")
        sources[-1].write_text(
            f'#include "{header}"\n'
            f'extern "C" const void *schema{number}() {{ return {namespace}::{name}::data(); }}\n'
        )
    subprocess.run(
        [needs.program("c++"), "-shared", "-fPIC", "-s", *sources, "-o", path], check=True
    )
    shutil.rmtree(work)
    return path


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    """The folder of a fork: its schemas, a file that it wrote, and its installed package."""
    folder = tmp_path_factory.mktemp("fork")
    schema = forks.schema(folder / "schemas")
    (folder / "model.ttnn").write_bytes(forks.data(schema))
    roots = [folder / "schemas" / name for name in flatc.ROOT_SCHEMAS.values()]
    build_library(folder / "plugin/lib/libTTMLIRRuntime.so", *roots)
    build_library(folder / "plugin/lib/libother.so")
    return folder


@pytest.fixture
def without_flatc(fork, monkeypatch):
    monkeypatch.setenv("FLATC", str(fork / "none"))


def assert_is_the_fork(binary):
    repeat, added, *_ = binary.root.programs[0].operations
    assert binary.exact
    assert (repeat.type.stride, repeat.type.repeats) == (7, 3)
    assert (added.type_type, added.type.gain) == ("FrobnicateOp", 2)


@pytest.mark.usefixtures("without_flatc")
@pytest.mark.parametrize("place", ["plugin/lib/libTTMLIRRuntime.so", "plugin"])
def test_a_library_or_its_package_gives_an_exact_file(place, fork):
    model = fork / "model.ttnn"
    assert_is_the_fork(ttflat.open(model, revision=fork / place))
    assert json.loads(cli("info", model, "--revision", fork / place, "--json").stdout)["exact"]
    assert not outlines.open_quietly(model).exact
    cli("schema", "add", fork / place, "--like", model)
    assert_is_the_fork(ttflat.open(model))


def test_a_library_has_the_layout_of_its_sources(fork):
    assert ttflat.revision(fork / "plugin").types() == ttflat.revision(fork / "schemas").types()


def test_a_size_prefixed_schema_is_found_under_any_name(fork, tmp_path):
    schema = fork / "schemas/ttnn/program.fbs"
    build_library(tmp_path / "package/_runtime.so.1", schema, flags=["--size-prefixed"])
    assert_is_the_fork(ttflat.open(fork / "model.ttnn", revision=tmp_path / "package"))


def test_a_library_or_package_without_a_schema_is_named(fork, tmp_path):
    with pytest.raises(ttflat.FormatError, match=r"libother\.so: this library embeds no schema"):
        ttflat.revision(fork / "plugin/lib/libother.so")
    shutil.copy(fork / "plugin/lib/libother.so", tmp_path)
    with pytest.raises(ttflat.FormatError, match="no library that embeds one"):
        ttflat.revision(tmp_path)


def test_a_library_that_is_cut_inside_its_schema_is_refused(fork, tmp_path):
    data = (fork / "plugin/lib/libTTMLIRRuntime.so").read_bytes()
    (tmp_path / "cut.so").write_bytes(data[: data.index(b"BFBS") + 2000])
    with pytest.raises(ttflat.FormatError, match="embeds no schema"):
        ttflat.revision(tmp_path / "cut.so")


def test_libraries_of_two_revisions_are_not_mixed(fork, tmp_path):
    shutil.copy(fork / "plugin/lib/libTTMLIRRuntime.so", tmp_path / "new.so")
    build_library(tmp_path / "old.so", flatc.SCHEMAS / "ttnn/program.fbs")
    with pytest.raises(ttflat.RevisionError, match="disagree"):
        ttflat.revision(tmp_path)


def test_the_warning_of_an_outline_is_one_line_that_suggests_the_runtime(fork):
    with pytest.warns(UserWarning, match="schema add INSTALLED_RUNTIME") as caught:
        ttflat.open(fork / "model.ttnn")
    assert len(str(caught[0].message).removeprefix(str(fork))) < 160
