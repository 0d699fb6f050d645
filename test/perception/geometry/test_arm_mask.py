import numpy as np
from perception.rendered_table import RED, RenderedTable, ball, block, names

from reflect_ros.model.geometry import to_pose
from reflect_ros.model.kinematics import link_frames, tool_transform
from reflect_ros.model.robot import Grip, RobotReport
from reflect_ros.perception.geometry.arm_mask import ArmMask


def report(pan):
    joints = (pan, -1.0, 1.6, -2.17, -1.57, 0.0)
    return RobotReport(0.0, joints, to_pose(tool_transform(joints, 0.15)), grip=Grip.EMPTY)


def test_the_mask_covers_the_links_and_spares_what_the_fingers_hold():
    robot = report(0.3)
    arm, origins = ArmMask.of(robot, 0.05), link_frames(robot.joints)[:, :3, 3]
    assert arm.covers(origins + np.array([0.05, 0.05, 0])).all()
    assert not arm.covers(np.array([robot.tool_pose[:3], (0.3, 0.5, 0.0)])).any()


def test_an_arm_that_looks_like_an_object_is_ignored_despite_a_poor_calibration():
    table = RenderedTable(cube=block("cube", RED, (-0.45, -0.45, 0)))
    table.pose[:3, 3] += (-0.45, -0.4, 0.3)
    table.robot = report(-1.5)
    table.run()
    for pan in (0.3, 0.5, 0.7):
        table.robot = report(pan)
        wrist = link_frames(table.robot.joints)[4, :3, 3]
        table.props["wrist"] = ball("cube", RED, wrist + np.array([0.04, 0.03, -0.05]), 0.05)
        graph = table.run()
    assert table.detection_passes == 1
    assert len(table.boxes) == 2
    assert names(graph) == names(table.perceiver.inspect()) == {"cube"}
