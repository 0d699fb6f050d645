"""Whether a row of an earlier run is still the answer for its bag."""

from functools import cached_property
from pathlib import Path
from typing import Any

from reflect_ros.batch.job import Job
from reflect_ros.batch.provenance import contents_digest, episodes_digest, status_digest
from reflect_ros.model.files.weights import revision
from reflect_ros.reasoning.llm import PING, UNAVAILABLE, LlmError, open_backend

Row = dict[str, Any]


class Reuse:
    def __init__(self, job: Job, out: Path) -> None:
        self._job, self._out = job, out
        self._setup = job.setup()

    def first_valid(self, bag: Path, rows: list[Row]) -> Row | None:
        """The bag is read only if its files have been touched, and then only once."""
        files = self._job.files(bag)
        status, contents = status_digest(files), None
        for row in filter(self._holds_but_for_the_bag, rows):
            made_from = row["made_from"]
            if made_from["bag_status"] == status:
                return row
            if made_from["bag"] == (contents := contents or contents_digest(files)):
                return {**row, "made_from": {**made_from, "bag_status": status}}
        return None

    def _holds_but_for_the_bag(self, row: Row) -> bool:
        made_from = row.get("made_from")  # Rows with an error, and those of version 0.1, have none.
        if not made_from or made_from["setup"] != self._setup:
            return False
        # A model that only a cluster's workers have cannot be compared here.
        if any(revision(name) not in ("", used) for name, used in made_from["models"].items()):
            return False
        limits = (limit for result in row["results"] for limit in result["limits"])
        if any(limit.startswith(UNAVAILABLE) for limit in limits) and self._server_answers:
            return False
        folders = [self._out / result["episode"] for result in row["results"]]
        reports = (folder / "report.html" for folder in folders)
        has_reports = all(report.is_file() and report.stat().st_size for report in reports)
        return has_reports and episodes_digest(folders) == made_from["episodes"]

    @cached_property
    def _server_answers(self) -> bool:
        if not (settings := self._job.settings.llm).base_url:
            return False
        try:
            open_backend(settings).complete(PING)
        except LlmError:
            return False
        return True
