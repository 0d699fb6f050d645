"""What the fingers and the arm did in a recording, without looking at a single image."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from reflect_ros.model.robot import RobotEventKind, RobotReport
from reflect_ros.robot.sensing import SETTLING, STILL

# Fingers that move this much of their stroke, in one direction, have opened or closed.
STROKE = 0.08
# An arm whose joints all stay within this many radians, for this many seconds, is at rest.
JOINT_NOISE, SHORTEST_REST = 0.01, 0.3
PATH_PERIOD = 0.1
STOPS = (RobotEventKind.PROTECTIVE_STOP, RobotEventKind.EMERGENCY_STOP)
CLOSE, OPEN = "c", "o"


class Span(NamedTuple):
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


class Stroke(NamedTuple):
    stamp: float
    """When the fingers had surely begun to close or to open."""
    direction: str
    end: float
    """When they first came to a stop."""
    opening: float
    """Where they did."""


@dataclass
class Activity:
    strokes: list[Stroke] = field(default_factory=list)
    rests: list[Span] = field(default_factory=list)
    path: list[tuple[float, ...]] = field(default_factory=list)
    """A stamp and the joints, every `PATH_PERIOD` or so."""
    stops: list[float] = field(default_factory=list)
    slips: list[float] = field(default_factory=list)
    has_arm: bool = False
    has_gripper: bool = False

    def directions(self, start: float, end: float) -> str:
        return "".join(stroke.direction for stroke in self.strokes if start < stroke.stamp <= end)


def read_activity(reports: Iterable[RobotReport]) -> Activity:
    activity, fingers = Activity(), _Fingers()
    resting: RobotReport | None = None
    latest = -inf
    for report in reports:
        activity.stops += [event.stamp for event in report.events if event.kind in STOPS]
        activity.slips += [e.stamp for e in report.events if e.kind is RobotEventKind.SLIP]
        if report.opening is not None:
            activity.has_gripper = True
            stamp, opening = report.stamp, report.opening
            if direction := fingers.turn(opening):
                activity.strokes.append(Stroke(stamp, direction, stamp, opening))
            elif activity.strokes:
                activity.strokes[-1] = _continued(activity.strokes[-1], stamp, opening)
        if report.joints:
            activity.has_arm = True
            if resting is None or _has_moved(resting, report):
                activity.rests += _rest(resting, latest)
                resting = report
            latest = report.stamp
            if not activity.path or latest >= activity.path[-1][0] + PATH_PERIOD:
                activity.path.append((latest, *report.joints))
    activity.rests += _rest(resting, latest)
    return activity


def _continued(stroke: Stroke, stamp: float, opening: float) -> Stroke:
    travel = opening - stroke.opening if stroke.direction == OPEN else stroke.opening - opening
    is_moving = travel > STILL and stamp - stroke.end < SETTLING
    return stroke._replace(end=stamp, opening=opening) if is_moving else stroke


class _Fingers:
    def __init__(self) -> None:
        self._direction = ""
        self._widest, self._narrowest = -inf, inf

    def turn(self, opening: float) -> str:
        """The direction of a stroke that has just begun, if one has."""
        self._widest, self._narrowest = max(self._widest, opening), min(self._narrowest, opening)
        travels = {CLOSE: self._widest - opening, OPEN: opening - self._narrowest}
        for direction, travel in travels.items():
            if direction != self._direction and travel > STROKE:
                self._direction, self._widest, self._narrowest = direction, opening, opening
                return direction
        return ""


def _has_moved(since: RobotReport, report: RobotReport) -> bool:
    pairs = zip(since.joints, report.joints, strict=True)
    return any(abs(before - after) > JOINT_NOISE for before, after in pairs)


def _rest(since: RobotReport | None, until: float) -> list[Span]:
    return [Span(since.stamp, until)] if since and until - since.stamp >= SHORTEST_REST else []
