"""Sight reports no name, place or state that it has not seen."""

import numpy as np
import pytest
from perception.rendered_table import (
    BLUE,
    GREEN,
    RED,
    WOOD,
    YELLOW,
    RenderedTable,
    block,
    names,
    relations,
)

from reflect_ros.model.robot import Grip
from reflect_ros.model.scene import Target
from reflect_ros.model.settings import Settings
from reflect_ros.perception.detection.color_words import color_words, contradicts_colors
from reflect_ros.perception.networks.detector import Proposals

AT_CUBE, OVER_BASE = (-0.2, 0, 0.03), (0.1, 0, 0.07)
SCREEN = block("", YELLOW, (0.06, -0.3, 0), (0.3, 0.02, 0.55))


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


def test_a_fixture_behind_a_screen_is_not_seen():
    hob = {"center": (0.1, 0, 0.01), "size": (0.15, 0.15, 0.02)}
    settings = Settings(cell={"fixtures": {"hob": hob}})
    table = RenderedTable(settings, hob=block("", GREEN, (0.1, 0, 0), hob["size"]))
    assert table.run(0.2).find("hob").seen
    table.props["screen"] = SCREEN
    assert not table.run(0.2).find("hob").seen


@pytest.mark.parametrize(("description", "found"), [("blue dish", {"dish"}), ("white dish", set())])
def test_a_name_needs_the_colour_that_it_was_given(description, found):
    table = RenderedTable(dish=block("dish", BLUE, (0, 0, 0)))
    table.perceiver.look_for([Target("dish", description)])
    table.run(0.2)
    graph = table.perceiver.inspect()
    assert names(graph) == found
    assert graph.limits == (() if found else ("What looks most like the white dish is not white.",))


def test_only_a_colour_before_the_noun_is_the_objects():
    assert color_words("Dark blue ceramic bowl") == ["blue"]
    assert color_words("orange") == color_words("knife with red handle") == []


@pytest.mark.parametrize("lamp", [(1, 1, 1), (1, 0.75, 0.45), (0.6, 0.8, 1), (0.4, 0.4, 0.4)])
def test_a_colour_is_known_under_any_lamp(lamp):
    paints = {"red": RED, "green": GREEN, "blue": BLUE, "yellow": YELLOW, "brown": (110, 70, 40)}
    paints |= {"white": (235, 235, 235), "black": (25, 25, 30)}
    lit = {word: np.multiply([paint], lamp).astype(np.uint8) for word, paint in paints.items()}
    picture = np.tile(np.multiply([[WOOD], [paints["white"]]], lamp), (1, 8, 1)).repeat(8, axis=0)
    picture = picture.astype(np.uint8)
    assert not [word for word, body in lit.items() if contradicts_colors([word], body, picture)]
    for word, other in (("white", "blue"), ("green", "red"), ("red", "blue"), ("black", "white")):
        assert contradicts_colors([word], lit[other], picture)


def test_a_grey_camera_belies_no_colour():
    assert not contradicts_colors(
        ["red"], np.full((9, 3), 90, np.uint8), np.full((16, 16, 3), 200, np.uint8)
    )


class AnswersAnyName(RenderedTable):
    """Its detector answers to any name, though less than to the true one."""

    least = 0.08

    def propose(self, color, phrases):
        found = super().propose(color, phrases)
        return Proposals(found.boxes, np.maximum(found.scores, self.least))


def test_a_refused_name_needs_more_than_one_lucky_look():
    table = AnswersAnyName(fruit=block("apple", RED, (0, 0, 0)))
    table.perceiver.look_for([Target("tomato", "tomato", lookalikes=("apple",))])
    for table.least, found in ((0.1, set()), (0.16, set()), (0.25, {"tomato"})):
        table.run(0.1)
        assert names(table.perceiver.inspect()) == found


@pytest.mark.parametrize(("name", "found"), [("apple", {"apple"}), ("tomato", set())])
def test_what_fits_a_lookalike_far_better_is_not_the_object(name, found):
    table = AnswersAnyName(fruit=block("apple", RED, (0, 0, 0)))
    table.perceiver.look_for([Target(name, name, lookalikes=tuple({"apple", "tomato"} - {name}))])
    table.run(0.2)
    assert names(table.perceiver.inspect()) == found
