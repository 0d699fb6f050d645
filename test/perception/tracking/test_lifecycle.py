import pytest
from perception.rendered_table import (
    BLUE,
    RED,
    YELLOW,
    RenderedTable,
    block,
    relations,
)

from reflect_ros.model.robot import Grip
from reflect_ros.model.settings import Settings
from reflect_ros.perception.tracking.lifecycle import Placement, TrackState

AT_CUBE, OVER_BASE = (-0.2, 0, 0.03), (0.1, 0, 0.07)


def released_behind_a_screen(at, settings=None, **props):
    table = RenderedTable(settings, cube=block("cube", RED, (-0.2, 0, 0)), **props)
    for grip in (Grip.EMPTY, Grip.HOLDING):
        table.report_gripper(AT_CUBE, grip)
        table.run(0.4)
    table.carry(AT_CUBE, at, "cube")
    table.props["screen"] = block("", YELLOW, (0.3, -0.3, 0), (0.8, 0.02, 0.55))
    table.run(0.2)
    table.report_gripper(at, Grip.EMPTY)
    table.run(1.5)
    return table


def test_a_load_that_lands_out_of_sight_has_no_place_until_it_is_seen():
    base = block("base", BLUE, (0.1, 0, 0), (0.12, 0.12, 0.04))
    table = released_behind_a_screen(OVER_BASE, base=base)
    graph = table.perceiver.inspect()
    assert not [relation for relation in relations(graph) if "cube" in relation]
    assert graph.find("cube").center == pytest.approx(OVER_BASE, abs=0.02)
    assert graph.limits == ("Something came between the camera and the base, and hid it.",)

    del table.props["screen"]
    assert "cube is on top of base" in relations(table.run())
    assert table.perceiver.inspect().limits == ()


@pytest.mark.parametrize(("height", "is_known"), [(0.05, True), (0.2, False)])
def test_a_load_let_go_between_a_drawers_walls_is_no_guess(height, is_known):
    handle = {"closed": (0.1, 0.11, 0.05, 0, 0, 0, 1), "open": (0.1, 0.3, 0.05, 0, 0, 0, 1)}
    drawer = {"center": (0.1, 0, 0.05), "size": (0.2, 0.2, 0.1), "handle": handle, "hollow": True}
    table = released_behind_a_screen((0.1, 0, height), Settings(cell={"fixtures": {"d": drawer}}))
    assert ("cube is inside d" in relations(table.perceiver.inspect())) == is_known


def test_a_lost_track_stays_lost_until_it_is_observed():
    state = TrackState().on_lifted().on_lost().on_grasp_ended()
    state = state.on_put_down(1.0, Placement.PRESUMED).on_confirmed().on_settled()
    assert state.lost
    assert not state.is_at_rest(9.0)
    assert state.on_observed() == TrackState()


def test_an_empty_place_counts_from_its_first_frame_unless_something_explains_it():
    state = TrackState().on_place_empty(1.0).on_place_empty(1.2)
    assert (state.is_missing(1.2), state.is_missing(1.3)) == (False, True)
    assert state.on_settled().is_missing(1.2)
    explained = (state.on_lifted(), state.on_stowed(), state.on_lost(), state.on_place_not_empty())
    assert not any(each.is_missing(9.0) for each in explained)
