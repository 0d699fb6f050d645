"""The summarizer and the explainer, as processes, with the stored episode between them."""

import signal
import time
from dataclasses import replace
from itertools import takewhile
from threading import Event, Thread

import pytest
from foreign_bags import halved, write_bag
from graph import NO_LLM, is_flowing, running
from mug_reports import HELD, ON_TABLE

from reflect_ros.bags.reader import Recording
from reflect_ros.messages.channels import (
    CORRECTION,
    DIAGNOSIS,
    SCENE_GRAPH,
    STEP_CHECKS,
    SUMMARY,
    TASK,
)
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.nodes.support.channel_io import ChannelPublisher
from reflect_ros.pipeline.offline import OfflineRun
from reflect_ros.recording.episode import Episode
from reflect_ros.recording.task_file import read_task_file
from reflect_ros.summary.history import STAMP_SLACK

PLAN = ("pick up mug", "put mug in sink")


class Cell:
    """Stands in for the executive and the scene_graph node."""

    def __init__(self, graph):
        self.scene, self.graph, self.over = ON_TABLE, graph, Event()
        self.task, self.sight = (
            ChannelPublisher(graph.node, TASK),
            ChannelPublisher(graph.node, SCENE_GRAPH),
        )
        self.checks, self.diagnoses = graph.collect(STEP_CHECKS), graph.collect(DIAGNOSIS)
        graph.hear_from("summarizer", "explainer")
        self.camera = Thread(target=self.watch, daemon=True)
        self.camera.start()

    def watch(self):
        while not self.over.wait(0.1):
            self.sight(replace(self.scene, stamp=time.time()))

    def mark(self, mark, **details):
        time.sleep(3 * STAMP_SLACK)  # Closer marks would share an inspection.
        self.task(TaskEvent(now := time.time(), mark, **details))
        self.sight(replace(self.scene, stamp=now, inspected=True))

    def pick_up(self):
        self.mark(Mark.TASK_START, task=Task("wash", "mug is inside sink", plan=PLAN))
        self.mark(Mark.STEP_START, step=PLAN[0])
        self.scene = HELD
        self.mark(Mark.STEP_END)
        self.graph.until(lambda: self.checks)

    def misplace(self):
        self.scene = ON_TABLE
        self.mark(Mark.STEP_END)
        self.mark(Mark.TASK_END)


def settings(tmp_path):
    return {
        **NO_LLM,
        "audio": {"clap_model": None},
        "episodes": {"folder": str(tmp_path / "episodes")},
    }


def only_attempt(tmp_path):
    (folder,) = (tmp_path / "episodes").iterdir()
    (attempt,) = Episode.open(folder).attempts()
    return attempt


@pytest.fixture
def cell(tmp_path):
    nodes = {"summarizer", "explainer"}
    with running(tmp_path, "ur5e", only=nodes, settings=settings(tmp_path)) as graph:
        cell = Cell(graph)
        yield cell
        cell.over.set()
        cell.camera.join()


def test_a_killed_summarizer_carries_on_with_the_marks_that_it_missed(cell, tmp_path):
    graph, diagnoses = cell.graph, cell.diagnoses
    cell.pick_up()
    with graph.killed("summarizer"):
        cell.mark(Mark.STEP_START, step="place mug in sink")
    graph.health(lambda nodes: is_flowing(nodes["summarizer"], "SceneGraph"))
    cell.misplace()

    (diagnosis,) = graph.until(lambda: diagnoses)
    assert (diagnosis.verdict, diagnosis.failure.step) == ("failure", 2)
    assert any(limit.startswith("The summarizer was not running") for limit in diagnosis.limits)
    attempt = only_attempt(tmp_path)
    assert [done.action for done in attempt.summary().subgoals] == [PLAN[0], "place mug in sink"]
    assert attempt.diagnosis().failure == diagnosis.failure
    assert (attempt.folder / "report.html").is_file()


def test_a_killed_explainer_answers_once_and_offers_no_old_plan(cell, tmp_path):
    graph = cell.graph
    diagnoses, offers = cell.diagnoses, graph.collect(CORRECTION)
    cell.pick_up()
    explainer = graph.supervisor.children["explainer"]
    explainer.send_signal(signal.SIGSTOP)
    cell.mark(Mark.STEP_START, step=PLAN[1])
    cell.misplace()
    graph.until(lambda: only_attempt(tmp_path).summary().finished)
    explainer.kill()

    graph.until(lambda: diagnoses)
    time.sleep(4)  # Longer than it takes to look for unanswered tasks again.
    assert [diagnosis.verdict for diagnosis in diagnoses] == ["failure"]
    assert diagnoses[0].correction and not offers
    assert only_attempt(tmp_path).is_answered


def test_episodes_that_cannot_be_stored_end_no_node(tmp_path, request):
    (tmp_path / "episodes").write_text("not a folder")
    cell = request.getfixturevalue("cell")
    nodes, diagnoses = dict(cell.graph.supervisor.children), cell.diagnoses
    cell.pick_up()
    cell.mark(Mark.STEP_START, step=PLAN[1])
    cell.misplace()
    (diagnosis,) = cell.graph.until(lambda: diagnoses)
    assert diagnosis.verdict == "failure"
    assert any("could not be stored" in limit for limit in diagnosis.limits)
    assert all(node.poll() is None for node in nodes.values())


def outline(summary):
    return (
        [frame.caption for frame in summary.keyframes],
        [frame.time for frame in summary.keyframes],
        [(done.start, done.end, done.caption) for done in summary.subgoals],
        summary.limits,
    )


def test_a_fast_replay_gives_the_summary_that_explain_gives(tmp_path, grasp):
    bag, expected = grasp
    nodes = {"scene_graph", "robot_events", "audio_events", "summarizer", "explainer", "bag_player"}
    options = {"settings": settings(tmp_path), "bag": bag, "rate": 100}
    with running(tmp_path, "replay", only=nodes, **options) as graph:
        summaries = graph.collect(SUMMARY)
        graph.until(lambda: summaries and summaries[-1].finished, timeout=240)
    assert outline(only_attempt(tmp_path).summary()) == outline(expected)
    assert any("inferred" in limit for limit in expected.limits)


@pytest.fixture(scope="module")
def grasp(real_bag, tmp_path_factory):
    """The real episode's grasp, and its summary offline."""
    offline = Settings.model_validate(NO_LLM)
    with Recording(real_bag, offline) as recording:
        zero = recording.storage.start
        early = takewhile(lambda reading: reading.stamp < zero + 26, recording.readings())
        readings = (
            halved(reading) if isinstance(reading, RgbdFrame) else reading
            for reading in early
            if reading.stamp > zero + 11
        )
        bag = write_bag(tmp_path_factory.mktemp("grasp") / "bag", readings)
    (bag / "task.yaml").write_text(
        "success: apple is inside robot gripper\nobjects: [red apple, dark blue bowl]\n"
        "plan: [move to apple, pick up apple]"
    )
    (result,) = OfflineRun(offline).explain(bag, read_task_file(bag / "task.yaml"))
    assert result.diagnosis.verdict == "success"
    return bag, result.summary
