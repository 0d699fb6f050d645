"""Which of a bag's or a live graph's topics carries what."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum

from reflect_ros.model.errors import InputError
from reflect_ros.model.settings.graph import TopicSettings


class Role(StrEnum):
    COLOR = "color"
    DEPTH = "depth"
    COLOR_INFO = "color_info"
    DEPTH_INFO = "depth_info"
    TRANSFORMS = "transforms"
    STATIC_TRANSFORMS = "static_transforms"
    JOINTS = "joints"
    WRENCH = "wrench"
    SAFETY_MODE = "safety_mode"
    AUDIO = "audio"
    AUDIO_INFO = "audio_info"
    TASK = "task"


TRANSFORM_ROLES = (Role.TRANSFORMS, Role.STATIC_TRANSFORMS)
CAMERA_ROLES = (Role.COLOR, Role.DEPTH, Role.COLOR_INFO, Role.DEPTH_INFO, *TRANSFORM_ROLES)
ROBOT_ROLES = (Role.JOINTS, Role.WRENCH, Role.SAFETY_MODE)
AUDIO_ROLES = (Role.AUDIO, Role.AUDIO_INFO)
# These may be sent once, or only on change, so their silence means nothing.
OCCASIONAL = {Role.COLOR_INFO, Role.DEPTH_INFO, *TRANSFORM_ROLES, Role.SAFETY_MODE, Role.AUDIO_INFO}

# In order of preference.
TYPES = {
    Role.COLOR: ("Image", "CompressedImage"),
    Role.DEPTH: ("Image", "CompressedImage"),
    Role.COLOR_INFO: ("CameraInfo",),
    Role.DEPTH_INFO: ("CameraInfo",),
    Role.TRANSFORMS: ("TFMessage", "TransformStamped"),
    Role.STATIC_TRANSFORMS: ("TFMessage",),
    Role.JOINTS: ("JointState",),
    Role.WRENCH: ("WrenchStamped",),
    Role.SAFETY_MODE: ("SafetyMode",),
    Role.AUDIO: ("Audio", "AudioStamped", "AudioDataStamped", "AudioData"),
    Role.AUDIO_INFO: ("AudioInfo",),
    Role.TASK: ("TaskEvent",),
}
TRANSFORM_TOPICS = {
    Role.TRANSFORMS: ("/tf", "/camera_pose"),
    Role.STATIC_TRANSFORMS: ("/tf_static",),
}
COLOR_WORDS = {"color", "colour", "rgb"}
ALIGNED_WORDS = {"aligned", "registered", "to"}
RECTIFIED_WORDS = {"rect", "rectified", "undistorted"}
OTHER_IMAGE_WORDS = {
    "ir", "infra", "infra1", "infra2", "gray", "mono", "confidence", "annotated", "unaligned",
}  # fmt: skip
# The words that name a stream; what comes before them names the camera.
STREAM_WORDS = COLOR_WORDS | ALIGNED_WORDS | {"depth", "image", "raw", "rect", "compressed"}


def find_topics(types: Mapping[str, str], settings: TopicSettings) -> dict[str, Role]:
    """The topics to read, each with its role, out of `types` (topic to type name).

    A role with no topic is left out. Raises InputError where several would do.
    """
    found, ambiguities = survey_topics(types, settings, Role)
    if ambiguities:
        raise InputError(ambiguities[0])
    return found


def survey_topics(
    types: Mapping[str, str], settings: TopicSettings, roles: Iterable[Role]
) -> tuple[dict[str, Role], list[str]]:
    """The topics of the roles that are clear, and a complaint about each that is not."""
    finder = _Finder(types, settings)
    found: dict[str, Role] = {}
    ambiguities = []
    for role in roles:
        try:
            found |= dict.fromkeys(finder.find(role), role)
        except InputError as error:
            ambiguities.append(str(error))
    return found, list(dict.fromkeys(ambiguities))


def is_rectified(topic: str) -> bool:
    return not RECTIFIED_WORDS.isdisjoint(_words(topic))


class _Finder:
    def __init__(self, types: Mapping[str, str], settings: TopicSettings) -> None:
        self._types = {topic: name.rpartition("/")[2] for topic, name in sorted(types.items())}
        self._settings = settings

    def find(self, role: Role) -> list[str]:
        topics = [topic for topic, name in self._types.items() if name in TYPES[role]]
        if chosen := getattr(self._settings, role, None):
            return [topic for topic in topics if topic.strip("/") == chosen.strip("/")]
        match role:
            case Role.DEPTH:
                return self._depth(topics)
            case Role.COLOR:
                return self._color(topics)
            case Role.COLOR_INFO:
                return self._info(topics, Role.COLOR)
            case Role.DEPTH_INFO:
                return self._info(topics, Role.DEPTH)
            case Role.JOINTS:
                return [topic for topic in topics if topic.endswith("joint_states")] or topics
            case Role.TRANSFORMS | Role.STATIC_TRANSFORMS:
                return [topic for topic in topics if topic.endswith(TRANSFORM_TOPICS[role])]
            case Role.AUDIO_INFO:
                return _closest(topics, self.find(Role.AUDIO))[:1]
        return self._only(topics, role)

    def _only(self, topics: list[str], role: Role) -> list[str]:
        for name in TYPES[role]:
            found = [topic for topic in topics if self._types[topic] == name]
            # A name that extends another, as wrench_filtered does, is derived from it.
            if not all(topic.startswith(f"{found[0]}_") for topic in found[1:]):
                raise _ambiguous(role, found)
            if found:
                return found[:1]
        return []

    def _depth(self, images: list[str]) -> list[str]:
        topics = [topic for topic in images if _stream_kind(topic) == "depth"]
        if self._settings.color:
            topics = _closest(topics, [self._settings.color])
        topics.sort(key=lambda topic: (ALIGNED_WORDS.isdisjoint(_words(topic)), *self._rank(topic)))
        best_by_camera = {_camera(topic): topic for topic in reversed(topics)}
        if len(best_by_camera) > 1:
            raise _ambiguous(Role.DEPTH, sorted(best_by_camera.values()))
        return topics[:1]

    def _color(self, images: list[str]) -> list[str]:
        depth = self.find(Role.DEPTH)
        images = [topic for topic in images if topic not in depth]
        topics = [topic for topic in images if _stream_kind(topic) in (*COLOR_WORDS, "")]
        ranked = sorted(_closest(topics, depth), key=lambda t: (not _stream_kind(t), self._rank(t)))
        return ranked[:1]

    def _info(self, topics: list[str], image_role: Role) -> list[str]:
        if not (image := self.find(image_role)):
            return []
        is_depth = image_role is Role.DEPTH
        matching = [topic for topic in topics if (_stream_kind(topic) == "depth") == is_depth]
        if is_depth:  # Another stream's intrinsics would pass for a lack of alignment.
            folder = re.sub("/compressed(Depth)?$", "", image[0]).rpartition("/")[0]
            return [topic for topic in matching if topic.startswith(f"{folder}/")][:1]
        return _closest(matching, image)[:1]

    def _rank(self, topic: str) -> tuple[bool, ...]:
        """Sorts raw before compressed, lossless depth before the rest, rectified before not."""
        words = _words(topic)
        return (
            "to" in words,
            self._types[topic] != "Image",
            topic.endswith("/compressed"),
            not is_rectified(topic),
            "left" in words or "right" in words,
        )


def _words(name: str) -> list[str]:
    return re.findall("[a-z0-9]+", name.replace("compressedDepth", "compressed").lower())


def _stream_kind(topic: str) -> str:
    """The last word that says what an image shows. In `depth_to_rgb`, that is `depth`."""
    words = _words(re.sub("_to_[a-z0-9]+", "", topic))
    if other := OTHER_IMAGE_WORDS.intersection(words):
        return other.pop()
    return next((word for word in reversed(words) if word in COLOR_WORDS | {"depth"}), "")


def _camera(topic: str) -> tuple[str, ...]:
    parts = topic.split("/")
    while parts and STREAM_WORDS.issuperset(_words(parts[-1])):
        parts.pop()
    return tuple(parts)


def _closest(topics: list[str], others: list[str]) -> list[str]:
    """The topics that share the longest namespace with the first of `others`, if there is one."""
    target = f"/{others[0].strip('/')}".split("/") if others else []

    def shared(topic: str) -> int:
        pairs = zip(topic.split("/"), target, strict=False)
        return next((index for index, (a, b) in enumerate(pairs) if a != b), len(target))

    most = max(map(shared, topics), default=0)
    return [topic for topic in topics if shared(topic) == most]


def _ambiguous(role: Role, topics: list[str]) -> InputError:
    return InputError(f"several {role} topics ({', '.join(topics)}); set topics.{role} to one")
