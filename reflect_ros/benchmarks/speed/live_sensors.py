"""Plays the film as a cell's drivers would, by the wall clock, from a process of its own."""

import os
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import NamedTuple

from reflect_ros.benchmarks.speed import sim_recording as film
from reflect_ros.launching.graph import environment
from reflect_ros.messages import drivers
from reflect_ros.messages.values import installed_class
from reflect_ros.model.sensors import AudioChunk, JointSample, WrenchSample
from reflect_ros.model.task import TaskEvent
from reflect_ros.nodes.support.guest import Guest
from reflect_ros.nodes.support.inputs import Offer

ROBOT_RATE, FILMED_ROBOT_RATE = 500, 50
QUEUE = 10
# A serialised message has four bytes of encapsulation, and then its header's stamp.
STAMP, STAMP_AT = struct.Struct("<iI"), 4


class Clip(Enum):
    """A still one repeats until another is asked for. TASK runs on into AFTER."""

    ELSEWHERE = auto()
    HOME = auto()
    TASK = auto()
    AFTER = auto()


class _Message(NamedTuple):
    due: float
    stamp: float
    topic: str
    data: bytes

    def shifted(self, by: float) -> bytes:
        stamp = STAMP.pack(*divmod(round((self.stamp + by) * 1e9), 10**9))
        return b"".join(
            (self.data[:STAMP_AT], stamp, memoryview(self.data)[STAMP_AT + len(stamp) :])
        )


class Sensors:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self.marks: list[TaskEvent] = pipe.recv()

    def play(self, clip: Clip) -> float:
        """Returns when the clip begins, with that time."""
        self._pipe.send(clip)
        return self._pipe.recv()


@contextmanager
def playing(seed: int, height: int, reliable: bool) -> Iterator[Sensors]:
    ours, theirs = get_context("spawn").Pipe()
    process = get_context("spawn").Process(target=_play, args=(theirs, seed, height, reliable))
    process.start()
    theirs.close()
    try:
        yield Sensors(ours)
    finally:
        ours.close()
        process.join()


def _play(pipe: Connection, seed: int, height: int, reliable: bool) -> None:
    messages, marks = _load(seed, height)
    spans = {
        Clip.ELSEWHERE: (0, film.CLIP),
        Clip.HOME: (film.CLIP, 2 * film.CLIP),
        Clip.TASK: (film.CLIP, end := marks[-1].stamp // film.CLIP * film.CLIP),
        Clip.AFTER: (end - film.CLIP, end),
    }
    clips = {
        clip: [message for message in messages if first < message.due - 1e-6 <= last]
        for clip, (first, last) in spans.items()
    }
    os.environ.update(environment())  # A driver needs config/fastdds.xml too.
    with Guest("drivers") as guest, suppress(EOFError, ConnectionError):
        publishers = {
            topic: guest.node.create_publisher(
                installed_class(name), topic, Offer(name, reliable, latched=False).qos(QUEUE)
            )
            for topic, name in drivers.TOPIC_TYPES.items()
            if topic != drivers.TASK
        }
        pipe.send(marks)
        clip, began = Clip.HOME, time.time()
        while True:
            if pipe.poll():
                clip = pipe.recv()
                pipe.send(began)
            first, last = spans[clip]
            for message in clips[clip]:
                if (early := began + message.due - first - time.time()) > 0:
                    time.sleep(early)
                publishers[message.topic].publish(message.shifted(began - first))
            clip, began = Clip.AFTER if clip is Clip.TASK else clip, began + last - first


def _load(seed: int, height: int) -> tuple[list[_Message], list[TaskEvent]]:
    """Each of the robot's samples is repeated, to make up a real arm's rate."""
    messages, marks = [], []
    for item in film.watch(seed, height):
        if isinstance(item, TaskEvent):
            marks.append(item)
            continue
        is_fast = isinstance(item, JointSample | WrenchSample)
        repeats = range(ROBOT_RATE // FILMED_ROBOT_RATE if is_fast else 1)
        stamps = [item.stamp - repeat / ROBOT_RATE for repeat in repeats]
        lasts = len(item.samples) / item.rate if isinstance(item, AudioChunk) else 0
        for outgoing in drivers.driver_messages(item):
            data = bytes(outgoing.serialize())
            messages += [_Message(stamp + lasts, stamp, outgoing.topic, data) for stamp in stamps]
    return sorted(messages, key=lambda message: message.due), marks
