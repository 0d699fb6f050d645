"""Perception as the task's marks drive it. For the scene_graph node and the offline run."""

from dataclasses import replace
from queue import SimpleQueue

import cv2
import numpy as np

from reflect_ros.model.robot import RobotReport
from reflect_ros.model.scene import ARM_IS_LOST, ProposedStates, SceneGraph, Target
from reflect_ros.model.sense_fault import SenseFault
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.perception.crosscheck import CheckedFrame, CrossCheck
from reflect_ros.perception.perceiver import Perceiver
from reflect_ros.reasoning.language import targets

# This many frames from the past, in a row, are not just late: the clock has jumped back.
CLOCK_JUMP_FRAMES = 3


class TaskPerception:
    def __init__(self, settings: Settings) -> None:
        self.perceiver = Perceiver(settings)
        self._settings = settings
        self.reset()

    def reset(self) -> None:
        """Resets for another recording, and forgets the last task's targets."""
        self._targets: tuple[Target, ...] = ()
        self._proposals: SimpleQueue[ProposedStates] = SimpleQueue()
        self._task_is_new = self._step_is_open = False
        self.forget()
        self.perceiver.look_for(self._targets)

    def forget(self) -> None:
        self.perceiver.forget()
        self._crosscheck = CrossCheck(self._settings)
        self._faults: tuple[SenseFault, ...] = ()
        self._last_arrival = self._last_frame = float("-inf")
        """The stamps of the last frame that came in order, and of the last that was looked at."""
        self._late_frames = 0
        self._shape: tuple[int, ...] = ()
        """Of this task's first picture. Perception forgets what it saw at another resolution."""
        self._has_arm = False
        """The arm's position has been known during this task."""
        self._scene = SceneGraph(0.0)
        self._inspection: SceneGraph | None = None

    def propose(self, proposal: ProposedStates) -> None:
        """May be called from any thread; it takes effect at the next frame."""
        self._proposals.put(proposal)

    def see(self, frame: RgbdFrame, robot: RobotReport | None) -> list[SceneGraph]:
        self._late_frames = self._late_frames + 1 if frame.stamp <= self._last_arrival else 0
        if self._late_frames:
            is_far = frame.stamp < self._last_arrival - self._settings.summary.stale_after
            if not (is_far and self._late_frames >= CLOCK_JUMP_FRAMES):
                return []
            self.forget()
        self._last_arrival, self._shape = frame.stamp, self._shape or frame.depth.shape
        checked = self._crosscheck.check(_resized(frame, *self._shape), robot)
        self._faults = checked.faults
        return [self._with_checks(scene) for scene in self._perceive(checked)]

    def mark(self, event: TaskEvent) -> list[SceneGraph]:
        """Answers each end mark with an inspection; without a recent frame, with an empty graph."""
        ends_step, self._step_is_open = self._step_is_open, event.mark is Mark.STEP_START
        is_end = ends_step or event.mark in (Mark.STEP_END, Mark.TASK_END)
        scenes = [self._with_checks(self._inspect(event.stamp))] if is_end else []
        if event.mark is Mark.TASK_START:
            self._targets = targets(event.task, self._settings)
            self.perceiver.look_for(self._targets)
            self._task_is_new, self._has_arm, self._shape = True, False, ()
        return scenes

    def _perceive(self, checked: CheckedFrame) -> list[SceneGraph]:
        frame, robot = checked.frame, checked.robot
        if checked.starts_afresh:
            self.perceiver.forget()
            self._task_is_new = True
        has_arm = bool(robot and robot.joints and frame.pose is not None)
        if checked.is_blind or (checked.is_suspect and self._is_blind(frame.stamp)):
            # Perception keeps what it knew, and still follows the gripper.
            frame = replace(frame, depth=np.zeros_like(frame.depth))
        # Unmasked, the arm's links would be taken for objects.
        elif checked.is_suspect or (self._has_arm and not has_arm):
            return [self._repeat_last_scene(frame.stamp)]
        self._has_arm |= has_arm
        self._last_frame, self._inspection = frame.stamp, None
        self._take_proposals()
        self._scene = self.perceiver.observe(frame, robot)
        if not self._task_is_new or frame is not checked.frame:
            return [self._scene]
        self._task_is_new = False
        return [self._scene, self._inspect(frame.stamp)]

    def _with_checks(self, scene: SceneGraph) -> SceneGraph:
        return replace(scene, sense_faults=self._faults, unchecked=self._crosscheck.unchecked)

    def _take_proposals(self) -> None:
        while not self._proposals.empty():
            proposal = self._proposals.get()
            self._targets = tuple(
                replace(target, states=(proposal.states,))
                if target.name == proposal.name
                else target
                for target in self._targets
            )
            self.perceiver.look_for(self._targets)

    def _is_blind(self, stamp: float) -> bool:
        return stamp - self._last_frame > self._settings.summary.stale_after

    def _repeat_last_scene(self, stamp: float) -> SceneGraph:
        """Repeats the last scene for a moment, since the joints may only be slow or late."""
        if self._is_blind(stamp):
            return SceneGraph(stamp, limits=(ARM_IS_LOST,))
        return replace(self._scene, stamp=stamp, picture=b"")

    def _inspect(self, stamp: float) -> SceneGraph:
        if self._is_blind(stamp):
            return SceneGraph(stamp, inspected=True)
        self._inspection = self._inspection or self.perceiver.inspect()
        return replace(self._inspection, stamp=max(stamp, self._last_frame))


def _resized(frame: RgbdFrame, height: int, width: int) -> RgbdFrame:
    if frame.depth.shape == (height, width):
        return frame
    lens, size = frame.intrinsics, (width, height)
    down, across = height / frame.depth.shape[0], width / frame.depth.shape[1]
    cx, cy = (lens.cx + 0.5) * across - 0.5, (lens.cy + 0.5) * down - 0.5
    return replace(
        frame,
        color=np.asarray(cv2.resize(frame.color, size)),
        depth=np.asarray(cv2.resize(frame.depth, size, interpolation=cv2.INTER_NEAREST_EXACT)),
        intrinsics=Intrinsics(lens.fx * across, lens.fy * down, cx, cy),
    )
