"""Bags as other programs write them: each driver's topics, in each storage."""

import sqlite3
import struct
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from backports import zstd
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from reflect_ros.messages.drivers import driver_messages, typestore
from reflect_ros.model.geometry import to_pose
from reflect_ros.model.kinematics import ARM_JOINTS
from reflect_ros.model.sensors import AudioChunk, Intrinsics, JointSample, RgbdFrame, SafetySample

START = 1_700_000_000.0
KNUCKLE = "robotiq_85_left_knuckle_joint"
OPTICAL = "camera_optical_frame"
CAMERAS = {  # Colour, depth, camera info, and the colour's encoding.
    "realsense": (
        "/camera/camera/color/image_raw",
        "/camera/camera/aligned_depth_to_color/image_raw",
        "/camera/camera/color/camera_info",
        "rgb8",
    ),
    "old realsense": (
        "/camera/color/image_raw",
        "/camera/aligned_depth_to_color/image_raw",
        "/camera/color/camera_info",
        "rgb8",
    ),
    "zed": (
        "/zed/zed_node/rgb/color/rect/image",
        "/zed/zed_node/depth/depth_registered",
        "/zed/zed_node/rgb/color/rect/camera_info",
        "bgra8",
    ),
    "old zed": (
        "/zed/zed_node/rgb/image_rect_color",
        "/zed/zed_node/depth/depth_registered",
        "/zed/zed_node/rgb/camera_info",
        "bgra8",
    ),
    "orbbec": (
        "/camera/color/image_raw",
        "/camera/depth/image_raw",
        "/camera/color/camera_info",
        "rgb8",
    ),
    "kinect": ("/rgb/image_raw", "/depth_to_rgb/image_raw", "/rgb/camera_info", "bgra8"),
}
DRIVER_TYPES = {
    "ros-drivers": {
        "audio_common_msgs/msg/AudioData": "uint8[] data",
        "audio_common_msgs/msg/AudioInfo": "uint8 channels\nuint32 sample_rate\n"
        "string sample_format\nuint32 bitrate\nstring coding_format",
    },
    "mgonzs13": {
        "audio_common_msgs/msg/AudioData": "float32[] float32_data\nint32[] int32_data\n"
        "int16[] int16_data\nint8[] int8_data\nuint8[] uint8_data",
        "audio_common_msgs/msg/AudioInfo": "int32 format\nint32 channels\nint32 rate\nint32 chunk",
        "audio_common_msgs/msg/Audio": "AudioData audio_data\nAudioInfo info",
        "audio_common_msgs/msg/AudioStamped": "std_msgs/Header header\nAudio audio",
    },
}


@dataclass(frozen=True)
class Form:
    storage: str = "mcap"
    compression: str = "none"  # Or file, message, storage.
    parts: int = 1
    humble: bool = False
    camera: str = "realsense"
    compressed: bool = False
    metres: bool = False
    prefix: str = ""
    microphone: str = "ros-drivers"
    clock_offset: float = 0.0  # Of the header stamps from the recorder's clock.


@cache
def types(microphone="ros-drivers"):
    store = get_typestore(Stores.ROS2_HUMBLE)
    store.register({k: v for k, v in typestore().fielddefs.items() if k.startswith("reflect")})
    known = {**DRIVER_TYPES[microphone], "ur_dashboard_msgs/msg/SafetyMode": "uint8 mode"}
    for name, text in known.items():
        store.register(get_types_from_msg(text, name))
    return store


def write_bag(path, readings, form=Form(), alter=lambda messages: messages):
    """`alter` may change the list of (receipt, topic, message or (type, bytes))."""
    messages = sorted(alter(list(_Drivers(form).messages(readings))), key=lambda entry: entry[0])
    size = -(-len(messages) // form.parts)
    path.mkdir(parents=True)
    for part in range(form.parts):
        scratch = path / "part"
        _write(scratch, messages[part * size : (part + 1) * size], form)
        (file,) = (file for file in scratch.iterdir() if file.stem != "metadata")
        if form.humble:
            with closing(sqlite3.connect(file)) as database:
                database.executescript(
                    "DROP TABLE message_definitions; UPDATE schema SET schema_version = 3"
                )
        target = file.rename(path / f"{path.name}_{part}{file.suffix}")
        if form.compression == "file":
            target.with_name(f"{target.name}.zstd").write_bytes(zstd.compress(target.read_bytes()))
            target.unlink()
        (scratch / "metadata.yaml").unlink()
        scratch.rmdir()
    names = sorted(file.name for file in path.iterdir())
    metadata = f"rosbag2_bagfile_information:\n  relative_file_paths: {names}\n"
    (path / "metadata.yaml").write_text(metadata)
    return path


def cut_off(bag, fraction):
    """A power failure: no metadata, and only so much of the last file."""
    (bag / "metadata.yaml").unlink()
    last = max(bag.iterdir(), key=lambda file: (len(file.name), file.name))
    with last.open("r+b") as file:
        file.truncate(int(last.stat().st_size * fraction))
    return bag


def toy_readings(seconds=6.0, size=(64, 48), start=START):
    """Noise for images, at 5 Hz; a moving arm; a tone."""
    rng, (width, height) = np.random.default_rng(0), size
    pose = np.diag([1.0, -1.0, -1.0, 1.0])
    pose[:3, 3] = 0.3, 0.1, 1.0
    for tick in range(round(seconds * 20) + 1):
        stamp = start + tick / 20
        angles = {joint: 0.1 * index + tick / 100 for index, joint in enumerate(ARM_JOINTS)}
        yield JointSample(stamp, {**angles, KNUCKLE: 0.0})
        if tick % 4 == 0:
            color = rng.integers(0, 255, (height, width, 3), np.uint8)
            depth = (rng.integers(500, 1500, (height, width)) / 1000).astype(np.float32)
            depth[0, :3] = 0
            yield RgbdFrame(stamp, color, depth, Intrinsics(60, 60, width / 2, height / 2), pose)
            yield AudioChunk(stamp, np.full((1600, 1), 0.25, np.float32), 8000)


def halved(frame):
    lens = frame.intrinsics
    return replace(
        frame,
        color=cv2.resize(frame.color, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        depth=frame.depth[::2, ::2].copy(),
        intrinsics=Intrinsics(lens.fx / 2, lens.fy / 2, lens.cx / 2, lens.cy / 2),
    )


def _write(path, messages, form):
    store, connections = types(form.microphone), {}
    plugin = StoragePlugin.MCAP if form.storage == "mcap" else StoragePlugin.SQLITE3
    writer = Writer(path, version=8, storage_plugin=plugin)
    if form.compression in ("message", "storage"):
        writer.set_compression(CompressionMode[form.compression.upper()], CompressionFormat.ZSTD)
    with writer:
        for receipt, topic, message in messages:
            is_raw = isinstance(message, tuple)
            name = message[0] if is_raw else message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, name, typestore=store)
            data = message[1] if is_raw else store.serialize_cdr(message, name)
            writer.write(connections[topic], round(receipt * 1e9), data)


class _Drivers:
    def __init__(self, form):
        self.form, self.said = form, set()

    def make(self, name, *fields):
        return types(self.form.microphone).types[name.replace("/", "/msg/")](*fields)

    def header(self, stamp, frame=""):
        whole, part = divmod(round((stamp + self.form.clock_offset) * 1e6), 10**6)
        time = self.make("builtin_interfaces/Time", whole, part * 1000)
        return self.make("std_msgs/Header", time, frame)

    def first(self, what):
        return what not in self.said and not self.said.add(what)

    def messages(self, readings):
        kinds = {RgbdFrame: self.camera, JointSample: self.joints, AudioChunk: self.audio}
        for reading in readings:
            if isinstance(reading, SafetySample):
                mode = self.make("ur_dashboard_msgs/SafetyMode", reading.mode)
                found = [("/io_and_status_controller/safety_mode", mode)]
            else:
                found = kinds.get(type(reading), driver_messages)(reading)
            yield from ((reading.stamp, topic, message) for topic, message in found)

    def joints(self, sample):
        """In alphabetical order, with the gripper in a message of its own."""
        for group in (sorted(ARM_JOINTS), [KNUCKLE]):
            if names := [name for name in group if name in sample.positions]:
                positions, none = np.array([sample.positions[name] for name in names]), np.empty(0)
                names = [self.form.prefix + name for name in names]
                fields = (self.header(sample.stamp), names, positions, none, none)
                yield "/joint_states", self.make("sensor_msgs/JointState", *fields)

    def audio(self, chunk):
        samples = (chunk.samples.ravel() * 32768).astype("<i2")
        if self.form.microphone == "ros-drivers":
            yield "/audio/audio", self.make("audio_common_msgs/AudioData", samples.view(np.uint8))
            if round(chunk.stamp, 2) % 5 == 0 and not self.first("audio info"):
                info = self.make("audio_common_msgs/AudioInfo", 1, chunk.rate, "S16LE", 0, "wave")
                yield "/audio/audio_info", info
            return
        arrays = [np.empty(0, kind) for kind in ("f4", "i4", "i2", "i1", "u1")]
        data = self.make("audio_common_msgs/AudioData", *arrays[:2], samples, *arrays[3:])
        info = self.make("audio_common_msgs/AudioInfo", 8, 1, chunk.rate, len(samples))
        audio = self.make("audio_common_msgs/Audio", data, info)
        yield "/audio", self.make("audio_common_msgs/AudioStamped", self.header(chunk.stamp), audio)

    def camera(self, frame):
        color_topic, depth_topic, info_topic, encoding = CAMERAS[self.form.camera]
        header, lens = self.header(frame.stamp, OPTICAL), frame.intrinsics
        if frame.pose is not None and self.first("pose"):
            yield "/tf_static", self.transform(frame)
        matrix = np.array([lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1], float)
        region = self.make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
        fields = (*frame.depth.shape, "", np.zeros(5), matrix, np.zeros(9), np.zeros(12), 0, 0)
        yield info_topic, self.make("sensor_msgs/CameraInfo", header, *fields, region)
        millimetres = np.rint(frame.depth * 1000).astype(np.uint16)
        metres = np.where(frame.depth > 0, frame.depth, np.nan).astype(np.float32)
        depth, unit = (metres, "32FC1") if self.form.metres else (millimetres, "16UC1")
        if not self.form.compressed:
            bgra = cv2.cvtColor(frame.color, cv2.COLOR_RGB2BGRA)
            yield (
                color_topic,
                self.image(header, encoding, bgra if "a" in encoding else frame.color),
            )
            yield depth_topic, self.image(header, unit, depth)
            return
        jpeg = cv2.imencode(".jpg", frame.color[..., ::-1])[1]
        scale, offset = 100 * 101, 1 - 100 * 101 / 10
        pixels = np.nan_to_num(np.rint(scale / metres + offset)) if self.form.metres else depth
        png = cv2.imencode(".png", pixels.astype(np.uint16))[1].tobytes()
        data = np.frombuffer(struct.pack("=iff", 0, scale, offset) + png, np.uint8)
        for topic, *fields in (
            (f"{color_topic}/compressed", f"{encoding}; jpeg compressed bgr8", jpeg.ravel()),
            (f"{depth_topic}/compressedDepth", f"{unit}; compressedDepth", data),
        ):
            yield topic, self.make("sensor_msgs/CompressedImage", header, *fields)

    def image(self, header, encoding, pixels):
        data = np.ascontiguousarray(pixels).ravel().view(np.uint8)
        fields = (*pixels.shape[:2], encoding, 0, pixels[0].nbytes, data)
        return self.make("sensor_msgs/Image", header, *fields)

    def transform(self, frame):
        pose = to_pose(frame.pose)
        shift = self.make("geometry_msgs/Vector3", *pose[:3])
        turn = self.make("geometry_msgs/Quaternion", *pose[3:])
        header = self.header(frame.stamp, f"{self.form.prefix}base")
        transform = self.make("geometry_msgs/Transform", shift, turn)
        edge = self.make("geometry_msgs/TransformStamped", header, OPTICAL, transform)
        return self.make("tf2_msgs/TFMessage", [edge])
