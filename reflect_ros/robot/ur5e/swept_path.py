"""Whether the gripper and its load would meet anything that the depth camera sees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.transform import Rotation, Slerp

from reflect_ros.model.arm_shape import LINK_RADIUS, ArmSkeleton
from reflect_ros.model.geometry import Transform, apply
from reflect_ros.model.sensors import RgbdFrame

Points = NDArray[np.floating]

COLUMNS = 320
"""Depth is thinned to about this width: a point every 4 mm at a metre."""
SPECKLE = 0.02
"""A depth this far from both its neighbours' is a flying pixel, such as occur at edges."""
VOXEL = 0.01
SOLID = 6
"""Voxels that make an obstacle. A pencil across the path fills twice as many."""
STEP, TURN = 0.01, 0.1
"""Metres and radians between the poses that are checked."""
ARM_RADIUS = LINK_RADIUS + 0.055
"""Points this near the arm's skeleton are the arm. The extra allows for calibration error."""
MARGIN = 0.03
"""Points this near the gripper and its load, where they start, belong to them."""
FINGER_LENGTH = 0.055
WRIST_LENGTH = 0.05
HALF_WIDTH, HALF_DEPTH, FINGER_HALF_DEPTH = 0.07, 0.04, 0.015
"""An open 2F-85, across and beside its fingers."""
GRAZE = 0.015
"""How far, through noise in the depth, the body may seem to enter what it reaches beside."""
SETTING_DOWN = 0.035
"""How far a load's underside may seem to sink into what it is lowered onto."""


@dataclass(frozen=True, eq=False)
class Block:
    """A box, by its opposite corners in `frame`."""

    low: Points
    high: Points
    frame: Transform

    @classmethod
    def upright(cls, center: ArrayLike, size: ArrayLike) -> "Block":
        half = np.divide(size, 2)
        return cls(np.subtract(center, half), np.add(center, half), np.eye(4))

    def moved(self, motion: Transform) -> "Block":
        return Block(self.low, self.high, motion @ self.frame)

    def contains(self, points: Points, margin: float = 0.0) -> NDArray[np.bool_]:
        local = (points - self.frame[:3, 3]) @ self.frame[:3, :3]
        return np.asarray(((local > self.low - margin) & (local < self.high + margin)).all(axis=1))


def straight_path(start: Transform, end: Transform) -> list[Transform]:
    """Poses close together along a line, turning evenly, as `movel` goes."""
    turns = Rotation.from_matrix([start[:3, :3], end[:3, :3]])
    distance, angle = separation(start, end)
    shares = np.linspace(0, 1, int(max(distance / STEP, angle / TURN)) + 2)
    poses = np.tile(np.eye(4), (len(shares), 1, 1))
    poses[:, :3, :3] = Slerp([0, 1], turns)(shares).as_matrix()
    poses[:, :3, 3] = start[:3, 3] + np.outer(shares, end[:3, 3] - start[:3, 3])
    return list(poses)


def separation(first: Transform, second: Transform) -> tuple[float, float]:
    """Metres and radians between two poses."""
    cosine = (np.trace(first[:3, :3].T @ second[:3, :3]) - 1) / 2
    distance = np.linalg.norm(second[:3, 3] - first[:3, 3])
    return float(distance), float(np.arccos(np.clip(cosine, -1, 1)))


def seen_points(frame: RgbdFrame, camera: Transform) -> Points:
    """What a frame shows, in `base`."""
    stride = max(frame.depth.shape[1] // COLUMNS, 1)
    depth = frame.depth[::stride, ::stride]
    solid = np.isfinite(depth) & (depth > 0)
    for axis in (0, 1):
        before, after = (np.abs(depth - np.roll(depth, shift, axis)) for shift in (1, -1))
        solid &= np.fmin(before, after) < SPECKLE
    rows, columns = np.nonzero(solid)
    lens, z = frame.intrinsics, depth[solid]
    x, y = (columns * stride - lens.cx) / lens.fx, (rows * stride - lens.cy) / lens.fy
    return apply(camera, np.column_stack([x * z, y * z, z]))


def without_arm(points: Points, joints: Sequence[float]) -> Points:
    for start, end in ArmSkeleton.of(joints).segments:
        link = end - start
        along = np.clip((points - start) @ link / (link @ link), 0, 1)
        points = points[np.linalg.norm(points - start - np.outer(along, link), axis=1) > ARM_RADIUS]
    return points


def find_obstacle(
    points: Points, path: Sequence[Transform], tcp_offset: float, load: Block | None
) -> Points | None:
    """The middle of what is in the way of the tool's `path`. `load` is where that starts."""
    start, end = path[0], path[-1]
    body, fingers = _gripper(start, tcp_offset)
    touching = [fingers, load] if load else [fingers]
    points = _within_reach(points, path, [body, *touching])
    for part in (body, *touching):
        points = points[~part.contains(points, MARGIN)]

    motions = [pose @ np.linalg.inv(start) for pose in path]
    checked = np.ones(len(points), bool)
    cores = [_core(load)] if load else []
    travel = end[:3, 3] - start[:3, 3]
    if max(travel @ start[:3, 2], -travel[2]) > 0.9 * np.linalg.norm(travel) > STEP:
        # An approach is meant to end touching something. There, the force limit takes over.
        for part in (body, *touching):
            checked &= ~part.moved(motions[-1]).contains(points, MARGIN)
        cores.append(Block(body.low + GRAZE, body.high - GRAZE, body.frame))
    hit = checked & _swept(points, [body, *touching], motions)
    for core in cores:
        hit |= _swept(points, [core], motions)
    solid = len(np.unique(np.floor(points[hit] / VOXEL), axis=0)) >= SOLID
    return np.median(points[hit], axis=0) if solid else None


def _gripper(tool: Transform, tcp_offset: float) -> tuple[Block, Block]:
    """Its body and its fingers."""
    body = (
        np.array([-HALF_WIDTH, -HALF_DEPTH, -tcp_offset - WRIST_LENGTH]),
        np.array([HALF_WIDTH, HALF_DEPTH, -FINGER_LENGTH]),
    )
    fingers = (
        np.array([-HALF_WIDTH, -FINGER_HALF_DEPTH, -FINGER_LENGTH]),
        np.array([HALF_WIDTH, FINGER_HALF_DEPTH, 0.01]),
    )
    return Block(*body, tool), Block(*fingers, tool)


def _core(load: Block) -> Block:
    """The part of a load that needs free space even where it is set down, as in a bowl."""
    x, y, _ = (load.high - load.low) / 4
    return Block(load.low + np.array([x, y, SETTING_DOWN]), load.high - (x, y, 0), load.frame)


def _within_reach(points: Points, path: Sequence[Transform], parts: Sequence[Block]) -> Points:
    places = np.array(path)[:, :3, 3]
    reach = max(
        np.linalg.norm(apply(part.frame, part.low) - places[0])
        + np.linalg.norm(part.high - part.low)
        for part in parts
    )
    bounds = Block(places.min(axis=0), places.max(axis=0), np.eye(4))
    return points[bounds.contains(points, float(reach))]


def _swept(
    points: Points, parts: Sequence[Block], motions: Sequence[Transform]
) -> NDArray[np.bool_]:
    inside = [part.moved(motion).contains(points) for part in parts for motion in motions]
    return np.asarray(np.any(inside, axis=0))
