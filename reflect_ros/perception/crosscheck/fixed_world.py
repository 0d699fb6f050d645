"""Whether the fixed world stays fixed, which checks the camera while the arm is out of view."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from reflect_ros.perception.crosscheck.doubt import Agreement
from reflect_ros.perception.crosscheck.snapshot import Snapshot
from reflect_ros.perception.geometry import WORKING_RANGE, Array

FEWEST_MATCHES = 20
BASELINE = 0.1
"""Metres, or about as many radians, that a wrist camera must move for agreement to mean much."""
LEAST_SPREAD = 0.3
"""Of the area that has corners. What moves in less of it is an object, and not the world."""
BORDER, STEP = 16, 6
LEAST_OVERLAP = 0.1


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Corners in the picture that are not on the arm or its load."""

    snapshot: Snapshot

    @cached_property
    def corners(self) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
        """Pixels and ORB descriptors."""
        orb = cv2.ORB.create(300, nlevels=3, edgeThreshold=BORDER, fastThreshold=10)
        grey = cv2.cvtColor(self.snapshot.frame.color, cv2.COLOR_RGB2GRAY)
        found, descriptors = orb.detectAndCompute(grey, self.snapshot.surroundings.view(np.uint8))
        if not found:
            return np.zeros((0, 2), np.intp), np.zeros((0, 32), np.uint8)
        return np.array([each.pt for each in found]).astype(np.intp), np.asarray(descriptors)


@dataclass(frozen=True, eq=False)
class Matches:
    """The pixels at which the same corners show in two frames."""

    before: NDArray[np.intp]
    now: NDArray[np.intp]
    spread: float = 0.0

    @classmethod
    def between(cls, before: Landmarks, now: Landmarks) -> "Matches":
        """Those that one motion of the whole picture explains, and the most of them."""
        (pixels, descriptors), (new_pixels, new_descriptors) = before.corners, now.corners
        nothing = cls(pixels[:0], pixels[:0])
        if min(len(pixels), len(new_pixels)) < FEWEST_MATCHES:
            return nothing
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(descriptors, new_descriptors)
        if len(pairs) < FEWEST_MATCHES:
            return nothing
        one = pixels[[pair.queryIdx for pair in pairs]]
        other = new_pixels[[pair.trainIdx for pair in pairs]]
        _, inliers = cv2.findHomography(one, other, cv2.RANSAC, 5.0, maxIters=200)
        kept = inliers.ravel() > 0 if inliers is not None else np.zeros(len(one), bool)
        if kept.sum() < FEWEST_MATCHES:
            return nothing
        return cls(one[kept], other[kept], _area(one[kept]) / max(_area(pixels), 1.0))

    def agreement(self, before: Snapshot, now: Snapshot, calibration_error: float) -> Agreement:
        if not len(self.now):
            is_elsewhere = _is_elsewhere(before, now, calibration_error)
            return Agreement.DISAGREES if is_elsewhere else Agreement.UNCLEAR
        points = _points(now, self.now)
        near = np.linalg.norm(points - now.view.eye, axis=1) < WORKING_RANGE
        if near.sum() < FEWEST_MATCHES:
            return Agreement.UNCLEAR
        shift = np.median(np.linalg.norm(points - _points(before, self.before), axis=1)[near])
        if shift > calibration_error + now.view.tolerance:
            return Agreement.DISAGREES if self.spread > LEAST_SPREAD else Agreement.UNCLEAR
        is_trivial = (
            now.frame.on_wrist and np.abs(now.view.pose - before.view.pose).max() < BASELINE
        )
        return Agreement.UNCLEAR if is_trivial else Agreement.AGREES


def _points(snapshot: Snapshot, pixels: NDArray[np.intp]) -> Array:
    return snapshot.view.lift(pixels, snapshot.frame.depth[pixels[:, 1], pixels[:, 0]])


def _area(pixels: NDArray[np.intp]) -> float:
    return float(cv2.contourArea(cv2.convexHull(pixels.astype(np.int32))))


def _is_elsewhere(before: Snapshot, now: Snapshot, calibration_error: float) -> bool:
    """With no corner in common: whether the camera misses most of what it saw, and not by cover."""
    pixels = np.argwhere(before.surroundings[::STEP, ::STEP])[:, ::-1] * STEP
    points = _points(before, pixels)
    seen = now.view.compare(points)
    columns, rows = now.view.project(points)[0].clip(0, now.view.size - 1).astype(int).T
    shown = seen.known & now.surroundings[rows, columns]
    off = np.linalg.norm(seen.hits - points, axis=1) > calibration_error + now.view.tolerance
    if shown.sum() < LEAST_OVERLAP * before.frame.depth.size / STEP**2:
        return False
    return bool(off[shown].mean() > 0.75 and (off & seen.free)[shown].mean() > 0.25)
