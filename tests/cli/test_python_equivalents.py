"""The public functions that the commands are made of."""

import io
import json
import pickle

import pytest

import ttflat
from support import checkpoints, forks, outlines, samples
from support.commands import cli
from ttflat import files


@pytest.fixture
def program(tmp_path):
    samples.binary().save(tmp_path / "a.ttnn")
    return tmp_path / "a.ttnn"


@pytest.fixture
def tensor(tmp_path):
    ttflat.pack(checkpoints.normal(32, 32), "bfloat16").save(tmp_path / "w.tensorbin")
    return tmp_path / "w.tensorbin"


@pytest.fixture
def fork(tmp_path):
    schema = forks.schema(tmp_path / "fork")
    (tmp_path / "fork.ttnn").write_bytes(forks.data(schema))
    return schema, tmp_path / "fork.ttnn"


def test_open_names_the_function_for_a_tensor_file_or_a_folder(tensor):
    with pytest.raises(ttflat.FormatError, match=r"ttflat\.load_tensor"):
        ttflat.open(tensor)
    with pytest.raises(IsADirectoryError, match=r"ttflat\.cache_info"):
        ttflat.open(tensor.parent)


def test_open_any_goes_by_contents(program, tensor, tmp_path):
    assert isinstance(files.open_any(program.rename(tmp_path / "p.tensorbin")), ttflat.Binary)
    assert isinstance(files.open_any(tensor.rename(tmp_path / "t.ttnn")), ttflat.Tensor)


def test_a_kind_is_told_by_its_suffix():
    names = ["a.TTNN", "a.ttb", "a.ttsys", "a.tensorbin", "ttnn"]
    assert [files.kind_by_name(name) for name in names] == ["ttnn", "ttm", "ttsys", None, None]


@pytest.mark.parametrize("long", [False, True])
def test_the_listing_is_what_ops_prints(long):
    printed = cli("ops", outlines.COMPILED / "mlp.ttnn", *["--long"] * long).stdout
    assert outlines.compiled("mlp").listing(long=long) == printed.splitlines()


def test_json_is_streamed_to_and_from_paths_and_files(program, tmp_path):
    binary, stream = ttflat.open(program), io.BytesIO()
    binary.write_json(stream, indent=None)
    assert stream.getvalue().decode() == binary.root.to_json(indent=None) + "\n"
    binary.write_json(tmp_path / "a.json")
    for source in (tmp_path / "a.json", io.BytesIO(stream.getvalue())):
        assert ttflat.from_json(source).root.to_dict() == binary.root.to_dict()


def test_write_json_refuses_wrong_arguments(program):
    binary = ttflat.open(program)
    with pytest.raises(ttflat.OverwriteError):
        binary.write_json(program)
    with pytest.raises(TypeError, match="a path or a binary file"):
        binary.write_json(1)
    with pytest.raises(ValueError, match="indent"):
        binary.write_json(io.BytesIO(), indent=-1)
    with pytest.raises(TypeError, match="bytes"):
        binary.write_json(io.StringIO())


def test_a_summary_of_caches_counts_files_and_lists_them(cache, source, tmp_path):
    ttflat.pack_checkpoint(source, tmp_path / "other", mesh=(1, 2), shard_dims=-1)
    removed, *kept = sorted((tmp_path / "other").glob("*.tensorbin"))
    removed.unlink()
    assert ttflat.diff_summary(cache, tmp_path / "other") == {
        "differences": 1,
        "same": len(kept),
        "changed": 0,
        "removed": 1,
        "added": 0,
        "fields": {},
        "files": ttflat.diff(cache, tmp_path / "other"),
    }


def test_an_open_binary_is_not_compared_with_tensors(tensor):
    with pytest.raises(ValueError, match="cannot be compared with a tensor file"):
        ttflat.diff(samples.binary(), tensor)


def test_an_added_schema_can_be_listed_compared_and_removed(fork):
    added = ttflat.add_schema(fork[0], like=fork[1])
    assert ttflat.revisions(added=True) == [added]
    assert "+  stride u32" in ttflat.revision().diff(added)
    assert "  stride u32" in added.types()["tt.target.ttnn.RepeatInterleaveOp"]
    ttflat.remove_schema(added)
    assert ttflat.revisions(added=True) == []
    with pytest.raises(ttflat.RevisionError, match="matches 0"):
        ttflat.remove_schema(added.id)


def test_revision_reads_the_paths_of_diff_and_strip(fork):
    # Without the revision, opening the file would warn of an outline, which fails a test.
    schema, path = fork
    assert ttflat.diff(path, path, revision=schema) == []
    assert ttflat.diff_summary(path, path, revision=schema)["differences"] == 0
    assert ttflat.strip(path, revision=schema).exact
    with pytest.raises(ValueError, match="already open"):
        ttflat.strip(samples.binary(), revision=schema)


def test_revision_is_the_target_of_convert():
    old = ttflat.convert(samples.binary(), revision="4b6791a342", allow=True)
    assert old.to_bytes() == ttflat.convert(samples.binary(), "4b6791a342", allow=True).to_bytes()
    with pytest.raises(TypeError, match="both name the target"):
        ttflat.convert(old, "newest", revision="4b6791a342")


def test_an_output_may_replace_only_its_own_kind_or_its_original(program, tensor):
    files.check_output(program, "ttnn")
    files.check_output(program, inputs=[program], rewrites=program)
    for arguments in ({"suffix": "json"}, {"inputs": [program]}, {"rewrites": tensor}):
        with pytest.raises(ttflat.OverwriteError):
            files.check_output(program, **arguments)


def test_check_output_refuses_arguments_that_would_check_nothing(program):
    with pytest.raises(ValueError, match="expected a suffix"):
        files.check_output(program, "jsno")
    with pytest.raises(TypeError, match="a list of paths"):
        files.check_output(program, inputs=str(program))


def test_write_keeps_a_file_of_another_kind(program, tmp_path):
    files.write(tmp_path / "a.json", b"{}")
    assert json.loads((tmp_path / "a.json").read_text()) == {}
    with pytest.raises(ttflat.OverwriteError):
        files.write(program, b"{}")


def test_text_for_reports():
    assert [files.size_text(n) for n in (1023, 1536, 2**50)] == [
        "1023 bytes",
        "1.5 KiB",
        "1024.0 TiB",
    ]
    assert files.printable("a\x1b[2J") == "a\\u{1b}[2J"
    assert files.short_location('loc("model.py":7:10)') == "model.py:7"


def test_pickles_of_check_and_diff_load_from_their_old_modules():
    assert pickle.loads(b"cttflat._files.check\ncheck\n.") is ttflat.check
    assert pickle.loads(b"cttflat._files.compare\ndiff\n.") is ttflat.diff
