"""Times the detector, the geometry, and both together over whole episodes."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from statistics import mean, median

from reflect_ros.bags.reader import Recording
from reflect_ros.benchmarks.speed import baselines, sim_recording
from reflect_ros.benchmarks.speed.balls import Balls
from reflect_ros.benchmarks.speed.command_times import real_bag
from reflect_ros.benchmarks.speed.figure import Figure, Inputs, seconds
from reflect_ros.model.scene import SceneGraph, Target
from reflect_ros.model.sensors import AudioChunk, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import TaskEvent
from reflect_ros.perception.detection import Recognizer
from reflect_ros.perception.perceiver import Perceiver
from reflect_ros.pipeline.core import Pipeline

SIZES = {"480p": (640, 480), "720p": sim_recording.SIZE}
OBJECTS = (5, 10, 20, 50)
TABLETOP_SECONDS = 4
# Each library reads its own variable, once, when it first computes.
AVX2_ONLY = {
    "OV_CPU_MAX_ISA": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
}


def detector(inputs: Inputs, times: float = 8) -> Iterator[Figure]:
    frame = next(item for item in sim_recording.play(inputs.seed) if isinstance(item, RgbdFrame))
    recognizer = Recognizer(Settings())
    recognizer.look_for([Target(name, name) for name in sim_recording.THINGS])
    ours = seconds(partial(recognizer.detect, frame.color), 9)
    baseline = baselines.detection_seconds(frame, sim_recording.THINGS)
    yield Figure("one pass, 720p, 10 names", ours * 1000, "ms", baseline * 1000, times=times)


def detector_on_avx2(inputs: Inputs) -> Iterator[Figure]:
    """As on a CPU without bf16, for both sides."""
    os.environ.update(AVX2_ONLY)
    import openvino

    if "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        raise RuntimeError("OpenVINO could not be kept from using bf16")
    yield from detector(inputs, times=1)


def geometry(inputs: Inputs) -> Iterator[Figure]:
    for (label, size), count in product(SIZES.items(), OBJECTS):
        balls = Balls(count, size, inputs.seed)
        perceiver, times = Perceiver(Settings(), balls), []
        perceiver.look_for([Target(name, name) for name in balls.names])
        for frame in balls.frames(TABLETOP_SECONDS):
            times.append(1000 * seconds(partial(perceiver.observe, frame, None)))
        first, *rest = times
        baseline = 1000 * baselines.geometry_seconds(frame, balls.boxes.tolist())
        case, at_most = f"{label}, {count} objects", 10 if count == 10 else None
        yield Figure(f"{case}: tracked", _tracked(perceiver.inspect()), at_least=count)
        yield Figure(f"{case}: mean frame", mean(rest), "ms", baseline, at_most)
        yield Figure(f"{case}: median frame", median(rest), "ms")
        yield Figure(f"{case}: first frame", first, "ms", baseline)


def perception(inputs: Inputs) -> Iterator[Figure]:
    with Recording(real_bag(inputs), Settings()) as recording:
        yield from _episode("real episode", recording.timeline(None), Settings())
    yield from _episode(
        "simulated, 30 Hz", sim_recording.play(inputs.seed), sim_recording.settings(llm=False)
    )


def _episode(
    label: str, items: Iterable[sim_recording.Item], settings: Settings
) -> Iterator[Figure]:
    """The baseline is timed on the last frame, and multiplied by the number of frames."""
    pipeline, ours, frames = Pipeline(settings), 0.0, 0
    pipeline.perception.perceiver.warm_up()
    for item in items:
        if isinstance(item, RgbdFrame):
            frame, frames = item, frames + 1
        if not isinstance(item, AudioChunk):
            taken = seconds(partial(pipeline.feed, item))
            ours += taken * isinstance(item, RgbdFrame | TaskEvent)
    assert pipeline.scene is not None
    things = [thing for thing in pipeline.scene.objects if thing.name != "table"]
    baseline = baselines.detection_seconds(frame, [thing.name for thing in things])
    baseline += baselines.geometry_seconds(frame, [thing.box for thing in things])
    what = f"{label}: {frames} frames, {len(things)} objects"
    yield Figure(what, ours, "s", baseline * frames, times=50)


def _tracked(scene: SceneGraph) -> int:
    return sum(thing.seen and thing.name != "table" for thing in scene.objects)
