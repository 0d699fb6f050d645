"""Runs every check on a stream of frames, and says what of each frame may be believed."""

from dataclasses import dataclass, replace
from operator import attrgetter

from reflect_ros.model.robot import Grip, RobotReport
from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.crosscheck.alignment import Alignment
from reflect_ros.perception.crosscheck.gripper import GripperCheck
from reflect_ros.perception.crosscheck.picture import FreezeCheck, blindness, freeze_fault
from reflect_ros.perception.crosscheck.repair_search import RepairSearch
from reflect_ros.perception.crosscheck.repairs import NO_REPAIR, Repair
from reflect_ros.perception.crosscheck.snapshot import Snapshot

PERIOD = 0.15
"""Seconds between checks. The frames between share the last one's findings."""
OLDEST_JOINTS = 0.25
"""Joints this old would put the arm, and a wrist camera, where it no longer is."""
BLINK = 0.5
"""Seconds for which a picture may show nothing, as when its exposure adapts, without a fault."""
UNCHECKED = "The camera's pose and depth, the joints and the gripper were not checked"


@dataclass(frozen=True, eq=False)
class CheckedFrame:
    frame: RgbdFrame
    """Repaired, with its pose in `base`."""
    robot: RobotReport | None
    """Repaired, and silent on a gripper that is at fault."""
    faults: tuple[SenseFault, ...]
    is_suspect: bool
    """The frame disagrees, though not yet for long enough to be a fault."""
    starts_afresh: bool
    """What earlier frames showed does not lie where it seemed to."""

    @property
    def is_blind(self) -> bool:
        return any(fault.blinds for fault in self.faults)


class CrossCheck:
    """Deterministic: it goes by sensor time alone."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._search = RepairSearch(settings)
        self._repair = NO_REPAIR
        self._repaired: SenseFault | None = None
        self._before: Snapshot | None = None
        self._blindness: SenseFault | None = None
        self._alignment: Alignment | None = None
        self._unresolved: SenseFault | None = None
        """A fault found before the resolution changed, which is still in force."""
        self._starts_afresh = self._was_placed = False

    @property
    def unchecked(self) -> str:
        """Why the camera and the arm have not been checked against each other, if they have not."""
        if self._before is None or (self._alignment and self._alignment.is_confirmed):
            return ""
        if self._before.frame.pose is None:
            reason = "no transform places the camera; record /tf_static, or set camera.pose"
        elif not self._before.has_arm:
            reason = "the arm's joint states are missing, or stamped apart from the pictures"
        elif self._before.frame.on_wrist:
            reason = "the camera never saw the same corners from two places"
        else:
            reason = "the arm was never clearly in view"
        return f"{UNCHECKED} against each other: {reason}."

    def check(self, frame: RgbdFrame, robot: RobotReport | None) -> CheckedFrame:
        """Takes frames in the order of their stamps. An earlier one shares the last findings."""
        self._starts_afresh, before = False, self._before
        if robot and abs(robot.stamp - frame.stamp) > OLDEST_JOINTS:
            robot = None
        if before is None or frame.stamp - before.stamp >= PERIOD:
            self._examine(Snapshot.shrunk(frame, robot))
        whole = self._applied(Snapshot(frame, robot))
        faults = (*(robot.sense_faults if robot else ()), *self._faults())
        robot = whole.robot
        if robot and any(fault.sense is Sense.GRIPPER for fault in faults):
            robot = replace(robot, grip=Grip.UNKNOWN, opening=None)
        is_suspect = (
            self._blindness is not None
            or any(stream.is_suspect for stream in self._streams)
            or (self._alignment is not None and self._alignment.is_suspect)
        )
        placed = replace(whole.frame, pose=whole.pose, on_wrist=False)
        return CheckedFrame(placed, robot, faults, is_suspect, self._starts_afresh)

    def _applied(self, given: Snapshot) -> Snapshot:
        return self._repair.applied(given, self._settings.robot.tcp_offset)

    def _examine(self, given: Snapshot) -> None:
        before, alignment = self._before, self._alignment
        if before is None:
            self._gripper = GripperCheck(given.stamp)
        if before is None or before.frame.depth.shape != given.frame.depth.shape:
            if alignment and given.frame.pose is not None:
                self._unresolved = self._unresolved or alignment.fault
            before = self._begin(given)
        is_settled = alignment and alignment.is_confirmed and not alignment.is_suspect
        if self._blindness or not is_settled:
            self._adopt(self._search.find(given), given)
        now = self._before = self._applied(given)
        self._was_placed |= now.frame.pose is not None
        blind = blindness(now, self._was_placed)
        self._blindness = blind and replace(blind, stamp=(self._blindness or blind).stamp)
        if blind or now.stamp <= before.stamp or self._starts_afresh:
            return
        for stream in self._streams:
            stream.add(now, before)
        if not any(stream.is_suspect or stream.is_fault for stream in self._streams):
            self._compare(now, before)

    def _begin(self, given: Snapshot) -> Snapshot:
        self._start, self._alignment = given.stamp, None
        self._streams = (
            FreezeCheck("colour", attrgetter("color")),
            FreezeCheck("depth", attrgetter("depth")),
        )
        return given

    def _compare(self, now: Snapshot, before: Snapshot) -> None:
        error = self._settings.perception.calibration_error
        self._alignment = alignment = self._alignment or Alignment(now, self._start, error)
        was_at_fault = alignment.fault is not None
        alignment.add(now, before)
        if alignment.fault or alignment.is_suspect:
            return
        if alignment.is_confirmed:
            self._unresolved = None
        self._starts_afresh = was_at_fault and now.pose is None
        if now.has_arm and before.has_arm:
            self._gripper.add(now, before, alignment.history)

    def _adopt(self, repair: Repair | None, given: Snapshot) -> None:
        if repair is None or repair is self._repair:
            return
        since = self._alignment.doubted_since if self._alignment else self._start
        since = min(since, self._blindness.stamp) if self._blindness else since
        found = SenseFault(since, repair.sense, repair.cause, repair.fix, repaired=True)
        self._repair, self._repaired = repair, None if repair is NO_REPAIR else found
        self._begin(given)
        self._gripper, self._unresolved = GripperCheck(given.stamp), None
        self._starts_afresh = True

    def _faults(self) -> tuple[SenseFault, ...]:
        assert self._before is not None
        blind = self._blindness
        if blind and self._before.stamp - blind.stamp < BLINK:
            blind = None
        frozen = [stream for stream in self._streams if stream.is_fault]
        misaligned = self._unresolved or (self._alignment.fault if self._alignment else None)
        if misaligned and misaligned.sense is Sense.CAMERA and not frozen:
            # Without noise to miss, it takes the arm to show that a stream is frozen.
            frozen = [stream for stream in self._streams if stream.has_repeated_in_motion]
        sight = blind or (freeze_fault(frozen) if frozen else misaligned)
        return tuple(filter(None, (sight, self._gripper.fault, self._repaired)))
