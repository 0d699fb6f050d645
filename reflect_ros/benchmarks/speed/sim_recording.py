"""One task in a crowded simulated kitchen, recorded once at 720p and 30 Hz."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from reflect_ros.bags.reader import Recording
from reflect_ros.bags.writer import bag_writer
from reflect_ros.model.files.weights import cache_path
from reflect_ros.model.kinematics import ARM_JOINTS, link_frames
from reflect_ros.model.sensors import Intrinsics, JointSample, Reading, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.model.task import Task, TaskEvent
from reflect_ros.sim.camera import HEIGHT, WIDTH, Camera
from reflect_ros.sim.cell import EPOCH, Cell
from reflect_ros.sim.config import sim_settings
from reflect_ros.sim.physics import BEFORE_DRAWER, RESTING_PLACES, TABLE, Setup
from reflect_ros.sim.scenario import Scenario
from reflect_ros.sim.scripted_robot import ScriptedRobot, draw_trial

Item = Reading | TaskEvent
SIZE, RATE, LOW_RATE = (1280, 720), 30, 5
THINGS = {
    **dict.fromkeys(("apple", "bowl", "lemon", "orange", "can", "banana", "plate"), TABLE),
    **{"pot": "left burner", "mug": "right burner", "sponge": "sink"},
}
TASK = Task(
    "gather fruit",
    "apple is inside bowl and lemon is inside bowl",
    plan=("pick up apple", "put apple in bowl", "pick up lemon"),
)
SCENARIO = Scenario("crowded", TASK, Setup(THINGS)).drop(3)
MOVED_OBJECT, ELSEWHERE = "orange", RESTING_PLACES[BEFORE_DRAWER][:2]
PASSAGE = 0.4
"""The recording starts with this many seconds of one object displaced, and as many in place."""


def settings(llm: bool) -> Settings:
    return sim_settings().model_copy(update={"llm": LlmSettings(enabled=llm)})


def cached_bag(seed: int) -> Path:
    """The bag, which is kept in the cache, since rendering it takes longer than any measurement."""
    bag = cache_path("bench", f"speed-film-{seed}")
    if not bag.exists():
        with TemporaryDirectory(dir=bag.parent) as scratch:
            with bag_writer(Path(scratch, "bag")) as write:
                _Recorder(seed, write).run()
            Path(scratch, "bag").rename(bag)
    return bag


def play(seed: int, height: int = SIZE[1], rate: int = RATE) -> Iterator[Item]:
    """The recording's readings and marks, stamped from 0, at 720p or 480p and at most 30 Hz."""
    with Recording(cached_bag(seed), Settings()) as recording:
        for item in recording.timeline(None):
            item = replace(item, stamp=item.stamp - EPOCH)
            if not isinstance(item, RgbdFrame):
                yield item
            elif round(item.stamp * RATE) % (RATE // rate) == 0:
                yield _at_480p(item) if height == HEIGHT else item


def _at_480p(frame: RgbdFrame) -> RgbdFrame:
    """The middle of the picture, as a 4:3 camera in the same place would take it."""
    scale = HEIGHT / SIZE[1]
    margin = round(SIZE[0] - WIDTH / scale) // 2
    color, depth = (
        cv2.resize(image[:, margin:-margin], (WIDTH, HEIGHT), interpolation=how)
        for image, how in ((frame.color, cv2.INTER_AREA), (frame.depth, cv2.INTER_NEAREST_EXACT))
    )
    focal = frame.intrinsics.fx * scale
    lens = Intrinsics(focal, focal, (WIDTH - 1) / 2, (HEIGHT - 1) / 2)
    return replace(frame, color=np.asarray(color), depth=np.asarray(depth), intrinsics=lens)


class _Recorder:
    """Runs the cell with a sharper and faster camera in place of its own."""

    def __init__(self, seed: int, write: Callable[[Item], None]) -> None:
        self._write, self._trial = write, draw_trial(SCENARIO, seed)
        self._cell = Cell(self._trial.setup, self._trial.seed, self._record)
        self._camera = Camera(self._cell.world, np.random.default_rng(seed), SIZE)
        self._frames = 0

    def run(self) -> None:
        with closing(self._cell) as cell, closing(self._camera):
            place = cell.world.data.joint(MOVED_OBJECT).qpos[:2]
            home, place[:] = place.copy(), ELSEWHERE
            cell.wait(PASSAGE)
            place[:] = home
            ScriptedRobot(cell, self._trial, self._write).run()

    def _record(self, reading: Reading) -> None:
        if not isinstance(reading, RgbdFrame):
            self._write(reading)
        due = EPOCH + (self._frames + 0.25) / RATE
        if isinstance(reading, JointSample) and reading.stamp >= due:
            joints = [reading.positions[name] for name in ARM_JOINTS]
            for index, frame in enumerate(link_frames(joints)):
                self._cell.world.place(f"link {index}", frame)
            self._write(self._camera.capture(due))
            self._frames += 1
