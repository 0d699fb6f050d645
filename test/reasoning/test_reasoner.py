"""Verdicts, causes and corrections on the evidence alone."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reasoning.toy_cell import ToyCell

from reflect_ros.benchmarks.text.cases import read_cases, score
from reflect_ros.model.diagnosis import ASK_PERSON, Verdict
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Task
from reflect_ros.reasoning.reasoner import Reasoner

NO_LLM = {"enabled": False}
REASONER = Reasoner(Settings(llm=NO_LLM))
STORE = Task(
    success="apple is in drawer and drawer is closed",
    plan=("open drawer", "pick up apple", "put apple in drawer", "close drawer"),
)
BOIL = Task(
    success="pot is filled with water and pot is on left burner and left burner is on",
    plan=(
        "pick up pot", "put pot in sink", "toggle on faucet", "toggle off faucet", "pick up pot",
        "put pot on left burner", "toggle on left burner",
    ),
)  # fmt: skip
SERVE = Task(success="apple is in bowl", plan=("pick up apple", "put apple in bowl"))
ON_TABLE = dict.fromkeys(("apple", "pear", "pot", "bowl"), "on table")


def attempt(task, mishaps=None, places=None, states=None, instead=None):
    cell = ToyCell(ON_TABLE | (places or {}), states or {})
    for number, step in enumerate(task.plan, 1):
        cell.run(step, (mishaps or {}).get(number, ""), (instead or {}).get(number, ""))
    return cell


def replanned(task, *steps):
    """Numbers stand for the task's own steps."""
    return replace(task, plan=tuple(task.plan[s - 1] if isinstance(s, int) else s for s in steps))


def texts(diagnosis):
    return [call.text for call in diagnosis.correction]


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


@given(
    task=st.sampled_from([STORE, BOIL, SERVE]),
    places=st.dictionaries(
        st.sampled_from(["carton", "can"]),
        st.sampled_from(["on apple", "on pot", "on bowl", "on left burner", "in drawer"]),
    ),
    mishaps=st.dictionaries(st.integers(1, 7), st.sampled_from(["drop", "fumble", "miss"])),
    data=st.data(),
)
def test_every_correction_reaches_the_goal_in_an_independent_cell(task, places, mishaps, data):
    order = data.draw(st.lists(st.integers(1, len(task.plan)), min_size=1, max_size=8, unique=True))
    task = replanned(task, *(order if data.draw(st.booleans()) else sorted(order)))
    cell = attempt(task, mishaps, places)
    diagnosis = REASONER.diagnose(cell.summary(task))
    assert (diagnosis.verdict is Verdict.SUCCESS) == cell.holds(task.success)
    for call in diagnosis.correction:
        assert call.skill in (*Settings().cell.skills, ASK_PERSON)
        if call.skill == ASK_PERSON:
            assert len(mishaps) > 1  # Only a step that failed twice is left to a person.
            return
        assert cell.run(call.text), texts(diagnosis)
    assert cell.holds(task.success)


def test_an_upside_down_bowl_needs_a_person_and_then_the_robot_again():
    cell = attempt(SERVE, states={"bowl": "upside down"})
    diagnosis = REASONER.diagnose(cell.summary(SERVE))
    assert (diagnosis.failure.cause, diagnosis.failure.step) == ("misplaced", 2)
    assert "on top of the bowl, not inside the bowl, because the bowl is upside down" in (
        diagnosis.explanation
    )
    *steps, request = texts(diagnosis)
    assert steps == ["pick up apple", "put apple on table"]
    assert request == "Ask a person to turn the bowl over, so that it is upright"

    for step in steps:
        cell.run(step)
    del cell.states["bowl"]  # Perception says nothing of a bowl that is the right way up.
    cell.run(request, "fumble")
    resumed = cell.summary(replace(SERVE, plan=(*steps, request)), first_step=3)
    assert texts(REASONER.diagnose(resumed)) == ["pick up apple", "put apple in bowl"]


def test_only_a_person_clears_a_safety_stop():
    cell = attempt(replanned(STORE, 1, 2, 3), {3: "stop"})
    diagnosis = REASONER.diagnose(cell.summary(STORE))
    assert (diagnosis.failure.cause, diagnosis.failure.time) == ("safety_stop", 25)
    (request,) = texts(diagnosis)
    assert request == "Ask a person to check the cell and clear the safety stop"
    cell.run(request, "fumble")
    resumed = cell.summary(replace(STORE, plan=(request,)), first_step=4)
    assert texts(REASONER.diagnose(resumed)) == ["put apple in drawer", "close drawer"]


def test_what_stands_in_a_drawers_path_blocks_it():
    handle = {"closed": (0, -0.1, 0, 0, 0, 0, 1), "open": (0, -0.3, 0, 0, 0, 0, 1)}
    drawer = {"center": (0, 0, 0), "size": (0.2, 0.2, 0.1), "handle": handle}
    reasoner = Reasoner(Settings(llm=NO_LLM, cell={"fixtures": {"drawer": drawer}}))
    centers = {"pot": (0, -0.2, 0), "pear": (0.3, -0.2, 0)}

    class MeasuredCell(ToyCell):
        def scene(self):
            scene = super().scene()
            boxes = (
                replace(o, center=centers.get(o.name, ()), size=(0.1,) * 3) for o in scene.objects
            )
            return replace(scene, objects=tuple(boxes))

    cell = MeasuredCell(dict(ON_TABLE))
    for step in STORE.plan:
        cell.run(step, "fumble" * (step == "open drawer"))
    diagnosis = reasoner.diagnose(cell.summary(STORE))
    failure = diagnosis.failure
    assert (failure.cause, failure.step, failure.culprits) == ("blocked", 1, ("pot",))
    assert texts(diagnosis).index("pick up pot") < texts(diagnosis).index("open drawer")


def test_a_wrong_step_is_found_at_the_end_of_a_long_plan():
    task = replanned(SERVE, *(1, "put apple on table") * 240, "pick up pear", "put pear in bowl")
    failure = REASONER.diagnose(attempt(task).summary(task)).failure
    assert (failure.cause, failure.step) == ("wrong_step", 481)


def test_a_retry_that_succeeds_is_no_failure():
    cell = attempt(replanned(SERVE, 1, 1, 2, 1, 2), {1: "fumble", 3: "drop"})
    assert REASONER.diagnose(cell.summary(SERVE)).verdict is Verdict.SUCCESS


def test_a_fault_that_was_made_good_takes_no_blame():
    cell = attempt(replanned(SERVE, 1, 1, 2), {1: "fumble", 3: "miss"})
    failure = REASONER.diagnose(cell.summary(SERVE)).failure
    assert (failure.cause, failure.step) == ("misplaced", 3)


@pytest.mark.parametrize(
    ("mishaps", "blamed"),
    [({}, None), ({5: "fumble"}, ("dropped", 2)), ({6: "miss"}, ("misplaced", 6))],
)
def test_a_drop_into_the_right_place_is_blamed_until_the_load_is_held_again(mishaps, blamed):
    cell = attempt(BOIL, mishaps)
    cell.keyframes[2] = replace(cell.keyframes[2], events=(Event.SLIP,))
    failure = REASONER.diagnose(cell.summary(BOIL)).failure
    assert (failure and (failure.cause, failure.step)) == blamed


def test_what_the_goal_wants_on_a_tray_is_said_to_be_on_it():
    task = Task(success="apple is on tray", plan=("pick up apple", "put apple on tray"))
    diagnosis = REASONER.diagnose(attempt(task, places={"tray": "on table"}).summary(task))
    assert diagnosis.explanation == "The goal was met: the apple is on top of the tray."


def test_a_step_that_failed_twice_is_not_tried_again():
    cell = attempt(replanned(SERVE, 1, 1), {1: "fumble", 2: "fumble"})
    assert texts(REASONER.diagnose(cell.summary(SERVE))) == [
        "Ask a person to put the apple in the bowl"
    ]


def test_a_correction_uses_only_the_cells_skills():
    settings = Settings(llm=NO_LLM, cell={"skills": ["pick_up", "put_in", "put_on"]})
    task = replanned(STORE, 1, 2, 3)
    diagnosis = Reasoner(settings).diagnose(attempt(task).summary(task))
    assert texts(diagnosis) == ["Ask a person to close the drawer"]


@pytest.mark.parametrize("blind", [(4,), (3, 4), (1, 2, 3, 4)])
def test_a_dead_camera_is_neither_failure_nor_success(blind):
    diagnosis = REASONER.diagnose(attempt(STORE, dict.fromkeys(blind, "blind")).summary(STORE))
    assert (diagnosis.verdict, diagnosis.failure, diagnosis.correction) == ("unknown", None, ())


def test_a_recording_that_is_cut_off_is_unknown_and_an_abort_a_failure():
    summary = attempt(replanned(STORE, 1, 2)).summary(STORE)
    assert REASONER.diagnose(replace(summary, final_scene=None)).verdict is Verdict.UNKNOWN
    aborted = REASONER.diagnose(replace(summary, error="battery low"))
    assert (aborted.failure.kind, aborted.failure.cause) == ("execution", "other")
    assert "battery low" in aborted.explanation


@pytest.mark.parametrize(
    ("task", "mishap", "cause"),
    [
        (replanned(STORE), "", None),
        (replanned(STORE, 1, 2, 3), "", None),
        (replanned(STORE, 1, 2, 3, 4, 1), "", None),
        (replanned(STORE, "open it", "take it", "stow it", "shut it"), "", None),
        (STORE, "drop", "dropped"),
        (STORE, "stop", "safety_stop"),
    ],
)
def test_a_recording_cut_off_within_a_step_blames_only_what_was_seen(task, mishap, cause):
    summary = attempt(replanned(STORE, 1, 2, 3), {3: mishap}).summary(task)
    cut = replace(summary, subgoals=summary.subgoals[:2], final_scene=None, duration=26.0)
    failure = REASONER.diagnose(cut).failure
    assert (failure and (failure.cause, failure.step)) == (cause and (cause, 3))


def test_what_goes_back_by_itself_is_placed_when_it_did():
    cell = attempt(STORE)
    cell.states["drawer"] = "open"
    cell.run("pick up pear")
    failure = REASONER.diagnose(cell.summary(STORE)).failure
    assert (failure.cause, failure.step, failure.time) == ("other", 4, 45)


@pytest.mark.parametrize(
    ("mishaps", "verdict", "cause"),
    [
        ({}, "success", None),
        ({2: "drop"}, "failure", "dropped"),
        ({2: "miss"}, "failure", "misplaced"),
        ({2: "stop"}, "failure", "safety_stop"),
        ({1: "fumble"}, "failure", "no_effect"),
        ({2: "blind"}, "unknown", None),
    ],
)
def test_a_policy_without_steps_is_never_a_planning_failure(mishaps, verdict, cause):
    summary = attempt(SERVE, mishaps).summary(replace(SERVE, plan=()))
    frames = tuple(replace(frame, step=0, action="") for frame in summary.keyframes)
    diagnosis = REASONER.diagnose(replace(summary, keyframes=frames, subgoals=()))
    assert (diagnosis.verdict, diagnosis.failure and diagnosis.failure.cause) == (verdict, cause)


@pytest.mark.parametrize(
    ("mishap", "verdict"), [("", "success"), ("fumble", "failure"), ("blind", "unknown")]
)
def test_a_step_is_checked_before_the_task_ends(mishap, verdict):
    summary = attempt(replanned(STORE, 1, 2), {2: mishap}).summary(STORE)
    check = REASONER.check_step(replace(summary, finished=False))
    assert (check.step, check.action, check.verdict) == (2, "pick up apple", verdict)


def test_the_gripper_alone_shows_a_drop():
    summary = attempt(SERVE, {2: "blind"}).summary(SERVE)
    frames = (*summary.keyframes[:-1], replace(summary.keyframes[-1], events=(Event.SLIP,)))
    assert REASONER.diagnose(replace(summary, keyframes=frames)).failure.cause == "dropped"


def test_users_extend_the_library(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(
        "skills:\n"
        "  pick_up: {wordings: ['yoink {object}']}\n"
        "  polish:\n"
        "    args: [object]\n"
        "    wordings: ['polish {object}']\n"
        "    needs: ['{object} is held']\n"
        "    effects: ['{object} is shiny']\n"
        "states: {finish: {dull: [], shiny: []}}\n"
    )
    cell = {"skills": ["pick_up", "put_on", "polish"]}
    reasoner = Reasoner(Settings(llm=NO_LLM, reasoning={"library": [path]}, cell=cell))
    task = Task(success="apple is shiny", plan=("yoink apple",))
    toy = attempt(task, states={"apple": "dull"}, instead={1: "pick up apple"})
    diagnosis = reasoner.diagnose(toy.summary(task))
    assert diagnosis.failure.cause == "missing_step"
    assert texts(diagnosis) == ["polish apple", "put apple on table"]


def missed(*paths):
    cases = [case for path in paths for case in read_cases(path)]
    return [case.id for case in cases if not score(case, REASONER.diagnose(case.read()))["right"]]


def test_the_public_cases(test_data):
    # Their answers are about a mug and a bowl that no caption shows.
    assert missed(*test_data.glob("text/*.jsonl")) == ["makeCoffee-6", "storeEgg-4"]


def test_the_cases_in_other_words():
    # Its answer is about a bin that no caption shows.
    assert missed(Path(__file__).parents[2] / "benchmarks/text/tuning_more.yaml") == ["must-not"]


def test_the_tuning_cases_that_need_no_llm():
    assert missed(Path(__file__).parents[2] / "benchmarks/text/tuning.yaml") == [
        "polish-other-words"
    ]


@pytest.mark.parametrize(("sound", "is_its_own"), [("burner beeps", True), ("door slams", False)])
def test_a_change_that_was_hidden_is_dated_by_its_sound(sound, is_its_own):
    task = Task(success="left burner is off", plan=("toggle off left burner", "pick up apple"))
    cell = ToyCell(dict(ON_TABLE), {"left burner": "on"})
    cell.run(task.plan[0])
    heard = replace(cell.keyframes[-1], time=cell.subgoals[0].end + 0.1, step=2, sounds=(sound,))
    cell.keyframes.append(heard)
    cell.states["left burner"] = "on"
    cell.run(task.plan[1])
    failure = REASONER.diagnose(cell.summary(task)).failure
    assert (failure.cause, failure.time) == ("other", cell.keyframes[-2 if is_its_own else -1].time)
