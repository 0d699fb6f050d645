"""`reflect bench text`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from reflect_ros.cli.terminal import console, progress_bar, stdout_to_stderr

METHODS = ("evidence", "paper")
TABLE_WIDTH = 120


def run(
    cases: Annotated[
        list[Path] | None,
        typer.Argument(help="Files of cases. By default, benchmarks/text and DATA/text."),
    ] = None,
    data: Annotated[
        Path | None, typer.Option(envvar="REFLECT_TEST_DATA", help="The folder that holds text/.")
    ] = None,
    method: Annotated[str, typer.Option(help="evidence, paper or both.")] = "both",
    config: Annotated[Path | None, typer.Option(help="Settings, such as the LLM's.")] = None,
    every: Annotated[int, typer.Option(min=1, help="Take only every Nth case of each file.")] = 1,
    rows: Annotated[
        Path | None, typer.Option(help="Keep a row a case in this file, and resume from it.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure verdicts, causes and times on captioned episodes, beside the paper's method."""
    from reflect_ros.benchmarks.text.cases import case_files, read_cases, run_cases, totals
    from reflect_ros.model.errors import InputError
    from reflect_ros.model.settings import load_settings

    if method not in (*METHODS, "both"):
        raise InputError("--method must be evidence, paper or both")
    settings = load_settings(config)
    chosen = [case for path in cases or case_files(data) for case in read_cases(path)[::every]]
    results = []
    for name in METHODS if method == "both" else (method,):
        with stdout_to_stderr(), progress_bar(f"method: {name}") as on_progress:
            own = settings.model_copy(update={"method": name})
            for done, row in enumerate(run_cases(chosen, own, rows), 1):
                results.append(row)
                on_progress(done / len(chosen))
    if as_json:
        print(json.dumps({"totals": totals(results), "episodes": results}))
    else:
        _show(totals(results), results)


def _show(totals: list[dict[str, Any]], results: list[dict[str, Any]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*(name.replace("_", "\n") for name in totals[0]), box=None, pad_edge=False)
    for total in totals:
        table.add_row(*map(str, total.values()))
    Console(width=TABLE_WIDTH).print(table)
    for row in results:
        if row["method"] == "evidence" and not row["right"]:
            console.print(f"missed {row['id']}: {row['verdict']}, {row['cause']}: {row['text']}")
