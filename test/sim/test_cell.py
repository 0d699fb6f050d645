from contextlib import closing

import numpy as np
import pytest

from reflect_ros.model.geometry import apply
from reflect_ros.model.kinematics import ARM_JOINTS, tool_transform
from reflect_ros.model.sensors import AudioChunk, JointSample, RgbdFrame, SafetySample, WrenchSample
from reflect_ros.robot.skills.primitives import Skills
from reflect_ros.sim import truth
from reflect_ros.sim.cell import GRIPPER, PROTECTIVE_STOP, Cell
from reflect_ros.sim.cell_settings import cell_settings
from reflect_ros.sim.physics.kitchen import TABLE, Setup
from reflect_ros.sim.scenario import read_step
from reflect_ros.sim.teaching.examples import visible_boxes

SETUP = Setup({"can": TABLE, "bowl": TABLE})


@pytest.fixture(scope="module")
def run():
    """A can is picked up and slips; then the arm is struck."""
    readings = []
    with closing(Cell(SETUP, (3, 4), readings.append)) as cell:
        Skills(cell, cell_settings()).run(read_step("pick up can"), truth.scene(cell.world))
        slipped = cell.now
        cell.slip()
        cell.wait(1.5)
        cell.halt(PROTECTIVE_STOP)
        cell.wait(0.2)
    return cell, slipped, lambda kind: [item for item in readings if isinstance(item, kind)]


def test_joints_give_the_tool_pose_by_the_real_kinematics(run):
    cell, _, of = run
    joints = [of(JointSample)[-1].positions[name] for name in ARM_JOINTS]
    assert tool_transform(joints, GRIPPER.tcp_offset) == pytest.approx(cell.pose(), abs=1e-3)


def test_the_knuckle_stalls_on_the_can_and_shuts_after_the_slip(run):
    _, slipped, of = run
    knuckle = {sample.stamp: sample.positions[GRIPPER.gripper_joint] for sample in of(JointSample)}
    held = knuckle[max(stamp for stamp in knuckle if stamp <= slipped)]
    assert (knuckle[min(knuckle)], knuckle[max(knuckle)]) == (0, 0.7929)
    assert held == pytest.approx(0.7929 * (1 - 58 / 85), abs=0.02)


def test_depth_puts_the_counter_at_zero_with_noise_and_holes(run):
    frame = run[2](RgbdFrame)[0]
    rows, columns = np.mgrid[440:480, 0:640]
    lens, depth = frame.intrinsics, frame.depth[rows, columns]
    rays = np.stack([(columns - lens.cx) / lens.fx, (rows - lens.cy) / lens.fy, 0 * rows + 1], -1)
    heights = apply(frame.pose, (rays * depth[..., None])[depth > 0])[:, 2]
    assert abs(np.median(heights)) < 0.001
    assert 0.0005 < np.percentile(np.abs(heights), 68) < 0.004
    assert 0.002 < (frame.depth == 0).mean() < 0.05


def test_the_fall_is_heard_over_the_motors(run):
    _, slipped, of = run
    loudness = {chunk.stamp: np.abs(chunk.samples).max() for chunk in of(AudioChunk)}
    before = max(level for stamp, level in loudness.items() if stamp < slipped)
    assert max(level for stamp, level in loudness.items() if stamp < slipped + 0.6) > 4 * before


def test_a_collision_shows_in_the_wrench_and_the_safety_mode(run):
    _, _, of = run
    assert [sample.mode for sample in of(SafetySample)] == [1, 3]
    assert max(np.linalg.norm(sample.force) for sample in of(WrenchSample)) > 100


def test_taught_boxes_fit_their_objects(run):
    boxes = visible_boxes(run[0].world)
    assert set(boxes) == {"can", "bowl"}
    assert all(0.03 < right - left < 0.2 for left, _, right, _ in boxes.values())


def test_the_seed_decides_the_kitchen():
    def picture(seed):
        readings = []
        with closing(Cell(SETUP, seed, readings.append)) as cell:
            cell.wait(0.2)
        return readings[-1]

    first, again, other = map(picture, [(1, 1), (1, 1), (1, 2)])
    assert np.array_equal(first.color, again.color)
    assert np.array_equal(first.depth, again.depth)
    assert not np.allclose(first.pose, other.pose, atol=0.005)
