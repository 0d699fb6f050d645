"""The situation in 3D. Each kind of thing has a namespace, which RViz can switch off."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from reflect_ros.messages.display import style
from reflect_ros.messages.display.shapes import Canvas, Position
from reflect_ros.messages.display.situation import Line, Situation, wrapped
from reflect_ros.messages.display.stage import SCREEN_UP, DrawnBox, Stage
from reflect_ros.model.approval import SUPPORTS
from reflect_ros.model.diagnosis import SkillCall
from reflect_ros.model.scene import Relation, SceneGraph

ACROSS = np.array([1.0, 0.0, 0.0])
BACK_TOP = np.array([0.0, 0.5, 0.5])
# Metres: the heights of letters, and the widths of lines.
LARGE_TEXT, TEXT, SMALL_TEXT = 0.045, 0.028, 0.019
BOLD, LINE, HAIR = 0.006, 0.003, 0.0012
DIMMED = 0.4
# In heights of a letter.
LEADING, LETTER_WIDTH = 1.25, 0.5
STATUS_COLUMNS, STATUS_OFFSET = 64, np.array([0.0, 0.3, 0.3])
ARROW_LENGTH, ARROW_HEAD = 0.13, 0.035
# Degrees from upright, of the arrows that point at one object in turn.
FAN = (-65, -25, 65, 25)
UNPLACED = Line("The camera's pose is unknown: this is not where the robot is.", style.MUTED)

Boxes = Mapping[str, DrawnBox]


def markers(situation: Situation, stage: Stage, frame: str) -> Any:
    canvas = Canvas(frame)
    if scene := situation.scene:
        boxes = stage.boxes(scene)
        _objects(canvas, situation, scene, boxes)
        _relations(canvas, scene.relations, boxes)
        _correction(canvas, situation.proposal, boxes)
    lines = situation.lines() if stage.is_placed else [*situation.lines(), UNPLACED]
    _status(canvas, lines, stage.middle + STATUS_OFFSET)
    return canvas.finish()


def _objects(canvas: Canvas, situation: Situation, scene: SceneGraph, boxes: Boxes) -> None:
    raised = {scene.held} | {
        relation.subject
        for relation in scene.relations
        if relation.predicate in SUPPORTS
        and relation.object in boxes
        and not boxes[relation.object].is_surface
    }
    written: list[tuple[Position, float]] = []
    for thing in scene.objects:
        if (box := boxes.get(thing.name)) is None:
            continue
        color = situation.color(thing.name)
        is_held, is_culprit = thing.name == scene.held, thing.name in situation.culprits
        alpha = 1.0 if thing.seen or is_held or is_culprit else DIMMED
        width = HAIR if box.is_surface else LINE
        canvas.outline("objects", box.center, box.size, width, color, alpha)
        if is_held or is_culprit:
            canvas.solid("culprit" if is_culprit else "held", box.center, box.size, color, 0.35)
        # In front, a label is clear of the arrows, but would hide what a raised object stands on.
        side = 1 if thing.name in raised else -1
        anchor, away = box.center + side * box.size * BACK_TOP, side * SCREEN_UP
        text = style.label(thing, scene)
        at = _free_spot(anchor + 0.8 * TEXT * away, away, len(text) * LETTER_WIDTH * TEXT, written)
        canvas.text("labels", at, text, TEXT, color, max(alpha, 0.6))
        canvas.segments("labels", (anchor, at - 0.5 * TEXT * away), HAIR, color, alpha)


def _free_spot(
    at: Position, away: Position, width: float, written: list[tuple[Position, float]]
) -> Position:
    """Moves a label away until it is clear of those that are written, and adds it to them."""
    for other, other_width in sorted(written, key=lambda entry: entry[0] @ away):
        beyond = (other - at) @ away
        if abs(other[0] - at[0]) < (width + other_width) / 2 and abs(beyond) < TEXT:
            at = at + (beyond + TEXT) * away
    written.append((at, width))
    return at


def _relations(canvas: Canvas, relations: Sequence[Relation], boxes: Boxes) -> None:
    edges: dict[frozenset[str], list[Relation]] = {}
    for relation in relations:
        if relation.subject in boxes and relation.object in boxes:
            edges.setdefault(frozenset((relation.subject, relation.object)), []).append(relation)
    for same_pair in edges.values():
        first = min(same_pair, key=lambda relation: relation.predicate not in style.TELLING)
        subject, other = boxes[first.subject], boxes[first.object]
        start, end = subject.center, other.center
        middle = at = (start + end) / 2
        ns, color = "layout", style.MUTED
        if first.predicate in SUPPORTS:
            # These two touch, so the edge bows out sideways to where its label can be read.
            end = np.append(start[:2], end[2])
            middle = (start + end) / 2 + (subject.size[0] / 2 + 0.03) * ACROSS
            at = middle + (len(first.predicate) + 2) * LETTER_WIDTH * SMALL_TEXT / 2 * ACROSS
        if first.predicate in style.TELLING:
            ns, color = "relations", style.PLAIN
        alpha = 1.0 if first.seen else DIMMED
        canvas.segments(ns, (start, middle, middle, end), HAIR, color, alpha)
        canvas.text(ns, at, first.predicate.value, SMALL_TEXT, color, alpha)


def _correction(canvas: Canvas, steps: Sequence[SkillCall], boxes: Boxes) -> None:
    arrivals: Counter[str] = Counter()
    places = dict(boxes)
    for number, step in enumerate(steps, 1):
        if not (known := [name for name in step.args if name in places]):
            continue
        start, end = places[known[0]].top, places[known[-1]].top
        if np.linalg.norm(end - start) > ARROW_LENGTH:
            path = _arc(start, end)
            at = path[len(path) // 2] + 0.7 * LARGE_TEXT * SCREEN_UP
        else:
            near = str(np.round(end[:2] / ARROW_LENGTH))
            angle = np.radians(FAN[arrivals[near] % len(FAN)])
            arrivals[near] += 1
            away = np.sin(angle) * ACROSS + np.cos(angle) * SCREEN_UP
            path = [end + away * length for length in (ARROW_LENGTH, 0.02 + ARROW_HEAD, 0.02)]
            at = path[0] + away * LARGE_TEXT * 0.7
        if step.args[-1] not in places:  # The place has not been seen, so the arrow leads away.
            path = [path[-1], path[0] + path[-1] - path[-2], path[0]]
        canvas.arrow("correction", path, BOLD, style.PROPOSAL)
        canvas.text("correction", at, str(number), LARGE_TEXT, style.PROPOSAL)
        places[known[0]] = places[known[-1]]


def _arc(start: Position, end: Position) -> list[Position]:
    height, reach = 0.15, float(np.linalg.norm(end - start))
    last = 1 - ARROW_HEAD / np.hypot(reach, 4 * height)
    shares = (*np.linspace(0, last, 16), 1.0)
    return [start + (end - start) * t + 4 * height * t * (1 - t) * SCREEN_UP for t in shares]


def _status(canvas: Canvas, lines: Sequence[Line], bottom: Position) -> None:
    for index, (row, color) in enumerate(reversed(wrapped(lines, STATUS_COLUMNS))):
        canvas.text("status", bottom + index * LEADING * TEXT * SCREEN_UP, row, TEXT, color)
