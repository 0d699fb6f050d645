"""The `cell` settings of the kitchen: its fixtures, as an installer would measure them."""

import numpy as np

from reflect_ros.model.geometry import to_pose
from reflect_ros.model.settings.cell import CellSettings
from reflect_ros.robot.skills import CLOSING_ALONG_X, CLOSING_ALONG_Y
from reflect_ros.sim.physics import HOME, TABLE
from reflect_ros.sim.physics import furniture as f


def _gripping(place: tuple[float, ...], turned: bool = False) -> list[float]:
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = CLOSING_ALONG_Y if turned else CLOSING_ALONG_X, place
    return [round(number, 4) for number in to_pose(pose)]


def _switch(name: str) -> dict[str, list[float]]:
    return {"off": _gripping(f.KNOBS[name]), "on": _gripping(f.KNOBS[name], turned=True)}


def cell_settings() -> CellSettings:
    x, y, z = f.DRAWER_HANDLE
    handle = {"closed": _gripping((x, y, z)), "open": _gripping((x, y - f.DRAWER_TRAVEL, z))}
    burner = (2 * f.BURNER_RADIUS, 2 * f.BURNER_RADIUS, f.BURNER_TOP)
    fixtures = {
        "sink": {"center": f.SINK_CENTER, "size": f.SINK_SIZE, "hollow": True},
        "faucet": {"center": f.FAUCET_CENTER, "size": f.FAUCET_SIZE, "switch": _switch("faucet")},
        "drawer": {
            "center": f.DRAWER_CENTER,
            "size": f.DRAWER_SIZE,
            "hollow": True,
            "handle": handle,
        },
        **{
            name: {"center": (*place, f.BURNER_TOP / 2), "size": burner, "switch": _switch(name)}
            for name, place in f.BURNERS.items()
        },
    }
    table = {"center": (0, -0.59, -0.01), "size": (1.04, 0.36, 0.02)}
    return CellSettings.model_validate(
        {"fixtures": fixtures, "surfaces": {TABLE: table}, "home": HOME, "clearance": HOME[2]}
    )
