"""Write docs/reference.md from the signatures and docstrings of the SDK's public names."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import griffe

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/reference.md"
MODULES = ("ryzykanci", "ryzykanci.learning", "ryzykanci.environment", "ryzykanci.simulator")
_MAX_ENUM_MEMBERS = 12
_INTRODUCTION = """\
# SDK reference

This page lists every public name of the Python SDK. For an introduction, read
[Writing a bot](bots.md).

`python scripts/make_reference.py` generates this page from the docstrings. Do not edit it by hand.
"""


class _SkipFunctionBodies(griffe.Extension):
    """After `self.a = self.b = ()` in `__init__`, griffe would give b the type and docs of a."""

    def on_function_node(self, *, node: ast.AST | griffe.ObjectNode, **_: Any) -> None:
        if isinstance(node, ast.FunctionDef):
            node.body = node.body[:1] if ast.get_docstring(node) else [ast.Pass()]


def reference() -> str:
    """The source is parsed, not imported, so the optional packages need not be installed."""
    package = griffe.load(
        "ryzykanci",
        search_paths=[ROOT / "sdk"],
        extensions=griffe.load_extensions(_SkipFunctionBodies()),
        allow_inspection=False,
    )
    paragraphs = [_INTRODUCTION.strip()]
    for path in MODULES:
        module = package.modules_collection[path]
        names = sorted(map(str, module.exports), key=str.lower)
        paragraphs += [f"## `{path}`", _docstring(module)]
        paragraphs.append(", ".join(f"[`{name}`](#{name.lower()})" for name in names))
        for name in names:
            member = module[name]
            paragraphs += _section(member.final_target if member.is_alias else member)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _section(thing: griffe.Object) -> Iterator[str]:
    yield f"### `{thing.name}`"
    yield f"```python\n{_declaration(thing)}\n```"
    yield _docstring(thing)
    if isinstance(thing, griffe.Class):
        members = [m for m in thing.members.values() if isinstance(m, griffe.Object)]
        members = [member for member in members if not member.name.startswith("_")]
        values = [member for member in members if member.name.isupper()]
        others = [member for member in members if member not in values]
        if len(values) > _MAX_ENUM_MEMBERS:
            first = ", ".join(f"`{_signature(value)}`" for value in values[:4])
            yield f"Values: {first} and so on, up to `{_signature(values[-1])}`."
        else:
            others = values + others
        yield "\n".join(map(_list_item, others))


def _list_item(member: griffe.Object) -> str:
    text = " ".join(_docstring(member).split())
    labels = [label for label in ("classmethod", "abstractmethod") if label in member.labels]
    kind = "".join(f" ({label.removesuffix('method')} method)" for label in labels)
    return f"- `{_signature(member)}`{kind}" + (f": {text}" if text else "")


def _declaration(thing: griffe.Object) -> str:
    if isinstance(thing, griffe.Function):
        return f"def {_signature(thing)}"
    if not isinstance(thing, griffe.Class):
        return _signature(thing)
    bases = ", ".join(base for base in map(_base_name, thing.bases) if not base.startswith("_"))
    lines = [f"class {thing.name}({bases})" if bases else f"class {thing.name}"]
    constructor = thing.members.get("__init__")
    if isinstance(constructor, griffe.Function) and bases != "IntEnum":
        parameters = _parameters(constructor)
        if not parameters.startswith("_"):  # `Worlds` is made only by its class methods.
            lines.append(f"{thing.name}({parameters})")
    return "\n".join(lines)


def _base_name(base: object) -> str:
    """`Worded` is not public. It is an IntEnum that prints as text."""
    return "IntEnum" if str(base) == "Worded" else str(base)


def _signature(thing: griffe.Object) -> str:
    if isinstance(thing, griffe.Function):
        return f"{thing.name}({_parameters(thing)}) -> {thing.returns}"
    assert isinstance(thing, griffe.Attribute), thing.path
    if str(thing.annotation) == "TypeAlias":
        return f"{thing.name} = {thing.value}"
    text = f"{thing.name}: {thing.annotation}" if thing.annotation else thing.name
    is_number = isinstance(thing.value, str) and thing.value.isdigit()
    return f"{text} = {thing.value}" if is_number else text


def _parameters(function: griffe.Function) -> str:
    return ", ".join(
        f"{p.name}: {p.annotation}" + ("" if p.default is None else f" = {p.default}")
        for p in function.parameters
        if p.name not in ("self", "cls")
    )


def _docstring(thing: griffe.Object) -> str:
    return thing.docstring.value if thing.docstring else ""


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
