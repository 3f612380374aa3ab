"""Bad bytes give a FormatError that names the cause and the place."""

import struct

import pytest

import ttflat
import ttflat.ttnn as fb
from support import samples
from support.commands import cli

GOOD = samples.data()


def patched(data, offset, replacement):
    return data[:offset] + replacement + data[offset + len(replacement) :]


def changed_byte(table, before, after):
    """A message, and the one byte in which another differs from it."""
    first, second = table.dumps(before), table.dumps(after)
    (offset,) = (i for i, pair in enumerate(zip(first, second, strict=True)) if pair[0] != pair[1])
    return first, offset


NAME = GOOD.index(b"main")
FILES = {
    "an empty file": b"",
    "only 5 bytes": GOOD[:5],
    "truncated": GOOD[:-8],
    "too long": GOOD + bytes(8),
    'identifier "ABCD"': patched(GOOD, 8, b"ABCD"),
    "another kind": patched(GOOD, 8, b"TTSY"),
    "without its size prefix": GOOD[4:],
    "expected an offset": patched(GOOD, 4, b"\xff\xff\xff\x7f"),
    r"programs\[0\].name: expected UTF-8": patched(GOOD, NAME, b"\xff"),
    r"programs\[0\].name: expected a zero byte": patched(GOOD, NAME + 4, b"!"),
    r"programs\[0\].name: expected a length": patched(GOOD, NAME - 4, b"\0\0\0\1"),
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
    "JSON text": b'\xef\xbb\xbf{"version": {}}',
    "MLIR text": b"#loc = loc(unknown)\nmodule {\n}\n",
}


@pytest.mark.parametrize("message", FILES)
def test_a_bad_file_raises_and_the_command_says_one_line(message, tmp_path):
    path = tmp_path / "bad.ttnn"
    path.write_bytes(FILES[message])
    with pytest.raises(ttflat.FormatError, match=message) as caught:
        ttflat.open(path)
    assert isinstance(caught.value, ValueError)
    assert (caught.value.file, type(caught.value.offset)) == (str(path), int)
    for command in ("info", "dump"):
        done = cli(command, path, status=1)
        assert (done.stdout, done.stderr) == ("", f"ttflat: {caught.value}\n")


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        ttflat.open(tmp_path / "none")
    assert "Is a directory" in cli("info", tmp_path, status=1).stderr


def test_misalignment_is_refused():
    data = fb.TensorRef.dumps({"global_id": 1})
    size, root = struct.unpack_from("<II", data)
    with pytest.raises(ttflat.FormatError, match="multiple of 4"):
        fb.TensorRef.loads(
            struct.pack("<II", size + 2, root + 2) + b"\0\0" + data[8:], revision="newest"
        )


def test_an_undeclared_union_tag_fails_verification():
    data, offset = changed_byte(
        fb.FullOp, *({"fill_value_type": t, "fill_value": {}} for t in ("FP", "I32"))
    )
    with pytest.raises(
        ttflat.FormatError, match=rf"fill_value_type.*undeclared number 9 \(at byte {offset}\)"
    ):
        fb.FullOp.loads(patched(data, offset, b"\x09"), revision="newest")


def test_the_tags_and_values_of_a_vector_of_unions_are_verified():
    trees = [
        {"additional_args_type": [t], "additional_args": [{}]}
        for t in ("TensorRef", "GlobalSemaphoreRef")
    ]
    data, tag = changed_byte(fb.GenericOp, *trees)
    for bad, message in (
        (patched(data, tag, b"\x09"), "undeclared"),
        (patched(data, tag - 4, b"\0"), "a tag for each"),
    ):
        with pytest.raises(ttflat.FormatError, match=message):
            fb.GenericOp.loads(bad, revision="newest")
    with pytest.raises(ttflat.FormatError, match=r"additional_args\[0\].*no vtable"):
        fb.GenericOp.loads(data[:-4] + b"\xff\xff\xff\x7f", revision="newest")


def test_an_undeclared_enum_value_is_never_shown():
    data, offset = changed_byte(fb.MemoryDesc, {"data_type": "Int32"}, {"data_type": "Int8"})
    view = fb.MemoryDesc.loads(patched(data, offset, b"\x63"), revision="newest")
    for read in (lambda: view.data_type, view.to_dict, view.to_json):
        with pytest.raises(ttflat.FormatError, match=r"MemoryDesc\.data_type.*99"):
            read()


def test_without_verification_bad_bytes_raise_when_read():
    program = ttflat.loads(patched(GOOD, NAME - 4, b"\0\0\0\1"), verify=False).root.programs[0]
    assert len(program.operations) == 3
    with pytest.raises(ttflat.FormatError, match=r"Program\.name"):
        _ = program.name


def shared_tree(count):
    """`count` programs that share `count` operations that share `count` inputs."""
    fbb = ttflat.Builder()
    concat = fb.ConcatOp.create(fbb, inputs=[fb.TensorRef.create(fbb)] * count)
    program = fb.Program.create(fbb, operations=[fb.Operation.create(fbb, type=concat)] * count)
    return ttflat.loads(fbb.finish(fb.TTNNBinary.create(fbb, programs=[program] * count)))


def test_a_trillion_visits_verify_but_do_not_expand():
    binary = shared_tree(10_000)
    assert binary.root.programs[-1].operations[-1].type.inputs[-1].global_id == 0
    for expand in (binary.root.to_dict, binary.root.to_json, binary.info):
        with pytest.raises(ttflat.LimitError, match="max_expansion"):
            expand()


def test_a_shared_payload_counts_towards_the_expansion_of_a_dict():
    fbb = ttflat.Builder("2025-06-01")
    op = fb.Operation.create(fbb, type=fb.ConstantOp.create(fbb, data=bytes(1 << 20)))
    data = fbb.finish(fb.Program.create(fbb, operations=[op] * 100))
    program = fb.Program.loads(data, revision="2025-06-01")
    with pytest.raises(ttflat.LimitError, match=r"^Program\.operations\[\d+\].*max_expansion"):
        program.to_dict(max_expansion=1)
    assert len({id(op["type"]["data"]) for op in program.to_dict()["operations"]}) == 1


def test_the_limit_on_expansion_can_be_raised():
    root = shared_tree(40).root
    with pytest.raises(ttflat.LimitError):
        root.to_dict(max_expansion=1)
    assert len(root.to_dict(max_expansion=3)["programs"]) == 40
