"""Parsing goals."""

import pytest

from reflect_ros.reasoning.domain.library import load_library
from reflect_ros.reasoning.domain.names import Names
from reflect_ros.reasoning.language.goal import parse_goal

LIBRARY = load_library()


@pytest.mark.parametrize(
    ("goal", "facts"),
    [
        ("Apple is in the bowl.", ["apple is inside bowl"]),
        ("My keys belong in the dish", ["keys is inside dish"]),
        ("the lamp is on", ["lamp is turned on"]),
        ("lamp isn't on, mug is not in sink", ["lamp is turned off", "mug is not inside sink"]),
        ("bolt and nut are in the tray", ["bolt is inside tray", "nut is inside tray"]),
        ("the tray contains a bolt and a nut", ["bolt is inside tray", "nut is inside tray"]),
        ("a sealed box is stacked on a pallet", ["box is sealed", "box is on top of pallet"]),
        ("pot is on a burner that is off", ["burner is turned off", "pot is on top of burner"]),
        ("a mug of tea was heated in the oven", ["mug is filled with tea", "mug is heated"]),
        ("mug in sink; drawer shut", ["mug is inside sink", "drawer is closed"]),
        ("Put the mug in the sink, shut the door", ["mug is inside sink", "door is closed"]),
        ("tubes A and B are in the rack", ["tube a is inside rack", "tube b is inside rack"]),
        ("the pin has been removed from the vise", ["pin is not at vise"]),
        ("nothing is left in the tote", ["tote is empty"]),
        ("5 ml of water is in the flask", ["flask is filled with water"]),
    ],
)
def test_goals_become_facts(goal, facts):
    read = parse_goal(goal, Names(LIBRARY))
    assert ([str(fact).replace("the ", "") for fact in read.facts], read.unparsed) == (facts, ())


@pytest.mark.parametrize("goal", ["at least three bolts are in the bin", "nut is in bin or tray"])
def test_what_facts_cannot_say_is_not_guessed(goal):
    read = parse_goal(goal, Names(LIBRARY))
    assert (read.facts, read.unparsed) == ((), (goal,))
