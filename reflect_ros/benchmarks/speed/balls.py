"""A table with any number of balls on it, drawn by ray casting, with boxes for a detector."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.perception.geometry import Array, Colors
from reflect_ros.perception.networks import Proposals

RATE = 30
RADIUS, NOISE = 0.035, 0.002
PLACES = list(product(np.linspace(-0.44, 0.44, 9), np.linspace(-0.22, 0.33, 6)))
POSE = np.eye(4)
POSE[:3, :3], POSE[:3, 3] = Rotation.from_euler("x", -150, True).as_matrix(), (0, -0.55, 1.0)


class Balls:
    def __init__(self, count: int, size: tuple[int, int], seed: int) -> None:
        self.names = [f"ball{number}" for number in range(count)]
        self.boxes = np.zeros((count, 4))
        self._rng = np.random.default_rng(seed)
        self._places = self._rng.normal(self._rng.permutation(PLACES), 0.005)
        self._colors = self._rng.integers(0, 256, (count, 3))
        width, height = size
        self._lens = Intrinsics(1.1 * height, 1.1 * height, width / 2, height / 2)
        slopes = (np.indices(size).T - np.divide(size, 2)) / self._lens.fx
        self._rays = np.dstack([slopes, np.ones(size[::-1])]) @ POSE[:3, :3].T

    def frames(self, duration: int) -> Iterator[RgbdFrame]:
        """Each second, another ball is in a new place."""
        for second in range(duration):
            self._places[[second, -1]] = self._places[[-1, second]]
            color, depth = self._draw()
            for tick in range(RATE):
                noisy = depth + NOISE * self._rng.standard_normal(depth.shape, np.float32)
                yield RgbdFrame(second + tick / RATE, color, noisy, self._lens, POSE)

    def propose(self, color: Colors, phrases: Sequence[str]) -> Proposals:
        """Stands in for the detector, which is timed on its own."""
        scores = [[phrase.split()[-1] == name for phrase in phrases] for name in self.names]
        return Proposals(self.boxes.copy(), np.array(scores, float))

    def _draw(self) -> tuple[Colors, Array]:
        eye, rays = POSE[:3, 3], self._rays
        depth = (-eye[2] / rays[..., 2]).astype(np.float32)
        color = np.full(rays.shape, 170, np.uint8)
        lengths = (rays**2).sum(axis=-1)
        for number, paint in enumerate(self._colors):
            offset = np.append(self._places[number], RADIUS) - eye
            along = rays @ offset
            chord = along**2 - lengths * (offset @ offset - RADIUS**2)
            hit = rows, columns = np.nonzero(chord > 0)
            depth[hit], color[hit] = (along[hit] - np.sqrt(chord[hit])) / lengths[hit], paint
            corners = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
            self.boxes[number] = np.divide(corners, depth.shape[::-1] * 2)
        return color, depth
