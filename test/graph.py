"""Starts the real graph, or some of its nodes, and waits for conditions in it."""

import json
import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import replace

from diagnostic_msgs.msg import DiagnosticArray

from reflect_ros.launching.graph import MONITOR, describe
from reflect_ros.launching.supervisor import Supervisor
from reflect_ros.messages.channels import SCENE_GRAPH
from reflect_ros.nodes.support.background_node import BackgroundNode
from reflect_ros.nodes.support.jobs import on_executor

PATIENCE, LOADING = 60, 600
NO_LLM = {"llm": {"enabled": False}}


def is_flowing(status, *inputs):
    return all(status[f"{each} rate"] not in ("", "0.0 Hz") for each in inputs)


def dropped(status, subject):
    return int(status[f"{subject} dropped"] or 0)


class Graph(BackgroundNode):
    def __init__(self, supervisor, log):
        super().__init__("test")
        self.supervisor = supervisor
        self.log = log

    def call(self, function):
        """On the thread that spins: rclpy is not safe against an entity's end on another."""
        return on_executor(self.node, function)

    def until(self, find, timeout=PATIENCE):
        try:
            return self.wait_for(find, timeout, "the graph")
        except TimeoutError as error:
            raise AssertionError(f"{error}:\n{self.log.read_text()}") from error

    def retry(self, attempt):
        """As `until`, for an attempt that sends or waits."""
        deadline = time.monotonic() + PATIENCE
        while not (result := attempt()):
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.1)
        return result

    def health(self, is_expected, timeout=PATIENCE):
        """Each node's line on /diagnostics, as a mapping, once the lines are as expected.

        The subscription is new, so the lines are too. Discovery is in order, so a node that is
        heard on it also knows of every publisher and subscription that the test made before.
        """
        nodes = defaultdict(lambda: defaultdict(str))

        def note(array):
            for status in array.status:
                values = {value.key: value.value for value in status.values}
                nodes[status.name.split("/")[-1]] = defaultdict(str, values, message=status.message)

        subscription = self.node.create_subscription(DiagnosticArray, "/diagnostics", note, 50)
        try:
            self.until(lambda: is_expected(nodes), timeout)
        except AssertionError as error:
            error.add_note(str({name: dict(status) for name, status in nodes.copy().items()}))
            raise
        finally:
            self.call(lambda: self.node.destroy_subscription(subscription))
        return nodes

    def hear_from(self, *names):
        return self.health(lambda nodes: all(nodes[name]["message"] for name in names))

    def until_watching(self):
        """Every node is up, and each sense's reports are reaching the summarizer."""
        self.health(
            lambda nodes: (
                all(nodes[name]["message"] for name in MONITOR)
                and nodes["explainer"]["models"] == "ready"
                and is_flowing(nodes["summarizer"], "SceneGraph", "RobotReport", "SoundReport")
            ),
            LOADING,
        )

    def deliver(self, outlet, scene, name):
        """Returns once a node has taken a scene: it has counted the malformed one that follows."""
        before = dropped(self.hear_from(name)[name], SCENE_GRAPH.topic)
        outlet(scene)
        outlet(replace(scene, grip="malformed"))
        self.health(lambda nodes: dropped(nodes[name], SCENE_GRAPH.topic) > before)

    def answer(self, diagnoses, ended):
        """The one diagnosis of the task that ended at a stamp."""
        (found,) = self.until(lambda: [d for d in diagnoses if abs(d.stamp - ended) < 0.01])
        return found

    def approve(self, plan_id):
        """Asks again until the explainer has discovered a skill server that has just started."""

        def answer():
            accepted, message = BackgroundNode.approve(self, plan_id)
            return "Nothing serves" not in message and (accepted, message)

        return self.retry(answer)

    @contextmanager
    def killed(self, name):
        """Ends once the node has been started again."""
        old = self.supervisor.children[name]
        old.kill()
        yield
        self.until(lambda: self.supervisor.children[name] is not old)


@contextmanager
def running(folder, launch, *, only=None, settings=None, **arguments):
    """`settings` become the config file; `only` names the nodes to start."""
    if settings is not None:
        (folder / "cell.yaml").write_text(json.dumps(settings))
        arguments["config"] = folder / "cell.yaml"
    processes = describe(launch, {name: str(value) for name, value in arguments.items()})
    processes = [process for process in processes if only is None or process.name in only]
    log = folder / "graph.log"
    with (
        log.open("a") as output,
        Supervisor(processes, output) as supervisor,
        Graph(supervisor, log) as graph,
    ):
        yield graph
