"""Finds the crates that cargo has checked, so that a script can compile other code against them."""

import json
import pathlib
import re
import subprocess


def version(artifact: dict[str, str]) -> list[int]:
    return [int(part) for part in re.findall(r"(\d+)\.(\d+)\.(\d+)", artifact["package_id"])[-1]]


def libraries(command: str, *options: str) -> dict[str, pathlib.Path]:
    """Run cargo, and return the metadata file of the latest version of each library."""
    cargo = ["cargo", command, "--quiet", "--locked", "--workspace"]
    cargo += ["--message-format=json-render-diagnostics", *options]
    messages = map(json.loads, subprocess.check_output(cargo, text=True).splitlines())
    artifacts = [message for message in messages if message["reason"] == "compiler-artifact"]
    found = {}
    for artifact in sorted(artifacts, key=version):
        if artifact["target"]["kind"] == ["lib"] and not artifact["profile"]["test"]:
            for name in artifact["filenames"]:
                if name.endswith(".rmeta"):
                    found[artifact["target"]["name"]] = pathlib.Path(name)
    return found
