from dataclasses import replace

import pytest

from reflect_ros.model.approval import change, side_effect, staleness
from reflect_ros.model.diagnosis import ASK_PERSON, SkillCall
from reflect_ros.model.scene import ARM_IS_LOST, Predicate, Relation, SceneGraph, SceneObject
from reflect_ros.model.sense_fault import Sense, SenseFault

MUG = SceneObject("mug", ("empty",), center=(0.5, 0, 0.05))
TRAY = SceneObject("tray", center=(0.5, 0, 0))
SCENE = SceneGraph(10.0, (MUG, TRAY), (Relation("mug", Predicate.ON_TOP_OF, "tray"),))


@pytest.mark.parametrize(
    ("difference", "reason"),
    [
        ({"objects": (replace(MUG, center=(0.58, 0, 0.05)), TRAY)}, "The mug has moved."),
        ({"relations": ()}, "The mug has moved."),
        ({"objects": (replace(MUG, states=("full",)), TRAY)}, "The state of the mug has changed."),
        (
            {"objects": (MUG, TRAY, SceneObject("unknown object"))},
            "The unknown object has appeared.",
        ),
        ({"objects": (MUG,)}, "The tray has gone."),
        ({"held": "mug"}, "The gripper now holds mug."),
    ],
)
def test_a_change_is_named(difference, reason):
    assert change(SCENE, replace(SCENE, **difference)) == reason


def test_noise_is_no_change():
    relations = (*SCENE.relations, Relation("mug", Predicate.NEAR, "tray"))
    nudged = replace(MUG, center=(0.51, 0, 0.05), seen=False)
    assert change(SCENE, SceneGraph(11.0, (TRAY, nudged), relations)) == ""


@pytest.mark.parametrize(("now", "is_stale"), [(11, False), (13, True), (7, True)])
def test_a_scene_from_the_past_or_the_future_is_stale(now, is_stale):
    assert bool(staleness(SCENE, now, stale_after=2)) is is_stale


def test_a_scene_for_which_sight_has_paused_is_stale_however_fresh():
    assert "arm" in staleness(SceneGraph(10.0, limits=(ARM_IS_LOST,)), 10.0, 2)


def test_a_covered_lens_is_stale_however_fresh():
    assert staleness(SceneGraph(10.0, (replace(MUG, seen=False),)), 10.0, 2) != ""


@pytest.mark.parametrize("now", [10, 20])
def test_a_failed_sense_is_named_with_its_fix(now):
    fault = SenseFault(9.0, Sense.ARM, "The joints are frozen.", "Restart the driver.")
    reason = staleness(replace(SCENE, sense_faults=(fault,)), now, 2)
    assert reason == f"The arm position cannot be trusted. {fault.cause} {fault.fix}"


TAP = SceneObject("tap", ("off",))
KITCHEN = replace(SCENE, objects=(MUG, TRAY, TAP))
LIFTED = [replace(thing, center=(0.5, 0, 0.3)) for thing in (MUG, TRAY)]
FULL = replace(MUG, states=("full",))


@pytest.mark.parametrize(
    ("subject", "then", "objects", "reason"),
    [
        ("tray", "tray", (*LIFTED, TAP), ""),
        ("mug", "mug", (*LIFTED, TAP), "The tray has moved."),
        ("tap", "mug", (FULL, TRAY, replace(TAP, states=("on",))), ""),
        ("tap", "mug", (FULL, TRAY, TAP), "The state of the mug has changed."),
        ("mug", "mug", (MUG, TRAY, replace(TAP, states=())), ""),
        ("mug", "mug", (MUG, replace(TRAY, states=("upside down",)), TAP), "The state of the tray"),
        ("mug", "coin", (MUG, TRAY, TAP, SceneObject("coin")), ""),
        ("mug", "mug", (MUG, TRAY, TAP, SceneObject("coin")), "The coin has appeared."),
        ("mug", "tap", (MUG, TRAY), "The tap has gone."),
    ],
)
def test_a_step_explains_only_its_own_effects(subject, then, objects, reason):
    step, after = SkillCall("use", (subject,)), replace(KITCHEN, objects=objects)
    found = side_effect(KITCHEN, after, [step, SkillCall("use", (then,))])
    assert found.startswith(reason) and bool(found) == bool(reason)
    assert side_effect(KITCHEN, after, [step]) == ""
    assert side_effect(KITCHEN, after, [step, SkillCall(ASK_PERSON)]) == ""
