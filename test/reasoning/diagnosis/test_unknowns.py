"""Every `unknown` says which evidence is missing, and how to supply it."""

from dataclasses import replace

import pytest
from reasoning.attempts import REASONER, SERVE
from reasoning.degraded_summaries import (
    at_fault,
    both_ways,
    edited,
    hiding,
    run,
    unknown,
)

from reflect_ros.model.diagnosis import Verdict
from reflect_ros.model.scene import Predicate, Relation
from reflect_ros.model.sense_fault import Sense
from reflect_ros.model.summary import DISPLACED
from reflect_ros.model.task import Task
from reflect_ros.reasoning.diagnosis.unknowns import EvidenceGap, Undecided


def test_what_hides_the_place_is_named():
    summary = edited(run(), hiding("apple", "bowl"), since=15)
    cover = Relation("pear", Predicate.OCCLUDING, "bowl")
    summary = edited(summary, lambda seen: replace(seen, relations=(*seen.relations, cover)), 15)
    assert "and the pear was occluding the bowl; give" in unknown(summary)


@both_ways
@pytest.mark.parametrize("sense", [Sense.CAMERA, Sense.ARM])
@pytest.mark.parametrize("since", [0, 2, 12])
@pytest.mark.parametrize("mishap", ["", "miss"])
def test_without_the_camera_the_faults_cause_and_fix_would_settle_it(form, sense, since, mishap):
    explanation = unknown(form(at_fault(run(mishaps={2: mishap}), sense, since)))
    assert explanation.endswith(f"from 00:{since:02}. The picture has frozen; restart the driver.")


def test_a_step_check_gives_the_faults_fix_too():
    check = REASONER.check_step(at_fault(run(), Sense.CAMERA, 12))
    assert (check.verdict, check.reason[-19:]) == (Verdict.UNKNOWN, "restart the driver.")


def test_a_task_that_was_not_watched_gets_no_verdict():
    summary = replace(run(), limits=(DISPLACED,), task_id="a1")
    assert "run it again" in unknown(summary)
    assert REASONER.diagnose(summary).task_id == REASONER.check_step(summary).task_id == "a1"


@pytest.mark.parametrize(
    ("task", "remedy"),
    [
        (replace(SERVE, success="apple is in bowl without a bruise"), "reword it as where"),
        (replace(SERVE, success="apple is shiny"), "teach its states"),
        (Task(plan=("wait",)), "give it a `success`"),
    ],
)
def test_each_unknown_says_what_would_settle_it(task, remedy):
    steps = {number: "fumble" for number, step in enumerate(task.plan, 1) if step == "wait"}
    assert remedy in unknown(run(task, steps))


def test_a_step_outside_the_library_says_how_to_have_it_checked():
    check = REASONER.check_step(run(Task(plan=("juggle apple",)), {1: "fumble"}))
    assert "add its wording and effects to reasoning.library" in check.reason


def test_an_unknown_cannot_be_built_without_a_remedy():
    with pytest.raises(ValueError, match="settle"):
        Undecided("it is not known", ())
    with pytest.raises(ValueError, match="settle"):
        EvidenceGap("it was not seen", " ")
