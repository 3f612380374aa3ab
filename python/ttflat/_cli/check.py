"""`ttflat check`."""

import argparse
import dataclasses
import pathlib

from ttflat import _core
from ttflat._caches.source import open_checkpoint
from ttflat._cli.common import Commands, command, describe, plural, print_error, show, show_json


def register(commands: Commands) -> None:
    parser = command(commands, "check", check, "revision", "json", "keep_quantized")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders")
    parser.add_argument(
        "--against", metavar="CHECKPOINT", help="compare a weight cache with its source"
    )


def check(arguments: argparse.Namespace) -> int:
    """Verify the structure and meaning of files, and audit weight caches."""
    against = None
    if arguments.against is not None:
        against = open_checkpoint(arguments.against, None, arguments.keep_quantized)
    checker = _core.Checker(arguments.revision, against)
    findings = []
    is_complete = True
    for path in arguments.paths:
        try:
            findings += checker.check_path(pathlib.Path(path))
        except OSError as error:
            print_error(describe(error))
            is_complete = False

    errors = sum(finding.severity == "error" for finding in findings)
    warnings = sum(finding.severity == "warning" for finding in findings)
    if arguments.json:
        show_json([dataclasses.asdict(finding) for finding in findings])
    elif findings or is_complete:
        for finding in findings:
            show(str(finding))
        show(f"{plural(errors, 'error')}, {plural(warnings, 'warning')}")
    return int(errors > 0 or not is_complete)
