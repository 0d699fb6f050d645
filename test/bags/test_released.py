"""Bags and episodes as the first release wrote them."""

import json
import shutil
import struct
from dataclasses import replace
from pathlib import Path

import foreign_bags
import pytest
from foreign_bags import START, Form, toy_readings, write_bag
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from reflect_ros.bags.reader import Recording
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.recording.episode import Episode

TASK_EVENT = "reflect_ros/msg/TaskEvent"
RELEASED = "builtin_interfaces/Time stamp\nstring mark\nTask task\nstring step\nstring error"
MARKS = [
    TaskEvent(START + 1, Mark.TASK_START, Task("wash", "mug is clean", ("red mug",), ("rinse",))),
    TaskEvent(START + 1, Mark.STEP_START, step="rinse"),
    TaskEvent(START + 4, Mark.STEP_END, error="safety_stop: It stopped.", error_code="safety_stop"),
    TaskEvent(START + 5, Mark.TASK_END),
]


def released_bytes(event, is_padded):
    """Little-endian CDR. Fast DDS pads a message to four bytes, and rosbags does not."""
    data = bytearray(struct.pack("<iI", int(event.stamp), 0))

    def put(value):
        data.extend(bytes(-len(data) % 4))
        if isinstance(value, str):
            data.extend(struct.pack("<I", len(value) + 1) + value.encode() + b"\0")
        else:
            data.extend(struct.pack("<I", len(value)))
            for item in value:
                put(item)

    task = event.task
    for value in (event.mark, task.name, task.success, task.objects, task.plan, event.step):
        put(value)
    put(event.error)
    return b"\0\1\0\0" + data + bytes(-len(data) % 4 * is_padded)


@pytest.fixture
def released_definitions(monkeypatch):
    store = get_typestore(Stores.EMPTY)
    store.register(foreign_bags.types().fielddefs | get_types_from_msg(RELEASED, TASK_EVENT))
    monkeypatch.setattr(foreign_bags, "types", lambda _: store)


def read(bag):
    with Recording(bag, Settings()) as recording:
        marks = [item for item in recording.timeline(None) if isinstance(item, TaskEvent)]
        return marks, recording.limits


@pytest.mark.usefixtures("released_definitions")
@pytest.mark.parametrize("is_padded", [False, True])
@pytest.mark.parametrize("form", [Form(), Form("db3", "message", humble=True)], ids=str)
def test_marks_in_the_released_layout_are_read_whole(tmp_path, form, is_padded):
    raw = [(m.stamp, "/reflect/task", (TASK_EVENT, released_bytes(m, is_padded))) for m in MARKS]
    bag = write_bag(tmp_path / "bag", toy_readings(), form, lambda messages: messages + raw)
    assert read(bag) == (MARKS, ())


def test_a_bag_without_definitions_keeps_the_fields_that_came_later(tmp_path):
    marks = [replace(mark, task_id="7f3a") for mark in MARKS]
    bag = write_bag(tmp_path / "bag", [*toy_readings(), *marks], Form("db3", humble=True))
    assert read(bag) == (marks, ())


@pytest.mark.parametrize(
    ("error", "code"), [("safety_stop: It stopped.", "safety_stop"), ("OSError: collision", "")]
)
def test_a_released_episode_keeps_the_codes_of_its_errors(tmp_path, error, code):
    folder = shutil.copytree(
        Path(__file__).parents[1] / "recording" / "format_1", tmp_path / "episode"
    )
    content = json.loads((folder / "summary.json").read_text())
    content["error"] = content["subgoals"][1]["error"] = error
    (folder / "summary.json").write_text(json.dumps(content))
    episode = Episode.open(folder)
    summary = episode.attempt(0).summary()
    assert [summary.error_code, *(done.error_code for done in summary.subgoals)] == [code, "", code]
    assert {mark.task_id for mark in episode.marks()} == {summary.task_id} == {""}
