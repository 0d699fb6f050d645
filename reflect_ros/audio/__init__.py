"""Hearing: a microphone's `AudioChunk`s go in, and a `SoundReport` of named sounds comes out.

`Listener` measures mel bands, segments them against the noise floor, and labels each sound.
`audio.teaching` makes the examples that it labels by.
"""

from reflect_ros.audio.listener import Listener

__all__ = ["Listener"]
