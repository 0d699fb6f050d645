"""The state of one cell in one coordinate frame. Runs the stages of perception on each frame."""

import numpy as np

from reflect_ros.model.robot import RobotReport
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.detection import Detection, Recognizer
from reflect_ros.perception.geometry import ArmMask, Mask, View, find_surface
from reflect_ros.perception.relations import Layout, Link, Table, drop_height, in_the_way
from reflect_ros.perception.segmentation import (
    ChangeDetector,
    Observation,
    find_observations,
    merge_fragments,
)
from reflect_ros.perception.tracking import (
    Entity,
    GraspTracker,
    Memory,
    Namer,
    Placement,
    Track,
    TrackedFixture,
    is_occluded_by_unknown,
    merge_known_pieces,
    with_expected_boxes,
)

MIN_DETECTION_PERIOD = 0.3
"""Seconds between detection passes, and from a release to the pass that follows it."""
ON_ARM = 0.5
"""A box is dropped as the arm if this share of its cells lies on the arm."""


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
        self._layout = Layout(self.memory)
        self._links: tuple[Link, ...] = ()
        self._detected_at = -np.inf
        self._due_at = -np.inf

    @property
    def entities(self) -> list[Entity]:
        """The named tracks, the fixtures and the table: what the graph lists."""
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
        """Tracks a new frame without the detector. Returns whether a detection pass is needed."""
        self.view, stamp = view, view.frame.stamp
        has_kinematics = robot and robot.joints and robot.tool_pose and self.located
        self.arm = ArmMask.of(robot, self._error) if robot and has_kinematics else None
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
        """Requests a detection pass on the next frame, with the whole image treated as changed."""
        self._changes.reset()
        self._due_at = -np.inf

    def apply_detections(self, detections: list[Detection]) -> None:
        """Segments the latest frame by the detector's boxes, and updates the tracks."""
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
        self.memory.find_released(view, self._error, change_mask)
        for track in self.memory.tracks:
            if track.named and not (track.seen or track.displaced or track.state.carried):
                # The visible rest of a mostly hidden object must not become a new object.
                usable &= change_mask | ~track.fills(view.points)
        arrivals = self._changes.arrival_boxes(view)
        detections = with_expected_boxes(self.memory, view, detections, arrivals)
        surface = self.table.surface if self.table else None
        pieces = find_observations(view, detections, usable, surface)
        observations = merge_known_pieces(self.memory, view, pieces, self._recognizer.described)
        observations = [
            each for each in observations if each.named or self._is_separate_object(each)
        ]
        observations = self.namer.confirm_names(view, observations)
        observations.sort(key=lambda each: (not each.named, -each.mask.sum()))
        observations = [
            each for each in merge_fragments(view, observations) if self._is_separate_object(each)
        ]
        at_gripper = self.memory.integrate(view, observations, arm, change_mask)
        self.gripper.after_detection(view, at_gripper)
        for track in self._missing():
            self.memory.delete(track)
        if change_mask.all():
            self.namer.find_missing_targets(view)
        self._changes.accept(view)
        self._detected_at, self._due_at = view.frame.stamp, np.inf

    def settle(self) -> None:
        """Makes every decision that was waiting for more frames."""
        self.gripper.settle()
        self.memory.settle()

    def update_relations(self) -> None:
        """Computes the relations, and names each unnamed object that is in the way of the task."""
        tracks, stamp = self.memory.tracks, self.view.frame.stamp
        at_rest = [track for track in tracks if track.state.is_at_rest(stamp)]
        links = self._layout.update(at_rest, self.fixtures, self.table, self.view)
        self.memory.confirm_seen(at_rest)
        # A presumed position guides the search for an object, but its relations are not reported.
        presumed = {track for track in at_rest if track.state.presumed}
        links = [link for link in links if presumed.isdisjoint(link[::2])] if presumed else links
        for entity in in_the_way(links):
            self.memory.ensure_name(entity)
        # The contents of a moving object keep their relation to it, and no other.
        moving = [track for track in tracks if track not in at_rest or track in presumed]
        riding = [(t, how, base) for t in moving for how, base in t.supports if base in moving]
        self._links = (*links, *riding)

    def links(self) -> tuple[Link, ...]:
        """Every relation, as of the last `update_relations`."""
        return self._links

    def occluded_by_unknown(self) -> list[Entity]:
        """The named entities hidden by something that is neither the arm nor a known object."""
        entities = [entity for entity in self.entities if entity is not self.table]
        unplaced = [each for each in self.memory.tracks if each.displaced or each.state.carried]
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
            if moved.any():
                self.memory.move_contents(fixture, moved)
        if self.table:
            self.table.seen = not self.view.blind

    def _put_down(self, load: list[Track]) -> None:
        stamp, shape = self.view.frame.stamp, load[0].shape
        others = [each for each in self.entities if each not in load and each is not self.table]
        if self.view.blind:
            placement = Placement.LOST
        elif any(fixture.encloses(shape) for fixture in self.fixtures):
            placement = Placement.RELEASED
        else:
            placement = Placement.PRESUMED
        self.memory.put_down(load, drop_height(shape, others, self.table), stamp, placement)
        self._due_at = stamp + MIN_DETECTION_PERIOD

    def _missing(self) -> list[Track]:
        """The tracks whose place is empty, unless the gripper or a drawer may be moving them."""
        unseen = [fixture for fixture in self.fixtures if fixture.slides and not fixture.seen]
        return [
            track
            for track in self.memory.tracks
            if track.state.is_missing(self.view.frame.stamp)
            and not (self.gripper.on_handle or track.container in unseen)
            and not (self.arm and self.arm.near_gripper(track.sample_points.points))
        ]

    def _on_arm(self, detection: Detection, arm_cells: Mask) -> bool:
        window = self.view.window(detection.box)
        return bool(arm_cells[window].sum() >= ON_ARM * (self.view.depth[window] > 0).sum())

    def _find_table(self, detections: list[Detection], usable: Mask) -> None:
        """Fits the table around the task's objects, on every pass until one of them is tracked."""
        if self.table and self.has_objects:
            return
        boxes = [each.box for each in detections if each.confident and each.named]
        surface = find_surface(self.view, boxes, usable) or find_surface(self.view, [], usable)
        self.table = Table(surface) if surface else self.table

    def _is_separate_object(self, observation: Observation) -> bool:
        """Whether an observation is neither part of a fixture nor a cable on the arm."""
        if any(fixture.includes(observation.shape, observation.named) for fixture in self.fixtures):
            return False
        cable = self.arm is not None and self.arm.borders(observation.shape.extreme_points)
        return observation.named or not cable
