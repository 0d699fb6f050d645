"""Taught examples of sounds: their file, and the classifier that they make."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.errors import InputError

FILE_NAME = "sounds.npz"
RIDGE = 0.3
LEAST_SCORE = 0.15
"""How far above chance a label must score, where its own examples score 1 and others 0."""
LEAST_RADIUS = 0.04
"""For a label with few examples. It accepts about four in five other recordings of that kind."""
RADIUS_FACTOR = 2.0
"""A label's acceptance radius, as a multiple of the median distance between its examples."""


class Example(NamedTuple):
    label: str
    impact: bool
    embeddings: NDArray[np.float32]
    """Indexed by augmentation, statistic (mean, standard deviation) and feature."""


def save_examples(examples: Sequence[Example], folder: Path, model: str) -> None:
    """Replaces the folder's file whole, so that an interruption loses nothing."""
    labels, impacts, embeddings = map(np.array, zip(*examples, strict=True))
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as staging:
        staged, halved = Path(staging, FILE_NAME), embeddings.astype(np.float16)
        np.savez(staged, model=model, labels=labels, impacts=impacts, embeddings=halved)
        staged.replace(folder / FILE_NAME)


def load_examples(folder: Path, model: str) -> list[Example]:
    path = folder / FILE_NAME
    if not path.exists():
        return []
    try:
        with np.load(path, allow_pickle=False) as file:
            taught_with, embeddings = str(file["model"]), file["embeddings"].astype(np.float32)
            columns = file["labels"].tolist(), file["impacts"].tolist(), embeddings
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise InputError(f"{path} is not a file of taught sounds; teach them again") from error
    if taught_with != model:
        raise InputError(f"{path} was taught with {taught_with}; audio.taught_model is {model}")
    return list(map(Example, *columns))


class TaughtClassifier:
    """Ridge regression picks a label, which must also have an example near the sound."""

    def __init__(self, examples: Sequence[Example]) -> None:
        labels, impacts, embeddings = map(np.array, zip(*examples, strict=True))
        self._impact_labels = set(labels[impacts])
        self._names, classes = np.unique(labels, return_inverse=True)
        self._by_label = [embeddings[classes == k] for k in range(len(self._names))]
        self._radii = [_radius(own) for own in self._by_label]

        count, variants = embeddings.shape[:2]
        rows = embeddings.reshape(count * variants, -1)
        self._center, self._scale = rows.mean(axis=0), rows.std(axis=0) + 1e-6
        rows = self._standardised(rows)
        targets = np.eye(len(self._names))[classes.repeat(variants)] - 1 / len(self._names)
        self._weights = rows.T @ np.linalg.solve(rows @ rows.T + RIDGE * np.eye(len(rows)), targets)

    def label(self, embedding: NDArray[np.float32], impact: bool) -> str | None:
        scores = self._standardised(embedding.ravel()) @ self._weights
        best = int(scores.argmax())
        if impact and self._names[best] not in self._impact_labels:
            return None  # A drop must not pass for running water because only that was taught.
        radius = self._radii[best] * (1 + scores[best])  # A clear winner may lie further out.
        near = _distance(embedding, self._by_label[best]) < radius
        stands_out = len(scores) == 1 or scores[best] > LEAST_SCORE
        return str(self._names[best]) if near and stands_out else None

    def _standardised(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        rows = (rows - self._center) / self._scale
        return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-6))


def _radius(own: NDArray[np.float32]) -> float:
    if len(own) == 1:
        return LEAST_RADIUS
    gaps = [_distance(own[k, 0], np.delete(own, k, axis=0)) for k in range(len(own))]
    return max(LEAST_RADIUS, RADIUS_FACTOR * float(np.median(gaps)))


def _distance(embedding: NDArray[np.float32], examples: NDArray[np.float32]) -> float:
    """The Bhattacharyya distance to the nearest example, averaged over features.

    Unlike the regression's score, it does not depend on which other labels are taught.
    """
    (mean, spread), (means, spreads) = embedding, np.moveaxis(examples, -2, 0)
    variance = spread**2 + spreads**2
    terms = (mean - means) ** 2 / (4 * variance) + np.log(variance / (2 * spread * spreads)) / 2
    return float(terms.mean(axis=-1).min())
