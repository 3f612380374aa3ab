"""`stored/public_api.txt` is a snapshot of the public API, so that a change to it shows in a diff.

To update the snapshot, run this file as a script.
"""

import argparse
import dataclasses
import inspect
import pathlib

import ttflat
import ttflat.ttrt.binary
from ttflat import _cli

RECORD = pathlib.Path(__file__).parents[1] / "stored/public_api.txt"
MODULES = (ttflat, ttflat.files, ttflat.ttrt.binary)


def members():
    """Each public object with its name, those inside classes too."""
    for module in MODULES:
        for name in module.__all__:
            yield (path := f"{module.__name__}.{name}"), (value := getattr(module, name))
            owners = value.__mro__ if inspect.isclass(value) else ()
            for owner in (owner for owner in owners if owner.__module__.startswith("ttflat")):
                for inner in (inner for inner in vars(owner) if not inner.startswith("_")):
                    yield f"{path}.{inner}", getattr(value, inner)


def parameters(name, value):
    """A line for each parameter, so that a new one at the end removes no line."""
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception | str)):
        return
    for index, parameter in enumerate(inspect.signature(value).parameters.values()):
        if parameter.name != "self" and not parameter.name.startswith("_"):
            place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else index
            yield f"{name} {place} {parameter.replace(annotation=parameter.empty)}"


def flags(parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from flags(command)
        elif action.dest != "help":
            for name in action.option_strings or [action.metavar or action.dest]:
                # Older Pythons call a positional with `nargs="*"` required.
                is_required = action.required and action.nargs != "*"
                yield f"{parser.prog} {name}" + " (required)" * is_required


def current():
    lines = set(flags(_cli.parser()))
    for name, value in members():
        lines |= {name, *parameters(name, value)}
    for module in (ttflat.common, ttflat.ttnn, ttflat.metal):
        lines |= {
            f"{module.__name__}.{name}" for name in dir(module) if not name.endswith("Builder")
        }
    return lines


def test_the_snapshot_is_current():
    recorded = set(RECORD.read_text().splitlines())
    assert sorted(recorded - current()) == [], "update the snapshot, and CHANGELOG.md if documented"
    assert sorted(current() - recorded) == [], "update the snapshot if these are meant to be public"


def test_ttrt_has_every_name_of_its_binary_module():
    assert sorted(ttflat.ttrt.__all__) == sorted(["binary", *ttflat.ttrt.binary.__all__])


def test_everything_public_is_documented():
    def is_data(name):
        owner = dict(members()).get(name.rpartition(".")[0])
        return dataclasses.is_dataclass(owner) or (
            inspect.isclass(owner) and issubclass(owner, Exception)
        )

    assert [
        name for name, value in members() if not inspect.getdoc(value) and not is_data(name)
    ] == []
    classes = [value for _, value in members() if inspect.isclass(value)]
    assert [value for value in classes if value.__repr__ is object.__repr__] == []


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted(current())))
