"""`ttflat slice`."""

import argparse
import re

from ttflat._cli.common import Commands, command, open_binary, plural, show, show_json


def _run_of_operations(text: str) -> slice:
    found = re.fullmatch(r"\s*(-?\d{1,18})?\s*:\s*(-?\d{1,18})?\s*", text)
    if not found:
        raise argparse.ArgumentTypeError(f"expected START:STOP, such as 10:20, found {text!r}")
    start, stop = (None if end is None else int(end) for end in found.groups())
    return slice(start, stop)


def register(commands: Commands) -> None:
    parser = command(commands, "slice", cut, "file", "revision", "json", "output")
    parser.add_argument(
        "operations",
        type=_run_of_operations,
        metavar="START:STOP",
        help="positions as `ttflat ops` shows them, without STOP; either may be left out, "
        "and a negative START goes after --",
    )
    parser.add_argument("--program", help="a name or number (default: the first public one)")


def cut(arguments: argparse.Namespace) -> None:
    """Cut some operations out of a program, as a file that runs by itself."""
    run = arguments.operations
    piece = open_binary(arguments).slice(run.start, run.stop, arguments.program)
    piece.save(arguments.output)
    program = piece.root.programs[0]
    counts = {side: len(program[side]) for side in ("operations", "inputs", "outputs")}
    if arguments.json:
        show_json(counts)
    else:
        show(", ".join(plural(count, side.removesuffix("s")) for side, count in counts.items()))
