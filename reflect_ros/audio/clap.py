"""Names a sound from a list of descriptions, with CLAP."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reflect_ros.audio.clips import to_mono
from reflect_ros.model.files.weights import MODEL_FILES, model_folder

OTHER_SOUNDS = ("background noise", "silence", "a robot arm moves")
"""Negative prompts, so that the likeliest label does not win by default."""
CONFIDENCE = 0.5
"""The share of the probability that a label needs."""


class ClapLabeller:
    def __init__(self, name: str, labels: Sequence[str]) -> None:
        folder = model_folder(name, (*MODEL_FILES, "pytorch_model.bin"))
        from transformers import ClapModel, ClapProcessor
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        self._labels = labels
        self._model = ClapModel.from_pretrained(folder).requires_grad_(False)
        processor = ClapProcessor.from_pretrained(folder)
        self._features = processor.feature_extractor
        prompts = [f"This is a sound of: {label}." for label in (*labels, *OTHER_SOUNDS)]
        tokens = processor.tokenizer(prompts, padding=True, truncation=True, return_tensors="pt")
        self._texts = self._model.get_text_features(**tokens).pooler_output

    def probabilities(self, samples: NDArray[np.float32], rate: int) -> NDArray[np.float32]:
        """Of each label, then of each of `OTHER_SOUNDS`."""
        model_rate = self._features.sampling_rate
        clip = to_mono(samples, rate, model_rate)
        inputs = self._features(clip, sampling_rate=model_rate, return_tensors="pt")
        sound = self._model.get_audio_features(**inputs).pooler_output[0]
        return np.asarray((self._texts @ sound * self._model.logit_scale_a.exp()).softmax(0))

    def label(self, samples: NDArray[np.float32], rate: int) -> str | None:
        probabilities = self.probabilities(samples, rate)
        best = int(probabilities.argmax())
        fits = best < len(self._labels) and probabilities[best] > CONFIDENCE
        return self._labels[best] if fits else None
