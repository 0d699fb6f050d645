"""Objects in a drawer's path."""

from dataclasses import replace

from reasoning.attempts import (
    NO_LLM,
    ON_TABLE,
    STORE,
    texts,
)
from reasoning.toy_cell import ToyCell

from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.reasoner import Reasoner


def test_what_stands_in_a_drawers_path_blocks_it():
    handle = {"closed": (0, -0.1, 0, 0, 0, 0, 1), "open": (0, -0.3, 0, 0, 0, 0, 1)}
    drawer = {"center": (0, 0, 0), "size": (0.2, 0.2, 0.1), "handle": handle}
    reasoner = Reasoner(Settings(llm=NO_LLM, cell={"fixtures": {"drawer": drawer}}))
    centers = {"pot": (0, -0.2, 0), "pear": (0.3, -0.2, 0)}

    class MeasuredCell(ToyCell):
        def scene(self):
            scene = super().scene()
            boxes = (
                replace(o, center=centers.get(o.name, ()), size=(0.1,) * 3) for o in scene.objects
            )
            return replace(scene, objects=tuple(boxes))

    cell = MeasuredCell(dict(ON_TABLE))
    for step in STORE.plan:
        cell.run(step, "fumble" * (step == "open drawer"))
    diagnosis = reasoner.diagnose(cell.summary(STORE))
    failure = diagnosis.failure
    assert (failure.cause, failure.step, failure.culprits) == ("blocked", 1, ("pot",))
    assert texts(diagnosis).index("pick up pot") < texts(diagnosis).index("open drawer")
