"""`--help`, and the examples in it."""

import argparse
import re
import shlex

import numpy as np
import pytest

import ttflat
from support import checkpoints, forks, models
from support.commands import cli
from ttflat import _cli
from ttflat._cli.commands import EXAMPLES


def subparsers(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                yield child
                yield from subparsers(child)


PARSERS = {parser.prog: parser for parser in subparsers(_cli.parser())}
every_command = pytest.mark.parametrize("command", PARSERS)


def test_commands_are_grouped_by_task_with_info_first():
    text = cli("--help").stdout
    groups = re.findall(r"^(\w+).*:$", text, re.MULTILINE)
    assert groups == ["look", "check", "change", "weights", "schemas"]
    listed = re.findall(r"^  (\w+)  +[A-Z]", text, re.MULTILINE)
    assert listed[0] == "info"
    assert sorted(listed) == sorted({command.split()[1] for command in PARSERS})


def test_there_is_an_example_for_each_command_and_for_nothing_else():
    assert set(EXAMPLES) == set(PARSERS)


@every_command
def test_every_argument_has_visible_help(command):
    actions = [
        a for a in PARSERS[command]._actions if not isinstance(a, argparse._SubParsersAction)
    ]
    assert [a.dest for a in actions if a.help in (None, "", argparse.SUPPRESS)] == []


@every_command
def test_a_command_that_writes_a_file_takes_the_option_o(command):
    parser = PARSERS[command]
    writes_folder = command in ("ttflat extract", "ttflat pack")
    if parser.get_default("_outputs") or writes_folder:
        assert "-o" in parser._option_string_actions


@pytest.fixture
def example_files(tmp_path, monkeypatch):
    """The current folder, with the inputs that the examples name."""
    monkeypatch.chdir(tmp_path)
    for name, activation in (("old.ttnn", "exp"), ("model.ttnn", "relu")):
        p = ttflat.TTNNProgram("main")
        product = p.matmul(p.input((32, 32)), p.constant(np.ones((32, 32), np.float32)))
        p.output(getattr(p, activation)(product))
        ttflat.save(name, p)
    ttflat.open("model.ttnn").write_json("model.json")
    ttflat.pack(checkpoints.normal(32, 32), "bfloat16").save("weights.tensorbin")
    checkpoints.save("model.safetensors", checkpoints.small_model())
    ttflat.pack_checkpoint("model.safetensors", "cache")
    models.write(tmp_path / "Llama-3.2-1B")
    return tmp_path


@every_command
def test_help_ends_in_an_example_that_runs(command, example_files):
    *_, heading, example = cli(*command.split()[1:], "--help").stdout.splitlines()
    assert (heading, example.strip().startswith(command)) == ("example:", True)
    if command in ("ttflat schema add", "ttflat schema remove"):
        schema = forks.schema(example_files / "fork")
        (example_files / "fork.ttnn").write_bytes(forks.data(schema))
        if command.endswith("remove"):
            ttflat.add_schema(schema, like="fork.ttnn")
    if command == "ttflat run":
        # The command changes its process for good, so it gets one of its own.
        (example_files / "convert.py").write_text("import sys; print(sys.argv[1:])")
        assert cli(*shlex.split(example)[1:], cwd=".").stdout == "['--layers', '4']\n"
        return
    # The examples of `diff` compare things that differ.
    done = cli(*shlex.split(example)[1:], status=int(command.endswith("diff")))
    assert not (done.returncode and done.stderr)


def test_each_command_is_found_without_the_others():
    def commands(parser):
        return {child.prog.split()[1] for child in subparsers(parser)}

    everything = commands(_cli.parser())
    assert everything == set(_cli.MODULE_OF_COMMAND)
    for name in everything:
        assert {name} <= commands(_cli.parser(name)) < everything


def test_every_option_that_names_an_output_file_is_declared():
    undeclared = []
    for parser in subparsers(_cli.parser()):
        declared = parser.get_default("_outputs") or {}
        for action in parser._actions:
            is_output = action.dest in ("output", "plot") and action.metavar != "DIR"
            if is_output and action.dest not in declared:
                undeclared.append(f"{parser.prog} {action.dest}")
    assert undeclared == []
