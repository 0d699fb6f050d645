from perception.rendered_table import BLUE, YELLOW, RenderedTable, ball, dish

from reflect_ros.model.scene import UNKNOWN_OBJECT, Predicate, Target
from reflect_ros.model.settings import Settings
from reflect_ros.perception.detection import Recognizer
from reflect_ros.perception.geometry import View
from reflect_ros.perception.scene import Scene


def test_asking_for_the_links_changes_no_track():
    table = RenderedTable(a=dish("dish", BLUE, (0, 0, 0)), b=ball("", YELLOW, (0.25, 0, 0)))
    recognizer = Recognizer(Settings(), table)
    recognizer.look_for([Target("dish", "dish")])
    scene = Scene(Settings(), View(table.render(), table.pose), recognizer)
    for table.stamp, x in enumerate((0.25, 0.0)):
        table.move("b", x, 0, 0.004)
        view = View(table.render(), table.pose)
        scene.update(view, None)
        scene.apply_detections(recognizer.detect(view.frame.color))

    def tracks():
        return [(t.name, t.state, list(t.supports), t.underside) for t in scene.memory.tracks]

    before = tracks()
    scene.links()
    assert tracks() == before

    scene.update_relations()
    links = [(subject.name, predicate, base.name) for subject, predicate, base in scene.links()]
    assert (UNKNOWN_OBJECT, Predicate.INSIDE, "dish") in links
