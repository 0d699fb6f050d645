"""One measured number, with its target and its baseline."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeVar

ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class Inputs:
    seed: int
    """Chooses the kitchen and the tabletops."""
    data: Path
    scratch: Path


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str = ""
    baseline: float | None = None
    at_most: float | None = None
    at_least: float | None = None
    times: float | None = None
    """The target, as a speed-up on the baseline."""

    @property
    def targets(self) -> dict[str, bool]:
        """Each in words, and whether it is met."""
        targets = {}
        if self.at_most is not None:
            targets[f"at most {self.at_most:.4g}"] = self.value <= self.at_most
        if self.at_least is not None:
            targets[f"at least {self.at_least:.4g}"] = self.value >= self.at_least
        if self.times and self.baseline:
            targets[f"{self.times:g}x"] = self.baseline / self.value >= self.times
        return targets


def timed(work: Callable[[], ResultT]) -> tuple[ResultT, float]:
    """The result, and the seconds that it took on the wall clock."""
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    return median(timed(work)[1] for _ in range(repeats))
