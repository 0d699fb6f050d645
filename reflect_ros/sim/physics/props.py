"""The kitchen's loose objects. Each has its origin at the middle of its underside."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reflect_ros.sim.physics.shapes import CHARCOAL, GEOM, STEEL, WATER, BodyBuilder, Color

LEAF: Color = (0.2, 0.5, 0.15)
BARK: Color = (0.3, 0.2, 0.1)
WHITE: Color = (0.95, 0.95, 0.93)
GLAZES: tuple[Color, ...] = (
    (0.15, 0.25, 0.6), (0.1, 0.5, 0.45), (0.75, 0.3, 0.2), (0.9, 0.88, 0.8), (0.45, 0.25, 0.5),
)  # fmt: skip


def _apple(part: BodyBuilder, color: Color) -> None:
    radii = (1e-4, 0.012, 0.023, 0.031, 0.034, 0.032, 0.025, 0.015, 0.007, 1e-4)
    heights = (0.004, 0, 0.007, 0.02, 0.036, 0.05, 0.06, 0.063, 0.06, 0.055)
    part.revolve(list(zip(radii, heights, strict=True)), color, material="gloss")
    part.rod((0, 0, 0.055), (0.003, 0, 0.073), 0.0018, BARK)
    part.ellipsoid((0.012, 0, 0.068), (0.011, 0.005, 0.002), LEAF)
    part.ellipsoid((0, 0, 0.031), (0.033, 0.033, 0.031), None)


def _orange(part: BodyBuilder, color: Color) -> None:
    for paint in (color, None):
        part.ellipsoid((0, 0, 0.03), (0.032, 0.032, 0.03), paint)
    part.ellipsoid((0, 0, 0.0595), (0.004, 0.004, 0.0015), LEAF)


def _lemon(part: BodyBuilder, color: Color) -> None:
    for paint in (color, None):
        part.ellipsoid((0, 0, 0.024), (0.033, 0.025, 0.024), paint)
    part.ellipsoid((0, 0, 0.024), (0.04, 0.011, 0.011), color)


def _banana(part: BodyBuilder, color: Color) -> None:
    bend = np.linspace(-0.8, 0.8, 7)
    spine = [(0.085 * np.sin(angle), 0.07 - 0.085 * np.cos(angle), 0.016) for angle in bend]
    part.tube(spine[1:-1], 0.016, color)
    part.tube(spine, 0.011, color)
    part.tube((spine[-1], (0.074, 0.028, 0.018)), 0.005, BARK)
    part.tube(spine[::2], 0.016, None)


def _bowl(part: BodyBuilder, color: Color) -> None:
    outside = [(1e-4, 0), (0.042, 0), (0.046, 0.006), (0.065, 0.026), (0.076, 0.048), (0.08, 0.062)]
    inside = [(0.076, 0.062), (0.071, 0.046), (0.06, 0.026), (0.04, 0.009), (1e-4, 0.007)]
    part.revolve(outside + inside, color, material="gloss")
    part.vessel(0.05, 0.08, 0.062)
    part.disc(0.069, 0.043, 0.045, WATER, name="water in bowl", material="gloss")


def _plate(part: BodyBuilder, color: Color) -> None:
    profile = [(1e-4, 0), (0.06, 0), (0.085, 0.016), (0.084, 0.019), (0.06, 0.008), (1e-4, 0.008)]
    part.revolve(profile, WHITE, material="gloss")
    part.revolve([(0.083, 0.0192), (0.075, 0.0156)], color)
    part.vessel(0.064, 0.085, 0.018)


def _cylinder_vessel(part: BodyBuilder, radius: float, height: float, color: Color) -> None:
    inner = radius - 0.004
    outside = [(1e-4, 0), (inner, 0), (radius, 0.004), (radius, height - 0.002), (radius, height)]
    inside = [(inner, height), (inner, height - 0.002), (inner, 0.008), (1e-4, 0.008)]
    part.revolve(outside + inside, color, material="gloss")
    part.vessel(radius, radius, height)
    name = f"water in {part.body.name}"
    part.disc(inner, height - 0.016, height - 0.014, WATER, name=name, material="gloss")


def _mug(part: BodyBuilder, color: Color) -> None:
    _cylinder_vessel(part, 0.035, 0.085, color)
    part.revolve([(0.0305, 0.084), (0.0305, 0.0085), (1e-4, 0.0085)], WHITE)
    loop = np.linspace(0, np.pi, 6)
    path = [(0.034 + 0.022 * np.sin(angle), 0, 0.045 + 0.025 * np.cos(angle)) for angle in loop]
    part.tube(path, 0.005, color)


def _pot(part: BodyBuilder, color: Color) -> None:
    _cylinder_vessel(part, 0.062, 0.095, color)
    for side in (-1, 1):
        loop = ((-0.02, 0.06), (-0.016, 0.08), (0.016, 0.08), (0.02, 0.06))
        part.tube([(x, side * y, 0.08) for x, y in loop], 0.0045, CHARCOAL)


def _can(part: BodyBuilder, color: Color) -> None:
    part.disc(0.029, 0, 0.07, STEEL, material="gloss")
    part.disc(0.0295, 0.005, 0.035, WHITE)
    part.disc(0.0295, 0.035, 0.065, color)
    part.disc(0.024, 0.07, 0.0705, (0.55, 0.56, 0.6))
    part.disc(0.029, 0, 0.07, None)


def _sponge(part: BodyBuilder, color: Color) -> None:
    part.box((0, 0, 0.011), (0.075, 0.05, 0.022), color, material="matte")
    part.box((0, 0, 0.026), (0.075, 0.05, 0.008), (0.1, 0.4, 0.2), material="matte")
    part.box((0, 0, 0.015), (0.075, 0.05, 0.03), None)


def _carton(part: BodyBuilder, color: Color) -> None:
    part.block((0, 0, 0.025), (0.18, 0.062, 0.05), WHITE)
    part.box((-0.04, 0, 0.025), (0.08, 0.063, 0.051), color)
    part.add(color, type=GEOM.mjGEOM_CYLINDER, pos=(0.045, 0, 0.05), size=(0.018, 0.0006, 0))
    part.rod((0.09, 0, 0.025), (0.098, 0, 0.025), 0.012, color)


@dataclass(frozen=True)
class Prop:
    build: Callable[[BodyBuilder, Color], None]
    colors: tuple[Color, ...]
    mass: float
    ring: float
    """The pitch in hertz at which it sounds when it lands."""


PROPS = {
    "apple": Prop(_apple, ((0.75, 0.08, 0.08), (0.62, 0.1, 0.12)), 0.12, 190),
    "orange": Prop(_orange, ((0.98, 0.5, 0.05),), 0.12, 160),
    "lemon": Prop(_lemon, ((0.97, 0.87, 0.12),), 0.08, 220),
    "banana": Prop(_banana, ((0.95, 0.8, 0.2),), 0.1, 140),
    "bowl": Prop(_bowl, GLAZES, 0.25, 1300),
    "plate": Prop(_plate, GLAZES, 0.3, 1700),
    "mug": Prop(_mug, GLAZES, 0.2, 2100),
    "pot": Prop(_pot, ((0.6, 0.62, 0.66), (0.42, 0.44, 0.48), (0.72, 0.45, 0.3)), 0.4, 750),
    "can": Prop(_can, ((0.75, 0.1, 0.1), (0.1, 0.45, 0.2)), 0.2, 950),
    "sponge": Prop(_sponge, ((0.95, 0.85, 0.25), (0.95, 0.55, 0.6)), 0.04, 110),
    "carton": Prop(_carton, ((0.15, 0.4, 0.8), (0.2, 0.55, 0.3)), 1.6, 130),
}
VESSELS = ("bowl", "mug", "pot")
