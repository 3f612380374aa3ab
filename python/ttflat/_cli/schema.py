"""`ttflat schema`."""

import argparse
import sys
from typing import Any

import ttflat
from ttflat._cli.common import (
    KINDS,
    Commands,
    command,
    print_error,
    reads,
    show,
    show_json,
    show_table,
    writes,
)

REVISION = "an id, hash, date or schema's path"


def _add_optional_revision(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "revision",
        nargs="?",
        default="newest",
        metavar="REVISION",
        help=f"{REVISION} (default: the newest)",
    )


def register(commands: Commands) -> None:
    text = "List, show, compare, export, add and remove schema revisions."
    top = commands.add_parser("schema", help=text, description=text)
    actions = top.add_subparsers(
        prog="ttflat schema", title="actions", metavar="ACTION", required=True
    )

    parser = command(actions, "list", list_revisions, "json")
    parser.add_argument("--added", action="store_true", help="only the schemas that you added")

    parser = command(actions, "show", show_types, "json")
    _add_optional_revision(parser)
    parser.add_argument("types", nargs="*", metavar="TYPE", help="names of types (default: all)")

    parser = command(actions, "diff", diff, "json")
    parser.add_argument("a", metavar="A", help=f"the first revision: {REVISION}")
    parser.add_argument("b", metavar="B", help="the revision to compare it with")

    parser = command(actions, "export", export)
    _add_optional_revision(parser)
    parser.add_argument(
        "--kind",
        type=str.lower,
        choices=KINDS,
        default="ttnn",
        help="the kind of file (default: ttnn)",
    )
    parser.add_argument("-o", "--output", metavar="FBS", help="write here, not to standard output")
    reads(parser, "revision")
    writes(parser, "output", "fbs")

    parser = command(actions, "add", add)
    parser.add_argument(
        "path",
        metavar="PATH",
        help="a runtime's library or package folder, a .bfbs, a root .fbs or a tt-mlir checkout",
    )
    parser.add_argument("--like", required=True, metavar="FILE", help="a file of that schema")

    parser = command(actions, "remove", remove)
    parser.add_argument("revision", metavar="ID", help="as `schema list --added` shows it")


def _facts(revision: ttflat.Revision) -> dict[str, Any]:
    names = ("id", "commit", "date", "patch", "schema_hash", "source")
    return {name: getattr(revision, name) for name in names}


def list_revisions(arguments: argparse.Namespace) -> None:
    """List the bundled revisions, oldest first, then the schemas that you added."""
    revisions = ([] if arguments.added else ttflat.revisions()) + ttflat.revisions(added=True)
    if arguments.json:
        show_json([_facts(revision) for revision in revisions])
        return
    rows = [
        (r.id, r.date or "added", *(r.schema_hash.get(k, "-")[:12] for k in KINDS), r.source or "")
        for r in revisions
    ]
    show_table([("id", "date", *(f".{kind} hash" for kind in KINDS), ""), *rows])


def show_types(arguments: argparse.Namespace) -> None:
    """Print the types of a revision, with their fields in slot order."""
    revision = ttflat.revision(arguments.revision)
    types = revision.types()
    chosen = {} if arguments.types else types
    for wanted in arguments.types:
        found = {n: b for n, b in types.items() if f".{n}".lower().endswith(f".{wanted.lower()}")}
        if not found:
            raise ttflat.RevisionError(f"revision {revision} has no type {wanted!r}")
        chosen |= found
    if arguments.json:
        show_json({**_facts(revision), "types": chosen})
        return
    for lines in chosen.values():
        for line in lines:
            show(line)


def diff(arguments: argparse.Namespace) -> int:
    """Show the types that differ between two revisions."""
    lines = ttflat.revision(arguments.a).diff(arguments.b)
    if arguments.json:
        show_json(lines)
    else:
        for line in lines:
            show(line)
    return int(bool(lines))


def export(arguments: argparse.Namespace) -> None:
    """Write a revision's schema as one self-contained .fbs file, for flatc."""
    text = ttflat.revision(arguments.revision).to_fbs(arguments.kind)
    if arguments.output:
        ttflat.files.write(arguments.output, text.encode())
    else:
        sys.stdout.write(text)


def add(arguments: argparse.Namespace) -> None:
    """Store a schema, so that files with FILE's schema hash can be read in full."""
    print_error(f"added {ttflat.add_schema(arguments.path, like=arguments.like)}")


def remove(arguments: argparse.Namespace) -> None:
    """Delete a schema that you added."""
    ttflat.remove_schema(arguments.revision)
