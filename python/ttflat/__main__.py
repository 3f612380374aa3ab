"""Runs the command line for `python -m ttflat`."""

import sys

from ttflat._cli import main

if __name__ == "__main__":
    sys.exit(main())
