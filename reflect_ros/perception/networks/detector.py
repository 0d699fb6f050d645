"""Zero-shot detectors: an image and some phrases in, scored boxes out."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.files.weights import model_folder
from reflect_ros.perception.geometry import resized
from reflect_ros.perception.networks.runtime import (
    encoder_module,
    has_cuda,
    load_network,
    load_tokenizer,
)

OWL_INPUT = (640, 480)
"""Half of OWL-ViT's usual patches. Accuracy holds at this size, and falls sharply below it."""
OWL_TOKENS = 16
MIN_SCORE = 0.01


@dataclass(frozen=True, eq=False)
class Proposals:
    boxes: NDArray[np.floating]
    """Left, top, right, bottom, as fractions of the image."""
    scores: NDArray[np.floating]
    """One row per box, one column per phrase."""
    embeddings: NDArray[np.floating] = field(default_factory=lambda: np.zeros(0))
    """One unit vector per box; empty if the detector cannot be taught."""


class Detector(Protocol):
    def propose(self, color: NDArray[np.uint8], phrases: Sequence[str]) -> Proposals: ...


class FastOwl:
    """OWL-ViT on a smaller image, with each phrase embedded only once."""

    def __init__(self, folder: Path) -> None:
        blank = np.zeros((*OWL_INPUT[::-1], 3), np.uint8)
        self._tokenizer = load_tokenizer(folder)
        self._tokenizer.enable_truncation(OWL_TOKENS)
        self._tokenizer.enable_padding(length=OWL_TOKENS, pad_id=0)
        # The image encoder is cached as "corner": it runs on a corner of OWL-ViT's square input.
        self._image = load_network(
            folder, "corner", lambda: encoder_module().OwlImageEncoder(folder), blank
        )
        self._text = load_network(
            folder, "text", lambda: encoder_module().OwlTextEncoder(folder), self.tokens("")
        )
        self._embed = lru_cache(1024)(lambda phrase: self._text(self.tokens(phrase))[0])

    def tokens(self, phrase: str) -> NDArray[np.int64]:
        return np.array([self._tokenizer.encode(phrase).ids])

    def propose(self, color: NDArray[np.uint8], phrases: Sequence[str]) -> Proposals:
        image = resized(color, OWL_INPUT)
        boxes, embeddings, shift, scale = self._image(image)
        queries = np.reshape([self._embed(phrase) for phrase in phrases], (-1, embeddings.shape[1]))
        boxes = boxes / np.tile(OWL_INPUT, 2)
        middle, half = boxes[:, :2], boxes[:, 2:] / 2
        corners = np.hstack([middle - half, middle + half]).clip(0, 1)
        return Proposals(corners, expit((embeddings @ queries.T + shift) * scale), embeddings)


class StockDetector:
    """Any model that the zero-shot detection pipeline of transformers runs."""

    def __init__(self, folder: Path) -> None:
        from transformers import pipeline

        device = "cuda" if has_cuda() else "cpu"
        self._pipeline = pipeline("zero-shot-object-detection", str(folder), device=device)

    def propose(self, color: NDArray[np.uint8], phrases: Sequence[str]) -> Proposals:
        from PIL import Image

        found = self._pipeline(Image.fromarray(color), list(phrases), threshold=MIN_SCORE)
        boxes = np.zeros((len(found), 4), np.float32)
        scores = np.zeros((len(found), len(phrases)), np.float32)
        for row, hit in enumerate(found):
            boxes[row] = [hit["box"][side] for side in ("xmin", "ymin", "xmax", "ymax")]
            scores[row, phrases.index(hit["label"])] = hit["score"]
        boxes /= color.shape[1::-1] * 2
        return Proposals(boxes.clip(0, 1), scores)


@lru_cache(2)
def load_detector(name: str) -> Detector:
    """A detector by Hugging Face name or folder, shared by all its users in a process."""
    folder = model_folder(name)
    try:
        kind = json.loads((folder / "config.json").read_text()).get("model_type")
        return FastOwl(folder) if kind == "owlvit" else StockDetector(folder)
    except (OSError, ValueError) as error:
        raise ModelUnavailableError(f"{name} is not a zero-shot detector") from error
