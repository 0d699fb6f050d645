"""An hour of back-to-back tasks, replayed through the launched graph as fast as it goes."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from threading import Event

import numpy as np

from reflect_ros.benchmarks.speed import sim_recording
from reflect_ros.benchmarks.speed.figure import Figure, Inputs
from reflect_ros.benchmarks.speed.launched_graph import TIMEOUT, launched
from reflect_ros.launching.graph import environment
from reflect_ros.messages.channels import DIAGNOSIS, Source
from reflect_ros.model.sensors import AudioChunk, JointSample, RgbdFrame
from reflect_ros.nodes.support.sensors import Pacer

HOUR, TASKS = 3600, 20
# Longer than the explainer waits before it answers a stored task that it thinks it missed.
LATE_ANSWERS = 4.0
WARMING = 5
"""Tasks in which caches and allocators fill, before memory is expected to be flat."""


def hour(inputs: Inputs) -> Iterator[Figure]:
    task = _padded(
        list(sim_recording.play(inputs.seed, 480, sim_recording.LOW_RATE)), HOUR // TASKS
    )
    os.environ.update(environment())  # As for bag_player, which this process stands in for.
    with launched(
        "replay", sim_recording.settings(llm=True), inputs.scratch, bag="unplayed"
    ) as graph:
        diagnoses, memory = graph.collect(DIAGNOSIS), []
        pacer = Pacer(graph.node, Source.REPLAY)
        pacer.wait_for_graph(Event())
        began = time.monotonic()
        for number in range(1, TASKS + 1):
            for item in task:
                pacer.publish(replace(item, stamp=item.stamp + number * HOUR / TASKS))
            memory.append(sum(graph.gigabytes().values()))
        graph.wait_for(lambda: len(diagnoses) >= TASKS, TIMEOUT, "every diagnosis")
        taken = time.monotonic() - began
        time.sleep(LATE_ANSWERS)
    answers = Counter(int(diagnosis.stamp * TASKS / HOUR) for diagnosis in diagnoses)
    once = sum(answers[number] == 1 for number in range(1, TASKS + 1))
    dropped = sum(bool(each.failure and each.failure.cause == "dropped") for each in diagnoses)
    yield Figure("replaying it, with the LLM", taken, "s")
    yield Figure("tasks answered exactly once", once, at_least=TASKS)
    yield Figure("tasks put down to the drop", dropped)
    yield Figure("memory after the first task", memory[0], "GB")
    yield Figure(f"memory after task {WARMING}", memory[WARMING - 1], "GB")
    yield Figure("memory after the last task", memory[-1], "GB")
    yield Figure("memory at its highest", max(memory), "GB", at_most=5)


def _padded(items: list[sim_recording.Item], duration: int) -> list[sim_recording.Item]:
    """Pads the task to `duration` with the arm at rest, and one reading of each sense a second."""
    *acted, end = [item for item in items if item.stamp > sim_recording.PASSAGE]
    latest = {type(item): item for item in acted}
    sounds = [item for item in acted if isinstance(item, AudioChunk)][:10]
    room = AudioChunk(0, np.concatenate([chunk.samples for chunk in sounds]), sounds[0].rate)
    rest = [
        replace(item, stamp=stamp)
        for stamp in np.arange(end.stamp + 1, duration, 1).tolist()
        for item in (latest[JointSample], latest[RgbdFrame], room)
    ]
    return [*acted, *rest, replace(end, stamp=rest[-1].stamp)]
