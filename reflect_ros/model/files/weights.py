"""Pretrained models on disk. Import this before any model library: it turns telemetry off."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

from reflect_ros.model.errors import ModelUnavailableError, comes_from

os.environ.update(
    OPENVINO_TELEMETRY_OPTOUT="1", NNCF_CI="1", HF_HUB_DISABLE_TELEMETRY="1", DO_NOT_TRACK="1"
)
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")

MODEL_FILES = ("*.json", "*.txt", "*.model", "*.jinja", "*.safetensors")
logger = logging.getLogger(__name__)
requested: dict[str, str] = {}
"""The revision that this process got of each model that it asked for by name."""


def cache_path(*parts: str) -> Path:
    """A place under the user's cache folder, for converted models. Its parent exists."""
    path = user_cache_path("reflect_ros").joinpath(*(part.replace("/", "--") for part in parts))
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def is_at_hand(name: str) -> bool:
    return Path(name).is_dir() or cache_path("models", name).exists()


def revision(name: str) -> str:
    """The hub's commit of a model that has been downloaded; otherwise empty."""
    link = cache_path("models", name)
    return link.resolve().name if link.exists() else ""


def model_folder(name: str, files: Sequence[str] = MODEL_FILES) -> Path:
    """The folder of a model given by path or by Hugging Face name, downloaded on first use.

    Once a download is whole, the hub is not contacted again.
    """
    if Path(name).is_dir():
        return Path(name)
    link = cache_path("models", name)
    try:
        if not link.exists():
            _download(name, files, link)
    finally:
        requested[name] = revision(name)
    return link


def _download(name: str, files: Sequence[str], link: Path) -> None:
    from huggingface_hub import snapshot_download

    logger.warning("Downloading %s from Hugging Face (first use only).", name)
    try:
        folder = snapshot_download(name, allow_patterns=list(files), ignore_patterns="onnx/*")
    except Exception as error:  # The hub passes on its HTTP and Xet libraries' errors.
        # Its decorators make even a call with the wrong arguments fail inside the hub.
        if isinstance(error, TypeError) or not comes_from(error, "huggingface_hub", OSError):
            raise
        raise ModelUnavailableError(f"{name} could not be downloaded") from error
    staged = link.with_name(f"{link.name}.{os.getpid()}")
    staged.symlink_to(folder)
    staged.replace(link)
