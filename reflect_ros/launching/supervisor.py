"""Runs the graph's processes where there is no `ros2 launch`."""

import os
import signal
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import IO, Self

from reflect_ros.launching.graph import RESPAWN_DELAY, Process
from reflect_ros.model.errors import InputError

# A node has this long to stop, and to stop the arm, before it is killed.
GRACE = 10.0


class Supervisor:
    """A context manager: every process has ended when the block has."""

    def __init__(self, processes: Iterable[Process], output: IO[str] | None = None) -> None:
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self.ended = Event()
        """Set when a process that the graph cannot do without has exited."""
        self.status = 0
        self._processes = list(processes)
        self._output = output
        self._lock = Lock()

    def __enter__(self) -> Self:
        try:
            for process in self._processes:
                self._start(process)
                Thread(target=self._watch, args=(process,), daemon=True).start()
        except OSError as error:
            self.__exit__()
            raise InputError(f"{error.filename}: {error.strerror}") from error
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self.ended.set()
        for child in self.children.values():
            child.send_signal(signal.SIGINT)
        deadline = time.monotonic() + GRACE
        for child in self.children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(deadline - time.monotonic())
            child.kill()
            child.wait()

    def _start(self, process: Process) -> None:
        self.children[process.name] = subprocess.Popen(
            process.command,
            env=os.environ | process.environment(),
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
        )

    def _watch(self, process: Process) -> None:
        while True:
            status = self.children[process.name].wait()
            if process.on_exit == "shutdown" and not self.ended.is_set():
                self.status = status
                self.ended.set()
            if process.on_exit != "respawn" or self.ended.wait(RESPAWN_DELAY):
                return
            with self._lock:
                if not self.ended.is_set():
                    with suppress(OSError):  # The log's disk may be full.
                        notice = f"{process.name} exited with {status}; restarting."
                        print(notice, file=self._output, flush=True)
                    self._start(process)
