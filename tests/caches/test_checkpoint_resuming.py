"""Second runs, and runs that do not get to their end."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
import warnings

import pytest

import ttflat
from support import checkpoints as ck
from support import needs
from support.commands import COMMAND, cli

MODEL = ck.small_model()
STORED = needs.ROOT / "tests" / "stored" / "checkpoints"


@pytest.fixture
def cache(source, tmp_path):
    ttflat.pack_checkpoint(source, tmp_path / "cache")
    return tmp_path / "cache"


def redone(source, cache, **options):
    return ck.with_status(ttflat.pack_checkpoint(source, cache, **options), "packed")


def test_a_second_run_touches_nothing(source, cache):
    def stamps():
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in cache.iterdir()}

    before = stamps()
    assert redone(source, cache) == []
    assert stamps() == before


def test_a_second_run_redoes_what_is_missing_or_damaged(source, cache):
    before = ck.contents(cache)
    ck.file_of(cache, "embed.weight").unlink()
    ck.flip_bit(ck.file_of(cache, "norm.weight"))
    os.truncate(ck.file_of(cache, "positions"), 100)
    assert redone(source, cache) == ["embed.weight", "norm.weight", "positions"]
    assert ck.contents(cache) == before


def test_a_second_run_redoes_what_has_another_source_or_settings(source, cache):
    stamp = source.stat()
    ck.save(source, {**MODEL, "layers.1.mlp.weight": ck.normal(128, 64, seed=7)})
    os.utime(source, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert redone(source, cache) == ["layers.1.mlp.weight"]
    recipe = {"rule": [{"match": "embed*", "mesh": [1, 2], "shard_dims": 1}]}
    assert redone(source, cache, recipe=recipe) == ["embed.weight"]
    assert ck.findings(cache, against=source) == []


def test_files_that_only_an_earlier_run_asked_for_are_kept_with_a_warning(source, cache):
    with pytest.warns(UserWarning, match=r"earlier runs \(embed.weight_dtype_BFLOAT8_B.* 2 more"):
        assert len(redone(source, cache, dtype="bfloat4_b")) == 3
    with pytest.warns(UserWarning, match="BFLOAT4_B"):
        assert redone(source, cache) == []


def test_a_damaged_manifest_is_replaced_and_a_later_one_is_left_alone(source, cache):
    before = ck.contents(cache)
    os.truncate(cache / ck.MANIFEST, 200)
    assert ck.findings(cache) == [("error", "manifest", ck.MANIFEST)]
    with pytest.warns(UserWarning, match="packed again"):
        assert redone(source, cache) == sorted(MODEL)
    assert ck.contents(cache) == before
    (cache / ck.MANIFEST).write_text('{"version": 2}')
    with pytest.raises(ValueError, match="found 2; upgrade ttflat"):
        redone(source, cache)
    assert ck.manifest(cache) == {"version": 2}


def test_two_runs_cannot_share_a_folder(source, cache):
    with pytest.raises(OSError, match="another ttflat run"):
        ttflat.pack_checkpoint(source, cache, progress=lambda *_: redone(source, cache))
    assert redone(source, cache) == []


KILLED_RUN = """
import os, signal, sys, ttflat
def die_after_two(done, total):
    with open(sys.argv[2] + "/.ttflat-journal") as journal:
        if len(journal.readlines()) == 2:
            os.kill(os.getpid(), signal.SIGKILL)
ttflat.pack_checkpoint(sys.argv[1], sys.argv[2], progress=die_after_two)
"""


def test_a_killed_run_is_resumed_to_the_same_cache(source, cache, tmp_path):
    killed = tmp_path / "killed"
    done = subprocess.run([sys.executable, "-c", KILLED_RUN, source, killed], timeout=60)
    assert done.returncode == -signal.SIGKILL
    assert ("error", "unfinished", ck.MANIFEST) in ck.findings(killed)
    with (killed / ".ttflat-journal").open("a") as journal:
        journal.write('["a line that the kill tore')
    assert len(redone(source, killed)) == len(MODEL) - 2
    assert ck.contents(killed) == ck.contents(cache)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_signal_within_a_tensor_leaves_no_partial_file_under_a_real_name(sent, status, tmp_path):
    tensors = {"small": ("F32", 4, [64, 64]), "vast": ("F32", 4, [1 << 19, 1 << 13])}
    source, cache = ck.save_raw(tmp_path / "m.safetensors", tensors), tmp_path / "cache"
    pack, journal = ["pack", source, cache, "--dtype", "bfloat4_b"], cache / ".ttflat-journal"
    with subprocess.Popen(
        [*COMMAND, *pack],
        env={**os.environ, "TTFLAT_THREADS": "2"},
        # A shell starts its background jobs with this signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (any(cache.glob(".*.part")) and journal.exists() and journal.stat().st_size):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(sent)
    assert process.returncode == status
    assert [path.name for path in cache.glob("*.tensorbin")] == [ck.name("small", "bfloat4_b")]
    assert any(cache.glob(".*.part")) == (sent == signal.SIGKILL)
    assert "0 packed, 1 kept" in cli(*pack, "--skip", "vast").stdout
    assert sorted(os.listdir(cache)) == [ck.name("small", "bfloat4_b"), ck.MANIFEST]


ON_A_SMALL_DISK = """
mount -t tmpfs -o size=600k none disk
"$@" 2> error && exit 1
cp -r disk/cache when-full
mount -t tmpfs -o remount,size=4m none disk
"$@" > report
cp -r disk/cache resumed
"""


def test_a_full_disk_leaves_only_whole_files_and_the_run_resumes(tmp_path):
    private = [needs.program("unshare"), "--map-root-user", "--mount"]
    (tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "none", tmp_path / "disk"]
    if subprocess.run([*private, *mount], capture_output=True).returncode:
        needs.missing("mount", "this system lets no user mount a tmpfs")
    source = ck.save(tmp_path / "m.safetensors", {f"w{i}": ck.normal(256, 512) for i in range(8)})
    ttflat.pack_checkpoint(source, tmp_path / "roomy")
    pack = [*COMMAND, "pack", source, "disk/cache", "--json"]
    subprocess.run([*private, "sh", "-ec", ON_A_SMALL_DISK, "sh", *pack], cwd=tmp_path, check=True)

    assert "No space left on device" in (tmp_path / "error").read_text()
    expected, left = ck.contents(tmp_path / "roomy"), ck.contents(tmp_path / "when-full")
    del left[ck.MANIFEST], left[".ttflat-journal"]
    assert left.items() < expected.items()
    assert ck.contents(tmp_path / "resumed") == expected
    report = json.loads((tmp_path / "report").read_text())
    assert {file["file"] for file in report["files"] if file["status"] == "kept"} <= set(left)


def test_a_write_that_fails_keeps_the_file_that_was_there(source, cache):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    before = ck.contents(cache)
    done = cli("pack", source, cache, "--transpose", status=1, preexec_fn=limit)
    assert ".tensorbin: File too large" in done.stderr
    assert ck.contents(cache) == before


def test_a_cache_and_a_recipe_of_version_1_still_open(tmp_path):
    source = ck.save(tmp_path / "m.safetensors", ck.stored_model())
    ttflat.pack_checkpoint(source, cache := tmp_path / "cache", recipe=STORED / "recipe-1.toml")
    shutil.copy(STORED / "manifest-1.json", cache / ck.MANIFEST)
    assert ck.findings(cache, against=source) == []
    assert redone(source, cache, recipe=STORED / "recipe-1.toml") == []


def test_a_recipe_of_version_2_makes_the_files_that_it_always_made(tmp_path):
    ttflat.pack_checkpoint(ck.stored_model(), tmp_path / "cache", recipe=STORED / "recipe-2.toml")
    assert ck.manifest(tmp_path / "cache") == json.loads(
        (STORED / "manifest-of-recipe-2.json").read_text()
    )


def test_a_warning_names_the_callers_line_and_as_an_error_loses_no_work(source, cache):
    with pytest.warns(UserWarning, match="earlier runs") as caught:
        ttflat.pack_checkpoint(source, cache, "bfloat16")
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(UserWarning, match="earlier runs"):
            ttflat.pack_checkpoint(source, cache, "bfloat4_b")
        warnings.simplefilter("ignore")
        assert ck.manifest(cache)["complete"]
        assert redone(source, cache, dtype="bfloat4_b") == []


def test_a_warning_escapes_the_name_of_a_folder(source, tmp_path):
    ttflat.pack_checkpoint(source, cache := tmp_path / "a\x1b[2J")
    with pytest.warns(UserWarning, match=r"a\\u\{1b\}\[2J: kept files"):
        ttflat.pack_checkpoint(source, cache, "bfloat16")
