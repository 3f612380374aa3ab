"""Makes the classes of tables, builders, structs and enums from the catalog, on first use.

A class stands for a qualified name, in whatever revision.
"""

import collections
import collections.abc
import enum
import functools
import keyword
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from ttflat import _core

P = ParamSpec("P")
T = TypeVar("T")

MODULES = {
    "tt.target": "ttflat.common",
    "tt.target.ttnn": "ttflat.ttnn",
    "tt.target.metal": "ttflat.metal",
}
METHODS = frozenset({"create", "dumps", "iter_loads", "loads", "to_dict", "to_json"})
OPERATIONS = frozenset({"tt.target.ttnn.Operation", "tt.target.metal.Command"})

collections.abc.Sequence.register(_core.Vector)

_lock = threading.RLock()


def _once(make: Callable[P, T]) -> Callable[P, T]:
    """Cache under a lock, since two threads must never get two classes for one name."""
    cached: Any = functools.cache(make)

    @functools.wraps(make)
    def get(*args: P.args, **kwargs: P.kwargs) -> T:
        with _lock:
            result: T = cached(*args, **kwargs)
            return result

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


@_once
def _declared(namespace: str) -> dict[tuple[str, str], list[str]]:
    """The members of each (name, keyword). A name that changed kind has its newer kind last."""
    return {(name, kind): rows for name, kind, rows in _core.declared_types(namespace)}


def _members(name: str, *kinds: str) -> list[str]:
    declared = _declared(name.rpartition(".")[0])
    return list(dict.fromkeys(row for kind in kinds for row in declared.get((name, kind), ())))


def _body(name: str, doc: str) -> dict[str, Any]:
    module = MODULES.get(name.rpartition(".")[0], "ttflat")
    return {"__slots__": (), "__module__": module, "__doc__": doc, "_name": name}


def _short(name: str) -> str:
    return name.rpartition(".")[2]


# Python matches keywords to parameters far sooner than it can hand a dict of them to Rust.
_CREATE = """
def create(fbb, /, {keywords} **others):
    "Write this table into `fbb` from its fields, and return its offset."
    return _write(fbb, others or None, {values})
"""
# As many as `Creator.create` takes outside its tuple.
_DIRECT_VALUES = 8


class _Create:
    """Stands in for a table's `create` until that is first used, since most programs only read."""

    def __get__(self, view: object, table: Any) -> Any:
        # These names are from the bundled catalog, never from a file.
        fields = list(dict.fromkeys(_core.field_names(table._name)))
        names = [attribute_name(field) for field in fields]
        keywords = "*, " * bool(names) + "".join(f"{name}=None, " for name in names)
        scope = {"__name__": table.__module__, "_write": _core.Creator(table._name, fields).create}
        rest = "".join(f"{name}, " for name in names[_DIRECT_VALUES:]) or "None"
        values = ", ".join([f"({rest})", *names[:_DIRECT_VALUES]])
        exec(_CREATE.format(keywords=keywords, values=values), scope)
        scope["create"].__qualname__ = f"{table.__name__}.create"
        table.create = staticmethod(scope["create"])
        return table.create


@_once
def table_class(name: str) -> type:
    fields = ", ".join(map(attribute_name, _members(name, "table"))) or "none"
    body = _body(name, f"A view of a `{name}`. Its fields, over all revisions: {fields}.")
    body["create"] = _Create()
    if name in OPERATIONS:
        doc = "The name in its MLIR text, or else the name of its table."
        body["name"] = property(_core.Table._operation_name, doc=doc)
    made = type(_short(name), (_core.Table,), body)
    # Bound once here, rather than at each call.
    for method in ("dumps", "loads"):
        setattr(made, method, getattr(made, method))
    return made


def _adder(field: str) -> Callable[[_core.TableBuilder, object], None]:
    def add(self: _core.TableBuilder, value: object) -> None:
        self._add(field, value)

    add.__name__ = add.__qualname__ = f"add_{field}"
    add.__doc__ = f"Set `{field}`, replacing any earlier value."
    return add


@_once
def builder_class(name: str) -> type:
    body = _body(name, f"Builds a `{name}` in a Builder: call `add_FIELD`, then `finish`.")
    body["Table"] = table_class(name)
    for field in _core.field_names(name):
        body[f"add_{field}"] = body[f"add_{attribute_name(field)}"] = _adder(field)
    return type(f"{_short(name)}Builder", (_core.TableBuilder,), body)


@_once
def struct_class(name: str, fields: tuple[str, ...]) -> type:
    body = _body(name, f"The struct `{name}`: ({', '.join(fields)}).")
    named = collections.namedtuple(_short(name), fields, rename=True)  # type: ignore[misc]
    return type(_short(name), (named,), body)


def _new_enum(name: str, members: Iterable[str]) -> type[Member]:
    pairs = [(attribute_name(member), member) for member in members]
    made: type[Member] = Member(_short(name), pairs)  # type: ignore[call-arg, assignment]
    made.__module__ = MODULES.get(name.rpartition(".")[0], "ttflat")
    made.__doc__ = f"The members of `{name}`, over all revisions."
    return made


@_once
def enum_class(name: str) -> type[Member]:
    return _new_enum(name, _members(name, "enum", "flags", "union"))


def enum_members(name: str, members: list[str]) -> list[Member]:
    known = {member.value: member for member in enum_class(name)}
    # An added schema may have members that the catalog lacks.
    if added := [member for member in members if member not in known]:
        known |= {member.value: member for member in _new_enum(name, added)}
    return [known[member] for member in members]


@_once
def _makers(namespace: str) -> dict[str, Callable[[], type]]:
    makers: dict[str, Callable[[], type]] = {}
    for (name, kind), rows in _declared(namespace).items():
        if kind == "table":
            makers[_short(name)] = functools.partial(table_class, name)
            makers[f"{_short(name)}Builder"] = functools.partial(builder_class, name)
        elif kind == "struct":
            makers[_short(name)] = functools.partial(struct_class, name, tuple(rows))
        else:
            makers[_short(name)] = functools.partial(enum_class, name)
    return makers


def populate(module: dict[str, Any], namespace: str) -> None:
    """Give a module, by its globals, the types of a namespace."""

    def get(name: str) -> object:
        if name == "__all__":
            return names()
        if name.startswith("_") or name not in _makers(namespace):
            raise AttributeError(f"module {module['__name__']!r} has no attribute {name!r}")
        return module.setdefault(name, _makers(namespace)[name]())

    def names() -> list[str]:
        return sorted(_makers(namespace))

    module.update(__getattr__=get, __dir__=names)
