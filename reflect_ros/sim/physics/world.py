"""The kitchen's physics and appliances, driven by the pose of the tool."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from reflect_ros.model.geometry import Transform
from reflect_ros.robot.skills import CLOSING_ALONG_X
from reflect_ros.sim.physics import furniture
from reflect_ros.sim.physics.arm_model import FINGER_THICKNESS, FINGERS, WIDEST_GAP
from reflect_ros.sim.physics.kitchen import TIMESTEP, Setup, build_kitchen
from reflect_ros.sim.physics.props import VESSELS
from reflect_ros.sim.physics.shapes import SOLID

HOME = (0.0, -0.33, 0.3)
KNOB_TURN = np.pi / 2
FILL_TIME = 1.0
STREAM_REACH = 0.06
"""A vessel this near the middle of the sink catches the stream."""
SPILL_TILT = 0.5
"""The cosine of the tilt at which a vessel empties."""
SETTLING_STEPS = 60
PAD_POINTS = [(y, z) for y in (0, -0.009, 0.009) for z in (0, 0.01, -0.012)]


class SimWorld:
    """Loose objects fall, stack and block by physics. A grasp is a weld to the tool."""

    def __init__(self, setup: Setup, rng: np.random.Generator) -> None:
        self.model = build_kitchen(setup, rng)
        self.data = mujoco.MjData(self.model)
        self.things = tuple(setup.things)
        self.tool: Transform = np.eye(4)
        self.tool[:3, :3], self.tool[:3, 3] = CLOSING_ALONG_X, HOME
        self.gap = WIDEST_GAP
        self.held = ""
        """The name of the MuJoCo body between the fingers."""
        self.knobs = {name: KNOB_TURN * (name in setup.active) for name in furniture.KNOBS}
        self.water = {name: float(name in setup.active) for name in VESSELS if name in self.things}
        self.data.joint("drawer").qpos = furniture.DRAWER_TRAVEL * ("drawer" in setup.active)
        self._mocap = {self.model.body(i).name: m for i, m in enumerate(self.model.body_mocapid)}
        self._fingers = [self.model.geom(name).id for name in FINGERS]
        self._on_gripper = self.model.body_mocapid < -1
        self.detach()
        self.set_finger_collisions(False)
        for _ in range(SETTLING_STEPS):
            self.step(self.tool)
        self.data.time = 0.0

    def is_on(self, switch: str) -> bool:
        return self.knobs[switch] > KNOB_TURN / 2

    @property
    def drawer_travel(self) -> float:
        return float(self.data.joint("drawer").qpos[0])

    def step(self, tool: Transform) -> None:
        """Advance one timestep with the tool at a new pose."""
        if (switch := self.held.removesuffix(" knob")) in self.knobs:
            turn = tool[:3, :3] @ self.tool[:3, :3].T
            turned = self.knobs[switch] + np.arctan2(turn[1, 0], turn[0, 0])
            self.knobs[switch] = float(np.clip(turned, 0, KNOB_TURN))
        self.tool = tool
        self.place("tool", tool)
        for name, side in FINGERS.items():
            self.place(name, tool, side * (self.gap + FINGER_THICKNESS) / 2)
        mujoco.mj_step(self.model, self.data)
        self._run_water()

    def place(self, name: str, pose: Transform, along_x: float = 0.0) -> None:
        """Put one of the robot's parts at a pose."""
        self.data.mocap_pos[self._mocap[name]] = pose[:3, 3] + along_x * pose[:3, 0]
        mujoco.mju_mat2Quat(self.data.mocap_quat[self._mocap[name]], pose[:3, :3].ravel())

    def set_finger_collisions(self, solid: bool) -> None:
        """Fingers collide only on the way down to a grasp. Then a weld holds the object."""
        self.model.geom_contype[self._fingers] = self.model.geom_conaffinity[self._fingers] = solid

    def contact_force(self) -> NDArray[np.float64]:
        """What presses on the fingers and on what they hold, in newtons in `base`."""
        contact = self.data.contact
        ours = self._on_gripper[self.model.geom_bodyid[contact.geom]].astype(int)
        push = (ours[:, 1] - ours[:, 0]) * (contact.efc_address >= 0)
        if not push.any():
            return np.zeros(3)
        return (push * self.data.efc_force[contact.efc_address]) @ contact.frame[:, :3]

    def between_fingers(self) -> tuple[str, float, float] | None:
        """The body that closing fingers would meet, its width, and its offset along tool x."""
        half, spans = WIDEST_GAP / 2 + FINGER_THICKNESS, {}
        for name in (*self.things, "drawer", *(f"{knob} knob" for knob in self.knobs)):
            left, right = (self._first_touch(name, side, half) for side in (-1, 1))
            if (width := 2 * half - left - right) > 0 and max(left, right) < 2 * half:
                spans[name] = min(width, WIDEST_GAP - 0.004), (left - right) / 2
        if not spans:
            return None
        name = min(spans, key=lambda found: abs(spans[found][1]))
        return name, *spans[name]

    def attach(self, name: str, offset: float) -> None:
        """Welds a body to the tool. A loose one is first centred, as by closing fingers."""
        self.held = name
        body = self.data.body(name)
        self._on_gripper[body.id] = True
        if name.endswith(" knob"):
            return
        place = body.xpos - offset * self.tool[:3, 0] * (name in self.things)
        weld, turn = self.model.equality(name), np.zeros(4)
        mujoco.mju_mat2Quat(turn, (self.tool[:3, :3].T @ body.xmat.reshape(3, 3)).ravel())
        weld.data[:11] = (0, 0, 0, *(place - self.tool[:3, 3]) @ self.tool[:3, :3], *turn, 1)
        self.data.eq_active[weld.id] = True

    def detach(self) -> None:
        self.held = ""
        self.data.eq_active[:] = False
        self._on_gripper[:] = False
        self._on_gripper[self.model.geom_bodyid[self._fingers]] = True

    def update_appearance(self) -> None:
        """Show the appliances' states, before a picture is taken."""
        for name, angle in self.knobs.items():
            turn = (np.cos(angle / 2), 0, 0, np.sin(angle / 2))
            self.data.mocap_quat[self._mocap[f"{name} knob"]] = turn
            shown = self.model.geom_bodyid == self.model.body(f"{name} on").id
            self.model.geom_rgba[shown, 3] = self.is_on(name)
        for name, level in self.water.items():
            self.model.geom(f"water in {name}").rgba[3] = level > 0.5
        mujoco.mj_kinematics(self.model, self.data)

    def _first_touch(self, name: str, side: int, half: float) -> float:
        """How far one finger would close before it met a body."""
        model, data = self.model, self.data
        solids = (model.geom_bodyid == model.body(name).id) & (model.geom_group == SOLID)
        solids &= (
            np.linalg.norm(data.geom_xpos - self.tool[:3, 3], axis=1) < model.geom_rbound + half
        )
        inwards = -side * self.tool[:3, 0]
        starts = [self.tool[:3, :3] @ (side * half, y, z) + self.tool[:3, 3] for y, z in PAD_POINTS]
        hits = (
            mujoco.mju_rayGeom(
                data.geom_xpos[g], data.geom_xmat[g], model.geom_size[g], start, inwards,
                model.geom_type[g],
            )
            for g in np.flatnonzero(solids)
            for start in starts
        )  # fmt: skip
        return min((hit for hit in hits if hit >= 0), default=np.inf)

    def _run_water(self) -> None:
        for name, level in self.water.items():
            body = self.data.body(name)
            if body.xmat[8] < SPILL_TILT:
                self.water[name] = 0.0
            elif self.is_on("faucet") and body.xpos[2] < 0.05:
                caught = np.hypot(*(body.xpos[:2] - furniture.SINK_CENTER[:2])) < STREAM_REACH
                self.water[name] = min(1.0, level + caught * TIMESTEP / FILL_TIME)
