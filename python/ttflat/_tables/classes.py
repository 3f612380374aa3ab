"""Makes the classes of tables, builders, structs and enums from the catalog, on first use.

A class stands for a qualified name, in whatever revision.
"""

import collections
import collections.abc
import enum
import functools
import keyword
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from ttflat import _core
from ttflat._tables import batches, methods

T = TypeVar("T")

MODULES = {
    "tt.target": "ttflat.common",
    "tt.target.ttnn": "ttflat.ttnn",
    "tt.target.metal": "ttflat.metal",
}
METHODS = frozenset({"create", "to_dict", "to_json", *methods.CLASS_METHODS})
OPERATIONS = frozenset({"tt.target.ttnn.Operation", "tt.target.metal.Command"})

collections.abc.Sequence.register(_core.Vector)
methods.install()
batches.install()


def _once(make: Callable[..., T]) -> Callable[..., T]:
    """Cache results so that threads agree on one, with no lock for a forked child to inherit."""
    results: dict[Hashable, T] = {}

    @functools.wraps(make)
    def get(*key: Hashable) -> T:
        if key not in results:
            results.setdefault(key, make(*key))
        return results[key]

    return get


class Member(str, enum.Enum):
    """An enum value or union tag. It is its name, because numbers differ between revisions."""

    __str__ = str.__str__
    __hash__ = str.__hash__
    __format__ = str.__format__  # type: ignore[assignment]

    if TYPE_CHECKING:

        def __new__(cls, value: str) -> "Member": ...

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"


def attribute_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) or name in METHODS else name


def _module(name: str) -> str:
    return MODULES.get(name.rpartition(".")[0], "ttflat")


def _short(name: str) -> str:
    return name.rpartition(".")[2]


_declared = _once(_core.declared_types)


@_once
def table_class(name: str) -> type[_core.Table]:
    fields = _core.field_names(name)
    attributes = [attribute_name(field) for field in fields]
    doc = (
        f"A view of a `{name}`. Its fields, over all revisions: {', '.join(attributes) or 'none'}."
    )
    made: Any = _core.new_table_class(f"{_module(name)}.{_short(name)}", doc)
    made._name = name
    made._creator = _core.Creator(name, fields)
    made._codec = _core.Codec(name)

    keywords = "*, " * bool(fields) + "".join(f"{attribute}=None, " for attribute in attributes)
    made.create = made._creator.function(
        f"create($self, fbb, /, {keywords}**others)\n--\n\n"
        "Write this table into `fbb` from its fields, and return its offset."
    )
    # These skip the class methods of `Table`, which would cost as much as a small message.
    made.dumps = made._codec.dumps
    made.loads = made._codec.loads
    if name in OPERATIONS:
        doc = "The name in its MLIR text, or else the name of its table."
        made.name = property(_core.Table._operation_name, doc=doc)
    result: type[_core.Table] = made
    return result


@_once
def builder_class(name: str) -> type:
    table = table_class(name)
    adders = {
        f"add_{spelling}": index
        for index, field in enumerate(_core.field_names(name))
        for spelling in (field, attribute_name(field))
    }
    doc = f"Builds a `{name}` in a Builder: call `add_FIELD`, then `finish`."
    qualified = f"{_module(name)}.{_short(name)}Builder"
    made: Any = _core.new_builder_class(qualified, doc, table._creator, adders)
    made._name = name
    made.Table = table
    result: type = made
    return result


@_once
def dict_class(name: str) -> type:
    """The `TypedDict` of a table, so that annotations can name it. Its stub has the real types."""
    keys = [key for field in _core.field_names(name) for key in (field, attribute_name(field))]
    define: Any = TypedDict
    made: type = define(f"{_short(name)}Dict", dict.fromkeys(keys, Any), total=False)
    made.__module__ = _module(name)
    return made


@_once
def struct_class(name: str, fields: tuple[str, ...]) -> type:
    named = collections.namedtuple(_short(name), fields, rename=True)  # type: ignore[misc]
    doc = f"The struct `{name}`: ({', '.join(fields)})."
    body = {"__slots__": (), "__module__": _module(name), "__doc__": doc, "_name": name}
    return type(_short(name), (named,), body)


def _new_enum(name: str, members: Iterable[str]) -> type[Member]:
    pairs = [(attribute_name(member), member) for member in members]
    made: type[Member] = Member(_short(name), pairs)  # type: ignore[call-arg, assignment]
    made.__module__ = _module(name)
    made.__doc__ = f"The members of `{name}`, over all revisions."
    return made


@_once
def enum_class(name: str) -> type[Member]:
    members = [
        member
        for kind in ("enum", "flags", "union")
        for declared in _declared(name.rpartition(".")[0])
        if (declared.name, declared.keyword) == (name, kind)
        for member in declared.members
    ]
    return _new_enum(name, dict.fromkeys(members))


def enum_members(name: str, members: list[str]) -> list[Member]:
    known = {member.value: member for member in enum_class(name)}
    # An added schema may have members that the catalog lacks.
    if added := [member for member in members if member not in known]:
        known |= {member.value: member for member in _new_enum(name, added)}
    return [known[member] for member in members]


def restore_view(name: str, message: bytes, revision: _core.Revision | None) -> _core.Table:
    """Unpickle a view. Stored pickles name this function, so it must stay here."""
    return table_class(name).loads(message, revision=revision, verify=revision is None)


@_once
def _makers(namespace: str) -> dict[str, Callable[[], type]]:
    makers: dict[str, Callable[[], type]] = {}
    for declared in _declared(namespace):
        name = declared.name
        if declared.keyword == "table":
            makers[_short(name)] = functools.partial(table_class, name)
            makers[f"{_short(name)}Builder"] = functools.partial(builder_class, name)
        elif declared.keyword == "struct":
            makers[_short(name)] = functools.partial(struct_class, name, tuple(declared.members))
        else:
            makers[_short(name)] = functools.partial(enum_class, name)
    return makers


def populate(module: dict[str, Any], namespace: str) -> None:
    """Give a module, by its globals, the types of a namespace."""

    def get(name: str) -> object:
        if name == "__all__":
            return names()
        table = name.removesuffix("Dict")
        if table != name and f"{table}Builder" in _makers(namespace):
            return dict_class(f"{namespace}.{table}")
        if name.startswith("_") or name not in _makers(namespace):
            raise AttributeError(f"module {module['__name__']!r} has no attribute {name!r}")
        return module.setdefault(name, _makers(namespace)[name]())

    def names() -> list[str]:
        return sorted(_makers(namespace))

    module.update(__getattr__=get, __dir__=names)
