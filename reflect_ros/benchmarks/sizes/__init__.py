"""`reflect bench sizes`."""

import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from reflect_ros.cli.terminal import console


def run() -> None:
    """Measure CPU time and memory for input of the usual size, and of ten times that."""
    from reflect_ros.benchmarks.sizes.workloads import USUAL

    for what, (prepare, usual) in USUAL.items():
        for size in (usual, 10 * usual):
            with TemporaryDirectory() as folder:
                seconds, peak = _cost(prepare(size, Path(folder)))
            console.print(f"{what.format(size)}: {seconds * 1000:.0f} ms, {peak / 1e6:.1f} MB")


def _cost(work: Callable[[], object]) -> tuple[float, int]:
    work()  # Imports and caches.
    began = time.process_time()
    work()
    seconds = time.process_time() - began
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak
