"""`ttflat convert`."""

import argparse

from ttflat._cli import checkpoints
from ttflat._cli.common import Commands, command


def register(commands: Commands) -> None:
    parser = command(commands, "convert", convert, "output")
    parser.add_argument("file", metavar="FILE")
    checkpoints.add_convert_options(parser)


def convert(arguments: argparse.Namespace) -> int | None:
    """Rewrite tensor files for another mesh."""
    return checkpoints.convert_tensors(arguments)
