"""Learns the states of objects and fixtures from labelled crops."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from reflect_ros.model.errors import InputError
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings.cell import Fixture
from reflect_ros.perception.geometry import Colors, View
from reflect_ros.perception.networks import (
    EMBEDDER,
    Classifier,
    fit_linear,
    load_embedder,
    object_crop,
    states_folder,
)
from reflect_ros.perception.teaching.examples import (
    Rows,
    checked_name,
    crop_variants,
    fit_rows,
    stored_rows,
)
from reflect_ros.perception.tracking import swept_points


def teach_states(examples: Iterable[tuple[str, str, Colors]], folder: Path) -> dict[str, int]:
    """Learns from (object, state, crop) triples. The states of one object exclude each other.

    Returns the number of examples of each, as "burner: on".
    """
    embed = load_embedder().of_state
    learnt: Counter[str] = Counter()
    rows: dict[str, Rows] = defaultdict(list)
    for name, state, crop in examples:
        if not crop.size:
            raise InputError(f"An example of {name!r} that is {state!r} lies outside the image.")
        rows[checked_name(name)] += [
            (embed(each), checked_name(state)) for each in crop_variants(crop)
        ]
        learnt[f"{name}: {state}"] += 1
    classifiers = {}
    for name, own in rows.items():
        path = states_folder(folder) / f"{name}.npz"
        own += stored_rows(Classifier.load(path, EMBEDDER)) if path.exists() else []
        if len({state for _, state in own}) < 2:
            raise InputError(f"{name!r} needs examples of at least two states, to tell them apart.")
        classifiers[path] = fit_rows(EMBEDDER, own, fit_linear)
    for path, classifier in classifiers.items():
        classifier.save(path)
    return dict(learnt)


def fixture_crop(frame: RgbdFrame, fixture: Fixture) -> Colors:
    """The crop of a fixture, covering all of its travel."""
    if frame.pose is None or frame.on_wrist:
        raise InputError("Without the pose of a fixed camera, a fixture's example needs a box.")
    return object_crop(frame.color, View(frame, frame.pose).box_of(swept_points(fixture)))
