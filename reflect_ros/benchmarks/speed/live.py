"""The live graph at camera rate, with its task marked through the client."""

import time
from collections.abc import Iterator
from functools import partial
from math import ceil, dist, inf
from statistics import median

import numpy as np

from reflect_ros import client
from reflect_ros.benchmarks.speed import sim_recording
from reflect_ros.benchmarks.speed.baselines import explanation_seconds
from reflect_ros.benchmarks.speed.figure import Figure, Inputs
from reflect_ros.benchmarks.speed.launched_graph import TIMEOUT, LaunchedGraph, launched
from reflect_ros.benchmarks.speed.live_sensors import LiveSensors, Passage, playing
from reflect_ros.messages import channels, drivers
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.sensors import SafetySample
from reflect_ros.model.task import Mark
from reflect_ros.nodes.support.sensors import SensorOutputs
from reflect_ros.sim.cell import PROTECTIVE_STOP

CHANGES, CHANGE_LASTS = 20, 1.0
SETTLING = 2.0
NEARBY = 0.05


def at_720p(inputs: Inputs) -> Iterator[Figure]:
    settings = sim_recording.settings(llm=True)
    with (
        launched("ur5e", settings, inputs.scratch) as graph,
        playing(inputs.seed, 720, reliable=True) as sensors,
    ):
        summaries, run = graph.collect(channels.SUMMARY), _LiveRun(graph, sensors)
        yield from run.task()
        memory = graph.gigabytes()
        yield from run.changes()
        summary = summaries[-1]
        yield run.stop()
    answered, diagnosis = run.diagnoses[0]
    explained = answered - diagnosis.stamp if diagnosis.exchanges else inf
    baseline = explanation_seconds(summary, settings)
    yield Figure("task end to the LLM's explanation", explained, "s", baseline, 6, times=10)
    lags = run.lags(diagnosis.stamp, answered)
    yield Figure("frame to scene graph meanwhile: p95", _p95(lags), "ms", at_most=500)
    yield Figure("memory of the graph", sum(memory.values()), "GB", at_most=5)
    yield from (Figure(f"  of it, {name}", size, "GB") for name, size in memory.items())


def _without_llm(inputs: Inputs, height: int, reliable: bool) -> Iterator[Figure]:
    with (
        launched("ur5e", sim_recording.settings(llm=False), inputs.scratch) as graph,
        playing(inputs.seed, height, reliable) as sensors,
    ):
        yield from _LiveRun(graph, sensors).task()


best_effort = partial(_without_llm, height=720, reliable=False)
at_480p = partial(_without_llm, height=480, reliable=True)


class _LiveRun:
    def __init__(self, graph: LaunchedGraph, sensors: LiveSensors) -> None:
        self._graph, self._sensors = graph, sensors
        self._scenes = graph.arrivals(channels.SCENE_GRAPH)
        self._robot = graph.arrivals(channels.ROBOT_EVENTS)
        self._checks = graph.arrivals(channels.STEP_CHECKS)
        self._verdicts = graph.arrivals(channels.VERDICT)
        self.diagnoses = graph.arrivals(channels.DIAGNOSIS)
        graph.wait_for(lambda: self._scenes, TIMEOUT, "a scene graph")
        time.sleep(SETTLING)

    def task(self) -> Iterator[Figure]:
        skipped, before = self._skipped_frames(), self._graph.cpu_seconds()
        began = self._sensors.play(Passage.TASK)
        self._mark_task(began - sim_recording.PASSAGE)
        ended, after = time.time(), self._graph.cpu_seconds()
        self._graph.wait_for(lambda: self.diagnoses, TIMEOUT, "the diagnosis")
        watched = ceil(time.time() - began)
        _sleep_until(began + watched + SETTLING)

        sent, skipped = watched * sim_recording.RATE, self._skipped_frames() - skipped
        lost = sent - skipped - len(self.lags(began, began + watched))
        yield Figure(f"frames lost on the way, of {sent}", lost, at_most=0)
        yield Figure("frames skipped as late", skipped)
        yield from self._scene_figures(began, ceil(ended - began))
        cores = {name: (after[name] - before[name]) / (ended - began) for name in after}
        yield Figure("CPU of the graph", sum(cores.values()), "cores", at_most=1)
        yield from (Figure(f"  of it, {name}", share, "cores") for name, share in cores.items())
        yield from self._answer_figures()

    def changes(self) -> Iterator[Figure]:
        """One object jumps back and forth. A jump not shown before the next has infinite delay."""
        self._sensors.play(Passage.HOME)
        time.sleep(SETTLING)
        delays = []
        for passage in (Passage.ELSEWHERE, Passage.HOME) * (CHANGES // 2):
            jumped = self._sensors.play(passage)
            time.sleep(CHANGE_LASTS)
            shown = (at for at, scene in self._scenes if at > jumped and _shows(scene, passage))
            delays.append(1000 * (next(shown, inf) - jumped))
        yield Figure("a change reaches the graph: median", median(delays), "ms")
        yield Figure("a change reaches the graph: p95", _p95(delays), "ms", at_most=500)

    def stop(self) -> Figure:
        driver = SensorOutputs(self._graph.node, [drivers.SAFETY_MODE])
        time.sleep(SETTLING)
        with client.task(sim_recording.TASK) as task:
            driver.publish(SafetySample(stopped := time.time(), PROTECTIVE_STOP))
            while not task.alarms and time.time() < stopped + SETTLING:
                time.sleep(0.001)
            delay = time.time() - stopped if task.alarms else inf
        return Figure("protective stop to alarm", 1000 * delay, "ms")

    def lags(self, since: float, until: float) -> list[float]:
        """Milliseconds from each frame's stamp to the arrival of its scene graph."""
        scenes = ((at, scene) for at, scene in self._scenes if not scene.inspected)
        return [1000 * (at - scene.stamp) for at, scene in scenes if since <= scene.stamp < until]

    def _scene_figures(self, began: float, duration: int) -> Iterator[Figure]:
        scenes = (scene for _, scene in self._scenes if scene.stamp >= began)
        tracked = median(
            sum(bool(scene.find(name)) for name in sim_recording.THINGS) for scene in scenes
        )
        lags = self.lags(began, began + duration)
        yield Figure("loose objects tracked", tracked, at_least=len(sim_recording.THINGS))
        yield Figure("scene graphs", len(lags) / duration, "Hz", at_least=sim_recording.RATE)
        yield Figure("frame to scene graph: median", median(lags or [inf]), "ms")
        yield Figure("frame to scene graph: p95", _p95(lags), "ms", at_most=500)

    def _answer_figures(self) -> Iterator[Figure]:
        events = [(at, event) for at, report in self._robot for event in report.events]
        alarms = [at - event.stamp for at, event in events if event.kind in client.ALARMS]
        yield Figure("drop to alarm", 1000 * min(alarms, default=inf), "ms")
        slowest = max(at - check.stamp for at, check in self._checks)
        yield Figure("step end to its check, slowest", slowest, "s", at_most=1)
        decided, verdict = self._verdicts[0]
        outcome = verdict.failure.cause if verdict.failure else verdict.verdict
        what = f"task end to verdict ({outcome}) and {len(verdict.correction)}-step correction"
        yield Figure(what, decided - verdict.stamp, "s", at_most=1)

    def _mark_task(self, origin: float) -> None:
        marks = self._sensors.marks
        ends = [origin + event.stamp for event in marks if event.mark is Mark.STEP_END]
        _sleep_until(origin + marks[0].stamp)
        with client.task(sim_recording.TASK) as task:
            _sleep_until(origin + marks[1].stamp)
            for action, end in zip(sim_recording.TASK.plan, ends, strict=True):
                with task.step(action):
                    _sleep_until(end)

    def _skipped_frames(self) -> int:
        return int(self._graph.health["scene_graph"].get("late frames dropped", 0))


def _shows(scene: SceneGraph, passage: Passage) -> bool:
    thing = scene.find(sim_recording.MOVED_OBJECT)
    if thing is None or not thing.seen:
        return False
    return (dist(thing.center[:2], sim_recording.ELSEWHERE) < NEARBY) == (
        passage is Passage.ELSEWHERE
    )


def _p95(values: list[float]) -> float:
    return float(np.quantile(values or [inf], 0.95, method="inverted_cdf"))


def _sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.time()))
