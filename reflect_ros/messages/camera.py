"""A camera's topics, assembled into frames that have intrinsics and a pose."""

from collections.abc import Callable, Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from reflect_ros.messages.images import read_color, read_depth
from reflect_ros.messages.lens import Lens, Size, image_size
from reflect_ros.messages.pairing import ImagePair, Pairing, Stamped
from reflect_ros.messages.registration import register_depth
from reflect_ros.messages.topics import TRANSFORM_ROLES, Role, is_rectified
from reflect_ros.messages.transforms import TransformTree
from reflect_ros.model.errors import InputError
from reflect_ros.model.geometry import Transform, to_transform
from reflect_ros.model.kinematics import ARM_JOINTS, BASE_FROM_BASE_LINK
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.model.settings import Settings

INFO_ROLES = {Role.COLOR: Role.COLOR_INFO, Role.DEPTH: Role.DEPTH_INFO}
MOUNTS = ("base", "base_link", "tool0")
# Two views whose camera matrices agree to this many pixels are one view.
SAME_VIEW, COMPARED_AT = 1.0, (640, 480)


class CameraStream:
    def __init__(self, settings: Settings, topic: Callable[[Role], str] = lambda _: "") -> None:
        """`topic` names each stream, since only its name says whether it is rectified."""
        self.pairing = Pairing(settings.camera.pairing_tolerance)
        self.transforms = TransformTree()
        self.tf_prefix = settings.robot.tf_prefix
        self._settings = settings.camera
        self._topic = topic
        self._infos: dict[Role, Any] = {}

    @property
    def is_described(self) -> bool:
        return Role.COLOR_INFO in self._infos

    def add(self, role: Role, message: Any, stamp: float) -> list[ImagePair]:
        """Takes a message of one of the camera's roles; returns the pairs that it completes."""
        if role in TRANSFORM_ROLES:
            self.transforms.add(message, is_static=role is Role.STATIC_TRANSFORMS)
        elif role in INFO_ROLES.values():
            self._infos[role] = message
        else:
            queue = self.pairing.colors if role is Role.COLOR else self.pairing.depths
            return self.pairing.add(queue, Stamped(stamp, message))
        return []

    def note_joints(self, names: Iterable[str]) -> None:
        """The arm's joint names give away its tf_prefix, where that is not set."""
        first = ARM_JOINTS[0]
        prefixes = (name.removesuffix(first) for name in names if name.endswith(first))
        self.tf_prefix = self.tf_prefix or next(prefixes, "")

    def decode(self, pair: ImagePair) -> RgbdFrame:
        color, depth = read_color(pair.color), read_depth(pair.depth)
        lens, size = self._lens(Role.COLOR), image_size(color)
        color, matrix = lens.straighten(color), lens.matrix(size)
        if self.is_aligned(pair):
            depth = lens.straighten(depth)
        else:
            depth = self._register(pair, depth, matrix, size)
        if image_size(depth) != size:
            depth = np.asarray(cv2.resize(depth, size, interpolation=cv2.INTER_NEAREST_EXACT))
        mount, pose = self._mount(pair.color.header.frame_id, pair.stamp)
        if pose is not None and mount == "base_link":
            pose = BASE_FROM_BASE_LINK @ pose
        (fx, _, cx), (_, fy, cy), _ = matrix.tolist()
        intrinsics = Intrinsics(fx, fy, cx, cy)
        return RgbdFrame(pair.stamp, color, depth, intrinsics, pose, on_wrist=mount == "tool0")

    def _lens(self, stream: Role) -> Lens:
        role = INFO_ROLES[stream]
        if (info := self._infos.get(role)) is None:
            raise InputError(f"no camera info has come for these images; see topics.{role}")
        return Lens.from_info(info, is_rectified(self._topic(stream)))

    def is_aligned(self, pair: ImagePair) -> bool:
        same_frame = pair.depth.header.frame_id in (pair.color.header.frame_id, "")
        if Role.DEPTH_INFO not in self._infos:
            # Without intrinsics of its own, depth can only be taken as aligned; tf may say not.
            offset = self._color_from_depth(pair)
            return same_frame or offset is None or np.allclose(offset, np.eye(4), atol=1e-3)
        color, depth = (self._lens(role).matrix(COMPARED_AT) for role in INFO_ROLES)
        return np.allclose(color, depth, rtol=0, atol=SAME_VIEW)

    def _register(
        self,
        pair: ImagePair,
        depth: NDArray[np.float32],
        matrix: NDArray[np.float64],
        size: Size,
    ) -> NDArray[np.float32]:
        if (color_from_depth := self._color_from_depth(pair)) is None:
            raise InputError(
                f"depth is not aligned to colour, and no transform joins "
                f"{pair.depth.header.frame_id} to {pair.color.header.frame_id}; "
                "have the driver align it (align_depth.enable, depth_registration)"
            )
        lens = self._lens(Role.DEPTH)
        depth, depth_matrix = lens.straighten(depth), lens.matrix(image_size(depth))
        return register_depth(depth, depth_matrix, matrix, size, color_from_depth)

    def _color_from_depth(self, pair: ImagePair) -> Transform | None:
        frames = (pair.color.header.frame_id, pair.depth.header.frame_id)
        return self.transforms.lookup(*frames, pair.stamp)

    def _mount(self, optical_frame: str, stamp: float) -> tuple[str, Transform | None]:
        """The robot frame that the camera's pose is known in, and that pose."""
        if self._settings.pose:
            return self._settings.parent, to_transform(self._settings.pose)
        tools = sorted(frame for frame in self.transforms.frames if frame.endswith("tool0"))
        # With one arm in the tree, its tool frame gives away the prefix.
        guessed = [tools[0].removesuffix("tool0")] if len(tools) == 1 else []
        for prefix in [self.tf_prefix] if self.tf_prefix else [*guessed, ""]:
            # The joints place a wrist camera more promptly than /tf does.
            on_wrist = f"{prefix}tool0" in self.transforms.ancestry(optical_frame)
            for mount in ["tool0"] if on_wrist else MOUNTS:
                pose = self.transforms.lookup(prefix + mount, optical_frame, stamp)
                if pose is not None:
                    return mount, pose
        return "", None
