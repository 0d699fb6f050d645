"""The simulated cell's interface: an `Arm` to command, and a stream of sensor readings.

Time passes only while the arm moves or waits, so a slow listener misses no reading.
"""

from collections.abc import Callable, Sequence
from threading import Event

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from reflect_ros.model.geometry import Transform
from reflect_ros.model.kinematics import ARM_JOINTS, link_frames
from reflect_ros.model.sensors import JointSample, Reading, SafetySample, WrenchSample
from reflect_ros.model.settings.robot import RobotSettings
from reflect_ros.robot.arm import Fault, MotionError
from reflect_ros.sim.camera import Camera
from reflect_ros.sim.microphone import Microphone
from reflect_ros.sim.physics import (
    ELBOW_UP,
    TIMESTEP,
    WIDEST_GAP,
    Setup,
    SimWorld,
    inverse_kinematics,
)

EPOCH = 1000.0
"""The first stamp. ROS takes a time of zero to mean that none is known."""
ROBOT_PERIOD, AUDIO_PERIOD, CAMERA_PERIOD = 4, 20, 40
"""In timesteps: 50, 10 and 5 Hz."""
FRAME_TIME = CAMERA_PERIOD * TIMESTEP
NORMAL, PROTECTIVE_STOP, EMERGENCY_STOP = 1, 3, 7
ACCELERATION = 4.0
TURN_RATE = 2.5
FINGER_SPEED = 0.15
SQUEEZE_TIME, UNLOAD_TIME = 0.35, 0.1
FORCE_LIMIT = 12.0
COLLISION_FORCE = 140.0
GRIPPER = RobotSettings()


class Cell:
    """With no listener no sensor is simulated, which is much faster. The physics is the same."""

    def __init__(
        self, setup: Setup, seed: Sequence[int], listener: Callable[[Reading], None] | None = None
    ) -> None:
        layout, self._noise = np.random.default_rng(seed).spawn(2)
        self.world = SimWorld(setup, layout)
        self.safety_mode = NORMAL
        self._listener = listener
        if listener:
            self._camera = Camera(self.world, self._noise)
            self._microphone = Microphone(self.world, self._noise)
        self._steps = 0
        self._joints = ELBOW_UP
        self._target_gap = WIDEST_GAP
        self._peak_force = np.zeros(3)
        self._reported_mode: int | None = None
        self._scheduled: dict[int, Callable[[], None]] = {}

    @property
    def now(self) -> float:
        return round(EPOCH + self._steps * TIMESTEP, 6)

    def pose(self) -> Transform:
        return self.world.tool.copy()

    def holding(self) -> bool:
        return bool(self.world.held)

    def move(self, target: Transform, cancel: Event) -> None:
        if inverse_kinematics(target, ELBOW_UP) is None:
            raise MotionError(Fault.OUT_OF_REACH, f"{target[:3, 3].round(2)} is out of reach.")
        way = target[:3, 3] - self.world.tool[:3, 3]
        direction = way / max(float(np.linalg.norm(way)), 1e-3)
        self.world.set_finger_collisions(direction[2] < -0.9 and self._target_gap == WIDEST_GAP)
        try:
            for pose in _straight_path(self.world.tool, target):
                self._check(cancel)
                before = self.world.tool
                if -self._advance(pose) @ direction > FORCE_LIMIT:
                    self._advance(before)
                    raise MotionError(Fault.FORCE_LIMIT, "The tool met something on its way.")
        finally:
            self.world.set_finger_collisions(False)

    def grip(self, cancel: Event) -> bool:
        if not self.holding():
            name, width, offset = self.world.between_fingers() or ("", 0.0, 0.0)
            self._move_fingers(width, cancel)
            if name:
                self.world.attach(name, offset)
            self.wait(SQUEEZE_TIME)
        return self.holding()

    def release(self, cancel: Event) -> None:
        self._check(cancel)
        self.wait(UNLOAD_TIME * self.holding())
        self.world.detach()
        self._move_fingers(WIDEST_GAP, cancel)

    def wait(self, duration: float) -> None:
        for _ in range(round(duration / TIMESTEP)):
            self._advance(self.world.tool)

    def after(self, delay: float, action: Callable[[], None]) -> None:
        """Schedules `action` in simulated time."""
        self._scheduled[self._steps + max(1, round(delay / TIMESTEP))] = action

    def slip(self) -> None:
        """Drops the held object. The fingers are still squeezing, so they shut."""
        self.world.detach()
        self._target_gap = 0.0

    def halt(self, mode: int) -> None:
        """A safety stop. A protective one comes with the force and the sound of a collision."""
        self.safety_mode = mode
        if mode == PROTECTIVE_STOP and self._listener:
            self._peak_force = np.array([COLLISION_FORCE, 0, 0])
            self._microphone.knock(90, 0.3)

    def close(self) -> None:
        if self._listener:
            self._camera.close()

    def _check(self, cancel: Event) -> None:
        if self.safety_mode != NORMAL:
            raise MotionError(Fault.SAFETY_STOP, "The arm is in a safety stop.")
        if cancel.is_set():
            raise MotionError(Fault.CANCELLED, "The motion was cancelled.")

    def _move_fingers(self, gap: float, cancel: Event) -> None:
        self._target_gap = gap
        while abs(self.world.gap - self._target_gap) > 1e-6:
            self._check(cancel)
            self._advance(self.world.tool)

    def _advance(self, tool: Transform) -> np.ndarray:
        """One timestep. Returns the contact force on the tool."""
        world, stroke = self.world, FINGER_SPEED * TIMESTEP
        speed = float(np.linalg.norm(tool[:3, 3] - world.tool[:3, 3])) / TIMESTEP
        world.gap += min(max(self._target_gap - world.gap, -stroke), stroke)
        world.step(tool)
        force = world.contact_force()
        self._peak_force = max(self._peak_force, force, key=lambda vector: vector @ vector)
        self._steps += 1
        if action := self._scheduled.pop(self._steps, None):
            action()
        if self._listener and self._steps % ROBOT_PERIOD == 0:
            for reading in self._sense(speed):
                self._listener(reading)
        return force

    def _sense(self, speed: float) -> list[Reading]:
        readings: list[Reading] = [self._joint_sample(), self._wrench_sample()]
        if self.safety_mode != self._reported_mode:  # The driver sends it only on change.
            self._reported_mode = self.safety_mode
            readings.append(SafetySample(self.now, self.safety_mode))
        self._microphone.listen(ROBOT_PERIOD * TIMESTEP, speed)
        if self._steps % AUDIO_PERIOD == 0:
            readings.append(self._microphone.take(self.now))
        if self._steps % CAMERA_PERIOD == 0:
            for index, frame in enumerate(link_frames(self._joints.tolist())):
                self.world.place(f"link {index}", frame)
            readings.append(self._camera.capture(self.now))
        return readings

    def _joint_sample(self) -> JointSample:
        if (joints := inverse_kinematics(self.world.tool, self._joints)) is not None:
            self._joints = joints
        knuckle = np.interp(
            self.world.gap, (0, WIDEST_GAP), (GRIPPER.gripper_closed, GRIPPER.gripper_open)
        )
        positions = dict(zip(ARM_JOINTS, self._joints.tolist(), strict=True))
        return JointSample(self.now, positions | {GRIPPER.gripper_joint: float(knuckle)})

    def _wrench_sample(self) -> WrenchSample:
        """In the tool's frame: contacts and the load's weight. Torque is not modelled."""
        world = self.world
        load = world.model.body(world.held).mass[0] if world.held in world.things else 0.0
        force = (self._peak_force + load * world.model.opt.gravity) @ world.tool[:3, :3]
        self._peak_force = np.zeros(3)
        x, y, z = (force + self._noise.normal(0, 0.6, 3)).tolist()
        return WrenchSample(self.now, (x, y, z), (0.0, 0.0, 0.0))


def _straight_path(start: Transform, end: Transform) -> np.ndarray:
    """A pose for each timestep, easing in and out."""
    way = end[:3, 3] - start[:3, 3]
    ends = Rotation.from_matrix([start[:3, :3], end[:3, :3]])
    angle = (ends[0].inv() * ends[1]).magnitude()
    duration = max(np.sqrt(6 * np.linalg.norm(way) / ACCELERATION), angle / TURN_RATE, TIMESTEP)
    time = np.linspace(0, 1, round(duration / TIMESTEP) + 1)[1:]
    progress = np.clip(time**2 * (3 - 2 * time), 0, 1)
    poses = np.tile(np.eye(4), (len(progress), 1, 1))
    poses[:, :3, :3] = Slerp((0, 1), ends)(progress).as_matrix()
    poses[:, :3, 3] = start[:3, 3] + progress[:, None] * way
    return poses
