"""Images and phrases in; proposed boxes, embeddings and class probabilities out.

A model's libraries are imported only when the model is loaded.
"""

from reflect_ros.perception.networks.classifier import (
    BACKGROUND,
    Classifier,
    object_files,
    states_folder,
)
from reflect_ros.perception.networks.crops import (
    CLIP_FILES,
    EMBEDDER,
    load_clip,
    load_embedder,
    object_crop,
)
from reflect_ros.perception.networks.detector import (
    Detector,
    Proposals,
    StockDetector,
    load_detector,
)
from reflect_ros.perception.networks.runtime import has_cuda
from reflect_ros.perception.networks.training import Learner, fit_linear, fit_mlp

__all__ = [
    "BACKGROUND",
    "CLIP_FILES",
    "EMBEDDER",
    "Classifier",
    "Detector",
    "Learner",
    "Proposals",
    "StockDetector",
    "fit_linear",
    "fit_mlp",
    "has_cuda",
    "load_clip",
    "load_detector",
    "load_embedder",
    "object_crop",
    "object_files",
    "states_folder",
]
