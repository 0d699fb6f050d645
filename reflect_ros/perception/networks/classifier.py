"""A small classifier on embeddings: the stored form of taught objects and states."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy.special import softmax

from reflect_ros.model.errors import InputError
from reflect_ros.perception.geometry import Array
from reflect_ros.perception.networks.training import Labels, Learner

BACKGROUND = ""
"""The label of boxes that show none of the taught objects."""
KEPT_PER_LABEL, KEPT_BACKGROUND = 48, 400
"""The hardest examples are stored, so that teaching can continue without the original images."""


@dataclass(frozen=True, eq=False)
class Classifier:
    model: str
    """The model whose embeddings these are."""
    classes: Labels
    hidden: Array
    """Empty for a linear classifier. The last row of a layer is its bias."""
    output: Array
    examples: Array
    labels: Labels

    @classmethod
    def fit(cls, model: str, examples: Array, labels: Labels, learn: Learner) -> "Classifier":
        examples, classes = examples.astype(np.float32), np.unique(labels)
        hidden, output = learn(examples, labels)
        if output.shape[1] == 1:  # Two classes give one column: the logit of the second.
            output = np.hstack([0 * output, output])
        classifier = cls(model, classes, hidden, output, examples, labels)
        probabilities = classifier.probabilities(examples)
        kept: list[int] = []
        for column, label in enumerate(classes):
            own = np.flatnonzero(labels == label)
            limit = KEPT_BACKGROUND if label == BACKGROUND else KEPT_PER_LABEL
            kept.extend(own[np.argsort(probabilities[own, column])[:limit]])
        return replace(classifier, examples=examples[kept].astype(np.float16), labels=labels[kept])

    def probabilities(self, embeddings: Array) -> Array:
        """The probability of each of `classes`."""
        if self.hidden.size:
            embeddings = (embeddings @ self.hidden[:-1] + self.hidden[-1]).clip(0)
        return softmax(embeddings @ self.output[:-1] + self.output[-1], axis=-1)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = path.with_name(f".{os.getpid()}.npz")
        np.savez_compressed(staged, **asdict(self))
        staged.replace(path)

    @classmethod
    def load(cls, path: Path, model: str) -> "Classifier":
        try:
            with np.load(path) as stored:
                classifier = cls(**{**stored, "model": str(stored["model"])})
        except (OSError, ValueError, TypeError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(f"{path} was not written by `reflect teach`, or is damaged") from error
        if classifier.model != model:
            raise InputError(
                f"{path} was taught with {classifier.model}, and cannot be used with {model}"
            )
        return classifier


def object_files(folder: Path) -> tuple[Path, Path]:
    """The files of two classifiers: one of the detector's boxes, and one of crops to confirm it."""
    return folder / "objects.npz", folder / "object_crops.npz"


def states_folder(folder: Path) -> Path:
    return folder / "states"
