import numpy as np
import pytest

from reflect_ros.model.robot import RobotReport
from reflect_ros.model.scene import ProposedStates, SceneGraph
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.pipeline.task_perception import TaskPerception


class NotingPerceiver:
    def __init__(self):
        self.targets, self.frames = (), []

    def look_for(self, targets):
        self.targets = targets

    def forget(self):
        self.frames.clear()

    def observe(self, frame, robot):
        self.frames.append(frame.stamp)
        return SceneGraph(frame.stamp)

    def inspect(self):
        return SceneGraph(self.frames[-1], inspected=True, held="seen")


@pytest.fixture
def perception():
    perception = TaskPerception(Settings())
    perception.perceiver = NotingPerceiver()
    return perception


def show(perception, *stamps, joints=()):
    color, depth = np.full((2, 2, 3), 128, np.uint8), np.ones((2, 2), np.float32)
    for stamp in stamps:
        frame = RgbdFrame(stamp, color, depth, Intrinsics(1, 1, 1, 1), np.eye(4))
        perception.see(frame, RobotReport(stamp, joints))


def test_late_and_repeated_frames_are_ignored(perception):
    show(perception, 10, 11, 11, 5, 12)
    assert perception.perceiver.frames == [10, 11, 12]


def test_a_clock_that_jumps_back_starts_afresh(perception):
    show(perception, 10, 11, 1, 2, 3, 4)
    assert perception.perceiver.frames == [3, 4]


@pytest.mark.parametrize(("end", "held"), [(11, "seen"), (20, "")])
def test_a_step_is_never_judged_on_a_stale_frame(perception, end, held):
    show(perception, 10)
    (scene,) = perception.mark(TaskEvent(end, Mark.STEP_END))
    assert (scene.stamp, scene.held) == (end, held)


def test_sight_pauses_while_the_arm_is_lost_but_no_longer_than_the_task(perception):
    show(perception, 1, joints=(0,) * 6)
    show(perception, 2, 4)
    (scene,) = perception.mark(TaskEvent(4, Mark.STEP_END))
    assert (scene.inspected, scene.held) == (True, "")
    show(perception, 5, joints=(0,) * 6)
    show(perception, 6)
    perception.mark(TaskEvent(6, Mark.TASK_START))
    show(perception, 7)
    assert perception.perceiver.frames == [1, 5, 7]


def test_proposed_states_reach_perception(perception):
    perception.mark(TaskEvent(0, Mark.TASK_START, Task(plan=("pick up sprocket",))))
    perception.propose(ProposedStates("sprocket", ("oiled", "dry")))
    show(perception, 1)
    (target,) = perception.perceiver.targets
    assert (target.name, target.states) == ("sprocket", (("oiled", "dry"),))


def test_a_recording_inherits_nothing_from_one_that_broke_off(perception):
    perception.mark(TaskEvent(0, Mark.TASK_START, Task(plan=("pick up mug",))))
    perception.mark(TaskEvent(0, Mark.STEP_START))
    perception.reset()
    assert perception.perceiver.targets == ()
    assert perception.mark(TaskEvent(0, Mark.TASK_START)) == []


def test_a_clock_that_jumps_back_while_sight_pauses_starts_afresh(perception):
    show(perception, 1, joints=(0,) * 6)
    show(perception, 50)
    show(perception, 10, 11, 12, 13, joints=(0,) * 6)
    assert perception.perceiver.frames == [12, 13]


def test_a_task_is_seen_at_one_resolution(perception):
    seen = []
    perception.perceiver.observe = lambda frame, _: seen.append(frame) or SceneGraph(frame.stamp)
    color, depth = np.full((4, 4, 3), 128, np.uint8), np.ones((4, 4), np.float32)
    finer = RgbdFrame(2, color, depth, Intrinsics(2, 2, 2.5, 2.5), np.eye(4))
    show(perception, 1)
    perception.see(finer, None)
    assert (seen[1].depth.shape, seen[1].intrinsics) == ((2, 2), seen[0].intrinsics)
