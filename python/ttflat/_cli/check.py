"""`ttflat check`."""

import argparse
import dataclasses

import ttflat
from ttflat._cli.common import Commands, command, complain, describe, plural, show, show_json


def register(commands: Commands) -> None:
    parser = command(commands, "check", check, "revision", "json")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders")
    parser.add_argument(
        "--against", metavar="CHECKPOINT", help="compare a weight cache with its source"
    )


def check(arguments: argparse.Namespace) -> int:
    """Verify the structure and meaning of files, and audit weight caches."""
    findings, is_complete = [], True
    for path in arguments.paths:
        try:
            findings += ttflat.check(path, revision=arguments.revision, against=arguments.against)
        except OSError as error:
            complain(describe(error))
            is_complete = False
    errors, warnings = (
        sum(f.severity == level for f in findings) for level in ("error", "warning")
    )
    if arguments.json:
        show_json([dataclasses.asdict(finding) for finding in findings])
    elif findings or is_complete:
        for finding in findings:
            show(str(finding))
        show(f"{plural(errors, 'error')}, {plural(warnings, 'warning')}")
    return int(errors > 0 or not is_complete)
