"""A real episode of the RoboFail data set (Liu, Bahety and Song), as a rosbag2."""

import json
from collections.abc import Callable, Iterator
from heapq import merge
from pathlib import Path
from typing import Any

import numpy as np
import zarr
from imagecodecs import JpegxlError, jpegxl_decode
from numpy.typing import NDArray

from reflect_ros.bags.writer import bag_writer
from reflect_ros.model.errors import InputError
from reflect_ros.model.geometry import Transform
from reflect_ros.model.kinematics import ARM_JOINTS
from reflect_ros.model.sensors import AudioChunk, Intrinsics, JointSample, Reading, RgbdFrame
from reflect_ros.model.settings.robot import RobotSettings
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.recording.task_file import PlannedStep, TaskFile

INTRINSICS = Intrinsics(fx=914.27246, fy=913.2658, cx=647.0733, cy=356.32526)
# The data set gives no camera pose. This one is fitted to a held object's track, to 3 to 5 cm.
CAMERA_POSE = (0.2799, 0.0840, 1.0998, -0.29667, -0.87940, 0.34803, 0.13239)
GRIPPER_STROKE_MM = 109.0
NOT_STEPS = {"Terminate", "Skip", "Ignore"}
AUDIO_CHUNK_SECONDS = 0.1


def import_episode(
    episode: Path,
    bag: Path,
    camera_pose: Transform | None,
    on_progress: Callable[[float], None] = lambda _: None,
) -> TaskFile:
    """Writes the bag, task messages included, and returns the task with its step times."""
    samples = _read_samples(episode)
    stamps = samples["timestamp"]
    task = _read_task(episode, samples["stage"], stamps - stamps[0])
    streams: list[Iterator[Reading | TaskEvent]] = [
        _joints(samples),
        _frames(episode / "videos", stamps, camera_pose),
        _audio(episode / "videos" / "audio.wav", stamps[0]),
        _marks(task, float(stamps[0])),
    ]
    with bag_writer(bag) as write:
        for reading in merge(*streams, key=lambda reading: reading.stamp):
            write(reading)
            on_progress((reading.stamp - stamps[0]) / (stamps[-1] - stamps[0]))
    return task


def _read_samples(episode: Path) -> dict[str, NDArray[Any]]:
    try:
        data = zarr.open_group(episode / "replay_buffer.zarr", mode="r")["data"]
        return {
            name: data[name][:] for name in ("timestamp", "stage", "robot_joint", "gripper_pos")
        }
    except (KeyError, ValueError) as error:
        raise InputError(f"{episode}: not a RoboFail episode (no replay_buffer.zarr)") from error


def _read_task(episode: Path, stages: NDArray[Any], times: NDArray[Any]) -> TaskFile:
    episode = episode.resolve()
    listings = (folder / "tasks_real_world.json" for folder in episode.parents)
    tasks: dict[str, Any] = next((json.loads(p.read_bytes()) for p in listings if p.exists()), {})
    entry = next((e for e in tasks.values() if e["general_folder_name"] == episode.name), None)
    if entry is None:
        raise InputError(f"{episode}: no tasks_real_world.json above this folder lists it")
    plan = [
        PlannedStep(do=action, until=round(float(times[stages == stage][-1]), 3))
        for stage, action in enumerate(entry["actions"])
        if action not in NOT_STEPS and stage in stages
    ]
    return TaskFile(
        name=entry["name"],
        success=entry["success_condition"],
        objects=entry["object_list"],
        plan=plan,
    )


def _marks(task_file: TaskFile, start: float) -> Iterator[TaskEvent]:
    yield TaskEvent(stamp := start, Mark.TASK_START, task_file.task)
    for step in task_file.plan:
        yield TaskEvent(stamp, Mark.STEP_START, step=step.do)
        yield TaskEvent(stamp := start + (step.until or 0), Mark.STEP_END)
    yield TaskEvent(stamp, Mark.TASK_END)


def _joints(samples: dict[str, NDArray[Any]]) -> Iterator[JointSample]:
    robot = RobotSettings()
    knuckles = np.interp(
        samples["gripper_pos"], (0, GRIPPER_STROKE_MM), (robot.gripper_closed, robot.gripper_open)
    )
    rows = np.column_stack([samples["timestamp"], samples["robot_joint"], knuckles])
    for stamp, *positions in rows.tolist():
        yield JointSample(
            stamp, dict(zip((*ARM_JOINTS, robot.gripper_joint), positions, strict=True))
        )


def _frames(videos: Path, stamps: NDArray[Any], pose: Transform | None) -> Iterator[RgbdFrame]:
    # Each Zarr chunk is one JPEG XL image. Zarr itself would fill in a dropped frame as black.
    for index, stamp in enumerate(stamps.tolist()):
        paths = (videos / "color" / f"{index}.0.0.0", videos / "depth" / f"{index}.0.0")
        if all(path.exists() for path in paths):
            color, millimetres = map(_decode, paths)
            depth = np.divide(millimetres, 1000, dtype=np.float32)
            yield RgbdFrame(stamp, color, depth, INTRINSICS, pose)


def _decode(path: Path) -> NDArray[Any]:
    try:
        return jpegxl_decode(path.read_bytes()).squeeze()
    except (JpegxlError, ValueError) as error:
        raise InputError(f"{path}: not a JPEG XL image") from error


def _audio(path: Path, start: float) -> Iterator[AudioChunk]:
    if not path.exists():
        return
    import soundfile

    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    length = round(rate * AUDIO_CHUNK_SECONDS)
    for first in range(0, len(samples), length):
        yield AudioChunk(float(start + first / rate), samples[first : first + length], rate)
