"""Checks the step times that a person gave against what the robot did.

A step without its strokes may only have failed. Its times are wrong if the strokes are there,
but outside it: that is, if more steps get their strokes once the times are disregarded.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf

import numpy as np
from numpy.typing import NDArray

from reflect_ros.bags.steps.activity import CLOSE, OPEN, Activity, Span, Stroke
from reflect_ros.bags.steps.boundaries import GRIPPING, SETTLING, Pattern
from reflect_ros.robot.sensing import SHUT

# A task that takes up less than this share of its recording, and does nothing, is not where the
# robot worked.
SLIVER = 0.1
# An arm that has not turned any joint by this many radians has not been to work.
WORK = 0.1
# An arm is back home within this share of its furthest reach, and pauses below this of its speed.
HOME, PAUSE = 0.25, 0.25
VERBS = {CLOSE: "close", OPEN: "open", CLOSE + OPEN: "close and open"}


@dataclass(frozen=True)
class Misfit:
    reason: str
    last_stroke: float = inf
    """The end of the last stroke that the plan accounts for."""


@dataclass(frozen=True)
class _Placing:
    """Steps, by index, with when the strokes are that each would take."""

    places: tuple[tuple[int, Span], ...] = ()
    kept: int = 0
    """How many of them had their strokes under the given times too."""

    def adding(self, index: int, taken: list[Stroke], served: set[int]) -> "_Placing":
        place = index, Span(taken[0].stamp, taken[-1].end)
        return _Placing((*self.places, place), self.kept + (index in served))

    def rank(self) -> tuple[int, int]:
        return self.kept, len(self.places)


@dataclass(frozen=True)
class TimeCheck:
    plan: Sequence[Pattern]
    activity: Activity
    span: Span
    """From the task's start to the recording's end."""
    zero: float
    """The recording's start, which times in a reason count from."""

    def misfit(self, ends: Sequence[float]) -> Misfit | None:
        """Why the steps cannot have ended at these stamps, if they cannot."""
        windows = [Span(*pair) for pair in pairwise((self.span.start, *ends))]
        windows += [Span(inf, inf)] * (len(self.plan) - len(windows))
        if self._is_task_complete(ends, windows) and not self._missed_strokes(windows, ends[-1]):
            return None
        return self._missed_strokes(windows, inf) or self._missed_work(ends[-1])

    def is_out_of_order(self) -> bool:
        """Whether there are strokes enough for the plan, but not in its order."""
        needed = "".join(filter(None, self.plan))
        made = self.activity.directions(*self.span)
        remaining = iter(made)
        return len(made) >= len(needed) and not all(stroke in remaining for stroke in needed)

    def _missed_strokes(self, windows: list[Span], until: float) -> Misfit | None:
        """No step may take another's strokes, unless that one finds others."""
        strokes = [s for s in self.activity.strokes if self.span.start < s.stamp <= until]
        own = [[stroke for stroke in strokes if _is_within(stroke, span)] for span in windows]
        served = {i for i, wish in enumerate(self.plan) if wish and wish in _directions(own[i])}
        excused = {
            index
            for index, window in enumerate(windows)
            if index not in served
            and (self._is_excused(index, window) or self._is_skipped(index, window, own))
        }
        tries = {
            stroke
            for pattern, made in zip(self.plan, own, strict=True)
            for stroke in made
            if pattern == stroke.direction == CLOSE and stroke.opening < SHUT
        }
        # For each number of strokes used up, the best placing of the steps so far.
        best = [_Placing()] * (len(strokes) + 1)
        for index, window in enumerate(windows):
            pattern = self.plan[index]
            if not pattern or index in excused:
                continue
            before = best.copy()
            for used in range(len(pattern), len(strokes) + 1):
                taken = strokes[used - len(pattern) : used]
                options = [best[used - 1], best[used]]
                if _directions(taken) == pattern and self._may_take(taken, window, tries):
                    options.append(before[used - len(pattern)].adding(index, taken, served))
                best[used] = max(options, key=_Placing.rank)
        places = dict(best[-1].places)
        if not (gained := places.keys() - served):
            return None
        window, place = windows[index := min(gained)], places[index]
        given = self._times(window) if window.start < self.span.end else "no time"
        reason = (
            f"step {index + 1} is given {given}, but the fingers "
            f"{VERBS[self.plan[index] or '']} for it {self._times(place)}"
        )
        return Misfit(reason, max(place.end for place in places.values()))

    def _may_take(self, taken: list[Stroke], window: Span, tries: set[Stroke]) -> bool:
        """Outside its own time, a step takes no failed try at a grasp, and no empty release."""
        if all(_is_within(stroke, window) for stroke in taken):
            return True
        if taken[0].direction == CLOSE:
            return taken[0] not in tries
        return self._lets_go(taken[0], window.end) or window.start >= self.span.end

    def _missed_work(self, end: float) -> Misfit | None:
        """For steps whose strokes are not known, and for robots whose gripper says nothing."""
        task, activity = Span(self.span.start, end), self.activity
        if activity.directions(*task) or any(task.start < stop <= end for stop in activity.stops):
            return None
        is_sliver = task.length < SLIVER * self.span.length
        is_still = self._is_still(task)
        if is_sliver and (is_still or task.length < SETTLING * len(self.plan)):
            why = "before the arm has moved" if is_still else "too soon for its steps"
            total = self.span.end - self.zero
            return Misfit(f"the task ends at {end - self.zero:.1f} s of {total:.1f} s, {why}")
        later = [stroke for stroke in activity.strokes if stroke.stamp > end]
        if is_sliver and later and None in self.plan:
            first = later[0].stamp - self.zero
            return Misfit(f"the task ends before the fingers first move, at {first:.1f} s")
        return None

    def _is_skipped(self, index: int, window: Span, own: list[list[Stroke]]) -> bool:
        """The arm stood still, and the next strokes are just those of their own step."""
        later = (number for number in range(index + 1, len(own)) if own[number])
        following = next(later, None)
        is_in_step = following and _directions(own[following]) == self.plan[following]
        return bool(is_in_step) and self._is_still(window)

    def _is_excused(self, index: int, window: Span) -> bool:
        """Whether a step had reason to make no stroke: a safety stop, or nothing to put down."""
        activity = self.activity
        if window.start >= self.span.end:
            return False
        if any(self.span.start < stop <= window.end for stop in activity.stops):
            return True
        earlier = [stroke for stroke in activity.strokes if stroke.stamp <= window.end]
        if self.plan[index] != OPEN or not earlier:
            return False
        if (last := earlier[-1]).direction == CLOSE:
            return not self._holds(last, window.end)
        # An arm pauses to set a load down. One that lets go on its way has dropped it.
        return not (self._lets_go(last, inf) and self._pauses(last.end))

    def _is_still(self, span: Span) -> bool:
        return self.activity.has_arm and bool(self._distances(span).max() < WORK)

    def _holds(self, closing: Stroke, until: float) -> bool:
        has_slipped = any(closing.stamp < slip <= until for slip in self.activity.slips)
        return closing.opening >= SHUT and not has_slipped

    def _lets_go(self, opening: Stroke, until: float) -> bool:
        """Whether it ends a grasp that lasted to `until`. A first one may end an unseen grasp."""
        strokes = self.activity.strokes
        index = bisect_left(strokes, opening)
        return index == 0 or self._holds(strokes[index - 1], min(opening.stamp, until))

    def _is_task_complete(self, ends: Sequence[float], windows: list[Span]) -> bool:
        """The arm pauses at each end, and is back home, empty-handed, before the next stroke.

        Whatever follows is then other work, and no step of this task may claim its strokes.
        """
        made = (self.activity.directions(*window) for window in windows)
        if any(its and (wish or "") not in its for wish, its in zip(self.plan, made, strict=True)):
            return False
        end = ends[-1]
        strokes = [stroke for stroke in self.activity.strokes if stroke.stamp <= end]
        is_holding = strokes and strokes[-1].direction == CLOSE and self._holds(strokes[-1], end)
        following = next((s.stamp for s in self.activity.strokes if s.stamp > end), end)
        away = self._distances(Span(self.span.start, end))
        nearest = self._distances(Span(self.span.start, following))[len(away) - 1 :].min()
        last_trip = self._distances(Span(*[self.span.start, *ends][-2:])).max()
        is_back = nearest < HOME * away.max() < last_trip and last_trip > WORK
        return bool(is_back and all(map(self._pauses, ends)) and not is_holding)

    def _distances(self, span: Span) -> NDArray[np.float64]:
        """How far the arm is, at each moment of a span, from where it was at the span's start."""
        path = self._path[(span.start <= self._path[:, 0]) & (self._path[:, 0] <= span.end), 1:]
        return np.abs(path - path[0]).max(axis=1) if path.size else np.zeros(1)

    def _pauses(self, stamp: float) -> bool:
        """A compliant or blending arm never quite rests, so this is by its own usual speed."""
        speeds = self._speeds
        near = speeds[np.abs(self._path[1:, 0] - stamp) <= GRIPPING]
        return not near.size or bool(near.min() <= PAUSE * np.quantile(speeds, 0.9))

    @cached_property
    def _path(self) -> NDArray[np.float64]:
        return np.array(self.activity.path or [(0.0, 0.0)])

    @cached_property
    def _speeds(self) -> NDArray[np.float64]:
        steps = np.abs(np.diff(self._path, axis=0))
        return np.asarray(steps[:, 1:].max(axis=1) / steps[:, 0])

    def _times(self, span: Span) -> str:
        return f"from {span.start - self.zero:.1f} to {span.end - self.zero:.1f} s"


def _directions(strokes: list[Stroke]) -> str:
    return "".join(stroke.direction for stroke in strokes)


def _is_within(stroke: Stroke, window: Span) -> bool:
    return window.start < stroke.stamp and stroke.end <= window.end
