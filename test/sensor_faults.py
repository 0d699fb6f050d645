"""Faults to lay over a recording's readings. Times count from its first reading."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from reflect_ros.model.kinematics import ARM_JOINTS
from reflect_ros.model.sensors import JointSample, RgbdFrame

KNUCKLE = "robotiq_85_left_knuckle_joint"


def turn(axes, *degrees):
    transform = np.eye(4)
    transform[:3, :3] = Rotation.from_euler(axes, np.squeeze(degrees), degrees=True).as_matrix()
    return transform


def frames(after=0.0, until=np.inf, **changes):
    """Each change is a function of a frame's field of that name."""

    def alter(readings):
        for each in readings:
            if isinstance(each, RgbdFrame) and after <= each.stamp - readings[0].stamp < until:
                each = replace(each, **{k: f(getattr(each, k)) for k, f in changes.items()})
            yield each

    return alter


def joints(change, names=ARM_JOINTS, after=0.0):
    """`change` is a function of the named joints' positions."""

    def alter(readings):
        for each in readings:
            if isinstance(each, JointSample) and each.stamp - readings[0].stamp >= after:
                changed = change(np.array([each.positions[name] for name in names]))
                positions = dict(zip(names, map(float, changed), strict=True))
                each = replace(each, positions={**each.positions, **positions})
            yield each

    return alter


def _first_from(readings, kind, after):
    since = readings[0].stamp + after
    return next(each for each in readings if isinstance(each, kind) and each.stamp >= since)


def frozen(after, *streams, until=np.inf):
    def alter(readings):
        frame = _first_from(readings, RgbdFrame, after)
        kept = {name: lambda _, name=name: getattr(frame, name) for name in streams}
        return frames(after, until, **kept)(readings)

    return alter


def stuck(names, after=0.0):
    def alter(readings):
        positions = _first_from(readings, JointSample, after).positions
        return joints(lambda _: [positions[name] for name in names], names, after)(readings)

    return alter


def joints_stamped_later(seconds):
    def alter(readings):
        shifted = (
            replace(each, stamp=each.stamp + seconds) if isinstance(each, JointSample) else each
            for each in readings
        )
        return sorted(shifted, key=lambda each: each.stamp)

    return alter


def gripper_stamped_later(seconds):
    def alter(readings):
        samples = [each for each in readings if isinstance(each, JointSample)]
        stamps = np.array([each.stamp for each in samples]) + seconds
        knuckle = np.array([each.positions[KNUCKLE] for each in samples])
        for each in readings:
            if isinstance(each, JointSample):
                position = float(np.interp(each.stamp, stamps, knuckle))
                each = replace(each, positions={**each.positions, KNUCKLE: position})
            yield each

    return alter


def second_publisher(names):
    """It sends zeros, at a third of the driver's rate."""

    def alter(readings):
        samples = 0
        for each in readings:
            yield each
            samples += isinstance(each, JointSample)
            if isinstance(each, JointSample) and samples % 3 == 0:
                yield JointSample(each.stamp + 0.001, dict.fromkeys(names, 0.0))

    return alter


def miscalibrated(metres, degrees):
    def moved(pose):
        wrong = turn("x", degrees) @ pose
        wrong[:3, 3] = pose[:3, 3] - metres / np.sqrt(3)
        return wrong

    return frames(pose=moved)


def knocked(after, degrees):
    """The camera turns on its mount, and its pose stays as it was."""

    def alter(readings):
        lens = _first_from(readings, RgbdFrame, 0).intrinsics
        matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        warp = matrix @ turn("y", degrees)[:3, :3] @ np.linalg.inv(matrix)

        def turned(image):
            return cv2.warpPerspective(image, warp, image.shape[1::-1], flags=cv2.INTER_NEAREST)

        return frames(after, color=turned, depth=turned)(readings)

    return alter


def obstructed(ends, width, depth, after=0.0):
    """Something like a forearm, between two pixels."""

    def drawn(value):
        return lambda image: cv2.line(image.copy(), *ends, value, width)

    return frames(after, color=drawn((205, 160, 135)), depth=drawn(depth))


X_FORWARD = frames(pose=lambda pose: pose @ np.linalg.inv(turn("xyz", -90, 0, -90)))
