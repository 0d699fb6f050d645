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
)

from reflect_ros.model.scene import Target
from reflect_ros.perception.detection.color_words import color_words, contradicts_colors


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
    assert not [word for word, pixels in lit.items() if contradicts_colors([word], pixels, picture)]
    for word, other in (("white", "blue"), ("green", "red"), ("red", "blue"), ("black", "white")):
        assert contradicts_colors([word], lit[other], picture)


def test_a_grey_camera_contradicts_no_colour():
    assert not contradicts_colors(
        ["red"], np.full((9, 3), 90, np.uint8), np.full((16, 16, 3), 200, np.uint8)
    )
