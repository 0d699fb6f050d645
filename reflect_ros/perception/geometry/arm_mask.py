"""Where the arm is in a view, from its joints, so that it is never taken for an object."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from reflect_ros.model.arm_shape import LINK_RADIUS, ArmSkeleton
from reflect_ros.model.robot import RobotReport
from reflect_ros.perception.geometry.shape import in_box
from reflect_ros.perception.geometry.view import Array, Mask, View

GRIPPER_RADIUS = 0.11
"""Around the tool's point: open fingers, and whatever is between them."""
FINGER_CLEARANCE = 0.03
"""The mask stops this short of the tool's point, so that a held object stays in sight."""
CABLE_MARGIN = 0.01
SPHERES_PER_LINK = (3, 3, 8, 3, 8, 3, 3, 4)


@dataclass(frozen=True, eq=False)
class ArmMask:
    centers: Array
    """Of a chain of spheres from the base to the palm."""
    radius: float
    tool_point: Array

    @classmethod
    def of(cls, robot: RobotReport, margin: float) -> "ArmMask":
        skeleton, radius = ArmSkeleton.of(robot.joints), LINK_RADIUS + margin
        tool_point = np.array(robot.tool_pose[:3])
        palm = tool_point - (radius + FINGER_CLEARANCE) * skeleton.tool_axis
        links = zip(skeleton.ending_at(palm), SPHERES_PER_LINK, strict=True)
        centers = [np.linspace(start, end, count) for (start, end), count in links]
        return cls(np.concatenate(centers), radius, tool_point)

    def covers(self, points: Array) -> Mask:
        centers = self.centers.astype(np.float32)
        mask = in_box(points, centers.min(axis=0) - self.radius, centers.max(axis=0) + self.radius)
        near = points[mask]
        nearest = ((centers**2).sum(axis=1)[:, None] - 2 * centers @ near.T).min(axis=0)
        mask[mask] = nearest + np.einsum("nc,nc->n", near, near) < self.radius**2
        return mask

    def near_gripper(self, points: Array) -> bool:
        """Whether any of the points could be the fingers, or in their way."""
        return bool((np.linalg.norm(points - self.tool_point, axis=1) < GRIPPER_RADIUS).any())

    def borders(self, points: Array) -> bool:
        """Whether any of the points lies at the mask's edge, as a cable that sticks out does."""
        return bool(replace(self, radius=self.radius + CABLE_MARGIN).covers(points).any())

    def silhouette(self, view: View, step: int, load_radius: float) -> Mask:
        """Every `step`th pixel that may show the arm, the hand, or a load of that radius."""
        pixels, depths = view.project(np.vstack([self.centers, self.tool_point]))
        radii = np.append(np.full(len(self.centers), self.radius), GRIPPER_RADIUS + load_radius)
        mask = np.zeros(view.frame.depth[::step, ::step].shape, np.uint8)
        for (x, y), depth, radius in zip(pixels / step, depths, radii, strict=True):
            if depth > 2 * radius:  # Nearer parts carry the camera, and do not move in its view.
                cv2.circle(
                    mask, (int(x), int(y)), int(view.focal[0] * radius / depth / step), 1, -1
                )
        return mask > 0
