"""Checks the camera, the joints and the gripper against each other, as the graph does."""

from collections.abc import Iterable, Iterator
from math import inf

from reflect_ros.doctor.sample import CheckResult, Level
from reflect_ros.model.errors import DamagedDataError, InputError
from reflect_ros.model.files.yaml_file import one_line
from reflect_ros.model.robot import RobotReport
from reflect_ros.model.sensors import AudioChunk, Reading, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import clock
from reflect_ros.perception.crosscheck import CrossCheck
from reflect_ros.robot.sensing import RobotMonitor
from reflect_ros.summary.outages import Outages

SUBJECT = "senses"


def check_agreement(readings: Iterable[Reading], settings: Settings) -> Iterator[CheckResult]:
    monitor, crosscheck, outages = RobotMonitor(settings), CrossCheck(settings), Outages()
    robot: RobotReport | None = None
    start, end, has_frames = inf, -inf, False
    damage = ""
    try:
        for reading in readings:
            start, end = min(start, reading.stamp), reading.stamp
            if isinstance(reading, RgbdFrame):
                outages.note(RgbdFrame, reading.stamp, crosscheck.check(reading, robot).faults)
                has_frames = True
            elif not isinstance(reading, AudioChunk) and (report := monitor.observe(reading)):
                outages.note(RobotReport, report.stamp, report.sense_faults)
                robot = report
    except (InputError, DamagedDataError) as error:
        damage = one_line(error)
    found = outages.between(start, end)
    for outage in found:
        fault = outage.fault
        level = Level.WARNING if fault.repaired else Level.ERROR
        yield CheckResult(level, SUBJECT, fault.finding(outage.period(start, end)), fault.fix)
    # With no frame at all, the check of the stream itself has said why.
    if has_frames and damage:
        text = f"They were not checked after {clock(end - start)}: {damage}"
        yield CheckResult(
            Level.WARNING, SUBJECT, text, "Check the driver's settings, and try again."
        )
    elif has_frames and not found:
        if crosscheck.unchecked:
            fix = "Run the doctor with the camera's pose known and the arm in its view."
            yield CheckResult(Level.WARNING, SUBJECT, crosscheck.unchecked, fix)
        else:
            yield CheckResult(Level.OK, SUBJECT, "the camera shows the arm where its joints put it")
