"""`ttflat check`."""

import argparse
import dataclasses

import ttflat
from ttflat._cli.common import Commands, command, plural, show, show_json


def register(commands: Commands) -> None:
    parser = command(commands, "check", check, "json")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders")
    parser.add_argument(
        "--against", metavar="CHECKPOINT", help="compare a weight cache with its source"
    )


def check(arguments: argparse.Namespace) -> int:
    """Verify the structure and meaning of files, and audit weight caches."""
    findings = [
        finding
        for path in arguments.paths
        for finding in ttflat.check(path, against=arguments.against)
    ]
    errors = sum(finding.severity == "error" for finding in findings)
    if arguments.json:
        show_json([dataclasses.asdict(finding) for finding in findings])
    else:
        for finding in findings:
            show(str(finding))
        show(f"{plural(errors, 'error')}, {plural(len(findings) - errors, 'warning')}")
    return int(errors > 0)
