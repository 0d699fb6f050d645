"""Everything known of one cell in one frame of reference, and how each frame changes it."""

import numpy as np

from reflect_ros.model.robot import RobotReport
from reflect_ros.model.sensors import RgbdFrame
from reflect_ros.model.settings import Settings
from reflect_ros.perception.detection.detections import Detection
from reflect_ros.perception.detection.recognizer import Recognizer
from reflect_ros.perception.geometry.arm_mask import ArmBody
from reflect_ros.perception.geometry.surface import find_surface
from reflect_ros.perception.geometry.view import Mask, View
from reflect_ros.perception.relations.export import in_the_way
from reflect_ros.perception.relations.layout import Layout, Link, Table, fall
from reflect_ros.perception.segmentation.change import ChangeGate
from reflect_ros.perception.segmentation.fragments import joined
from reflect_ros.perception.segmentation.instances import find_sightings
from reflect_ros.perception.segmentation.observation import Sighting
from reflect_ros.perception.tracking.fixtures import Furniture
from reflect_ros.perception.tracking.grasp import Hand
from reflect_ros.perception.tracking.memory import Memory
from reflect_ros.perception.tracking.naming import Namer
from reflect_ros.perception.tracking.occlusion import is_screened
from reflect_ros.perception.tracking.track import Thing, Track, shift

SHORTEST_PAUSE = 0.3
"""Seconds between looks, and from a release to the look that follows it."""
GUESS_AFTER = 1.0
"""Seconds after a release, from which an object still unseen is taken to be where it was let go."""
ON_ARM = 0.5
"""A box with this share of its cells on the arm shows the arm."""


class Scene:
    def __init__(self, settings: Settings, view: View, recognizer: Recognizer) -> None:
        self.located = view.frame.pose is not None
        fixtures = settings.cell.fixtures if self.located else {}
        self.view = view
        self.arm: ArmBody | None = None
        self.memory = Memory()
        self.furniture = [Furniture(name, fixture) for name, fixture in fixtures.items()]
        self.table: Table | None = None
        self._error = settings.perception.calibration_error
        handles = np.vstack([np.zeros((0, 3)), *(piece.grips for piece in self.furniture)])
        self.hand = Hand(self.memory, handles, self._error)
        self._recognizer = recognizer
        self.namer = Namer(recognizer, self.memory)
        self._gate = ChangeGate(view)
        self._layout = Layout()
        self._looked_at = -np.inf
        self._due_at = -np.inf

    @property
    def things(self) -> list[Thing]:
        """What the graph lists."""
        tracks = [track for track in self.memory.tracks if track.name]
        return [*tracks, *self.furniture, *filter(None, [self.table])]

    @property
    def has_objects(self) -> bool:
        return any(track.named for track in self.memory.tracks)

    def continues_in(self, frame: RgbdFrame) -> bool:
        """False when the camera's pose has only now arrived, or its resolution has changed."""
        relocated = frame.pose is not None and not self.located
        return not relocated and frame.depth.shape == self.view.frame.depth.shape

    def follow(self, view: View, robot: RobotReport | None) -> bool:
        """Carries the scene on by geometry alone. Returns whether it needs a look."""
        self.view, stamp = view, view.frame.stamp
        jointed = robot and robot.joints and robot.tool_pose and self.located
        self.arm = ArmBody.of(robot, self._error) if robot and jointed else None
        self._follow_furniture()
        self.memory.check(view)
        released = self.hand.follow(view, robot)
        if released:
            self._put_down(released)
        if self.hand.needs_look:
            self._due_at = min(self._due_at, stamp)
        if view.blind:
            return False
        load = self.hand.held.shape.size.max() / 2 if self.hand.held else 0.0
        changed = self._gate.changed(view, self.arm, load)
        wanted = changed or stamp >= self._due_at or any(track.name for track in self._missing())
        return wanted and stamp - self._looked_at >= SHORTEST_PAUSE

    def look_afresh(self) -> None:
        """Has the next frame looked at, with all of it taken for news."""
        self._gate.doubt()
        self._due_at = -np.inf

    def look(self, detections: list[Detection]) -> None:
        """Takes in what the detector found in the latest frame."""
        view, arm = self.view, self.arm
        arm_cells = arm.covers(view.points) if arm else self._gate.arm_cells(view)
        usable = (view.depth > 0) & ~arm_cells
        news = self._gate.news(view)
        settled = news & usable & ~self._gate.arm_cells(view)
        detections = self.namer.sharpened(view, self.namer.upheld(detections), settled)
        detections = [each for each in detections if not self._on_arm(each, arm_cells)]
        self._find_table(detections, usable)
        for piece in self.furniture:
            usable &= ~piece.covers(view.points)
        for track in self.memory.tracks:
            if track.guessed_at is not None and not track.lost:
                track.find_nearby(view, self._error, news)
            elif track.named and not (track.seen or track.left or track.carried):
                usable &= news | ~track.fills(view.points)  # What still shows of it is its own.
        detections = self.memory.with_expected(view, detections, self._gate.arrivals(view))
        surface = self.table.surface if self.table else None
        sightings = self.memory.gather(
            view, find_sightings(view, detections, usable, surface), self._recognizer.described
        )
        sightings = [each for each in sightings if each.named or self._loose(each)]
        sightings = self.namer.confirmed(view, sightings)
        sightings.sort(key=lambda each: (not each.named, -each.mask.sum()))
        sightings = [each for each in joined(view, sightings) if self._loose(each)]
        in_hand = self.memory.revise(view, sightings, arm, news)
        self.hand.take_in(view, in_hand)
        for track in self._missing():
            self.memory.delete(track)
        if news.all():
            self.namer.find_awaited(view)
        self._gate.accept(view)
        self._looked_at, self._due_at = view.frame.stamp, np.inf

    def settle(self) -> None:
        """Decides now whatever was waiting for more frames."""
        self.hand.settle()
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
        links = self._layout.links(standing, self.furniture, self.table, self.view)
        for track in standing:
            track.presumed &= not track.seen
        # A guess tells where to look for an object, and what it moves with. It is not reported.
        guessed = {track for track in standing if track.presumed}
        links = [link for link in links if guessed.isdisjoint(link[::2])] if guessed else links
        for thing in in_the_way(links):
            thing.name = thing.name or self.memory.free_name(thing.kind)
        # What rides in or on a moving object keeps that one relation.
        moving = [each for each in self.memory.tracks if each not in standing or each in guessed]
        return links + [
            (track, *rest) for track in moving for rest in track.rests if rest[1] in moving
        ]

    def hidden_by_stranger(self) -> list[Thing]:
        """The named things behind something that is neither the arm nor a known object."""
        things = [thing for thing in self.things if thing is not self.table]
        unplaced = [each for each in self.memory.tracks if each.left or each.carried]
        return [
            thing
            for thing in things
            if thing.named and not (thing.seen or thing.container or thing in unplaced)
            if is_screened(thing.shape, self.view, self.arm, (each.shape for each in things))
        ]

    def _follow_furniture(self) -> None:
        for piece in self.furniture:
            moved = piece.follow(self.view, self.arm)
            for track in self.memory.contents(piece) if moved.any() else ():
                if not track.carried:
                    track.move(shift(moved))
        if self.table:
            self.table.seen = not self.view.blind

    def _put_down(self, load: list[Track]) -> None:
        stamp = self.view.frame.stamp
        others = [thing for thing in self.things if thing not in load and thing is not self.table]
        drop = shift(np.array([0, 0, -fall(load[0].shape, others, self.table)]))
        load[0].rests = []
        is_guess = not any(piece.encloses(load[0].shape) for piece in self.furniture)
        for track in load:
            track.move(drop)
            track.guessed_at, track.vacated_at = stamp, None
            track.presumed, track.seen = is_guess, track.seen and not drop[2, 3]
            track.lost = track.lost or self.view.blind
        self._due_at = stamp + SHORTEST_PAUSE

    def _missing(self) -> list[Track]:
        """An object is not given up while the hand may be moving it, or its drawer."""
        unsure = [piece for piece in self.furniture if piece.slides and not piece.seen]
        missing = [
            track
            for track in self.memory.missing(self.view.frame.stamp)
            if not (self.hand.on_handle or track.container in unsure)
        ]
        return [
            track for track in missing if not (self.arm and self.arm.touches(track.probes.points))
        ]

    def _on_arm(self, detection: Detection, arm_cells: Mask) -> bool:
        window = self.view.window(detection.box)
        return bool(arm_cells[window].sum() >= ON_ARM * (self.view.depth[window] > 0).sum())

    def _find_table(self, detections: list[Detection], usable: Mask) -> None:
        """It is found around the task's objects, and afresh for as long as none is known."""
        if self.table and self.has_objects:
            return
        boxes = [each.box for each in detections if each.sure and each.named]
        surface = find_surface(self.view, boxes, usable) or find_surface(self.view, [], usable)
        self.table = Table(surface) if surface else self.table

    def _loose(self, sighting: Sighting) -> bool:
        """Whether a body is neither a piece of the furniture nor a cable of the arm."""
        if any(piece.claims(sighting.shape, sighting.named) for piece in self.furniture):
            return False
        cable = self.arm is not None and self.arm.brushes(sighting.shape.sample)
        return sighting.named or not cable
