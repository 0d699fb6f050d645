from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from perception.rendered_table import (
    BLUE,
    GREEN,
    RED,
    WOOD,
    RenderedTable,
    ball,
    block,
    dish,
    relations,
)
from scipy.spatial.transform import Rotation

from reflect_ros.model.scene import UPSIDE_DOWN
from reflect_ros.perception.geometry.view import View


@pytest.mark.parametrize("located", [True, False])
def test_a_ball_is_inside_an_upright_dish(located):
    table = RenderedTable(
        located=located, a=ball("ball", RED, (0, 0, 0.004)), b=dish("dish", BLUE, (0, 0, 0))
    )
    graph = table.run()
    assert relations(graph) == {"ball is inside dish", "dish is on top of table"}
    assert graph.find("dish").states == ()
    assert graph.frame == ("base" if located else "camera")


@pytest.mark.parametrize("located", [True, False])
def test_a_ball_is_on_top_of_an_overturned_dish(located):
    overturned = dish("dish", BLUE, (0, 0, 0), overturned=True)
    graph = RenderedTable(located=located, a=ball("ball", RED, (0, 0, 0.066)), b=overturned).run()
    assert relations(graph) == {"ball is on top of dish", "dish is on top of table"}
    assert graph.find("dish").states == (UPSIDE_DOWN,)


def test_a_bar_across_the_rim_is_not_inside():
    bar = block("bar", GREEN, (0, 0, 0.07), (0.26, 0.03, 0.015))
    assert "bar is on top of dish" in relations(
        RenderedTable(a=bar, b=dish("dish", BLUE, (0, 0, 0))).run()
    )


def test_each_of_a_stack_rests_on_the_one_below_only():
    graph = RenderedTable(
        a=block("base", RED, (0, 0, 0), (0.2, 0.16, 0.04)),
        b=block("middle", GREEN, (0, 0, 0.04), (0.12, 0.1, 0.04)),
        c=block("top", BLUE, (0, 0, 0.08)),
    ).run()
    assert {text for text in relations(graph) if "on top of" in text} == {
        "base is on top of table", "middle is on top of base", "top is on top of middle",
    }  # fmt: skip
    assert relations(graph) & {"base is below top", "top is above base"}


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (0.12, {"red is on the left of blue", "red is near blue"}),
        (-0.12, {"red is on the right of blue", "red is near blue"}),
        (0.3, {"red is on the left of blue"}),
    ],
)
def test_sides_are_the_cameras(x, expected):
    table = RenderedTable(a=block("red", RED, (0, 0, 0)), b=block("blue", BLUE, (x, 0, 0)))
    mirrored = {
        text.replace("red", "?").replace("blue", "red").replace("?", "blue") for text in expected
    }
    mirrored = {
        text.replace("left", "?").replace("right", "left").replace("?", "right")
        for text in mirrored
    }
    assert {text for text in relations(table.run()) if "table" not in text} in (expected, mirrored)


def test_a_tall_thing_in_front_is_occluding():
    tall = block("tall", RED, (0.04, -0.1, 0), (0.08, 0.04, 0.18))
    graph = RenderedTable(a=tall, b=block("low", BLUE, (0, 0, 0), (0.1, 0.06, 0.06))).run()
    assert {text for text in relations(graph) if "occluding" in text} == {"tall is occluding low"}


def test_size_reaches_down_to_the_support():
    found = RenderedTable(a=ball("ball", RED, (0.1, 0.05, 0), radius=0.04)).run().find("ball")
    assert found.center == pytest.approx((0.1, 0.05, 0.04), abs=0.01)
    assert found.size == pytest.approx((0.08, 0.08, 0.08), abs=0.02)


def test_a_basin_sunk_into_the_surface_contains():
    table = RenderedTable(
        a=ball("ball", RED, (0, 0.03, -0.08)),
        b=block("basin", BLUE, (0, 0, -0.09), (0.3, 0.2, 0.01)),
    )
    table.move("table", 0, 0, -0.8)
    for x, y in ((-0.65, 0), (0.65, 0), (0, -0.6), (0, 0.6)):
        table.props[x, y] = block("", WOOD, (x, y, -0.1), (1, 1, 0.1))
    corners = View(table.render(), table.pose).box_of(
        np.array([[-0.17, -0.12, 0], [0.17, 0.12, 0]])
    )
    table.drawn["basin"] = corners
    assert relations(table.run()) == {"ball is inside basin"}


def busy_table():
    return RenderedTable(
        a=ball("ball", RED, (-0.22, 0, 0.004)),
        b=dish("dish", BLUE, (-0.22, 0, 0)),
        c=block("base", GREEN, (0.13, 0.1, 0), (0.14, 0.12, 0.04)),
        d=block("top", RED, (0.13, 0.1, 0.04)),
        e=block("tall", BLUE, (0.29, 0.05, 0), (0.06, 0.04, 0.14)),
    )


@settings(max_examples=10)
@given(st.floats(-np.pi, np.pi), st.tuples(*[st.floats(-2, 2)] * 3))
def test_relations_are_unchanged_by_a_rigid_motion_about_the_vertical(angle, offset):
    motion = np.eye(4)
    motion[:3, :3], motion[:3, 3] = Rotation.from_euler("z", angle).as_matrix(), offset
    still, moved = busy_table(), busy_table()
    frame = moved.render()
    expected = relations(still.perceiver.observe(still.render(), None))
    assert {"ball is inside dish", "top is on top of base", "base is near tall"} <= expected
    assert (
        relations(moved.perceiver.observe(replace(frame, pose=motion @ frame.pose), None))
        == expected
    )


def test_a_load_is_parted_from_a_flush_base_of_its_own_colour():
    table = RenderedTable(
        a=block("post", RED, (0, 0, 0), (0.06, 0.06, 0.09)),
        b=block("beam", RED, (0, 0, 0.09), (0.2, 0.06, 0.05)),
    )
    table.render()
    post, beam = (box for _, box in table.boxes)
    table.drawn["beam"] = np.append(beam[:3], post[3])  # As loose as a detector draws it.
    assert {"beam is on top of post", "post is on top of table"} <= relations(table.run())


@pytest.mark.parametrize("heading", [0.0, 0.5, -0.6])
def test_the_outline_turns_with_a_long_object(heading):
    bar = block("bar", GREEN, (0, 0, 0), (0.2, 0.05, 0.04))
    bar.mesh.rotate(Rotation.from_euler("z", heading).as_matrix())
    outline = RenderedTable(a=bar).run().find("bar").outline
    assert outline[:2] == pytest.approx((0.2, 0.05), abs=0.015)
    assert outline[2] == pytest.approx(heading, abs=0.05)
