"""`ttflat check` and `ttflat diff`."""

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

    parser = command(commands, "diff", diff, "revision", "json", "max_expansion")
    parser.add_argument("a", metavar="A")
    parser.add_argument("b", metavar="B")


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


def diff(arguments: argparse.Namespace) -> int:
    """Compare two programs, two descriptors, or a program's descriptor and a machine's."""
    a, b = (ttflat.open(path, revision=arguments.revision) for path in (arguments.a, arguments.b))
    differences = ttflat.diff(a, b, max_expansion=arguments.max_expansion)
    if arguments.json:
        show_json([dataclasses.asdict(difference) for difference in differences])
    else:
        for difference in differences:
            show(str(difference))
    return int(bool(differences))
