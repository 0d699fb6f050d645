"""Stands in for a live cell's drivers: simulated readings, sent at the wall clock's pace."""

import time
from dataclasses import replace
from functools import cache
from threading import Event, Lock, Thread

import numpy as np
from rclpy.qos import qos_profile_sensor_data

from reflect_ros.messages import drivers
from reflect_ros.messages.channels import SCENE_GRAPH
from reflect_ros.messages.values import installed_class
from reflect_ros.model.files.share import share_path
from reflect_ros.model.files.yaml_file import read_yaml
from reflect_ros.model.sensors import AudioChunk, JointSample, RgbdFrame, WrenchSample
from reflect_ros.model.task import Mark, TaskEvent
from reflect_ros.nodes.support.channel_io import LATCHED, listen
from reflect_ros.sim.cell import Cell
from reflect_ros.sim.scripted_robot import ScriptedRobot, draw_trial
from reflect_ros.sim.tasks import SCENARIOS

SETTINGS = read_yaml(share_path("config", "sim.yaml")) | {
    "taught": str(share_path("config", "sim_taught")),
    "llm": {"enabled": False},
}
IDLE_PERIOD = 0.1


@cache
def filmed(scenario):
    """The task, and the readings of its start and then of each step."""
    trial, parts = draw_trial(SCENARIOS[scenario], 1), [[]]

    def note(item):
        if not isinstance(item, TaskEvent):
            parts[-1].append(item)
        elif item.mark is Mark.STEP_START:
            parts.append([])

    cell = Cell(trial.setup, trial.seed, note)
    cell.wait(0.4)
    ScriptedRobot(cell, trial, note).run()
    cell.close()
    start = [reading for reading in parts[0] if reading.stamp > parts[0][-1].stamp - 0.5]
    return trial.scenario.task, [start, *parts[1:]]


class LiveCell:
    """Between steps the robot stands still, and its sensors carry on."""

    def __init__(self, guest):
        self._guest, self._seen_until = guest, 0.0
        listen(guest.node, SCENE_GRAPH, self._on_scene)
        self.silenced = set()
        self.publishers = {}
        for topic, name in drivers.TOPIC_TYPES.items():
            qos = {drivers.JOINTS: qos_profile_sensor_data, drivers.SAFETY_MODE: LATCHED}
            if topic != drivers.TASK:
                self.publishers[topic] = guest.node.create_publisher(
                    installed_class(name), topic, qos.get(topic, 10)
                )
        self._still = {}
        self._playing, self._closing = Lock(), Event()
        self._thread = Thread(target=self._idle, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._thread.join()

    @property
    def is_heard(self):
        return all(publisher.get_subscription_count() for publisher in self.publishers.values())

    def play(self, readings):
        with self._playing:
            shift = time.time() - readings[0].stamp
            for reading in readings:
                time.sleep(max(0, reading.stamp + shift - time.time()))
                self._send(replace(reading, stamp=reading.stamp + shift))
            self._hold(readings)

    def show(self, readings):
        """Plays them, and waits until perception has caught up with their end."""
        self.play(readings)
        ended = time.time()
        self._guest.wait_for(lambda: self._seen_until > ended, 120, "a scene")

    def _on_scene(self, scene):
        self._seen_until = self._seen_until if scene.inspected else scene.stamp

    def _send(self, reading):
        for outgoing in drivers.driver_messages(reading):
            if outgoing.topic not in self.silenced:
                self.publishers[outgoing.topic].publish(bytes(outgoing.serialize()))

    def _hold(self, readings):
        for reading in sorted(readings, key=lambda reading: reading.stamp):
            if isinstance(reading, JointSample | WrenchSample | RgbdFrame):
                self._still[type(reading)] = reading
            elif isinstance(reading, AudioChunk) and AudioChunk not in self._still:
                shape = round(IDLE_PERIOD * reading.rate), reading.samples.shape[1]
                self._still[AudioChunk] = replace(
                    reading, samples=np.resize(reading.samples, shape)
                )

    def _idle(self):
        while not self._closing.wait(IDLE_PERIOD):
            with self._playing:
                for reading in self._still.values():
                    self._send(replace(reading, stamp=time.time()))
