"""`ttflat check` and `ttflat diff`."""

import argparse
import collections
import dataclasses
import os
import sys
from collections.abc import Iterator
from typing import Any

import ttflat
from ttflat._cli import inputs
from ttflat._cli.common import (
    Commands,
    command,
    describe,
    plural,
    print_error,
    reads,
    show,
    show_json,
    show_table,
    size_text,
)
from ttflat._cli.messages import options, reading

# Each list in a summary has at most this many rows, so that the summary fits on a screen.
ROWS = 8
# A summary shows an example ("old -> new") for each field, unless it has more characters than this.
EXAMPLE_WIDTH = 48
# A difference whose text has more characters than this is printed with one line for each field.
LINE_WIDTH = 120


def register(commands: Commands) -> None:
    parser = command(commands, "check", check, "revision", "json", "keep_quantized")
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="files, folders, or - for standard input"
    )
    parser.add_argument(
        "--against", metavar="CHECKPOINT", help="compare a weight cache with its source"
    )
    options.add_options(parser)

    parser = command(commands, "diff", diff, "revision", "json", "max_expansion")
    parser.add_argument("a", metavar="A", help="the first file, or the folder of a cache")
    parser.add_argument("b", metavar="B", help="the file or folder to compare it with")
    parser.add_argument(
        "--summary",
        action="store_true",
        help="count the differences by operation and by field, and compare the peaks of memory",
    )
    reads(parser, "a", "b")


def check(arguments: argparse.Namespace) -> int:
    """Verify the structure and meaning of files and messages, and audit weight caches."""
    chosen = options.Options(arguments)
    against = None
    if arguments.against is not None:
        against = ttflat.load_checkpoint(arguments.against, keep_quantized=arguments.keep_quantized)
    revision = chosen.revision
    findings: list[ttflat.Finding] = []
    is_complete = True
    for path in arguments.paths:
        try:
            if path != "-" and os.path.isdir(path):
                reading.refuse_folder(path, chosen)
                found = ttflat.check(
                    path, revision=revision, against=against, progress=sys.stderr.isatty()
                )
                findings += map(_advised, found)
            else:
                findings += _check_file(path, chosen, against)
        except OSError as error:
            print_error(describe(error))
            is_complete = False

    errors = sum(finding.severity == "error" for finding in findings)
    warnings = sum(finding.severity == "warning" for finding in findings)
    if arguments.json:
        show_json([dataclasses.asdict(finding) for finding in findings])
    elif findings or is_complete:
        for finding in findings:
            show(str(finding))
        show(f"{plural(errors, 'error')}, {plural(warnings, 'warning')}")
    return int(errors > 0 or not is_complete)


def _check_file(path: str, chosen: options.Options, against: Any) -> Iterator[ttflat.Finding]:
    try:
        with inputs.opened(path) as source:
            if messages := reading.open_messages(source, chosen):
                if against is not None:
                    found = ttflat.check(messages.type.no_rows(), against=against)
                    yield from (dataclasses.replace(finding, file=path) for finding in found)
                yield from (dataclasses.replace(finding, file=path) for finding in messages.check())
                return
            copy = source.path(ttflat.files.holds_messages)
            for finding in ttflat.check(copy, revision=chosen.revision, against=against):
                # A tensor file can also have a finding about the manifest beside it.
                file = path if copy != path and finding.file == copy else finding.file
                yield dataclasses.replace(_advised(finding), file=file)
    except (ttflat.FormatError, ttflat.LimitError, ttflat.RevisionError) as error:
        rules = {ttflat.LimitError: "limit", ttflat.RevisionError: "revision"}
        text = reading.cause(error).removeprefix(f"{inputs.name_of(path)}: ")
        yield ttflat.Finding("error", rules.get(type(error), "format"), text, path)
    except PermissionError as error:
        yield ttflat.Finding("error", "unreadable", error.strerror or describe(error), path)


def _advised(finding: ttflat.Finding) -> ttflat.Finding:
    advice = options.advice(finding.file) if finding.rule == "format" else ""
    return dataclasses.replace(finding, message=finding.message + advice)


def diff(arguments: argparse.Namespace) -> int:
    """Compare two programs, descriptors, tensor files or caches, or a program and a machine."""
    paths = arguments.a, arguments.b
    if any(map(ttflat.files.holds_tensors, paths)):
        return _diff_tensors(arguments)
    settings = {"revision": arguments.revision, "max_expansion": arguments.max_expansion}
    if arguments.summary:
        summary = ttflat.diff_summary(*paths, **settings)
        if arguments.json:
            show_json(summary)
        else:
            _show_summary(summary)
        return int(summary["differences"] > 0)
    differences = ttflat.diff(*paths, **settings)
    if arguments.json:
        show_json([dataclasses.asdict(difference) for difference in differences])
    else:
        for difference in differences:
            _show_difference(difference)
    return int(bool(differences))


def _diff_tensors(arguments: argparse.Namespace) -> int:
    # The summary has both the differences and the counts, so the files are read only once.
    summary = ttflat.diff_summary(arguments.a, arguments.b)
    differences = summary.pop("files")
    if arguments.json:
        show_json(summary if arguments.summary else [dataclasses.asdict(d) for d in differences])
    elif differences or arguments.summary:
        if arguments.summary:
            fields = collections.Counter(summary["fields"])
            show_table((number, path) for path, number in fields.most_common())
        else:
            for difference in differences:
                show(str(difference))
        one_sided = f"{summary['removed']:,} only in A, {summary['added']:,} only in B"
        show(f"{summary['same']:,} the same, {summary['changed']:,} changed, {one_sided}")
    return int(bool(differences))


def _show_difference(difference: ttflat.Difference) -> None:
    line = str(difference)
    if len(line) <= LINE_WIDTH or len(difference.fields) < 2:
        show(line)
        return
    show(f"{dataclasses.replace(difference, fields=())}:")
    for field in difference.fields:
        show(f"    {field}")


def _counts(row: dict[str, Any]) -> str:
    kinds = ("added", "removed", "changed")
    return ", ".join(f"{row[kind]:,} {kind}" for kind in kinds if row[kind])


def _example(field: dict[str, Any]) -> str:
    if field["values"]:
        return ("at worst " if field["count"] > 1 else "") + str(
            ttflat.ValueDifference(**field["values"])
        )
    change = " -> ".join("absent" if side is None else side for side in (field["a"], field["b"]))
    if len(change) > EXAMPLE_WIDTH:
        return ""
    return change if field["most_frequent"] == field["count"] else f"such as {change}"


def _peaks(change: dict[str, int]) -> str:
    a, b = change["a"], change["b"]
    if a == b:
        return f"{size_text(a)}, unchanged"
    return f"{size_text(a)} -> {size_text(b)}" + (f" ({(b - a) / a:+.1%})" if a else "")


def _show_list(title: str, rows: list[tuple[object, ...]]) -> None:
    if rows:
        show(f"{title}:")
        show_table(rows[:ROWS], "  ")
    if len(rows) > ROWS:
        show(f"  and {len(rows) - ROWS:,} more")


def _show_summary(summary: dict[str, Any]) -> None:
    show(plural(summary["differences"], "difference"))
    if programs := _counts(summary["programs"]):
        show(f"programs: {programs}")
    _show_list("operations", [(row["name"], _counts(row)) for row in summary["operations"]])
    _show_list("fields", [(row["path"], row["count"], _example(row)) for row in summary["fields"]])
    _show_list(
        "peak memory",
        [
            (row["program"], f"DRAM {_peaks(row['dram'])}", f"L1 {_peaks(row['l1'])}")
            for row in summary["memory"]
        ],
    )
