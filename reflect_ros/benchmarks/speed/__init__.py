"""`reflect bench speed`: each part times one interface, beside a baseline from the same run."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from reflect_ros.benchmarks.speed.figure import Figure
from reflect_ros.cli.terminal import console, stdout_to_stderr
from reflect_ros.model.errors import InputError
from reflect_ros.model.extras import require_extras


def run(
    data: Annotated[
        Path, typer.Option(envvar="REFLECT_TEST_DATA", help="The folder with robofail/.")
    ],
    only: Annotated[
        list[str] | None, typer.Option(help="One part, such as detector or live; may be repeated.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Varies the kitchen and the tabletops.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Time each interface beside a baseline, on an idle machine. Run it again to resume."""
    require_extras("this benchmark", "bench", "sim", "robofail")

    from reflect_ros.benchmarks.speed.parts import PARTS, hardware, measure

    if unknown := set(only or ()) - set(PARTS):
        raise InputError(f"no part is named {min(unknown)}; there are {', '.join(PARTS)}")
    if not any(data.glob("robofail/real_data/*/")):
        raise InputError(f"{data} needs an episode in robofail/real_data")
    results = {}
    with stdout_to_stderr():
        for part, figures in measure(only or list(PARTS), seed, data.resolve()):
            print(f"Measured {part}.", file=sys.stderr)
            results[part] = figures
    if not as_json:
        _show(hardware(), results)
        return
    parts = {
        part: [asdict(figure) | {"targets": figure.targets} for figure in figures]
        for part, figures in results.items()
    }
    print(json.dumps({"hardware": hardware(), "seed": seed, "parts": parts}))


def _show(title: str, results: dict[str, list[Figure]]) -> None:
    from rich.table import Table

    table = Table("", "measured", "baseline", "target", title=title, box=None)
    for part, figures in results.items():
        table.add_row(part, style="bold")
        for each in figures:
            speed_up = each.baseline and f"{each.baseline:.4g} ({each.baseline / each.value:.1f}x)"
            targets = (f"{text}{'' if met else ' MISSED'}" for text, met in each.targets.items())
            measured = f"{each.value:.4g} {each.unit}"
            table.add_row(f"  {each.what}", measured, speed_up or "", ", ".join(targets))
    console.print(table)
