"""Learns objects from images with labelled boxes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from reflect_ros.model.errors import InputError
from reflect_ros.model.settings import Settings
from reflect_ros.perception.detection import (
    ANYTHING,
    PROMPT,
    candidates,
    distinct,
    enlarged,
    into_window,
    window_around,
)
from reflect_ros.perception.geometry import Array, Colors, box_area, iou
from reflect_ros.perception.networks import (
    BACKGROUND,
    EMBEDDER,
    Classifier,
    Learner,
    Proposals,
    fit_linear,
    fit_mlp,
    load_detector,
    load_embedder,
    object_crop,
    object_files,
)
from reflect_ros.perception.teaching.examples import (
    Rows,
    checked_name,
    crop_variants,
    fit_rows,
    stored_rows,
)

LabelledBoxes = Sequence[tuple[str, Sequence[float]]]
"""Names, each with its box: left, top, right, bottom, as fractions of the image."""

HIT, NEAR_BEST = 0.5, 0.85
"""A proposal is a positive if its IoU exceeds HIT, and NEAR_BEST of the best proposal's."""
BACKGROUND_CROPS = 10
WHOLE, CLOSE = 2, 5
ZOOM, SHIFT, GAIN = 0.12, 0.05, 0.15
"""Augmentation: the numbers of whole and close-up views of an image, and how much they vary."""


def teach_objects(
    examples: Iterable[tuple[Colors, LabelledBoxes]], settings: Settings, folder: Path
) -> dict[str, int]:
    """Learns objects from pictures in which each taught object that shows has its box.

    Returns the number of examples of each.
    """
    model, (boxes_file, crops_file) = settings.perception.detector, object_files(folder)
    by_box: Rows = []
    by_crop: Rows = []
    learnt: Counter[str] = Counter()
    rng = np.random.default_rng(0)
    for color, boxes in examples:
        learnt.update(checked_name(name) for name, _ in boxes)
        views = [(_propose(model, image), moved) for image, moved in _views(color, boxes, rng)]
        for proposals, moved in views:
            by_box += [(proposals.embeddings[row], name) for row, name in _labels(proposals, moved)]
        by_crop += _crop_rows(color, boxes, views[0][0])
    if not learnt:
        raise InputError("No example has a box in it.")
    if unseen := sorted(set(learnt) - {name for _, name in by_box}):
        raise InputError(f"The detector proposes no box that fits {unseen[0]!r}. Show it larger.")
    classifiers = (
        _extended(boxes_file, model, by_box, fit_mlp),
        _extended(crops_file, EMBEDDER, by_crop, fit_linear),
    )
    classifiers[1].save(crops_file)
    classifiers[0].save(boxes_file)
    return dict(learnt)


def _extended(path: Path, model: str, rows: Rows, learn: Learner) -> Classifier:
    """Fits new examples together with those already stored at `path`."""
    added = fit_rows(model, rows, learn)
    if not path.exists():
        return added
    earlier = Classifier.load(path, model)
    return fit_rows(model, _unlike(stored_rows(earlier), added) + _unlike(rows, earlier), learn)


def _unlike(rows: Rows, other: Classifier) -> Rows:
    """Drops background examples that show an object which only the `other` classifier knows."""
    foreign = ~np.isin(other.classes, [label for _, label in rows])
    return [
        (embedding, label)
        for embedding, label in rows
        if label != BACKGROUND or not foreign[other.probabilities(embedding).argmax()]
    ]


def _views(
    color: Colors, boxes: LabelledBoxes, rng: np.random.Generator
) -> Iterator[tuple[Colors, LabelledBoxes]]:
    """The image itself, then whole and close-up views, jittered and alternately mirrored."""
    yield color, boxes
    subjects = np.resize(
        rng.permutation(np.reshape([box for _, box in boxes], (-1, 4))), (CLOSE, 4)
    )
    for number, frame in enumerate(
        [*np.tile([0.0, 0, 1, 1], (WHOLE, 1)), *map(window_around, subjects)]
    ):
        size = (frame[2:] - frame[:2]) * (1 + rng.uniform(-ZOOM, ZOOM)) * [-((-1) ** number), 1]
        middle = (frame[2:] + frame[:2]) / 2 + rng.uniform(-SHIFT, SHIFT, 2)
        window = np.append(middle - size / 2, middle + size / 2)
        image = cv2.convertScaleAbs(enlarged(color, window), alpha=1 + rng.uniform(-GAIN, GAIN))
        moved = ((name, into_window(window, box)) for name, box in boxes)
        yield (
            np.asarray(image, np.uint8),
            [(name, box.tolist()) for name, box in moved if box_area(box)],
        )


def _propose(model: str, image: Colors) -> Proposals:
    proposals = load_detector(model).propose(image, [PROMPT.format(ANYTHING)])
    if not proposals.embeddings.size:
        raise InputError(f"Only OWL-ViT can be taught objects, and perception.detector is {model}.")
    return proposals


def _overlaps(proposed: Array, boxes: LabelledBoxes) -> Array:
    return iou(proposed[..., None, :], np.reshape([box for _, box in boxes], (-1, 4)))


def _labels(proposals: Proposals, boxes: LabelledBoxes) -> list[tuple[int, str]]:
    """The proposals that clearly show an example, and those that clearly show none."""
    overlaps = _overlaps(proposals.boxes, boxes)
    hits = np.argwhere(overlaps > np.maximum(HIT, NEAR_BEST * overlaps.max(axis=0, initial=0)))
    background = np.flatnonzero((overlaps < HIT).all(axis=1))
    return [(row, boxes[column][0]) for row, column in hits] + [
        (row, BACKGROUND) for row in background
    ]


def _crop_rows(color: Colors, boxes: LabelledBoxes, proposals: Proposals) -> Rows:
    """Embeds the labelled crops, and as background the other boxes that are most object-like."""
    others = distinct(candidates(proposals.boxes, [ANYTHING], proposals.scores, 0.0))
    background = [each.box for each in others if (_overlaps(each.box, boxes) < HIT / 2).all()]
    labelled = [*boxes, *((BACKGROUND, box.tolist()) for box in background[:BACKGROUND_CROPS])]
    crops = ((object_crop(color, box), name) for name, box in labelled)
    embed = load_embedder().of_object
    return [
        (embed(each), name) for crop, name in crops if crop.size for each in crop_variants(crop)
    ]
