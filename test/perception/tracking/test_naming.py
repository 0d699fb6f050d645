import numpy as np
import pytest
from perception.rendered_table import (
    RED,
    RenderedTable,
    block,
    names,
)

from reflect_ros.model.scene import Target
from reflect_ros.perception.networks.detector import Proposals


class AnswersAnyName(RenderedTable):
    """Its detector answers to any name, though less than to the true one."""

    least = 0.08

    def propose(self, color, phrases):
        found = super().propose(color, phrases)
        return Proposals(found.boxes, np.maximum(found.scores, self.least))


def test_a_refused_name_needs_more_than_one_lucky_detection():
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
