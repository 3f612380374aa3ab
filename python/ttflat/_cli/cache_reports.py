"""What `ttflat info` and `ttflat diff` print for weight caches."""

import argparse
import collections
import dataclasses
import errno
from typing import Any

import ttflat
from ttflat._caches import cache
from ttflat._cli.common import dims, plural, show, show_json, show_table, size_text

SHOWN_PROBLEMS = 5


def summary(folder: str) -> dict[str, Any]:
    try:
        return ttflat.cache_info(folder)
    except ttflat.FormatError as error:
        # Damaged files and manifests are listed as problems, so this error has only one cause.
        reason = "Is a directory, but no cache: expected .tensorbin files, found none"
        raise IsADirectoryError(errno.EISDIR, reason, folder) from error


def show_summary(report: dict[str, Any]) -> None:
    size = size_text(report["size"])
    show(f"{report['file']}: a cache of {plural(report['files'], 'tensor file')}, {size}")
    for description in report["descriptions"]:
        show(f"  made for {description}")
    show(f"  {report['listed']:,} in a manifest" if report["listed"] else "  no manifest")
    rows = [
        (row["files"], row["dtype"], row["layout"], dims(row["mesh"]), size_text(row["size"]))
        for row in report["groups"]
    ]
    show_table([("files", "type", "layout", "mesh", "size"), *rows], "  ")
    for problem in report["problems"][:SHOWN_PROBLEMS]:
        show(f"  {problem}")
    if len(report["problems"]) > SHOWN_PROBLEMS:
        show(f"  ... and {len(report['problems']) - SHOWN_PROBLEMS:,} more; see `ttflat check`")


def diff(arguments: argparse.Namespace) -> int:
    differences, same = cache.compare(arguments.a, arguments.b)
    kinds = collections.Counter(difference.kind for difference in differences)
    fields = collections.Counter(field.path for found in differences for field in found.fields)
    if arguments.json and arguments.summary:
        counts = {kind: kinds[kind] for kind in ("changed", "removed", "added")}
        show_json({"same": same, **counts, "fields": fields})
    elif arguments.json:
        show_json([dataclasses.asdict(difference) for difference in differences])
    elif differences or arguments.summary:
        if arguments.summary:
            show_table((number, path) for path, number in fields.most_common())
        else:
            for difference in differences:
                show(str(difference))
        one_sided = f"{kinds['removed']:,} only in A, {kinds['added']:,} only in B"
        show(f"{same:,} the same, {kinds['changed']:,} changed, {one_sided}")
    return int(bool(differences))
