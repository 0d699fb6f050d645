"""`reflect batch`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reflect_ros.cli.terminal import console, progress_bar, show_list, stdout_to_stderr
from reflect_ros.model.errors import InputError
from reflect_ros.model.extras import require_extras

if TYPE_CHECKING:
    from reflect_ros.report.index import Entry

NAMES_SHOWN = 5


def run(
    folder: Annotated[Path, typer.Argument(help="Searched for bags, at any depth.")],
    task: Annotated[Path | None, typer.Option(help="A task file, for every bag.")] = None,
    config: Annotated[Path | None, typer.Option(help="The cell's settings.")] = None,
    out: Annotated[Path | None, typer.Option(help="By default, ./FOLDER-results.")] = None,
    workers: Annotated[int, typer.Option(min=1, help="Processes, each with its own models.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
) -> None:
    """Explain every bag in a folder. Run it again to carry on where it stopped."""
    if scheduler:
        require_extras("--scheduler", "cluster")

    from reflect_ros.batch.discovery import find_bags
    from reflect_ros.model.settings import load_settings
    from reflect_ros.recording.task_file import read_task_file

    settings, task_file = load_settings(config), read_task_file(task) if task else None
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    if not (bags := find_bags(folder := folder.resolve())):
        raise InputError(f"{folder}: no rosbag2 was found in it")

    from reflect_ros.batch.job import Job
    from reflect_ros.batch.results_folder import STAGING, SUPERSEDED, open_book
    from reflect_ros.batch.tables import entries, write_tables
    from reflect_ros.batch.workers import run_here, run_on_cluster

    out = (out or Path(f"{folder.name}-results")).resolve()
    job = Job(settings, task_file, out / STAGING)
    with open_book(out, folder, job) as book:
        undone = book.resume(bags)
        write_tables(out, book.rows)  # So that a killed run leaves no outdated row in them.
        outcomes = (
            run_on_cluster(job, undone, scheduler) if scheduler else run_here(job, undone, workers)
        )
        with stdout_to_stderr(), progress_bar("Explaining") as on_progress, closing(outcomes):
            for done, outcome in enumerate(outcomes, len(bags) - len(undone) + 1):
                book.enter(outcome)
                on_progress(done / len(bags))
        book.tidy()
        index = write_tables(out, book.rows)
    _show(list(entries(out, book.rows)))
    if (superseded := out / SUPERSEDED).exists() and superseded.stat().st_size:
        console.print(f"\nEarlier results that no longer hold are kept in {superseded}.")
    console.print(f"\nWrote {index}, with results.csv and results.jsonl beside it.")


def _show(found: Sequence["Entry"]) -> None:
    from reflect_ros.batch.tables import by_cause_and_step

    outcomes = Counter(entry.outcome for entry in found).most_common()
    console.print(", ".join(f"{number} {outcome}" for outcome, number in outcomes), style="bold")
    groups = by_cause_and_step(found)
    show_list("Failures", [f"{len(names):>4}  {group}: {_some(names)}" for group, names in groups])
    show_list("Unreadable", [f"{entry.name}: {entry.error}" for entry in found if entry.error])


def _some(names: Sequence[str]) -> str:
    return ", ".join([*names[:NAMES_SHOWN], *["..."] * (len(names) > NAMES_SHOWN)])
