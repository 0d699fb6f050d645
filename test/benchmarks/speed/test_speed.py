import json

import numpy as np
from command import reflect

from reflect_ros.benchmarks.speed.balls import Balls
from reflect_ros.benchmarks.speed.figure import Figure
from reflect_ros.model.scene import Target
from reflect_ros.model.settings import Settings
from reflect_ros.perception.perceiver import Perceiver


def test_each_target_is_met_or_missed_on_its_own():
    figure = Figure("explanation", 5.0, "s", baseline=40.0, at_most=6, times=10)
    assert figure.targets == {"at most 6": True, "10x": False}
    assert Figure("rate", 29.9, "Hz", at_least=30).targets == {"at least 30": False}


def test_the_geometry_that_is_timed_follows_the_ball_that_moves():
    balls = Balls(20, (640, 480), seed=1)
    perceiver = Perceiver(Settings(), balls)
    perceiver.look_for([Target(name, name) for name in balls.names])
    graphs = [perceiver.observe(frame, None) for frame in balls.frames(2)]
    before, after = graphs[0], graphs[-1]
    moved = [
        name
        for name in balls.names
        if np.linalg.norm(np.subtract(before.find(name).center, after.find(name).center)) > 0.05
    ]
    assert moved == ["ball1"]


def test_one_part_as_json_and_an_unknown_one_refused(tmp_path):
    (tmp_path / "robofail" / "real_data" / "episode").mkdir(parents=True)
    result = reflect("bench", "speed", "--data", tmp_path, "--only", "start", "--json")
    figures = json.loads(result.stdout)["parts"]["start"]
    assert [figure["what"].split()[0] for figure in figures] == ["reflect", "refusing", "refusing"]
    refused = reflect("bench", "speed", "--data", tmp_path, "--only", "warp")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert "no part is named warp" in refused.stderr
