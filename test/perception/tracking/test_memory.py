import numpy as np
import open3d
import pytest
from perception.rendered_table import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    RenderedTable,
    ball,
    block,
    camera_at,
    dish,
    names,
    relations,
)  # fmt: skip

from reflect_ros.model.scene import UNKNOWN_OBJECT, Target
from reflect_ros.perception.tracking import memory


def changes(table):
    return sum(a.facts() != b.facts() for a, b in zip(table.graphs, table.graphs[1:], strict=False))


def test_a_still_scene_runs_the_detector_once_and_never_changes():
    table = RenderedTable(a=block("cube", RED, (0, 0, 0)), b=dish("dish", BLUE, (0.2, 0, 0)))
    table.run(5)
    assert (table.detection_passes, changes(table)) == (1, 0)
    assert sum(bool(graph.picture) for graph in table.graphs) == 5


def test_two_of_a_kind_keep_their_names_when_one_moves():
    table = RenderedTable(a=block("cube", RED, (-0.2, 0, 0)), b=block("cube", RED, (0, 0, 0)))
    moved = min(("cube", "second cube"), key=lambda name: table.run().find(name).center[0])
    table.move("a", 0.2, 0, 0)
    graph = table.run()
    assert names(graph) == {"cube", "second cube"}
    assert graph.find(moved).center[0] == pytest.approx(0.2, abs=0.01)


def test_a_hidden_object_is_remembered_and_one_seen_missing_is_gone():
    table = RenderedTable(a=block("cube", RED, (0, 0, 0)), b=block("other", BLUE, (0.25, 0, 0)))
    table.run()
    table.props["screen"] = block("", GREEN, (0, -0.12, 0), (0.16, 0.03, 0.25))
    cube = table.props.pop("a")
    graph = table.run()
    assert not graph.find("cube").seen
    assert {f"{UNKNOWN_OBJECT} is occluding cube", "cube is on top of table"} <= relations(graph)
    assert not any(each.seen for each in graph.relations if "cube" in (each.subject, each.object))

    del table.props["screen"]
    assert names(table.run()) == {"other"}
    table.props["a"] = cube
    assert names(table.run()) == {"cube", "other"}


def test_an_object_swapped_for_another_is_replaced():
    table = RenderedTable(a=block("red", RED, (0, 0, 0)), b=block("blue", BLUE, (5, 0, 0)))
    table.run()
    table.move("a", 5, 0, 0)
    table.move("b", 0, 0, 0)
    assert names(table.run()) == {"blue"}


def test_an_unnamed_thing_appears_only_once_it_is_in_the_way():
    table = RenderedTable(a=dish("dish", BLUE, (0, 0, 0)), b=ball("", YELLOW, (0.25, 0, 0)))
    assert names(table.run()) == {"dish"}
    table.move("b", 0, 0, 0.004)
    assert f"{UNKNOWN_OBJECT} is inside dish" in relations(table.run())


def test_a_blind_frame_loses_nothing():
    table = RenderedTable(a=block("cube", RED, (0, 0, 0)))
    before = table.run()
    table.run(blind=True)
    after = table.perceiver.inspect()
    assert after.facts() == before.facts()
    assert not any(each.seen for each in (*after.objects, *after.relations))


def test_a_moving_camera_keeps_objects_where_they_are():
    table = RenderedTable(a=block("cube", RED, (-0.25, 0, 0)), b=block("far", BLUE, (0.7, 0, 0)))
    assert names(table.run()) == {"cube"}
    for x in np.linspace(0, 0.6, 12):
        table.pose = camera_at(x)
        table.run(0.1)
    graph = table.run()
    assert [(thing.name, thing.seen) for thing in graph.objects[:2]] == [
        ("cube", False),
        ("far", True),
    ]
    assert graph.find("cube").center == pytest.approx((-0.25, 0, 0.03), abs=0.01)
    assert graph.find("far").center == pytest.approx((0.7, 0, 0.03), abs=0.01)


def test_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(memory, "MAX_TRACKS", 3)
    table = RenderedTable(**{f"p{n}": block("cube", RED, (n / 8 - 0.25, 0, 0)) for n in range(5)})
    assert len(names(table.run())) == 3


def test_the_task_may_name_the_surface_and_forgetting_drops_everything():
    table = RenderedTable(a=block("cube", RED, (0, 0, 0)))
    table.perceiver.look_for([Target("cube", "cube"), Target("bench", "bench", surface=True)])
    assert relations(table.run()) == {"cube is on top of bench"}
    assert table.perceiver.clouds()["cube"].max(axis=0) == pytest.approx(
        (0.03, 0.03, 0.06), abs=0.008
    )
    table.perceiver.forget()
    assert (table.perceiver.clouds(), table.perceiver.inspect().objects) == ({}, ())


def test_a_pose_that_arrives_late_moves_the_graph_into_base():
    table = RenderedTable(located=False, a=block("cube", RED, (0.1, 0, 0)))
    assert table.run().frame == "camera"
    table.located = True
    graph = table.run()
    assert graph.frame == "base"
    assert graph.find("cube").center == pytest.approx((0.1, 0, 0.03), abs=0.01)


def test_a_stream_that_runs_into_a_vessel_is_no_part_of_it():
    table = RenderedTable(a=dish("dish", BLUE, (0, 0, 0)))
    before = table.run().find("dish")
    table.props["water"] = block("", BLUE, (0, 0, 0.045), (0.1, 0.1, 0.004))
    table.props["stream"] = block("", BLUE, (0, 0, 0.045), (0.02, 0.02, 0.15))
    table.drawn["dish"] = np.array(before.box) - (0, 0.12, 0, 0)
    table.run()
    after = table.perceiver.inspect().find("dish")
    assert after.states == ()
    assert after.size == pytest.approx(before.size, abs=0.02)


def test_two_long_things_of_a_kind_that_lie_askew_stay_two():
    sticks = [block("stick", RED, (x, -x, 0), (0.16, 0.025, 0.03)) for x in (-0.022, 0.022)]
    for stick in sticks:
        stick.mesh.rotate(open3d.geometry.get_rotation_matrix_from_xyz((0, 0, np.pi / 4)))
    assert names(RenderedTable(a=sticks[0], b=sticks[1]).run()) == {"stick", "second stick"}
