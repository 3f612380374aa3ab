"""The preset against the digests of the caches that tt-metal's own model code wrote."""

import hashlib
import json
import runpy

import pytest

import ttflat
from support import needs
from support.commands import cli

REFERENCES = {
    "tt-transformers": needs.SHARED / "caches/references-2026-06.json",
    "tt-transformers@0.68": needs.SHARED / "caches/references.json",
}
CASES = [
    pytest.param(preset, case, id=f"{preset}-{case['name']}")
    for preset, path in REFERENCES.items()
    for case in (json.loads(path.read_text()) if path.exists() else [{"name": "no references"}])
]


def digests(root):
    return {
        path.relative_to(root).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in root.rglob("*")
        if path.is_file() and path.name != "ttflat-manifest.json"
    }


def model_of(case):
    if "hub" in case:
        try:
            ttflat.load_checkpoint(case["hub"])
        except FileNotFoundError as error:
            needs.missing("model", str(error))
        return case["hub"]
    toy = runpy.run_path(str(needs.shared("caches/toy.py")))
    toy["write"](case["config"], case["model"], case["seed"])
    return case["model"]


@pytest.mark.parametrize(("preset", "case"), CASES)
def test_the_preset_and_its_printed_recipe_give_every_file(preset, case, here):
    needs.shared()
    model = model_of(case)
    flags = ["--for", preset, "--system", case["system"]]
    flags += ["--precision", case["precision"], *["--hf-rope"] * case.get("use_hf_rope", False)]
    expected = {f"{case['folder']}/{name}": digest for name, digest in case["files"].items()}

    printed = cli("pack", model, "preset", *flags)
    assert digests(here / "preset") == expected
    assert printed.stderr == ""

    (here / "recipe.toml").write_text(cli("recipe", model, *flags).stdout)
    cli("pack", model, "printed", "--recipe", "recipe.toml")
    assert digests(here / "printed") == expected

    found = ttflat.check("preset", against=model)
    assert [(note.severity, note.rule) for note in found] == [("note", "against")] * len(expected)
