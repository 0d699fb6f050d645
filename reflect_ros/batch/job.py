"""One bag's work, in whichever process it is given to."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

from reflect_ros.batch.provenance import (
    bag_files,
    contents_digest,
    dependencies_digest,
    episodes_digest,
    setup_digest,
    status_digest,
)
from reflect_ros.model.errors import InputError, ModelUnavailableError
from reflect_ros.model.files import weights
from reflect_ros.model.files.yaml_file import one_line
from reflect_ros.model.settings import Settings
from reflect_ros.pipeline.offline import OfflineRun
from reflect_ros.recording.result import UNSAVED
from reflect_ros.recording.task_file import TaskFile
from reflect_ros.report.filing import file_result

TRIES = 2
KEEPS_CHANGING = "it, or a file that the settings name, kept changing while it was judged"

# A worker's threads share one set of models, which watch one bag at a time.
_lock = Lock()
_runs: dict[str, OfflineRun] = {}


@dataclass(frozen=True)
class Outcome:
    bag: Path
    results: tuple[dict[str, Any], ...] = ()
    folder: Path | None = None
    """Where its episodes wait to be moved into place."""
    error: str = ""
    made_from: dict[str, Any] | None = None
    """What reuse.py compares, to tell whether the results still hold."""


@dataclass(frozen=True)
class Job:
    settings: Settings
    task_file: TaskFile | None
    staging: Path
    dependencies: str = field(default_factory=dependencies_digest)
    """Those of the process that keeps the results: a cluster's workers may have other builds."""

    def __call__(self, bag: Path) -> Outcome:
        """A bag that changes meanwhile, as one that is still being copied does, is judged again."""
        with _lock:
            for _ in range(TRIES):
                setup, status = self.setup(), status_digest(files := self.files(bag))
                contents = contents_digest(files)
                outcome = self._judge(bag, setup)
                if self.setup() != setup:
                    _forget()  # It may have loaded either version.
                elif status_digest(self.files(bag)) == status:
                    inputs = {"bag": contents, "bag_status": status, "setup": setup}
                    return _with_provenance(outcome, inputs)
        return Outcome(bag, error=KEEPS_CHANGING)

    def files(self, bag: Path) -> list[Path]:
        return bag_files(bag, with_task=self.task_file is None)

    def setup(self) -> str:
        return f"{setup_digest(self.settings)[:32]}-{self.dependencies[:16]}"

    def _judge(self, bag: Path, setup: str) -> Outcome:
        """Each call has a folder of its own, since a bag whose worker is lost is run again."""
        folder = self.staging / uuid4().hex
        try:
            results = self._offline_run(setup).explain(bag, self.task_file, folder)
            return Outcome(bag, tuple(file_result(one).as_json() for one in results), folder)
        except ModelUnavailableError:
            raise  # No fault of this bag's, and every other would meet it too.
        except InputError as error:
            return Outcome(bag, error=str(error).removeprefix(f"{bag}: "))
        except Exception as error:  # One bag never stops the rest.
            return Outcome(bag, error=f"internal error: {type(error).__name__}: {one_line(error)}")

    def _offline_run(self, setup: str) -> OfflineRun:
        """A cluster's worker outlives a batch, and must not keep what has changed since."""
        models = weights.requested.items()
        if setup not in _runs or any(weights.revision(name) != used for name, used in models):
            _forget()
            _runs[setup] = OfflineRun(self.settings)
        return _runs[setup]


def _forget() -> None:
    """Drops all that this process has loaded from the files that settings name."""
    if _runs:  # Imported late: they are slow to load, and a bag may be refused without them.
        from reflect_ros.perception.networks import load_detector
        from reflect_ros.reasoning.domain import load_library

        load_detector.cache_clear()
        load_library.cache_clear()
        weights.requested.clear()
        _runs.clear()


def _with_provenance(outcome: Outcome, inputs: dict[str, str]) -> Outcome:
    """An error, or an episode that could not be stored in full, gets none, and is done again."""
    is_stored = (
        result["episode"] and not any(limit.startswith(UNSAVED) for limit in result["limits"])
        for result in outcome.results
    )
    if outcome.error or not all(is_stored):
        return outcome
    episodes = episodes_digest(Path(result["episode"]) for result in outcome.results)
    made_from = {**inputs, "models": dict(weights.requested), "episodes": episodes}
    return replace(outcome, made_from=made_from)
