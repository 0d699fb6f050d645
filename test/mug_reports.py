"""What the senses report while a mug is put in a sink, and the summary that it gives."""

from math import inf

from reflect_ros.model.robot import Grip, RobotEvent, RobotEventKind, RobotReport
from reflect_ros.model.scene import Predicate, Relation, SceneGraph, SceneObject
from reflect_ros.model.settings.graph import SummarySettings
from reflect_ros.model.sound import Sound, SoundReport
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.summary.summarizer import Summarizer

TASK = Task("wash", "mug is inside sink", plan=("pick up mug", "put mug in sink"))
MARKS = (
    TaskEvent(101, Mark.TASK_START, TASK),
    TaskEvent(101, Mark.STEP_START, step="pick up mug"),
    TaskEvent(106, Mark.STEP_END),
    TaskEvent(106, Mark.STEP_START, step="put mug in sink"),
    TaskEvent(112, Mark.STEP_END),
    TaskEvent(112, Mark.TASK_END),
)
THINGS = tuple(map(SceneObject, ("mug", "sink", "table")))
ON_TABLE = SceneGraph(0, THINGS, (Relation("mug", Predicate.ON_TOP_OF, "table"),), Grip.EMPTY)
HELD = SceneGraph(0, THINGS, (), Grip.HOLDING, "mug")
EVENTS = {104: RobotEventKind.GRASP, 109: RobotEventKind.RELEASE}


def scene(stamp, inspected=False):
    relations = (Relation("mug", Predicate.INSIDE, "sink"),) if stamp >= 110 else ()
    held = "mug" if 104.5 <= stamp < 110 else ""
    things = (SceneObject("mug"), SceneObject("sink"))
    return SceneGraph(stamp, things, relations, held=held, inspected=inspected)


def streams(marks=MARKS, until=114, blind=(0, 0)):
    """Each is in its own order, as one topic delivers it."""
    stamps = [100 + tick / 4 for tick in range(int(until - 100) * 4 + 1)]
    looks = {mark.stamp for mark in marks if mark.mark is not Mark.STEP_START}
    sight = []
    for stamp in stamps:
        is_blind = blind[0] < stamp < blind[1]
        sight += [] if is_blind else [scene(stamp)]
        if stamp in looks:
            sight.append(SceneGraph(stamp, inspected=True) if is_blind else scene(stamp, True))
    sound = [SoundReport(s, (Sound(109.25, 109.5, "clink"),) * (s == 110)) for s in stamps]
    robot = [
        RobotReport(s, (0,) * 6, opening=1, events=(RobotEvent(s - 0.25, EVENTS[s]),))
        if s in EVENTS
        else RobotReport(s, (0,) * 6, opening=1)
        for s in stamps
    ]
    return [list(marks), sight, sound, robot]


def arrivals(sources, delays=(0, 0, 0, 0)):
    pairs = zip(sources, delays, strict=True)
    return sorted(((r.stamp + late, r) for stream, late in pairs for r in stream), key=first)


def first(pair):
    return pair[0]


def run(arrived, summarizer=None, flush=True):
    summarizer, outputs = summarizer or Summarizer(SummarySettings()), []
    for now, report in arrived:
        summarizer.add(report, now)
        outputs += summarizer.take(now)
    return outputs + (summarizer.take(inf) if flush else [])


def finished(outputs):
    return [output for output in outputs if isinstance(output, Summary) and output.finished]


def summary_of(marks=MARKS, **options):
    (summary,) = finished(run(arrivals(streams(marks, **options))))
    return summary


def steps(summary):
    return [(done.action, done.start, done.end) for done in summary.subgoals]


EXPECTED = summary_of()
