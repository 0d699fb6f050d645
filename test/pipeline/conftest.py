import shutil
from dataclasses import replace

import pytest
from foreign_bags import Form, cut_off, halved, write_bag
from real_episode import SETTINGS

from reflect_ros.bags.reader import Recording
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.pipeline.offline import OfflineRun


@pytest.fixture(scope="session")
def readings(real_bag):
    """At 640x360, with every other frame, and stamped from 1000 s."""
    with Recording(real_bag, SETTINGS) as recording:
        small, frames, zero = [], 0, recording.storage.start - 1000
        for reading in recording.readings():
            frames += (is_frame := isinstance(reading, RgbdFrame))
            if not is_frame or frames % 2:
                reading = replace(reading, stamp=reading.stamp - zero)
                small.append(halved(reading) if is_frame else reading)
    return small


@pytest.fixture(scope="session")
def offline():
    return OfflineRun(SETTINGS)


@pytest.fixture
def explain(offline, tmp_path):
    def explain(readings, task_file, form=Form(), keep=None):  # noqa: B008
        bag = write_bag(tmp_path / "bag", readings, form)
        try:
            return list(offline.explain(cut_off(bag, keep) if keep else bag, task_file))
        finally:
            shutil.rmtree(bag)

    return explain
