"""A live sample or a whole bag, as the readings that the graph would make of it."""

from collections.abc import Iterator
from pathlib import Path

from reflect_ros.bags.reader import Recording
from reflect_ros.doctor.sample import Sample
from reflect_ros.messages.camera import CameraStream
from reflect_ros.messages.pairing import ImagePair
from reflect_ros.messages.robot_samples import read_robot_sample
from reflect_ros.messages.topics import CAMERA_ROLES, Role
from reflect_ros.model.sensors import Reading, RobotSample
from reflect_ros.model.settings import Settings
from reflect_ros.summary.history import by_stamp


def paired_images(sample: Sample, settings: Settings) -> tuple[CameraStream, list[ImagePair]]:
    camera = CameraStream(settings, lambda role: "".join(sample.topics(role)))
    for _, each in sample.in_order(Role.JOINTS)[:10]:
        camera.note_joints(each.message.name)
    messages = sample.in_order(*CAMERA_ROLES)
    pairs = [pair for role, each in messages for pair in camera.add(role, each.message, each.stamp)]
    return camera, pairs


def sampled_readings(sample: Sample, settings: Settings) -> Iterator[Reading]:
    camera, pairs = paired_images(sample, settings)
    joints = sample.in_order(Role.JOINTS)
    samples = [read_robot_sample(role, each.message, each.stamp) for role, each in joints]
    items: list[RobotSample | ImagePair] = [*samples, *pairs]
    for item in sorted(items, key=by_stamp):
        yield camera.decode(item) if isinstance(item, ImagePair) else item


def recorded_readings(bag: Path, settings: Settings) -> Iterator[Reading]:
    """All of them, since the arm may come into view late, and a sense may fail at any time."""
    with Recording(bag, settings) as recording:
        yield from recording.readings()
