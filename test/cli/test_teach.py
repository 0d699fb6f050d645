import numpy as np
import pytest
from perception.rendered_table import GREEN, RED, RenderedTable, block

from reflect_ros.bags.writer import bag_writer
from reflect_ros.cli import teach
from reflect_ros.model.errors import InputError
from reflect_ros.model.sensors import AudioChunk
from reflect_ros.model.settings import Settings
from reflect_ros.pipeline.teaching_examples import from_bag


@pytest.fixture
def bag(tmp_path):
    """A lamp that turns from green to red at 1 s, and a ramp for a sound."""
    with bag_writer(tmp_path / "bag") as write:
        for second, color in enumerate((GREEN, RED)):
            table = RenderedTable(lamp=block("lamp", color, (0, 0, 0)))
            table.stamp = 100.0 + second
            write(table.render())
            ramp = (second + np.arange(8000, dtype=np.float32)[:, None] / 8000) / 2
            write(AudioChunk(table.stamp, ramp, 8000))
    return tmp_path / "bag"


def times(tmp_path, text):
    (tmp_path / "times.yaml").write_text(text)
    return tmp_path / "times.yaml"


def test_times_in_a_bag_give_crops_and_clips(bag, tmp_path):
    listed = """
    objects: [{name: lamp, at: 0, box: [144, 96, 176, 120]}]
    states: [{name: lamp, state: on, at: 0.9, box: [155, 105, 165, 115]}]
    sounds: [{name: ramp, at: 0.5, until: 1.5}]
    """
    examples = from_bag(bag, times(tmp_path, listed), Settings())
    assert examples.objects[0][1] == [("lamp", [0.45, 0.4, 0.55, 0.5])]
    ((name, state, crop),) = examples.states
    assert (name, state, tuple(crop[5, 5])) == ("lamp", "on", RED)
    ((name, clip),) = examples.sounds
    assert clip.samples[[0, -1], 0] == pytest.approx([0.25, 0.75], abs=0.001)


@pytest.mark.parametrize(
    ("listed", "complaint"),
    [
        ("", "lists no objects"),
        ("objects: [{name: a, at: 9, box: [0, 0, 9, 9]}]", "no frame within 1 s of 9 s"),
        ("objects: [{name: a, at: 0, box: [0.1, 0.1, 0.5, 0.5]}]", "320x240 pixels"),
        ("states: [{name: a, state: on, at: 0}]", "needs a box"),
        ("sounds: [{name: a, at: 5, until: 6}]", "no audio from 5 to 6 s"),
        ("things: []", "things: unknown name"),
    ],
)
def test_unusable_times_are_refused(bag, tmp_path, listed, complaint):
    with pytest.raises(InputError, match=complaint):
        teach.run(bag, times(tmp_path, listed), out=tmp_path / "taught")
    assert not (tmp_path / "taught").exists()


def test_a_folder_needs_examples_and_somewhere_to_keep_them(tmp_path):
    with pytest.raises(InputError, match="--out"):
        teach.run(tmp_path)
    with pytest.raises(InputError, match="has no objects/IMAGE"):
        teach.run(tmp_path, out=tmp_path)
