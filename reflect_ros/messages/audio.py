"""Audio messages as samples: our own, and those of both packages named audio_common_msgs."""

from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reflect_ros.messages.mp3 import Mp3Decoder
from reflect_ros.messages.pairing import Stamped
from reflect_ros.messages.topics import Role
from reflect_ros.model.errors import DamagedDataError, InputError
from reflect_ros.model.sensors import AudioChunk

# PortAudio's sample formats, as mgonzs13/audio_common numbers them.
PORTAUDIO_FIELDS = {1: "float32", 2: "int32", 8: "int16", 16: "int8", 32: "uint8"}
# GStreamer's sample formats, as ros-drivers/audio_common names them.
GSTREAMER_TYPES = {"S8": "i1", "U8": "u1", "S16LE": "<i2", "S32LE": "<i4", "F32LE": "<f4"}
# ros-drivers/audio_common describes its bytes only every five seconds.
UNDESCRIBED_CHUNKS = 2000
FASTEST_RATE, MOST_CHANNELS = 384_000, 64


class AudioStream:
    def __init__(self) -> None:
        self._info: Any = None
        self._undescribed: deque[Stamped] = deque(maxlen=UNDESCRIBED_CHUNKS)
        self._mp3 = Mp3Decoder()

    def add(self, role: Role, message: Any, stamp: float) -> list[AudioChunk]:
        if role is Role.AUDIO_INFO:
            self._info = message
        elif hasattr(message, "samples"):
            return [_chunk(stamp, np.asarray(message.samples), message.channels, message.rate)]
        elif hasattr(audio := getattr(message, "audio", message), "audio_data"):
            return [_portaudio_chunk(stamp, audio)]
        else:
            self._undescribed.append(Stamped(stamp, bytes(audio.data)))
        chunks = []
        while self._info is not None and self._undescribed:
            chunks += self._decode(*self._undescribed.popleft())
        return chunks

    def _decode(self, stamp: float, data: bytes) -> list[AudioChunk]:
        info = self._info
        if info.coding_format.lower() == "mp3":
            decoded = self._mp3.decode(data)
            return [AudioChunk(stamp, *decoded)] if decoded else []
        if info.coding_format.lower() not in ("wave", "") or (
            info.sample_format not in GSTREAMER_TYPES
        ):
            raise InputError(
                f"audio in {info.coding_format} {info.sample_format} is not supported; "
                "capture with format:=wave sample_format:=S16LE"
            )
        sample_type = np.dtype(GSTREAMER_TYPES[info.sample_format])
        if len(data) % sample_type.itemsize:
            raise DamagedDataError("the audio ends within a sample")
        samples = np.frombuffer(data, sample_type)
        return [_chunk(stamp, samples, info.channels, info.sample_rate)]


def _portaudio_chunk(stamp: float, audio: Any) -> AudioChunk:
    if (field := PORTAUDIO_FIELDS.get(audio.info.format)) is None:
        raise InputError(f"audio format {audio.info.format} is not supported")
    samples = np.asarray(getattr(audio.audio_data, f"{field}_data"), field)
    return _chunk(stamp, samples, audio.info.channels, audio.info.rate)


def _chunk(stamp: float, samples: NDArray[Any], channels: int, rate: int) -> AudioChunk:
    if rate <= 0:
        raise DamagedDataError("the audio has no sample rate")
    if rate > FASTEST_RATE or channels > MOST_CHANNELS:
        raise InputError(
            f"audio may have {MOST_CHANNELS} channels at {FASTEST_RATE} Hz, "
            f"not {channels} at {rate} Hz"
        )
    if channels <= 0 or samples.size % channels:
        raise DamagedDataError(f"{samples.size} audio samples do not fill {channels} channels")
    scaled = samples.astype(np.float32).reshape(-1, channels)
    if samples.dtype.kind != "f":
        scaled /= 2 ** (8 * samples.itemsize - 1)
    return AudioChunk(stamp, scaled - 1 if samples.dtype.kind == "u" else scaled, int(rate))
