"""The MuJoCo model: a `Setup` goes in, and a `SimWorld` that steps with the tool comes out."""

from reflect_ros.sim.physics import furniture
from reflect_ros.sim.physics.arm_model import ELBOW_UP, WIDEST_GAP, inverse_kinematics
from reflect_ros.sim.physics.furniture import BURNERS, KNOBS
from reflect_ros.sim.physics.kitchen import (
    BEFORE_DRAWER,
    RESTING_PLACES,
    SLOTS,
    TABLE,
    TIMESTEP,
    Setup,
)
from reflect_ros.sim.physics.props import PROPS, VESSELS
from reflect_ros.sim.physics.shapes import GEOM, SOLID
from reflect_ros.sim.physics.world import HOME, KNOB_TURN, SimWorld

__all__ = [
    "BEFORE_DRAWER",
    "BURNERS",
    "ELBOW_UP",
    "GEOM",
    "HOME",
    "KNOBS",
    "KNOB_TURN",
    "PROPS",
    "RESTING_PLACES",
    "SLOTS",
    "SOLID",
    "TABLE",
    "TIMESTEP",
    "VESSELS",
    "WIDEST_GAP",
    "Setup",
    "SimWorld",
    "furniture",
    "inverse_kinematics",
]
