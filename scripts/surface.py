"""All that programs may rely on, as lines. A release keeps every line of every earlier one."""

import enum
import inspect
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, cast, get_args, get_type_hints

import typer

from ryzykanci_referee.bots.kits import Language
from ryzykanci_referee.cli.app import make_app as make_command
from ryzykanci_referee.web.app import make_app as make_site

_MODULES = (
    "ryzykanci",
    "ryzykanci.learning",
    "ryzykanci.environment",
    "ryzykanci.simulator",
    "ryzykanci_referee",
)


def sdk() -> Iterator[str]:
    for module in map(import_module, _MODULES):
        for name in module.__all__:
            yield from _member(f"{module.__name__}.{name}", getattr(module, name))


def _member(path: str, thing: Any) -> Iterator[str]:
    yield path
    if isinstance(thing, enum.Enum):
        yield f"{path} = {thing.value}"
    elif inspect.isfunction(thing) or inspect.ismethod(thing):
        yield from _parameters(path, thing)
    elif inspect.isclass(thing):
        own = [base for base in thing.__mro__ if base.__module__.startswith("ryzykanci")]
        names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
        if "__init__" in names and not issubclass(thing, enum.Enum):
            yield from _parameters(path, thing.__init__)
        for name in names:
            if not name.startswith("_"):
                yield from _member(f"{path}.{name}", getattr(thing, name, None))


def _parameters(path: str, function: Any) -> Iterator[str]:
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    if any(p.name.startswith("_") for p in parameters):
        return  # The docs do not offer this constructor.
    required = [p.name for p in parameters if p.default is p.empty and p.kind != p.VAR_KEYWORD]
    yield f"{path} needs ({', '.join(required)})"
    for index, parameter in enumerate(parameters):
        if parameter.kind == parameter.VAR_KEYWORD:
            [flags] = get_args(parameter.annotation)
            yield from (f"{path} takes {name} by name" for name in get_type_hints(flags))
        elif parameter.kind == parameter.KEYWORD_ONLY:
            yield f"{path} takes {parameter.name} by name"
        else:
            yield f"{path} takes {parameter.name} at {index}"


def command_line(command: Any = None, path: str = "ryzykanci") -> Iterator[str]:
    command = command or typer.main.get_command(make_command())
    yield f"{path} needs ({', '.join(p.opts[0] for p in command.params if p.required)})"
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    yield from (f"{path} takes argument {index}" for index in range(len(arguments)))
    for option in (p for p in command.params if p not in arguments):
        yield from (f"{path} {flag}" for flag in (*option.opts, *option.secondary_opts))
        if "--lang" in option.opts:
            yield from (f"{path} --lang {language}" for language in Language)
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_line(inner, f"{path} {name}")


def api() -> Iterator[str]:
    document = make_site(cast(Any, None)).openapi()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {re.sub('{.*?}', '{}', path)}"
            query = [p for p in operation.get("parameters", []) if p["in"] != "path"]
            yield f"{route} needs ({', '.join(p['name'] for p in query if p.get('required'))})"
            yield from (f"{route} ?{parameter['name']}" for parameter in query)
            parts = {"takes": operation.get("requestBody", {})} | operation["responses"]
            for name, part in parts.items():
                if name == "takes" or name.startswith("2"):
                    for kind, content in part.get("content", {}).items():
                        yield f"{route} {name} {kind}"
                        yield from _fields(f"{route} {name} ", content.get("schema", {}), document)


def _fields(path: str, schema: dict[str, Any], document: dict[str, Any]) -> Iterator[str]:
    if "$ref" in schema:
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    if " takes " in path and "properties" in schema:
        yield f"{path} needs ({', '.join(schema.get('required', []))})"
    for inner in (*schema.get("anyOf", []), *filter(None, [schema.get("items")])):
        yield from _fields(path, inner, document)
    for name, inner in schema.get("properties", {}).items():
        yield f"{path}.{name}: {inner.get('type', '')}".removesuffix(": ")
        yield from _fields(f"{path}.{name}", inner, document)


SURFACES: dict[str, Callable[[], Iterator[str]]] = {
    "sdk.txt": sdk,
    "commands.txt": command_line,
    "api.txt": api,
}
