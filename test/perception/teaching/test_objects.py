import json

import cv2
import numpy as np
from perception.rendered_table import names

from reflect_ros.benchmarks.sight.tabletop import read_scenes
from reflect_ros.cli import teach
from reflect_ros.model.settings import Settings
from reflect_ros.perception.geometry.boxes import iou
from reflect_ros.perception.perceiver import Perceiver


def write_example(folder, scene, **labels):
    (folder / "objects").mkdir(parents=True)
    cv2.imwrite(str(folder / "objects" / "a.png"), scene.frame.color[..., ::-1])
    shapes = [
        {"label": name, "points": (scene.boxes[label].reshape(2, 2) * (640, 480)).tolist()}
        for name, label in labels.items()
    ]
    (folder / "objects" / "a.json").write_text(json.dumps({"shapes": shapes, "version": "5"}))
    return folder


def test_objects_taught_one_at_a_time_are_found_in_another_scene(test_data, tmp_path):
    scenes = {scene.name: scene for scene in read_scenes(test_data / "tabletop")}
    for name, label in (("part A", "3"), ("part B", "2")):
        teach.run(
            write_example(tmp_path / name, scenes["learn35"], **{name: label}),
            out=tmp_path / "taught",
        )
    perceiver, other = Perceiver(Settings(taught=tmp_path / "taught")), scenes["learn40"]
    graph = perceiver.observe(other.frame, None)
    assert names(graph) == {"part A", "part B"}
    for name, label in (("part A", "2"), ("part B", "4")):
        assert iou(np.array(graph.find(name).box), other.boxes[label]) > 0.7
