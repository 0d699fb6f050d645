"""Ground truth, for scoring, teaching and the scripted robot. Perception never gets it."""

import re

import mujoco
import numpy as np

from reflect_ros.model.scene import SceneGraph, SceneObject
from reflect_ros.robot.skills import Extent
from reflect_ros.sim.physics import GEOM, SOLID, TABLE, SimWorld, furniture

AJAR = 0.025
RESTING_GAP = 0.014
FILLED, EMPTY = "filled with water", "empty"


def extent(world: SimWorld, name: str) -> Extent:
    """The upright box around an object's solid shapes, or a hollow fixture's inside."""
    if name == TABLE:
        return Extent(np.array([-1.3, -1.0, -0.1]), np.array([1.3, 0.45, 0.0]))
    if name in ("sink", "drawer"):
        center, size = furniture.SINK_CENTER, furniture.SINK_SIZE
        if name == "drawer":
            x, y, z = furniture.DRAWER_CENTER
            center, size = (x, y - world.drawer_travel, z), furniture.DRAWER_SIZE
        return Extent.of(SceneObject(name, center=center, size=size))
    model = world.model
    solids = np.flatnonzero(
        (model.geom_bodyid == model.body(name).id) & (model.geom_group == SOLID)
    )
    centers = world.data.geom_xpos[solids]
    halves = np.array([_half_size(model.geom(g), world.data.geom(g).xmat) for g in solids])
    return Extent((centers - halves).min(axis=0), (centers + halves).max(axis=0))


def states(world: SimWorld) -> dict[str, str]:
    return {
        "drawer": "open" if world.drawer_travel > AJAR else "closed",
        **{name: "on" if world.is_on(name) else "off" for name in world.knobs},
        **{name: FILLED if level > 0.5 else EMPTY for name, level in world.water.items()},
    }


def scene(world: SimWorld) -> SceneGraph:
    """Where every loose object is."""
    boxes = {name: extent(world, name) for name in world.things}
    objects = (
        SceneObject(name, center=tuple(box.center), size=tuple(box.size))
        for name, box in boxes.items()
    )
    return SceneGraph(0.0, tuple(objects), held=world.held)


def goal_holds(world: SimWorld, goal: str) -> bool:
    """The simulator's own test of a goal such as "apple is inside drawer and drawer is closed"."""
    return all(_holds(world, *clause.split(" is ")) for clause in goal.split(" and "))


def _holds(world: SimWorld, subject: str, claim: str) -> bool:
    relation = re.fullmatch("(inside|on top of) (.+)", claim)
    if relation is None:
        return states(world)[subject] == claim
    thing, place = extent(world, subject), extent(world, relation[2])
    within = np.all(np.abs(thing.center - place.center)[:2] < place.size[:2] / 2)
    if subject == world.held or not within:
        return False
    if relation[1] == "inside":
        return bool(place.low[2] - RESTING_GAP < thing.low[2] < place.high[2] - 0.005)
    # The stove's top is only a centimetre above the table's.
    gap = RESTING_GAP / 3 if relation[2] == TABLE else RESTING_GAP
    return bool(abs(thing.low[2] - place.high[2]) < gap)


def _half_size(geom: mujoco.MjsGeom, rotation: np.ndarray) -> np.ndarray:
    axes, size = np.abs(rotation.reshape(3, 3)), geom.size
    if geom.type == GEOM.mjGEOM_BOX:
        return axes @ size
    if geom.type == GEOM.mjGEOM_ELLIPSOID:
        return np.linalg.norm(axes * size, axis=1)
    flat_ended = geom.type == GEOM.mjGEOM_CYLINDER
    return size[1] * axes[:, 2] + size[0] * (np.hypot(*axes[:, :2].T) if flat_ended else 1)
