"""Runs a torch network on CUDA, or else on OpenVINO. Caches converted networks and tokenizers."""

import ctypes.util
import hashlib
import logging
import mmap
import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from reflect_ros.model.files.weights import cache_path

Network = Callable[[NDArray[Any]], list[NDArray[np.float32]]]
logger = logging.getLogger(__name__)


@cache
def has_cuda() -> bool:
    # Check for an NVIDIA driver first: importing torch takes seconds.
    if not ctypes.util.find_library("cuda"):
        return False
    import torch

    return torch.cuda.is_available()


def load_network(
    folder: Path, part: str, build: Callable[[], Any], example: NDArray[Any]
) -> Network:
    """The torch module that `build` makes from a model folder, for inputs shaped like `example`."""
    if has_cuda():
        return on_torch(build(), "cuda")
    converted = _cache_file("openvino", folder, part, example.shape, "model.xml")
    if not converted.exists():
        logger.warning("Converting %s (%s) for this CPU (first use only).", folder.name, part)
        _convert(build(), example, converted)
    return _OnOpenVino(converted)


def load_tokenizer(folder: Path) -> Tokenizer:
    """A model's tokenizer, exported by transformers once and cached: it takes seconds to import."""
    exported = _cache_file("tokenizers", folder, "tokenizer", (), "tokenizer.json")
    if not exported.exists():
        from transformers import AutoTokenizer

        staged = exported.with_stem(str(os.getpid()))
        AutoTokenizer.from_pretrained(folder).backend_tokenizer.save(str(staged))
        staged.replace(exported)
    return Tokenizer.from_file(str(exported))


def encoder_module() -> Any:
    """Imports `encoders` late: once the networks are converted, torch is not needed at all."""
    return import_module("reflect_ros.perception.networks.encoders")


def on_torch(module: Any, device: str) -> Network:
    import torch

    module = module.eval().to(device)

    @torch.inference_mode()
    def run(batch: NDArray[Any]) -> list[NDArray[np.float32]]:
        return [output.cpu().numpy() for output in module(torch.tensor(batch, device=device))]

    return run


def _cache_file(kind: str, folder: Path, part: str, shape: tuple[int, ...], name: str) -> Path:
    """Where a file derived from a model is cached. The path changes when the weights do."""
    weights = [(file.name, file.stat().st_mtime) for file in sorted(folder.glob("*.safetensors"))]
    key = hashlib.sha256(repr((folder.resolve(), weights, shape)).encode()).hexdigest()
    return cache_path(kind, f"{folder.name}-{part}-{key[:12]}", name)


def _convert(module: Any, example: NDArray[Any], path: Path) -> None:
    import warnings

    import openvino
    import torch

    with (
        warnings.catch_warnings(action="ignore"),
        torch.no_grad(),
    ):  # Tracing warns of fixed shapes.
        model = openvino.convert_model(
            module.eval(), example_input=torch.tensor(example), input=[example.shape]
        )
    staged = path.with_stem(str(os.getpid()))
    openvino.save_model(model, staged)
    for suffix in (".bin", ".xml"):  # The .xml goes last: it marks the conversion as complete.
        staged.with_suffix(suffix).replace(path.with_suffix(suffix))


class _OnOpenVino:
    """A converted network. OpenVINO computes in bf16 only on a CPU that supports it."""

    def __init__(self, path: Path) -> None:
        import openvino

        # After each small product, BLAS's idle threads would spin on the cores that OpenVINO needs.
        threadpool_limits(1, "blas")
        with path.with_suffix(".bin").open("rb") as file:
            self._weights = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        tensor = openvino.Tensor(np.frombuffer(self._weights, np.uint8), shared_memory=True)
        core = openvino.Core()
        model = core.read_model(path.read_bytes(), tensor)
        self._compiled = core.compile_model(model, "CPU", {"ENABLE_CPU_PINNING": False})
        # OpenVINO has copied the weights, so release the mapped file's pages.
        self._weights.madvise(mmap.MADV_DONTNEED)

    def __call__(self, batch: NDArray[Any]) -> list[NDArray[np.float32]]:
        return list(self._compiled(batch).to_tuple())
