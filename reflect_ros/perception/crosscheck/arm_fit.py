"""Whether depth and colour show the arm where its joints put it."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from reflect_ros.model.arm_shape import (
    FOREARM,
    TUBE_RADIUS,
    UPPER_ARM,
    WRIST_1,
    WRIST_2,
    WRIST_3,
    ArmSkeleton,
)
from reflect_ros.perception.crosscheck.doubt import Agreement
from reflect_ros.perception.geometry import Array, View

SECTIONS_A_LINK = (12, 12, 4, 3, 4)
"""Cross-sections of the upper arm, the forearm and the three wrist links: one every 3 cm."""
ACROSS = np.array([-0.02, 0.0, 0.02, -0.09, 0.09])
"""Where each section is sampled, from its axis: three times on the link, then beside it."""
THICKNESS = 0.03
"""How far a link's surface may be from the model's, for housings, cables and noise."""
COUPLING = 0.04
"""The first of any tool is as thick as the wrist."""
NEAREST = 0.25
"""A camera may see through what is nearer than this."""
FEWEST_SECTIONS, PLAIN_SECTIONS = 5, 8
MOST_ABSENT, LEAST_ABSENT = 0.15, 0.35
"""Shares of the sections that tell: up to the first agrees, and from the second disagrees."""
_LATTICE = np.array([step for step in product((0, -1, 1), repeat=3) if any(step)], float)
_DIRECTIONS = _LATTICE / np.linalg.norm(_LATTICE, axis=1, keepdims=True)
SHIFTS = np.vstack([np.zeros(3), _DIRECTIONS / 2, _DIRECTIONS])
"""Errors of calibration that are tried, in units of the greatest that is allowed."""


@dataclass(frozen=True, eq=False)
class ArmFit:
    agreement: Agreement
    is_plain: bool = False
    """So much of it stands out from the background that the agreement cannot be chance."""
    depth: float = 0.0
    """At which the arm is seen, if it agrees."""


def fit_arm(view: View, joints: Array, calibration_error: float) -> ArmFit:
    """It agrees if some error that is allowed makes it agree, and disagrees if all disagree."""
    samples = _sample_points(view, joints)
    pixels, depths = view.project(samples[:, 1])
    is_near_view = (np.abs(pixels / view.size - 0.5) < 0.75).all(axis=1) & (depths > NEAREST)
    if is_near_view.sum() < FEWEST_SECTIONS:
        return ArmFit(Agreement.UNCLEAR)
    if (exact := _fit(view, samples, np.zeros((1, 3)))).is_plain:
        return exact
    return _fit(view, samples, SHIFTS * calibration_error)


def _sample_points(view: View, joints: Array) -> Array:
    """Sections, samples, xyz: on the side that faces the camera, where no other link is before."""
    skeleton = ArmSkeleton.of(joints.tolist())
    segments = skeleton.ending_at(skeleton.flange + COUPLING * skeleton.tool_axis)
    starts, ends = segments[[UPPER_ARM, FOREARM, WRIST_1, WRIST_2, WRIST_3]].swapaxes(0, 1)
    links = np.repeat(np.arange(len(starts)), SECTIONS_A_LINK)
    along = np.concatenate([(np.arange(number) + 0.5) / number for number in SECTIONS_A_LINK])
    axes = (ends - starts)[links]
    centers = starts[links] + along[:, None] * axes
    ranges = np.linalg.norm(centers - view.eye, axis=1)
    rays = (centers - view.eye) / ranges[:, None]
    sideways = np.cross(rays, axes / np.linalg.norm(axes, axis=1, keepdims=True))
    slant = np.linalg.norm(sideways, axis=1)
    nearer_by = ranges[:, None] - rays @ (centers - view.eye).T
    off_ray = np.linalg.norm(np.cross(rays[:, None], centers - view.eye), axis=2)
    is_behind = ((nearer_by > TUBE_RADIUS + THICKNESS) & (off_ray < 1.5 * TUBE_RADIUS)).any(axis=1)
    shown = ~is_behind & (slant > 0.5)  # A link that points at the camera shows only its end.
    surface = (centers - rays * TUBE_RADIUS / slant.clip(0.5)[:, None])[shown]
    return surface[:, None] + ACROSS[:, None] * (sideways[shown] / slant[shown, None])[:, None]


def _fit(view: View, samples: Array, shifts: Array) -> ArmFit:
    points = samples + shifts[:, None, None]
    pixels, expected = view.project(points.reshape(-1, 3))
    cells = np.rint(pixels).astype(np.intp).reshape(*points.shape[:-1], 2)
    expected = expected.reshape(points.shape[:-1])
    in_view = ((cells >= 0) & (cells < view.size)).all(axis=-1) & (expected > NEAREST)
    cells *= in_view[..., None]
    depth = view.frame.depth[cells[..., 1], cells[..., 0]] * in_view

    known, beyond = depth[..., :3] > 0, (depth - expected)[..., :3]
    tolerance = THICKNESS + 0.01 * expected[..., :3] ** 2  # Stereo's error grows so with range.
    touched, passed = known & (np.abs(beyond) <= tolerance), known & (beyond > tolerance)
    middle = depth[..., 1:2]
    edges = (middle > 0) & (depth[..., 3:] > middle + TUBE_RADIUS)
    outlined, measured = edges.any(axis=-1), known.sum(axis=-1)
    present = (measured >= 2) & (touched.sum(axis=-1) == measured)
    # What is nearer may only hide the link, unless it has the link's own outline.
    too_near = edges.all(axis=-1) & ~touched.any(axis=-1)
    absent = (measured >= 2) & (passed.any(axis=-1) | too_near)

    found, missed = present.sum(axis=1), absent.sum(axis=1)
    decided = found + missed
    agrees = (
        (found >= FEWEST_SECTIONS)
        & (missed <= MOST_ABSENT * decided)
        & (2 * (present & outlined).sum(axis=1) >= found)
    )
    if agrees.any():
        best = int(np.argmax(agrees * found))
        seen = float(np.median(depth[best, :, :3][touched[best]]))
        is_plain = bool((present & outlined)[best].sum() >= PLAIN_SECTIONS)
        return ArmFit(Agreement.AGREES, is_plain, seen)
    # An error that would take the arm out of the picture, or behind something, explains nothing.
    could_be = (missed < LEAST_ABSENT * decided) & (decided >= decided[0] / 2)
    is_absent = missed[0] >= FEWEST_SECTIONS and not could_be.any()
    return ArmFit(Agreement.DISAGREES if is_absent else Agreement.UNCLEAR)
