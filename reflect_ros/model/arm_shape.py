"""The UR5e's shape, as tubes around a chain of line segments."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.kinematics import link_frames

TUBE_RADIUS = 0.04
"""Of the links' tubes, whose surface a camera sees."""
LINK_RADIUS = 0.065
"""Encloses the links with their joint housings."""
UPPER_ARM_OFFSET = 0.138
"""The upper arm runs this far to the side of the line between its Denavit-Hartenberg frames."""
UPPER_ARM, FOREARM, WRIST_1, WRIST_2, WRIST_3 = 2, 4, 5, 6, 7
"""Rows of `ArmSkeleton.segments`. The others are the base, and the shoulder and elbow housings."""


@dataclass(frozen=True, eq=False)
class ArmSkeleton:
    segments: NDArray[np.float64]
    """Eight pairs of start and end points in `base`, joined from the base to the flange."""
    tool_axis: NDArray[np.float64]
    """The unit vector that points out of the flange."""

    @classmethod
    def of(cls, joints: Sequence[float]) -> "ArmSkeleton":
        frames = link_frames(joints)
        origins, aside = frames[:, :3, 3], UPPER_ARM_OFFSET * frames[1, :3, 2]
        chain = np.vstack([origins[:2], origins[1:3] + aside, origins[2:]])
        return cls(np.stack([chain[:-1], chain[1:]], axis=1), frames[-1, :3, 2])

    @property
    def flange(self) -> NDArray[np.float64]:
        return self.segments[-1, 1]

    def ending_at(self, end: NDArray[np.floating]) -> NDArray[np.float64]:
        """The segments, with the last one extended from the flange to a point on the tool."""
        segments = self.segments.copy()
        segments[-1, 1] = end
        return segments
