"""Runs each part of the benchmark in a fresh process, and resumes an interrupted run."""

import os
import platform
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from reflect_ros.benchmarks.speed.figure import Figure, Inputs
from reflect_ros.launching.confinement import use_private_domain
from reflect_ros.model.files.weights import cache_path
from reflect_ros.recording.files import read_json, write_json

PARTS = {
    "start": "command_times:start",
    "detector": "perception_times:detector",
    "detector-avx2": "perception_times:detector_on_avx2",
    "geometry": "perception_times:geometry",
    "perception": "perception_times:perception",
    "explain": "command_times:explain",
    "long-task": "long_task:long_task",
    "live": "live:at_720p",
    "live-best-effort": "live:best_effort",
    "live-480p": "live:at_480p",
    "hour": "hour:hour",
}


def measure(parts: Sequence[str], seed: int, data: Path) -> Iterator[tuple[str, list[Figure]]]:
    """Figures are kept for resuming only until the run ends, and only for unchanged code."""
    edited = max(path.stat().st_mtime_ns for path in Path(__file__).parents[2].rglob("*.py"))
    progress = cache_path("bench", f"speed-{seed}-{edited}.json")
    done = read_json(progress, dict[str, list[Figure]]) if progress.exists() else {}
    with TemporaryDirectory() as scratch:
        inputs = Inputs(seed, data, Path(scratch))
        for part in parts:
            if part not in done:
                with ProcessPoolExecutor(1, get_context("spawn")) as process:
                    done[part] = process.submit(_measure, part, inputs).result()
                write_json(progress, done)
            yield part, done[part]
    progress.unlink()


def hardware() -> str:
    described = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", described)
    bf16 = "with" if "bf16" in described else "without"
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores of {name[1] if name else platform.machine()}, {bf16} bf16"


def _measure(part: str, inputs: Inputs) -> list[Figure]:
    """On a private ROS domain and data folder, away from the user's own graph and episodes."""
    use_private_domain()
    os.environ.update(XDG_DATA_HOME=str(inputs.scratch), HF_HUB_DISABLE_PROGRESS_BARS="1")
    return list(resolve_name(f"{__package__}.{PARTS[part]}")(inputs))
