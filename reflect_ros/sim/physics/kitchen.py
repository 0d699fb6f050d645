"""Builds a random kitchen: the seed chooses places, colours, light and the camera's pose."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import mujoco
import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.spatial.transform import Rotation

from reflect_ros.sim.physics import furniture
from reflect_ros.sim.physics.arm_model import build_robot
from reflect_ros.sim.physics.props import PROPS
from reflect_ros.sim.physics.shapes import BodyBuilder, Color

TIMESTEP = 0.005
TABLE = "table"
BEFORE_DRAWER = "before drawer"
SLOTS = (
    (-0.47, -0.49), (-0.25, -0.48), (-0.23, -0.67), (0.0, -0.71),
    (0.23, -0.67), (0.25, -0.49), (0.47, -0.5),
)  # fmt: skip
"""Places on the counter, within the arm's reach and clear of the open drawer."""
RESTING_PLACES = {
    BEFORE_DRAWER: (0.0, -0.456, 0.0),
    "sink": (*furniture.SINK_CENTER[:2], -0.049),
    "drawer": (0.0, furniture.DRAWER_CENTER[1] - furniture.DRAWER_TRAVEL + 0.01, 0.015),
    **{name: (*place, furniture.BURNER_TOP) for name, place in furniture.BURNERS.items()},
}
COUNTERS = ((0.8, 0.76, 0.68), (0.72, 0.72, 0.7), (0.74, 0.62, 0.47), (0.6, 0.62, 0.6))
WALLS = ((0.9, 0.9, 0.88), (0.6, 0.75, 0.72), (0.65, 0.72, 0.82))
CABINETS = ((0.88, 0.87, 0.82), (0.35, 0.45, 0.4), (0.3, 0.38, 0.5))
MATERIALS = {
    "matte": {"specular": 0.0},
    "satin": {"specular": 0.2, "shininess": 0.3},
    "gloss": {"specular": 0.4, "shininess": 0.7},
    "glow": {"emission": 1.0},
}
SUPPORT_HEIGHTS = {"mug": 0.085, "pot": 0.095, "bowl": 0.063}
"""The height at which the carton lies when it is laid across each of these."""


@dataclass(frozen=True)
class Setup:
    """What is in the kitchen at the start."""

    things: Mapping[str, str] = field(default_factory=dict)
    """Each loose object and what it rests on or in. A support comes before its load."""
    active: tuple[str, ...] = ()
    """Switches that are on, the drawer if it is open, and vessels that are filled."""


def build_kitchen(setup: Setup, rng: np.random.Generator) -> mujoco.MjModel:
    spec = mujoco.MjSpec()
    _physics(spec)
    _materials(spec, rng)
    _light_and_camera(spec, rng)
    furniture.build_furniture(spec, *(_tint(hues, rng) for hues in (COUNTERS, WALLS, CABINETS)))
    build_robot(spec)
    _props(spec, setup, rng)
    for name in ("drawer", *setup.things):
        spec.add_equality(
            name=name,
            type=mujoco.mjtEq.mjEQ_WELD,
            objtype=mujoco.mjtObj.mjOBJ_BODY,
            name1="tool",
            name2=name,
            active=False,
            solref=(2 * TIMESTEP, 1),
            solimp=(0.99, 0.999, 0.001, 0.5, 2),
        )
    model = spec.compile()
    for name in setup.things:
        body = model.body(name)
        body.inertia *= PROPS[name].mass / body.mass
        body.mass = PROPS[name].mass
    mujoco.mj_setConst(model, mujoco.MjData(model))
    return model


def _physics(spec: mujoco.MjSpec) -> None:
    spec.option.timestep = TIMESTEP
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.iterations, spec.option.tolerance = 20, 1e-6
    spec.default.geom.solref = (2 * TIMESTEP, 1)
    # Rolling friction, without which fruit never comes to rest.
    spec.default.geom.condim, spec.default.geom.friction = 6, (1.0, 0.01, 0.004)


def _materials(spec: mujoco.MjSpec, rng: np.random.Generator) -> None:
    for name, finish in MATERIALS.items():
        spec.add_material(name=name, **finish)
    grain = gaussian_filter(rng.normal(size=(128, 128)), (1, 5), mode="wrap")
    texture = spec.add_texture(
        name="grain", type=mujoco.mjtTexture.mjTEXTURE_2D, width=128, height=128
    )
    texture.data = (
        np.clip(240 + 4 * grain / grain.std(), 0, 255).astype(np.uint8).repeat(3).tobytes()
    )
    stone = spec.add_material(name="stone", specular=0.05, texuniform=True, texrepeat=(3, 3))
    stone.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = "grain"


def _light_and_camera(spec: mujoco.MjSpec, rng: np.random.Generator) -> None:
    visual = spec.visual
    visual.quality.offsamples, visual.quality.shadowsize = 0, 1024
    visual.quality.numslices, visual.quality.numstacks, visual.quality.numquads = 16, 8, 1
    visual.headlight.ambient = np.full(3, rng.uniform(0.36, 0.46))
    visual.headlight.diffuse, visual.headlight.specular = np.full(3, 0.25), np.full(3, 0.1)
    spec.stat.extent, spec.stat.center = 1.0, (0, -0.25, 0)
    visual.map.znear, visual.map.zfar = 0.1, 5

    visual.map.shadowclip = 1.1

    lamp = np.array([rng.choice((-1, 1)) * rng.uniform(0.7, 1.3), rng.uniform(-1.2, -0.5), 2.0])
    warmth = rng.uniform(-0.04, 0.06)
    spec.worldbody.add_light(
        type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
        pos=lamp * 1.5,
        dir=np.array([0, -0.25, 0]) - lamp,
        diffuse=rng.uniform(0.42, 0.58) * np.array([1 + warmth, 1, 1 - warmth]),
    )
    eye = np.array([0, -1.12, 0.98]) + rng.uniform(-1, 1, 3) * (0.1, 0.04, 0.05)
    backward = eye - np.array([0.01, -0.37, 0.03]) - rng.uniform(-0.015, 0.015, 3)
    right = np.cross((0, 0, 1), backward)
    spec.worldbody.add_camera(pos=eye, xyaxes=(*right, *np.cross(backward, right)), fovy=48)


def _props(spec: mujoco.MjSpec, setup: Setup, rng: np.random.Generator) -> None:
    slots = list(rng.permutation(SLOTS))
    places = {name: np.array(place) for name, place in RESTING_PLACES.items()}
    for name, support in setup.things.items():
        yaw = rng.uniform(-0.2, 0.2) + np.pi * rng.integers(2)
        if support == TABLE:
            places[name] = np.append(slots.pop() + rng.uniform(-0.018, 0.018, 2), 0)
        elif support == BEFORE_DRAWER:
            places[name], yaw = places[support], yaw / 20
        else:
            lift = SUPPORT_HEIGHTS.get(support, 0.008) if name == "carton" else 0.008
            places[name] = places[support] + (0, 0, lift * (support in PROPS))
        if name == "mug":  # The handle points where the fingers will not meet it.
            yaw += np.pi / 2 + rng.choice((-0.6, 0.6))
        turn = Rotation.from_euler("z", yaw).as_quat()
        part = BodyBuilder.new(spec, name, pos=places[name] + (0, 0, 0.001), quat=np.roll(turn, 1))
        part.body.add_freejoint(name=name)
        PROPS[name].build(part, _tint(PROPS[name].colors, rng))


def _tint(colors: tuple[Color, ...], rng: np.random.Generator) -> Color:
    red, green, blue = np.clip(rng.choice(colors) + rng.normal(0, 0.012, 3), 0, 1).tolist()
    return red, green, blue
