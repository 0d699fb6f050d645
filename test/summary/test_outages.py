from dataclasses import replace

from mug_reports import EXPECTED, arrivals, finished, run, streams

from reflect_ros.model.robot import Grip
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.summary.outages import Outage, trusted

START = EXPECTED.stamp


def summary_with(change):
    changed = [
        [change(each) if isinstance(each, SceneGraph) else each for each in stream]
        for stream in streams()
    ]
    (summary,) = finished(run(arrivals(changed)))
    return summary


def noticed(sense, since, at, until=99, repaired=False):
    fault = SenseFault(START + since, sense, "Cause.", "Fix.", repaired)

    def change(scene):
        return replace(scene, sense_faults=(fault,)) if at <= scene.stamp - START < until else scene

    return summary_with(change)


def seen_at(summary):
    return [frame.time for frame in summary.keyframes if frame.scene]


def test_a_camera_stops_counting_from_before_its_fault_was_noticed():
    summary = noticed(Sense.CAMERA, since=4, at=9)
    assert max(seen_at(summary)) < 4
    assert [summary.final_scene, *(done.scene for done in summary.subgoals)] == [None] * 3
    assert summary.limits == ("The camera does not count from 00:04 on. Cause. Fix.",)
    assert [fault.cause for fault in summary.sense_faults] == ["Cause."]
    late = [frame.caption for frame in summary.keyframes if frame.time > 4]
    assert "clink" in "".join(late) and "Visual" not in "".join(late)


def test_a_camera_counts_again_once_its_fault_has_ended():
    summary = noticed(Sense.CAMERA, since=4, at=5, until=7)
    assert [time for time in seen_at(summary) if 4 <= time <= 7] == [7]
    assert summary.final_scene == EXPECTED.final_scene
    assert summary.limits == ("The camera does not count from 00:04 to 00:07. Cause. Fix.",)


def test_a_gripper_at_fault_loses_its_events_and_its_word_on_what_is_held():
    summary = noticed(Sense.GRIPPER, since=3, at=9)
    assert [event for frame in summary.keyframes for event in frame.events] == ["grasp"]
    scene = summary.subgoals[0].scene
    assert (scene.grip, scene.held) == (Grip.UNKNOWN, "")
    assert scene.objects == EXPECTED.subgoals[0].scene.objects


def test_only_what_was_seen_with_a_repair_counts():
    summary = noticed(Sense.CAMERA, since=0, at=4, repaired=True)
    assert min(seen_at(summary)) == 4
    assert summary.final_scene and not summary.sense_faults
    assert summary.limits == ("The camera needed a repair, which is in use. Cause. Fix.",)


def test_a_check_is_said_to_be_missing_only_if_it_was_never_made():
    def unchecked_until(time):
        return summary_with(lambda s: replace(s, unchecked="No." * (s.stamp - START < time)))

    assert (unchecked_until(5).limits, unchecked_until(99).limits) == ((), ("No.",))


def test_a_flapping_camera_does_not_hide_a_gripper_at_fault():
    gripper = Outage(SenseFault(START, Sense.GRIPPER, "Stuck.", "Fix."))
    blinks = [
        Outage(SenseFault(START + time, Sense.CAMERA, "Dark.", "Fix."), START + time + 0.5)
        for time in range(1, 9)
    ]
    summary = trusted(EXPECTED, [gripper, *blinks])
    assert summary.sense_faults[:2] == (gripper.fault, blinks[0].fault)
    assert "Stuck." in summary.limits[0] and "3 more times" in summary.limits[-1]
