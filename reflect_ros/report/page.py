"""An episode's report."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reflect_ros.messages.display.style import Palette
from reflect_ros.model.diagnosis import Diagnosis, Failure
from reflect_ros.model.scene import SceneGraph
from reflect_ros.model.summary import Keyframe, Summary
from reflect_ros.report.annotated_pictures import Shot, close_up, whole_shot
from reflect_ros.report.highlights import LEAD, before_and_after, nearest
from reflect_ros.report.html import write_page
from reflect_ros.report.pictures import Picture, fitting_pictures
from reflect_ros.report.scene_diagram import Piles, facts_about, graph
from reflect_ros.report.timeline import TimelineChart
from reflect_ros.summary.captions_syntax import EVENT_WORDING

MOST_FACTS = 3


@dataclass(frozen=True)
class ShownKeyframe:
    frame: Keyframe
    shot: Shot | None
    graph: Piles | None
    culprits: Sequence[str]
    """Empty until the failure has happened."""


@dataclass(frozen=True)
class Highlight:
    index: int
    title: str
    shot: Shot | None
    facts: Sequence[str]


def write_report(folder: Path, summary: Summary, diagnosis: Diagnosis) -> Path:
    """Writes report.html, which needs no other file and no network."""
    frames, failure = summary.keyframes, diagnosis.failure
    chosen = before_and_after(summary, failure)
    cited = [nearest(frames, item.time) for item in diagnosis.evidence]
    pictures = fitting_pictures(frames, [*chosen, *cited])
    return write_page(
        folder / "report.html",
        summary=summary,
        diagnosis=diagnosis,
        failure=failure,
        highlights=list(_highlights(summary, chosen, pictures, failure)),
        moments=list(_moments(frames, pictures, failure)),
        timeline=TimelineChart(summary),
        limits=list(dict.fromkeys((*diagnosis.limits, *summary.limits))),
        nearest=partial(nearest, frames),
        palette=Palette(),
        event_wording=EVENT_WORDING,
    )


def _highlights(
    summary: Summary,
    chosen: Sequence[int],
    pictures: Mapping[int, Picture],
    failure: Failure | None,
) -> Iterator[Highlight]:
    frames = summary.keyframes
    scenes = {index: scene for index in chosen if (scene := frames[index].scene)}
    present = {thing.name for scene in scenes.values() for thing in scene.objects}
    in_goal = {
        name for name in present if re.search(rf"\b{re.escape(name)}\b", summary.task.success, re.I)
    }
    names = present.intersection(failure.culprits if failure else ()) or in_goal
    for index, scene in scenes.items():
        picture = pictures.get(index)
        view = close_up(picture, scene, names, list(scenes.values())) if picture else None
        early, late = ("Before", "After") if failure else ("At the start", "Last seen")
        is_late = index == chosen[-1] and (failure is None or _is_after(frames[index], failure))
        yield Highlight(
            index, late if is_late else early, view, facts_about(scene, names)[:MOST_FACTS]
        )


def _moments(
    frames: Sequence[Keyframe], pictures: Mapping[int, Picture], failure: Failure | None
) -> Iterator[ShownKeyframe]:
    previous: SceneGraph | None = None
    for index, frame in enumerate(frames):
        scene, picture = frame.scene, pictures.get(index)
        yield ShownKeyframe(
            frame,
            whole_shot(picture, scene) if picture and scene else None,
            graph(scene, previous) if scene else None,
            failure.culprits if failure and _is_after(frame, failure) else (),
        )
        previous = scene or previous


def _is_after(frame: Keyframe, failure: Failure) -> bool:
    return frame.time > failure.time - LEAD
