"""What each sense has reported, and up to when."""

from bisect import bisect_right, insort
from collections import deque
from dataclasses import dataclass, field, replace
from operator import attrgetter

from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.summary import Touch, clock

# How long scenes are kept for a sound or robot event that is reported after the fact.
LOOK_BACK = 60.0
# Nodes that each stamp an unstamped mark on arrival disagree by up to this much.
STAMP_SLACK = 0.1
MOST_GAPS = 5  # A flapping sensor must not bury the other limits.
TOUCH_PERIOD = 0.1
TOUCH_HISTORY = 72_000  # Two hours.
TOUCH_POINTS = 1000  # As many as a chart can show.
by_stamp = attrgetter("stamp")


@dataclass
class Coverage:
    """The spans of time in which a sense was reporting."""

    longest_silence: float
    spans: list[list[float]] = field(default_factory=list)

    @property
    def latest(self) -> float:
        return self.spans[-1][1] if self.spans else float("-inf")

    def add(self, stamp: float) -> None:
        if stamp > self.latest + self.longest_silence:
            self.spans.append([stamp, stamp])
        self.spans[-1][1] = max(self.latest, stamp)

    def gaps(self, start: float, end: float) -> list[tuple[float, float]]:
        spans = [(first, last) for first, last in self.spans if last >= start and first <= end]
        froms = [start, *(last for _, last in spans)]
        tos = [*(first for first, _ in spans), end]
        return [
            (since, until)
            for since, until in zip(froms, tos, strict=True)
            if until - since > (self.longest_silence if spans else 0)
        ]

    def limits(self, sense: str, start: float, end: float, zero: float) -> list[str]:
        """The gaps between two stamps, as times since the stamp `zero`."""
        gaps = self.gaps(start, end)
        if gaps == [(zero, end)] or (gaps and not self.spans):
            return [f"No {sense} was recorded."]
        limits = [
            f"The {sense} was silent from {clock(since - zero)} to {clock(until - zero)}."
            for since, until in gaps[:MOST_GAPS]
        ]
        more = len(gaps) - MOST_GAPS
        return [*limits, f"The {sense} was silent {more} more times."] if more > 0 else limits


class RecentScenes:
    """The last minute's scene graphs."""

    def __init__(self, stale_after: float) -> None:
        self._stale_after = stale_after
        self._observed: list[SceneGraph] = []
        self._inspected: list[SceneGraph] = []

    def add(self, scene: SceneGraph) -> None:
        scenes = self._inspected if scene.inspected else self._observed
        insort(scenes, scene, key=by_stamp)
        del scenes[: bisect_right(scenes, scene.stamp - LOOK_BACK, key=by_stamp)]

    def has_scene(self, stamp: float) -> bool:
        return bool(self._before(stamp + STAMP_SLACK))

    def inspection(self, stamp: float) -> SceneGraph | None:
        """The inspection that answers a mark at `stamp`."""
        answers = [scene for scene in self._inspected if scene.stamp >= stamp - STAMP_SLACK]
        return min(answers, key=lambda scene: abs(scene.stamp - stamp), default=None)

    def at(self, stamp: float) -> SceneGraph | None:
        """What was being seen at `stamp`, with the latest picture; None if nothing was."""
        if not (scenes := self._before(stamp)):
            return None
        latest = scenes[-1]
        pictured = next((scene for scene in reversed(scenes) if scene.picture), latest)
        # A box points into the picture, so the two must be of one instant.
        boxes = {thing.name: thing.box for thing in pictured.objects}
        objects = tuple(replace(thing, box=boxes.get(thing.name, ())) for thing in latest.objects)
        return replace(latest, objects=objects, picture=pictured.picture)

    def _before(self, stamp: float) -> list[SceneGraph]:
        first = bisect_right(self._observed, stamp - self._stale_after, key=by_stamp)
        return self._observed[first : bisect_right(self._observed, stamp, key=by_stamp)]


class TouchCurve:
    """Opening and force, thinned in a way that keeps the peaks of force."""

    def __init__(self) -> None:
        self._points: deque[Touch] = deque(maxlen=TOUCH_HISTORY)

    def add(self, point: Touch) -> None:
        if self._points and point.time < self._points[-1].time:
            return
        if self._points and point.time // TOUCH_PERIOD == self._points[-1].time // TOUCH_PERIOD:
            point = max(point, self._points.pop(), key=_force)
        self._points.append(point)

    def between(self, start: float, end: float) -> tuple[Touch, ...]:
        points = [point for point in self._points if start <= point.time <= end]
        stride = len(points) // TOUCH_POINTS + 1
        peaks = (max(points[i : i + stride], key=_force) for i in range(0, len(points), stride))
        return tuple(replace(peak, time=round(peak.time - start, 3)) for peak in peaks)


def _force(point: Touch) -> float:
    return point.force or 0.0
