import numpy as np
import pytest
from ros_messages import camera_info, image, transform

from reflect_ros.messages.camera import CameraStream
from reflect_ros.messages.topics import Role
from reflect_ros.model.errors import InputError
from reflect_ros.model.settings import Settings

COLOR = np.zeros((120, 160, 3), np.uint8)
WALL = np.full((120, 160), 2000, np.uint16)


def decode(*edges, static=(), depth=WALL, depth_info=None, stamp=1.0, **settings):
    camera = CameraStream(Settings.model_validate(settings))
    camera.add(Role.COLOR_INFO, camera_info(160, 120, 200), 0)
    if depth_info:
        camera.add(Role.DEPTH_INFO, depth_info, 0)
    for edge in edges:
        camera.add(Role.TRANSFORMS, edge, 0)
    for edge in static:
        camera.add(Role.STATIC_TRANSFORMS, edge, 0)
    camera.add(Role.COLOR, image(COLOR, "rgb8"), stamp)
    frame = depth_info.header.frame_id if depth_info else "color"
    (pair,) = camera.add(Role.DEPTH, image(depth, "16UC1", frame=frame), stamp)
    return camera.decode(pair)


def test_a_pose_in_base_link_is_turned_into_base():
    frame = decode(
        transform("base_link", "mount", (0.4, 0.1, 0)), transform("mount", "color", (0, 0, 0.2))
    )
    np.testing.assert_allclose(frame.pose[:3, 3], (-0.4, -0.1, 0.2))
    np.testing.assert_allclose(np.diag(frame.pose), (-1, -1, 1, 1))


def test_a_camera_and_an_arm_that_share_a_world_frame_are_joined():
    edges = transform("world", "ur_base", (1, 0, 0)), transform("world", "color", (1, 2, 3))
    np.testing.assert_allclose(decode(*edges, robot={"tf_prefix": "ur_"}).pose[:3, 3], (0, 2, 3))


def test_a_wrist_camera_is_left_in_tool0_whatever_the_prefix():
    frame = decode(transform("left_tool0", "color", (0, 0.05, 0)))
    assert frame.on_wrist
    np.testing.assert_allclose(frame.pose[:3, 3], (0, 0.05, 0))


def test_a_missing_transform_is_never_taken_for_identity():
    assert decode(transform("camera_base", "color"), transform("base_link", "base")).pose is None


def test_the_setting_wins_over_tf():
    frame = decode(transform("base", "color"), camera={"pose": (1, 2, 3, 0, 0, 0, 1)})
    np.testing.assert_allclose(frame.pose[:3, 3], (1, 2, 3))


def test_a_clock_that_jumps_back_drops_moving_transforms_and_keeps_static_ones():
    static = transform("mount", "color", (0, 0, 1), stamp=100)
    first_loop = [transform("base", "mount", (t, 0, 0), stamp=t) for t in range(100, 131)]
    assert decode(static, *first_loop, stamp=110.2).pose[0, 3] == 110
    again = transform("base", "mount", (5, 0, 0), stamp=100)
    np.testing.assert_allclose(decode(static, *first_loop, again, stamp=101).pose[:3, 3], (5, 0, 1))


def test_a_moving_transform_expires():
    moving = [transform("base", "color", (t, 0, 0), stamp=t) for t in (1, 2)]
    assert decode(*moving, stamp=3).pose[0, 3] == 2
    assert decode(*moving, stamp=1001).pose is None


def test_a_mount_that_is_sent_once_or_calibrated_again_does_not_expire():
    first, second = (transform("base", "color", (t, 0, 0), stamp=t) for t in (1, 2))
    assert decode(first, stamp=1001).pose[0, 3] == 1
    assert decode(static=(first, second), stamp=1001).pose[0, 3] == 2


def test_unaligned_depth_is_redrawn_from_the_colour_camera():
    depth = np.full((120, 160), 2000, np.uint16)
    depth[50:70, 70:90] = 1000  # A 0.2 m square, straight ahead of the depth camera.
    edge = transform("color", "depth", (0.1, 0, 0))
    frame = decode(edge, depth=depth, depth_info=camera_info(160, 120, 100, "depth"))
    rows, columns = np.nonzero(np.isclose(frame.depth, 1))
    assert (rows.mean(), columns.mean()) == pytest.approx((59.5, 99.5), abs=1.5)
    assert len(rows) == pytest.approx(40 * 40, rel=0.1)


def test_unaligned_depth_without_a_transform_names_both_frames():
    with pytest.raises(InputError, match="no transform joins depth to color"):
        decode(depth_info=camera_info(160, 120, 100, "depth"))


def test_aligned_depth_of_lower_resolution_is_enlarged():
    frame = decode(depth=WALL[::2, ::2].copy(), depth_info=camera_info(80, 60, 100))
    np.testing.assert_allclose(frame.depth, np.full((120, 160), 2.0))


def test_the_base_link_of_a_cart_is_not_taken_for_the_arms():
    arm = transform("base_link", "ur_base", (0.3, 0, 0.7)), transform("ur_base", "ur_tool0")
    frame = decode(*arm, transform("base_link", "color", (1.3, 0, 1.7)))
    np.testing.assert_allclose(frame.pose[:3, 3], (1, 0, 1))


def test_a_wrist_camera_is_placed_by_the_joints_even_where_tf_reaches_the_base():
    assert decode(transform("base", "tool0", (1, 0, 0)), transform("tool0", "color")).on_wrist
