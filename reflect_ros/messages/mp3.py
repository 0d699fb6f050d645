"""The MP3 stream that ros-drivers' audio_capture sends by default."""

from contextlib import suppress
from typing import cast

import av
import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.errors import decoding


class Mp3Decoder:
    """Decodes one stream, which may be joined anywhere and cut into chunks anywhere."""

    def __init__(self) -> None:
        self._codec = cast(av.AudioCodecContext, av.CodecContext.create("mp3float", "r"))

    def decode(self, data: bytes) -> tuple[NDArray[np.float32], int] | None:
        """The samples (frames, channels) that `data` completes and their rate, if there are any."""
        frames: list[av.AudioFrame] = []
        with decoding("the MP3 stream", av.FFmpegError):
            for packet in self._codec.parse(data) if data else ():  # No data would mean "flush".
                with suppress(av.InvalidDataError):  # A tag, or a frame whose start was missed.
                    frames += self._codec.decode(packet)
        if not frames:
            return None
        # Should the format change within a chunk, only what follows the change is kept.
        rate, layout = frames[-1].rate, frames[-1].layout
        planes = [f.to_ndarray() for f in frames if (f.rate, f.layout) == (rate, layout)]
        return np.concatenate(planes, axis=1, dtype=np.float32).T, rate
