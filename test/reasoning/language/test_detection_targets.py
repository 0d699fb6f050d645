"""The objects and states that perception must detect."""

from dataclasses import replace

from reflect_ros.model.scene import Target
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Task
from reflect_ros.reasoning.language.detection_targets import targets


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
