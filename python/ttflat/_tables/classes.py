"""Fills `ttflat.ttnn`, `ttflat.metal` and `ttflat.common` with classes, each made on first use.

The extension makes the classes of tables and their builders. The classes of structs, enums and
dicts are made here, because they build on `namedtuple`, `Enum` and `TypedDict`. In the catalog,
each qualified name has one class, which serves all revisions. A loaded schema has its own classes.
"""

import collections
import collections.abc
import enum
import functools
import keyword
import operator
from collections.abc import Callable, Collection, Hashable
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, cast

from ttflat import _core
from ttflat._core import Revision, Schema, attribute_name, module_of, table_class
from ttflat._tables import loaded

T = TypeVar("T")

# What a pickle says about a table: its revision, its loaded schema, or nothing for a whole file.
Origin = Revision | Schema | None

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
def builder_class(name: str, schema: Schema | None) -> type:
    fields = _core.field_names(name) if schema is None else schema._members(name)
    return _core.new_builder_class(name, fields, schema)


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


def _unique(attribute: str, name: str, names: Collection[str]) -> str:
    """Add underscores to the `attribute` for `name` until it is none of the other `names`."""
    while attribute != name and attribute in names:
        attribute += "_"
    return attribute


def _publish(made: type, name: str, schema: Schema | None) -> None:
    """Name the module in which pickle finds the class of the type `name`."""
    if schema is None:
        made.__module__ = module_of(name)
    else:
        loaded.register(made, schema, name)


@_once
def struct_class(name: str, fields: tuple[str, ...], schema: Schema | None) -> type:
    attributes = [
        _unique(field + "_" * keyword.iskeyword(field), field, fields) for field in fields
    ]
    named = collections.namedtuple("Struct", attributes, rename=True)  # type: ignore[misc]
    doc = f"The struct `{name}`: ({', '.join(fields)})."
    body: dict[str, object] = {"__slots__": (), "__doc__": doc}
    # `namedtuple` renames a field that starts with an underscore to its position, such as `_1`.
    # The field keeps its own name too, unless Python or `namedtuple` gives that name a meaning.
    for index, field in enumerate(fields):
        if field.startswith("_") and not (field.startswith("__") or hasattr(named, field)):
            body[field] = property(operator.itemgetter(index))
    made = type(_short(name), (named,), body)
    _publish(made, name, schema)
    return made


def loaded_struct_class(name: str, schema: Schema) -> type:
    return struct_class(name, tuple(schema._members(name)), schema)


def _member_attribute(member: str, members: Collection[str]) -> str:
    # `Enum` reserves `mro` and many names that start with an underscore.
    plain = f"m{member}" if member.startswith("_") else attribute_name(member)
    return _unique("mro_" if member == "mro" else plain, member, members)


def _new_enum(name: str, members: Collection[str], schema: Schema | None) -> type[Member]:
    pairs = [(_member_attribute(member, members), member) for member in members]
    made: type[Member] = Member(_short(name), pairs)  # type: ignore[call-arg, assignment]
    made.__doc__ = f"The members of `{name}`{', over all revisions' if schema is None else ''}."
    _publish(made, name, schema)
    return made


@_once
def loaded_enum_class(name: str, schema: Schema) -> type[Member]:
    numbers = schema._numbers(name)
    made: Any = _new_enum(name, numbers, schema)
    made.__int__ = lambda member: numbers[member._value_]
    return cast(type[Member], made)


@_once
def enum_class(name: str) -> type[Member]:
    members = [
        member
        for kind in ("enum", "flags", "union")
        for declared in _declared(name.rpartition(".")[0])
        if (declared.name, declared.keyword) == (name, kind)
        for member in declared.members
    ]
    return _new_enum(name, dict.fromkeys(members), None)


def enum_members(name: str, members: list[str], schema: Schema | None) -> list[Member]:
    made = enum_class(name) if schema is None else loaded_enum_class(name, schema)
    known = {member._value_: member for member in made}
    # An added schema may have members that the catalog lacks.
    if added := [member for member in members if member not in known]:
        known |= {member._value_: member for member in _new_enum(name, added, None)}
    return [known[member] for member in members]


def pickled_table(name: str, origin: Origin) -> tuple[type[_core.Table], Revision | None]:
    """Return the class of a pickled view or batch, and the revision to read it with."""
    if isinstance(origin, Schema):
        return table_class(name, origin), None
    return table_class(name), origin


def restore_view(
    name: str, message: bytes, origin: Origin, framing: Any = "size_prefixed"
) -> _core.Table:
    """Unpickle a view. Stored pickles name this function, so it must stay here."""
    table, revision = pickled_table(name, origin)
    return table.loads(message, revision=revision, verify=origin is None, framing=framing)


def restore_vector(name: str, message: bytes, origin: Origin, field: str) -> list[_core.Table]:
    """Unpickle a vector of tables. Stored pickles name this function, so it must stay here."""
    return list(restore_view(name, message, origin)[field])


def restore_class(name: str, schema: Schema | None) -> type[_core.Table]:
    """Return the class of a pickled method. Stored pickles name this function, so it must stay."""
    return table_class(name, schema)


@_once
def _makers(namespace: str) -> dict[str, Callable[[], type]]:
    makers: dict[str, Callable[[], type]] = {}
    for declared in _declared(namespace):
        name = declared.name
        if declared.keyword == "table":
            makers[_short(name)] = functools.partial(table_class, name)
            makers[f"{_short(name)}Builder"] = functools.partial(builder_class, name, None)
        elif declared.keyword == "struct":
            makers[_short(name)] = functools.partial(
                struct_class, name, tuple(declared.members), None
            )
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
