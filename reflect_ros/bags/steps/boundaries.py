"""Where steps end when nobody wrote it down.

Each skill opens and closes the fingers in its own way, so the plan is aligned with the strokes that
were recorded. A step then ends in the arm's longest rest before the next step's first stroke.
"""

from collections.abc import Sequence
from math import inf

from reflect_ros.bags.steps.activity import CLOSE, OPEN, Activity, Span, Stroke
from reflect_ros.model.settings import Settings
from reflect_ros.reasoning.domain import Skill, load_library
from reflect_ros.reasoning.language import match_wording

Pattern = str | None
"""The strokes that a step ends with; None for a step that the library does not know."""

# What an alignment pays for a step without its strokes, and for each stroke more than expected.
MISSING, SURPLUS, UNKNOWN = 1.0, 0.4, 0.1
MOST_STROKES = 8  # Three retries of a grasp.
# A rest this near a stroke is the arm waiting for its fingers.
GRIPPING = 0.3
# After its last stroke, a step takes this long to show its outcome.
SETTLING = 1.5


def patterns(plan: Sequence[str], settings: Settings) -> list[Pattern]:
    library = load_library(settings.reasoning.library)
    actions = (match_wording(step, library) for step in plan)
    return [_pattern(action.skill) if action else None for action in actions]


def _pattern(skill: Skill) -> str:
    needs, effects = skill.needs, skill.effects
    held = [need.removesuffix(" is held") for need in needs if need.endswith(" is held")]
    subjects = [effect.partition(" is ")[0] for effect in effects]
    if "nothing is held" in effects or set(held) & set(subjects):
        return OPEN
    if any(effect.endswith(" is held") for effect in effects):
        return CLOSE
    return CLOSE + OPEN if effects and not held else ""


def is_over(pattern: Pattern, step: Span, activity: Activity) -> bool:
    """Whether a step that was still running at `step.end` had shown its outcome."""
    settled = step.end - SETTLING
    if any(step.start < stamp < settled for stamp in (*activity.stops, *activity.slips)):
        return True
    made = activity.directions(step.start, settled)
    return bool(pattern and made.endswith(pattern) and made == activity.directions(*step))


def infer_ends(
    plan: Sequence[Pattern], span: Span, activity: Activity, is_cut: bool
) -> list[float]:
    """The ends of the steps that ran in `span`. The last of them runs to its end."""
    strokes = [stroke for stroke in activity.strokes if span.start < stroke.stamp <= span.end]
    shares = _align(plan, "".join(stroke.direction for stroke in strokes))
    steps = _steps_run(plan, shares, strokes, span, activity, is_cut)
    # Between two steps that used the fingers lie the ends of the first and of any that did not.
    ends: list[float] = []
    since, used = span.start, 0
    for index, share in enumerate(shares[:steps]):
        if share:
            ends += _spread(index - len(ends), Span(since, strokes[used].stamp), span, activity)
            used += share
            since = strokes[used - 1].stamp
    ends += _spread(steps - 1 - len(ends), Span(since, span.end), span, activity)
    return [*ends, span.end]


def end_after(stamp: float, span: Span, activity: Activity) -> float:
    """Where a task whose last stroke is over by `stamp` ends: before any further one."""
    later = (stroke.stamp for stroke in activity.strokes if stroke.stamp > stamp)
    following = next(later, None)
    return _spread(1, Span(stamp, following), span, activity)[0] if following else span.end


def _steps_run(
    plan: Sequence[Pattern],
    shares: list[int],
    strokes: list[Stroke],
    span: Span,
    activity: Activity,
    is_cut: bool,
) -> int:
    """All of them, unless a safety stop or the recording's end came first."""
    last_stroke = strokes[-1].stamp if strokes else span.start
    is_stopped = any(last_stroke < stamp <= span.end for stamp in activity.stops)
    if not (activity.has_gripper and (is_cut or is_stopped)):
        return len(plan)
    done = max((index + 1 for index, share in enumerate(shares) if share), default=0)
    if done and shares[done - 1] < len(plan[done - 1] or ""):
        return done
    return min(done + 1, len(plan))


def _align(plan: Sequence[Pattern], directions: str) -> list[int]:
    """How many of the strokes, in turn, belong to each step."""
    costs: dict[int, float] = {0: 0.0}
    choices: list[dict[int, int]] = []
    for pattern in plan:
        following: dict[int, float] = {}
        choices.append({})
        for used, cost in sorted(costs.items(), reverse=True):  # A tie goes to the earlier step.
            for share in range(min(MOST_STROKES, len(directions) - used) + 1):
                total = cost + _cost(pattern, directions[used : used + share])
                if total < following.get(used + share, inf) - 1e-9:
                    following[used + share], choices[-1][used + share] = total, share
        costs = following
    used = min(costs, key=lambda number: costs[number] + SURPLUS * (len(directions) - number))
    shares = []
    for choice in reversed(choices):
        shares.append(choice[used])
        used -= shares[-1]
    return shares[::-1]


def _cost(pattern: Pattern, directions: str) -> float:
    if pattern is None:
        return UNKNOWN * abs(len(directions) - 1.5)
    if directions.endswith(pattern):
        return SURPLUS * (len(directions) - len(pattern)) * (1 if pattern else 2)
    return MISSING + (0 if pattern.startswith(directions) else SURPLUS * len(directions))


def _spread(number: int, gap: Span, whole: Span, activity: Activity) -> list[float]:
    """That many ends within a gap between strokes, each in the middle of one of its longest rests.

    A step that found nothing to do leaves no motion, so a rest may have to hold several ends.
    """
    rests = [
        Span(max(rest.start, gap.start), min(rest.end, gap.end))
        for rest in activity.rests
        if rest.start < gap.end and rest.end > gap.start
    ]
    rests.sort(key=lambda rest: -rest.length)
    between = [r for r in rests if gap.start + GRIPPING < r.start and r.end < gap.end - GRIPPING]
    outer = [r for r in rests if min(r.start - whole.start, whole.end - r.end) < GRIPPING]
    longest, *others = between[:number] or outer[:1] or [gap]
    parts = number - len(others) + 1
    ends = [longest.start + longest.length * part / parts for part in range(1, parts)]
    return sorted([*ends, *(rest.start + rest.length / 2 for rest in others)])
