from dataclasses import replace

import numpy as np
import pytest
from foreign_bags import CAMERAS, START, Form, toy_readings, write_bag

from reflect_ros.bags.reader import Recording
from reflect_ros.model.errors import InputError
from reflect_ros.model.sensors import AudioChunk, JointSample, RgbdFrame, SafetySample
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.recording.task_file import TaskFile

READINGS = list(toy_readings())
FRAMES = [reading for reading in READINGS if isinstance(reading, RgbdFrame)]
COLOR, DEPTH, INFO, _ = CAMERAS["realsense"]
GOAL = TaskFile(success="mug is inside sink")


def read(bag, kind=RgbdFrame, **settings):
    with Recording(bag, Settings.model_validate(settings)) as recording:
        return [
            item for item in recording.timeline(GOAL) if isinstance(item, kind)
        ], recording.limits


def restamped(messages, topic, shift):
    for receipt, name, message in messages:
        if name == topic:
            whole, part = divmod(receipt + shift(receipt - START), 1)
            stamp = replace(message.header.stamp, sec=int(whole), nanosec=int(part * 1e9))
            message = replace(message, header=replace(message.header, stamp=stamp))
        yield receipt, name, message


@pytest.mark.parametrize(
    "form",
    [
        *(Form(camera=camera) for camera in CAMERAS),
        *(Form(storage, mode) for storage in ("mcap", "db3") for mode in ("file", "message")),
        Form(compression="storage"),
        Form(parts=12),
        Form("db3", parts=3, humble=True),
        Form("db3", humble=True, microphone="mgonzs13"),
        Form(microphone="mgonzs13", prefix="left_"),
        Form(metres=True),
        Form(compressed=True),
        Form(camera="zed", compressed=True, metres=True),
        Form(clock_offset=-1_699_999_000),
    ],
    ids=str,
)
def test_every_form_gives_the_same_readings(tmp_path, form):
    stop = SafetySample(START + 3, 3)
    readings, limits = read(write_bag(tmp_path / "bag", [*READINGS, stop], form), object)
    frames = [item for item in readings if isinstance(item, RgbdFrame)]
    assert [frame.stamp for frame in frames] == pytest.approx([f.stamp for f in FRAMES], abs=1e-5)
    for frame, expected in zip(frames, FRAMES, strict=True):
        assert np.allclose(frame.depth, expected.depth, atol=1e-3)
        assert np.allclose(frame.pose, expected.pose)
        assert frame.intrinsics == expected.intrinsics
        assert form.compressed or np.array_equal(frame.color, expected.color)
    heard = np.concatenate([item.samples for item in readings if isinstance(item, AudioChunk)])
    assert heard.shape == (31 * 1600, 1) and np.all(heard == 0.25)
    joints = [item for item in readings if isinstance(item, JointSample)]
    assert joints[0].positions[f"{form.prefix}elbow_joint"] == pytest.approx(0.2)
    assert stop in readings
    assert limits == ()


def test_a_single_file_is_a_bag_in_a_folder_of_any_name(tmp_path):
    for storage in ("mcap", "db3"):
        bag = write_bag(tmp_path / storage, READINGS, Form(storage))
        bag = bag.rename(tmp_path / f"run #1? 100% {storage} 試験")
        frames, limits = read(bag / f"{storage}_0.{storage}")
        assert (len(frames), limits) == (len(FRAMES), ())


def test_late_receipts_are_put_back_in_the_order_of_their_stamps(tmp_path):
    def late(messages):
        return [
            (time + 0.6 * (topic == DEPTH), topic, message) for time, topic, message in messages
        ]

    readings, _ = read(write_bag(tmp_path / "bag", READINGS, alter=late), object)
    stamps = [reading.stamp for reading in readings]
    assert stamps == sorted(stamps)
    assert sum(isinstance(reading, RgbdFrame) for reading in readings) == len(FRAMES)


def test_pairing_resumes_after_missing_depth(tmp_path):
    def alter(messages):
        kept = (m for m in messages if not (m[1] == DEPTH and 1.9 < m[0] - START < 3.1))
        return restamped(kept, DEPTH, lambda _: -0.004)

    frames, _ = read(write_bag(tmp_path / "bag", READINGS, alter=alter))
    assert len(frames) == len(FRAMES) - 6
    assert np.allclose(frames[-1].depth, FRAMES[-1].depth)


def test_streams_that_drift_apart_are_not_fused_and_are_named(tmp_path):
    bag = write_bag(
        tmp_path / "bag", READINGS, alter=lambda m: restamped(m, DEPTH, lambda t: min(t / 25, 0.1))
    )
    frames, (limit,) = read(bag)
    assert [round(frame.stamp - START, 1) for frame in frames] == [0, 0.2, 0.4, 0.6, 0.8, 1, 1.2]
    assert COLOR in limit and DEPTH in limit and "0.100 s apart" in limit


def test_streams_that_never_meet_are_refused(tmp_path):
    bag = write_bag(tmp_path / "bag", READINGS, alter=lambda m: restamped(m, DEPTH, lambda _: 0.1))
    with pytest.raises(InputError, match=r"no usable frame.*0\.100 s apart"):
        read(bag)
    assert read(bag, camera={"pairing_tolerance": 0.11})[0]


@pytest.mark.parametrize("topic", ["/tf_static", INFO])
def test_what_is_said_once_and_late_holds_from_the_start(tmp_path, topic):
    def alter(messages):
        once = next(message for _, name, message in messages if name == topic)
        return [*(entry for entry in messages if entry[1] != topic), (START + 5.5, topic, once)]

    frames, _ = read(write_bag(tmp_path / "bag", READINGS, alter=alter))
    assert len(frames) == len(FRAMES)
    assert np.allclose(frames[0].pose, FRAMES[0].pose)


def test_a_clock_that_loops_gives_way_to_the_recorders(tmp_path):
    def alter(messages):
        for topic in (COLOR, DEPTH):
            messages = restamped(messages, topic, lambda time: 100 + time % 3 - time - START)
        return messages

    frames, _ = read(write_bag(tmp_path / "bag", READINGS, alter=alter))
    assert [frame.stamp for frame in frames] == pytest.approx([frame.stamp for frame in FRAMES])


def test_two_cameras_need_a_setting(tmp_path):
    def alter(messages):
        wrist = [(t, topic.replace("/camera/camera", "/wrist"), m) for t, topic, m in messages]
        return messages + [entry for entry in wrist if entry[1].startswith("/wrist")]

    bag = write_bag(tmp_path / "bag", READINGS, alter=alter)
    with pytest.raises(InputError, match=f"{DEPTH}, /wrist/aligned_depth_to_color/image_raw"):
        read(bag)
    assert len(read(bag, topics={"depth": DEPTH})[0]) == len(FRAMES)


@pytest.mark.parametrize(
    ("label", "refusal"),
    [("16UC1; jpeg compressed ", "JPEG destroys depth"), ("16UC1; compressedDepth rvl", "RVL")],
)
def test_unusable_depth_is_refused_by_name(tmp_path, label, refusal):
    def alter(messages):
        return [(t, n, replace(m, format=label) if "Depth" in n else m) for t, n, m in messages]

    with pytest.raises(InputError, match=refusal):
        read(write_bag(tmp_path / "bag", READINGS, Form(compressed=True), alter))


@pytest.mark.parametrize("compressed", [False, True])
def test_an_image_past_the_limit_is_refused(tmp_path, compressed):
    readings = toy_readings(0.2, size=(8200, 2))
    with pytest.raises(InputError, match="8200x2 image is larger than 8192"):
        read(write_bag(tmp_path / "bag", readings, Form(compressed=compressed)))


def test_damaged_messages_are_counted_once_and_skipped(tmp_path):
    junk = [
        (START + time, COLOR, ("sensor_msgs/msg/Image", b"\0\1\0\0junk")) for time in (0.1, 3.1)
    ]
    frames, limits = read(write_bag(tmp_path / "bag", READINGS, alter=lambda m: m + junk))
    assert len(frames) == len(FRAMES)
    assert limits == (f"Damaged messages on {COLOR} were skipped: 2.",)


def test_a_task_file_in_the_bags_folder_serves_when_there_is_no_other_task(tmp_path):
    bag = write_bag(tmp_path / "bag", READINGS)
    with Recording(bag, Settings()) as recording:
        with pytest.raises(InputError, match="no task messages"):
            recording.timeline(None)
        (bag / "task.yaml").write_text("success: door is open")
        start = next(item for item in recording.timeline(None) if isinstance(item, TaskEvent))
    assert start.task.success == "door is open"


def test_a_static_transform_written_at_time_zero_does_not_start_the_task(tmp_path):
    def alter(messages):
        return [(0 if topic == "/tf_static" else time, topic, m) for time, topic, m in messages]

    marks, _ = read(write_bag(tmp_path / "bag", READINGS, alter=alter), TaskEvent)
    assert [mark.stamp - START for mark in marks] == pytest.approx([0, 6], abs=1e-3)


@pytest.mark.parametrize("shift", [-3, 3])
def test_a_camera_clock_that_is_seconds_out_is_named(tmp_path, shift):
    bag = write_bag(
        tmp_path / "bag",
        READINGS,
        alter=lambda m: restamped(restamped(m, COLOR, lambda _: shift), DEPTH, lambda _: shift),
    )
    assert f"{COLOR} is stamped 3 s from its receipt" in read(bag)[1][0]


def test_audio_in_an_unknown_format_costs_only_the_sounds(tmp_path):
    def alter(messages):
        return [
            (t, n, replace(m, coding_format="flac") if n.endswith("audio_info") else m)
            for t, n, m in messages
        ]

    frames, (limit,) = read(write_bag(tmp_path / "bag", READINGS, alter=alter))
    assert len(frames) == len(FRAMES)
    assert limit.startswith("The audio was not used: audio in flac")


def test_tasks_from_before_the_recorder_started_are_not_this_bags(tmp_path):
    def task(goal, start):
        return [
            TaskEvent(START + start, Mark.TASK_START, Task(success=goal)),
            TaskEvent(START + start + 3, Mark.TASK_END),
        ]

    def alter(messages):
        return [(max(time, START), topic, message) for time, topic, message in messages]

    bag = write_bag(tmp_path / "bag", [*task("old", -60), *READINGS, *task("new", 2)], alter=alter)
    with Recording(bag, Settings()) as recording:
        marks = [item for item in recording.timeline(None) if isinstance(item, TaskEvent)]
    assert marks == task("new", 2)


def test_a_recorded_task_past_a_limit_is_refused(tmp_path):
    endless = TaskEvent(START, Mark.TASK_START, Task(plan=("wait",) * 501))
    with pytest.raises(InputError, match="at most 500 steps"):
        read(write_bag(tmp_path / "bag", [endless, *READINGS]))
