"""Times the commands, from the start of their process to its end."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from reflect_ros.bags.reader import Recording
from reflect_ros.benchmarks.speed.figure import Figure, Inputs, seconds
from reflect_ros.model.errors import UNUSABLE_INPUT
from reflect_ros.model.settings import Settings

BATCH_BAGS = 3


def start(inputs: Inputs) -> Iterator[Figure]:
    yield Figure("reflect --help", seconds(partial(_reflect, "--help"), 5), "s", at_most=0.5)
    for name in ("noise.mcap", "noise.txt"):
        (bad := inputs.scratch / name).write_bytes(bytes(range(256)) * 4096)
        refuse = partial(_reflect, "explain", bad, status=UNUSABLE_INPUT)
        yield Figure(f"refusing {name}", seconds(refuse, 5), "s", at_most=0.5)


def explain(inputs: Inputs) -> Iterator[Figure]:
    bag, scratch = real_bag(inputs), inputs.scratch
    with Recording(bag, Settings()) as recording:
        duration = recording.storage.end - recording.storage.start
    cold = seconds(partial(_reflect, "explain", bag))
    yield Figure(f"cold, with the LLM: {duration:.0f} s episode", cold, "s", at_most=duration / 2)

    (config := scratch / "no_llm.yaml").write_text("llm: {enabled: false}")
    taken = {}
    for count in (1, BATCH_BAGS):
        folder = scratch / f"bags-{count}"
        for number in range(count):
            shutil.copytree(bag, folder / str(number), copy_function=os.link)
        options = ("--config", config, "--out", scratch / f"results-{count}")
        taken[count] = seconds(partial(_reflect, "batch", folder, *options))
    further = (taken[BATCH_BAGS] - taken[1]) / (BATCH_BAGS - 1)
    yield Figure("batch without the LLM: first bag", taken[1], "s")
    yield Figure("batch without the LLM: each further bag", further, "s", at_most=duration / 10)


def real_bag(inputs: Inputs) -> Path:
    bag = inputs.scratch / "real"
    if not bag.exists():
        _reflect("import-robofail", min(inputs.data.glob("robofail/real_data/*/")), bag)
    return bag


def _reflect(*arguments: str | Path, status: int = 0) -> None:
    command = [sys.executable, "-P", "-m", "reflect_ros.cli", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != status:
        raise RuntimeError(
            f"reflect {arguments[0]} exited with {result.returncode}: {result.stderr}"
        )
