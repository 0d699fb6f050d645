"""Summaries with objects hidden or sensors at fault."""

from dataclasses import replace

import pytest
from reasoning.attempts import REASONER, SERVE
from reasoning.toy_cell import ToyCell

from reflect_ros.model.diagnosis import Verdict
from reflect_ros.model.robot import Grip
from reflect_ros.model.sense_fault import Sense, SenseFault

CAUSE, FIX = "The picture has frozen.", "Restart the driver."


def run(task=SERVE, mishaps=None, instead=None, places=None):
    cell = ToyCell(dict.fromkeys(("apple", "pear", "bowl"), "on table") | (places or {}))
    for number, step in enumerate(task.plan, 1):
        cell.run(step, (mishaps or {}).get(number, ""), (instead or {}).get(number, ""))
    return cell.summary(task)


def edited(summary, edit, since=0.0):
    """With `edit` applied to each scene from that time on."""

    def scene(time, seen):
        return edit(seen) if seen and time >= since else seen

    return replace(
        summary,
        keyframes=tuple(replace(f, scene=scene(f.time, f.scene)) for f in summary.keyframes),
        subgoals=tuple(replace(s, scene=scene(s.end, s.scene)) for s in summary.subgoals),
        final_scene=scene(summary.duration, summary.final_scene),
    )


def without(name):
    return lambda scene: replace(
        scene,
        objects=tuple(thing for thing in scene.objects if thing.name != name),
        relations=tuple(r for r in scene.relations if name not in (r.subject, r.object)),
        held="" if scene.held == name else scene.held,
    )


def hiding(*names):
    return lambda scene: replace(
        scene,
        objects=tuple(replace(o, seen=o.seen and o.name not in names) for o in scene.objects),
        relations=tuple(
            replace(r, seen=r.seen and {r.subject, r.object}.isdisjoint(names))
            for r in scene.relations
        ),
    )


def as_policy(summary):
    frames = tuple(replace(frame, step=0, action="") for frame in summary.keyframes)
    return replace(summary, task=replace(summary.task, plan=()), keyframes=frames, subgoals=())


def at_fault(summary, sense, since):
    """As the summarizer leaves it."""
    if sense is Sense.GRIPPER:
        summary = edited(summary, lambda scene: replace(scene, grip=Grip.UNKNOWN, held=""), since)
        frames = (replace(f, events=()) if f.time >= since else f for f in summary.keyframes)
        summary = replace(summary, keyframes=tuple(frames))
    else:
        summary = edited(summary, lambda _: None, since)
    fault = SenseFault(since, sense, CAUSE, FIX)
    return replace(summary, sense_faults=(*summary.sense_faults, fault))


def with_frames(summary, *frames):
    ordered = sorted((*summary.keyframes, *frames), key=lambda frame: frame.time)
    return replace(summary, keyframes=tuple(ordered))


def unknown(summary):
    diagnosis = REASONER.diagnose(summary)
    assert (diagnosis.verdict, diagnosis.failure) == (Verdict.UNKNOWN, None), diagnosis.explanation
    return diagnosis.explanation


def cause(summary):
    return REASONER.diagnose(summary).failure.cause


both_ways = pytest.mark.parametrize("form", [lambda summary: summary, as_policy])
