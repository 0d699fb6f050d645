"""Scores episodes against their scenarios' truth. A verdict of `unknown` is wrong."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from reflect_ros.benchmarks.simulation.runner import TrialResult
from reflect_ros.model.diagnosis import Cause, FailureKind, Verdict

Row = dict[str, Any]
MEASURES = ("explanation", "localization", "correction")


def score(result: TrialResult) -> Row:
    scenario, diagnosis = result.trial.scenario, result.diagnoses[0]
    failure = diagnosis.failure
    row: Row = {
        "scenario": scenario.name,
        "verdict": diagnosis.verdict,
        "cause": failure and failure.cause,
        "time": failure and failure.time,
        "text": diagnosis.explanation,
        "explained_by": diagnosis.explained_by,
    }
    if scenario.cause is None:
        return row | {"false_alarm": diagnosis.verdict is not Verdict.SUCCESS}
    named = all(re.search(culprit, diagnosis.explanation, re.I) for culprit in scenario.culprits)
    return row | {
        "true_kind": scenario.kind,
        "true_cause": scenario.cause,
        "true_times": [[round(time, 2) for time in span] for span in result.spans],
        "explanation": row["cause"] == scenario.cause and named,
        "localization": any(failure and low <= failure.time <= high for low, high in result.spans),
        "correction": result.reached,
        "corrections": [[s.text for s in d.correction] for d in result.diagnoses if d.correction],
        "stops": result.stops,
        "final_verdict": result.diagnoses[-1].verdict,
    }


def report(rows: Sequence[Row]) -> dict[str, Any]:
    """Shares from 0 to 1, or None where there is no episode to take a share of."""
    failures = [row for row in rows if "true_cause" in row]
    successes = [row for row in rows if "true_cause" not in row]
    causes = {cause: [r for r in failures if r["true_cause"] == cause] for cause in Cause}
    return {
        **_shares(failures),
        "false_alarms": _share(row["false_alarm"] for row in successes),
        "successes": len(successes),
        "by_kind": {k: _shares([r for r in failures if r["true_kind"] == k]) for k in FailureKind},
        "by_cause": {cause: _shares(own) for cause, own in causes.items() if own},
        "episodes": list(rows),
    }


def _shares(failures: Sequence[Row]) -> dict[str, float | None]:
    shares = {measure: _share(row[measure] for row in failures) for measure in MEASURES}
    return shares | {"failures": len(failures)}


def _share(outcomes: Iterable[bool]) -> float | None:
    counted = list(outcomes)
    return round(sum(counted) / len(counted), 4) if counted else None
