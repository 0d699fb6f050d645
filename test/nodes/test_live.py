"""The live graph as a user meets it: through the client, /diagnostics and the doctor."""

import json
import time
from threading import Thread

import pytest
import rclpy
from command import reflect as command
from graph import LOADING, running
from live_cell import SETTINGS, LiveCell, filmed

from reflect_ros import client as reflect
from reflect_ros.launching.graph import MONITOR
from reflect_ros.messages import drivers
from reflect_ros.messages.channels import DIAGNOSIS, TASK
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.nodes.support.channel_io import TASK_FOLLOWERS, ChannelPublisher

TASK_AT_HAND, (START, OPEN, PICK_AND_DROP, *_) = filmed("store-apple/dropped")
OPEN_THE_DRAWER = reflect.Task("open", "drawer is open", plan=("open drawer",))


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    with running(tmp_path_factory.mktemp("live"), "ur5e", settings=SETTINGS) as graph:
        waiting = "Waiting for a depth topic."
        graph.health(lambda nodes: waiting in nodes["scene_graph"]["message"], LOADING)
        yield graph
    reflect._connect.cache_clear()


@pytest.fixture(scope="module")
def _drivers(graph):
    with LiveCell(graph) as cell:
        cell.play(START)
        graph.until_watching()
        yield cell


@pytest.fixture
def cell(_drivers):
    _drivers.silenced.clear()
    _drivers.show(START)
    return _drivers


def test_a_drop_is_known_at_once_at_the_steps_end_and_in_the_diagnosis(graph, cell, tmp_path):
    file = tmp_path / "task.yaml"
    file.write_text(json.dumps({"success": TASK_AT_HAND.success, "plan": TASK_AT_HAND.plan}))
    with pytest.raises(RuntimeError, match="gave up"), reflect.task(file) as task:
        with task.step("open drawer") as opening:
            cell.show(OPEN)
        assert task.alarms == []
        with task.step("pick up apple") as picking:
            cell.show(PICK_AND_DROP)
        assert [alarm.kind for alarm in graph.until(lambda: task.alarms)] == ["slip"]
        assert (opening.check.verdict, picking.check.verdict) == ("success", "failure")
        raise RuntimeError("gave up")
    assert (task.diagnosis.failure.cause, task.diagnosis.failure.step) == ("dropped", 2)
    assert "apple" in task.diagnosis.explanation


def test_an_exception_is_evidence_and_a_retry_that_works_is_a_success(cell):
    with pytest.raises(OSError, match="no path"), reflect.task(OPEN_THE_DRAWER) as aborted:  # noqa: SIM117
        with aborted.step("open drawer"):
            raise OSError("no path")
    with reflect.task(OPEN_THE_DRAWER) as retried:
        with retried.step("open drawer"):
            time.sleep(0.5)
        with retried.step("open drawer"):
            cell.show(OPEN)
    assert retried.diagnosis.verdict == "success"
    assert aborted.diagnosis.verdict == "failure"
    assert any("no path" in evidence.text for evidence in aborted.diagnosis.evidence)


def test_a_policy_without_steps_in_a_program_with_its_own_executor(cell):
    rclpy.init(args=[])
    ticks, own = [], rclpy.create_node("policy")
    own.create_timer(0.1, lambda: ticks.append(1))
    done = rclpy.task.Future()
    spinner = Thread(target=rclpy.spin_until_future_complete, args=(own, done))
    spinner.start()
    with reflect.task(reflect.Task(success="drawer is open")) as task:
        cell.show(OPEN)
    done.set_result(None)
    spinner.join()
    rclpy.shutdown()
    assert ticks
    assert task.diagnosis.verdict == "success"


def test_a_dead_camera_is_named_and_is_no_robot_failure(graph, cell):
    with reflect.task(OPEN_THE_DRAWER) as task, task.step("open drawer"):
        cell.silenced.add(drivers.DEPTH)
        cell.play(OPEN)
        silent = f"{drivers.DEPTH} is silent (offered reliable"
        graph.health(lambda nodes: silent in nodes["scene_graph"]["message"])
    assert task.diagnosis.verdict == "unknown"
    assert any("camera" in limit for limit in task.diagnosis.limits)


def test_marks_without_stamps_work_as_from_ros2_topic_pub(graph, cell):
    diagnoses, mark = graph.collect(DIAGNOSIS), ChannelPublisher(graph.node, TASK)
    graph.hear_from(*TASK_FOLLOWERS)
    began = time.time()
    mark(TaskEvent(0.0, Mark.TASK_START, OPEN_THE_DRAWER))
    mark(TaskEvent(0.0, Mark.STEP_START, step="open drawer"))
    cell.show(OPEN)
    mark(TaskEvent(0.0, Mark.TASK_END))
    assert graph.until(lambda: [d for d in diagnoses if d.stamp > began])[0].verdict == "success"


def test_every_node_reports_and_the_doctor_finds_the_cell(graph, cell):
    cell.silenced.add(drivers.COLOR_INFO)
    result = command("doctor")
    assert f"{drivers.JOINTS}: joints at" in result.stdout
    assert "(best effort, volatile)" in result.stdout
    assert f"error   {drivers.COLOR_INFO}: It has a publisher" in result.stdout
    assert result.returncode == 1
    values = graph.hear_from(*MONITOR)["scene_graph"]
    assert values["models"] == "ready"
    assert {f"{drivers.COLOR} rate", "latency", "late frames dropped"} <= set(values)
    assert "no camera info" not in graph.log.read_text()
