"""Synthetic input of any size. Each function prepares it, and returns the work to be measured."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np

from reflect_ros.messages.images import read_color, read_depth
from reflect_ros.model.scene import Target
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary, clock
from reflect_ros.model.task import Task
from reflect_ros.perception.perceiver import Perceiver
from reflect_ros.reasoning.reasoner import Reasoner
from reflect_ros.recording.episode import Episode
from reflect_ros.recording.task_file import TaskFile, read_task_file
from reflect_ros.summary.captions import read_captions

Work = Callable[[], object]
SETTINGS = Settings.model_validate({"llm": {"enabled": False}, "perception": {"state_model": None}})
GOAL = "part1 is inside bin"
PICTURE_BYTES = 20_000


def _frame(megapixels: int) -> RgbdFrame:
    """A mottled table, seen from above."""
    width, height = (round(side * megapixels**0.5) for side in (1333, 750))
    mottle = np.random.default_rng(0).integers(0, 255, (90, 160, 3), np.uint8)
    color = np.asarray(cv2.resize(mottle, (width, height)), np.uint8)
    depth = (1 + color[..., 0] / 50_000).astype(np.float32)
    return RgbdFrame(0.0, color, depth, Intrinsics(width, width, width / 2, height / 2))


def decode(megapixels: int, _: Path) -> Work:
    frame = _frame(megapixels)
    color, depth = (
        SimpleNamespace(format=form, data=cv2.imencode(f".{form}", pixels)[1])
        for form, pixels in (("jpeg", frame.color), ("png", (frame.depth * 1000).astype("u2")))
    )
    return lambda: (read_color(color), read_depth(depth))


def first_detection(megapixels: int, _: Path) -> Work:
    frame, perceiver = _frame(megapixels), Perceiver(SETTINGS)

    def work() -> object:
        perceiver.forget()
        perceiver.look_for((Target("mug", "mug"),))
        perceiver.observe(frame, None)
        return perceiver.inspect()

    return work


def _captions(folder: Path, steps: int = 20, objects: int = 10, lines_a_step: int = 1) -> Path:
    """The first part is picked up and put back, over and over."""
    parts = [f"part{number + 1}" for number in range(objects)]
    lines = []
    for number in range(steps * lines_a_step):
        is_held = number // lines_a_step % 2 == 0
        resting = ". ".join(f"{part} is on top of table" for part in parts[is_held:])
        lines.append(
            f"{clock(number)}. Action: {'pick up part1' if is_held else 'put part1 on table'}. "
            f"Visual observation: {', '.join(parts)}, bin. {resting}. "
            f"{'part1' if is_held else 'nothing'} is inside robot gripper.\n"
        )
    (path := folder / "captions.txt").write_text("".join(lines))
    return path


def _summary(path: Path) -> Summary:
    return read_captions(path, Task(success=GOAL))


def explain(dimension: str, size: int, folder: Path) -> Work:
    summary = _summary(_captions(folder, **{dimension: size}))
    return partial(Reasoner(SETTINGS).diagnose, summary)


def caption_file(lines: int, folder: Path) -> Work:
    return partial(_summary, _captions(folder, lines_a_step=lines // 20))


def task_file(steps: int, folder: Path) -> Work:
    task = TaskFile.model_validate({"success": GOAL, "plan": ["put the part in the bin"] * steps})
    (path := folder / "task.yaml").write_bytes(task.as_yaml())
    return partial(read_task_file, path)


def episode(keyframes: int, folder: Path) -> Work:
    summary = _summary(_captions(folder, lines_a_step=keyframes // 20))
    pictured = tuple(
        replace(frame, scene=replace(frame.scene, picture=os.urandom(PICTURE_BYTES)))
        for frame in summary.keyframes
        if frame.scene
    )
    attempt = Episode.create(folder / "episode", "sizes").attempt(0)

    def work() -> object:
        attempt.save_summary(replace(summary, keyframes=pictured))
        return attempt.summary()

    return work


USUAL: dict[str, tuple[Callable[[int, Path], Work], int]] = {
    "Decode {} megapixels": (decode, 1),
    "First detection pass at {} megapixels": (first_detection, 1),
    "Diagnose {} objects": (partial(explain, "objects"), 10),
    "Diagnose {} steps": (partial(explain, "steps"), 20),
    "Read a task file of {} steps": (task_file, 20),
    "Read {} captions": (caption_file, 200),
    "Store and open {} keyframes": (episode, 200),
}
