"""One task of a minute, and one of an hour, from the senses' reports to the report page."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path

from reflect_ros.benchmarks.speed import sim_recording
from reflect_ros.benchmarks.speed.figure import Figure, Inputs, seconds, timed
from reflect_ros.model.robot import RobotReport
from reflect_ros.model.sensors import AudioChunk, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.pipeline.task_perception import TaskPerception
from reflect_ros.reasoning.reasoner import Reasoner
from reflect_ros.recording.task_file import MOST_STEPS
from reflect_ros.report.page import write_report
from reflect_ros.robot.sensing import RobotMonitor
from reflect_ros.summary.summarizer import Report, Summarizer

DURATIONS = {"one minute": 60, "one hour": 3600}


def long_task(inputs: Inputs) -> Iterator[Figure]:
    settings = sim_recording.settings(llm=False)
    reports, reasoner = list(_reports(inputs.seed, settings)), Reasoner(settings)
    reasoner.warm_up()
    for label, duration in DURATIONS.items():
        summary, taken = timed(partial(_summarise, _looped(reports, duration), settings))
        size = f"{len(summary.subgoals)} steps, {len(summary.keyframes)} keyframes"
        yield Figure(f"{label} ({size}): summarising", taken, "s")
        yield from _answer(label, summary, reasoner, inputs.scratch / label)


def _answer(label: str, summary: Summary, reasoner: Reasoner, folder: Path) -> Iterator[Figure]:
    checking = seconds(partial(reasoner.check_step, summary))
    diagnosis, reasoning = timed(partial(reasoner.diagnose, summary))
    reporting = seconds(partial(write_report, folder, summary, diagnosis))
    yield Figure(f"{label}: the last step's check", checking, "s", at_most=1)
    yield Figure(f"{label}: verdict and correction", reasoning, "s", at_most=1)
    yield Figure(f"{label}: report", reporting, "s")


def _reports(seed: int, settings: Settings) -> Iterator[Report]:
    """The scene graphs and robot reports of the recording, with its steps' marks."""
    perception, monitor, robot = TaskPerception(settings), RobotMonitor(settings), None
    for item in sim_recording.play(seed, 480, sim_recording.LOW_RATE):
        if isinstance(item, TaskEvent):
            if item.mark in (Mark.STEP_START, Mark.STEP_END):
                yield item
            yield from perception.mark(item)
        elif isinstance(item, RgbdFrame):
            yield from perception.see(item, robot)
        elif not isinstance(item, AudioChunk) and (report := monitor.observe(item)):
            yield (robot := report)


def _looped(reports: list[Report], duration: float) -> list[Report]:
    """The same steps over and over as one task, slower where its plan would be too long."""
    steps, lasts = sim_recording.TASK.plan, reports[-1].stamp
    loops = min(round(duration / lasts), MOST_STEPS // len(steps))

    def at(loop: int, stamp: float) -> float:
        return (loop + stamp / lasts) * duration / loops

    looped: list[Report] = [
        TaskEvent(0, Mark.TASK_START, replace(sim_recording.TASK, plan=steps * loops))
    ]
    for loop in range(loops):
        for report in reports:
            if isinstance(report, RobotReport) and report.events:
                events = (replace(event, stamp=at(loop, event.stamp)) for event in report.events)
                report = replace(report, events=tuple(events))
            looped.append(replace(report, stamp=at(loop, report.stamp)))
    return looped


def _summarise(reports: list[Report], settings: Settings) -> Summary:
    summarizer = Summarizer(settings.summary)
    for report in reports:
        summarizer.add(report, report.stamp)
        summarizer.take(report.stamp)
    summarizer.add(TaskEvent(report.stamp, Mark.TASK_END), report.stamp)
    return [output for output in summarizer.take(inf) if isinstance(output, Summary)][-1]
