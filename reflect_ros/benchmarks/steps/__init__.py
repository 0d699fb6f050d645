"""`reflect bench steps`."""

import json
from typing import Annotated

import typer

from reflect_ros.cli.terminal import console, progress_bar
from reflect_ros.model.extras import require_extras


def run(
    seed: Annotated[int, typer.Option(min=0, help="Varies each episode's kitchen.")] = 0,
    quick: Annotated[bool, typer.Option("--quick", help="20 failures and 6 successes.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Measure inferred step boundaries against the simulated cell's true ones."""
    require_extras("this benchmark", "sim")

    from reflect_ros.benchmarks.simulation.benchmark import choose
    from reflect_ros.benchmarks.steps.step_times import score, step_errors

    scenarios, errors = choose(quick, ""), []
    with progress_bar("Simulating") as on_progress:
        for scenario in scenarios:
            errors.append(step_errors(scenario, seed))
            on_progress(len(errors) / len(scenarios))
    results = score(errors)
    if as_json:
        print(json.dumps(results))
        return
    console.print(f"{results['within_2s']:.1%} of {results['steps']} steps end within 2 s.")
    console.print(
        f"Without each task's last step: {results['inner_within_2s']:.1%} of "
        f"{results['inner_steps']}, with a median error of {results['inner_median_error']} s."
    )
