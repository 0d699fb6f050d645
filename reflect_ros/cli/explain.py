"""`reflect explain`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from reflect_ros.cli.terminal import console, progress_bar, show_diagnosis, stdout_to_stderr


def run(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A rosbag2, a stored episode or a caption file.")
    ],
    task: Annotated[Path | None, typer.Option(help="A task file.")] = None,
    config: Annotated[Path | None, typer.Option(help="The cell's settings.")] = None,
    out: Annotated[Path | None, typer.Option(help="A new folder for the episode.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Say whether a recorded task succeeded, what went wrong, and how to finish it."""
    from reflect_ros.model.settings import load_settings
    from reflect_ros.pipeline.offline import OfflineRun
    from reflect_ros.recording.result import results_json
    from reflect_ros.recording.task_file import read_task_file

    settings, task_file = load_settings(config), read_task_file(task) if task else None
    results = []
    with stdout_to_stderr(), progress_bar("Watching") as on_progress:
        for result in OfflineRun(settings).explain(source, task_file, out, on_progress):
            # Imported late: the report's libraries are slow to load, and bad input fails fast.
            from reflect_ros.report.filing import file_result

            results.append(file_result(result))
    if as_json:
        print(json.dumps(results_json([result.as_json() for result in results]), indent=2))
        return
    for number, result in enumerate(results, 1):
        if len(results) > 1:
            console.print(f"\n{number}. {result.title}", style="bold underline")
        show_diagnosis(result.diagnosis)
        if result.stored:
            console.print(f"\nReport: {result.stored.folder / 'report.html'}")
