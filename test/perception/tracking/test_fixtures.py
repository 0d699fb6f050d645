import numpy as np
from perception.rendered_table import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    RenderedTable,
    ball,
    block,
    names,
    relations,
)

from reflect_ros.model.robot import Grip
from reflect_ros.model.settings import Settings

TRAVEL = 0.18
HANDLE = (0, 0.07, 0.04)
DRAWER = {
    "center": (0, 0.2, 0.05),
    "size": (0.2, 0.18, 0.08),
    "hollow": True,
    "handle": {"closed": (*HANDLE, 1, 0, 0, 0), "open": (0, 0.07 - TRAVEL, 0.04, 1, 0, 0, 0)},
}
PLATE = {"center": (0.3, 0, 0.01), "size": (0.16, 0.16, 0.02)}
SETTINGS = Settings.model_validate({"cell": {"fixtures": {"drawer": DRAWER, "hotplate": PLATE}}})
SLIDING = {
    "floor": ((0, 0.2, 0), (0.2, 0.18, 0.01)),
    "front": ((0, 0.105, 0), (0.22, 0.01, 0.09)),
    "left": ((-0.105, 0.2, 0), (0.01, 0.18, 0.09)),
    "right": ((0.105, 0.2, 0), (0.01, 0.18, 0.09)),
}


def kitchen(drawn, located=True, **props):
    parts = {
        name: block("", YELLOW, np.add(at, (0, -drawn, 0)), size)
        for name, (at, size) in SLIDING.items()
    }
    lid = block("", GREEN, (0, 0.2, 0.092), (0.24, 0.2, 0.01))
    plate = block("", (40, 40, 40), (0.3, 0, 0), PLATE["size"])
    return RenderedTable(SETTINGS, located, lid=lid, plate=plate, **parts, **props)


def test_contents_stay_inside_a_drawer_that_is_shut():
    table = kitchen(TRAVEL, ball=ball("ball", RED, (0, 0.04, 0.01)))
    graph = table.run()
    assert graph.find("drawer").states == ("open",)
    assert "ball is inside drawer" in relations(graph)

    pulled = np.add(HANDLE, (0, -TRAVEL, 0))
    table.report_gripper(pulled, Grip.HOLDING)
    table.run(0.3)
    graph = table.carry(pulled, HANDLE, "ball", *SLIDING)
    assert (graph.grip, graph.held) == (Grip.EMPTY, "")
    table.report_gripper((0, -0.2, 0.3), Grip.EMPTY)
    table.run()
    graph = table.perceiver.inspect()
    assert graph.find("drawer").states == ("closed",)
    assert names(graph) == {"ball", "drawer", "hotplate"}
    assert "ball is inside drawer" in relations(graph)
    assert not graph.find("ball").seen


def test_a_box_before_a_drawer_is_not_its_front():
    graph = kitchen(0, box=block("box", BLUE, (0, -0.05, 0), (0.22, 0.04, 0.1))).run()
    assert graph.find("drawer").states == ("closed",)


def test_things_stand_on_fixtures():
    graph = kitchen(0, cube=block("cube", RED, (0.3, 0, 0.02))).run()
    assert {text for text in relations(graph) if "on top of" in text} == {
        "cube is on top of hotplate"
    }


def test_fixtures_need_the_cameras_pose():
    graph = kitchen(0, located=False, cube=block("cube", RED, (-0.3, 0, 0))).run()
    assert names(graph) == {"cube"}
    assert "camera.pose" in graph.limits[0]
