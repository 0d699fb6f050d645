"""One RTDE connection, as a process that writes fresh states to a pipe and dies when they stop.

ur_rtde's constructor can wait for ever while holding the GIL, and its getters repeat old values
once the controller has gone. The default action of SIGALRM ends both, whatever Python is doing.
"""

import math
import signal
import sys
import time
from multiprocessing.connection import Connection

RATE = 125.0
CONNECTING, SILENCE = 3.0, 0.5
"""Seconds to wait for the first state, and for each later one."""
CLOCK_DRIFT = 1e-3
"""Seconds a second that the controller's clock may lose on ours; far more than quartz does."""
VARIABLES = [
    "timestamp", "actual_q", "actual_TCP_pose", "actual_TCP_force",
    "safety_mode", "robot_mode", "runtime_state", "robot_status_bits",
]  # fmt: skip
STOPPED = 1
PROGRAM_RUNNING_BIT = 0b10
SAFE_MODES = (1, 2)
"""Normal and reduced."""
NORMAL_PRIORITY = -1
"""By default, on a real-time kernel, ur_rtde runs ahead of every other process."""


def stream_states(host: str, pipe: Connection) -> None:
    from rtde_receive import RTDEReceiveInterface

    signal.setitimer(signal.ITIMER_REAL, CONNECTING)
    robot = RTDEReceiveInterface(host, RATE, VARIABLES, rt_priority=NORMAL_PRIORITY)
    previous, offset = robot.getTimestamp(), math.inf
    while True:
        time.sleep(0.5 / RATE)
        timestamp = robot.getTimestamp()
        if timestamp <= previous:
            continue
        signal.setitimer(signal.ITIMER_REAL, SILENCE)
        # The quickest delivery so far ties the two clocks, so a delayed state shows its true age.
        offset = min(offset + CLOCK_DRIFT * (timestamp - previous), time.monotonic() - timestamp)
        previous = timestamp
        busy = robot.getRuntimeState() != STOPPED or robot.getRobotStatus() & PROGRAM_RUNNING_BIT
        pipe.send(
            {
                "measured": timestamp + offset,
                "joints": tuple(robot.getActualQ()),
                "tcp_pose": tuple(robot.getActualTCPPose()),
                "wrench": tuple(robot.getActualTCPForce()),
                "safety_mode": robot.getSafetyMode(),
                "robot_mode": robot.getRobotMode(),
                "program_running": bool(busy),
            }
        )


if __name__ == "__main__":
    results = Connection(int(sys.argv[2]), readable=False)
    try:
        stream_states(sys.argv[1], results)
    except RuntimeError as error:
        results.send(str(error))
