"""Fills `ttflat.ttnn`, `ttflat.metal` and `ttflat.common` with classes, each made on first use.

The extension makes the classes of tables and their builders. The classes of structs, enums and
dicts are made here, because they build on `namedtuple`, `Enum` and `TypedDict`. Each qualified name
has one class, which serves all revisions.
"""

import collections
import collections.abc
import enum
import functools
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from ttflat import _core
from ttflat._core import attribute_name, module_of, table_class

T = TypeVar("T")

collections.abc.Sequence.register(_core.Vector)


def _once(make: Callable[..., T]) -> Callable[..., T]:
    """Cache the results of `make`, so that threads that race all get the same class.

    No lock is used, because a forked child could inherit a lock that is held.
    """
    results: dict[Hashable, T] = {}

    @functools.wraps(make)
    def get(*key: Hashable) -> T:
        if key not in results:
            results.setdefault(key, make(*key))
        return results[key]

    return get


class Member(str, enum.Enum):
    """An enum value or union tag. Its value is its name, since numbers differ between revisions."""

    __str__ = str.__str__
    __hash__ = str.__hash__
    __format__ = str.__format__  # type: ignore[assignment]

    if TYPE_CHECKING:

        def __new__(cls, value: str) -> "Member": ...

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"


def _short(name: str) -> str:
    return name.rpartition(".")[2]


_declared = _once(_core.declared_types)


@_once
def builder_class(name: str) -> type:
    return _core.new_builder_class(name, _core.field_names(name))


@_once
def dict_class(name: str) -> type:
    """Make a table's `TypedDict`, so that annotations can refer to it at run time.

    Every value has the type `Any` here. The precise types are only in the stubs.
    """
    keys = [key for field in _core.field_names(name) for key in (field, attribute_name(field))]
    define: Any = TypedDict
    made: type = define(f"{_short(name)}Dict", dict.fromkeys(keys, Any), total=False)
    made.__module__ = module_of(name)
    return made


@_once
def struct_class(name: str, fields: tuple[str, ...]) -> type:
    named = collections.namedtuple(_short(name), fields, rename=True)  # type: ignore[misc]
    doc = f"The struct `{name}`: ({', '.join(fields)})."
    body = {"__slots__": (), "__module__": module_of(name), "__doc__": doc}
    return type(_short(name), (named,), body)


def _new_enum(name: str, members: Iterable[str]) -> type[Member]:
    pairs = [(attribute_name(member), member) for member in members]
    made: type[Member] = Member(_short(name), pairs)  # type: ignore[call-arg, assignment]
    made.__module__ = module_of(name)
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
    """Expose the types of a schema `namespace` in a module. `module` is its `globals()`."""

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
