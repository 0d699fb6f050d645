"""The scene_graph node's queue, which orders images and task marks by their stamps."""

import time
from collections import deque
from itertools import pairwise
from threading import Condition

from reflect_ros.messages.pairing import ImagePair
from reflect_ros.model.robot import RobotReport
from reflect_ros.model.task import TaskEvent

# Images queue during a detection pass. Those older than this many seconds are dropped.
LONGEST_WAIT = 0.5
# Bounds the queue even if the stamps do not advance.
IMAGE_BACKLOG = 30
ROBOT_HISTORY = 500


class Inbox:
    def __init__(self, in_flight: float) -> None:
        """A mark waits `in_flight` seconds for the images that were on their way when it came."""
        self._in_flight = in_flight
        self._pairs: deque[ImagePair] = deque(maxlen=IMAGE_BACKLOG)
        self._marks: deque[tuple[float, TaskEvent]] = deque()
        self._robot: deque[RobotReport] = deque(maxlen=ROBOT_HISTORY)
        self._arrival = Condition()

    def add_pair(self, pair: ImagePair) -> int:
        """Returns how many older pairs were dropped."""
        with self._arrival:
            waiting = [*self._pairs, pair]
            kept = [
                older
                for older, newer in pairwise(waiting)
                if pair.stamp - older.stamp <= LONGEST_WAIT
                # A step is judged on the last image before its end, however late.
                or any(older.stamp <= mark.stamp < newer.stamp for _, mark in self._marks)
            ]
            self._pairs = deque([*kept, pair], maxlen=IMAGE_BACKLOG)
            self._arrival.notify()
            return len(waiting) - len(self._pairs)

    def add_mark(self, event: TaskEvent) -> None:
        with self._arrival:
            self._marks.append((time.monotonic() + self._in_flight, event))
            self._arrival.notify()

    def add_robot(self, report: RobotReport) -> None:
        with self._arrival:
            self._robot.append(report)

    def robot_at(self, stamp: float) -> RobotReport | None:
        """The last report up to `stamp`."""
        with self._arrival:
            return next((r for r in reversed(self._robot) if r.stamp <= stamp + 1e-6), None)

    def take(self) -> ImagePair | TaskEvent:
        with self._arrival:
            while True:
                due, mark = self._marks[0] if self._marks else (None, None)
                if self._pairs and (mark is None or self._pairs[0].stamp <= mark.stamp):
                    return self._pairs.popleft()
                if due is not None and (self._pairs or time.monotonic() >= due):
                    return self._marks.popleft()[1]
                self._arrival.wait(None if due is None else due - time.monotonic())
