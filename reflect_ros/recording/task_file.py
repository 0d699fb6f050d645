"""Task files: the goal and the plan in plain English, with optional step times."""

import re
import unicodedata
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from ruamel.yaml import YAML

from reflect_ros.model.files.yaml_file import read_yaml, validate
from reflect_ros.model.task import LONGEST_TEXT, MOST_OBJECTS, MOST_STEPS, Task

TASK_FILE = "task.yaml"
STEP_NUMBER = re.compile(r"^(step ?)?\(?\d+ ?([.):]| -)(?!\d) ?", re.IGNORECASE)
TIME = re.compile(r"(?:(?:(\d+):)?(\d+):(?=[0-5]\d\b))?(\d+(?:\.\d+)?) ?(?:s|secs?|seconds)?")


def _tidied(text: Any) -> Any:
    """One line, with plain spaces, and accents composed as a keyboard types them."""
    if not isinstance(text, str):
        return text
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def _seconds(time: Any) -> Any:
    if not isinstance(time, str | bool):
        return time
    if not (match := TIME.fullmatch(_tidied(str(time)))):
        raise ValueError(f"expected seconds, such as 65.5, or a time, such as 01:05, not {time}")
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds


def _unnumbered(step: Any) -> Any:
    return STEP_NUMBER.sub("", _tidied(step)) if isinstance(step, str) else step


def _is_numbered(steps: Any) -> bool:
    return isinstance(steps, dict) and all(STEP_NUMBER.fullmatch(f"{key}:") for key in steps)


def _step_mapping(step: Any) -> Any:
    """YAML reads `- Step 1: pick up mug` as a mapping."""
    if _is_numbered(step) and len(step) == 1:
        (step,) = step.values()
    return step if isinstance(step, dict | PlannedStep) else {"do": step}


def _steps(plan: Any) -> Any:
    """A plan may be a numbered mapping, or text: a step a line, or numbered steps run together."""
    if _is_numbered(plan):
        return list(plan.values())
    if isinstance(plan, str):
        return [step for step in re.split(r"\n|\s(?=\d+[.)]\s)", plan) if step.strip()]
    return [step for step in plan if step is not None] if isinstance(plan, list) else plan


def _names(objects: Any) -> Any:
    return (
        [name for name in objects.split(",") if name.strip()] if type(objects) is str else objects
    )


def _goal(success: Any) -> Any:
    is_list = isinstance(success, list) and all(isinstance(part, str) for part in success)
    return " and ".join(part.rstrip(". ") for part in success) if is_list else success


Text = Annotated[str, Field(max_length=LONGEST_TEXT), BeforeValidator(_tidied)]
Words = Annotated[str, Field(min_length=1, max_length=LONGEST_TEXT), BeforeValidator(_tidied)]


class _Typed(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, content: Any) -> Any:
        """Names may be in any letter case, and one left blank is as good as absent."""
        if not isinstance(content, dict):
            return content
        fields = {_tidied(str(name)).lower(): value for name, value in content.items()}
        if len(fields) < len(content):
            raise ValueError("a name is given twice")
        return {name: value for name, value in fields.items() if value not in (None, "")}


class PlannedStep(_Typed):
    do: Annotated[Words, BeforeValidator(_unnumbered)]
    until: Annotated[float | None, Field(gt=0, allow_inf_nan=False), BeforeValidator(_seconds)] = (
        None
    )
    """When the step ended, in seconds from the start of the recording."""


class TaskFile(_Typed):
    name: Text = ""
    success: Annotated[Words, BeforeValidator(_goal)]
    objects: Annotated[list[Words], Field(max_length=MOST_OBJECTS), BeforeValidator(_names)] = []
    plan: Annotated[
        list[Annotated[PlannedStep, BeforeValidator(_step_mapping)]],
        Field(max_length=MOST_STEPS),
        BeforeValidator(_steps),
    ] = []

    @model_validator(mode="after")
    def _times_increase(self) -> Self:
        times = [step.until for step in self.plan if step.until]
        if times != sorted(set(times)):
            raise ValueError("each `until` must be later than the one before")
        return self

    @property
    def task(self) -> Task:
        steps = tuple(step.do for step in self.plan)
        return Task(self.name, self.success, tuple(self.objects), steps)

    def as_yaml(self) -> bytes:
        yaml, text = YAML(), BytesIO()
        yaml.indent(sequence=4, offset=2)
        yaml.dump(self.model_dump(exclude_defaults=True), text)
        return text.getvalue()


def read_task_file(path: Path) -> TaskFile:
    return validate(TaskFile, read_yaml(path), path)
