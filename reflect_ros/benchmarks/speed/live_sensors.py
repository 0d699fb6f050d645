"""Plays the simulated recording as live drivers would, from a process of its own."""

import os
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import NamedTuple

from reflect_ros.benchmarks.speed import sim_recording
from reflect_ros.launching.graph import environment
from reflect_ros.messages import drivers
from reflect_ros.messages.values import installed_class
from reflect_ros.model.sensors import AudioChunk, JointSample, WrenchSample
from reflect_ros.model.task import TaskEvent
from reflect_ros.nodes.support import BackgroundNode
from reflect_ros.nodes.support.sensors import TopicOffer

ROBOT_RATE, RECORDED_ROBOT_RATE = 500, 50
QUEUE = 10
# A serialised message has four bytes of encapsulation, and then its header's stamp.
STAMP, STAMP_AT = struct.Struct("<iI"), 4


class Passage(Enum):
    """A part of the recording. Each repeats until another is asked for, but TASK leads to AFTER."""

    ELSEWHERE = auto()
    HOME = auto()
    TASK = auto()
    AFTER = auto()


class _TimedMessage(NamedTuple):
    due: float
    stamp: float
    topic: str
    data: bytes

    def shifted(self, by: float) -> bytes:
        stamp = STAMP.pack(*divmod(round((self.stamp + by) * 1e9), 10**9))
        return b"".join(
            (self.data[:STAMP_AT], stamp, memoryview(self.data)[STAMP_AT + len(stamp) :])
        )


class LiveSensors:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self.marks: list[TaskEvent] = pipe.recv()

    def play(self, passage: Passage) -> float:
        """Returns when the passage begins, with that time."""
        self._pipe.send(passage)
        return self._pipe.recv()


@contextmanager
def playing(seed: int, height: int, reliable: bool) -> Iterator[LiveSensors]:
    ours, theirs = get_context("spawn").Pipe()
    process = get_context("spawn").Process(target=_play, args=(theirs, seed, height, reliable))
    process.start()
    theirs.close()
    try:
        yield LiveSensors(ours)
    finally:
        ours.close()
        process.join()


def _play(pipe: Connection, seed: int, height: int, reliable: bool) -> None:
    messages, marks = _load(seed, height)
    spans = {
        Passage.ELSEWHERE: (0, sim_recording.PASSAGE),
        Passage.HOME: (sim_recording.PASSAGE, 2 * sim_recording.PASSAGE),
        Passage.TASK: (
            sim_recording.PASSAGE,
            end := marks[-1].stamp // sim_recording.PASSAGE * sim_recording.PASSAGE,
        ),
        Passage.AFTER: (end - sim_recording.PASSAGE, end),
    }
    passages = {
        passage: [message for message in messages if first < message.due - 1e-6 <= last]
        for passage, (first, last) in spans.items()
    }
    os.environ.update(environment())  # A driver needs config/fastdds.xml too.
    with BackgroundNode("drivers") as background, suppress(EOFError, ConnectionError):
        publishers = {
            topic: background.node.create_publisher(
                installed_class(name), topic, TopicOffer(name, reliable, latched=False).qos(QUEUE)
            )
            for topic, name in drivers.TOPIC_TYPES.items()
            if topic != drivers.TASK
        }
        pipe.send(marks)
        passage, began = Passage.HOME, time.time()
        while True:
            if pipe.poll():
                passage = pipe.recv()
                pipe.send(began)
            first, last = spans[passage]
            for message in passages[passage]:
                if (early := began + message.due - first - time.time()) > 0:
                    time.sleep(early)
                publishers[message.topic].publish(message.shifted(began - first))
            passage, began = (
                Passage.AFTER if passage is Passage.TASK else passage,
                began + last - first,
            )


def _load(seed: int, height: int) -> tuple[list[_TimedMessage], list[TaskEvent]]:
    """Each of the robot's samples is repeated, to make up a real arm's rate."""
    messages, marks = [], []
    for item in sim_recording.play(seed, height):
        if isinstance(item, TaskEvent):
            marks.append(item)
            continue
        is_fast = isinstance(item, JointSample | WrenchSample)
        repeats = range(ROBOT_RATE // RECORDED_ROBOT_RATE if is_fast else 1)
        stamps = [item.stamp - repeat / ROBOT_RATE for repeat in repeats]
        lasts = len(item.samples) / item.rate if isinstance(item, AudioChunk) else 0
        for outgoing in drivers.driver_messages(item):
            data = bytes(outgoing.serialize())
            messages += [
                _TimedMessage(stamp + lasts, stamp, outgoing.topic, data) for stamp in stamps
            ]
    return sorted(messages, key=lambda message: message.due), marks
