"""The cache of language models in OpenVINO's format. A model is exported on first use."""

import logging
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from reflect_ros.model.errors import ModelUnavailableError
from reflect_ros.model.files.weights import cache_path, model_folder

OPENVINO_MODEL = "openvino_model.xml"
logger = logging.getLogger(__name__)


def quantised_folder(name: str) -> Path:
    """The folder of the model in OpenVINO's format. A folder in that format is used as it is.

    Raises ModelUnavailableError if the model cannot be downloaded or exported.
    """
    if (Path(name) / OPENVINO_MODEL).exists():
        return Path(name)
    folder = cache_path("llm", f"{name}-q8")
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            source = model_folder(name)
            logger.warning("Quantising %s (first use only, a few minutes).", name)
            _export(name, source, folder)
    return folder


def _export(name: str, source: Path, folder: Path) -> None:
    """Uses a child process: the exporter patches torch globally, and prints to standard output."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (staged := Path(scratch, "model")).mkdir()
        program = Path(__file__).with_name("export.py")
        result = subprocess.run(
            [sys.executable, "-P", program, source, staged], capture_output=True, text=True
        )
        if result.returncode < 0:
            raise ModelUnavailableError(f"the export of {name} was killed, perhaps out of memory")
        if result.returncode:
            reason = result.stderr.strip().rpartition("\n")[2]
            raise ModelUnavailableError(f"{name} could not be exported to OpenVINO: {reason}")
        staged.rename(folder)
