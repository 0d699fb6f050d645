"""The `reflect` command. Subcommands import their heavy parts only when they run."""

import logging
import sys
from io import TextIOWrapper
from typing import NoReturn, cast

import typer

from reflect_ros.cli import (
    approve,
    batch,
    bench,
    demo,
    doctor,
    download,
    explain,
    import_robofail,
    launch,
    teach,
)
from reflect_ros.model.errors import UNUSABLE_INPUT, InputError, ModelUnavailableError

app = typer.Typer(
    help="Explains a robot's task failures, and corrects them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("explain")(explain.run)
app.command("batch")(batch.run)
app.command("demo")(demo.run)
app.command("launch")(launch.run)
app.command("approve")(approve.run)
app.command("doctor")(doctor.run)
app.command("download")(download.run)
app.command("teach")(teach.run)
app.command("import-robofail")(import_robofail.run)
app.add_typer(bench.app, name="bench")


def main() -> None:
    logging.basicConfig(format="%(message)s")
    # A name that the terminal cannot show must not raise, and lose the result.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    try:
        app()
    except (InputError, ModelUnavailableError) as error:
        _refuse(error)
    except OSError as error:
        _refuse(f"{error.filename}: {error.strerror}" if error.filename else error)


def _refuse(reason: object) -> NoReturn:
    print(f"error: {reason}", file=sys.stderr)
    sys.exit(UNUSABLE_INPUT)
