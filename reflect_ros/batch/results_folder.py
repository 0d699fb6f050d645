"""A batch's output folder. A line in results.jsonl is what makes a bag done."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from reflect_ros.batch.job import Job, Outcome
from reflect_ros.batch.provenance import bag_size
from reflect_ros.batch.reuse import Reuse, Row
from reflect_ros.model.errors import InputError
from reflect_ros.recording.files import check_unused, locked, read_json, write_json, write_whole
from reflect_ros.recording.result import results_json

RESULTS, SUPERSEDED, STAGING = "results.jsonl", "superseded.jsonl", ".staging"
QUESTION = "batch.json"
# It marks a folder of version 0.1. No row of those is reused, so no answers can be mixed.
FIRST_MARK = "batch.sha256"


class ResultsFolder:
    def __init__(self, out: Path, bags_folder: Path, job: Job) -> None:
        self._out, self._bags_folder, self._job = out, bags_folder, job
        self._rows: dict[str, Row] = {}

    @property
    def rows(self) -> list[Row]:
        return [self._rows[name] for name in sorted(self._rows)]

    def resume(self, bags: Sequence[Path]) -> list[Path]:
        """Takes up the earlier rows that still hold, and returns the bags that have none.

        Every other verdict is set aside, and comes back if what made it does.
        """
        earlier = [*_read(self._out / SUPERSEDED), *_read(self._out / RESULTS)]
        newest_first = defaultdict(list)
        for row in reversed(earlier):
            newest_first[row["bag"]].append(row)
        reuse = Reuse(self._job, self._out)
        found = (reuse.first_valid(bag, newest_first[self._name(bag)]) for bag in bags)
        self._rows = {row["bag"]: row for row in found if row}
        kept = set(map(_answer, self.rows))
        aside = {_answer(row): row for row in earlier if row["results"]}
        # A row must be in its new file before it leaves the old one.
        if aside.keys() - kept:
            write_whole(self._out / SUPERSEDED, _lines(aside.values()))
        self.tidy()
        if (self._out / SUPERSEDED).exists():
            write_whole(self._out / SUPERSEDED, _lines(aside[k] for k in aside if k not in kept))
        return [bag for bag in bags if self._name(bag) not in self._rows]

    def enter(self, outcome: Outcome) -> None:
        name = self._name(outcome.bag)
        results = self._moved_into_place(outcome, name)
        answer = results_json(results) if results else {"verdict": None, "results": []}
        row = {"bag": name, **answer, "error": outcome.error or None}
        row |= {"bytes": bag_size(outcome.bag), "made_from": outcome.made_from}
        with (self._out / RESULTS).open("ab") as file:
            file.write(_lines([row]))
        self._rows[name] = row

    def tidy(self) -> None:
        """Leaves one line a bag, in order, and no half-made episode."""
        write_whole(self._out / RESULTS, _lines(self.rows))
        shutil.rmtree(self._out / STAGING, ignore_errors=True)

    def _name(self, bag: Path) -> str:
        return str(bag.relative_to(self._bags_folder)) if bag != self._bags_folder else bag.name

    def _moved_into_place(self, outcome: Outcome, name: str) -> list[Row]:
        staged = outcome.folder
        if staged is None or not staged.exists():
            return [{**result, "episode": None} for result in outcome.results]
        names = (Path("episodes", name if n == 1 else f"{name}-{n}") for n in count(1))
        place = next(path for path in names if not (self._out / path).exists())
        (self._out / place).parent.mkdir(parents=True, exist_ok=True)
        staged.rename(self._out / place)

        def moved(folder: str | None) -> str | None:
            return folder and str(place / Path(folder).relative_to(staged))

        return [{**result, "episode": moved(result["episode"])} for result in outcome.results]


@contextmanager
def open_book(out: Path, bags_folder: Path, job: Job) -> Iterator[ResultsFolder]:
    """Resumes only the same work, so that a table never mixes answers to different questions."""
    # Defaults are left out, since a later version has more of them.
    task, settings = (
        given and given.model_dump(mode="json", exclude_defaults=True)
        for given in (job.task_file, job.settings)
    )
    question = {"bags": bags_folder.as_uri(), "task": task, "settings": settings}
    with locked(out):
        if not (out / QUESTION).exists():
            if not (out / FIRST_MARK).exists():
                check_unused(out)
            write_json(out / QUESTION, question)
        if read_json(out / QUESTION, dict[str, Any]) != question:
            raise InputError(
                f"{out} holds results for other bags, another task or other settings; change --out"
            )
        yield ResultsFolder(out, bags_folder, job)


def _read(path: Path) -> Iterator[Row]:
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):  # A line that a kill cut short.
            yield json.loads(line)


def _answer(row: Row) -> str:
    """The same for two copies of a row, whenever each last looked at the bag."""
    return json.dumps([row["bag"], row["results"]])


def _lines(rows: Iterable[Row]) -> bytes:
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()
