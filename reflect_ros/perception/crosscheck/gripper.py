"""Whether the gripper's signal agrees with what is seen to move with the tool."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from reflect_ros.model.geometry import Transform, apply
from reflect_ros.model.robot import Grip
from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.perception.crosscheck.snapshot import Snapshot
from reflect_ros.perception.geometry import Array, Colors, View, same_color

RESTING_SPEED = 0.02
SAME_PLACE = 0.015
FINGER_NOISE = 0.02
GRASP_RADIUS = 0.055
OTHER_SIDE = 0.04
CLEAR_OF_TOOL = 0.15
"""A place is described from a view in which the tool was at least this far from it."""
LIFTED, CARRIED = 0.04, 0.08
FEWEST_POINTS = 8
GLIMPSED, PLAINLY_SEEN = 0.25, 0.7
"""Shares of an object's points."""
PAUSES_KEPT = CLOSING_SNAPSHOTS = 8
REPORTING_DELAY = 0.5
"""Seconds by which an event of the fingers may precede the report of it."""
FIX = (
    "Check its driver and its clock, and robot.gripper_joint, gripper_open and gripper_closed. "
    "It counts again once it is seen to pick something up."
)


@dataclass(eq=False)
class _Pause:
    """Where the tool rested, and what had lain there before it came."""

    stamp: float
    tool: Transform
    points: Array
    colors: Colors
    approach: Snapshot | None
    """The tool on its way there, without what it then took."""
    taken: np.ndarray = field(init=False)
    """Which of the points have since been seen to be gone."""
    followed_from: Transform | None = None
    """Where the tool was when they were first seen with it, under the present grip."""

    until: float = field(init=False)
    """When the tool was last there."""

    def __post_init__(self) -> None:
        self.until = self.stamp
        self.taken = np.zeros(len(self.points), bool)

    def is_at(self, view: View, tool: Transform, least_share: float = GLIMPSED) -> bool:
        """Whether what was taken shows where a tool at that pose would hold it."""
        points, colors = self._held_by(tool), self.colors[self.taken]
        seen = view.compare(points)
        shown = seen.occupied & same_color(seen.colors, colors)
        # It may now turn another side to the camera. Only a colour that no gripper has shows that.
        around, its_colors = view.surface_around(points.mean(axis=0), GRASP_RADIUS)
        vivid = ~same_color(colors, colors[:, [1, 1, 1]])
        alike = same_color(colors[vivid, None], its_colors[None]) & (
            np.linalg.norm(points[vivid, None] - around[None], axis=2) < OTHER_SIDE
        )
        shown[vivid] |= alike.sum(axis=1) >= FEWEST_POINTS / 2
        telling = vivid if vivid.mean() > GLIMPSED else np.ones_like(vivid)
        missing = seen.free & ~shown
        return bool(shown[telling].mean() > max(least_share, missing[telling].mean()))

    def is_gone_from(self, view: View, tool: Transform) -> bool:
        return view.compare(self._held_by(tool)).free.mean() > 0.5 and not self.is_at(view, tool)

    def _held_by(self, tool: Transform) -> Array:
        return apply(tool @ np.linalg.inv(self.tool), self.points[self.taken])


class GripperCheck:
    def __init__(self, start: float) -> None:
        self.fault: SenseFault | None = None
        self._agreed = start
        self._pauses: deque[_Pause] = deque(maxlen=PAUSES_KEPT)
        self._grip, self._gripped = Grip.UNKNOWN, start
        self._load: _Pause | None = None
        """What has been seen to be carried since the fingers closed."""
        self._opening = 0.0
        """Of the fingers, when it was last seen between them."""
        self._empty: deque[Snapshot] = deque(maxlen=CLOSING_SNAPSHOTS)
        self._closed: Snapshot | None = None
        """The last snapshots before the fingers said that they hold, and the first since."""

    def add(self, now: Snapshot, before: Snapshot, history: Sequence[Snapshot]) -> None:
        assert now.robot is not None
        if now.robot.grip is not self._grip:
            self._closed = now if self._grip is Grip.EMPTY else None
            self._grip, self._gripped, self._load = now.robot.grip, now.stamp, None
            for pause in self._pauses:
                pause.followed_from = None
        if self._grip is Grip.UNKNOWN:
            return
        if now.tool_distance(before) < RESTING_SPEED * (now.stamp - before.stamp):
            self._note_pause(now, history)
        for pause in self._pauses:
            if _distance(pause.tool, now.tool) < SAME_PLACE:
                pause.until = now.stamp
        if self._grip is Grip.EMPTY:
            self._empty.append(now)
        carried = [pause for pause in self._pauses if self._follows_tool(pause, now)]
        if carried and all(self._closed_elsewhere(pause, now) for pause in carried):
            cause = "The gripper's signal says that it closed away from where its load was taken"
            self._fail(self._agreed - REPORTING_DELAY, f"{cause}: it is early or late.")
        elif carried and self._grip is Grip.HOLDING:
            self._load, self._agreed, self.fault = carried[-1], now.stamp, None
            self._opening = _opening(now)
        elif carried:
            cause = "The gripper's signal says empty while an object is seen to be carried"
            self._fail(self._agreed - REPORTING_DELAY, f"{cause}: it is stuck, late or misread.")
        elif abs(_opening(now) - self._opening) < FINGER_NOISE and (left := self._left_behind(now)):
            cause = "The gripper's signal says holding after its load was seen to be set down"
            self._fail(left.stamp, f"{cause}: it is stuck or late.")

    def _fail(self, since: float, cause: str) -> None:
        self.fault = self.fault or SenseFault(since, Sense.GRIPPER, cause, FIX)

    def _closed_elsewhere(self, pause: _Pause, now: Snapshot) -> bool:
        """Whether the signal has the fingers close before they reach a load, or after its lift."""
        if self._load or self._grip is not Grip.HOLDING or not (closed := self._closed):
            return False
        first, last = sorted((pause.stamp, closed.stamp))
        if any(
            first < each.stamp < last and len(each.points) >= FEWEST_POINTS for each in self._pauses
        ):
            return False  # Something lay nearer in time, and may be the load or its twin.
        # Fingers that only narrowed on their way have closed further since.
        is_early = (
            closed.stamp < pause.stamp
            and closed.tool[2, 3] - pause.tool[2, 3] > LIFTED
            and abs(_opening(closed) - _opening(now)) < FINGER_NOISE
        )
        is_late = any(
            opened.stamp > pause.until + REPORTING_DELAY
            and opened.tool[2, 3] - pause.tool[2, 3] > SAME_PLACE
            and _distance(opened.tool, pause.tool) > LIFTED
            and _opening(opened) - _opening(now) > FINGER_NOISE
            for opened in self._empty
        )
        return bool(is_early or is_late)

    def _note_pause(self, now: Snapshot, history: Sequence[Snapshot]) -> None:
        if self._pauses and _distance(self._pauses[-1].tool, now.tool) < SAME_PLACE:
            return
        clear = [
            each
            for each in list(history)[::-2]
            if each.has_arm and now.tool_distance(each) > CLEAR_OF_TOOL
        ]
        surfaces = [_surface_off_arm(each, now.tool[:3, 3]) for each in clear]
        nothing = np.zeros((0, 3)), np.zeros((0, 3), np.uint8)
        # The arm may have hidden the place as it came near, and an old view may be out of date.
        most = max((len(points) for points, _ in surfaces), default=0)
        points, colors = next((each for each in surfaces if len(each[0]) >= 0.8 * most), nothing)
        approach = clear[0] if clear else None
        self._pauses.append(_Pause(now.stamp, now.tool, points, colors, approach))

    def _follows_tool(self, pause: _Pause, now: Snapshot) -> bool:
        """Seen at the tool in two places, and gone from the first: a twin would not be."""
        if len(pause.points) < FEWEST_POINTS or now.tool[2, 3] - pause.tool[2, 3] < LIFTED:
            return False
        pause.taken |= now.view.compare(pause.points).free
        if pause.taken.sum() < FEWEST_POINTS:
            return False
        if not pause.is_at(now.view, now.tool):
            if pause.is_gone_from(now.view, now.tool):
                pause.followed_from = None
            return False
        if pause.followed_from is None:
            pause.followed_from = now.tool
        is_far = _distance(pause.followed_from, now.tool) > CARRIED
        if not (is_far and pause.is_gone_from(now.view, pause.followed_from)):
            return False
        # What the tool showed before it took anything is the gripper itself.
        return not (pause.approach and pause.is_at(pause.approach.view, pause.approach.tool))

    def _left_behind(self, now: Snapshot) -> _Pause | None:
        """A load that had slipped would have fallen, and not stayed where the tool rested."""
        load = self._load
        if load is None or load.is_at(now.view, now.tool):
            return None
        share = GLIMPSED if load.is_gone_from(now.view, now.tool) else PLAINLY_SEEN
        rests = (each for each in self._pauses if each.stamp > max(load.stamp, self._gripped))
        far = (each for each in rests if _distance(each.tool, now.tool) > CLEAR_OF_TOOL)
        return next((each for each in far if load.is_at(now.view, each.tool, share)), None)


def _opening(snapshot: Snapshot) -> float:
    return (snapshot.robot.opening if snapshot.robot else None) or 0.0


def _distance(one: Transform, other: Transform) -> float:
    return float(np.linalg.norm(one[:3, 3] - other[:3, 3]))


def _surface_off_arm(snapshot: Snapshot, center: Array) -> tuple[Array, Colors]:
    points, colors = snapshot.view.surface_around(center, GRASP_RADIUS)
    off_arm = ~snapshot.arm(GRASP_RADIUS / 2).covers(points)
    return points[off_arm], colors[off_arm]
