"""`ttflat diff`."""

import argparse

import ttflat
from ttflat._cli import program_diff
from ttflat._cli.common import Commands, command, reads


def register(commands: Commands) -> None:
    parser = command(commands, "diff", diff, "revision", "json", "max_expansion")
    parser.add_argument("a", metavar="A")
    parser.add_argument("b", metavar="B")
    parser.add_argument(
        "--summary",
        action="store_true",
        help="count the differences by operation and by field, and compare the peaks of memory",
    )
    reads(parser, "a", "b")


def diff(arguments: argparse.Namespace) -> int:
    """Compare two programs, two descriptors, or a program's descriptor and a machine's."""
    a = ttflat.open(arguments.a, revision=arguments.revision)
    b = ttflat.open(arguments.b, revision=arguments.revision)
    return program_diff.run(a, b, arguments)
