"""Nothing is concluded from what was never seen, or only guessed."""

from dataclasses import replace

import pytest
from reasoning.attempts import REASONER, SERVE, STORE
from reasoning.degraded_summaries import (
    as_policy,
    both_ways,
    cause,
    edited,
    hiding,
    run,
    unknown,
    without,
)

from reflect_ros.model.diagnosis import Verdict
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Task
from reflect_ros.reasoning.reasoner import Reasoner


@both_ways
@pytest.mark.parametrize("absent", ["apple", "bowl"])
@pytest.mark.parametrize("goal", ["apple is in bowl", "apple is not in bowl"])
def test_nothing_is_concluded_about_what_was_never_seen(form, absent, goal):
    summary = edited(run(mishaps={2: "miss"}), without(absent))
    plan = SERVE.plan if "not" not in goal else ()
    summary = replace(summary, task=Task(success=goal, plan=plan))
    summary = form(summary) if plan else as_policy(summary)
    assert f"The {absent} was never detected; if it is in view, teach it" in unknown(summary)


def test_fingers_that_hold_something_do_not_show_an_object_that_was_never_seen():
    task = Task(success="apple is held", plan=("pick up apple",))
    summary = edited(run(task), without("apple"))
    check = REASONER.check_step(summary)
    assert check.verdict is Verdict.UNKNOWN
    assert "The apple was never detected" in check.reason
    assert "The apple was never detected" in unknown(summary)


@both_ways
@pytest.mark.parametrize("mishap", ["", "miss"])
def test_a_guess_at_where_a_load_landed_is_neither_success_nor_blame(form, mishap):
    summary = form(edited(run(mishaps={2: mishap}), hiding("apple", "bowl"), since=15))
    assert "hidden or out of view from 00:15 on; give the camera a clear view" in unknown(summary)


@both_ways
@pytest.mark.parametrize(("mishap", "verdict"), [("", "success"), ("miss", "failure")])
def test_what_was_seen_to_land_is_remembered(form, mishap, verdict):
    summary = form(edited(run(mishaps={2: mishap}), hiding("apple", "bowl"), since=16))
    assert REASONER.diagnose(summary).verdict == verdict


@both_ways
def test_what_was_seen_in_a_drawer_is_there_once_it_is_shut(form):
    summary = run(STORE)
    grasp = replace(summary.keyframes[-1], events=(Event.GRASP,))
    summary = replace(summary, keyframes=(*summary.keyframes[:-1], grasp))
    assert REASONER.diagnose(form(summary)).verdict is Verdict.SUCCESS


@both_ways
def test_a_load_let_go_in_a_taught_drawer_need_not_be_seen_there(form):
    summary = form(edited(run(STORE), hiding("apple"), since=25))
    handle = {"closed": (0, -0.1, 0, 0, 0, 0, 1), "open": (0, -0.3, 0, 0, 0, 0, 1)}
    drawer = {"center": (0, 0, 0), "size": (0.2, 0.2, 0.1), "handle": handle, "hollow": True}
    taught = Reasoner(Settings(llm={"enabled": False}, cell={"fixtures": {"drawer": drawer}}))
    assert taught.diagnose(summary).verdict is Verdict.SUCCESS
    unknown(summary)


@pytest.mark.parametrize(("edit", "since"), [(without, 0), (without, 5), (hiding, 5)])
def test_the_wrong_object_needs_the_right_one_seen_elsewhere(edit, since):
    summary = run(instead={1: "pick up pear", 2: "put pear in bowl"})
    assert cause(summary) == "wrong_object"
    assert "apple" in unknown(edited(summary, edit("apple"), since))


def test_the_wrong_place_needs_the_right_one_seen_elsewhere():
    def centred(scene):
        placed = (replace(each, center=(0, 0, 0), size=(0.1,) * 3) for each in scene.objects)
        return replace(scene, objects=tuple(placed))

    summary = edited(run(instead={2: "put apple in sink"}), centred)
    assert cause(summary) == "wrong_object"
    failure = REASONER.diagnose(edited(summary, hiding("bowl"), since=5)).failure
    assert failure is None or failure.cause != "wrong_object"
