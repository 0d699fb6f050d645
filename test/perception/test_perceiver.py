import cv2
import numpy as np
import pytest

from reflect_ros.model.robot import Grip, RobotReport
from reflect_ros.model.scene import UPSIDE_DOWN, Target
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.networks.detector import Proposals
from reflect_ros.perception.perceiver import Perceiver

FROM_ABOVE = np.array([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 1], [0, 0, 0, 1.0]])


class RandomDetector:
    def __init__(self, rng):
        self._rng = rng

    def propose(self, color, phrases):
        corners = np.sort(self._rng.uniform(-0.1, 1.1, (6, 2, 2)).clip(0, 1), axis=1)
        return Proposals(corners.reshape(-1, 4), self._rng.uniform(0, 0.3, (6, len(phrases))))


def random_graphs(seed):
    """The graphs of blotchy frames, with a detector and a robot that say anything."""
    rng = np.random.default_rng(seed)
    perceiver = Perceiver(Settings(), RandomDetector(rng))
    perceiver.look_for([Target(name, name, (("upright", UPSIDE_DOWN),)) for name in "ab"])
    graphs = []
    for number in range(24):
        if number % 3 == 0:
            size = (160, 120) if number < 18 else (40, 30)
            cells = rng.choice([0, 0.9, 0.95, 1, 1, 1, 1], (9, 12)).astype(np.float32)
            depth = cv2.resize(cells, size, interpolation=cv2.INTER_NEAREST)
            color = cv2.resize(
                rng.integers(0, 255, (9, 12, 3), np.uint8), size, interpolation=cv2.INTER_NEAREST
            )
        pose = FROM_ABOVE if rng.random() < seed % 3 * 0.8 else None
        frame = RgbdFrame(number / 3, color, depth, Intrinsics(300, 300, 80, 60), pose)
        tool = (*rng.uniform(-0.1, 0.1, 3), 1, 0, 0, 0)
        robot = RobotReport(frame.stamp, tool_pose=tool, grip=list(Grip)[number // 4 % 3])
        graphs += [perceiver.observe(frame, robot), *([perceiver.inspect()] * (number % 5 == 0))]
    return graphs


@pytest.mark.parametrize("seed", range(9))
def test_any_input_gives_a_consistent_graph(seed):
    for graph in random_graphs(seed):
        listed = [thing.name for thing in graph.objects]
        assert len(listed) == len(set(listed))
        assert all({each.subject, each.object} <= set(listed) for each in graph.relations)
        assert graph.held in ("", *listed)
        assert np.isfinite([thing.center + thing.size for thing in graph.objects]).all()


def test_the_same_frames_give_the_same_graphs():
    graphs = random_graphs(2)
    assert any(graph.relations for graph in graphs)
    assert graphs == random_graphs(2)
