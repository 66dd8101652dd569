"""Typer's help, without the `<bool>` that makes a flag look as if it took a value."""

from typing import Any

from typer.core import TyperCommand, TyperGroup


def _blank_flag_types(parameters: list[Any]) -> None:
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _blank_flag_types(self.get_params(ctx))
        super().format_help(ctx, formatter)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _blank_flag_types(self.get_params(ctx))
        super().format_help(ctx, formatter)
