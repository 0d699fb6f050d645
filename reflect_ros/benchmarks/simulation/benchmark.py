"""Runs many episodes, and resumes an interrupted run where it stopped."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from reflect_ros.bags.writer import bag_writer
from reflect_ros.benchmarks.simulation.runner import Runner, TrialResult
from reflect_ros.benchmarks.simulation.scoring import Row, score
from reflect_ros.model.errors import InputError
from reflect_ros.model.files.weights import cache_path
from reflect_ros.model.settings import Settings
from reflect_ros.recording.episode import Episode
from reflect_ros.recording.files import claim_folder, read_json, write_json
from reflect_ros.sim.scenario import Scenario
from reflect_ros.sim.scripted_robot import draw_trial
from reflect_ros.sim.tasks import SCENARIOS

QUICK = (
    "boil-water/occupied", "boil-water/missing_step", "boil-water/success",
    "fill-mug/no_effect", "fill-mug/wrong_order", "fill-mug/success",
    "store-apple/blocked", "store-apple/missing_step", "store-apple/success",
    "gather-fruit/wrong_object", "gather-fruit/wrong_step", "gather-fruit/success",
    "serve-orange/misplaced", "serve-orange/ambiguous_step",
    "stew-apple/dropped", "stew-apple/wrong_step", "stew-apple/success",
    "unpack-lemon/safety_stop", "unpack-lemon/wrong_order", "unpack-lemon/success",
    "clear-stove/other", "clear-stove/ambiguous_step",
    "put-away/dropped", "put-away/missing_step",
    "change-burner/blocked", "change-burner/wrong_order",
)  # fmt: skip
"""A failure of each kind from every task, covering every cause, and six successes."""


def choose(quick: bool, pattern: str) -> list[Scenario]:
    try:
        names = [name for name in (QUICK if quick else SCENARIOS) if re.search(pattern, name)]
    except re.error as error:
        raise InputError(f"{pattern!r} is not a regular expression: {error}") from error
    if not names:
        raise InputError(f"No scenario's name matches {pattern!r}.")
    return [SCENARIOS[name] for name in names]


@dataclass(frozen=True)
class Benchmark:
    scenarios: Sequence[Scenario]
    seed: int
    settings: Settings
    sound: bool = True
    out: Path | None = None
    """Where to store each episode."""
    bags: bool = False

    def rows(self) -> Iterator[Row]:
        """One for each scenario. They are kept for resuming only until the run ends."""
        progress = cache_path("bench", f"sim-{self._fingerprint()}.json")
        rows = read_json(progress, list[Row]) if progress.exists() else []
        if self.out and not rows:
            claim_folder(self.out)
        yield from rows
        runner = Runner(self.settings, self.sound)
        for scenario in self.scenarios[len(rows) :]:
            rows.append(score(self._run(runner, scenario)))
            write_json(progress, rows)
            yield rows[-1]
        progress.unlink(missing_ok=True)

    def _run(self, runner: Runner, scenario: Scenario) -> TrialResult:
        trial = draw_trial(scenario, self.seed)
        if self.out is None:
            return runner.run(trial)
        # Renamed into place at the end, so that an interruption leaves no partial episode.
        with TemporaryDirectory(dir=self.out, prefix=".") as scratch:
            episode = Episode.create(Path(scratch, "episode"), f"{scenario.name}, seed {self.seed}")
            if self.bags:
                with bag_writer(episode.folder / "bag") as record:
                    result = runner.run(trial, record)
            else:
                result = runner.run(trial)
            for number, summary in enumerate(result.summaries):
                episode.attempt(number).save_summary(summary)
                episode.attempt(number).save_diagnosis(result.diagnoses[number])
            episode.folder.rename(self.out / scenario.name.replace("/", "."))
        return result

    def _fingerprint(self) -> str:
        """A hash of the code and the settings, so that rows made with others are never reused."""
        digest = hashlib.sha256(repr(self).encode())
        package = Path(__file__).parents[2]
        taught = self.settings.taught.rglob("*.npz") if self.settings.taught else ()
        sources = (
            *package.rglob("*.py"),
            *package.rglob("*.yaml"),
            *self.settings.reasoning.library,
        )
        for path in sorted([*sources, *taught]):
            digest.update(path.read_bytes())
        return digest.hexdigest()[:16]
