"""Gives an ur_rtde client, which can hang or crash, a process of its own."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from types import ModuleType


@contextmanager
def rtde_process(module: ModuleType, host: str) -> Iterator[Connection]:
    """Runs the module, yields the pipe to it, and kills it at the end."""
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module.__name__, host, str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C must not end it while the arm is being stopped.
        )
    with ours, process:
        try:
            yield ours
        finally:
            process.kill()
