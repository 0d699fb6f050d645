"""Whether the camera's streams show anything, and whether they show the present."""

from collections.abc import Callable, Sequence
from math import inf

import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.perception.crosscheck.doubt import LASTING, LONGEST_FINDING
from reflect_ros.perception.crosscheck.snapshot import Snapshot
from reflect_ros.perception.geometry import NEAREST_DEPTH

DARKEST, BRIGHTEST = 48, 250
"""Of 255. A picture whose highlights are below the first has too few levels to tell colours by."""
MOST_CLIPPED = 0.6
FARTHEST_WORK = 4.0
"""Metres. From farther off, a graspable object is a few pixels of noisy depth."""
LEAST_DEPTH = 0.02
NOISY_SHARE, NOISY_FRAMES = 0.2, 3
"""A stream is noisy if this share of its pixels changes, this many times in a row."""


def blindness(snapshot: Snapshot, was_placed: bool) -> SenseFault | None:
    """Why this one frame shows nothing of use, if it does not."""
    color, depth = snapshot.frame.color[::4, ::4], snapshot.frame.depth[::4, ::4]
    levels = np.maximum(np.maximum(color[..., 0], color[..., 1]), color[..., 2])
    if (levels >= DARKEST).mean() < 0.005:
        cause = "The camera's picture is too dark: the light is off, or the lens is covered."
        fix = "Light the cell, uncover the lens, or raise the exposure."
    elif (levels >= BRIGHTEST).mean() > MOST_CLIPPED and (levels < 2 * DARKEST).mean() < 0.005:
        cause = "The camera's picture is washed out by too much light."
        fix = "Shade the camera, or lower the exposure."
    elif ((depth > NEAREST_DEPTH) & (depth < FARTHEST_WORK)).mean() < LEAST_DEPTH:
        cause = (
            f"The depth shows almost nothing within {FARTHEST_WORK:g} m: "
            "the camera is covered, its projector is off, or the depth is in another unit."
        )
        fix = "Uncover the camera, and publish millimetres in 16UC1 or metres in 32FC1."
    elif was_placed and snapshot.frame.pose is None:
        cause = "The camera's pose is no longer known: a moving transform has stopped coming."
        fix = "Restart what publishes that transform on /tf."
    else:
        return None
    return SenseFault(snapshot.stamp, Sense.CAMERA, cause, fix)


class FreezeCheck:
    """A noisy stream that repeats itself exactly while the arm moves is frozen.

    A simulator's stream has no noise, so it may repeat itself while the arm is out of view.
    """

    def __init__(self, name: str, pixels: Callable[[RgbdFrame], NDArray[np.generic]]) -> None:
        self.name, self._pixels = name, pixels
        self.repeating_since = inf
        self.is_suspect = False
        self._noisy_frames = 0
        self._moving_time = 0.0

    @property
    def has_repeated_in_motion(self) -> bool:
        return self._moving_time >= LASTING

    @property
    def is_fault(self) -> bool:
        return self._noisy_frames >= NOISY_FRAMES and self.has_repeated_in_motion

    def add(self, now: Snapshot, before: Snapshot) -> None:
        one, other = self._pixels(now.frame), self._pixels(before.frame)
        self.is_suspect = False
        if changed := np.count_nonzero(one != other) / one.size:
            self._noisy_frames = self._noisy_frames + 1 if changed > NOISY_SHARE else 0
            self.repeating_since, self._moving_time = inf, 0.0
            return
        self.repeating_since = min(self.repeating_since, now.stamp)
        if now.arm_moved_since(before):
            self._moving_time += min(now.stamp - before.stamp, LONGEST_FINDING)
            self.is_suspect = self._noisy_frames >= NOISY_FRAMES


def freeze_fault(frozen: Sequence[FreezeCheck]) -> SenseFault:
    streams = " and ".join(stream.name for stream in frozen)
    cause = f"The camera is frozen: the same {streams} keeps coming while the arm moves."
    since = min(stream.repeating_since for stream in frozen)
    return SenseFault(since, Sense.CAMERA, cause, "Restart the camera's driver.")
