"""`ttflat diff`."""

import argparse
import dataclasses

import ttflat
from ttflat._cli.common import Commands, command, show, show_json


def register(commands: Commands) -> None:
    parser = command(commands, "diff", diff, "revision", "json", "max_expansion")
    parser.add_argument("a", metavar="A")
    parser.add_argument("b", metavar="B")


def diff(arguments: argparse.Namespace) -> int:
    """Compare two programs, two descriptors, or a program's descriptor and a machine's."""
    a = ttflat.open(arguments.a, revision=arguments.revision)
    b = ttflat.open(arguments.b, revision=arguments.revision)
    differences = ttflat.diff(a, b, max_expansion=arguments.max_expansion)
    if arguments.json:
        show_json([dataclasses.asdict(difference) for difference in differences])
    else:
        for difference in differences:
            show(str(difference))
    return int(bool(differences))
