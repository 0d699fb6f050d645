"""`reflect bench sim`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from reflect_ros.cli.terminal import console, stdout_to_stderr
from reflect_ros.model.errors import InputError
from reflect_ros.model.extras import require_extras


def run(
    seed: Annotated[int, typer.Option(min=0, help="Varies each episode's kitchen.")] = 0,
    quick: Annotated[bool, typer.Option("--quick", help="20 failures and 6 successes.")] = False,
    only: Annotated[str, typer.Option(help="Only scenarios whose names match this pattern.")] = "",
    config: Annotated[
        Path | None, typer.Option(help="Settings to lay over those of config/sim.yaml.")
    ] = None,
    sound: Annotated[bool, typer.Option(help="Whether the cell has a microphone.")] = True,
    out: Annotated[Path | None, typer.Option(help="A new folder to store the episodes in.")] = None,
    bags: Annotated[bool, typer.Option("--bags", help="With --out: record a bag of each.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure explanations and corrections in the simulated cell. Run it again to resume."""
    if bags and not out:
        raise InputError("--bags needs --out")
    require_extras("this benchmark", "sim")
    with stdout_to_stderr():
        from reflect_ros.benchmarks.simulation.benchmark import Benchmark, choose
        from reflect_ros.benchmarks.simulation.scoring import MEASURES, report
        from reflect_ros.sim.config import sim_settings

        scenarios, rows = choose(quick, only), []
        for row in Benchmark(scenarios, seed, sim_settings(config), sound, out, bags).rows():
            rows.append(row)
            missed = [measure for measure in MEASURES if row.get(measure) is False]
            missed += ["success"] * row.get("false_alarm", False)
            outcome = f"missed {', '.join(missed)}" if missed else "right"
            print(f"{len(rows)}/{len(scenarios)} {row['scenario']}: {outcome}", file=sys.stderr)
    results = {"seed": seed, **report(rows)}
    if as_json:
        print(json.dumps(results))
    else:
        _show(results, MEASURES)


def _show(results: dict[str, Any], measures: tuple[str, ...]) -> None:
    from rich.table import Table

    table = Table("", "failures", *measures, box=None)
    for name, group in {"all": results, **results["by_kind"], **results["by_cause"]}.items():
        if group["failures"]:
            table.add_row(name, str(group["failures"]), *(f"{group[m]:.0%}" for m in measures))
    console.print(table)
    if successes := results["successes"]:
        alarms = round(results["false_alarms"] * successes)
        console.print(f"\n{alarms} of {successes} successful runs were not called a success.")
