"""Whether the colour shows the arm at the pixels at which the depth does."""

import cv2
import numpy as np

from reflect_ros.perception.crosscheck.doubt import Agreement
from reflect_ros.perception.crosscheck.snapshot import Snapshot, changes, nearer_points

STEP = 2
LEAST_MOTION = 0.015
"""Of the picture."""
SEARCHED, ALIGNED = 16, 0.025
"""Cells by which the colour is shifted in search of a fit, and metres at the arm that are fine."""
LEAST_CORRELATION = 0.15
MEMORY = 0.7
"""Streams that are a little out of step seem shifted too, but not always the same way."""


class ColorAlignment:
    """What moves in the depth must move at the same pixels in the colour."""

    def __init__(self, calibration_error: float) -> None:
        self._error = calibration_error
        self._correlation = np.zeros((2 * SEARCHED + 1,) * 2, np.float32)

    def add(self, now: Snapshot, before: Snapshot, arm_range: float) -> Agreement:
        if not now.has_view_of(before):
            return Agreement.UNCLEAR
        moved, recolored = changes(now, before, STEP)
        points = nearer_points(now, before, moved, STEP)
        moved[moved] = now.arm(self._error).covers(points) | before.arm(self._error).covers(points)
        if moved.mean() < LEAST_MOTION or recolored.mean() > 0.5:  # Or the light has changed.
            return Agreement.UNCLEAR
        padded = np.pad(recolored, SEARCHED).astype(np.float32)
        latest = cv2.matchTemplate(padded, moved.astype(np.float32), cv2.TM_CCOEFF_NORMED)
        self._correlation += (1 - MEMORY) * (latest - self._correlation)
        cell = STEP * arm_range / now.view.focal[0]
        shifts = np.hypot(*np.indices(latest.shape) - SEARCHED) * cell
        aligned = shifts <= max(ALIGNED, 1.5 * cell)
        is_absent = latest.max() < LEAST_CORRELATION
        is_shifted = all(
            each[aligned].max() < 0.85 * each.max() for each in (latest, self._correlation)
        )
        if is_absent or is_shifted:
            return Agreement.DISAGREES
        # A shift along a link hardly shows, so only the best fit of all is agreement.
        is_best = self._correlation[aligned].max() == self._correlation.max()
        return Agreement.AGREES if is_best else Agreement.UNCLEAR
