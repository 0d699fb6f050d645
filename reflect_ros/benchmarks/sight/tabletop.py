"""Scores sight on the Object Segmentation Database, with its labels' boxes for a detector."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.errors import InputError
from reflect_ros.model.scene import Predicate, SceneGraph, Target
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.geometry import (
    Array,
    Colors,
    View,
    find_surface,
    level_camera,
    mirror_boxes,
)
from reflect_ros.perception.networks import Proposals
from reflect_ros.perception.perceiver import Perceiver
from reflect_ros.perception.segmentation import assign_cells, find_parts

KINECT = Intrinsics(525, 525, 319.5, 239.5)
FIRST_OBJECT = 2
LABELLED = {
    "on_top_of": Predicate.ON_TOP_OF,
    "inside": Predicate.INSIDE,
    "occluding": Predicate.OCCLUDING,
}
STILL_FRAMES, STILL_RATE = 1000, 30
DEPTH_NOISE, MISSED = 0.010, 0.1
INSPECTED = 10
"""A still scene would never run the detector, so every tenth frame is inspected."""


@dataclass(frozen=True, eq=False)
class Tabletop:
    name: str
    frame: RgbdFrame
    labels: NDArray[Any]
    boxes: dict[str, Array]
    """By the object's label."""
    relations: dict[str, list[list[int]]]


class GivenBoxes:
    """Stands in for the detector: each object's box matches its own label, or is missed."""

    def __init__(self, scene: Tabletop, missed: float = 0.0) -> None:
        self._scene, self._missed = scene, missed
        self._rng = np.random.default_rng(0)

    def propose(self, color: Colors, phrases: Sequence[str]) -> Proposals:
        names = [name for name in self._scene.boxes if self._rng.random() >= self._missed]
        boxes = np.reshape([self._scene.boxes[name] for name in names], (-1, 4))
        scores = [[phrase.split()[-1] == name for phrase in phrases] for name in names]
        flipped = not np.array_equal(color, self._scene.frame.color)
        return Proposals(
            mirror_boxes(boxes) if flipped else boxes,
            np.reshape(scores, (-1, len(phrases))).astype(float),
        )


def read_scenes(folder: Path) -> list[Tabletop]:
    scenes = []
    for name, relations in json.loads((folder / "relations.json").read_text()).items():
        color, depth, labels = (
            _read(folder / f"{name}.{kind}") for kind in ("color.jpg", "depth.png", "label.png")
        )
        boxes = {}
        for label in np.unique(labels[labels >= FIRST_OBJECT]):
            left, top, width, height = cv2.boundingRect((labels == label).view(np.uint8))
            boxes[str(label)] = np.divide(
                [left, top, left + width, top + height], labels.shape[::-1] * 2
            )
        frame = RgbdFrame(0.0, color[..., ::-1].copy(), depth / np.float32(1000), KINECT)
        scenes.append(Tabletop(name, frame, labels, boxes, relations))
    return scenes


def tabletop_scores(scenes: Sequence[Tabletop]) -> dict[str, Any]:
    """The scenes have no camera pose, so "up" is found as well."""
    found: set[tuple[int, str, Predicate, str]] = set()
    true: set[tuple[int, str, Predicate, str]] = set()
    for number, scene in enumerate(scenes):
        labelled = {LABELLED[key]: pairs for key, pairs in scene.relations.items()}
        true |= {(number, str(a), how, str(b)) for how, pairs in labelled.items() for a, b in pairs}
        found |= {
            (number, each.subject, each.predicate, each.object)
            for each in first_graph(scene).relations
            if each.predicate in labelled and each.object != "table"
        }
    return {
        "scenes": len(scenes),
        "mask_iou": float(np.mean([iou for scene in scenes for iou in _mask_ious(scene)])),
        "relations_f1": 2 * len(found & true) / max(1, len(found) + len(true)),
        "false_inside": sum(predicate is Predicate.INSIDE for _, _, predicate, _ in found - true),
    }


def first_graph(scene: Tabletop, states: tuple[tuple[str, ...], ...] = ()) -> SceneGraph:
    perceiver = _perceiver(scene, 0.0, states)
    perceiver.observe(scene.frame, None)
    return perceiver.inspect()


def still_scores(scene: Tabletop, frames: int = STILL_FRAMES) -> dict[str, Any]:
    """Changes of the graph after the inspection with which every task starts."""
    perceiver, rng = _perceiver(scene, MISSED), np.random.default_rng(0)
    depth, facts = scene.frame.depth, []
    for number in range(frames):
        noisy = (depth + DEPTH_NOISE * rng.standard_normal(depth.shape, np.float32)) * (depth > 0)
        graph = perceiver.observe(
            replace(scene.frame, stamp=number / STILL_RATE, depth=noisy), None
        )
        if number % INSPECTED == 0:
            facts += [graph.facts()] if number else []
            graph = perceiver.inspect()
        facts.append(graph.facts())
    return {
        "still_frames": frames,
        "still_objects": len(graph.objects),
        "still_keyframes": sum(before != after for before, after in pairwise(facts)),
    }


def _read(file: Path) -> NDArray[Any]:
    image = cv2.imread(str(file), cv2.IMREAD_UNCHANGED) if file.is_file() else None
    if image is None:
        raise InputError(f"{file} is not an image that can be read")
    return image


def _perceiver(
    scene: Tabletop, missed: float, states: tuple[tuple[str, ...], ...] = ()
) -> Perceiver:
    perceiver = Perceiver(Settings(), GivenBoxes(scene, missed))
    perceiver.look_for([Target(name, name, states) for name in scene.boxes])
    return perceiver


def _mask_ious(scene: Tabletop) -> list[float]:
    """At full resolution, over the pixels that the data set calls valid."""
    boxes = list(scene.boxes.values())
    pose = level_camera(View(scene.frame, np.eye(4)), boxes)
    view = View(scene.frame, np.eye(4) if pose is None else pose)
    usable = view.depth > 0
    owners = assign_cells(view, find_parts(view, usable, find_surface(view, boxes, usable)), boxes)
    owners = owners.repeat(view.stride, axis=0).repeat(view.stride, axis=1)
    masks = [
        ((owners == index) & (scene.labels > 0), scene.labels == int(name))
        for index, name in enumerate(scene.boxes)
    ]
    return [(mask & truth).sum() / (mask | truth).sum() for mask, truth in masks]
