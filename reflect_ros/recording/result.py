"""The answer for one attempt at a task, and the JSON that programs read."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from reflect_ros.model.diagnosis import Diagnosis, Verdict
from reflect_ros.model.summary import Summary
from reflect_ros.recording.episode import StoredAttempt

WORST_FIRST = (Verdict.FAILURE, Verdict.UNKNOWN, Verdict.SUCCESS)
UNSAVED = "The episode could not be stored in full"


@dataclass(frozen=True)
class Result:
    summary: Summary
    diagnosis: Diagnosis
    stored: StoredAttempt | None = None
    """None where it could not be stored."""

    @property
    def title(self) -> str:
        name = self.summary.task.name or self.summary.task.success
        is_correction = self.stored and self.stored.folder != self.stored.episode
        return f"{name} (correction)" if is_correction else name

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self.diagnosis)
        del fields["exchanges"], fields["stamp"]
        episode = str(self.stored.folder) if self.stored else None
        return {**fields, "task": self.title, "episode": episode}


def results_json(results: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The first of the worst at the top, so that a failure never hides behind a success."""
    worst = min(results, key=lambda result: WORST_FIRST.index(result["verdict"]))
    return {**worst, "results": list(results)}


def unsaved(error: OSError) -> str:
    return f"{UNSAVED}: {error.strerror}."
