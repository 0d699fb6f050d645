import shutil
import sqlite3
from contextlib import closing

import pytest
from foreign_bags import START, Form, cut_off, toy_readings, write_bag

from reflect_ros.bags.storage import Storage
from reflect_ros.model.errors import InputError

# Large enough for several MCAP chunks, and for an SQLite table whose root has split.
READINGS = list(toy_readings(40, size=(96, 72)))


def contents(bag):
    with closing(Storage(bag)) as storage:
        return [
            (t, time, bytes(data)) for t, time, data in storage.messages(storage.types)
        ], storage


@pytest.mark.parametrize("fraction", [0.3, 0.77])
@pytest.mark.parametrize(
    "form",
    [
        Form(),
        Form(compression="storage"),
        Form(compression="file"),
        Form("db3"),
        Form("db3", "message"),
        Form("db3", "file"),
        Form("db3", humble=True, parts=2),
    ],
    ids=str,
)
def test_a_recording_that_was_cut_off_is_read_as_far_as_it_goes(tmp_path, form, fraction):
    bag = write_bag(tmp_path / "bag", READINGS, form)
    whole, storage = contents(bag)
    assert not storage.is_cut
    left, storage = contents(cut_off(bag, fraction))
    reach = 40 * (form.parts - 1 + fraction) / form.parts
    assert storage.is_cut
    assert reach - 7 < storage.end - START < reach + 1  # An MCAP chunk holds 5 s of this bag.
    sure = sum(time < storage.end - 1 for _, time, _ in whole)
    assert sorted(left[:sure]) == sorted(whole[:sure])


@pytest.mark.parametrize("remains", [b"", b"\0" * 5000])
def test_a_last_file_with_nothing_in_it_ends_the_recording(tmp_path, remains):
    bag = write_bag(tmp_path / "bag", toy_readings(), Form(parts=2))
    (bag / "bag_1.mcap").write_bytes(remains)
    _, storage = contents(bag)
    assert storage.is_cut and storage.end - START == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize("share", [0, 0.6])
def test_a_torn_part_in_the_middle_is_reported_and_the_rest_is_read(tmp_path, share):
    bag = write_bag(tmp_path / "bag", toy_readings(), Form("db3", parts=3))
    data = (part := bag / "bag_1.db3").read_bytes()
    part.write_bytes(data[: int(share * len(data))])
    _, storage = contents(bag)
    assert not storage.is_cut and storage.end == pytest.approx(START + 6, abs=1e-3)
    assert storage.damaged_since - START == pytest.approx(2 + 2 * share, abs=0.5)


def test_a_missing_last_file_is_noticed(tmp_path):
    bag = write_bag(tmp_path / "bag", toy_readings(), Form(parts=3))
    (bag / "bag_2.mcap").unlink()
    assert contents(bag)[1].is_cut


def test_reading_goes_on_past_a_damaged_chunk(tmp_path):
    bag = write_bag(tmp_path / "bag", READINGS, Form(compression="storage"))
    data = bytearray((file := bag / "bag_0.mcap").read_bytes())
    frame = data.index(b"\x28\xb5\x2f\xfd", len(data) // 2)
    data[frame : frame + 50] = bytes(50)
    file.write_bytes(data)
    messages, storage = contents(bag)
    assert messages[-1][1] == pytest.approx(START + 40)
    assert 18 < storage.damaged_since - START < 27


def test_messages_still_in_sqlites_log_are_read_and_the_bag_is_left_alone(tmp_path):
    bag = write_bag(tmp_path / "bag", toy_readings(), Form("db3"))
    with closing(sqlite3.connect(bag / "bag_0.db3", isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("UPDATE messages SET timestamp = timestamp + 1000000000")
        crashed = shutil.copytree(bag, tmp_path / "crashed")
    before = {file: file.read_bytes() for file in crashed.iterdir()}
    assert contents(crashed)[1].end == pytest.approx(START + 7, abs=1e-3)
    assert {file: file.read_bytes() for file in crashed.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "refusal"),
    [("a.mcap", "not a rosbag2"), ("a.db3", "not a rosbag2"), ("a.bag", "rosbags-convert")],
)
def test_what_is_no_bag_is_refused(tmp_path, name, refusal):
    (tmp_path / name).write_bytes(b"nothing of the kind" * 500)
    with pytest.raises(InputError, match=refusal):
        Storage(tmp_path / name)
