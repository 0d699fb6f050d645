"""Readings as the messages that the real drivers send, for a bag or a publisher."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from reflect_ros.messages.values import to_message, to_time
from reflect_ros.model.files.share import share_path
from reflect_ros.model.geometry import to_pose
from reflect_ros.model.sensors import (
    AudioChunk,
    JointSample,
    Reading,
    RgbdFrame,
    SafetySample,
    WrenchSample,
)
from reflect_ros.model.task import TaskEvent

OPTICAL_FRAME = "camera_color_optical_frame"
COLOR = "/camera/camera/color/image_raw"
COLOR_INFO = "/camera/camera/color/camera_info"
DEPTH = "/camera/camera/aligned_depth_to_color/image_raw"
CAMERA_POSE = "/camera/camera_pose"
JOINTS = "/joint_states"
WRENCH = "/force_torque_sensor_broadcaster/wrench"
SAFETY_MODE = "/io_and_status_controller/safety_mode"
AUDIO = "/audio"
TASK = "/reflect/task"

TOPIC_TYPES = {
    COLOR: "sensor_msgs/msg/Image",
    COLOR_INFO: "sensor_msgs/msg/CameraInfo",
    DEPTH: "sensor_msgs/msg/Image",
    CAMERA_POSE: "geometry_msgs/msg/TransformStamped",
    JOINTS: "sensor_msgs/msg/JointState",
    WRENCH: "geometry_msgs/msg/WrenchStamped",
    SAFETY_MODE: "reflect_ros/msg/SafetyMode",
    AUDIO: "reflect_ros/msg/Audio",
    TASK: "reflect_ros/msg/TaskEvent",
}
RECORDED_TYPES = ("Audio", "SafetyMode", "Task", "TaskEvent")


class Outgoing(NamedTuple):
    topic: str
    message: Any

    def serialize(self) -> memoryview:
        return typestore().serialize_cdr(self.message, self.message.__msgtype__)


@cache
def typestore() -> Typestore:
    """The standard message types, and those of ours that belong in a recording."""
    store = get_typestore(Stores.ROS2_JAZZY)
    for name in RECORDED_TYPES:
        definition = share_path("msg", f"{name}.msg").read_text()
        store.register(get_types_from_msg(definition, f"reflect_ros/msg/{name}"))
    return store


def make(type_name: str, *fields: Any) -> Any:
    """A rosbags message from its fields, in order."""
    return typestore().types[type_name](*fields)


def driver_messages(reading: Reading | TaskEvent) -> Iterator[Outgoing]:
    stamp = reading.stamp
    match reading:
        case RgbdFrame():
            yield from _camera_messages(reading)
        case JointSample(positions=positions):
            values, unknown = np.array([*positions.values()], float), np.empty(0)
            yield _on(JOINTS, _header(stamp), [*positions], values, unknown, unknown)
        case WrenchSample(force=force, torque=torque):
            wrench = make("geometry_msgs/msg/Wrench", _vector(force), _vector(torque))
            yield _on(WRENCH, _header(stamp, "tool0_controller"), wrench)
        case SafetySample(mode=mode):
            yield _on(SAFETY_MODE, _header(stamp), mode)
        case AudioChunk(samples=samples, rate=rate):
            interleaved = samples.astype(np.float32, copy=False).ravel()
            yield _on(AUDIO, _header(stamp), rate, samples.shape[1], interleaved)
        case TaskEvent():
            yield Outgoing(TASK, to_message(reading, typestore().types.__getitem__))


def _camera_messages(frame: RgbdFrame) -> Iterator[Outgoing]:
    if frame.pose is not None:
        pose = to_pose(frame.pose)
        rotation = make("geometry_msgs/msg/Quaternion", *pose[3:])
        transform = make("geometry_msgs/msg/Transform", _vector(pose[:3]), rotation)
        mount = _header(frame.stamp, "tool0" if frame.on_wrist else "base")
        yield _on(CAMERA_POSE, mount, OPTICAL_FRAME, transform)
    header, lens = _header(frame.stamp, OPTICAL_FRAME), frame.intrinsics
    matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]], float)
    yield _on(
        COLOR_INFO,
        *(header, *frame.depth.shape, "plumb_bob", np.zeros(5)),
        *(matrix.ravel(), np.eye(3).ravel(), (matrix @ np.eye(3, 4)).ravel()),
        *(0, 0, make("sensor_msgs/msg/RegionOfInterest", 0, 0, 0, 0, False)),
    )
    millimetres = np.rint(np.where(frame.depth < 65.5, frame.depth, 0) * 1000).astype("<u2")
    yield _image(DEPTH, header, "16UC1", millimetres)
    yield _image(COLOR, header, "rgb8", frame.color)


def _image(topic: str, header: Any, encoding: str, pixels: NDArray[Any]) -> Outgoing:
    data = pixels.ravel().view(np.uint8)
    return _on(topic, header, *pixels.shape[:2], encoding, 0, pixels[0].nbytes, data)


def _on(topic: str, *fields: Any) -> Outgoing:
    return Outgoing(topic, make(TOPIC_TYPES[topic], *fields))


def _header(stamp: float, frame: str = "") -> Any:
    return make("std_msgs/msg/Header", to_time(stamp, typestore().types.__getitem__), frame)


def _vector(values: tuple[float, ...]) -> Any:
    return make("geometry_msgs/msg/Vector3", *values)
