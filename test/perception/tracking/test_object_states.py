import json
from dataclasses import replace

import numpy as np
import pytest
from perception.rendered_table import GREEN, RED, RenderedTable, block, dish, lamp_crop

from reflect_ros.model.errors import InputError
from reflect_ros.model.scene import Target
from reflect_ros.model.settings import Settings
from reflect_ros.perception.networks.crops import load_clip, object_crop
from reflect_ros.perception.teaching import teach_states

LAMP = Target("lamp", "lamp", (("on", "off"),))
NO_CLIP = {"state_model": None}
DARK = (70, 20, 20)


def lamp_table(color, **settings):
    table = RenderedTable(Settings.model_validate(settings), lamp=block("lamp", color, (0, 0, 0)))
    table.perceiver.look_for([LAMP])
    return table


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    examples = [
        ("lamp", state, lamp_crop(color, x))
        for x in (-0.2, 0.1)
        for state, color in (("on", RED), ("off", DARK))
    ]
    assert teach_states(examples, folder) == {"lamp: on": 2, "lamp: off": 2}
    return folder


@pytest.fixture(scope="module")
def tiny_clip(tmp_path_factory):
    """The real class with random weights: it tests the path, and says nothing of accuracy."""
    import open_clip
    import torch
    from safetensors.torch import save_file

    folder = tmp_path_factory.mktemp("clip")
    config = {
        "embed_dim": 16,
        "vision_cfg": {"image_size": 32, "layers": 1, "width": 64, "patch_size": 16},
        "text_cfg": {"layers": 1, "width": 32, "heads": 2},
    }
    torch.manual_seed(0)
    model = open_clip.CLIP(**config, init_logit_scale=0.0)
    save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": config}))
    return str(folder)


def test_taught_states_follow_the_object_and_need_no_clip(taught, tmp_path):
    table = lamp_table(DARK, taught=taught, perception={"state_model": str(tmp_path)})
    assert table.run().find("lamp").states == ("off",)
    table.props["lamp"] = replace(table.props["lamp"], color=RED)
    graph = table.run()
    assert (graph.find("lamp").states, graph.limits) == (("on",), ())


def test_a_hidden_object_keeps_its_state(taught):
    table = lamp_table(RED, taught=taught)
    table.run()
    table.props["screen"] = block("", GREEN, (0, -0.12, 0), (0.16, 0.03, 0.25))
    lamp = table.run().find("lamp")
    assert (lamp.states, lamp.seen) == (("on",), False)


def test_a_missing_clip_is_named_and_leaves_states_unknown(tmp_path):
    graph = lamp_table(RED, perception={"state_model": str(tmp_path)}).run()
    assert graph.find("lamp").states == ()
    assert "perception.state_model" in graph.limits[0]


def test_clip_names_a_state_only_when_it_is_confident(tiny_clip):
    graph = lamp_table(RED, perception={"state_model": tiny_clip}).run()
    assert (graph.find("lamp").states, graph.limits) == ((), ())

    clip = load_clip(tiny_clip)
    clip._model.logit_scale.fill_(12)
    phrases = [f"a photo of a lamp that is {state}" for state in LAMP.states[0]]
    best = LAMP.states[0][np.argmax(clip.probabilities(lamp_crop(RED, 0), phrases))]
    assert lamp_table(RED, perception={"state_model": tiny_clip}).run().find("lamp").states == (
        best,
    )


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "states").mkdir()
    (tmp_path / "states" / "lamp.npz").write_text("no")
    with pytest.raises(InputError, match=r"lamp\.npz"):
        lamp_table(RED, taught=tmp_path)


def test_what_a_covered_vessel_holds_is_unknown(tmp_path):
    def crop(color):
        table = RenderedTable(a=dish("dish", color, (0, 0, 0)))
        return object_crop(table.render().color, table.boxes[0][1])

    teach_states([("dish", "empty", crop(RED)), ("dish", "full", crop(GREEN))], tmp_path)
    lid = block("lid", GREEN, (0, 0, 0.07), (0.24, 0.12, 0.03))
    table = RenderedTable(Settings(taught=tmp_path), a=dish("dish", RED, (0, 0, 0)), b=lid)
    assert table.run().find("dish").states == ()
    del table.props["b"]
    assert table.run().find("dish").states == ("empty",)


def test_a_mistyped_taught_folder_is_named(tmp_path):
    (limit,) = lamp_table(RED, taught=tmp_path / "tuaght", perception=NO_CLIP).run().limits
    assert "tuaght" in limit
