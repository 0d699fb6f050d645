"""The client against the summarizer and the explainer, on a simulator's clock."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import pytest
from graph import NO_LLM, running
from mug_reports import HELD, ON_TABLE
from rclpy.node import Node
from rosgraph_msgs.msg import Clock

from reflect_ros import client as reflect
from reflect_ros.messages.channels import SCENE_GRAPH, SUMMARY, TASK
from reflect_ros.messages.values import to_time
from reflect_ros.model.summary import DISPLACED
from reflect_ros.model.task import Mark
from reflect_ros.nodes.support.background_node import BackgroundNode
from reflect_ros.nodes.support.channel_io import ChannelPublisher, listen

PICK = "pick up mug"
FETCH = reflect.Task("fetch", "mug is inside robot gripper", plan=(PICK,))


class Simulator(BackgroundNode):
    """Stands in for /clock and the scene_graph node. Time passes only when the test advances it."""

    def __init__(self, graph):
        super().__init__("simulator")
        self.graph, self.time = graph, 100.0
        self.summaries = graph.collect(SUMMARY)
        self._clock = self.node.create_publisher(Clock, "/clock", 1)
        self._sight = ChannelPublisher(self.node, SCENE_GRAPH)
        self._follower = Node("scene_graph", context=self._context)
        self._executor.add_node(self._follower)
        listen(self._follower, TASK, self._on_mark)
        self._client = reflect._connect(True)
        self._history = {}
        self.node.create_timer(0.02, lambda: self._clock.publish(Clock(clock=to_time(self.time))))
        graph.until(lambda: self._sight.listeners >= 2)

    def run(self, scene, since=None):
        """Three seconds that show `scene`. `since` resets the clock."""
        start = since or self.time
        for stamp in (start + tick / 2 for tick in range(1, 7)):
            self._history[stamp] = scene
            self._sight(replace(scene, stamp=stamp))
        self.time = stamp
        self.graph.until(lambda: self._client.now() == self.time)

    def _on_mark(self, event):
        if event.mark is not Mark.STEP_START:
            scene = self._history[round(event.stamp * 2) / 2]
            self._sight(replace(scene, stamp=event.stamp, inspected=True))


@pytest.fixture(scope="module")
def sim(tmp_path_factory):
    folder, nodes = tmp_path_factory.mktemp("clients"), {"summarizer", "explainer"}
    with running(folder, "ur5e", only=nodes, settings=NO_LLM) as graph:
        graph.hear_from(*nodes)
        with Simulator(graph) as simulator:
            simulator.run(ON_TABLE)
            yield simulator
    reflect._connect.cache_clear()


def fetching():
    return reflect.task(FETCH, use_sim_time=True, timeout=60)


def fetch(sim, outcome, since=None):
    sim.run(ON_TABLE, since)
    with fetching() as task:
        sim.run(ON_TABLE)
        with task.step(PICK) as step:
            sim.run(outcome)
    return task, step


def answers(task, step):
    assert step.check.task_id == task.diagnosis.task_id == task.task_id
    return step.check.verdict, task.diagnosis.verdict


def test_an_inner_task_is_judged_and_the_outer_is_told_why_it_is_not(sim):
    with fetching() as outer:
        with outer.step(PICK) as step:
            inner = fetch(sim, HELD)
        assert step.check.verdict == "unknown"
    assert answers(*inner) == ("success", "success")
    assert answers(outer, step) == ("unknown", "unknown")
    assert DISPLACED in step.check.reason and DISPLACED in outer.diagnosis.explanation


def test_threads_that_mark_at_one_instant_get_an_answer_each(sim):
    together = Barrier(3)

    def work(_):
        with fetching() as task:
            together.wait()
            with task.step(PICK) as step:
                together.wait()
        return answers(task, step)[1]

    sim.run(HELD)
    with ThreadPoolExecutor(3) as threads:
        assert sorted(threads.map(work, range(3))) == ["success", "unknown", "unknown"]


def test_runs_under_the_same_stamps_keep_their_own_verdicts(sim):
    start = sim.time
    good = fetch(sim, HELD)
    assert answers(*good) == ("success", "success")
    bad = fetch(sim, ON_TABLE, since=start)
    assert answers(*bad) == ("failure", "failure")
    assert bad[0].diagnosis.stamp == good[0].diagnosis.stamp
    assert answers(*good) == ("success", "success")


def test_a_reset_within_a_step_leaves_it_unjudged(sim):
    with fetching() as task, task.step(PICK) as step:
        sim.run(HELD, since=sim.time - 20)
    assert answers(task, step) == ("unknown", "unknown")


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (reflect.MotionError(reflect.Fault.SAFETY_STOP, "It has stopped."), "safety_stop"),
        (RuntimeError("safety_stop: no collision-free path found"), ""),
    ],
)
def test_only_a_typed_exception_states_a_code(sim, error, code):
    sim.run(ON_TABLE)
    with pytest.raises(type(error)), fetching() as task, task.step(PICK):
        sim.run(ON_TABLE)
        raise error
    assert (task.diagnosis.failure.cause == "safety_stop") == bool(code)
    (summary,) = sim.graph.until(
        lambda: [s for s in sim.summaries if s.finished and s.task_id == task.task_id]
    )
    assert summary.error_code == summary.subgoals[0].error_code == code
