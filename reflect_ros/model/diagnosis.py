"""The answer: a verdict, the failure behind it, and a plan that finishes the job."""

from dataclasses import dataclass
from enum import StrEnum

ASK_PERSON = "ask_person"


class Verdict(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    UNKNOWN = "unknown"


class FailureKind(StrEnum):
    EXECUTION = "execution"
    PLANNING = "planning"


class Cause(StrEnum):
    DROPPED = "dropped"
    WRONG_OBJECT = "wrong_object"
    BLOCKED = "blocked"
    OCCUPIED = "occupied"
    MISPLACED = "misplaced"
    NO_EFFECT = "no_effect"
    SAFETY_STOP = "safety_stop"
    MISSING_STEP = "missing_step"
    WRONG_ORDER = "wrong_order"
    WRONG_STEP = "wrong_step"
    AMBIGUOUS_STEP = "ambiguous_step"
    OTHER = "other"


class Author(StrEnum):
    """Who wrote an explanation."""

    EVIDENCE = "evidence"
    LLM = "llm"


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    cause: Cause
    step: int
    """The first step that went wrong, counted from 1."""
    time: float
    """Seconds from the task's start."""
    culprits: tuple[str, ...] = ()
    """The objects that the failure concerns."""


@dataclass(frozen=True)
class Evidence:
    time: float
    text: str


@dataclass(frozen=True)
class SkillCall:
    skill: str
    """pick_up, put_in, put_on, open, close, toggle_on, ..., or ask_person."""
    args: tuple[str, ...] = ()
    text: str = ""
    """The same step in plain English."""


@dataclass(frozen=True)
class Exchange:
    """One call to the LLM."""

    purpose: str
    prompt: str
    answer: str
    prompt_tokens: int = 0
    answer_tokens: int = 0


@dataclass(frozen=True)
class Diagnosis:
    verdict: Verdict
    failure: Failure | None = None
    explanation: str = ""
    explained_by: Author = Author.EVIDENCE
    evidence: tuple[Evidence, ...] = ()
    correction: tuple[SkillCall, ...] = ()
    limits: tuple[str, ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    stamp: float = 0.0
    """When the attempt that was judged ended, in sensor time."""
    task_id: str = ""


class CorrectionState(StrEnum):
    PROPOSED = "proposed"
    LAPSED = "lapsed"
    """The scene or the task moved on before anyone approved."""
    RUNNING = "running"
    WAITING = "waiting"
    """It has reached an `ask_person` step."""
    DONE = "done"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Correction:
    """A correction on offer, and what has become of it."""

    plan_id: str
    steps: tuple[SkillCall, ...]
    state: CorrectionState = CorrectionState.PROPOSED
    reason: str = ""
    task_id: str = ""


@dataclass(frozen=True)
class StepCheck:
    """Whether one step did what it says, known before the task ends."""

    step: int
    action: str
    verdict: Verdict
    reason: str = ""
    stamp: float = 0.0
    """When the step ended, in sensor time."""
    task_id: str = ""
