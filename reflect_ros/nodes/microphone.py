"""A sound card's input, as audio messages."""

import time
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.errors import InputError
from reflect_ros.model.extras import require_extras
from reflect_ros.model.sensors import AudioChunk
from reflect_ros.nodes.support import ReflectNode, run
from reflect_ros.nodes.support.sensors import AUDIO_TOPICS, SensorOutputs

CHUNK = 0.05
SILENCE, RETRY = 1.0, 2.0
"""Seconds without a chunk that mean the device has gone, and before it is opened again."""


class MicrophoneNode(ReflectNode):
    def __init__(self) -> None:
        require_extras("the microphone", "microphone")
        super().__init__("microphone")
        try:
            import sounddevice
        except OSError as error:
            raise InputError("the microphone needs PortAudio: apt install libportaudio2") from error
        self._sounddevice = sounddevice
        device = self.argument("device")
        self._device = int(device) if device.isdecimal() else device or None
        self._outputs = SensorOutputs(self, AUDIO_TOPICS)
        self.in_background(self._keep_recording)

    def _keep_recording(self) -> None:
        while not self.stopping.is_set():
            try:
                self._record()
            except (self._sounddevice.PortAudioError, ValueError, Empty) as error:
                name, reason = self._device or "the default input", str(error) or "it went silent"
                self.health.problem("device", f"Waiting for the microphone ({name}): {reason}.")
                time.sleep(RETRY)
                # PortAudio lists devices only as it starts, and this one may be plugged in since.
                self._sounddevice._terminate()
                self._sounddevice._initialize()

    def _record(self) -> None:
        """At the device's own rate, which is the one that every driver accepts."""
        device = self._sounddevice.query_devices(self._device, "input")
        rate, channels = round(device["default_samplerate"]), min(device["max_input_channels"], 2)
        chunks: SimpleQueue[AudioChunk] = SimpleQueue()

        def on_samples(samples: NDArray[np.float32], frames: int, _: Any, status: Any) -> None:
            chunks.put(AudioChunk(self.now() - frames / rate, samples.copy(), rate))
            self.health.drop("overflows", int(status.input_overflow))

        with self._sounddevice.InputStream(
            rate, round(CHUNK * rate), self._device, channels, "float32", callback=on_samples
        ):
            while not self.stopping.is_set():
                self._outputs.publish(chunks.get(timeout=SILENCE))
                self.health.tick("audio")
                self.health.problem("device", None)


if __name__ == "__main__":
    run(MicrophoneNode)
