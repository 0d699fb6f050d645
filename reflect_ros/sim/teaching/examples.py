"""Labelled pictures and sounds of random kitchens, with the simulator's truth for labels."""

from collections.abc import Iterator
from contextlib import closing, suppress
from threading import Event

import mujoco
import numpy as np

from reflect_ros.model.sensors import AudioChunk, Reading, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.teaching import fixture_crop, object_crop
from reflect_ros.robot.arm import MotionError
from reflect_ros.robot.skills import Skills
from reflect_ros.sim import truth
from reflect_ros.sim.camera import HEIGHT, WIDTH
from reflect_ros.sim.cell import Cell
from reflect_ros.sim.cell_settings import cell_settings
from reflect_ros.sim.microphone import RATE
from reflect_ros.sim.physics import BURNERS, KNOBS, PROPS, SLOTS, TABLE, VESSELS, Setup, SimWorld
from reflect_ros.sim.scenario import read_step

CROWDED_PICTURES, PICTURES = 76, 96
RECORDINGS = 6
SEED = 7
"""Seeds here are (SEED, n). A trial's seed has three numbers, so no trial uses these kitchens."""
FEWEST_PIXELS = 150
DROP_SPIN = 6.0
"""The spin, in radians a second, of an object that is dropped."""

Boxes = dict[str, tuple[float, ...]]


def _crowded_kitchen(rng: np.random.Generator) -> Setup:
    """Things on the table, on the burners, in the sink and the drawer, and on or in each other."""
    vessels = rng.permutation(VESSELS).tolist()
    small = rng.permutation(["apple", "orange", "lemon", "can", "sponge"]).tolist()
    places = rng.permutation([*BURNERS, "sink", TABLE, TABLE]).tolist()
    things = {"plate": TABLE, **dict(zip([*vessels, small[2]], places, strict=False))}
    things[small[0]] = holder = str(rng.choice(["bowl", "pot"]))
    on_plate = str(rng.choice(["mug", "mug", "can", small[3], "banana"]))
    things = {name: place for name, place in things.items() if name != on_plate}
    things[on_plate] = "plate"
    uncovered = [name for name in ("mug", "pot") if things[name] not in ("plate", "sink")]
    things["carton"] = str(rng.choice([TABLE, *uncovered, *uncovered]))
    active = [name for name in (*KNOBS, "drawer", *VESSELS) if rng.random() < 0.5]
    active = [name for name in active if name != holder]
    if "drawer" in active and small[1] not in things:
        things[small[1]] = "drawer"
    spare = [name for name in rng.permutation(list(PROPS)).tolist() if name not in things]
    free = len(SLOTS) - list(things.values()).count(TABLE)
    return Setup(things | dict.fromkeys(spare[:free], TABLE), tuple(active))


def _tidy_kitchen(rng: np.random.Generator) -> Setup:
    """Dishes come in many colours, and each must be seen empty and uncovered too."""
    dishes = [*VESSELS, "plate"]
    others = rng.permutation([name for name in PROPS if name not in dishes]).tolist()
    return Setup(dict.fromkeys([*dishes, *others][: len(SLOTS)], TABLE))


def labelled_picture(number: int) -> tuple[RgbdFrame, Boxes, dict[str, str]]:
    seed = (SEED, number)
    readings: list[Reading] = []
    rng = np.random.default_rng(seed)
    setup = _crowded_kitchen(rng) if number < CROWDED_PICTURES else _tidy_kitchen(rng)
    with closing(Cell(setup, seed, readings.append)) as cell:
        with suppress(MotionError):  # An arm that meets something makes as good a picture.
            _move_arm(cell, setup, number, rng)
        cell.wait(0.4)
    frame = [reading for reading in readings if isinstance(reading, RgbdFrame)][-1]
    return frame, visible_boxes(cell.world), truth.states(cell.world)


def _move_arm(cell: Cell, setup: Setup, number: int, rng: np.random.Generator) -> None:
    """In a third of the pictures something is held or has fallen; in half, the arm is out."""
    if number % 3 == 0:
        name = rng.choice([name for name in setup.things if name not in setup.things.values()])
        Skills(cell, cell_settings()).run(read_step(f"pick up {name}"), truth.scene(cell.world))
    if number % 2:
        pose = cell.pose()
        pose[:2, 3] = rng.choice(SLOTS)
        cell.move(pose, Event())
    if number % 2 and cell.holding():
        cell.world.data.joint(cell.world.held).qvel[3:] = rng.normal(0, DROP_SPIN, 3)
        cell.slip()
        cell.wait(1)


def visible_boxes(world: SimWorld) -> Boxes:
    """The box that a person would draw around each object that shows."""
    with mujoco.Renderer(world.model, HEIGHT, WIDTH) as renderer:
        renderer.enable_segmentation_rendering()
        renderer.update_scene(world.data, camera=0)
        shapes = renderer.render()[..., 0]
    bodies = np.where(shapes < 0, 0, world.model.geom_bodyid[shapes])
    boxes: Boxes = {}
    for name in world.things:
        pixels = np.argwhere(world.model.body(name).id == bodies.T)
        if len(pixels) >= FEWEST_PIXELS:
            corners = np.array([pixels.min(axis=0), pixels.max(axis=0) + 1]) / (WIDTH, HEIGHT)
            boxes[name] = tuple(corners.ravel().tolist())
    return boxes


def state_crops(
    frame: RgbdFrame, boxes: Boxes, states: dict[str, str], settings: Settings
) -> Iterator[tuple[str, str, np.ndarray]]:
    for name in KNOBS:
        yield name, states[name], fixture_crop(frame, settings.cell.fixtures[name])
    for name in VESSELS:
        if name in boxes and not _is_covered(boxes[name], boxes.get("carton")):
            yield name, states[name], object_crop(frame.color, boxes[name])


def _is_covered(box: tuple[float, ...], cover: tuple[float, ...] | None) -> bool:
    middle = (box[0] + box[2]) / 2
    return (
        cover is not None and cover[0] < middle < cover[2] and cover[1] <= box[1] + 0.02 < cover[3]
    )


def labelled_sounds(number: int) -> Iterator[tuple[str, AudioChunk]]:
    readings: list[Reading] = []
    thing = ("apple", "mug", "pot", "can")[number % 4]
    with closing(Cell(Setup({thing: TABLE}), (SEED, PICTURES + number), readings.append)) as cell:
        skills, began = Skills(cell, cell_settings()), {}

        def do(step: str, label: str = "") -> None:
            def note(phase: str) -> None:
                began[label, phase] = cell.now

            skills.run(read_step(step), truth.scene(cell.world), feedback=note)

        do("open drawer", "drawer slides")
        do("toggle on left burner", "burner beeps")
        do("toggle on faucet", "water runs")
        do("toggle off faucet")
        do(f"pick up {thing}")
        began["something drops", "working"] = cell.now
        cell.slip()
        cell.wait(2)
    chunks = [reading for reading in readings if isinstance(reading, AudioChunk)]
    samples = np.concatenate([chunk.samples for chunk in chunks])
    spans = {
        "drawer slides": (0, 0.6),
        "burner beeps": (0.25, 0.75),
        "water runs": (0.3, 2.3),
        "something drops": (0.1, 0.8),
    }
    for label, span in spans.items():
        first, last = (round((began[label, "working"] + t - chunks[0].stamp) * RATE) for t in span)
        yield label, AudioChunk(0.0, samples[first:last], RATE)
