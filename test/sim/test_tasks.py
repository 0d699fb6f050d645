import re
from collections import Counter

import pytest

from reflect_ros.benchmarks.simulation.benchmark import QUICK
from reflect_ros.model.diagnosis import Cause
from reflect_ros.model.errors import InputError
from reflect_ros.model.task import Mark
from reflect_ros.sim import truth
from reflect_ros.sim.cell import Cell
from reflect_ros.sim.cell_settings import cell_settings
from reflect_ros.sim.config import sim_settings
from reflect_ros.sim.scripted_robot import ScriptedRobot, draw_trial
from reflect_ros.sim.tasks import SCENARIOS, find_scenario


def attempt(name):
    trial, marks = draw_trial(SCENARIOS[name], 5), []
    cell = Cell(trial.setup, trial.seed)
    return cell.world, ScriptedRobot(cell, trial, marks.append).run(), marks


@pytest.mark.parametrize(("names", "failures", "successes"), [(SCENARIOS, 100, 30), (QUICK, 20, 6)])
def test_failures_are_half_of_each_kind_and_cover_every_cause(names, failures, successes):
    chosen = [SCENARIOS[name] for name in names]
    failing = [scenario for scenario in chosen if scenario.cause]
    assert Counter(s.kind for s in failing) == {"execution": failures / 2, "planning": failures / 2}
    assert {scenario.cause for scenario in failing} == set(Cause)
    assert len(chosen) - len(failing) == successes


@pytest.mark.parametrize("name", [name for name in SCENARIOS if name.endswith("/success")])
def test_each_task_works_in_the_first_kitchen_drawn(name):
    assert draw_trial(SCENARIOS[name], 5).seed[-1] == 0


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("store-apple/blocked", "drawer is closed"),
        ("boil-water/no_effect", "pot is empty and pot is on top of left burner"),
        ("boil-water/occupied", "can is on top of left burner"),
        ("gather-fruit/wrong_object", "orange is inside bowl and lemon is on top of table"),
        ("gather-fruit/misplaced", "apple is on top of table and lemon is inside bowl"),
        ("clear-stove/other", "left burner is on and pot is inside sink"),
        ("put-away/other", "drawer is open and can is inside drawer"),
        ("change-burner/ambiguous_step", "left burner is on and right burner is off"),
    ],
)
def test_faults_have_their_physical_outcome(name, outcome):
    assert truth.goal_holds(attempt(name)[0], outcome)


def test_a_stop_ends_the_task_and_is_timed_within_its_step():
    _, [(early, late)], marks = attempt("unpack-lemon/safety_stop")
    starts = [mark.stamp - marks[0].stamp for mark in marks if mark.mark is Mark.STEP_START]
    assert len(starts) == 2
    assert late - early == pytest.approx(2)
    assert starts[1] < early + 0.5 < starts[1] + 1
    assert not any(mark.error for mark in marks)


def test_no_task_gives_away_an_obstacle():
    for scenario in SCENARIOS.values():
        if scenario.cause in (Cause.BLOCKED, Cause.OCCUPIED, Cause.WRONG_OBJECT):
            obstacle = scenario.culprits[-1]
            assert obstacle.endswith("burner") or obstacle not in str(scenario.task)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("The plan never says to toggle on faucet.", True),
        ("The faucet was never turned on.", True),
        ("The pot is empty.", False),
        ("The robot toggled on the burner.", False),
    ],
)
def test_a_missing_action_must_be_named(text, named):
    [culprit] = SCENARIOS["boil-water/missing_step"].culprits
    assert bool(re.search(culprit, text)) == named


def test_the_committed_config_is_the_surveyed_cell():
    assert sim_settings().cell == cell_settings()


def test_an_unknown_scenario_is_refused():
    with pytest.raises(InputError, match="--list"):
        find_scenario("make-tea")
