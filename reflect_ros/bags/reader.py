"""A rosbag2 as readings and task marks, in the order in which they happened."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from heapq import merge
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, Self

from reflect_ros.bags.clocks import (
    LATEST_RECEIPT,
    MISDATED,
    Undecoded,
    happened,
    in_order,
    marks_since,
)
from reflect_ros.bags.contents import Contents
from reflect_ros.bags.steps.activity import Activity, Span, read_activity
from reflect_ros.bags.steps.marks import StepMarker
from reflect_ros.messages.audio import AudioStream
from reflect_ros.messages.camera import CameraStream
from reflect_ros.messages.drivers import typestore
from reflect_ros.messages.pairing import ImagePair, Pairing
from reflect_ros.messages.robot_samples import read_robot_sample
from reflect_ros.messages.topics import AUDIO_ROLES, CAMERA_ROLES, Role
from reflect_ros.messages.values import from_message, seconds, to_time
from reflect_ros.model.errors import DamagedDataError, InputError
from reflect_ros.model.sensors import Reading, RgbdFrame, RobotSample
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import clock
from reflect_ros.model.task import TaskEvent
from reflect_ros.recording.task_file import TASK_FILE, TaskFile, read_task_file
from reflect_ros.robot.sensing import RobotMonitor
from reflect_ros.summary.history import by_stamp

INFERRED = (
    "Step times were inferred from the robot's motion. "
    f"To correct them, edit the {TASK_FILE} that `reflect explain` stores, and pass it as --task."
)

Message = tuple[str, float, Any]
"""Topic, time and content."""


class Recording:
    def __init__(self, source: Path | Contents, settings: Settings) -> None:
        contents = Contents(source, settings.topics) if isinstance(source, Path) else source
        self.path, self.storage = contents.path, contents.storage
        self._roles, self._topics = contents.roles, contents.topics
        self._settings = settings
        self._damaged: dict[str, set[float]] = {}
        self._lags: dict[str, float] = {}
        self._unpaired = self._unheard = ""
        static = self._topics(Role.STATIC_TRANSFORMS)
        described = [stamp for topic, stamp, _ in self._standing if topic not in static]
        is_misdated = min(described, default=0.0) > self.storage.start + MISDATED
        self.start = min(described) if is_misdated else self.storage.start
        span = Span(self.start, self.storage.end)
        self._marker = StepMarker(span, self.storage.is_cut, self._activity, settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.storage.close()

    @property
    def limits(self) -> tuple[str, ...]:
        """What was inferred, and what could not be read so far."""
        storage = self.storage
        limits = [INFERRED] if self._marker.is_inferred else []
        if storage.is_cut:
            limits += [f"The recording was cut off at {clock(storage.end - self.start)}."]
        if (since := storage.damaged_since) is not None:
            limits += [f"A damaged part of the bag, at {clock(since - self.start)}, was skipped."]
        limits += (
            f"Damaged messages on {topic} were skipped: {len(stamps)}."
            for topic, stamps in self._damaged.items()
        )
        limits += (
            f"{topic} is stamped {abs(lag):.0f} s from its receipt. "
            "If that is a clock's error, what was seen and felt is out of step."
            for topic, lag in self._lags.items()
            if abs(lag) > LATEST_RECEIPT
        )
        return tuple(filter(None, (*limits, self._unpaired, self._unheard)))

    def timeline(self, task_file: TaskFile | None) -> Iterator[Reading | TaskEvent]:
        """The readings up to the last task's end, with the marks among them.

        Raises InputError at once for a bag with no task or no usable frame.
        """
        recorded = self._recorded_marks()
        if not (task_file or recorded) and (self.path / TASK_FILE).is_file():
            task_file = read_task_file(self.path / TASK_FILE)
        try:
            marks = self._marker.marks(recorded, task_file)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from error
        next(reading for reading in self.readings() if isinstance(reading, RgbdFrame))
        readings = takewhile(lambda reading: reading.stamp <= marks[-1].stamp, self.readings())
        return merge(readings, marks, key=by_stamp)

    def readings(self) -> Iterator[Reading]:
        camera = self._camera()
        images = " and ".join((*self._topics(Role.COLOR), *self._topics(Role.DEPTH)))
        last_frame = None
        for item in in_order(self._undecoded(camera)):
            if not isinstance(item, ImagePair):
                if last_frame is not None:
                    self._note_unpaired(images, camera.pairing, item.stamp - last_frame)
                yield item
                continue
            frame = None
            with self._reading(images, item.stamp):
                frame = camera.decode(item)
            if frame:
                last_frame = frame.stamp
                yield frame
        if last_frame is None:
            reason = "are damaged" if self._damaged else _offset(camera.pairing)
            raise InputError(f"{self.path}: no usable frame: {images} {reason}")

    def _recorded_marks(self) -> list[TaskEvent]:
        received = []
        for topic, time, message in self._received(self._topics(Role.TASK)):
            with self._reading(topic, time):
                (event := from_message(message, TaskEvent)).check_size()
                received.append((time, event))
        return marks_since(self.start, received)

    def _note_unpaired(self, images: str, pairing: Pairing, blind_for: float) -> None:
        is_apart = abs(pairing.offset) > pairing.tolerance and pairing.unpaired
        if is_apart and blind_for > self._settings.summary.stale_after:
            self._unpaired = f"Some images were not used: {images} {_offset(pairing)}."

    def _activity(self) -> Activity:
        monitor = RobotMonitor(self._settings)
        samples = self._samples(self._messages(self._topics(Role.JOINTS, Role.SAFETY_MODE)))
        return read_activity(filter(None, map(monitor.observe, samples)))

    def _samples(self, messages: Iterable[Message]) -> Iterator[RobotSample]:
        for topic, stamp, message in messages:
            yield read_robot_sample(self._roles[topic], message, stamp)

    def _camera(self) -> CameraStream:
        """A stream that knows from the start what a bag may say only once, and late."""
        camera = CameraStream(self._settings, lambda role: "".join(self._topics(role)))
        for topic, stamp, message in self._standing:
            if self._roles[topic] in CAMERA_ROLES:
                with self._reading(topic, stamp):
                    camera.add(self._roles[topic], message, stamp)
        return camera

    @cached_property
    def _standing(self) -> list[Message]:
        """The static transforms, and the first description of each stream."""
        known = list(self._messages(self._topics(Role.STATIC_TRANSFORMS)))
        for topic in self._topics(Role.COLOR_INFO, Role.DEPTH_INFO, Role.AUDIO_INFO):
            known += islice(self._messages([topic]), 1)
        return known

    def _undecoded(self, camera: CameraStream) -> Iterator[Undecoded]:
        audio = AudioStream()
        descriptions = (known for known in self._standing if self._roles[known[0]] in AUDIO_ROLES)
        streams = self._messages(self._topics(*set(Role) - {Role.TASK}))
        for topic, stamp, message in chain(descriptions, streams):
            role = self._roles[topic]
            items: Iterable[Undecoded] = ()
            with self._reading(topic, stamp):
                if role in CAMERA_ROLES:
                    items = camera.add(role, message, stamp)
                elif role in AUDIO_ROLES:
                    items = audio.add(role, message, stamp)
                else:
                    items = [read_robot_sample(role, message, stamp)]
            if role is Role.JOINTS:
                camera.note_joints(message.name)
            yield from items

    def _messages(self, topics: list[str]) -> Iterator[Message]:
        for topic, received, message in self._received(topics):
            for edge in getattr(message, "transforms", ()):
                if happened(_own_stamp(edge), received) == received:
                    edge.header.stamp = to_time(received, typestore().types.__getitem__)
            stamp = happened(_own_stamp(message), received)
            if self._roles[topic] in (Role.COLOR, Role.JOINTS):
                self._lags[topic] = received - stamp
            yield topic, stamp, message

    def _received(self, topics: list[str]) -> Iterator[Message]:
        for topic, received, data in self.storage.messages(topics):
            message = None
            with self._reading(topic, received):
                message = self.storage.deserialize(topic, data)
            if message is not None:
                yield topic, received, message

    @contextmanager
    def _reading(self, topic: str, stamp: float) -> Iterator[None]:
        """A damaged message is counted and skipped; a camera that cannot be used ends the run."""
        try:
            yield
        except InputError as error:
            if self._roles.get(topic) not in AUDIO_ROLES:
                raise InputError(f"{self.path}: {topic}: {error}") from error
            self._unheard = f"The audio was not used: {error}."
        except (DamagedDataError, AttributeError) as error:
            if isinstance(error, AttributeError) and not _is_of_another_package(error.obj):
                raise
            self._damaged.setdefault(topic, set()).add(stamp)


def _is_of_another_package(message: Any) -> bool:
    """Topics are found by their type's last name, so such a message may lack the usual fields."""
    return hasattr(message, "__msgtype__") and message.__msgtype__ not in typestore().types


def _own_stamp(message: Any) -> float:
    stamp = getattr(getattr(message, "header", None), "stamp", None)
    return seconds(stamp) if stamp else 0.0


def _offset(pairing: Pairing) -> str:
    return (
        f"are stamped {abs(pairing.offset):.3f} s apart, "
        f"and camera.pairing_tolerance is {pairing.tolerance} s"
    )
