"""Checks, augments and fits labelled examples, for objects and states alike."""

import numpy as np

from reflect_ros.model.errors import InputError
from reflect_ros.perception.geometry import Array, Colors
from reflect_ros.perception.networks import (
    Classifier,
    Learner,
)

Rows = list[tuple[Array, str]]
"""Embeddings, each with its label."""


def checked_name(name: str) -> str:
    if not name.strip() or name.startswith(".") or "/" in name or "\0" in name:
        raise InputError(
            f"{name!r} cannot be a name: it is empty, starts with a dot or has a slash."
        )
    return name


def crop_variants(crop: Colors) -> list[Colors]:
    """A crop and a mirrored, tighter copy, since a mask's box differs from the labelled box."""
    rows, columns = np.array(crop.shape[:2]) // 12
    return [
        crop,
        crop[rows : crop.shape[0] - rows, columns : crop.shape[1] - columns][:, ::-1].copy(),
    ]


def stored_rows(classifier: Classifier) -> Rows:
    return list(zip(classifier.examples, classifier.labels.tolist(), strict=True))


def fit_rows(model: str, rows: Rows, learn: Learner) -> Classifier:
    embeddings, labels = map(np.array, zip(*rows, strict=True))
    return Classifier.fit(model, embeddings, labels, learn)
