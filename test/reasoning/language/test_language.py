"""Goals, wordings, names and targets."""

from dataclasses import replace

import pytest

from reflect_ros.model.errors import InputError
from reflect_ros.model.scene import Target
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Task
from reflect_ros.reasoning.domain.library import load_library
from reflect_ros.reasoning.domain.names import Names
from reflect_ros.reasoning.language.detection_targets import targets
from reflect_ros.reasoning.language.goal import parse_goal
from reflect_ros.reasoning.language.similarity import Embedder
from reflect_ros.reasoning.language.wordings import match_step
from reflect_ros.reasoning.reasoner import Reasoner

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


def test_a_phrase_means_only_what_it_describes():
    names = Names(LIBRARY, ["left burner", "right burner", "red apple", "tv stand", "slot 3"])
    assert names.meanings("burner") == ["left burner", "right burner"]
    assert names.meanings("left burner") == ["left burner"]
    assert names.meanings("fruit") == names.meanings("apple") == ["red apple"]
    assert names.meanings("tv") == names.meanings("slot 4") == names.meanings("green apple") == []


@pytest.mark.parametrize(
    ("seen", "planned", "meant"),
    [
        ("milk carton", ["milk"], "milk carton"),
        ("bookshelf", ["shelf"], "bookshelf"),
        ("trash can", ["bin"], "trash can"),
        ("trash can", ["trash"], "trash can"),
        ("knife", ["knives"], "knife"),
        ("pill bottle", ["pill", "bottle"], "pill"),
        ("bolt box", ["bolt"], "bolt"),
        ("pineapple", ["apple"], "apple"),
        ("cupboard", ["board"], "board"),
    ],
)
def test_a_plan_may_use_an_everyday_name_for_what_is_seen(seen, planned, meant):
    names = Names(LIBRARY, [seen])
    names.learn_task(planned, planned[:1], loads=["milk carton", "pill bottle", "pineapple"])
    assert names.meanings(planned[0]) == [meant]


def test_the_embedding_never_swaps_opposites_or_objects():
    embedder = Embedder(Settings().reasoning.embedding_model, LIBRARY)
    names = Names(LIBRARY, ["left burner", "part", "bin"])

    def calls(step):
        return [(action.name, *action.args) for action, _ in embedder.resembling(step, names)]

    assert calls("toss the part into the bin")[0] == ("put_in", "part", "bin")
    assert calls("flick the left burner off")[0] == ("toggle_off", "left burner")
    assert ("toggle_on", "left burner") not in calls("flick the left burner off")
    assert calls("flick the right burner off") == []


def test_targets_carry_descriptions_states_and_the_surface():
    plan = ("pick up fruit", "put fruit in bowl", "seal jar", "pick up bowl", "put bowl on counter")
    task = Task("", "apple is inside bowl", ("Red apple", "blue bowl"), plan)
    found = {target.name: target for target in targets(task, Settings())}
    assert set(found) == {"apple", "bowl", "jar", "counter"}
    assert replace(found["apple"], lookalikes=()) == Target("apple", "red apple")
    assert {"tomato", "apple"} & {*found["apple"].lookalikes} == {"tomato"}
    assert found["counter"].lookalikes == ()
    assert found["bowl"].states == (("upright", "upside down"),)
    assert ("unsealed", "sealed") in found["jar"].states
    assert found["counter"].surface


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("skills: {buff: {args: [a], wordings: ['buff {b}']}}", "must name each of the args"),
        (
            "skills: {buff: {args: [a], wordings: ['buff {a}'], effects: [shiny]}}",
            "not of the form",
        ),
        ("kinds: {press: {states: [mood]}}", "no group of states `mood`"),
        ("skils: {}", "skils: unknown name"),
    ],
)
def test_a_bad_library_file_is_named(tmp_path, content, message):
    (path := tmp_path / "mine.yaml").write_text(content)
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        load_library((path,))


def test_a_skill_that_the_library_lacks_is_refused():
    with pytest.raises(InputError, match="`juggle` is not in the skill library"):
        Reasoner(Settings(cell={"skills": ["juggle"]}))
