import pytest
from perception.rendered_table import BLUE, GREEN, RED, Stage, ball, block, dish, names, said

from reflect_ros.model.robot import Grip
from reflect_ros.model.scene import UNKNOWN_OBJECT

AT_CUBE, ALOFT = (-0.2, 0, 0.03), (0, 0, 0.2)


def grasped(at=AT_CUBE, grip=Grip.HOLDING, kind="cube", located=True, **props):
    stage = Stage(located=located, cube=block(kind, RED, (-0.2, 0, 0)), **props)
    stage.hand(at, Grip.EMPTY if grip is Grip.HOLDING else grip)
    stage.run(0.5)
    stage.hand(at, grip)
    stage.run(0.3)
    return stage


@pytest.mark.parametrize("grip", [Grip.HOLDING, Grip.UNKNOWN])
def test_what_follows_the_tool_is_held_and_has_no_relations(grip):
    stage = grasped(grip=grip, other=block("other", BLUE, (0.15, 0, 0)))
    graph = stage.carry(AT_CUBE, ALOFT, "cube", grip=grip)
    assert (graph.grip, graph.held) == (Grip.HOLDING, "cube")
    assert said(graph) == {"other is on top of table"}
    assert graph.find("cube").center == pytest.approx(ALOFT, abs=0.01)


def test_without_a_camera_pose_what_leaves_its_place_is_held():
    stage = grasped(located=False, other=block("other", BLUE, (0.15, 0, 0)))
    assert stage.carry(AT_CUBE, ALOFT, "cube").held == "cube"


def test_fingers_that_stopped_on_nothing_hold_nothing():
    stage = grasped()
    stage.carry(AT_CUBE, ALOFT)
    graph = stage.run()
    assert graph.grip is Grip.EMPTY
    assert not any(each.held for each in stage.graphs)
    assert said(graph) == {"cube is on top of table"}


def test_a_drop_that_the_fingers_miss_is_seen():
    stage = grasped()
    stage.carry(AT_CUBE, ALOFT, "cube")
    stage.move("cube", 0.2, -0.1, 0)
    graph = stage.run()
    assert (graph.grip, graph.held, names(graph)) == (Grip.EMPTY, "", {"cube"})
    assert graph.find("cube").center == pytest.approx((0.2, -0.1, 0.03), abs=0.01)


def test_what_falls_out_of_sight_is_gone():
    stage = grasped(other=block("other", BLUE, (0.25, 0, 0)))
    stage.carry(AT_CUBE, ALOFT, "cube")
    del stage.props["cube"]
    stage.hand(ALOFT, Grip.EMPTY)
    assert names(stage.run(2)) == {"other"}


def test_an_unnamed_thing_is_listed_once_it_is_picked_up():
    stage = grasped(kind="", other=block("other", BLUE, (0.25, 0, 0)))
    assert stage.carry(AT_CUBE, ALOFT, "cube").held == UNKNOWN_OBJECT


def test_contents_move_with_their_container():
    rim, beside = (0.09, 0, 0.06), (0.29, 0, 0.06)
    stage = grasped(
        rim, dish=dish("dish", BLUE, (0, 0, 0)), ball=ball("ball", GREEN, (0, 0, 0.004))
    )
    graph = stage.carry(rim, beside, "dish", "ball")
    assert graph.held == "dish"
    assert "ball is inside dish" in said(graph)
    stage.hand(beside, Grip.EMPTY)
    graph = stage.run(1.5)
    assert {"ball is inside dish", "dish is on top of table"} <= said(graph)
    assert graph.find("ball").center[0] == pytest.approx(0.2, abs=0.015)


def test_a_release_in_the_dark_claims_no_place():
    stage = grasped()
    stage.carry(AT_CUBE, ALOFT, "cube")
    stage.hand(ALOFT, Grip.EMPTY)
    stage.run(2, blind=True)
    graph = stage.perceiver.inspect()
    assert (names(graph), said(graph), graph.find("cube").seen) == ({"cube"}, set(), False)
