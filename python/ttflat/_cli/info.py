"""`ttflat info`."""

import argparse
import errno
import os
from collections.abc import Iterator
from typing import Any

import ttflat
from ttflat._cli import messages
from ttflat._cli.common import (
    Commands,
    command,
    describe,
    dims,
    plural,
    print_error,
    show,
    show_json,
    show_table,
    size_text,
)

# Lists are cut short, because real files have hundreds of private programs and of inputs.
SHOWN_PROGRAMS = 10
SHOWN_TENSORS = 6
SHOWN_FIELDS = 20

Rows = Iterator[tuple[str, str]]

# `info` lists at most this many of a cache's problems.
SHOWN_PROBLEMS = 5


def register(commands: Commands) -> None:
    parser = command(commands, "info", info, "revision", "json")
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="files, or folders of weight caches"
    )
    messages.add_options(parser)


def info(arguments: argparse.Namespace) -> int:
    """Summarise programs, system descriptors, tensor files, weight caches and messages."""
    message_type = messages.chosen_type(arguments)
    reports = []
    for path in arguments.files:
        try:
            if message_type:
                report = message_type.info(path)
            elif os.path.isdir(path):
                report = _cache_report(path)
            else:
                with messages.advising_schema(path):
                    report = ttflat.files.open_any(path, revision=arguments.revision).info()
            reports.append({"file": path, **report})
        except (ttflat.Error, OSError) as error:
            print_error(describe(error))
            continue
        if not arguments.json:
            _show(reports[-1], first=len(reports) == 1)
    if arguments.json and reports:
        show_json(reports[0] if len(arguments.files) == 1 else reports)
    return int(len(reports) < len(arguments.files))


def _show(report: dict[str, Any], first: bool) -> None:
    if not first:
        show()
    if report["kind"] == "cache":
        _show_cache(report)
        return
    if report["kind"] == "messages":
        _show_messages(report)
        return
    show(f"{report['file']}: .{report['kind']}, {size_text(report['size'])}")
    if report["kind"] == "tensorbin":
        show_table(_tensor_rows(report), "  ")
        return
    show_table(_binary_rows(report), "  ")
    signatures = sorted(report["signatures"], key=lambda signature: signature["private"])
    for signature in signatures[:SHOWN_PROGRAMS]:
        private = " (private)" if signature["private"] else ""
        show(f"  {signature['name']}{private}: {plural(signature['operations'], 'operation')}")
        if not private:
            show_table(_signature_rows(signature), "    ")
    if len(signatures) > SHOWN_PROGRAMS:
        show(f"  ... and {plural(len(signatures) - SHOWN_PROGRAMS, 'more program')}; see --json")
    counts = sorted(report["operation_counts"].items(), key=lambda item: -item[1])
    if counts:
        show("  operations by count:")
        show_table(((number, name) for name, number in counts), "    ")


def _binary_rows(report: dict[str, Any]) -> Rows:
    revision = f"{report['revision']} ({report['revision_date'] or 'not in the catalog'})"
    yield "revision", revision if report["exact"] else f"unknown; an outline by {revision}"
    if report["schema_hash"]:
        yield "schema hash", report["schema_hash"]
    yield (
        "producer",
        f"tt-mlir {report['version'] or '?'}, commit {report['ttmlir_git_hash'] or '?'}",
    )
    if machine := report["machine"]:
        cores = dims(machine["grid_size"]) if machine["grid_size"] else "?"
        l1 = size_text(max(machine["l1_size"] or 0, 0))
        dram = size_text(max(machine["dram_size"] or 0, 0))
        memory = f"{l1} L1 a core, {dram} DRAM a chip"
        yield "machine", f"{machine['chips']} x {machine['arch']}, {cores} cores, {memory}"
    if report["kind"] != "ttsys":
        yield (
            "programs",
            f"{report['programs']:,}, with {plural(report['operations'], 'operation')}",
        )


def _signature_rows(signature: dict[str, Any]) -> Rows:
    for side in ("input", "output"):
        tensors = signature[f"{side}s"]
        for tensor in tensors[:SHOWN_TENSORS]:
            words = (
                f"{tensor['dtype']}[{dims(tensor['shape'])}]",
                tensor["layout"],
                tensor["memory"],
            )
            yield side, " ".join(filter(None, words))
        if len(tensors) > SHOWN_TENSORS:
            yield "", f"... and {len(tensors) - SHOWN_TENSORS:,} more"


def _tensor_rows(report: dict[str, Any]) -> Rows:
    if report["shape"] is None:
        yield "shape", f"unknown: {report['join_problem']}"
    else:
        yield "shape", str(tuple(report["shape"]))
    yield "dtype", report["dtype"]
    tile = f" {dims(report['tile'])}" if report["tile"] else ""
    yield "layout", report["layout"] + tile + (", transposed" if report["transpose_tile"] else "")
    config = report["memory_config"]
    yield "memory", f"{config['memory_layout']} in {config['buffer_type']}"
    for label, spec in (("shards", config["shard_spec"]), ("N-D shards", config["nd_shard_spec"])):
        if spec:
            grid = ", ".join("({},{})-({},{})".format(*corners) for corners in spec["grid"])
            order = ", ".join(spec[key] for key in ("orientation", "strategy") if key in spec)
            yield (
                label,
                f"{dims(spec.get('shape') or spec['shard_shape'])} on cores {grid}, {order}",
            )
    shards = f"{plural(report['shards'], 'shard')} of {tuple(report['shard_shape'])}"
    yield "mesh", f"{dims(report['mesh'])}, {shards}"
    if report["distribution"] is None:
        yield "topology", "none"
    elif report["shards"] > 1:
        placements = ("replicate" if d is None else f"shard dim {d}" for d in report["shard_dims"])
        yield "topology", f"{dims(report['distribution'])}: {', '.join(placements)}"
    yield "payload", f"{size_text(report['nbytes'])}, aligned to {report['file_alignment']}"
    if report["trailing_bytes"]:
        yield "trailing", f"{plural(report['trailing_bytes'], 'byte')} after the tensor"


def _show_messages(report: dict[str, Any]) -> None:
    count = report["messages"]
    show(f"{report['file']}: {plural(count, 'message')}, {size_text(report['size'])}")
    rows = [(key, report[key] or "none") for key in ("table", "framing", "identifier")]
    if report["trailing_bytes"]:
        rows.append(("trailing", f"{plural(report['trailing_bytes'], 'byte')} after the message"))
    show_table(rows, "  ")
    fields = [(name, text) for name, text in report["fields"].items() if text is not None]
    if fields:
        show("  fields:" if count == 1 else "  fields of the first message:")
        show_table(fields[:SHOWN_FIELDS], "    ")
    if len(fields) > SHOWN_FIELDS:
        show(f"    ... and {len(fields) - SHOWN_FIELDS:,} more; see --json")


def _cache_report(folder: str) -> dict[str, Any]:
    try:
        return ttflat.cache_info(folder)
    except ttflat.FormatError as error:
        # Damaged files and manifests are listed as problems, so this error can only mean that the
        # folder has no tensor files.
        reason = "Is a directory, but no cache: expected .tensorbin files, found none"
        raise IsADirectoryError(errno.EISDIR, reason, folder) from error


def _show_cache(report: dict[str, Any]) -> None:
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
