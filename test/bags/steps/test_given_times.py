import re

import pytest
from mug_motion import FINGERS, PATH, PICK, PUT, RECORDED, SECOND_TRY, attempts, outline, timed

from reflect_ros.model.errors import InputError

# The fingers close at 5.5 to 6 s and open at 19 to 19.5 s. Other work repeats it 30 s later.
WORK_AFTER = {"end": 60, "path": PATH | {30 + time: angle for time, angle in PATH.items()}}
LATER_GRIP = {30 + time: opening for time, opening in FINGERS.items()}
MISSED = {5.5: 1, 6: 0}
DROPPED = {"fingers": {5.5: 1, 6: 0.5, 15: 0.5, 15.2: 0, 27: 0, 27.5: 1}, "slip": 15}
STUCK = {0: 1}
# The task ends with the arm raised over the sink. It goes home only for the next piece of work.
HOME_LATER = WORK_AFTER | {"path": dict(sorted((WORK_AFTER["path"] | {24: 1.5, 27: 1.5}).items()))}


@pytest.mark.parametrize(
    ("times", "options", "cause"),
    [
        ((11 / 60, 25 / 60), {}, "step 1 is given from 0.0 to 0.2 s, but the fingers close"),
        ((11_000, 25_000), {}, "step 2 is given no time, but the fingers open for it from 19.1"),
        ((3, 17), {}, "step 1 is given from 0.0 to 3.0 s"),
        ((22, 28), {}, "step 2 is given from 22.0 to 28.0 s"),
        ((11, 14), {}, "step 2 is given from 11.0 to 14.0 s"),
        ((11, 19.2), {}, "the fingers open for it from 19.1 to 19.5 s"),
        ((11, 14), DROPPED, "step 2 is given"),
        ((0.2, None), {}, "step 1 is given"),
        ((None, 0.4), {}, "step 1 is given"),
        ((11, 14), {"path": None}, "step 2 is given"),
        ((0.2, 0.4), {"fingers": MISSED}, "step 1 is given"),
        ((0.2, 0.4), {"fingers": STUCK}, "ends at 0.4 s of 30.0 s, before the arm has moved"),
        ((1.2, 2.4), {"fingers": None}, "ends at 2.4 s of 30.0 s, too soon for its steps"),
        ((11, 14), WORK_AFTER | {"fingers": FINGERS | LATER_GRIP}, "step 2 is given"),
    ],
    ids=str,
)
def test_times_that_miss_the_strokes_are_refused_with_ones_that_fit(times, options, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as refusal:
        attempts(timed(*times), **options)
    fitting = re.search(r"would fit: ([\d.]+), (\d+\.\d)", str(refusal.value)).groups()
    (first, second), is_cut = outline(timed(*fitting), **options)
    assert 6 <= first <= 19 < second <= 31 and not is_cut


def test_steps_in_another_order_than_the_robots_are_refused():
    with pytest.raises(InputError, match="none were found that fit the steps in this order"):
        attempts([{"do": PUT, "until": 11}, {"do": PICK, "until": 25}])


@pytest.mark.parametrize("options", [{}, {"path": None, "fingers": None}], ids=str)
def test_minutes_are_refused_for_steps_that_the_library_lacks(options):
    with pytest.raises(InputError, match="`until` is in seconds"):
        attempts([{"do": "マグを取る", "until": 0.2}, {"do": "置く", "until": 0.4}], **options)


@pytest.mark.parametrize(
    "options",
    [
        {"fingers": SECOND_TRY},
        {"fingers": MISSED},
        {"fingers": MISSED | {6.5: 0, 7: 1}},
        DROPPED,
        {"fingers": STUCK},
        {"fingers": None},
        {"fingers": None, "path": None},
        {"fingers": {5.5: 1, 6: 0.5, 8: 0.5, 8.3: 1}},  # It lets go on its way up.
        WORK_AFTER | {"fingers": FINGERS | LATER_GRIP},
        WORK_AFTER | {"fingers": LATER_GRIP},  # It never closed in this task.
        HOME_LATER | {"fingers": LATER_GRIP},
        WORK_AFTER | {"fingers": MISSED | {29: 0} | LATER_GRIP},
        {"fingers": FINGERS | {19.5: 0.5, 27: 0.5, 28: 1}, "stop": 14},
    ],
    ids=str,
)
def test_true_times_are_not_doubted_whatever_the_robot_did(options):
    assert outline(timed(11, 25), **options) == ([11, 25], False)


def test_a_step_does_not_take_the_strokes_of_one_that_needs_them():
    plan = [{"do": "open drawer", "until": 21}, *timed(23, 25)]
    assert outline(plan) == ([21, 23, 25], False)


def test_a_last_step_that_is_cut_off_at_home_is_refused():
    plan = [*timed(11, 25), {"do": PICK, "until": 25.5}]
    with pytest.raises(InputError, match="step 3 is given"):
        attempts(plan, fingers=FINGERS | LATER_GRIP, **WORK_AFTER)


def test_the_executives_own_times_are_not_doubted():
    late_release = FINGERS | {19.5: 0.5, 27: 0.5, 28: 1}
    assert outline(timed(11, 25), RECORDED, fingers=late_release) == ([11, 25], False)
