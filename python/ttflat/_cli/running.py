"""`ttflat run`."""

import argparse
import os
import pathlib
import sys

from ttflat._cli.common import Commands, command, print_error

# Python imports the `sitecustomize` of this folder before it starts the program.
STARTUP = pathlib.Path(__file__).with_name("startup")


def register(commands: Commands) -> None:
    parser = command(commands, "run", run)
    parser.usage = "%(prog)s [-h] (SCRIPT | -m MODULE) [ARGS ...]"
    text = "run a module, as python -m does"
    parser.add_argument("-m", dest="is_module", action="store_true", help=text)
    text = "the script or module, and its arguments"
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="SCRIPT ARGS", help=text)


def run(arguments: argparse.Namespace) -> int:
    """Run a Python program whose calls of ttnn.from_torch use ttflat's kernels.

    The results are ttnn's, byte for byte. The last lines say which calls ttflat took over, and
    which it left to ttnn. The exit status is the program's.
    """
    words = arguments.words[1:] if arguments.words[:1] == ["--"] else arguments.words
    if not words:
        print_error("name a script to run, or a module after -m")
        return 2
    folders = filter(None, [str(STARTUP), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(folders)}
    if not arguments.is_module:
        os.stat(words[0])
    # A new interpreter has not imported NumPy, and keeps the program as `__main__` until exit.
    python = [sys.executable, "-m" if arguments.is_module else "--"]
    os.execve(sys.executable, [*python, *words], environment)
