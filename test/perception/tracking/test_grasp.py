import pytest
from perception.rendered_table import (
    BLUE,
    GREEN,
    RED,
    RenderedTable,
    ball,
    block,
    dish,
    names,
    relations,
)

from reflect_ros.model.robot import Grip
from reflect_ros.model.scene import UNKNOWN_OBJECT

AT_CUBE, LIFTED = (-0.2, 0, 0.03), (0, 0, 0.2)


def grasped(at=AT_CUBE, grip=Grip.HOLDING, kind="cube", located=True, **props):
    table = RenderedTable(located=located, cube=block(kind, RED, (-0.2, 0, 0)), **props)
    table.report_gripper(at, Grip.EMPTY if grip is Grip.HOLDING else grip)
    table.run(0.5)
    table.report_gripper(at, grip)
    table.run(0.3)
    return table


@pytest.mark.parametrize("grip", [Grip.HOLDING, Grip.UNKNOWN])
def test_what_follows_the_tool_is_held_and_has_no_relations(grip):
    table = grasped(grip=grip, other=block("other", BLUE, (0.15, 0, 0)))
    graph = table.carry(AT_CUBE, LIFTED, "cube", grip=grip)
    assert (graph.grip, graph.held) == (Grip.HOLDING, "cube")
    assert relations(graph) == {"other is on top of table"}
    assert graph.find("cube").center == pytest.approx(LIFTED, abs=0.01)


def test_without_a_camera_pose_what_leaves_its_place_is_held():
    table = grasped(located=False, other=block("other", BLUE, (0.15, 0, 0)))
    assert table.carry(AT_CUBE, LIFTED, "cube").held == "cube"


def test_fingers_that_stopped_on_nothing_hold_nothing():
    table = grasped()
    table.carry(AT_CUBE, LIFTED)
    graph = table.run()
    assert graph.grip is Grip.EMPTY
    assert not any(each.held for each in table.graphs)
    assert relations(graph) == {"cube is on top of table"}


def test_a_drop_that_the_fingers_miss_is_seen():
    table = grasped()
    table.carry(AT_CUBE, LIFTED, "cube")
    table.move("cube", 0.2, -0.1, 0)
    graph = table.run()
    assert (graph.grip, graph.held, names(graph)) == (Grip.EMPTY, "", {"cube"})
    assert graph.find("cube").center == pytest.approx((0.2, -0.1, 0.03), abs=0.01)


def test_a_load_that_only_the_camera_misses_is_not_said_to_have_left():
    table = grasped(other=block("other", BLUE, (0.25, 0, 0)))
    table.carry(AT_CUBE, LIFTED, "cube")
    del table.props["cube"]
    graph = table.run(2)
    assert (graph.grip, graph.held) == (Grip.UNKNOWN, "")


def test_what_falls_out_of_sight_is_gone():
    table = grasped(other=block("other", BLUE, (0.25, 0, 0)))
    table.carry(AT_CUBE, LIFTED, "cube")
    del table.props["cube"]
    table.report_gripper(LIFTED, Grip.EMPTY)
    assert names(table.run(2)) == {"other"}


def test_an_unnamed_thing_is_listed_once_it_is_picked_up():
    table = grasped(kind="", other=block("other", BLUE, (0.25, 0, 0)))
    assert table.carry(AT_CUBE, LIFTED, "cube").held == UNKNOWN_OBJECT


def test_contents_move_with_their_container():
    rim, beside = (0.09, 0, 0.06), (0.29, 0, 0.06)
    table = grasped(
        rim, dish=dish("dish", BLUE, (0, 0, 0)), ball=ball("ball", GREEN, (0, 0, 0.004))
    )
    graph = table.carry(rim, beside, "dish", "ball")
    assert graph.held == "dish"
    assert "ball is inside dish" in relations(graph)
    table.report_gripper(beside, Grip.EMPTY)
    graph = table.run(1.5)
    assert {"ball is inside dish", "dish is on top of table"} <= relations(graph)
    assert graph.find("ball").center[0] == pytest.approx(0.2, abs=0.015)


def test_a_release_in_the_dark_claims_no_place():
    table = grasped()
    table.carry(AT_CUBE, LIFTED, "cube")
    table.report_gripper(LIFTED, Grip.EMPTY)
    table.run(2, blind=True)
    graph = table.perceiver.inspect()
    assert (names(graph), relations(graph), graph.find("cube").seen) == ({"cube"}, set(), False)
