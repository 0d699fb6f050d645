"""Tracks what the gripper holds. The fingers' signal proposes a grasp, and the camera checks it."""

from collections import deque
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from reflect_ros.model.geometry import Transform, apply, to_transform
from reflect_ros.model.robot import Grip, RobotReport
from reflect_ros.model.scene import UNKNOWN_OBJECT
from reflect_ros.perception.detection import Detection
from reflect_ros.perception.geometry import Array, View, translation
from reflect_ros.perception.segmentation import LARGEST_UNNAMED, Cloud, Observation, observe_mask
from reflect_ros.perception.tracking.memory import Memory
from reflect_ros.perception.tracking.presence import Presence, check_presence, find_color_patch
from reflect_ros.perception.tracking.track import Track

FINGER_REACH = 0.02
LIFTED = 0.02
"""The tool has to move this far before the camera can tell whether an object follows."""
CARRIED_OFF = 0.05
"""Tool travel that shows an object was carried off: more than turning a knob causes."""
GRASP_LATENCY = 0.19
"""Seconds by which a grasp is reported late. The tool may have moved on by then."""
CONTRADICTION_TIME = 0.3
"""Seconds for which the camera must contradict the fingers to overrule them."""
AT_REST = 0.003
ON_HANDLE = 0.04
GRID = np.array(list(product((0, -1, 1), repeat=3)))


@dataclass(eq=False)
class _Grasp:
    """One grasp, from the fingers closing until they open."""

    tool: Transform | None
    """The tool's pose when the fingers closed."""
    candidates: list[Track]
    """The tracks that they may have closed on, the likeliest first."""
    on_handle: bool = False
    refuted: bool = False
    missing: str | None = None
    """The name, if any, of the load that the camera does not find in the fingers."""
    searched: bool = False
    load: list[Track] = field(default_factory=list)
    """The object that is being carried, then whatever rests in or on it."""
    motion: Transform = field(default_factory=lambda: np.eye(4))
    """The load's motion since the fingers closed."""
    contradicted_at: float | None = None


class GraspTracker:
    def __init__(self, memory: Memory, handles: Array, calibration_error: float) -> None:
        self._memory = memory
        self._handles = handles
        self._error = calibration_error
        self._grasp: _Grasp | None = None
        self._fingers = Grip.UNKNOWN
        self._tool: Transform | None = None
        self._tool_history: deque[tuple[float, Transform]] = deque()

    @property
    def held(self) -> Track | None:
        return self._grasp.load[0] if self._grasp and self._grasp.load else None

    @property
    def grip(self) -> Grip:
        if self.held:
            return Grip.HOLDING
        if self._grasp and self._is_disputed(self._grasp):
            return Grip.UNKNOWN
        if self._grasp and (self._grasp.on_handle or self._grasp.refuted):
            return Grip.EMPTY
        return self._fingers

    @property
    def on_handle(self) -> bool:
        return self._grasp is not None and self._grasp.on_handle

    @property
    def needs_detection(self) -> bool:
        """Whether the gripper has carried off something that is not tracked."""
        grasp = self._grasp
        if not self._holds_untracked or not grasp or grasp.tool is None or self._tool is None:
            return False
        return not grasp.searched and bool(
            np.linalg.norm((self._tool - grasp.tool)[:3, 3]) > CARRIED_OFF
        )

    @property
    def _holds_untracked(self) -> bool:
        return self.grip is Grip.HOLDING and self._grasp is not None and not self._grasp.candidates

    def update(self, view: View, robot: RobotReport | None) -> list[Track]:
        """Call after `Memory.check` on each frame. Returns the load that was released, if any."""
        located = robot and robot.tool_pose and view.frame.pose is not None
        tool = to_transform(robot.tool_pose) if robot and located else None
        resting = (
            tool is not None
            and self._tool is not None
            and np.abs(tool - self._tool).max() < AT_REST
        )
        self._tool, self._fingers = tool, robot.grip if robot else Grip.UNKNOWN
        self._remember_tool(view.frame.stamp)
        if self._fingers is Grip.EMPTY:
            released, self._grasp = self._release(), None
            return released
        if self._fingers is Grip.UNKNOWN and resting and not self.held:
            self._grasp = self._close()  # Without a gripper signal, any pause may be a grasp.
        elif self._fingers is Grip.HOLDING and not self._grasp:
            self._grasp = self._close()
        if self._grasp:
            self._grasp.candidates = [
                each for each in self._grasp.candidates if each in self._memory.tracks
            ]
        if not self._grasp or not self._grasp.candidates:
            return []
        if self._grasp.tool is None:
            self._follow_unlocated(self._grasp)
            return []
        return self._follow_tool(self._grasp, view, resting) if tool is not None else []

    def settle(self) -> None:
        """Accepts the gripper's signal now, unless the camera has contradicted it."""
        grasp = self._grasp
        if grasp and grasp.candidates and grasp.tool is not None and self.grip is Grip.HOLDING:
            self._lift(grasp, grasp.candidates[0])

    def after_detection(self, view: View, at_gripper: list[Observation]) -> None:
        """Ends the grasp of an object found elsewhere, and adds a track for an untracked load."""
        grasp = self._grasp
        # It was observed far from the gripper.
        if grasp and self.held and not self.held.state.carried:
            self._release()
            grasp.candidates, grasp.refuted = [], True
        if not self._holds_untracked or not grasp or self._tool is None:
            return
        point, carried_off = self._tool[:3, 3], self.needs_detection or grasp.searched
        named = [each for each in at_gripper if each.named and each.detection.confident]
        found = min(named, key=lambda each: each.shape.distance(point), default=None)
        if found is None or found.shape.distance(point) > self._error:
            found = self._between_fingers(grasp, view, point) if carried_off else None
        grasp.searched = carried_off
        if found:
            grasp.tool, grasp.candidates = self._tool, [self._memory.add(found)]
            self._lift(grasp, grasp.candidates[0])

    def _is_disputed(self, grasp: _Grasp) -> bool:
        """A poor calibration also loses a load, so it has left only once it is seen elsewhere."""
        named = (each for each in self._memory.tracks if each.name and each.name == grasp.missing)
        is_found = any(not (each.state.presumed or each.state.lost) for each in named)
        return grasp.missing is not None and not is_found

    def _between_fingers(self, grasp: _Grasp, view: View, point: Array) -> Observation | None:
        grasp.refuted = bool(view.compare(point + GRID * FINGER_REACH / 2).free.mean() > 0.7)
        grasp.missing = "" if grasp.refuted else None
        near = np.linalg.norm(view.points - point, axis=2) < 2 * FINGER_REACH
        return (
            None
            if grasp.refuted
            else observe_mask(view, Detection(UNKNOWN_OBJECT, 0.0, np.zeros(4)), near)
        )

    def _remember_tool(self, stamp: float) -> None:
        if self._tool is not None:
            self._tool_history.append((stamp, self._tool))
        while len(self._tool_history) > 1 and self._tool_history[1][0] <= stamp - GRASP_LATENCY:
            self._tool_history.popleft()

    def _close(self) -> _Grasp:
        tracks = [
            track for track in self._memory.tracks if track.shape.size.max() < 1.5 * LARGEST_UNNAMED
        ]
        if self._tool is None:
            return _Grasp(
                None, [track for track in tracks if track.name and not track.presence.vacated]
            )
        tool = self._tool_history[0][1] if self._fingers is Grip.HOLDING else self._tool
        point = tool[:3, 3]
        if (np.linalg.norm(self._handles - point, axis=1) < ON_HANDLE).any():
            return _Grasp(tool, [], on_handle=True)
        near = [
            track for track in tracks if track.shape.distance(point) < FINGER_REACH + self._error
        ]
        # If an object and its container both surround the fingers, prefer the smaller.
        near.sort(key=lambda track: track.shape.distance(point) + track.shape.size.max() / 8)
        return _Grasp(tool, near)

    def _follow_unlocated(self, grasp: _Grasp) -> None:
        """Without the tool's pose, takes the largest object that leaves its place as held."""
        vacated = [track for track in grasp.candidates if track.presence.vacated]
        if vacated and not grasp.load:
            self._lift(grasp, max(vacated, key=lambda track: track.shape.area))
        self._memory.lose(grasp.load)

    def _follow_tool(self, grasp: _Grasp, view: View, resting: bool) -> list[Track]:
        track = grasp.candidates[0]
        at_start = apply(np.linalg.inv(grasp.motion).astype(float), track.sample_points.points)
        motion = self._motion(grasp, at_start)
        carried_to = apply(motion, at_start)
        carried = self._presence_around(view, track, carried_to)
        origin = _presence_at(view, track, at_start)
        travelled = np.linalg.norm(carried_to - at_start, axis=1).mean()
        stayed = travelled > LIFTED and origin.confirmed > 0.3 and origin.undisturbed
        by_camera = origin.vacated and carried.present
        by_fingers = self._fingers is Grip.HOLDING and travelled > LIFTED and not origin.present
        if not grasp.load and (by_camera or by_fingers):
            self._lift(grasp, track)
        if grasp.load:
            self._carry(grasp, motion, carried.present)
        # Pose and image may be out of sync in motion, so a drop counts only with the tool at rest.
        dropped = bool(grasp.load) and carried.vacated and resting
        if not self._contradiction_lasts(
            grasp, view, (stayed and travelled > 2 * LIFTED) or dropped
        ):
            return []
        if stayed:
            self._carry(grasp, np.eye(4), seen=True)
        released = self._release()
        grasp.candidates = grasp.candidates[1:] if stayed else []
        grasp.refuted, grasp.missing = not grasp.candidates, None if stayed else track.name
        return [] if stayed else released

    def _motion(self, grasp: _Grasp, points: Array) -> Transform:
        """The tool's motion, turning about a point on the object to cancel calibration error."""
        assert grasp.tool is not None and self._tool is not None
        motion = self._tool @ np.linalg.inv(grasp.tool)
        gripped = grasp.tool[:3, 3]
        error = gripped.clip(points.min(axis=0), points.max(axis=0)) - gripped
        return translation(error) @ motion @ translation(-error)

    def _presence_around(self, view: View, track: Track, points: Array) -> Presence:
        """The track's presence at `points`, or within the calibration error of them."""
        presence, center = _presence_at(view, track, points), points.mean(axis=0)
        if presence.present:
            return presence
        patch = find_color_patch(view, track.shape, track.cloud, center, self._error)
        return Presence(confirmed=1.0) if patch else presence

    def _contradiction_lasts(self, grasp: _Grasp, view: View, contradicted: bool) -> bool:
        stamp = view.frame.stamp
        since = stamp if grasp.contradicted_at is None else grasp.contradicted_at
        lasted = contradicted and stamp - since >= CONTRADICTION_TIME
        grasp.contradicted_at = since if contradicted and not lasted else None
        return lasted

    def _lift(self, grasp: _Grasp, track: Track) -> None:
        grasp.load = grasp.load or [track, *self._memory.contents(track)]
        self._memory.ensure_name(track)
        self._memory.lift(grasp.load)

    def _carry(self, grasp: _Grasp, motion: Transform, seen: bool) -> None:
        self._memory.carry(grasp.load, motion @ np.linalg.inv(grasp.motion), seen)
        grasp.motion = motion

    def _release(self) -> list[Track]:
        if not self._grasp:
            return []
        released, self._grasp.load, self._grasp.motion = self._grasp.load, [], np.eye(4)
        self._memory.end_grasp(released)
        return released


def _presence_at(view: View, track: Track, points: Array) -> Presence:
    """The track's presence if its sample points were at `points`."""
    return check_presence(view, [(track.shape, Cloud(points, track.sample_points.colors))])[0]
