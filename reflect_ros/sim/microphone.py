"""What a microphone would hear: contacts and appliances, over the room and the arm's motors."""

import numpy as np
from numpy.typing import NDArray
from scipy.signal import butter, sosfilt

from reflect_ros.model.sensors import AudioChunk
from reflect_ros.sim.physics import PROPS, SimWorld

RATE = 16_000
LOOP = 3 * RATE
SOFTEST_LANDING = 0.25
"""The sudden change of speed, in metres a second, at which an object makes a sound."""

Samples = NDArray[np.float64]


class Microphone:
    def __init__(self, world: SimWorld, rng: np.random.Generator) -> None:
        self._world, self._rng = world, rng
        self._pitch = rng.uniform(0.92, 1.08)
        time = np.arange(LOOP) / RATE
        hum = 0.4 * np.sin(2 * np.pi * 100 * time)
        self._room = 10 ** (rng.uniform(-54, -46) / 20) * (self._noise(40, 3000, LOOP) + hum)
        self._motors = 0.002 * (self._noise(200, 900, LOOP) + np.sin(2 * np.pi * 620 * time))
        gurgle = 1 + 0.25 * self._noise(8, 30, LOOP)
        self._water = rng.uniform(0.02, 0.04) * self._noise(1200, 6000, LOOP) * gurgle
        rollers = 1 + 0.5 * np.sin(2 * np.pi * 33 * time)
        self._drawer_noise = 0.25 * self._noise(150, 1100, LOOP) * rollers
        self._ringing = np.zeros(RATE)
        self._recorded: list[Samples] = []
        self._position = 0
        self._velocities = {name: np.zeros(3) for name in world.things}
        self._switches = {name: world.is_on(name) for name in world.knobs}

    def listen(self, duration: float, tool_speed: float) -> None:
        """Synthesises the next `duration` seconds."""
        world, count = self._world, round(duration * RATE)
        self._hear_landings()
        self._hear_switches()
        loop = (self._position + np.arange(count)) % LOOP
        sliding = min(abs(float(world.data.joint("drawer").qvel[0])), 0.2)
        self._recorded.append(
            self._room[loop]
            + self._motors[loop] * tool_speed
            + self._water[loop] * world.is_on("faucet")
            + self._drawer_noise[loop] * sliding
            + self._ringing[:count]
        )
        self._ringing = np.concatenate([self._ringing[count:], np.zeros(count)])
        self._position += count

    def take(self, now: float) -> AudioChunk:
        """All that was recorded since the last call."""
        samples = np.clip(np.concatenate(self._recorded), -1, 1).astype(np.float32)
        self._recorded.clear()
        return AudioChunk(now - len(samples) / RATE, samples[:, None], RATE)

    def knock(self, pitch: float, loudness: float) -> None:
        """A burst of noise, and a few modes that die away."""
        time = np.arange(RATE // 3) / RATE
        modes = (np.sin(2 * np.pi * pitch * self._pitch * ratio * time) for ratio in (1, 1.7, 2.9))
        burst = self._noise(100, 5000, len(time)) * np.exp(-time / 0.012)
        self._ringing[: len(time)] += loudness * (sum(modes) / 3 * np.exp(-time / 0.05) + burst / 2)

    def _hear_landings(self) -> None:
        for name, before in self._velocities.items():
            velocity = self._world.data.joint(name).qvel[:3].copy()
            jolt = float(np.linalg.norm(before) - np.linalg.norm(velocity))
            if jolt > SOFTEST_LANDING:
                self.knock(PROPS[name].ring, 0.15 * jolt**2)
            self._velocities[name] = velocity

    def _hear_switches(self) -> None:
        for name, was_on in self._switches.items():
            self._switches[name] = self._world.is_on(name)
            if name != "faucet" and self._switches[name] != was_on:
                time = np.arange(RATE // 3) / RATE
                self._ringing[: len(time)] += 0.05 * np.sin(2 * np.pi * 2400 * self._pitch * time)

    def _noise(self, low: float, high: float, count: int) -> Samples:
        band = butter(2, (low * self._pitch, high * self._pitch), "bandpass", fs=RATE, output="sos")
        noise: Samples = sosfilt(band, self._rng.standard_normal(count))
        return noise / noise.std()
