"""Which two keyframes show best what happened."""

from collections.abc import Sequence

from reflect_ros.model.diagnosis import Failure, FailureKind
from reflect_ros.model.summary import Keyframe, Summary

# Seconds: a keyframe nearer to the failure than this may show it already.
LEAD = 0.3


def before_and_after(summary: Summary, failure: Failure | None) -> tuple[int, ...]:
    """Their indices: around the failure, or else at the start and the end. There may be fewer."""
    frames = summary.keyframes
    views = {
        index: frame
        for index, frame in enumerate(frames)
        if frame.scene and (frame.scene.picture or frame.scene.objects)
    }
    if not views:
        return ()
    if failure is None:
        opening = [index for index, frame in views.items() if frame.time <= frames[0].time + LEAD]
        return tuple(dict.fromkeys((max(opening, default=min(views)), max(views))))

    step = next((step for step in summary.subgoals if step.step == failure.step), None)
    start = min(step.start, failure.time) if step else 0.0
    until = start + LEAD if failure.kind is FailureKind.PLANNING else failure.time - LEAD
    earlier = [index for index in reversed(views) if frames[index].time <= until]
    in_step = [index for index in earlier if frames[index].time >= start]
    before = _clear(in_step, frames, failure) or earlier

    first = before[0] + 1 if before else 0
    later = [
        index for index in views if index >= first and frames[index].time > failure.time - LEAD
    ]
    # Prefer the detection pass at a step's end: by then the arm has moved out of the way.
    inspected = [index for index in later if (scene := frames[index].scene) and scene.inspected]
    after = (
        _clear(inspected[:2], frames, failure)
        or inspected
        or _clear(later, frames, failure)
        or later
    )
    return (*before[:1], *after[:1])


def nearest(frames: Sequence[Keyframe], time: float) -> int:
    """The index of the keyframe for a time. Of two at one instant, the later is taken."""
    return min(reversed(range(len(frames))), key=lambda i: abs(frames[i].time - time), default=0)


def _clear(indices: Sequence[int], frames: Sequence[Keyframe], failure: Failure) -> list[int]:
    """Those in which no culprit is hidden."""
    return [
        index
        for index in indices
        if (scene := frames[index].scene)
        and all(thing.seen for thing in scene.objects if thing.name in failure.culprits)
    ]
