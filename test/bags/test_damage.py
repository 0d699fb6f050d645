"""Damaged data is skipped and counted; a bug of ours is neither."""

import random
from contextlib import suppress

import pytest
from foreign_bags import START, Form, cut_off, toy_readings, types, write_bag
from rosbags.typesys import get_types_from_msg

from reflect_ros.bags.reader import Recording
from reflect_ros.model.errors import InputError
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings

READINGS = list(toy_readings(1, size=(16, 12)))


def read(bag):
    with Recording(bag, Settings()) as recording:
        return list(recording.readings()), recording.limits


@pytest.mark.parametrize("bug", [ValueError, KeyError, AttributeError, TypeError])
@pytest.mark.parametrize(
    ("function", "storage", "is_cut"),
    [
        ("messages.camera.read_color", "mcap", False),
        ("messages.images._check_size", "mcap", False),
        ("messages.transforms.seconds", "mcap", False),
        ("messages.audio.Stamped", "mcap", False),
        ("bags.reader.read_robot_sample", "mcap", False),
        ("bags.definitions.types_for", "mcap", False),
        ("bags.storage.IndexedFile.__init__", "mcap", False),
        ("bags.storage.Record", "db3", False),
        ("bags.salvage.Record", "mcap", True),
        ("bags.salvage._message_row", "db3", True),
    ],
)
def test_a_bug_of_ours_is_not_taken_for_damage(
    tmp_path, monkeypatch, function, storage, is_cut, bug
):
    def broken(*_):
        raise bug("our own")

    bag = write_bag(tmp_path / "bag", READINGS, Form(storage, compressed=True))
    if is_cut:
        cut_off(bag, 0.97 if storage == "mcap" else 0.7)
    monkeypatch.setattr(f"reflect_ros.{function}", broken)
    with pytest.raises(bug, match="our own"):
        read(bag)


@pytest.mark.parametrize(
    "form",
    [Form(), Form("db3"), Form(compression="storage"), Form("db3", "message", compressed=True)],
    ids=str,
)
def test_random_damage_is_skipped_or_refused_and_never_crashes(tmp_path, form):
    (file,) = write_bag(tmp_path / "bag", READINGS, form).glob("bag_0.*")
    whole, rng, frames = file.read_bytes(), random.Random(0), 0
    for _ in range(40):
        data = bytearray(whole)
        for _ in range(rng.choice([1, 5, 40])):
            data[rng.randrange(len(data))] = rng.randrange(256)
        file.write_bytes(data[: rng.choice([len(data), rng.randrange(len(data))])])
        with suppress(InputError):
            frames += any(isinstance(reading, RgbdFrame) for reading in read(file)[0])
    assert frames


def test_another_packages_message_of_the_same_name_is_counted(tmp_path):
    types("ros-drivers").register(get_types_from_msg("string state", "other_msgs/msg/SafetyMode"))
    foreign = (
        START + 0.5,
        "/safety",
        types("ros-drivers").types["other_msgs/msg/SafetyMode"]("fine"),
    )
    _, limits = read(write_bag(tmp_path / "bag", READINGS, alter=lambda m: [*m, foreign]))
    assert limits == ("Damaged messages on /safety were skipped: 1.",)
