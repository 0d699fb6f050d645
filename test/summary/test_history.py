from dataclasses import replace

from shown import CUP, CUP_ON_TRAY, scene

from reflect_ros.model.scene import SceneGraph
from reflect_ros.summary.history import RecentScenes


def test_a_borrowed_picture_brings_its_own_boxes():
    scenes, pictured = RecentScenes(stale_after=2.0), scene(CUP)
    scenes.add(pictured)
    scenes.add(SceneGraph(pictured.stamp + 0.5, (CUP_ON_TRAY,)))
    seen = scenes.at(pictured.stamp + 0.6)
    assert seen.picture == pictured.picture
    assert seen.objects == (replace(CUP_ON_TRAY, box=CUP.box),)
