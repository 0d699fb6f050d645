"""The process that holds ur_rtde's control interface, for one skill.

It takes requests from a pipe, each a method of `Program` with its arguments, and answers each with
an empty fault and a value. Its last message is a code of `Fault` and a reason, or two empty texts.
"""

import os
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from reflect_ros.robot.rtde.rtde_program import WATCHDOG, ControlError, Program

UNSUPERVISED, ABANDONED = 1 / WATCHDOG, 30.0
"""Seconds without a request after which the program is ended: during a move, and at rest."""
END = "end"


def command(host: str, pipe: Connection) -> tuple[Any, ...]:
    """Returns the last message."""
    try:
        program = Program(host)
    except (RuntimeError, ValueError) as error:
        return "refused", (
            f"The control interface did not open ({error}). The pendant must be in Remote Control, "
            "and no other RTDE client, URCap or fieldbus may own the input registers."
        )
    try:
        try:
            _serve_requests(program, pipe)
        finally:
            program.end()
    except ControlError as error:
        return error.args
    except (RuntimeError, ValueError) as error:
        return "disconnected", f"ur_rtde failed: {error}"
    return "", ""


def _serve_requests(program: Program, pipe: Connection) -> None:
    program.start()
    pipe.send(("", None))
    heard = time.monotonic()
    while True:
        program.keep_alive()
        if pipe.poll():
            name, *arguments = pipe.recv()
            if name == END:
                return
            pipe.send(("", getattr(program, name)(*arguments)))
            heard = time.monotonic()
        elif time.monotonic() - heard > (UNSUPERVISED if program.is_moving() else ABANDONED):
            raise ControlError("disconnected", "The skill server stalled, so the arm was stopped.")


if __name__ == "__main__":
    server = Connection(int(sys.argv[2]))
    with suppress(EOFError, OSError):  # The skill server is gone.
        server.send(command(sys.argv[1], server))
    os._exit(0)  # ur_rtde's destructors sleep, and can crash.
