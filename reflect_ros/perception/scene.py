"""Everything known of one cell in one frame of reference, and how each frame changes it."""

import numpy as np

from reflect_ros.model.robot import RobotReport
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.detection.detections import Detection
from reflect_ros.perception.detection.recognizer import Recognizer
from reflect_ros.perception.geometry.arm_mask import ArmMask
from reflect_ros.perception.geometry.surface import find_surface
from reflect_ros.perception.geometry.view import Mask, View
from reflect_ros.perception.relations.export import in_the_way
from reflect_ros.perception.relations.layout import Layout, Link, Table, drop_height
from reflect_ros.perception.segmentation.change import ChangeDetector
from reflect_ros.perception.segmentation.fragments import merge_fragments
from reflect_ros.perception.segmentation.instances import find_observations
from reflect_ros.perception.segmentation.observation import Observation
from reflect_ros.perception.tracking.fixtures import TrackedFixture
from reflect_ros.perception.tracking.grasp import GraspTracker
from reflect_ros.perception.tracking.memory import Memory
from reflect_ros.perception.tracking.naming import Namer
from reflect_ros.perception.tracking.occlusion import is_occluded_by_unknown
from reflect_ros.perception.tracking.track import Entity, Track, translation

MIN_DETECTION_PERIOD = 0.3
"""Seconds between looks, and from a release to the look that follows it."""
GUESS_AFTER = 1.0
"""Seconds after a release, from which an object still unseen is taken to be where it was let go."""
ON_ARM = 0.5
"""A box with this share of its cells on the arm shows the arm."""


class Scene:
    def __init__(self, settings: Settings, view: View, recognizer: Recognizer) -> None:
        self.located = view.frame.pose is not None
        configured = settings.cell.fixtures if self.located else {}
        self.view = view
        self.arm: ArmMask | None = None
        self.memory = Memory()
        self.fixtures = [TrackedFixture(name, fixture) for name, fixture in configured.items()]
        self.table: Table | None = None
        self._error = settings.perception.calibration_error
        handles = np.vstack([np.zeros((0, 3)), *(fixture.handles for fixture in self.fixtures)])
        self.gripper = GraspTracker(self.memory, handles, self._error)
        self._recognizer = recognizer
        self.namer = Namer(recognizer, self.memory)
        self._changes = ChangeDetector(view)
        self._layout = Layout()
        self._detected_at = -np.inf
        self._due_at = -np.inf

    @property
    def entities(self) -> list[Entity]:
        """What the graph lists."""
        tracks = [track for track in self.memory.tracks if track.name]
        return [*tracks, *self.fixtures, *filter(None, [self.table])]

    @property
    def has_objects(self) -> bool:
        return any(track.named for track in self.memory.tracks)

    def continues_in(self, frame: RgbdFrame) -> bool:
        """False when the camera's pose has only now arrived, or its resolution has changed."""
        relocated = frame.pose is not None and not self.located
        return not relocated and frame.depth.shape == self.view.frame.depth.shape

    def update(self, view: View, robot: RobotReport | None) -> bool:
        """Carries the scene on by geometry alone. Returns whether it needs a look."""
        self.view, stamp = view, view.frame.stamp
        jointed = robot and robot.joints and robot.tool_pose and self.located
        self.arm = ArmMask.of(robot, self._error) if robot and jointed else None
        self._update_fixtures()
        self.memory.check(view)
        released = self.gripper.update(view, robot)
        if released:
            self._put_down(released)
        if self.gripper.needs_detection:
            self._due_at = min(self._due_at, stamp)
        if view.blind:
            return False
        load = self.gripper.held.shape.size.max() / 2 if self.gripper.held else 0.0
        changed = self._changes.changed(view, self.arm, load)
        wanted = changed or stamp >= self._due_at or any(track.name for track in self._missing())
        return wanted and stamp - self._detected_at >= MIN_DETECTION_PERIOD

    def request_detection(self) -> None:
        """Has the next frame looked at, with all of it taken for news."""
        self._changes.reset()
        self._due_at = -np.inf

    def apply_detections(self, detections: list[Detection]) -> None:
        """Takes in what the detector found in the latest frame."""
        view, arm = self.view, self.arm
        arm_cells = arm.covers(view.points) if arm else self._changes.arm_cells(view)
        usable = (view.depth > 0) & ~arm_cells
        change_mask = self._changes.change_mask(view)
        settled = change_mask & usable & ~self._changes.arm_cells(view)
        detections = self.namer.refine_boxes(view, self.namer.keep_refusals(detections), settled)
        detections = [each for each in detections if not self._on_arm(each, arm_cells)]
        self._find_table(detections, usable)
        for fixture in self.fixtures:
            usable &= ~fixture.covers(view.points)
        for track in self.memory.tracks:
            if track.guessed_at is not None and not track.lost:
                track.find_nearby(view, self._error, change_mask)
            elif track.named and not (track.seen or track.left or track.carried):
                usable &= change_mask | ~track.fills(
                    view.points
                )  # What still shows of it is its own.
        detections = self.memory.with_expected(view, detections, self._changes.arrival_boxes(view))
        surface = self.table.surface if self.table else None
        observations = self.memory.gather(
            view, find_observations(view, detections, usable, surface), self._recognizer.described
        )
        observations = [
            each for each in observations if each.named or self._is_separate_object(each)
        ]
        observations = self.namer.confirm_names(view, observations)
        observations.sort(key=lambda each: (not each.named, -each.mask.sum()))
        observations = [
            each for each in merge_fragments(view, observations) if self._is_separate_object(each)
        ]
        at_gripper = self.memory.revise(view, observations, arm, change_mask)
        self.gripper.after_detection(view, at_gripper)
        for track in self._missing():
            self.memory.delete(track)
        if change_mask.all():
            self.namer.find_missing_targets(view)
        self._changes.accept(view)
        self._detected_at, self._due_at = view.frame.stamp, np.inf

    def settle(self) -> None:
        """Decides now whatever was waiting for more frames."""
        self.gripper.settle()
        for track in self.memory.tracks:
            if track.guessed_at is not None:
                track.guessed_at = -np.inf
            if track.vacated_at is not None:
                track.vacated_at = -np.inf

    def links(self) -> list[Link]:
        """Every relation. An unnamed object gets its name here, once it is in the way."""
        stamp = self.view.frame.stamp
        standing = [
            track
            for track in self.memory.tracks
            if not (track.carried or track.lost)
            and (track.guessed_at is None or stamp - track.guessed_at >= GUESS_AFTER)
        ]
        links = self._layout.links(standing, self.fixtures, self.table, self.view)
        for track in standing:
            track.presumed &= not track.seen
        # A guess tells where to look for an object, and what it moves with. It is not reported.
        guessed = {track for track in standing if track.presumed}
        links = [link for link in links if guessed.isdisjoint(link[::2])] if guessed else links
        for entity in in_the_way(links):
            entity.name = entity.name or self.memory.free_name(entity.kind)
        # What rides in or on a moving object keeps that one relation.
        moving = [each for each in self.memory.tracks if each not in standing or each in guessed]
        return links + [
            (track, *rest) for track in moving for rest in track.supports if rest[1] in moving
        ]

    def occluded_by_unknown(self) -> list[Entity]:
        """The named things behind something that is neither the arm nor a known object."""
        entities = [entity for entity in self.entities if entity is not self.table]
        unplaced = [each for each in self.memory.tracks if each.left or each.carried]
        return [
            entity
            for entity in entities
            if entity.named and not (entity.seen or entity.container or entity in unplaced)
            if is_occluded_by_unknown(
                entity.shape, self.view, self.arm, (each.shape for each in entities)
            )
        ]

    def _update_fixtures(self) -> None:
        for fixture in self.fixtures:
            moved = fixture.update(self.view, self.arm)
            for track in self.memory.contents(fixture) if moved.any() else ():
                if not track.carried:
                    track.move(translation(moved))
        if self.table:
            self.table.seen = not self.view.blind

    def _put_down(self, load: list[Track]) -> None:
        stamp = self.view.frame.stamp
        others = [
            entity for entity in self.entities if entity not in load and entity is not self.table
        ]
        drop = translation(np.array([0, 0, -drop_height(load[0].shape, others, self.table)]))
        load[0].supports = []
        is_guess = not any(fixture.encloses(load[0].shape) for fixture in self.fixtures)
        for track in load:
            track.move(drop)
            track.guessed_at, track.vacated_at = stamp, None
            track.presumed, track.seen = is_guess, track.seen and not drop[2, 3]
            track.lost = track.lost or self.view.blind
        self._due_at = stamp + MIN_DETECTION_PERIOD

    def _missing(self) -> list[Track]:
        """An object is not given up while the hand may be moving it, or its drawer."""
        unsure = [fixture for fixture in self.fixtures if fixture.slides and not fixture.seen]
        missing = [
            track
            for track in self.memory.missing(self.view.frame.stamp)
            if not (self.gripper.on_handle or track.container in unsure)
        ]
        return [
            track
            for track in missing
            if not (self.arm and self.arm.near_gripper(track.sample_points.points))
        ]

    def _on_arm(self, detection: Detection, arm_cells: Mask) -> bool:
        window = self.view.window(detection.box)
        return bool(arm_cells[window].sum() >= ON_ARM * (self.view.depth[window] > 0).sum())

    def _find_table(self, detections: list[Detection], usable: Mask) -> None:
        """It is found around the task's objects, and afresh for as long as none is known."""
        if self.table and self.has_objects:
            return
        boxes = [each.box for each in detections if each.confident and each.named]
        surface = find_surface(self.view, boxes, usable) or find_surface(self.view, [], usable)
        self.table = Table(surface) if surface else self.table

    def _is_separate_object(self, observation: Observation) -> bool:
        """Whether a body is neither a piece of the furniture nor a cable of the arm."""
        if any(fixture.includes(observation.shape, observation.named) for fixture in self.fixtures):
            return False
        cable = self.arm is not None and self.arm.borders(observation.shape.extreme_points)
        return observation.named or not cable
