"""The timeline's axis and curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

from reflect_ros.model.summary import Summary

TICK_PERIODS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
MOST_TICKS = 6
# Newtons. A lower end of the axis would make a quiet sensor's noise look like impacts.
LEAST_FORCE_RANGE = 20.0


@dataclass(frozen=True)
class Curve:
    title: str
    scale: str
    path: str
    """In SVG's notation, in a box of 1000 by 100."""


class TimelineChart:
    def __init__(self, summary: Summary) -> None:
        self.length = max(summary.duration, 1.0, *(frame.time for frame in summary.keyframes))
        self._touch = summary.touch

    def at(self, time: float) -> float:
        return min(max(time / self.length, 0.0), 1.0)

    def ticks(self) -> range:
        fitting = (period for period in TICK_PERIODS if self.length / period <= MOST_TICKS)
        period = next(fitting, int(self.length / MOST_TICKS))
        # The last tenth has no room for a label.
        return range(0, int(0.9 * self.length) + 1, period)

    def curves(self) -> list[Curve]:
        forces = [point.force for point in self._touch]
        top = max([LEAST_FORCE_RANGE, *(force for force in forces if force and isfinite(force))])
        curves = (
            Curve("Gripper", "shut to open", self._path([p.opening for p in self._touch], 1.0)),
            Curve("Force", f"0 to {top:.0f} N", self._path(forces, top)),
        )
        return [curve for curve in curves if curve.path]

    def _path(self, values: Sequence[float | None], top: float) -> str:
        """The curve has a gap where there is no reading."""
        strokes, pen = [], "M"
        for point, value in zip(self._touch, values, strict=True):
            if value is None or not isfinite(value):
                pen = "M"
            else:
                strokes.append(
                    f"{pen}{1000 * self.at(point.time):.1f} {100 - 100 * value / top:.0f}"
                )
                pen = "L"
        return "".join(strokes)
