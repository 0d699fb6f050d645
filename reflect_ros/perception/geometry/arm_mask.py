"""Masks the arm in a view, from its joint angles, so that it is not mistaken for an object."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from reflect_ros.model.arm_shape import LINK_RADIUS, ArmSkeleton
from reflect_ros.model.robot import RobotReport
from reflect_ros.perception.geometry.shape import in_box
from reflect_ros.perception.geometry.view import Array, Mask, View

GRIPPER_RADIUS = 0.11
"""A sphere around the tool point that encloses the open fingers and what is between them."""
FINGER_CLEARANCE = 0.03
"""The mask ends this far before the tool point, so that a held object stays visible."""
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
        """Whether any of the points is close enough to be on the fingers or between them."""
        return bool((np.linalg.norm(points - self.tool_point, axis=1) < GRIPPER_RADIUS).any())

    def borders(self, points: Array) -> bool:
        """Whether any of the points lies in the mask or just outside it, as a cable does."""
        return bool(replace(self, radius=self.radius + CABLE_MARGIN).covers(points).any())

    def silhouette(self, view: View, step: int, load_radius: float) -> Mask:
        """A mask, on every `step`th pixel, of the arm, the gripper and a load of that radius."""
        pixels, depths = view.project(np.vstack([self.centers, self.tool_point]))
        radii = np.append(np.full(len(self.centers), self.radius), GRIPPER_RADIUS + load_radius)
        mask = np.zeros(view.frame.depth[::step, ::step].shape, np.uint8)
        for (x, y), depth, radius in zip(pixels / step, depths, radii, strict=True):
            # Nearer links carry the camera, so they do not move in its image.
            if depth > 2 * radius:
                cv2.circle(
                    mask, (int(x), int(y)), int(view.focal[0] * radius / depth / step), 1, -1
                )
        return mask > 0
