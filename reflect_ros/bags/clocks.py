"""When a bag's messages happened, from their own stamps and from the recorder's clock."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from math import inf

from reflect_ros.messages.pairing import ImagePair
from reflect_ros.model.sensors import AudioChunk, RobotSample
from reflect_ros.model.task import TaskEvent
from reflect_ros.summary.attempt import read_marks
from reflect_ros.summary.history import by_stamp
from reflect_ros.summary.mark_completion import MarkCompleter

# A bag is ordered by receipt, and a message may be received this long after its stamp.
LATEST_RECEIPT = 1.0
# A stamp this far from its receipt is on another clock, so the receipt stands in for it.
OTHER_CLOCK = 5.0
# Some programs write static transforms at time zero. No camera starts this long after its bag.
MISDATED = 86_400.0
# A publisher's history reaches a new recorder within this many seconds.
BURST = 1.0

Undecoded = ImagePair | AudioChunk | RobotSample


def happened(stamp: float, received: float) -> float:
    return stamp if stamp and abs(stamp - received) < OTHER_CLOCK else received


def in_order(items: Iterable[Undecoded]) -> Iterator[Undecoded]:
    waiting: list[tuple[float, bool, int, Undecoded]] = []
    for arrival, item in enumerate(items):
        # At equal stamps an image comes last, so that it meets the joints of its own instant.
        heappush(waiting, (item.stamp, isinstance(item, ImagePair), arrival, item))
        while waiting[0][0] < item.stamp - LATEST_RECEIPT:
            yield heappop(waiting)[-1]
    while waiting:
        yield heappop(waiting)[-1]


def marks_since(start: float, received: Sequence[tuple[float, TaskEvent]]) -> list[TaskEvent]:
    """The marks of the tasks that had not ended by `start`, from each with its time of receipt.

    The task topic is transient local, so a recorder is also handed the tasks before its own.
    """
    history = _history(received)
    live = (replace(e, stamp=happened(e.stamp, time)) for time, e in received[len(history) :])
    marks = list(map(MarkCompleter().completed, sorted((*history, *live), key=by_stamp)))
    running = (task for task in read_marks(marks) if task.end is None or task.end > start)
    since = min((task.start for task in running), default=inf)
    return [mark for mark in marks if mark.stamp >= since]


def _history(received: Sequence[tuple[float, TaskEvent]]) -> list[TaskEvent]:
    """The first marks, if they came all at once though they were made over a longer time."""
    burst = [event for time, event in received if time < received[0][0] + BURST]
    stamps = [event.stamp for event in burst]
    if not (stamps and min(stamps) > 0 and max(stamps) - min(stamps) > 2 * BURST):
        return []
    age = received[0][0] - max(stamps)
    # Of marks on another clock, all that is known is that they lie in the past.
    shift = 0.0 if -OTHER_CLOCK < age < MISDATED else age - OTHER_CLOCK
    return [replace(event, stamp=event.stamp + shift) for event in burst]
