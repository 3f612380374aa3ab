"""`ttflat run`."""

import argparse
import atexit
import importlib.util
import os
import runpy
import sys

import ttflat
from ttflat._cli.common import Commands, command, describe, print_error


def register(commands: Commands) -> None:
    parser = command(commands, "run", run)
    parser.usage = "%(prog)s [-h] (SCRIPT | -m MODULE) [ARGS ...]"
    text = "run a module, as python -m does"
    parser.add_argument("-m", dest="is_module", action="store_true", help=text)
    text = "the script or module, and its arguments"
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="SCRIPT ARGS", help=text)


def _check_exists(target: str, is_module: bool) -> None:
    if not is_module:
        os.stat(target)
    # Finding a submodule would run its package, so only the package is looked for.
    elif importlib.util.find_spec(target.partition(".")[0]) is None:
        raise ImportError(f"there is no module named {target}")


def _report(acceleration: ttflat.Acceleration, process: int) -> None:
    # A forked child inherits this function, and the counts from before the fork.
    if os.getpid() == process:
        for line in acceleration.summary():
            print_error(line)


def run(arguments: argparse.Namespace) -> int:
    """Run a Python program whose calls of ttnn.from_torch use ttflat's kernels.

    The results are ttnn's, byte for byte. The last lines say which calls ttflat took over, and
    which it left to ttnn. The exit status is the program's.
    """
    if not arguments.words:
        print_error("name a script to run, or a module after -m")
        return 2
    target = arguments.words[0]
    # Python has put the command's own folder here, in the place that it gives to the program's.
    if not getattr(sys.flags, "safe_path", False):
        folder = os.path.dirname(os.path.realpath(target))
        sys.path[0] = os.getcwd() if arguments.is_module else folder
    try:
        _check_exists(target, arguments.is_module)
    except (OSError, ImportError, ValueError) as error:
        print_error(describe(error))
        return 1
    sys.argv = list(arguments.words)
    # The report comes at exit, since the program's threads may outlive its main one.
    atexit.register(_report, ttflat.accelerate(), os.getpid())
    if arguments.is_module:
        runpy.run_module(target, run_name="__main__", alter_sys=True)
    else:
        runpy.run_path(target, run_name="__main__")
    return 0
