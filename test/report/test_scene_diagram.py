from shown import CUP, ON_TOP, TRAY, scene

from reflect_ros.model.scene import Predicate, Relation
from reflect_ros.report.scene_diagram import graph


def test_relations_that_go_round_in_a_circle_lose_no_object():
    back = Relation("tray", Predicate.INSIDE, "cup")
    drawn = graph(scene(CUP, TRAY, relations=(ON_TOP, back)), scene(CUP, TRAY))
    [tray] = drawn.piles
    [cup] = tray.load
    assert (cup.name, cup.edge, cup.is_new, tray.name) == ("cup", "on top of", True, "tray")
    assert drawn.others == [back]


def test_a_held_object_rests_on_the_gripper():
    tray, gripper = graph(scene(CUP, TRAY, held="cup"), None).piles
    assert (tray.load, gripper.name) == ([], "gripper")
    assert [(node.name, node.edge, node.notes) for node in gripper.load] == [("cup", "held by", ())]
