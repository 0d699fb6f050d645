"""The stages together: every cause, and the captioned cases of the benchmark."""

from dataclasses import replace
from pathlib import Path

import pytest
from reasoning.attempts import (
    BOIL,
    REASONER,
    SERVE,
    STORE,
    attempt,
    replanned,
    texts,
)

from reflect_ros.benchmarks.text.cases import read_cases, score
from reflect_ros.model.diagnosis import Verdict


@pytest.mark.parametrize(
    ("task", "setup", "cause", "step", "time", "named"),
    [
        (STORE, {"mishaps": {3: "drop"}}, "dropped", 3, 25, "apple"),
        (STORE, {"mishaps": {3: "miss"}}, "misplaced", 3, 25, "on top of the table"),
        (STORE, {"mishaps": {4: "fumble"}}, "no_effect", 4, 40, "drawer"),
        (STORE, {"instead": {2: "pick up pear"}}, "wrong_object", 2, 15, "pear"),
        (STORE, {"places": {"carton": "on apple"}}, "blocked", 2, 20, "carton"),
        (BOIL, {"places": {"can": "on left burner"}}, "occupied", 6, 55, "can"),
        (BOIL, {"mishaps": {1: "fumble"}}, "no_effect", 1, 10, "pot"),
        (BOIL, {"instead": {7: "toggle on right burner"}}, "wrong_object", 7, 65, "right burner"),
        (replanned(STORE, 2, 3, 4), {}, "missing_step", 2, 20, "open the drawer"),
        (replanned(STORE, 1, 2, 3), {}, "missing_step", 3, 30, "close the drawer"),
        (replanned(BOIL, 1, 2, 5, 6, 7), {}, "missing_step", 3, 30, "toggle on the faucet"),
        (replanned(STORE, 2, 1, 3, 4), {}, "wrong_order", 2, 20, "open drawer"),
        (replanned(BOIL, 3, 4, 1, 2, 5, 6, 7), {}, "wrong_order", 1, 10, "faucet"),
        (replanned(STORE, 1, 2, 3, 4, 1), {}, "wrong_step", 5, 50, "open drawer"),
        (replanned(SERVE, "pick up pear", "put pear in bowl"), {}, "wrong_step", 1, 10, "pear"),
        (
            replanned(BOIL, 1, 2, 3, 4, 5, 6, "toggle on burner"),
            {"instead": {7: "toggle on right burner"}},
            "ambiguous_step", 7, 70, "which burner",
        ),
    ],
)  # fmt: skip
def test_each_cause_is_found_and_corrected(task, setup, cause, step, time, named):
    cell = attempt(task, **setup)
    diagnosis = REASONER.diagnose(cell.summary(task))
    failure = diagnosis.failure
    assert (failure.cause, failure.step, failure.time) == (cause, step, time)
    assert named in diagnosis.explanation
    assert diagnosis.evidence

    assert all([cell.run(step) for step in texts(diagnosis)])  # noqa: C419 (every step must run)
    correction = replace(task, plan=tuple(texts(diagnosis)))
    judged = REASONER.diagnose(cell.summary(correction, first_step=len(task.plan) + 1))
    assert cell.holds(task.success)
    assert (judged.verdict, judged.correction) == (Verdict.SUCCESS, ())


def missed(*paths):
    cases = [case for path in paths for case in read_cases(path)]
    return [case.id for case in cases if not score(case, REASONER.diagnose(case.read()))["right"]]


def test_the_public_cases(test_data):
    # Its answer is about a mug that no caption shows.
    assert missed(*test_data.glob("text/*.jsonl")) == ["makeCoffee-6"]


def test_the_cases_in_other_words():
    # Its answer is about a bin that no caption shows.
    assert missed(Path(__file__).parents[2] / "benchmarks/text/tuning_more.yaml") == ["must-not"]


def test_the_tuning_cases_that_need_no_llm():
    assert missed(Path(__file__).parents[2] / "benchmarks/text/tuning.yaml") == [
        "polish-other-words"
    ]
