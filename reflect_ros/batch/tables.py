"""A batch's results for a spreadsheet, a browser and a terminal."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import StringIO
from pathlib import Path

from pydantic import TypeAdapter

from reflect_ros.batch.reuse import Row
from reflect_ros.model.diagnosis import Diagnosis
from reflect_ros.recording.files import write_whole
from reflect_ros.report.index import Entry, write_index

COLUMNS = (
    "bag", "task", "verdict", "kind", "cause", "step", "time",
    "explanation", "correction", "limits", "error", "episode",
)  # fmt: skip
FORMULA_STARTS = ("=", "+", "-", "@")


def write_tables(out: Path, rows: Sequence[Row]) -> Path:
    """Writes results.csv, and returns the index page."""
    text = StringIO()
    table = csv.DictWriter(text, COLUMNS, extrasaction="ignore", quoting=csv.QUOTE_NONNUMERIC)
    table.writeheader()
    table.writerows(_cells(row, result) for row in rows for result in row["results"] or [{}])
    # The byte-order mark is how a spreadsheet knows UTF-8.
    write_whole(out / "results.csv", text.getvalue().encode("utf-8-sig", "replace"))
    return write_index(out, list(entries(out, rows)))


def entries(out: Path, rows: Sequence[Row]) -> Iterator[Entry]:
    """One for each task, and one for each bag that could not be read."""
    read_diagnosis = TypeAdapter(Diagnosis).validate_python
    for row in rows:
        bag = row["bag"].encode(errors="replace").decode()
        if row["error"]:
            yield Entry(bag, error=row["error"].encode(errors="replace").decode())
        for number, result in enumerate(row["results"], 1):
            name = f"{bag} ({number})" if len(row["results"]) > 1 else bag
            report = out / result["episode"] / "report.html" if result["episode"] else None
            yield Entry(
                name, report if report and report.exists() else None, read_diagnosis(result)
            )


def by_cause_and_step(found: Sequence[Entry]) -> list[tuple[str, list[str]]]:
    """The failures' names under each cause and step, the most common first."""
    groups = defaultdict(list)
    for entry in found:
        if entry.diagnosis and (failure := entry.diagnosis.failure):
            groups[f"{failure.cause} at step {failure.step}"].append(entry.name)
    return sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))


def _cells(row: Row, result: Row) -> Row:
    cells = {
        "bag": row["bag"],
        "error": row["error"],
        **result,
        **(result.get("failure") or {}),
        "correction": "; ".join(step["text"] for step in result.get("correction", ())),
        "limits": " ".join(result.get("limits", ())),
    }
    return {column: _inert(value) for column, value in cells.items()}


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value
