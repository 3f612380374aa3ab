"""A Griffe extension that corrects the members of classes in the API reference.

The reference is read from the source, with nothing imported. This fills in three kinds of member
that Griffe does not understand in that way.
"""

import ast
from typing import Any

import griffe


def add_overloaded_methods(cls: griffe.Class) -> None:
    """In a stub, overloads have no implementation, so the first one stands for the method."""
    for name, overloads in cls.overloads.items():
        if overloads and name not in cls.members:
            method = overloads[0]
            method.docstring = next((each.docstring for each in overloads if each.docstring), None)
            method.overloads = list(overloads)
            cls.set_member(name, method)


def add_constructor(cls: griffe.Class) -> None:
    """A native class has `__new__`, but the reference takes a class's arguments from `__init__`."""
    new = cls.members.get("__new__")
    if isinstance(new, griffe.Function) and "args" not in new.parameters:
        init = griffe.Function("__init__", parameters=new.parameters, docstring=new.docstring)
        cls.set_member("__init__", init)


def add_generated_methods(cls: griffe.Class, module: ast.Module) -> None:
    """Show `relu = _unary("relu")` as the function that `_unary` defines, with its docstring."""
    factories = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    for name, member in list(cls.members.items()):
        call = member.value if isinstance(member, griffe.Attribute) else None
        if not isinstance(call, griffe.ExprCall) or str(call.function) not in factories:
            continue
        method = griffe.Function(name, lineno=member.lineno, endlineno=member.endlineno)
        for node in factories[str(call.function)].body:
            if isinstance(node, ast.FunctionDef):
                method.returns = ast.unparse(node.returns)
                for argument in node.args.args:
                    annotation = ast.unparse(argument.annotation)
                    kind = griffe.ParameterKind.positional_or_keyword
                    method.parameters.add(
                        griffe.Parameter(argument.arg, annotation=annotation, kind=kind)
                    )
            elif isinstance(node, ast.Assign) and "__doc__" in ast.unparse(node.targets[0]):
                # The docstring is an f-string, whose only field is the method's name.
                text = next(n for n in ast.walk(node.value) if isinstance(n, ast.JoinedStr))
                parts = (p.value if isinstance(p, ast.Constant) else name for p in text.values)
                method.docstring = griffe.Docstring("".join(parts), parent=method)
        cls.set_member(name, method)


class Members(griffe.Extension):
    def on_class_members(self, *, cls: griffe.Class, agent: griffe.Visitor, **_: Any) -> None:
        add_overloaded_methods(cls)
        add_constructor(cls)
        if any(
            isinstance(getattr(m, "value", None), griffe.ExprCall) for m in cls.members.values()
        ):
            add_generated_methods(cls, ast.parse(agent.code))

    def on_class(self, *, cls: griffe.Class, **_: Any) -> None:
        # A dataclass's signature lists its fields, so a field needs no entry that says no more.
        if "dataclass" in cls.labels:
            for name, member in list(cls.members.items()):
                if "instance-attribute" in member.labels and not member.docstring:
                    cls.del_member(name)
        # Only ttflat calls a constructor that wraps a native object.
        init = cls.members.get("__init__")
        if init and any(each.name.lstrip("_") == "native" for each in init.parameters):
            cls.del_member("__init__")
