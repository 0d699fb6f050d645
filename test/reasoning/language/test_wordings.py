"""Matching steps to skills by their wordings."""

import pytest

from reflect_ros.reasoning.domain.library import load_library
from reflect_ros.reasoning.language.wordings import match_step

LIBRARY = load_library()


@pytest.mark.parametrize(
    ("step", "call"),
    [
        ("Carefully grab the vial from the rack.", ("pick_up", "vial")),
        ("drop bolt into bin", ("put_in", "bolt", "bin")),
        ("Place the lid on top of the pot", ("put_on", "lid", "pot")),
        ("switch the left burner off", ("toggle_off", "left burner")),
        ("shut off pump", ("toggle_off", "pump")),
        ("Pour liquid from mug into sink", ("pour", "mug", "sink")),
        ("seal the box with tape", ("seal", "box")),
        ("pick up mug and rinse it", None),
        ("open gripper", None),
        ("do not open drawer", None),
    ],
)
def test_steps_match_wordings(step, call):
    action = match_step(step, LIBRARY, ())
    assert (action and (action.name, *action.args)) == call


@pytest.mark.parametrize("name", LIBRARY.skills)
def test_the_text_of_a_call_grounds_back_to_it(name):
    skill = LIBRARY.skills[name]
    args = ("second unknown object", "left burner")[: len(skill.args)]
    action = match_step(skill.text(args), LIBRARY, ())
    assert (action.name, action.args) == (name, args)
