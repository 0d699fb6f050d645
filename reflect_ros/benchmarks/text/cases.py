"""Runs and scores captioned episodes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel

from reflect_ros.model.diagnosis import Author, Cause, Diagnosis, Verdict
from reflect_ros.model.errors import InputError
from reflect_ros.model.files.yaml_file import read_yaml, validate
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Task
from reflect_ros.reasoning.diagnosis import EvidenceGap
from reflect_ros.reasoning.reasoner import Reasoner
from reflect_ros.summary.captions import read_captions

OWN_CASES = Path("benchmarks/text")
NO_ANSWER = EvidenceGap("the LLM gave no usable answer", "try another, under `llm` in the settings")
Row = dict[str, Any]


class Expectation(BaseModel):
    verdict: Verdict
    causes: tuple[Cause, ...] = ()
    """Any one will do."""
    names: tuple[str, ...] = ()
    """The explanation must contain them all."""
    time: tuple[float, float] | None = None


class Case(BaseModel):
    id: str
    group: str
    task: Task
    summary: str
    expect: Expectation

    def read(self) -> Summary:
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "captions.txt")
            path.write_text(self.summary, encoding="utf-8")
            return read_captions(path, self.task)


def case_files(data: Path | None) -> list[Path]:
    files = [*sorted(data.glob("text/*.jsonl") if data else ()), *sorted(OWN_CASES.glob("*.yaml"))]
    if not files:
        raise InputError(f"No cases: run this beside {OWN_CASES}, name files, or give --data.")
    return files


def read_cases(path: Path) -> list[Case]:
    """JSON Lines, or YAML that maps each case's id to the rest of it."""
    try:
        if path.suffix == ".jsonl":
            entries = [
                {**json.loads(line)} for line in path.read_bytes().splitlines() if line.strip()
            ]
        else:
            entries = [{"id": name, **entry} for name, entry in read_yaml(path).items()]
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path}: not a file of cases: {error}") from error
    if not entries:
        raise InputError(f"{path}: no cases")
    return [validate(Case, {**entry, "group": path.stem}, path) for entry in entries]


def run_cases(cases: Sequence[Case], settings: Settings, store: Path | None) -> Iterator[Row]:
    """A stored row is used again if its case and the settings are the same."""
    lines = store.read_text().splitlines(keepends=True) if store and store.exists() else []
    try:
        stored = {row["key"]: row for row in map(json.loads, lines)}
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{store}: not a file of rows from this benchmark") from error
    reasoner = Reasoner(settings)
    for case in cases:
        key = hashlib.sha256(repr((case, settings.method, settings.llm)).encode()).hexdigest()[:16]
        if key not in stored:
            diagnosis = reasoner.diagnose(case.read())
            if settings.method == "paper" and diagnosis.explained_by is not Author.LLM:
                # Our rules answered in place of the LLM, which must not count for the paper.
                diagnosis = Diagnosis(
                    Verdict.UNKNOWN, explanation=str(NO_ANSWER), exchanges=diagnosis.exchanges
                )
            row = score(case, diagnosis)
            stored[key] = {"key": key, "method": settings.method, **row}
            if store:
                with store.open("a") as file:
                    print(json.dumps(stored[key]), file=file)
        yield stored[key]


def score(case: Case, diagnosis: Diagnosis) -> Row:
    """Right means the verdict and, for a failure, the cause, the names and the time."""
    expect, failure = case.expect, diagnosis.failure
    checks = {"verdict_right": diagnosis.verdict is expect.verdict}
    if expect.verdict is Verdict.FAILURE:
        text = diagnosis.explanation.casefold()
        checks["cause_right"] = failure is not None and failure.cause in expect.causes
        checks["names_right"] = all(name.casefold() in text for name in expect.names)
    if expect.time:
        checks["time_right"] = bool(failure and expect.time[0] <= failure.time <= expect.time[1])
    return {
        "id": case.id,
        "group": case.group,
        "right": all(checks.values()),
        **checks,
        "false_alarm": expect.verdict is Verdict.SUCCESS and failure is not None,
        "verdict": diagnosis.verdict,
        "cause": failure and failure.cause,
        "time": failure and failure.time,
        "text": diagnosis.explanation,
        "by_llm": diagnosis.explained_by is Author.LLM,
        "correction": [call.text for call in diagnosis.correction],
        "limits": diagnosis.limits,
        "calls": len(diagnosis.exchanges),
        "tokens": sum(call.prompt_tokens + call.answer_tokens for call in diagnosis.exchanges),
    }


def totals(rows: Sequence[Row]) -> list[Row]:
    """One for each method and file of cases."""
    groups = groupby(rows, lambda row: (row["method"], row["group"]))
    return [{"method": key[0], "cases": key[1], **_total(list(own))} for key, own in groups]


def _total(rows: Sequence[Row]) -> Row:
    def count(field: str, among: Sequence[Row] = rows) -> str:
        scored = [row[field] for row in among if field in row]
        return f"{sum(scored)}/{len(scored)}"

    return {
        "right": count("right"),
        **{name: count(f"{name}_right") for name in ("verdict", "cause", "names", "time")},
        "false_alarms": sum(row["false_alarm"] for row in rows),
        "LLM_wrote": count("by_llm", [row for row in rows if row["cause"]]),
        "mean_calls": round(sum(row["calls"] for row in rows) / len(rows), 1),
        "most_calls": max(row["calls"] for row in rows),
        "mean_tokens": round(sum(row["tokens"] for row in rows) / len(rows)),
    }
