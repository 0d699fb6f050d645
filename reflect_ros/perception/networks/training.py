"""Fits a classifier's layers: a linear model for a few crops, or a small MLP for many boxes."""

import warnings
from collections import Counter
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from reflect_ros.perception.geometry import Array

Labels = NDArray[np.str_]
Learner = Callable[[Array, Labels], tuple[Array, Array]]
"""From embeddings and their labels to a hidden and an output layer."""

HIDDEN_UNITS, DECAY = 256, 0.1
BATCH, MIN_BATCHES, MIN_EPOCHS = 256, 600, 12
MIN_EXAMPLES = 100
"""The examples of a label that has fewer are repeated, up to about this many."""
SHRINKAGE = 0.1
"""Whitening treats every direction as varying by at least this share of the mean variance."""


def fit_linear(examples: Array, labels: Labels) -> tuple[Array, Array]:
    """Logistic regression, weakly regularised because the crops' embeddings differ little."""
    from sklearn.linear_model import LogisticRegression

    middle = examples.mean(axis=0)
    fitted = LogisticRegression(C=1000, class_weight="balanced", max_iter=500)
    fitted.fit(examples - middle, labels)
    return np.zeros(0), _layer(fitted.coef_.T, fitted.intercept_ - fitted.coef_ @ middle)


def fit_mlp(examples: Array, labels: Labels) -> tuple[Array, Array]:
    """An MLP for a detector's boxes: no linear model separates whole objects from partial ones."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    variances, directions = np.linalg.eigh(np.cov(examples.T))
    whitening = (directions / np.sqrt(variances + SHRINKAGE * variances.mean())).astype(np.float32)
    middle, counts = examples.mean(axis=0), Counter(labels)
    rows = np.arange(len(labels)).repeat(
        [max(1, MIN_EXAMPLES // counts[label]) for label in labels]
    )
    epochs = max(MIN_EPOCHS, MIN_BATCHES * BATCH // len(rows))
    fitted = MLPClassifier(
        (HIDDEN_UNITS,), alpha=DECAY, batch_size=BATCH, max_iter=epochs, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted.fit(((examples - middle) @ whitening)[rows], labels[rows])
    weights = whitening @ fitted.coefs_[0]
    hidden = _layer(weights, fitted.intercepts_[0] - middle @ weights)
    return hidden, _layer(fitted.coefs_[1], fitted.intercepts_[1])


def _layer(weights: Array, bias: Array) -> Array:
    return np.vstack([weights, bias]).astype(np.float32)
