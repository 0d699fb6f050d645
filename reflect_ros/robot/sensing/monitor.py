"""The robot's own readings in; its state and its events out."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from reflect_ros.model.geometry import to_pose
from reflect_ros.model.kinematics import ARM_JOINTS, tool_transform
from reflect_ros.model.robot import Grip, RobotEvent, RobotEventKind, RobotReport
from reflect_ros.model.sense_fault import Sense
from reflect_ros.model.sensors import JointSample, RobotSample, SafetySample, WrenchSample
from reflect_ros.model.settings import Settings
from reflect_ros.robot.sensing.contact import ContactDetector
from reflect_ros.robot.sensing.grip import SETTLING, SHUT, GripTracker
from reflect_ros.robot.sensing.jumps import JumpCheck

REPORT_PERIOD = 0.0195
"""Just under 20 ms, so that rounding does not halve the rate of a 50 Hz arm."""
ARM_SILENCE = 0.25
"""Reports are sent on arm samples, so that stamp and pose match, unless none came in this time."""
CLOCK_JUMP = 1.0
"""A stamp this many seconds in the past resets the monitor; a nearer one is only out of order."""
SILENCE = 1.0
"""Seconds after which a stream's last reading is stale."""
UNLOADING = 1.0
"""Seconds after letting go in which the load's weight may still leave the wrist."""
ARM_JUMP, GRIPPER_JUMP = (0.1, 3 * math.pi), (0.15, 8.0)
"""Tolerance and top speed: in radians for the arm, and in strokes for the gripper."""

STOPS = {
    # Protective stop, the three safeguard stops, and the safety system's violation and fault.
    **dict.fromkeys((3, 5, 12, 13, 8, 9), RobotEventKind.PROTECTIVE_STOP),
    **dict.fromkeys((6, 7), RobotEventKind.EMERGENCY_STOP),
}


class JointFinder:
    """Picks joints out of messages by name, keeping to the first arm that fits the prefix."""

    def __init__(self, joints: Iterable[str], prefix: str) -> None:
        self._prefix = prefix
        self._names: dict[str, str | None] = dict.fromkeys(joints)

    def find(self, positions: Mapping[str, float]) -> dict[str, float]:
        """The finite positions of our joints, under their names without prefix."""
        found = {}
        for joint, name in self._names.items():
            name = self._names[joint] = name or self._full_name(joint, positions)
            if name is not None and math.isfinite(position := positions.get(name, math.nan)):
                found[joint] = position
        return found

    def _full_name(self, joint: str, names: Iterable[str]) -> str | None:
        fitting = [name for name in names if name.endswith(joint)]
        prefixed = [name for name in fitting if name.startswith(self._prefix)]
        bare = joint if joint in fitting else None
        return min(prefixed, key=lambda name: (len(name), name), default=bare)


class RobotMonitor:
    def __init__(self, settings: Settings) -> None:
        self._settings = robot = settings.robot
        self._finder = JointFinder((*ARM_JOINTS, robot.gripper_joint), robot.tf_prefix)
        self._stop: RobotEventKind | None = None
        self._reset()

    def _reset(self) -> None:
        self._gripper = GripTracker()
        self._contacts = ContactDetector(self._settings.contact_force)
        self._arm_jumps = JumpCheck(Sense.ARM, *ARM_JUMP)
        self._gripper_jumps = JumpCheck(Sense.GRIPPER, *GRIPPER_JUMP)
        self._joints: dict[str, float] = {}
        self._latest: dict[str, float] = {}
        self._last_sample: dict[str, float] = {}
        """When each stream last had a sample, by whichever stream's clock is furthest ahead."""
        self._vertical = np.array([0.0, 0.0, 1.0])  # The tool is taken to point down at first.
        self._reported = self._last_held = self._unsure_until = -math.inf

    def observe(self, sample: RobotSample) -> RobotReport | None:
        """A report if one is due or something happened."""
        if not math.isfinite(sample.stamp):
            return None
        if isinstance(sample, SafetySample):
            # Safety modes carry no stamp of their own, so theirs never moves the clock.
            event = self._observe_safety(sample)
            return self._report(sample.stamp, event) if event else None
        if isinstance(sample, JointSample):
            event = self._observe_joints(sample)
        else:
            event = self._observe_wrench(sample)
        arm_age = sample.stamp - self._latest.get("arm", -math.inf)
        due = sample.stamp - self._reported >= REPORT_PERIOD and not 0 < arm_age < ARM_SILENCE
        if not (event or due):
            return None
        self._reported = max(self._reported, sample.stamp)
        return self._report(self._reported, event)

    def _in_order(self, stream: str, stamp: float) -> bool:
        """Each stream has its own clock, since each may come from another computer."""
        lag = self._latest.get(stream, stamp) - stamp
        if lag > CLOCK_JUMP:
            self._reset()
        elif lag > 0:
            return False
        self._latest[stream] = stamp
        self._last_sample[stream] = max(self._latest.values())
        return True

    def _is_live(self, stream: str, silence: float = SILENCE) -> bool:
        return (
            stream in self._last_sample
            and max(self._last_sample.values()) - self._last_sample[stream] < silence
        )

    def _breaks_silence(self, stream: str, stamp: float) -> bool:
        return stamp - self._latest.get(stream, stamp) > SILENCE

    def _observe_joints(self, sample: JointSample) -> RobotEvent | None:
        robot = self._settings
        positions = self._finder.find(sample.positions)
        knuckle = positions.pop(robot.gripper_joint, None)
        if positions and self._in_order("arm", sample.stamp):
            self._joints.update(positions)
            self._arm_jumps.add(sample.stamp, positions)
        was_silent = self._breaks_silence("gripper", sample.stamp)
        if knuckle is None or not self._in_order("gripper", sample.stamp):
            return None
        opening = (knuckle - robot.gripper_closed) / (robot.gripper_open - robot.gripper_closed)
        if was_silent:  # It takes a moment to tell what the fingers did meanwhile.
            self._unsure_until = sample.stamp + 2 * SETTLING
        if was_silent and opening < SHUT and self._gripper.grip is Grip.HOLDING:
            self._gripper = GripTracker()  # The fingers may have let go meanwhile: it is no slip.
        if self._gripper.may_hold:
            self._last_held = sample.stamp
        opening = min(max(opening, 0.0), 1.0)
        self._gripper_jumps.add(sample.stamp, {robot.gripper_joint: opening})
        if self._gripper_jumps.fault:
            self._gripper = GripTracker()
        return self._gripper.update(sample.stamp, opening)

    def _observe_wrench(self, sample: WrenchSample) -> RobotEvent | None:
        if self._breaks_silence("wrench", sample.stamp):  # A change across it is not sudden.
            self._contacts = ContactDetector(self._settings.contact_force)
        if not math.isfinite(sum(sample.force)) or not self._in_order("wrench", sample.stamp):
            return None
        loaded = sample.stamp - self._last_held < UNLOADING
        contact = self._contacts.update(sample, self._vertical if loaded else None)
        return None if self._gripper.grasping else contact  # Closing fingers push the object.

    def _observe_safety(self, sample: SafetySample) -> RobotEvent | None:
        before, self._stop = self._stop, STOPS.get(sample.mode)
        return RobotEvent(sample.stamp, self._stop) if self._stop and self._stop != before else None

    def _report(self, stamp: float, event: RobotEvent | None) -> RobotReport:
        joints: tuple[float, ...] = ()
        pose: tuple[float, ...] = ()
        has_arm = self._is_live("arm", ARM_SILENCE) and not self._arm_jumps.fault
        if len(self._joints) == len(ARM_JOINTS) and has_arm:
            joints = tuple(self._joints[joint] for joint in ARM_JOINTS)
            tool = tool_transform(joints, self._settings.tcp_offset)
            pose, self._vertical = to_pose(tool), tool[2, :3]
        has_gripper = self._is_live("gripper")
        is_sure = has_gripper and self._latest["gripper"] > self._unsure_until
        return RobotReport(
            stamp=stamp,
            joints=joints,
            tool_pose=pose,
            opening=self._gripper.opening if has_gripper else None,
            force=self._contacts.force if self._is_live("wrench") else None,
            grip=self._gripper.grip if is_sure else Grip.UNKNOWN,
            events=(event,) if event else (),
            sense_faults=tuple(filter(None, (self._arm_jumps.fault, self._gripper_jumps.fault))),
        )
