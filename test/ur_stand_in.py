"""A UR controller on loopback, for real clients, that slides the tool along straight lines."""

import contextlib
import math
import socket
import socketserver
import struct
import threading
import time

import numpy as np

from reflect_ros.model.kinematics import tool_transform
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.robot.ur5e.controller_state import ControllerState, from_ur_pose, to_ur_pose
from reflect_ros.robot.ur5e.swept_path import separation, straight_path

HOST = "127.0.0.1"
JOINTS = (math.pi, -math.pi / 2, math.pi / 2, -math.pi / 2, -math.pi / 2, 0.0)
START = tool_transform(JOINTS, 0.15)
"""At (0.49, 0.13, 0.34), pointing down."""
FORMATS = {
    "timestamp": "d", "actual_q": "6d", "actual_TCP_pose": "6d", "actual_TCP_force": "6d",
    "safety_mode": "i", "robot_mode": "i", "runtime_state": "I", "robot_status_bits": "I",
    "safety_status_bits": "I", "external_force_torque": "6d",
}  # fmt: skip
TYPES = {"d": "DOUBLE", "6d": "VECTOR6D", "i": "INT32", "I": "UINT32"}
STOPPED, PLAYING, PAUSED = 1, 2, 4
READY, DONE = 1, 2
COMMANDS = {
    3: "moveL", 33: "stopL", 35: "setWatchdog", 36: "isPoseWithinSafetyLimits",
    40: "getTCPOffset", 255: "stopScript",
}  # fmt: skip
BRAKING_KICKS = 5
"""An asynchronous stop lasts until the watchdog has been kicked this often."""


def eventually(condition, timeout=15):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
    return result


def shifted(pose, x=0.0, y=0.0, z=0.0):
    moved = pose.copy()
    moved[:3, 3] += (x, y, z)
    return moved


def table_view(stamp, boxes=(), noise=0.0):
    """A table at z = 0 with boxes (centre, size), from a camera above and in front of it."""
    lens, tilt = Intrinsics(260, 260, 160, 120), 0.5
    camera = from_ur_pose((0.5, -0.55, 1.1, math.pi + tilt, 0, 0))
    rows, columns = np.mgrid[:240, :320]
    rays = np.dstack([(columns - 159.9) / 260, (rows - 119.9) / 260, np.ones((240, 320))])
    rays, eye = rays @ camera[:3, :3].T, camera[:3, 3]
    depth = -eye[2] / rays[..., 2]
    for center, size in boxes:
        faces = [(np.add(center, np.multiply(size, side)) - eye) / rays for side in (-0.5, 0.5)]
        enters, leaves = np.minimum(*faces).max(axis=2), np.maximum(*faces).min(axis=2)
        depth = np.where(enters < leaves, np.minimum(enters, depth), depth)
    depth = depth + np.random.default_rng(0).normal(0, noise, depth.shape)
    color = np.zeros((240, 320, 3), np.uint8)
    return RgbdFrame(stamp, color, depth.astype(np.float32), lens, camera)


class Controller:
    """Tests set its attributes. It obeys its input registers as ur_rtde's script does.

    `calls` lists all that could change the controller, and each connection made to that end.
    """

    def __init__(self, tcp_offset=(0, 0, 0.1, 0, 0, 0)):
        self.joints, self.wrench, self.tcp_offset = JOINTS, (0.0,) * 6, tcp_offset
        self.safety_mode, self.robot_mode, self.runtime_state = 1, 7, STOPPED
        self.stream = "flowing"
        self.connections = 0
        self.gripper = {"STA": 3, "POS": 3, "PRE": 0, "OBJ": 3, "GTO": 1}
        self.object_count, self.fingers_jam = None, False
        self.calls, self.gripper_commands = [], []
        self.stops_after, self.within_limits = math.inf, True
        self.inputs_owned, self.obeys_dashboard, self.jams_after = False, True, None
        self.control_link, self.watchdog = None, None
        self.kicks = self.kicks_while_braking = 0
        self._handshake, self._operation, self._braking = 0, 0, 0
        self._path = [tool_transform(JOINTS, 0) @ from_ur_pose(tcp_offset)]
        self._began, self._duration, self._paused_at = 0.0, 0.0, math.inf

    @property
    def tcp(self):
        path = self._path
        return path[round(self._share() * (len(path) - 1))]

    @property
    def moving(self):
        """True of a move that is paused too."""
        return len(self._path) > 1 and self._share() < min(1, self.stops_after)

    def state(self):
        if self.stream != "flowing":
            return None
        return ControllerState(
            *(time.monotonic(), self.joints, tuple(to_ur_pose(self.tcp)), self.wrench),
            *(self.safety_mode, self.robot_mode, self.runtime_state != STOPPED),
        )

    def names(self):
        """Of the calls, without the connections."""
        return [call[0] for call in self.calls if call[0] != "connect"]

    def count(self, name):
        return self.names().count(name)

    def safeguard_stop(self):
        self._paused_at, self.safety_mode, self.runtime_state = time.monotonic(), 5, PAUSED

    def reset_safeguard(self):
        """A program that is still loaded carries on."""
        self.safety_mode, self._paused_at = 1, math.inf
        if self.runtime_state == PAUSED:
            self.runtime_state = PLAYING

    def load_script(self):
        self.calls.append(("upload",))
        self.end_program()
        self._handshake, self.runtime_state = READY, PLAYING

    def end_program(self):
        self._path, self._braking = [self.tcp], 0
        self.runtime_state, self.watchdog = STOPPED, None

    def output(self, name):
        if name == "actual_TCP_pose":
            return to_ur_pose(self.tcp)
        if name.startswith("output_double_register_"):
            return [self.tcp_offset[int(name[-1])]]
        value = {
            "actual_q": self.joints,
            "actual_TCP_force": self.wrench,
            "safety_mode": self.safety_mode,
            "robot_mode": self.robot_mode,
            "runtime_state": self.runtime_state,
            "robot_status_bits": 1,
            "safety_status_bits": 1 << (self.safety_mode - 1),
            "output_int_register_0": self._handshake,
            "output_int_register_1": self.within_limits,
            "output_int_register_2": self._operation << 24 | self._is_busy() << 15,
        }[name]
        return value if isinstance(value, tuple) else [value]

    def take_input(self, command, *values):
        self.kicks += 1
        if self.runtime_state != PLAYING:
            return
        if self._braking:
            self._braking, self.kicks_while_braking = (
                self._braking - 1,
                self.kicks_while_braking + 1,
            )
        if not command:
            self._handshake = DONE if self.jams_after in self.names() else READY
        elif self._handshake == READY:
            self._obey(COMMANDS[command], values)
            self._handshake = DONE

    def _obey(self, name, values):
        if name == "moveL":
            start, goal = self.tcp, from_ur_pose(values[:6])
            self._began, self._duration = time.monotonic(), separation(start, goal)[0] / values[6]
            self._path = straight_path(start, goal)
        elif name == "stopL":
            self._path, self._braking = [self.tcp], BRAKING_KICKS * values[1]
        elif name == "setWatchdog":
            self.watchdog = values[0]
        elif name == "stopScript":
            self.end_program()
        else:
            return
        self._operation += name in ("moveL", "stopL")
        self.calls.append((name, *values))

    def _is_busy(self):
        return self.moving or self._braking > 0

    def _share(self):
        elapsed = min(time.monotonic(), self._paused_at) - self._began
        return min(elapsed / max(self._duration, 1e-9), 1, self.stops_after)


def layout(name):
    if name in FORMATS:
        return FORMATS[name]
    return "d" if "_double_" in name else "i"


class RtdeHandler(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.robot, self.inputs = self.server.robot, []
        self.robot.connections += 1
        with contextlib.suppress(OSError, struct.error):
            names = self.shake_hands()
            if self.inputs:
                self.robot.control_link = self.connection
                threading.Thread(target=self.read_inputs, daemon=True).start()
            self.stream(self.robot, names)

    def finish(self):
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)
        super().finish()

    def send(self, kind, payload):
        self.wfile.write(struct.pack(">HB", len(payload) + 3, ord(kind)) + payload)

    def receive(self):
        size, kind = struct.unpack(">Hc", self.rfile.read(3))
        return kind, self.rfile.read(size - 3)

    def shake_hands(self):
        while True:
            kind, payload = self.receive()
            if kind == b"v":
                self.send(kind, struct.pack(">4I", 5, 11, 0, 0))
            elif kind == b"O":
                names = payload[8:].decode().strip(",").split(",")
                self.send(kind, b"\1" + ",".join(TYPES[layout(n)] for n in names).encode())
            elif kind == b"I":
                if not self.inputs:
                    self.robot.calls.append(("connect", "inputs"))
                self.inputs.append("".join(map(layout, payload.decode().strip(",").split(","))))
                types = b"IN_USE" if self.robot.inputs_owned else b"INT32"
                self.send(kind, bytes([len(self.inputs)]) + types)
            else:
                self.send(kind, b"\1")
            if kind == b"S":
                return names

    def read_inputs(self):
        """The watchdog here waits for the link's end, so that a slow machine does not trip it."""
        with contextlib.suppress(OSError, ValueError, struct.error):
            while True:
                _, payload = self.receive()
                command, *values = struct.unpack(f">{self.inputs[payload[0] - 1]}", payload[1:])
                self.robot.take_input(command, *values)
        if self.robot.watchdog and self.robot.runtime_state == PLAYING:
            self.robot.end_program()

    def stream(self, robot, names):
        clock = 0.0
        while robot.stream != "closed" and not self.server.closing:
            time.sleep(0.008)
            if robot.stream != "frozen":
                clock = time.monotonic()
            if robot.stream == "lagging":
                clock = self.lagging = getattr(self, "lagging", clock) + 0.001
            if robot.stream != "silent":
                values = ([clock] if name == "timestamp" else robot.output(name) for name in names)
                packed = map(lambda n, value: struct.pack(f">{layout(n)}", *value), names, values)
                self.send("U", b"\1" + b"".join(packed))


class DashboardHandler(socketserver.StreamRequestHandler):
    def handle(self):
        robot = self.server.robot
        robot.calls.append(("connect", "dashboard"))
        with contextlib.suppress(OSError):
            self.wfile.write(b"Connected: Universal Robots Dashboard Server\n")
            for line in self.rfile:
                self.wfile.write(self.answer(robot, line.decode().strip()).encode() + b"\n")

    def answer(self, robot, request):
        facts = {"PolyscopeVersion": "URSoftware 5.11.0.0", "get serial number": "20215500000"}
        if request in facts:
            return facts[request]
        robot.calls.append((f"dashboard {request}",))
        if request != "stop" or not robot.obeys_dashboard:
            return f"Failed to execute: {request}"
        robot.end_program()
        return "Stopped"


class ScriptHandler(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.robot.calls.append(("connect", "script"))
        with contextlib.suppress(OSError):
            for line in self.rfile:
                if line.startswith(b"def "):
                    self.server.robot.load_script()


class GripperHandler(socketserver.StreamRequestHandler):
    def handle(self):
        robot = self.server.robot
        with contextlib.suppress(OSError):
            for line in self.rfile:
                verb, *words = line.decode().split()
                if verb == "GET":
                    self.wfile.write(f"{words[0]} {robot.gripper[words[0]]}\n".encode())
                else:
                    self.command(robot, dict(zip(words[::2], map(int, words[1::2]), strict=True)))
                    self.wfile.write(b"ack")

    def command(self, robot, registers):
        robot.gripper_commands.append(registers)
        if (target := registers.get("POS")) is not None:
            stalls = target > 0 and robot.object_count is not None
            position = robot.object_count if stalls else min(max(target, 3), 230)
            status = 0 if robot.fingers_jam else 2 if stalls else 3
            # As on the real gripper, the old status lingers for a moment.
            arrive = {"PRE": target, "POS": position, "OBJ": status}
            threading.Timer(0.03, robot.gripper.update, [arrive]).start()


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    closing = False


@contextlib.contextmanager
def running(server):
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing = True
        server.shutdown()
        server.server_close()


@contextlib.contextmanager
def serving(robot):
    """The clients insist on these ports."""
    handlers = {
        30004: RtdeHandler, 29999: DashboardHandler, 30003: ScriptHandler, 63352: GripperHandler,
    }  # fmt: skip
    with contextlib.ExitStack() as stack:
        for port, handler in handlers.items():
            server = Server((HOST, port), handler)
            server.robot = robot
            stack.enter_context(running(server))
        yield robot
