import numpy as np
import pytest
from command import reflect
from ros_messages import camera_info, header, image, transform
from sensor_msgs.msg import JointState

from reflect_ros.doctor.agreement import check_agreement
from reflect_ros.doctor.models import check_models
from reflect_ros.doctor.readings import sampled_readings
from reflect_ros.doctor.sample import Received, Sample
from reflect_ros.doctor.senses import check_camera, check_joints, check_microphone
from reflect_ros.doctor.streams import check_streams
from reflect_ros.messages import drivers
from reflect_ros.model.kinematics import ARM_JOINTS
from reflect_ros.model.settings import Settings
from reflect_ros.msg import Audio

GRIPPER = "robotiq_85_left_knuckle_joint"
ROOM = np.random.default_rng(0).normal(0, 0.01, 160).tolist()
SPARSE_DEPTH = np.tile(np.array([900, 0, 0, 0], "u2"), (12, 4))
HEALTHY = {
    drivers.COLOR: lambda t: image(np.full((12, 16, 3), 128, np.uint8), "rgb8", t),
    drivers.DEPTH: lambda t: image(np.full((12, 16), 900, np.uint16), "16UC1", t),
    drivers.COLOR_INFO: lambda t: camera_info(16, 12, 20),
    drivers.CAMERA_POSE: lambda t: transform("base", "color"),
    drivers.JOINTS: lambda t: JointState(header=header(t), name=[*ARM_JOINTS, GRIPPER]),
    drivers.AUDIO: lambda t: Audio(header=header(t), rate=16000, channels=1, samples=ROOM),
}


def complaints(changes):
    streams = {topic: make for topic, make in (HEALTHY | changes).items() if make}
    sample = Sample({topic: f"p/msg/{type(make(1)).__name__}" for topic, make in streams.items()})
    sample.find_roles(Settings())
    for topic, make in streams.items():
        sample.received[topic] = [Received(t, make(t)) for t in np.arange(100, 101, 0.25).tolist()]
    checks = (check_streams, check_camera, check_joints, check_microphone)
    findings = [*sample.findings, *(f for check in checks for f in check(sample, Settings()))]
    agreement = check_agreement(sampled_readings(sample, Settings()), Settings())
    findings += (f for f in agreement if f.level == "error")  # These pictures show no arm.
    optional = ("topics.wrench", "topics.safety_mode")
    return [f for f in findings if f.level != "ok" and f.subject not in optional]


def test_a_healthy_cell_draws_no_complaint():
    assert complaints({}) == []


def test_a_queue_that_builds_up_is_not_taken_for_a_wrong_clock():
    slow = {drivers.JOINTS: lambda t: HEALTHY[drivers.JOINTS](100 + (t - 100) / 10)}
    assert complaints(slow) == []


@pytest.mark.parametrize(
    ("topic", "make", "subject", "text"),
    [
        (drivers.DEPTH, None, "topics.depth", "No depth topic"),
        (
            drivers.DEPTH,
            lambda t: image(np.full((12, 16), 900, "f4"), "32FC1", t),
            "senses",
            "another unit",
        ),
        (
            drivers.DEPTH,
            lambda t: image(np.ones((12, 16), "u2"), "16UC1", t),
            "senses",
            "another unit",
        ),
        (drivers.DEPTH, lambda t: image(SPARSE_DEPTH, "16UC1", t), drivers.DEPTH, "25%"),
        (drivers.COLOR, lambda t: image(np.ones((12, 16, 3), "u1"), "rgb8", t), "senses", "dark"),
        (drivers.DEPTH, lambda t: HEALTHY[drivers.DEPTH](t + 0.1), drivers.DEPTH, drivers.COLOR),
        ("/other/depth/image_raw", HEALTHY[drivers.DEPTH], "topics", "/other/depth/image_raw"),
        (
            drivers.COLOR,
            lambda t: image(np.zeros((12, 16, 3), "u1"), "nv99", t),
            f"{drivers.COLOR} and {drivers.DEPTH}",
            "nv99",
        ),
        (drivers.CAMERA_POSE, None, "color", "No transform"),
        (drivers.JOINTS, lambda t: HEALTHY[drivers.JOINTS](t - 3), drivers.JOINTS, "3.00 s behind"),
        (drivers.JOINTS, lambda t: JointState(name=["a"]), drivers.JOINTS, "lacks shoulder_pan"),
        (drivers.JOINTS, lambda t: JointState(name=ARM_JOINTS), drivers.JOINTS, GRIPPER),
        (
            drivers.AUDIO,
            lambda t: Audio(rate=8000, channels=1, samples=[0.0]),
            drivers.AUDIO,
            "silent",
        ),
        (
            drivers.AUDIO,
            lambda t: Audio(rate=8000, channels=1, samples=[1.0, -1.0]),
            drivers.AUDIO,
            "clipping",
        ),
    ],
)
def test_each_fault_is_named_with_its_topic_and_a_fix(topic, make, subject, text):
    (finding,) = complaints({topic: make})
    assert finding.subject == subject
    assert text in finding.text
    assert finding.fix


def test_a_missing_model_and_a_dead_llm_server_are_named():
    settings = {
        "perception": {"detector": "nobody/nothing"},
        "llm": {"base_url": "http://127.0.0.1:9/v1"},
    }
    findings = {f.subject: f for f in check_models(Sample({}), Settings.model_validate(settings))}
    assert "nobody/nothing has yet to be downloaded" in findings["perception.detector"].text
    assert findings["llm.base_url"].level == "error"


def test_a_taught_folder_with_nothing_in_it_is_an_error(tmp_path):
    findings = check_models(Sample({}), Settings(taught=tmp_path / "tuaght"))
    assert [f.subject for f in findings if f.level == "error"] == ["taught"]


def test_the_real_bag_passes(real_bag):
    result = reflect("doctor", real_bag)
    assert "aligned to colour, median depth" in result.stdout
    assert "camera_color_optical_frame: at (0.28, 0.08, 1.10) in base" in result.stdout
    assert "the camera shows the arm where its joints put it" in result.stdout
    assert result.returncode == 0
