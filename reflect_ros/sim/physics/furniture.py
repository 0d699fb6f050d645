"""The room and its fixed furniture: counter, sink, faucet, stove and drawer.

The counter's top is z = 0 in `base`. The camera faces the robot from negative y.
"""

import mujoco
import numpy as np

from reflect_ros.sim.physics.shapes import CHARCOAL, STEEL, WATER, BodyBuilder, Color

SINK_CENTER, SINK_SIZE = (-0.42, -0.22, -0.025), (0.26, 0.24, 0.05)
FAUCET_CENTER, FAUCET_SIZE = (-0.42, -0.12, 0.15), (0.08, 0.16, 0.14)
BURNERS = {"left burner": (0.32, -0.2), "right burner": (0.54, -0.2)}
BURNER_RADIUS, BURNER_TOP = 0.095, 0.018
DRAWER_CENTER, DRAWER_SIZE = (0.0, -0.265, 0.055), (0.2, 0.17, 0.08)
DRAWER_TRAVEL = 0.18
DRAWER_HANDLE = (0.0, -0.395, 0.04)
KNOBS = {
    "faucet": (-0.215, -0.3, 0.03),
    "left burner": (0.32, -0.345, 0.03),
    "right burner": (0.54, -0.345, 0.03),
}
GLOW: Color = (1.0, 0.3, 0.05)
OAK: Color = (0.6, 0.42, 0.25)


def build_furniture(spec: mujoco.MjSpec, counter: Color, wall: Color, cabinet: Color) -> None:
    room = BodyBuilder(spec, spec.worldbody)
    _counter(room, counter)
    _wall(room, wall)
    _sink(room)
    _stove(room)
    _drawer(spec, cabinet)
    for name, place in KNOBS.items():
        knob = BodyBuilder.new(spec, f"{name} knob", pos=place, mocap=True)
        knob.disc(0.018, -0.03, 0.012, STEEL, material="gloss")
        knob.disc(0.018, -0.03, 0.012, None)
        knob.box((0, 0.007, 0.0125), (0.005, 0.02, 0.002), CHARCOAL)


def _counter(room: BodyBuilder, color: Color) -> None:
    """Four slabs around the sink's hole."""
    (x, y, _), (width, depth, _) = SINK_CENTER, SINK_SIZE
    left, right, front, back = x - width / 2, x + width / 2, y - depth / 2, y + depth / 2
    slabs = (
        (-1.3, left - 0.005, -1.0, 0.45),
        (right + 0.005, 1.3, -1.0, 0.45),
        (left - 0.005, right + 0.005, -1.0, front - 0.005),
        (left - 0.005, right + 0.005, back + 0.005, 0.45),
    )
    for x0, x1, y0, y1 in slabs:
        center, size = ((x0 + x1) / 2, (y0 + y1) / 2, -0.05), (x1 - x0, y1 - y0, 0.1)
        room.block(center, size, color, material="stone")


def _wall(room: BodyBuilder, color: Color) -> None:
    room.box((0, 0.47, 0.4), (2.8, 0.02, 0.8), (0.8, 0.8, 0.78), material="matte")
    for row, column in np.ndindex(3, 13):
        center = (-1.25 + 0.2 * column + 0.1 * (row % 2), 0.455, 0.05 + 0.1 * row)
        room.box(center, (0.193, 0.01, 0.093), color)


def _sink(room: BodyBuilder) -> None:
    x, y, z = SINK_CENTER
    room.tray((x, y, z + 0.001), SINK_SIZE, 0.012, (0.55, 0.58, 0.62))
    room.rod((x, y, -0.05), (x, y, -0.0485), 0.02, CHARCOAL)
    arch = [
        (x, y + 0.12 + 0.04 * np.cos(a), 0.17 + 0.04 * np.sin(a)) for a in np.linspace(0, 2.5, 6)
    ]
    room.tube([(x, y + 0.16, 0), *arch], 0.011, STEEL)
    room.rod((x, y + 0.16, 0), (x, y + 0.16, 0.03), 0.022, STEEL, material="gloss")
    stream = BodyBuilder.new(room.spec, "faucet on")
    fall = np.linspace(0, 1, 6)
    stream.tube(
        [(x, y + 0.085 - 0.095 * t, 0.19 - 0.08 * t - 0.16 * t**2) for t in fall], 0.008, WATER
    )


def _stove(room: BodyBuilder) -> None:
    room.block((0.43, -0.235, 0.005), (0.45, 0.3, 0.01), (0.2, 0.2, 0.22), material="gloss")
    for name, (x, y) in BURNERS.items():
        plate = BodyBuilder.new(room.spec, name, pos=(x, y, 0))
        plate.disc(BURNER_RADIUS + 0.004, 0.01, 0.012, STEEL)
        plate.disc(BURNER_RADIUS, 0.01, BURNER_TOP - 0.002, (0.06, 0.06, 0.06))
        plate.disc(BURNER_RADIUS, 0, BURNER_TOP, None)
        glow = BodyBuilder.new(room.spec, f"{name} on", pos=(x, y, 0.0005))
        for radius in (0.028, 0.049, 0.07, 0.091):
            coil = [(radius, BURNER_TOP - 0.001), (radius - 0.012, BURNER_TOP - 0.0008)]
            plate.revolve(coil, (0.3, 0.3, 0.32))
            glow.revolve(coil, GLOW, material="glow")


def _drawer(spec: mujoco.MjSpec, color: Color) -> None:
    (x, y, z), (width, depth, height) = DRAWER_CENTER, DRAWER_SIZE
    cabinet = BodyBuilder.new(spec, "cabinet", pos=(x, y, 0))
    # The fingers collide only with what could move, so the cabinet gets a joint that is stuck.
    cabinet.body.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=(1, 0, 0), frictionloss=1e3)
    cabinet.block((0, 0.005, 0.11), (width + 0.05, depth + 0.03, 0.012), color)
    for side in (-1, 1):
        cabinet.block(
            (side * (width / 2 + 0.018), 0.005, 0.053), (0.012, depth + 0.03, 0.102), color
        )
    drawer = BodyBuilder(spec, cabinet.body.add_body(name="drawer"))
    drawer.body.add_joint(
        name="drawer",
        type=mujoco.mjtJoint.mjJNT_SLIDE,
        axis=(0, -1, 0),
        range=(0, DRAWER_TRAVEL + 0.02),
        frictionloss=3,
        damping=5,
    )
    drawer.tray((0, 0, z), DRAWER_SIZE, 0.008, OAK)
    front = -depth / 2 - 0.011
    drawer.block((0, front, z - 0.003), (width + 0.02, 0.008, height + 0.012), color)
    grip_y, grip_z = DRAWER_HANDLE[1] - y, DRAWER_HANDLE[2]
    drawer.block(
        (0, (front + grip_y - 0.02) / 2, grip_z), (0.026, front - grip_y + 0.02, 0.018), STEEL
    )
