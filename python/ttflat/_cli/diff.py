"""`ttflat diff`."""

import argparse

import ttflat
from ttflat._caches import cache
from ttflat._cli import cache_reports, program_diff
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
    """Compare two programs, descriptors, tensor files or caches, or a program and a machine."""
    if cache.holds_tensors(arguments.a) or cache.holds_tensors(arguments.b):
        return cache_reports.diff(arguments)
    a = ttflat.open(arguments.a, revision=arguments.revision)
    b = ttflat.open(arguments.b, revision=arguments.revision)
    return program_diff.run(a, b, arguments)
