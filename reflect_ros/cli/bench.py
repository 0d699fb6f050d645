"""`reflect bench`. The benchmarks are imported only when it is run."""

from functools import cached_property
from typing import Any

import typer
from typer.core import TyperGroup


class _LazyGroup(TyperGroup):
    @cached_property
    def _benchmarks(self) -> TyperGroup:
        from reflect_ros.benchmarks import main

        return typer.main.get_group(main.app)

    def list_commands(self, ctx: Any) -> list[str]:
        self.commands = self._benchmarks.commands
        return super().list_commands(ctx)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        self.commands = self._benchmarks.commands  # Typer reads these to suggest a near name.
        return super().get_command(ctx, cmd_name)


app = typer.Typer(cls=_LazyGroup, help="Measure accuracy and speed.", no_args_is_help=True)
