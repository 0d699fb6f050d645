"""RGB-D frames in, scene graphs out. The detector runs rarely; other frames are only tracked."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reflect_ros.model.robot import Grip, RobotReport
from reflect_ros.model.scene import Predicate, SceneGraph, Target
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.detection import Detection, Recognizer
from reflect_ros.perception.geometry import Array, View, level_camera
from reflect_ros.perception.networks import Detector, object_crop
from reflect_ros.perception.relations import object_of, picture_of, relations_of
from reflect_ros.perception.scene import Scene
from reflect_ros.perception.tracking import Entity, StateClassifier, Track

PICTURE_PERIOD = 1.0
STATE_PERIOD = 0.15
LEVELLING_PERIOD = 1.0
"""Seconds of sensor time between pictures, state classifications and attempts to find "up"."""
LID = 0.5
"""An object on a vessel covers its opening if it has this share of the vessel's area."""
HIDDEN = "Something came between the camera and the {}, and hid it."
NO_POSE = "The camera's pose is unknown, so the cell's fixtures cannot be found (camera.pose)."


class Perceiver:
    """Deterministic: it uses sensor time only, and starts no thread."""

    def __init__(self, settings: Settings, detector: Detector | None = None) -> None:
        self._settings = settings
        self._recognizer = Recognizer(settings, detector)
        self._states = StateClassifier(settings)
        self._surface_name = "table"
        self._scene: Scene | None
        self._detections: list[Detection] | None
        self.forget()

    def warm_up(self) -> None:
        """Loads the models now instead of at the first frame."""
        self._recognizer.warm_up()
        self._states.warm_up()

    def look_for(self, targets: Sequence[Target]) -> None:
        """Sets the task's objects. Taught objects and fixtures are always looked for."""
        if self._recognizer.look_for(targets) or (
            self._scene and self._scene.namer.missing_targets
        ):
            self._detections = None
            self._levelled_at = -np.inf
            if self._scene and (self._scene.located or self._scene.has_objects):
                self._scene.request_detection()
            else:
                self._scene = None  # Start over: "up" is best estimated around the task's objects.
        self._states.look_for(targets)
        self._surface_name = next((each.name for each in targets if each.surface), "table")

    def forget(self) -> None:
        """Drops everything seen so far."""
        self._scene = None
        self._frame: RgbdFrame | None = None
        self._detections = None
        self._facts: frozenset[object] = frozenset()
        self._pictured_at = self._states_at = self._levelled_at = -np.inf

    def observe(self, frame: RgbdFrame, robot: RobotReport | None) -> SceneGraph:
        self._frame, self._robot, self._detections = frame, robot, None
        if self._scene and not self._scene.continues_in(frame):
            self._scene = None
        if self._scene is None and frame.stamp - self._levelled_at >= LEVELLING_PERIOD:
            self._start(frame)
        if self._scene:
            if self._scene.update(self._view(self._scene, frame), robot):
                self._scene.apply_detections(self._detect(frame))
            if frame.stamp - self._states_at >= STATE_PERIOD:
                self._classify_states(self._scene, at_once=False)
        return self._graph(frame, inspected=False)

    def inspect(self) -> SceneGraph:
        """Runs a detection pass on the last frame, and decides every pending change."""
        frame = self._frame
        if frame is None:
            return SceneGraph(0.0, inspected=True)
        if self._scene is None and self._start(frame) and self._scene:
            self._scene.update(self._scene.view, self._robot)
        if scene := self._scene:
            scene.settle()
            if not scene.view.blind:
                scene.apply_detections(self._detect(frame))
                if self._recognizer.described - {track.kind for track in scene.memory.tracks}:
                    scene.apply_detections(self._recognizer.detect_mirrored(frame.color))
                scene.settle()
                self._classify_states(scene, at_once=True)
        return self._graph(frame, inspected=True)

    def clouds(self) -> dict[str, Array]:
        """The accumulated points of each object, in the graph's frame."""
        entities: list[Entity] = self._scene.entities if self._scene else []
        return {
            entity.name: (entity.cloud if isinstance(entity, Track) else entity.shape).points
            for entity in entities
        }

    def _start(self, frame: RgbdFrame) -> bool:
        pose = frame.pose
        if pose is None and not (view := View(frame, np.eye(4))).blind:
            confident = [each for each in self._detect(frame) if each.confident]
            pose = level_camera(view, [each.box for each in confident if each.named])
            self._levelled_at = frame.stamp
        if pose is not None:
            self._scene = Scene(self._settings, View(frame, pose), self._recognizer)
        return pose is not None

    def _view(self, scene: Scene, frame: RgbdFrame) -> View:
        if frame.pose is None and scene.located:
            # The camera may have moved since its last pose, so treat this frame as blind.
            frame = replace(frame, depth=np.zeros_like(frame.depth), pose=scene.view.pose)
        return View(frame, scene.view.pose if frame.pose is None else frame.pose)

    def _detect(self, frame: RgbdFrame) -> list[Detection]:
        if self._detections is None:
            self._detections = self._recognizer.detect(frame.color)
        return self._detections

    def _classify_states(self, scene: Scene, at_once: bool) -> None:
        view = scene.view
        self._states_at = view.frame.stamp
        if any(self._states.has_opening(entity.kind) for entity in scene.entities):
            scene.update_relations()  # They show which vessels are covered.
        for entity in scene.entities:
            if self._is_covered(entity, scene):
                self._states.forget(entity)
                scene.memory.set_states(entity, ())
            elif self._states.has_states(entity.kind) and entity.is_unobstructed(scene.arm):
                crop = object_crop(view.frame.color, view.box_of(entity.crop_points))
                if crop.size:
                    scene.memory.set_states(entity, self._states.classify(entity, crop, at_once))

    def _is_upside_down(self, entity: Entity, scene: Scene) -> bool:
        is_vessel = self._states.has_opening(entity.kind)
        return is_vessel and entity.shape.upside_down and not self._is_covered(entity, scene)

    def _is_covered(self, entity: Entity, scene: Scene) -> bool:
        """Whether a vessel's opening is covered, which hides its contents and its orientation."""
        return self._states.has_opening(entity.kind) and any(
            (predicate, base) == (Predicate.ON_TOP_OF, entity)
            and load.shape.area > LID * entity.shape.area
            for load, predicate, base in scene.links()
        )

    def _graph(self, frame: RgbdFrame, inspected: bool) -> SceneGraph:
        unplaced = frame.pose is None and self._settings.cell.fixtures
        graph = SceneGraph(
            frame.stamp,
            grip=self._robot.grip if self._robot else Grip.UNKNOWN,
            frame="camera" if frame.pose is None else "base",
            inspected=inspected,
            limits=(
                *self._recognizer.limits,
                *self._states.limits,
                *([NO_POSE] if unplaced else []),
            ),
        )
        if self._scene:
            self._scene.update_relations()
            graph = self._filled(graph, self._scene)
        facts = graph.facts()
        if inspected or facts != self._facts or frame.stamp - self._pictured_at >= PICTURE_PERIOD:
            self._facts, self._pictured_at = facts, frame.stamp
            return replace(graph, picture=picture_of(frame.color))
        return graph

    def _filled(self, graph: SceneGraph, scene: Scene) -> SceneGraph:
        if scene.table:
            scene.table.name = self._surface_name
        links, entities = scene.links(), scene.entities
        hidden = scene.occluded_by_unknown() if graph.inspected and not scene.view.blind else []
        return replace(
            graph,
            limits=(*graph.limits, *scene.namer.limits, *(HIDDEN.format(t.name) for t in hidden)),
            objects=tuple(
                object_of(entity, scene.view, self._is_upside_down(entity, scene))
                for entity in entities
            ),
            relations=relations_of(links, entities),
            grip=scene.gripper.grip,
            held=scene.gripper.held.name if scene.gripper.held else "",
            frame="base" if scene.located else "camera",
        )
