"""The node on the real PortAudio, with an ALSA device that reads from a pipe."""

import os
import sys
import time
from contextlib import suppress
from threading import Thread

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray

from reflect_ros.launching.graph import Process
from reflect_ros.launching.supervisor import Supervisor
from reflect_ros.msg import Audio
from reflect_ros.nodes.support.background_node import BackgroundNode

ASOUNDRC = """
pcm.piped {{ type file slave.pcm null file /dev/null infile "{pipe}" hint.description piped }}
"""


def play(pipe, done):
    while not done:
        with suppress(BlockingIOError):
            os.write(pipe, np.full(1024, 0.25, np.float32).tobytes())
        time.sleep(0.01)


def test_a_device_that_appears_late_is_recorded(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    os.mkfifo(path := tmp_path / "pipe")
    pipe, done = os.open(path, os.O_RDWR | os.O_NONBLOCK), []
    module = "reflect_ros.nodes.microphone"
    command = (sys.executable, "-P", "-m", module, "--ros-args", "-p", "device:=piped")
    chunks, diagnostics = [], []
    with BackgroundNode("test") as guest, Supervisor([Process("microphone", command, "shutdown")]):
        guest.node.create_subscription(Audio, "/audio", chunks.append, 10)
        guest.node.create_subscription(DiagnosticArray, "/diagnostics", diagnostics.append, 10)
        guest.wait_for(lambda: "microphone (piped)" in str(diagnostics), 60, "the complaint")
        (tmp_path / ".asoundrc").write_text(ASOUNDRC.format(pipe=path))
        Thread(target=play, args=(pipe, done), daemon=True).start()
        # Where the pipe ran dry, ALSA leaves the rest of a chunk as it found it.
        guest.wait_for(lambda: sum(c.samples.count(0.25) for c in chunks) >= 1024, 60, "the tone")
        heard = list(chunks)
    done.append(True)
    assert {len(c.samples) for c in heard} == {round(0.05 * heard[0].rate) * heard[0].channels}
