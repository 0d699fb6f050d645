"""The UR5e and its parallel gripper: their shapes, and inverse kinematics."""

import mujoco
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from reflect_ros.model.geometry import Transform
from reflect_ros.model.kinematics import link_frames
from reflect_ros.sim.physics.shapes import CHARCOAL, BodyBuilder, Color

TCP_OFFSET = 0.15
WIDEST_GAP = 0.085
FINGER_THICKNESS = 0.008
ELBOW_UP = np.array([1.2, -1.6, 1.7, -1.7, -np.pi / 2, 1.2])
"""Joints near the home position, which choose one of its eight inverse kinematics solutions."""
FINGERS = {"left finger": -1, "right finger": 1}

GREY: Color = (0.42, 0.44, 0.46)
ALUMINIUM: Color = (0.8, 0.81, 0.83)
BLUE: Color = (0.49, 0.68, 0.82)

# Cylinders in each link's Denavit-Hartenberg frame. Joint housings end in a blue cap.
HOUSINGS = (
    (1, (0, -0.065, 0), (0, 0.06, 0), 0.06),
    (2, (0.425, 0, 0.07), (0.425, 0, 0.195), 0.06),
    (2, (0, 0, 0.07), (0, 0, 0.19), 0.055),
    (3, (0, 0, 0.07), (0, 0, -0.04), 0.039),
    (4, (0, 0, 0.05), (0, 0, -0.05), 0.039),
    (5, (0, 0, 0.06), (0, 0, -0.05), 0.039),
)
TUBES = (
    (0, (0, 0, 0), (0, 0, 0.015), 0.076, ALUMINIUM),
    (0, (0, 0, 0), (0, 0, 0.098), 0.062, GREY),
    (1, (0, 0, 0), (0, 0, 0.07), 0.058, GREY),
    (2, (0.425, 0, 0.138), (0, 0, 0.138), 0.044, ALUMINIUM),
    (3, (0.3922, 0, -0.04), (0.3922, 0, 0.07), 0.052, GREY),
    (3, (0.3922, 0, 0.007), (0, 0, 0.007), 0.036, ALUMINIUM),
    (4, (0, -0.065, 0), (0, 0, 0), 0.038, GREY),
    (5, (0, 0.05, 0), (0, 0, 0), 0.038, GREY),
    (6, (0, 0, -0.04), (0, 0, 0), 0.033, ALUMINIUM),
    (6, (0, 0, 0), (0, 0, 0.035), 0.037, CHARCOAL),
)


def build_robot(spec: mujoco.MjSpec) -> None:
    """Each link is placed by the kinematics; only the fingers take part in the physics."""
    links = [BodyBuilder.new(spec, f"link {index}", mocap=True) for index in range(7)]
    for index, start, end, radius in HOUSINGS:
        links[index].rod(start, end, radius, GREY)
        links[index].rod(
            end, np.add(end, np.subtract(end, start) * 0.1).tolist(), radius * 0.94, BLUE
        )
    for index, start, end, radius, color in TUBES:
        links[index].rod(start, end, radius, color, material="gloss")
    links[6].box((0, 0, 0.058), (0.085, 0.055, 0.05), CHARCOAL)

    BodyBuilder.new(spec, "tool", mocap=True)
    for name, side in FINGERS.items():
        finger = BodyBuilder.new(spec, name, mocap=True)
        finger.box((0, 0, -0.01), (FINGER_THICKNESS, 0.022, 0.044), GREY)
        finger.box((side * 0.003, 0, -0.052), (0.012, 0.026, 0.045), CHARCOAL)
        finger.box((0, 0, -0.03), (FINGER_THICKNESS, 0.02, 0.084), None, name=name)


def inverse_kinematics(tool: Transform, near: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """The joints nearest to `near` that put the tool at a pose, by Newton's method."""
    joints, flange = near.copy(), tool[:3, 3] - tool[:3, 2] * TCP_OFFSET
    for _ in range(40):
        frames = link_frames(joints.tolist())
        turn = Rotation.from_matrix(tool[:3, :3] @ frames[-1, :3, :3].T).as_rotvec()
        error = np.concatenate([flange - frames[-1, :3, 3], turn])
        if np.abs(error).max() < 2e-4:
            return joints
        axes = frames[:-1, :3, 2]
        jacobian = np.hstack([np.cross(axes, frames[-1, :3, 3] - frames[:-1, :3, 3]), axes]).T
        step = np.linalg.lstsq(jacobian, error, rcond=1e-4)[0]
        joints += step * min(1, 0.4 / np.abs(step).max())
    return None
