"""A sound's embedding, from the early layers of Whisper's encoder."""

import librosa
import numpy as np
from numpy.typing import NDArray

from reflect_ros.audio.clips import RATE
from reflect_ros.model.files.weights import model_folder

STRIDE = 320
"""Samples for each of the encoder's frames."""
LAYERS = 6
"""Later layers specialise in speech, and separate other sounds less well."""
SHORTEST = 4 * STRIDE


class SoundEncoder:
    def __init__(self, name: str) -> None:
        folder = model_folder(name)
        from transformers import WhisperConfig, WhisperFeatureExtractor, WhisperModel
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        self._features = WhisperFeatureExtractor.from_pretrained(folder)
        config = WhisperConfig.from_pretrained(folder, decoder_layers=0)
        config.encoder_layers = min(config.encoder_layers, LAYERS)
        model = WhisperModel.from_pretrained(folder, config=config, dtype="float32")
        self._encoder = model.encoder.requires_grad_(False)

    def embed(self, clip: NDArray[np.float32]) -> NDArray[np.float32]:
        """Each feature's mean and standard deviation over a 16 kHz clip, whatever its gain."""
        clip = np.pad(clip - clip.mean(), (0, max(SHORTEST - len(clip), 0)))
        clip = librosa.util.normalize(clip) / 2
        layers = self._layers(clip)
        loudness = librosa.feature.rms(y=clip, frame_length=2 * STRIDE, hop_length=STRIDE)[0]
        weights = np.sqrt(loudness[: layers.shape[1]] + 1e-6)  # Pauses say little about a sound.
        mean = np.average(layers, axis=1, weights=weights)
        variance = np.average(np.square(layers - mean[:, None]), axis=1, weights=weights)
        return np.stack([mean.ravel(), np.sqrt(variance).ravel() + 1e-4])

    def _layers(self, clip: NDArray[np.float32]) -> NDArray[np.float32]:
        """Layers, frames, features. The encoder's own `forward` insists on 30 s of input."""
        from torch.nn.functional import gelu

        encoder = self._encoder
        mel = self._features(clip, sampling_rate=RATE, padding="longest", return_tensors="pt")
        hidden = gelu(encoder.conv2(gelu(encoder.conv1(mel.input_features)))).transpose(1, 2)
        hidden = hidden + encoder.embed_positions.weight[: hidden.shape[1]]
        outputs = []
        for layer in encoder.layers:
            hidden = layer(hidden, None)
            outputs.append(hidden[0].numpy())
        return np.stack(outputs)
