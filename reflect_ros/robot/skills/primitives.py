"""Pick, put, open, close and toggle, written once for any `Arm`.

The tool travels at the cell's clearance height and comes straight down on its target. Objects are
where the scene graph says; handles and switches are where they were taught.
"""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Event

import numpy as np

from reflect_ros.model.diagnosis import SkillCall
from reflect_ros.model.geometry import Transform, to_transform
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.settings.cell import CellSettings
from reflect_ros.model.settings.section import Pose
from reflect_ros.robot.arm import Arm, Fault, MotionError
from reflect_ros.robot.skills.placement import (
    Extent,
    Point,
    free_spot,
    furniture,
    grasp_pose,
    locate,
    loose_things,
    rests_in,
    swept,
    walls_around,
)

ARGUMENT_COUNTS = {
    "pick_up": 1, "put_in": 2, "put_on": 2, "open": 1, "close": 1, "toggle_on": 1, "toggle_off": 1,
}  # fmt: skip
BASE_KEEP_OUT = 0.28
"""A straight line nearer than this to the base's axis would turn the shoulder too fast."""
TOUCHDOWN = 0.025
"""Contact this near the end of a move counts as arrival: positions are no more accurate."""
FREE_SPOT_TOUCHDOWN = 0.045
"""The same on a spot that is seen to be free. The camera often misses a load's underside."""
SET_DOWN_GAP = 0.003
CONTAINER_FLOOR = 0.012


@dataclass(frozen=True, eq=False)
class Load:
    name: str
    size: Point
    foot: Point
    """The middle of its underside, relative to the tool."""


class Skills:
    """Runs one skill at a time, and remembers how it gripped what it carries."""

    def __init__(self, arm: Arm, cell: CellSettings) -> None:
        self._arm = arm
        self._cell = cell
        self._load: Load | None = None
        self._cancel = Event()
        self._feedback: Callable[[str], None] = lambda phase: None

    def run(
        self,
        call: SkillCall,
        scene: SceneGraph,
        cancel: Event | None = None,
        feedback: Callable[[str], None] = lambda phase: None,
    ) -> None:
        """Return once the skill is done and the arm is out of the way, or raise `MotionError`."""
        if call.skill not in self._cell.skills or ARGUMENT_COUNTS.get(call.skill) != len(call.args):
            written = f"{call.skill}({', '.join(call.args)})"
            raise MotionError(Fault.UNKNOWN_SKILL, f"This cell has no skill {written}.")
        self._cancel, self._feedback = cancel or Event(), feedback
        try:
            if call.skill == "pick_up":
                self._pick_up(call.args[0], scene)
            elif call.skill in ("put_in", "put_on"):
                self._put(call.args[0], call.args[1], scene, inside=call.skill == "put_in")
            else:
                self._operate(call.args[0], *self._taught_poses(call.skill, call.args[0]))
        except _MissedError as error:
            # What the tool ran into may be a person: it backs off the way it came, and no more.
            if error.fault is Fault.FORCE_LIMIT:
                self._rise()
            else:
                self._withdraw()
            raise
        self._withdraw()

    def _pick_up(self, name: str, scene: SceneGraph) -> None:
        if name in self._cell.fixtures or name in self._cell.surfaces:
            raise MotionError(Fault.UNKNOWN_SKILL, f"The {name} is fixed and cannot be picked up.")
        thing = locate(name, scene)
        around = [*furniture(self._cell), *loose_things(scene, self._cell, but=[name])]
        outline = next(each.outline for each in scene.objects if each.name == name)
        self._take_hold(name, grasp_pose(thing, outline, around + walls_around(thing, self._cell)))
        self._load = Load(name, thing.size, thing.foot - self._arm.pose()[:3, 3])

    def _put(self, name: str, target: str, scene: SceneGraph, inside: bool) -> None:
        load = self._carried(name, scene)
        foot, slack = self._resting_place(load, target, scene, inside)
        pose = self._arm.pose()
        pose[:3, 3] = foot - load.foot
        self._descend_on(pose, slack)
        self._let_go()

    def _operate(self, name: str, start: Pose, end: Pose) -> None:
        self._take_hold(name, to_transform(start))
        self._feedback("working")
        try:
            self._move_until_contact(to_transform(end), TOUCHDOWN)
        except _MissedError:
            self._let_go()
            raise
        self._let_go()

    def _taught_poses(self, skill: str, name: str) -> tuple[Pose, Pose]:
        fixture = self._cell.fixtures.get(name)
        if fixture and fixture.handle and skill in ("open", "close"):
            ends = fixture.handle.closed, fixture.handle.open
        elif fixture and fixture.switch and skill in ("toggle_on", "toggle_off"):
            ends = fixture.switch.off, fixture.switch.on
        else:
            raise MotionError(Fault.NOT_TAUGHT, f"cell.fixtures has no poses to {skill} {name}.")
        return ends if skill in ("open", "toggle_on") else (ends[1], ends[0])

    def _carried(self, name: str, scene: SceneGraph) -> Load:
        if not self._arm.holding():
            raise MotionError(Fault.GRIPPER_EMPTY, f"The gripper does not hold {name}.")
        if self._load and self._load.name == name:
            return self._load
        if scene.held != name:
            raise MotionError(Fault.GRIPPER_FULL, f"The gripper holds something other than {name}.")
        thing = locate(name, scene)
        return Load(name, thing.size, thing.foot - self._arm.pose()[:3, 3])

    def _resting_place(
        self, load: Load, target: str, scene: SceneGraph, inside: bool
    ) -> tuple[Point, float]:
        """Where the load's foot goes, and how far above that it may come to rest."""
        others = loose_things(scene, self._cell, but=(load.name, target))
        if surface := self._cell.surfaces.get(target):
            area = Extent.of(surface)
            spot, gap = free_spot(
                area, load.size, [*others, *map(swept, self._cell.fixtures.values())]
            )
            if gap < 0:
                raise MotionError(Fault.NO_ROOM, f"There is no room for {load.name} on {target}.")
            return np.append(spot, area.high[2] + SET_DOWN_GAP), FREE_SPOT_TOUCHDOWN

        fixture = self._cell.fixtures.get(target)
        area = Extent.of(fixture, fixture.travel) if fixture else locate(target, scene)
        # The middle half keeps a load off sloping walls and rims.
        middle = Extent(area.center - area.size / 4, area.center + area.size / 4)
        contents = [thing for thing in others if rests_in(thing, area)]
        spot, _ = free_spot(middle, load.size / 2, contents)
        if inside:
            return np.append(spot, area.low[2] + CONTAINER_FLOOR), max(area.size[2], TOUCHDOWN)
        return np.append(spot, area.high[2] + SET_DOWN_GAP), TOUCHDOWN

    def _take_hold(self, name: str, pose: Transform) -> None:
        if self._arm.holding():
            raise MotionError(Fault.GRIPPER_FULL, f"The gripper is not free to take {name}.")
        self._let_go()
        self._descend_on(pose, TOUCHDOWN)
        self._feedback("gripping")
        if not self._arm.grip(self._cancel):
            self._let_go()
            raise _MissedError(Fault.GRIPPER_EMPTY, f"The fingers closed without finding {name}.")

    def _let_go(self) -> None:
        self._arm.release(self._cancel)
        self._load = None

    def _descend_on(self, pose: Transform, slack: float) -> None:
        self._feedback("travelling")
        self._travel(_at_height(pose, max(self._cell.clearance, pose[2, 3])))
        self._feedback("lowering")
        self._move_until_contact(pose, slack)

    def _move_until_contact(self, pose: Transform, slack: float) -> None:
        try:
            self._arm.move(pose, self._cancel)
        except MotionError as error:
            if error.fault != Fault.FORCE_LIMIT:
                raise
            if (short := np.linalg.norm(self._arm.pose()[:3, 3] - pose[:3, 3])) > slack:
                reason = f"The tool met something {short * 100:.0f} cm short of its target."
                raise _MissedError(Fault.FORCE_LIMIT, reason) from error

    def _withdraw(self) -> None:
        self._feedback("withdrawing")
        pose = self._rise()
        if self._cell.home:
            pose[:3, 3] = self._cell.home
            self._travel(_at_height(pose, max(self._cell.clearance, pose[2, 3])))

    def _rise(self) -> Transform:
        pose = self._arm.pose()
        if pose[2, 3] < self._cell.clearance - SET_DOWN_GAP:
            self._arm.move(_at_height(pose, self._cell.clearance), self._cancel)
        return self._arm.pose()

    def _travel(self, target: Transform) -> None:
        for corner in _around_base(self._rise()[:2, 3], target[:2, 3]):
            pose = target.copy()
            pose[:2, 3] = corner
            self._arm.move(pose, self._cancel)


class _MissedError(MotionError):
    """The skill failed at its target, and the tool can safely go back up the way it came."""


def _at_height(pose: Transform, height: float) -> Transform:
    moved = pose.copy()
    moved[2, 3] = height
    return moved


def _around_base(start: Point, end: Point) -> list[Point]:
    """The corners of a path to `end` that comes no nearer the base than it must."""
    radii = np.hypot(*start), np.hypot(*end)
    nearest = np.hypot(*np.linspace(start, end, 50).T).min()
    if nearest >= min(BASE_KEEP_OUT, 0.9 * min(radii)):
        return [end]
    bearing = np.arctan2(start[1], start[0])
    turn = (np.arctan2(end[1], end[0]) - bearing + np.pi) % (2 * np.pi) - np.pi
    halfway = bearing + turn / 2
    via = np.mean(radii) * np.array([np.cos(halfway), np.sin(halfway)])
    return [*_around_base(start, via), *_around_base(via, end)]
