from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from perception.rendered_table import names, relations

from reflect_ros.bags.reader import Recording
from reflect_ros.benchmarks.sight.tabletop import (
    first_graph,
    read_scenes,
    still_scores,
    tabletop_scores,
)
from reflect_ros.model.robot import Grip
from reflect_ros.model.scene import UPSIDE_DOWN, Target
from reflect_ros.model.sensors import JointSample, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.perceiver import Perceiver
from reflect_ros.robot.sensing.monitor import RobotMonitor

VESSEL = (("upright", UPSIDE_DOWN),)
ON_COUNTER, ON_BOWL = "apple is on top of table", "apple is on top of bowl"


@pytest.fixture(scope="module")
def tabletops(test_data):
    return {scene.name: scene for scene in read_scenes(test_data / "tabletop")}


def test_tabletop_masks_and_relations(tabletops):
    scores = tabletop_scores(list(tabletops.values()))
    assert scores["mask_iou"] >= 0.85
    assert scores["relations_f1"] >= 0.95
    assert scores["false_inside"] == 0


def test_openings_are_measured_from_depth(tabletops):
    first, second = (first_graph(tabletops[name], VESSEL) for name in ("learn35", "learn40"))
    assert first.find("4").states == ()
    assert first.find("2").states == second.find("4").states == (UPSIDE_DOWN,)


def test_noise_and_missed_detections_change_nothing(tabletops):
    scores = still_scores(tabletops["learn24"], frames=100)
    assert (scores["still_objects"], scores["still_keyframes"]) == (4, 0)


@pytest.fixture(scope="module")
def episode(real_bag):
    """Every other frame, with the robot's report."""
    monitor, robot, moments = RobotMonitor(Settings()), None, []
    with Recording(real_bag, Settings()) as recording:
        for reading in recording.readings():
            if isinstance(reading, JointSample):
                robot = monitor.observe(reading) or robot
            elif isinstance(reading, RgbdFrame):
                moments.append((reading, robot))
    return moments[::-2][::-1]


def watch(moments):
    perceiver = Perceiver(Settings())
    perceiver.look_for([Target("apple", "red apple"), Target("bowl", "dark blue bowl", VESSEL)])
    graphs = [perceiver.observe(frame, robot) for frame, robot in moments]
    return [*graphs, perceiver.inspect()]


def apple_places(graphs):
    """Where the apple is, each time that changes."""
    places = [
        "held" if graph.held == "apple" else "".join(relations(graph) & {ON_COUNTER, ON_BOWL})
        for graph in graphs
    ]
    return [place for place, _ in groupby(filter(None, places))]


@pytest.mark.parametrize("located", [True, False])
def test_the_apple_ends_on_the_overturned_bowl(episode, located):
    graphs = watch(
        (frame if located else replace(frame, pose=None), robot) for frame, robot in episode
    )
    assert apple_places(graphs) == [ON_COUNTER, "held", ON_BOWL]
    assert len(list(groupby(graph.facts() for graph in graphs))) <= 6
    assert all(names(graph) == {"apple", "bowl"} for graph in graphs)
    assert all(graph.find("bowl").states == (UPSIDE_DOWN,) for graph in graphs)
    assert all(relation.seen for relation in graphs[-1].relations)
    assert graphs[-1].grip is Grip.EMPTY


def test_run_backwards_the_apple_ends_on_the_counter(episode):
    graphs = watch((replace(frame, stamp=-frame.stamp), robot) for frame, robot in episode[::-1])
    assert apple_places(graphs) == [ON_BOWL, "held", ON_COUNTER]


def test_blinded_halfway_nothing_is_seen_or_lost(episode):
    half = len(episode) // 2
    dark = [
        (replace(frame, color=np.zeros_like(frame.color)), robot) for frame, robot in episode[half:]
    ]
    graphs = watch([*episode[:half], *dark])
    assert apple_places(graphs) == [ON_COUNTER, "held"]
    assert [(thing.seen) for thing in graphs[-1].objects] == [False] * 3
