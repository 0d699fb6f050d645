"""Builds MuJoCo bodies from boxes, cylinders, capsules, ellipsoids and surfaces of revolution."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

Color = tuple[float, float, float]
Numbers = Sequence[float]
Profile = Sequence[tuple[float, float]]
"""Radius and height, along the outline of a surface of revolution, from the bottom outwards."""

GEOM = mujoco.mjtGeom
SOLID = 3
"""The group of collision shapes, which are never drawn."""
STEEL: Color = (0.72, 0.74, 0.77)
CHARCOAL: Color = (0.13, 0.13, 0.14)
WATER: Color = (0.35, 0.65, 0.95)
WALL_PANELS = 10


@dataclass(frozen=True)
class BodyBuilder:
    """Adds shapes to one body. A shape with a colour is drawn; one without is for collisions."""

    spec: mujoco.MjSpec
    body: mujoco.MjsBody

    @classmethod
    def new(cls, spec: mujoco.MjSpec, name: str, **options: Any) -> "BodyBuilder":
        return cls(spec, spec.worldbody.add_body(name=name, **options))

    def add(self, color: Color | None, **shape: Any) -> mujoco.MjsGeom:
        if color is None:
            return self.body.add_geom(group=SOLID, **shape)
        shape.setdefault("material", "satin")
        return self.body.add_geom(rgba=(*color, 1), contype=0, conaffinity=0, density=0, **shape)

    def box(self, center: Numbers, size: Numbers, color: Color | None, **more: Any) -> None:
        self.add(color, type=GEOM.mjGEOM_BOX, pos=center, size=np.divide(size, 2), **more)

    def block(self, center: Numbers, size: Numbers, color: Color, **more: Any) -> None:
        """A box that is both drawn and solid."""
        self.box(center, size, color, **more)
        self.box(center, size, None)

    def tray(self, center: Numbers, size: Numbers, wall: float, color: Color) -> None:
        """An open box of these inner dimensions."""
        for axis, side in ((0, -1), (0, 1), (1, -1), (1, 1), (2, -1)):
            place, panel = np.array(center), np.add(size, (2 * wall, 2 * wall, 0))
            place[axis] += side * (size[axis] + wall) / 2
            panel[axis] = wall
            self.block(place.tolist(), panel.tolist(), color)

    def rod(
        self, start: Numbers, end: Numbers, radius: float, color: Color | None, **more: Any
    ) -> None:
        shape = {"type": GEOM.mjGEOM_CYLINDER, "fromto": (*start, *end), "size": (radius, 0, 0)}
        self.add(color, **shape | more)

    def disc(
        self, radius: float, bottom: float, top: float, color: Color | None, **more: Any
    ) -> None:
        self.rod((0, 0, bottom), (0, 0, top), radius, color, **more)

    def tube(self, path: Sequence[Numbers], radius: float, color: Color | None) -> None:
        for start, end in pairwise(path):
            self.rod(start, end, radius, color, type=GEOM.mjGEOM_CAPSULE)

    def ellipsoid(self, center: Numbers, radii: Numbers, color: Color | None, **more: Any) -> None:
        self.add(color, type=GEOM.mjGEOM_ELLIPSOID, pos=center, size=radii, **more)

    def revolve(self, profile: Profile, color: Color, sides: int = 24, **more: Any) -> None:
        angles = np.arange(sides) * 2 * np.pi / sides
        rings = [(r * np.cos(angles), r * np.sin(angles), np.full(sides, z)) for r, z in profile]
        here = np.arange(sides * (len(profile) - 1))
        beside = here - here % sides + (here + 1) % sides
        faces = np.stack([here, beside, beside + sides, here, beside + sides, here + sides], axis=1)
        mesh = self.spec.add_mesh(
            name=f"turned {len(self.spec.meshes)}",
            uservert=np.transpose(rings, (0, 2, 1)).ravel(),
            userface=faces.ravel(),
            inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
        )
        self.add(color, type=GEOM.mjGEOM_MESH, meshname=mesh.name, **more)

    def vessel(self, foot: float, rim: float, height: float, floor: float = 0.008) -> None:
        """The solid shapes of a round container. MuJoCo collides only convex ones."""
        self.disc(foot, 0, floor, None)
        middle, flare = (foot + rim) / 2 - 0.002, rim - foot
        size = (0.005, 2 * rim * np.tan(np.pi / WALL_PANELS) * 0.9, np.hypot(flare, height - 0.004))
        for angle in np.arange(WALL_PANELS) * 2 * np.pi / WALL_PANELS:
            lean = Rotation.from_euler("ZY", (angle, np.arctan2(flare, height - 0.004)))
            center = (middle * np.cos(angle), middle * np.sin(angle), height / 2 + 0.002)
            self.box(center, size, None, quat=np.roll(lean.as_quat(), 1))
