import numpy as np
import pytest

from reflect_ros.model.arm_shape import FOREARM, UPPER_ARM, UPPER_ARM_OFFSET, ArmSkeleton
from reflect_ros.model.kinematics import tool_transform

JOINTS = (0.3, -1.0, 1.6, -2.17, -1.57, 0.4)


def test_the_segments_join_the_base_to_the_flange():
    skeleton = ArmSkeleton.of(JOINTS)
    starts, ends = skeleton.segments.swapaxes(0, 1)
    assert not starts[0].any()
    assert np.array_equal(starts[1:], ends[:-1])
    tool_point = skeleton.flange + 0.15 * skeleton.tool_axis
    assert tool_point == pytest.approx(tool_transform(JOINTS, 0.15)[:3, 3])
    lengths = np.linalg.norm(ends - starts, axis=1)[[UPPER_ARM - 1, UPPER_ARM, FOREARM]]
    assert lengths == pytest.approx([UPPER_ARM_OFFSET, 0.425, 0.3922])
