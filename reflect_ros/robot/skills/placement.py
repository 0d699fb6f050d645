"""Grasp poses and placement spots, computed from axis-aligned boxes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from reflect_ros.model.geometry import Transform
from reflect_ros.model.scene import SceneGraph, SceneObject
from reflect_ros.model.settings.cell import Box, CellSettings, Fixture
from reflect_ros.robot.arm import Fault, MotionError

Point = NDArray[np.float64]

WIDEST_GRIP = 0.095
"""A 2F-85 opens to 85 mm, and measured boxes run large. Anything wider is taken by its rim."""
COMFORTABLE_GRIP = 0.078
"""The widest side across which the fingers still close with room to spare."""
GRIP_DEPTH = 0.025
RIM_DEPTH = 0.015
RIM_INSET = 0.006
FINGERTIP = 0.015
"""How far the fingers reach beyond the tool centre point, with a little to spare."""
ELONGATED = 0.75
"""Below this ratio of sides, a box is gripped across its narrow side."""
FINGER_ROOM = 0.05
"""The gap that lets the fingers open beside a neighbour."""
GRID = 0.01
OPEN_FINGERS = (0.1, 0.025)
"""What the open fingers cover: along the way they close, and across it."""
HANDLE_RADIUS = 0.02

CLOSING_ALONG_X = np.diag([1.0, -1.0, -1.0])
CLOSING_ALONG_Y = np.array([[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0]])


@dataclass(frozen=True, eq=False)
class Extent:
    low: Point
    high: Point

    @classmethod
    def of(cls, box: Box | SceneObject, shift: tuple[float, ...] = (0, 0, 0)) -> "Extent":
        center, half = np.add(box.center, shift), np.divide(box.size, 2)
        return cls(center - half, center + half)

    @property
    def center(self) -> Point:
        return (self.low + self.high) / 2

    @property
    def size(self) -> Point:
        return self.high - self.low

    @property
    def foot(self) -> Point:
        """The middle of the underside."""
        return np.append(self.center[:2], self.low[2])

    def in_axes(self, axes: Point) -> "Extent":
        """The box around this one, along the columns of a rotation."""
        center, half = self.center @ axes, self.size @ np.abs(axes) / 2
        return Extent(center - half, center + half)

    def walls(self) -> list["Extent"]:
        """The four walls as rows of thin posts, so that `in_axes` does not inflate them."""
        corners = self.center[:2] + self.size[:2] / 2 * [
            (-1, -1),
            (1, -1),
            (1, 1),
            (-1, 1),
            (-1, -1),
        ]
        posts = np.linspace(corners[:-1], corners[1:], round(self.size[:2].max() / GRID) + 1)
        low, high = self.low[2], self.high[2]
        return [Extent(np.append(at, low), np.append(at, high)) for at in posts.reshape(-1, 2)]


def locate(name: str, scene: SceneGraph) -> Extent:
    thing = scene.find(name)
    if thing is None or not thing.center or scene.frame != "base":
        raise MotionError(Fault.NOT_LOCATED, f"The scene does not say where {name} is in base.")
    return Extent.of(thing)


def grasp_pose(thing: Extent, outline: tuple[float, ...], around: Iterable[Extent]) -> Transform:
    """The fingers align with an elongated object's outline, and otherwise with `base`."""
    obstacles = [
        other
        for other in around
        if other.high[2] > thing.low[2] + FINGERTIP and not rests_in(thing, other)
    ]
    if not outline or min(outline[:2]) > ELONGATED * max(outline[:2]):
        return _square_grasp(thing, obstacles)
    axes = Rotation.from_euler("z", outline[2]).as_matrix()
    center, half = thing.center @ axes, np.append(outline[:2], thing.size[2]) / 2
    pose = _square_grasp(Extent(center - half, center + half), [o.in_axes(axes) for o in obstacles])
    pose[:3] = axes @ pose[:3]
    return pose


def _square_grasp(thing: Extent, obstacles: list[Extent]) -> Transform:
    """From above: across the thing if it fits between the fingers, else across its rim.

    A long thing is gripped wherever along its middle half the fingers have room.
    """
    axis = _closing_axis(thing, obstacles)
    pose = np.eye(4)
    pose[:3, :3] = CLOSING_ALONG_Y if axis else CLOSING_ALONG_X
    pose[:3, 3] = thing.center
    depth = GRIP_DEPTH
    if thing.size[axis] > WIDEST_GRIP:
        pose[axis, 3] = thing.high[axis] - RIM_INSET
        depth = RIM_DEPTH
    elif thing.size[axis] < ELONGATED * thing.size[1 - axis]:
        play = thing.size / 4 * np.eye(3)[1 - axis]
        fingers = np.roll(OPEN_FINGERS, axis)
        half = play + np.append(fingers / 2, 0)
        area = Extent(thing.center - half, thing.center + half)
        pose[:2, 3], _ = free_spot(area, np.append(fingers, 0), obstacles, room=GRID)
    pose[2, 3] = max(thing.high[2] - depth, thing.low[2] + FINGERTIP)
    return pose


def _closing_axis(thing: Extent, obstacles: list[Extent]) -> int:
    """Across the narrow side, unless the other also fits and leaves the fingers more room."""
    narrow = int(thing.size[1] < ELONGATED * thing.size[0])
    if thing.size[1 - narrow] > COMFORTABLE_GRIP:
        return narrow
    spot = Extent(thing.center, thing.center)
    return max(
        (narrow, 1 - narrow),
        key=lambda axis: free_spot(spot, np.append(np.roll(OPEN_FINGERS, axis), 0), obstacles)[1],
    )


def rests_in(thing: Extent, area: Extent) -> bool:
    return bool(np.all(np.abs(thing.center - area.center)[:2] < area.size[:2] / 2))


def free_spot(
    area: Extent, size: Point, obstacles: Iterable[Extent], room: float = FINGER_ROOM
) -> tuple[Point, float]:
    """The x and y nearest an area's middle with room for `size`, and the gap left around it.

    Where there is no room, it is the least crowded spot.
    """
    steps = np.maximum(area.size - size, 0)[:2] / 2 // GRID
    offsets = GRID * np.mgrid[-steps[0] : steps[0] + 1, -steps[1] : steps[1] + 1].reshape(2, -1).T
    spots = area.center[:2] + offsets[np.argsort(np.hypot(*offsets.T), kind="stable")]
    gaps = np.full(len(spots), room)
    for obstacle in obstacles:
        apart = np.abs(spots - obstacle.center[:2]) - (obstacle.size + size)[:2] / 2
        gaps = np.minimum(gaps, apart.max(axis=1))
    best = int(gaps.argmax())
    return spots[best], float(gaps[best])


def loose_things(scene: SceneGraph, cell: CellSettings, but: Iterable[str]) -> list[Extent]:
    others = {*but, *cell.fixtures, *cell.surfaces}
    return [
        Extent.of(thing) for thing in scene.objects if thing.center and thing.name not in others
    ]


def furniture(cell: CellSettings) -> list[Extent]:
    """The fixtures' boxes, and where their handles may be."""
    taught = [fixture.handle for fixture in cell.fixtures.values() if fixture.handle]
    ends = [np.array(pose[:3]) for handle in taught for pose in (handle.closed, handle.open)]
    handles = [Extent(end - HANDLE_RADIUS, end + HANDLE_RADIUS) for end in ends]
    return [*map(Extent.of, cell.fixtures.values()), *handles]


def walls_around(thing: Extent, cell: CellSettings) -> list[Extent]:
    """The walls of the hollow fixture that an object lies in, if any."""
    hollow = (fixture for fixture in cell.fixtures.values() if fixture.hollow)
    boxes = (Extent.of(fixture, fixture.travel) for fixture in hollow)
    return [wall for box in boxes if rests_in(thing, box) for wall in box.walls()]


def swept(fixture: Fixture) -> Extent:
    """All the room that a fixture needs, open or closed, with its handle or switch."""
    closed, opened = Extent.of(fixture), Extent.of(fixture, fixture.travel)
    corners = [closed.low, closed.high, opened.low, opened.high]
    if fixture.handle:
        corners.append(np.array(fixture.handle.open[:3]))
    if fixture.switch:
        corners.append(np.array(fixture.switch.on[:3]))
    return Extent(np.min(corners, axis=0), np.max(corners, axis=0))
