"""`ttflat info`."""

import argparse
import errno
import os
from collections.abc import Iterator
from typing import Any

import ttflat
from ttflat._cli import inputs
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
from ttflat._cli.messages import options, reading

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
        "files",
        nargs="+",
        metavar="FILE",
        help="files, folders of weight caches or batch files, or - for standard input",
    )
    options.add_options(parser)


def info(arguments: argparse.Namespace) -> int:
    """Summarise programs, descriptors, tensor files, weight caches, batch files and messages."""
    chosen = options.Options(arguments)
    subjects = [subject for path in arguments.files for subject in _subjects(path, chosen)]
    reports = []
    for path in subjects:
        try:
            report = _cache_report(path) if _is_folder(path) else _report(path, chosen, arguments)
            reports.append({"file": path, **report})
        except (ttflat.Error, OSError) as error:
            print_error(describe(error))
            continue
        if not arguments.json:
            _show(reports[-1], first=len(reports) == 1)
    if arguments.json and reports:
        is_one = len(subjects) == 1 and subjects == arguments.files
        show_json(reports[0] if is_one else reports)
    return int(len(reports) < len(subjects))


def _is_folder(path: str) -> bool:
    return path != "-" and os.path.isdir(path)


def _subjects(path: str, chosen: options.Options) -> list[str]:
    """Return what gets a report: a file, or a folder's cache and its batch files."""
    if not _is_folder(path):
        return [path]
    reading.refuse_folder(path, chosen)
    names, skipped = ttflat.files.walk(path)
    batches = list(filter(ttflat.files.is_batch_file, names))
    failed = (found.file for found in skipped if found.file and found.severity == "error")
    # A pipe in a folder is never opened.
    unreadable = [name for name in failed if os.path.isdir(name) or not os.path.exists(name)]
    is_cache = not batches or any(name.lower().endswith(".tensorbin") for name in names)
    # A cache's report lists the folders that cannot be read. Otherwise each fails by itself.
    return [path, *batches] if is_cache else [*batches, *unreadable]


def _report(path: str, chosen: options.Options, arguments: argparse.Namespace) -> dict[str, Any]:
    with inputs.opened(path) as source:
        with inputs.named_in_errors(path):
            if messages := reading.open_messages(source, chosen):
                return messages.info()
        with options.advising(path := source.path(ttflat.files.holds_messages)):
            opened = ttflat.files.open_any(path, revision=arguments.revision)
        assert not isinstance(opened, ttflat.Batch), "a batch file starts as every Arrow file does"
        return opened.info()


def _show(report: dict[str, Any], first: bool) -> None:
    if not first:
        show()
    if report["kind"] == "cache":
        _show_cache(report)
        return
    if report["kind"] == "batch":
        _show_batch(report)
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


def _type_rows(report: dict[str, Any]) -> Rows:
    yield "table", report["table"]
    if report["revision"] is not None:
        date = report["revision_date"] or "not in the catalog"
        yield "revision", f"{report['revision']} ({date})"
    else:
        yield "revision", "none: a loaded schema" if report["loaded_schema"] else "each file's own"


def _show_batch(report: dict[str, Any]) -> None:
    size = size_text(report["size"])
    show(f"{report['file']}: a batch file of {plural(report['rows'], 'row')}, {size}")
    storage = [
        ("messages", size_text(report["nbytes"])),
        ("compression", report["compression"] or "none"),
    ]
    show_table([*_type_rows(report), *storage], "  ")


def _show_messages(report: dict[str, Any]) -> None:
    count = report["messages"]
    show(f"{report['file']}: {plural(count, 'message')}, {size_text(report['size'])}")
    rows = [*_type_rows(report), ("framing", report["framing"])]
    if report["loaded_schema"]:
        rows.append(("identifier", report["identifier"] or "none"))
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
        reason = (
            "Is a directory, but no cache: expected .tensorbin files, found none, and no batch file"
        )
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
