"""A file that replaces another gives nobody access that the old one did not."""

import os
import pathlib
import stat
import struct
import tempfile

import pytest

import ttflat
from support.commands import cli

ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
OWNER, USER, GROUP, MASK, OTHERS = 1, 2, 4, 16, 32
NOBODY = 65534
TENSOR = ttflat.pack([1.0], "float32")


def set_list(path, key, group):
    """Lets one more user read and write."""
    entries = [(OWNER, 6, -1), (USER, 6, 4321), (GROUP, group, -1), (MASK, 6, -1), (OTHERS, 0, -1)]
    value = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(path, key, value)
    except (AttributeError, OSError):
        pytest.skip("this file system has no POSIX access control lists")
    return value


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def path(tmp_path):
    TENSOR.save(tmp_path / "t.tensorbin")
    return tmp_path / "t.tensorbin"


def test_an_access_control_list_is_kept(path):
    entries = set_list(path, ACCESS, group=0)
    TENSOR.save(path)
    assert os.getxattr(path, ACCESS) == entries


def test_the_list_that_a_folder_hands_down_is_not_added(path):
    path.chmod(0o640)
    set_list(path.parent, DEFAULT, group=4)
    TENSOR.save(path)
    assert (ACCESS in os.listxattr(path), mode(path)) == (False, 0o640)


def test_a_link_in_a_cache_passes_on_the_access_of_its_target(path):
    path.chmod(0o600)
    (cache := path.with_name("cache")).mkdir()
    (cache / path.name).symlink_to(path)
    cli("convert", cache, "-o", cache)
    assert ((cache / path.name).is_symlink(), mode(cache / path.name)) == (False, 0o600)


@pytest.fixture
def public_folder():
    """A folder that another user can reach, as they cannot `tmp_path`."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield pathlib.Path(folder)


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="needs to be root")
@pytest.mark.parametrize(("before", "after"), [(0o664, 0o644), (0o604, 0o600), ("list", 0o600)])
def test_a_user_who_cannot_keep_the_group_only_takes_access_away(before, after, public_folder):
    TENSOR.save(path := public_folder / "t.tensorbin")
    os.chown(path, 0, 4321)
    if before == "list":
        set_list(path, ACCESS, group=4)
    else:
        path.chmod(before)
    os.seteuid(NOBODY)
    try:
        TENSOR.save(path)
    finally:
        os.seteuid(0)
    assert (path.stat().st_gid, mode(path), ACCESS in os.listxattr(path)) == (
        os.getgid(),
        after,
        False,
    )
