import shutil

import pytest
from foreign_bags import START, Form, cut_off, toy_readings, write_bag

from reflect_ros.bags.storage import Storage
from reflect_ros.batch.discovery import find_bags
from reflect_ros.model.errors import InputError


def found(folder):
    return [str(bag.relative_to(folder)) for bag in find_bags(folder)]


def test_bags_are_found_at_any_depth(tmp_path):
    for name in (
        *("a/metadata.yaml", "a/other_0.mcap", "day/cut/cut_0.db3", "day/cut/cut_1.db3"),
        *("day/run_2.mcap", "day/run_10.mcap", "day/notes.txt", "x.mcap", "._x.mcap"),
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "day" / "up").symlink_to(tmp_path)
    assert found(tmp_path) == ["a", "day/cut", "day/run_2.mcap", "day/run_10.mcap", "x.mcap"]


def test_links_count_no_bag_twice_and_a_data_sets_own_metadata_hides_none(tmp_path):
    for name in ("metadata.yaml", "a/run/run_0.mcap", "b/lost/metadata.yaml"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for link, target in (("a/latest", "a/run"), ("a/to_b", "b"), ("b/to_a", "a")):
        (tmp_path / link).symlink_to(tmp_path / target)
    assert found(tmp_path) == ["a/run", "b/lost"]


def test_parts_of_one_recording_are_told_from_numbered_runs(tmp_path):
    parts = write_bag(tmp_path / "parts", toy_readings(), Form(parts=2))
    cut_off(parts, 0.9).rename(tmp_path / "renamed")
    (tmp_path / "runs").mkdir()
    for number in range(2):
        bag = write_bag(tmp_path / "one", toy_readings(1, start=START + 60 * number))
        (bag / "one_0.mcap").rename(tmp_path / "runs" / f"run_{number}.mcap")
        shutil.rmtree(bag)
    assert found(tmp_path) == ["renamed", "runs/run_0.mcap", "runs/run_1.mcap"]
    with pytest.raises(InputError, match="several recordings"):
        Storage(tmp_path / "runs")
