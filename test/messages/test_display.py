from dataclasses import replace
from math import nan

import numpy as np
import pytest
from shown import CORRECTION, CUP, CUP_ON_TRAY, FAILED, ON_TOP, TASK, TRAY, scene
from visualization_msgs.msg import Marker

from reflect_ros.messages.display import style
from reflect_ros.messages.display.annotation import annotate
from reflect_ros.messages.display.cloud import colored_cloud
from reflect_ros.messages.display.markers import markers
from reflect_ros.messages.display.situation import Situation
from reflect_ros.messages.display.stage import FOCUS, Stage
from reflect_ros.messages.display.tags import place_tags
from reflect_ros.model.diagnosis import Correction, CorrectionState, SkillCall, StepCheck, Verdict
from reflect_ros.model.scene import ObjectCloud, SceneCloud
from reflect_ros.model.sound import Sound, SoundReport
from reflect_ros.model.task import Mark, TaskEvent

OFFER = Correction("ab12", CORRECTION)


def situation(*updates):
    gathered = Situation()
    for item in updates:
        gathered.add(item)
    return gathered


def drawn(*updates):
    return markers(situation(*updates), Stage(), "base").markers


def written(array, ns):
    return [marker.text for marker in array if marker.ns == ns and marker.text]


def said(gathered):
    return [line.text for line in gathered.lines()]


def xyz(point):
    return (point.x, point.y, point.z)


def test_markers_obey_the_rules_of_rviz():
    flat = replace(TRAY, size=(0.0, 0.0, 0.0))
    lost = replace(CUP, name="lost", center=(nan, 0.0, 0.0))
    view = scene(CUP, CUP, flat, lost, relations=(ON_TOP,), held="tray")
    steps = (*CORRECTION, SkillCall("put_on", ("cup", "shelf")), SkillCall("ask_person", ("Help",)))
    clear, *rest = array = drawn(view, FAILED, Correction("ab12", steps))
    assert (clear.action, clear.ns) == (Marker.DELETEALL, "")
    assert len({(marker.ns, marker.id) for marker in array}) == len(array)
    assert written(array, "correction") == ["1", "2", "3"]
    for marker in rest:
        points = [marker.pose.position, marker.scale, *marker.points]
        assert np.isfinite([xyz(point) for point in points]).all()
        assert (marker.header.frame_id, marker.pose.orientation.w) == ("base", 1.0)
        assert marker.scale.x > 0
        assert marker.color.a > 0
        if marker.type in (Marker.CUBE, Marker.ARROW):
            assert min(xyz(marker.scale)) > 0
        if marker.type in (Marker.LINE_LIST, Marker.ARROW):
            assert len(marker.points) in range(2, 25, 2)


def test_objects_are_labelled_and_dimmed_when_remembered():
    array = drawn(scene(replace(CUP_ON_TRAY, seen=False), TRAY, relations=(ON_TOP,)))
    cup, tray = (marker for marker in array if marker.ns == "objects")
    assert cup.color.a < 0.5 < tray.color.a
    assert np.ptp([xyz(point) for point in tray.points], axis=0) == pytest.approx(TRAY.size)
    assert written(array, "labels") == ["cup (remembered)", "tray (closed)"]
    assert written(array, "relations") == ["on top of"]


def test_a_failure_marks_the_culprit_and_draws_the_correction():
    array = drawn(scene(CUP, TRAY), FAILED, OFFER)
    [culprit] = [marker for marker in array if marker.ns == "culprit"]
    assert xyz(culprit.pose.position) == CUP.center
    pick, put = (xyz(marker.points[-1]) for marker in array[1:] if marker.type == Marker.ARROW)
    assert pick == pytest.approx((0.3, -0.5, 0.1), abs=0.02)
    assert put == pytest.approx((-0.2, -0.4, 0.1))
    assert "FAILURE: misplaced, step 2, at 00:15" in written(array, "status")


def test_a_lapsed_correction_is_not_drawn():
    array = drawn(scene(CUP, TRAY), FAILED, replace(OFFER, state=CorrectionState.LAPSED))
    assert [marker for marker in array if marker.ns == "correction"] == []


def test_a_scene_without_a_pose_is_brought_into_view_with_its_cloud():
    stage, gathered = Stage(), situation(scene(CUP, frame="camera", held="cup"))
    array = markers(gathered, stage, "base").markers
    [held] = [marker for marker in array if marker.ns == "held"]
    expected = pytest.approx([*FOCUS[:2], 0.05])
    assert xyz(held.pose.position) == expected
    assert "pose is unknown" in " ".join(written(array, "status"))
    seen = SceneCloud(1.0, "camera", (ObjectCloud("cup", CUP.center),))
    cloud = colored_cloud(seen, gathered.palette, stage, "base")
    assert np.frombuffer(cloud.data, "<f4")[:3] == expected
    assert tuple(cloud.data[14:11:-1]) == gathered.palette["cup"]


def test_the_status_follows_the_task():
    gathered = situation(
        TaskEvent(100, Mark.TASK_START, TASK),
        TaskEvent(100, Mark.STEP_START, step="pick up cup"),
        StepCheck(1, "pick up cup", Verdict.SUCCESS, stamp=110),
        TaskEvent(110, Mark.STEP_START, step="put cup in tray"),
        scene(CUP, held="cup"),
        SoundReport(112, (Sound(100, 101, "beep"), Sound(110, 111, "clatter"))),
    )
    assert said(gathered) == [
        "Step 2: put cup in tray",
        "Step 1 check: success.",
        "Holding: cup   Heard: clatter",
    ]


def test_neither_the_early_verdict_nor_the_last_task_displaces_the_present():
    gathered = situation(FAILED)
    gathered.add_early(replace(FAILED, explanation=""))
    assert FAILED.explanation in said(gathered)
    gathered.add(TaskEvent(FAILED.stamp, Mark.TASK_START, TASK))
    gathered.add(FAILED)
    assert (said(gathered), gathered.culprits) == (["Task: stow cup"], ())


def test_the_image_has_boxes_and_a_panel():
    view = scene(CUP, TRAY, replace(CUP, name="out of\nview", box=(1.0, 0.2, 1.0, 0.4)))
    gathered = situation(view, FAILED)
    image = annotate(np.zeros((300, 400, 3), np.uint8), view, gathered)
    assert tuple(image[360, 561]) == style.CULPRIT
    assert tuple(image[360, 161]) == gathered.palette["tray"]
    assert not image[360, 165:315].any()
    assert (image[600:] == style.VERDICT_COLORS[Verdict.FAILURE]).all(axis=2).any()


def test_tags_stay_in_the_image_and_off_other_objects():
    corner = (0.95, 0.0, 1.0, 0.1)
    tags = place_tags([TRAY.box, CUP_ON_TRAY.box, corner], [0.2] * 3, 0.05)
    assert [tag.side for tag in tags] == ["below", "above", "below"]
    assert tags[2].area == pytest.approx((0.8, 0.1, 1.0, 0.15))
