"""Corrections, executed in a symbolic cell."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from reasoning.attempts import (
    BOIL,
    NO_LLM,
    REASONER,
    SERVE,
    STORE,
    attempt,
    replanned,
    texts,
)

from reflect_ros.model.diagnosis import ASK_PERSON, Verdict
from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.reasoner import Reasoner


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
