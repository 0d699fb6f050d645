"""Faults in the middle of a task. None may turn it into a failure, or hide one."""

import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from threading import Thread

import pytest
from graph import dropped, running
from live_cell import SETTINGS, LiveCell, filmed
from malformed import malformed_messages
from sensor_faults import frames

from reflect_ros.launching.graph import MONITOR
from reflect_ros.messages import drivers
from reflect_ros.messages.channels import CORRECTION, DIAGNOSIS, TASK
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.nodes.support.channel_io import HISTORY, ChannelPublisher
from reflect_ros.recording.episode import Episode

SUCCESS, DROP = (filmed(f"store-apple/{outcome}")[1] for outcome in ("success", "dropped"))
FETCH = Task(
    "fetch", "drawer is open and apple is in the gripper", plan=("open drawer", "pick up apple")
)
GAPS = {
    "scene_graph": "camera",
    "audio_events": "microphone",
    "robot_events": "gripper",
    "summarizer": "summarizer",
}
STALLED_LLM = """
import socket, sys
server, clients = socket.socket(fileno=int(sys.argv[1])), []
server.listen()
while True:
    clients.append(server.accept())
    print("asked", flush=True)
"""


class Run:
    def __init__(self, graph, cell, episodes, llm_address):
        self.graph, self.cell, self.episodes = graph, cell, episodes
        self.diagnoses, self.offers = graph.collect(DIAGNOSIS), graph.collect(CORRECTION)
        self._publish, self._llm_address = ChannelPublisher(graph.node, TASK), llm_address

    def mark(self, mark, **details):
        event = TaskEvent(time.time(), mark, **details)
        self._publish(event)
        return event

    def task(self, fault=None, recording=SUCCESS, alter=list):
        """The context `fault` lasts through the second step; `alter` changes its readings."""
        start, opening, picking, *_ = recording
        self.cell.play(start)
        self.graph.until_watching()
        self.cell.show(start)
        self.mark(Mark.TASK_START, task=FETCH)
        self.mark(Mark.STEP_START, step=FETCH.plan[0])
        self.cell.show(opening)
        self.mark(Mark.STEP_END)
        self.mark(Mark.STEP_START, step=FETCH.plan[1])
        self.offers.clear()
        with fault or nullcontext():
            self.cell.play(alter(picking))
        self.cell.show(picking[-1:])
        self.mark(Mark.STEP_END)
        diagnosis = self.graph.answer(self.diagnoses, self.mark(Mark.TASK_END).stamp)
        assert recording is DROP or "proposed" not in [offer.state for offer in self.offers]
        return diagnosis

    def stored(self):
        (attempt,) = Episode.open(max(self.episodes.glob("[0-9]*"))).attempts()
        return attempt

    @contextmanager
    def silence(self, *topics):
        self.cell.silenced.update(topics)
        try:
            yield
            time.sleep(1.5)  # With the step, well over summary.stale_after.
        finally:
            self.cell.silenced.clear()

    @contextmanager
    def stalled_llm(self):
        """A process that takes requests at llm.base_url, and never answers."""
        with sharing(self._llm_address) as server:
            command = [sys.executable, "-c", STALLED_LLM, str(server.fileno())]
            llm = subprocess.Popen(command, stdout=subprocess.PIPE, pass_fds=[server.fileno()])
        with llm:
            try:
                yield llm
            finally:
                llm.kill()


def sharing(address):
    shared = socket.socket()
    shared.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    shared.bind(address)
    return shared


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with sharing(("127.0.0.1", 0)) as dead:  # It keeps the port ours, and refuses connections.
        address = dead.getsockname()
        llm = {"base_url": f"http://127.0.0.1:{address[1]}/v1", "timeout": 3}
        settings = SETTINGS | {"llm": llm, "episodes": {"folder": str(folder / "episodes")}}
        with running(folder, "ur5e", settings=settings) as graph, LiveCell(graph) as cell:
            yield Run(graph, cell, folder / "episodes", address)


def says(diagnosis, words):
    return any(words in limit for limit in diagnosis.limits)


@pytest.mark.parametrize(("is_killed", "reason"), [(False, "no answer"), (True, "be reached")])
def test_a_failure_is_explained_and_corrected_while_the_llm_stalls_or_dies(run, is_killed, reason):
    with run.stalled_llm() as llm:
        if is_killed:
            Thread(target=lambda: llm.stdout.readline() and llm.kill()).start()
        diagnosis = run.task(recording=DROP)
        assert (llm.poll() is not None) == is_killed
    failure = diagnosis.failure
    assert (failure.cause, failure.step, diagnosis.explained_by) == ("dropped", 2, "evidence")
    assert "apple" in diagnosis.explanation
    assert says(diagnosis, "The LLM is unavailable") and says(diagnosis, reason)
    offers = run.graph.until(lambda: [offer for offer in run.offers if offer.state == "proposed"])
    assert offers[-1].steps == diagnosis.correction
    assert (diagnosis.correction[0].skill, diagnosis.correction[0].args) == ("pick_up", ("apple",))


@pytest.mark.parametrize("node", MONITOR)
def test_a_killed_node_comes_back_and_the_episode_is_whole(run, node):
    @contextmanager
    def kill():
        run.graph.supervisor.children[node].send_signal(signal.SIGSTOP)
        time.sleep(1)  # With the delay before a restart, the gap outlasts summary.stale_after.
        with run.graph.killed(node):
            yield
        run.graph.until_watching()

    diagnosis = run.task(kill())
    assert diagnosis.verdict != "failure"
    assert node not in GAPS or says(diagnosis, GAPS[node])
    assert [subgoal.action for subgoal in run.stored().summary().subgoals] == list(FETCH.plan)


def test_success_is_seen_without_the_lesser_sensors_and_with_a_stalled_llm(run):
    occasional = (drivers.COLOR_INFO, drivers.CAMERA_POSE, drivers.SAFETY_MODE)
    with run.stalled_llm():
        diagnosis = run.task(run.silence(drivers.AUDIO, drivers.WRENCH, *occasional))
    assert diagnosis.verdict == "success"
    assert says(diagnosis, "The microphone was silent")
    assert says(diagnosis, "The force sensor was silent")


def test_messages_that_come_late_twice_and_out_of_order(run):
    def disorder(readings):
        chance = random.Random(0)
        repeats = [each for each in readings if chance.random() < 0.2]
        delay = {RgbdFrame: 0.5}
        return sorted(
            [*readings, *repeats],
            key=lambda each: each.stamp + chance.random() * delay.get(type(each), 0.1),
        )

    assert run.task(alter=disorder).verdict == "success"


def test_a_malformed_message_on_any_topic_is_counted_and_ends_no_node(run):
    graph, messages = run.graph, malformed_messages()
    publishers = dict(run.cell.publishers)
    for bad in messages:
        if bad.topic not in publishers:
            publishers[bad.topic] = graph.node.create_publisher(
                type(bad.message), bad.topic, HISTORY
            )

    @contextmanager
    def barrage():
        before = graph.hear_from(*MONITOR)
        for bad in messages:
            publishers[bad.topic].publish(b"\0\1\0\0" + b"\xff" * 24)
            publishers[bad.topic].publish(bad.message)
        yield
        graph.health(
            lambda nodes: all(
                dropped(nodes[name], bad.topic) > dropped(before[name], bad.topic)
                for bad in messages
                for name in bad.readers
            )
        )

    run.cell.play(SUCCESS[0])
    graph.until_watching()
    processes = dict(graph.supervisor.children)
    assert run.task(barrage()).verdict == "success"
    assert graph.supervisor.children == processes


@pytest.fixture
def small_disk(run):
    run.episodes.mkdir(exist_ok=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", run.episodes]).returncode:
        pytest.skip("a small file system cannot be mounted")
    yield run.episodes
    subprocess.run(["umount", "--lazy", run.episodes], check=True)


def test_a_disk_that_fills_loses_nothing_and_storing_resumes(run, small_disk):
    @contextmanager
    def full():
        run.graph.until(lambda: list(small_disk.glob("*/captions.txt")))
        kept = run.graph.retry(lambda: run.stored().summary().subgoals)
        before = dropped(run.graph.hear_from("summarizer")["summarizer"], "stored episode")
        with (small_disk / "filler").open("wb", buffering=0) as filler:

            def is_refused(nodes):
                with suppress(OSError):  # A write that was under way has freed its old file.
                    filler.write(bytes(4 << 20))
                return dropped(nodes["summarizer"], "stored episode") > before

            run.graph.health(is_refused)
        yield
        assert run.stored().summary().subgoals == kept
        (small_disk / "filler").unlink()

    diagnosis = run.task(full())
    assert diagnosis.verdict == "success"
    assert not says(diagnosis, "could not be stored")
    assert run.stored().diagnosis() == replace(diagnosis, stamp=pytest.approx(diagnosis.stamp))
    assert all(done.scene.picture for done in run.stored().summary().subgoals)
    assert (run.stored().folder / "report.html").is_file()


# These come last. The recording jumps back to its start between tasks, and after a blind spell
# perception takes the apple that reappears for a second one, which it then remembers.
@pytest.mark.parametrize(
    ("topic", "senses"),
    [(drivers.COLOR, ["camera"]), (drivers.JOINTS, ["arm position", "gripper"])],
)
def test_a_sensor_that_falls_silent_is_named(run, topic, senses):
    diagnosis = run.task(run.silence(topic))
    assert diagnosis.verdict != "failure"
    assert all(says(diagnosis, f"The {sense} was silent") for sense in senses)


def test_a_camera_in_the_dark_is_named_on_diagnostics_and_in_the_diagnosis(run):
    def darken(readings):
        return list(frames(color=lambda color: color // 10)(readings))

    @contextmanager
    def until_noticed():
        yield
        run.graph.health(lambda nodes: "too dark" in nodes["scene_graph"]["message"])

    diagnosis = run.task(until_noticed(), alter=darken)
    assert diagnosis.verdict == "unknown"
    assert says(diagnosis, "The camera does not count") and says(diagnosis, "too dark")
