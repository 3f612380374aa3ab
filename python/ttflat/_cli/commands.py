"""The table of commands: their groups in `--help`, their modules, and an example of each."""

from typing import NamedTuple


class Command(NamedTuple):
    # The module of `ttflat._cli` that defines the command, in its `register` function.
    module: str
    # The arguments of the example that ends the command's help. A test runs every example.
    example: str


GROUPS = {
    "look inside files": {
        "info": Command("info", "model.ttnn weights.tensorbin"),
        "ops": Command("contents", "model.ttnn --program main --name '*matmul*' --long"),
        "memory": Command("memory", "model.ttnn --plot memory.svg"),
        "size": Command("contents", "model.ttnn --top 3"),
        "graph": Command("contents", "model.ttnn -o model.dot"),
        "extract": Command("contents", "model.ttnn -o contents"),
        "dump": Command("json_files", "model.ttnn -o model.json"),
    },
    "check and compare": {
        "check": Command("checking", "cache --against model.safetensors"),
        "diff": Command("checking", "old.ttnn model.ttnn --summary"),
    },
    "change and make files": {
        "build": Command("json_files", "model.json -o edited.ttnn"),
        "convert": Command("rewriting", "model.ttnn --to 2026-06-01 -o june.ttnn"),
        "strip": Command("rewriting", "model.ttnn -o small.ttnn"),
        "slice": Command("rewriting", "model.ttnn 1:3 -o piece.ttnn"),
        "system": Command("rewriting", "n150 -o n150.ttsys"),
    },
    "weights": {
        "run": Command("running", "convert.py --layers 4"),
        "pack": Command("checkpoints", "model.safetensors cache --dtype bfloat8_b"),
        "recipe": Command("checkpoints", "Llama-3.2-1B --for tt-transformers --system n150"),
        "unpack": Command("checkpoints", "cache -o restored.safetensors"),
    },
    "schemas": {
        "schema": Command("schema", "list"),
    },
}

# The arguments of the example for each action of `ttflat schema`.
SCHEMA_EXAMPLES = {
    "list": "--added",
    "show": "newest MatmulOp",
    "diff": "2026-06-01 newest",
    "export": "2026-06-01 --kind ttnn -o ttnn.fbs",
    "add": "fork/ttnn/program.fbs --like fork.ttnn",
    "remove": "5eed5eed5e",
}

COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
MODULE_OF_COMMAND = {name: command.module for name, command in COMMANDS.items()}

# Maps a command's full name, such as "ttflat schema list", to its example command line.
EXAMPLES = {
    f"ttflat {name}": f"ttflat {name} {command.example}" for name, command in COMMANDS.items()
} | {
    f"ttflat schema {action}": f"ttflat schema {action} {example}"
    for action, example in SCHEMA_EXAMPLES.items()
}
