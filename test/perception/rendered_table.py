"""A ray-cast table with props, and a stand-in detector that knows where each prop is drawn."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import open3d
from scipy.spatial.transform import Rotation

from reflect_ros.model.robot import Grip, RobotReport
from reflect_ros.model.scene import UPSIDE_DOWN, Target
from reflect_ros.model.sensors import Intrinsics, RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.geometry.boxes import mirror_boxes
from reflect_ros.perception.networks import object_crop
from reflect_ros.perception.networks.detector import Proposals
from reflect_ros.perception.perceiver import Perceiver

Mesh = open3d.geometry.TriangleMesh
WIDTH, HEIGHT = 320, 240
CAMERA = Intrinsics(300, 300, 159.5, 119.5)
RED, GREEN, BLUE, YELLOW = (200, 30, 30), (30, 170, 60), (30, 60, 200), (220, 200, 30)
WOOD = (150, 130, 110)
PERIOD = 0.1


@dataclass(frozen=True)
class Prop:
    """Stands on `at`. The detector knows it as `kind`, unless that is empty."""

    kind: str
    mesh: Mesh
    color: tuple
    at: tuple


def block(kind, color, at, size=(0.06, 0.06, 0.06)):
    return Prop(kind, Mesh.create_box(*size).translate((-size[0] / 2, -size[1] / 2, 0)), color, at)


def ball(kind, color, at, radius=0.03):
    return Prop(kind, Mesh.create_sphere(radius).translate((0, 0, radius)), color, at)


def dish(kind, color, at, overturned=False):
    angles = np.linspace(0, 2 * np.pi, 33)
    profile = [(0, 0.004), (0.05, 0.004), (0.085, 0.07), (0.09, 0.07)]
    rings = [
        (radius * np.cos(angle), radius * np.sin(angle), 0.07 - z if overturned else z)
        for radius, z in profile
        for angle in angles
    ]
    corners = [33 * ring + step for ring in range(3) for step in range(32)]
    faces = [face for c in corners for face in ((c, c + 1, c + 33), (c + 1, c + 34, c + 33))]
    mesh = Mesh(open3d.utility.Vector3dVector(rings), open3d.utility.Vector3iVector(faces))
    return Prop(kind, mesh, color, at)


def camera_at(x=0.0):
    pose = np.eye(4)
    pose[:3, :3] = Rotation.from_euler("x", -140, degrees=True).as_matrix()
    pose[:3, 3] = x, -0.6, 0.7
    return pose


class RenderedTable:
    def __init__(self, settings=None, located=True, **props):
        self.props = {"table": block("", WOOD, (0, 0, -0.02), (2, 2, 0.02)), **props}
        self.drawn = {}
        """Boxes by kind, where the detector would draw more than the object's own pixels."""
        self.located, self.pose = located, camera_at()
        self.stamp, self.detection_passes, self.graphs = 0.0, 0, []
        self.robot = None
        self._rng = np.random.default_rng(0)
        self.perceiver = Perceiver(settings or Settings(), self)
        kinds = sorted({prop.kind for prop in props.values()} - {""})
        self.perceiver.look_for(
            [Target(k, k, (("upright", UPSIDE_DOWN),) * (k == "dish")) for k in kinds]
        )

    def propose(self, color, phrases):
        self.detection_passes += 1
        boxes = np.reshape([box for _, box in self.boxes], (-1, 4))
        scores = [[0.3 * text.endswith(f" {kind}") for text in phrases] for kind, _ in self.boxes]
        mirrored = not np.array_equal(color, self._color)
        return Proposals(
            mirror_boxes(boxes) if mirrored else boxes, np.reshape(scores, (-1, len(phrases)))
        )

    def move(self, name, *at):
        self.props[name] = replace(self.props[name], at=at)

    def report_gripper(self, at, grip):
        self.robot = RobotReport(self.stamp, tool_pose=(*at, 1, 0, 0, 0), grip=grip)

    def carry(self, start, end, *names, grip=Grip.HOLDING):
        """Moves the tool, and the named props with it."""
        step = np.subtract(end, start) / 6
        for number in range(1, 7):
            for name in names:
                self.move(name, *(self.props[name].at + step))
            self.report_gripper(start + number * step, grip)
            graph = self.run(PERIOD)
        return graph

    def run(self, seconds=1.0, blind=False):
        clean = self.render()
        for _ in range(round(seconds / PERIOD)):
            self.stamp += PERIOD
            noise = self._rng.normal(0, 0.002, clean.depth.shape).astype(np.float32)
            depth = (clean.depth + noise) * (clean.depth > 0) * (not blind)
            frame = replace(clean, stamp=self.stamp, depth=depth)
            self.graphs.append(self.perceiver.observe(frame, self.robot))
        return self.graphs[-1]

    def render(self):
        props = list(self.props.values())
        scene = open3d.t.geometry.RaycastingScene(nthreads=1)
        for prop in props:
            placed = Mesh(prop.mesh).translate(prop.at)
            scene.add_triangles(open3d.t.geometry.TriangleMesh.from_legacy(placed))
        columns, rows = np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))
        rays = np.dstack(
            [(columns - CAMERA.cx) / CAMERA.fx, (rows - CAMERA.cy) / CAMERA.fy, rows * 0 + 1]
        )
        rays = np.dstack([rays * 0 + self.pose[:3, 3], rays @ self.pose[:3, :3].T])
        hits = scene.cast_rays(rays.astype(np.float32), nthreads=1)
        depth, which = np.nan_to_num(hits["t_hit"].numpy(), posinf=0), hits["geometry_ids"].numpy()
        which = np.where(depth > 0, which, 0)
        self._color = np.array([prop.color for prop in props], np.uint8)[which]
        self._color[:20] //= 2  # A stripe of shadow, so that even a bare table has contrast.
        self.boxes = []
        for index, prop in enumerate(props):
            left, top, width, height = cv2.boundingRect((which == index).view(np.uint8))
            if prop.kind and width * height > 30:
                box = np.divide([left, top, left + width, top + height], (WIDTH, HEIGHT) * 2)
                self.boxes.append((prop.kind, self.drawn.get(prop.kind, box)))
        return RgbdFrame(
            self.stamp, self._color, depth, CAMERA, self.pose if self.located else None
        )


def lamp_crop(color, x):
    table = RenderedTable(lamp=block("lamp", color, (x, 0, 0)))
    return object_crop(table.render().color, table.boxes[0][1])


def relations(graph):
    return {str(relation) for relation in graph.relations}


def names(graph):
    return {thing.name for thing in graph.objects} - {"table"}
