"""Message types for reading a bag: the standard ones, the bag's own, or the drivers'."""

from functools import cache, lru_cache
from typing import Any

from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from reflect_ros.bags.salvage import Topic
from reflect_ros.messages.drivers import TASK, TOPIC_TYPES, typestore

# Humble's SQLite bags carry no definitions. Two packages are named audio_common_msgs, and only
# mgonzs13's has an AudioStamped.
ROS_DRIVERS_TYPES = {
    "audio_common_msgs/msg/AudioData": "uint8[] data",
    "audio_common_msgs/msg/AudioDataStamped": "std_msgs/Header header; AudioData audio",
    "audio_common_msgs/msg/AudioInfo": (
        "uint8 channels; uint32 sample_rate; string sample_format; uint32 bitrate;"
        "string coding_format"
    ),
    "ur_dashboard_msgs/msg/SafetyMode": "uint8 mode",
}
MGONZS13_TYPES = {
    "audio_common_msgs/msg/AudioStamped": "std_msgs/Header header; Audio audio",
    "audio_common_msgs/msg/Audio": "AudioData audio_data; AudioInfo info",
    "audio_common_msgs/msg/AudioData": (
        "float32[] float32_data; int32[] int32_data; int16[] int16_data; int8[] int8_data;"
        "uint8[] uint8_data"
    ),
    "audio_common_msgs/msg/AudioInfo": "int32 format; int32 channels; int32 rate; int32 chunk",
}
HEADER_TYPES = ("builtin_interfaces/msg/Time", "std_msgs/msg/Header")
TASK_EVENT = TOPIC_TYPES[TASK]
# Older bags' marks end before these. Not every bag has definitions, so only the bytes can tell.
ADDED_TO_MARKS = {"error_code": "", "task_id": ""}


def deserialize(topic: Topic, data: bytes) -> Any:
    try:
        return types_for(topic).deserialize_cdr(data, topic.type)
    except SerdeError:
        if topic.type != TASK_EVENT:
            raise
    mark = _older_types().deserialize_cdr(data, TASK_EVENT)
    kept = {name: getattr(mark, name) for name, _ in _older_types().fielddefs[TASK_EVENT][1]}
    return typestore().types[TASK_EVENT](**kept, **ADDED_TO_MARKS)


@cache
def _older_types() -> Typestore:
    types = typestore().fielddefs
    constants, fields = types[TASK_EVENT]
    kept = [field for field in fields if field[0] not in ADDED_TO_MARKS]
    store = get_typestore(Stores.EMPTY)
    store.register({**types, TASK_EVENT: (constants, kept)})
    return store


@lru_cache(maxsize=64)
def types_for(topic: Topic) -> Typestore:
    if topic.type in typestore().types:
        return typestore()
    types = {name: typestore().fielddefs[name] for name in HEADER_TYPES}
    if (
        topic.definition and "module " not in topic.definition
    ):  # Skips definitions in IDL, which this parser does not read.
        types |= get_types_from_msg(topic.definition, topic.type)
    else:
        known = ROS_DRIVERS_TYPES if topic.type in ROS_DRIVERS_TYPES else MGONZS13_TYPES
        for name, fields in known.items():
            types |= get_types_from_msg(fields.replace(";", "\n"), name)
    store = get_typestore(Stores.EMPTY)
    store.register(types)
    return store
