"""As much of tf2 as it takes to place a camera; the pip build of ROS 2 has none of it."""

from collections import deque
from typing import Any

import numpy as np

from reflect_ros.messages.values import seconds
from reflect_ros.model.errors import DamagedDataError
from reflect_ros.model.geometry import Transform, to_transform

HISTORY = 1000
LIFETIME = 2.0
"""Seconds for which a transform that moves still says where its frame is."""


class TransformTree:
    def __init__(self) -> None:
        self._parents: dict[str, str] = {}
        self._poses: dict[str, deque[tuple[float, tuple[float, ...]]]] = {}
        self._moving: set[str] = set()
        """The frames that have been seen to move. A fixed mount may be sent on /tf only once."""

    @property
    def frames(self) -> set[str]:
        return {*self._parents, *self._parents.values()}

    def add(self, message: Any, is_static: bool) -> None:
        """Takes a TFMessage or a single TransformStamped."""
        for edge in getattr(message, "transforms", [message]):
            shift, turn = edge.transform.translation, edge.transform.rotation
            pose = (shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w)
            if not (np.isfinite(pose).all() and 0 < sum(part * part for part in pose[3:]) < np.inf):
                raise DamagedDataError(f"the transform to {edge.child_frame_id} is not a pose")
            child, parent = edge.child_frame_id.lstrip("/"), edge.header.frame_id.lstrip("/")
            stamp = seconds(edge.header.stamp)
            is_known = self._parents.get(child) == parent and not is_static
            if not is_known:
                self._moving.discard(child)
            elif pose != self._poses[child][-1][1]:
                self._moving.add(child)
            if is_known and stamp > self._poses[child][-1][0]:
                self._poses[child].append((stamp, pose))
            else:  # After a clock jump back, the old future must not answer for the new one.
                self._poses[child] = deque([(stamp, pose)], maxlen=HISTORY)
                self._parents[child] = parent

    def lookup(self, target: str, source: str, stamp: float) -> Transform | None:
        """`source` in `target`, from the transforms nearest to `stamp`.

        None if they are not connected, or only by a transform that has expired.
        """
        from_source, from_target = self.ancestry(source), self.ancestry(target)
        common = next((frame for frame in from_source if frame in from_target), None)
        if common is None:
            return None
        source_pose, target_pose = (
            self._compose(chain[: chain.index(common)], stamp)
            for chain in (from_source, from_target)
        )
        if source_pose is None or target_pose is None:
            return None
        return np.linalg.solve(target_pose, source_pose).astype(np.float64)

    def ancestry(self, frame: str) -> list[str]:
        """A frame, its parent, and so on to the root."""
        chain = [frame.lstrip("/")]
        while (parent := self._parents.get(chain[-1])) and parent not in chain:
            chain.append(parent)
        return chain

    def _compose(self, children: list[str], stamp: float) -> Transform | None:
        transform = np.eye(4)
        for child in children:
            # A copy, since another thread may be adding.
            sent, pose = min(self._poses[child].copy(), key=lambda entry: abs(entry[0] - stamp))
            if child in self._moving and abs(sent - stamp) > LIFETIME:
                return None
            transform = to_transform(pose) @ transform
        return transform
