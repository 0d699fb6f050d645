"""The schema and loader of the skill library. docs/skills.md explains its YAML fields."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import model_validator

from reflect_ros.model.diagnosis import Cause
from reflect_ros.model.errors import InputError
from reflect_ros.model.files.yaml_file import read_yaml, validate
from reflect_ros.model.settings.section import Section
from reflect_ros.reasoning.domain.facts import BESIDE, FILLED, HELD, PLACES, Fact

DATA = Path(__file__).parent / "data"
_PAIRS = {"put_in": "put_on", "open": "close", "toggle_on": "toggle_off"}
OPPOSITE_SKILLS = _PAIRS | {second: first for first, second in _PAIRS.items()}
_RELATION = "|".join(sorted(PLACES | BESIDE))
_PATTERN = re.compile(
    rf"(\{{\w+\}}|nothing) is (not )?(?:({_RELATION}|filled with) ([\w {{}}]+)|([\w -]+))"
)


class Rule(Section):
    when: tuple[str, ...]
    then: tuple[str, ...]


class ObstacleSpec(Section):
    """An entry of `prevented_by`, `hindered_by` or `unwise`."""

    when: tuple[str, ...]
    """The last of these is the one that a correction must make false."""
    cause: Cause | None = None
    """The cause to report. None means that the plan should have removed the obstacle."""
    unless_intended: bool = False
    live_only: bool = False
    """Applies only to this cell's robot, so it is ignored for a file of captions."""
    only_for: dict[str, str] = {}
    """Applies only if each of these arguments is of the given kind."""


class Skill(Section):
    args: tuple[str, ...] = ()
    wordings: tuple[str, ...]
    needs: tuple[str, ...] = ()
    prevented_by: tuple[ObstacleSpec, ...] = ()
    hindered_by: tuple[ObstacleSpec, ...] = ()
    unwise: tuple[ObstacleSpec, ...] = ()
    effects: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    usually: dict[str, str] = {}
    """The kind of object to try for an argument that the wanted effect does not fix."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for wording in self.wordings:
            if set(re.findall(r"\{(\w\w+|[^_])\}", wording)) != set(self.args):
                raise ValueError(f"`{wording}` must name each of the args and nothing else")
            wording_pattern(wording)
        if not self.wordings or re.search(r"[(\[]|\{_", self.wordings[0]):
            raise ValueError("the first wording must be plain, with no choices")
        if undeclared := set(re.findall(r"\{(\w+)\}", " ".join(self.effects))) - set(self.args):
            raise ValueError(f"an effect names {{{min(undeclared)}}}, which is not among the args")
        return self

    def text(self, args: tuple[str, ...]) -> str:
        return self.wordings[0].format(**dict(zip(self.args, args, strict=True)))


class Kind(Section):
    names: tuple[str, ...] = ()
    vague: bool = False
    """Plans use the kind's own name for its members, as with "fruit"."""
    everyday: bool = False
    """The detector knows these well, so a box must score best for the name that it is given."""
    alike: bool = False
    """A goal may call a member by any of the kind's names."""
    states: tuple[str, ...] = ()
    sounds: dict[str, tuple[str, ...]] = {}
    rules: tuple[Rule, ...] = ()


class Library(Section):
    skills: dict[str, Skill] = {}
    states: dict[str, dict[str, tuple[str, ...]]] = {}
    implies: dict[str, str] = {}
    unseeable: tuple[str, ...] = ()
    by_machine: tuple[str, ...] = ()
    requests: dict[str, str] = {}
    synonyms: dict[str, str] = {}
    kinds: dict[str, Kind] = {}

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for text in self._statements():
            self.pattern(text)
        for name, kind in self.kinds.items():
            if unknown := set(kind.states) - set(self.states):
                raise ValueError(f"kinds.{name}: there is no group of states `{min(unknown)}`")
        for name, group in self.states.items():
            if len(group) < 2:
                raise ValueError(f"states.{name}: a group needs two states or more")
        return self

    def _statements(self) -> Iterator[str]:
        for skill in self.skills.values():
            yield from (*skill.needs, *skill.effects)
            for spec in (*skill.prevented_by, *skill.hindered_by, *skill.unwise):
                yield from spec.when
        owners: list[Skill | Kind] = [*self.skills.values(), *self.kinds.values()]
        for rule in (rule for owner in owners for rule in owner.rules):
            yield from (*rule.when, *rule.then)

    @cached_property
    def _wordings(self) -> dict[str, str]:
        states = (item for group in self.states.values() for item in group.items())
        return {word: state for state, others in states for word in (state, *others)}

    @cached_property
    def _groups(self) -> dict[str, str]:
        return {state: name for name, group in self.states.items() for state in group}

    @cached_property
    def pattern(self) -> Callable[[str], Fact]:
        """Parses a statement of the library, such as "{object} is inside {place}"."""
        return cache(self._read)

    def _read(self, text: str) -> Fact:
        found = _PATTERN.fullmatch(text)
        if not found:
            raise ValueError(
                f"`{text}` is not of the form `{{a}} is [not] STATE or RELATION {{b}}`"
            )
        subject, negated, relation, other, state = found.groups()
        if state and state != HELD:
            if negated and f"not {state}" in self._groups:
                return Fact(subject, f"not {state}")
            return self.state(subject, state)._replace(negated=bool(negated))
        return Fact(subject, (relation or HELD).removesuffix(" with"), other or "", bool(negated))

    def state(self, subject: str, words: str) -> Fact:
        """Parses a state into the library's name for it. An unlisted state keeps its words."""
        if content := re.fullmatch(r"(?:filled|full) (?:with|of) (?:the |some )?(.+)", words):
            return Fact(subject, FILLED, content[1])
        words = re.sub(r"^(fully|completely|now|still|properly) ", "", words)
        words = re.sub(r"^(\w+(ed|ing)) (with|by|at|for) .*", r"\1", words)
        if words in self._wordings:
            return Fact(subject, self._wordings[words])
        if denied := re.fullmatch(r"(?:not yet |not |no longer |non-?|un(?=\w+ed$))(.+)", words):
            return self.opposite(self.state(subject, denied[1]))
        return Fact(subject, words.replace("lled", "led") if words.endswith("elled") else words)

    def opposite(self, fact: Fact) -> Fact:
        group = self.states.get(self.group(fact.predicate), ())
        others = [state for state in group if state != fact.predicate]
        if len(others) == 1:
            return Fact(fact.subject, others[0])
        if group:
            return ~fact
        plain = fact.predicate.removeprefix("not ")
        return Fact(fact.subject, f"not {plain}" if plain == fact.predicate else plain)

    def group(self, state: str) -> str:
        """The name of this state's group of mutually exclusive states."""
        return self._groups.get(state) or state.removeprefix("not ")

    def knows(self, state: str) -> bool:
        return state in self._groups

    def is_default(self, fact: Fact) -> bool:
        """Whether the state can hold without any step causing it, as "closed" or "off" can."""
        group = self.states.get(self.group(fact.predicate))
        first = next(iter(group)) if group else f"not {self.group(fact.predicate)}"
        return fact.negated or fact.predicate == first


@cache
def wording_pattern(wording: str) -> re.Pattern[str]:
    """Compiles a wording. The step to be matched must be given with a leading space."""
    if not re.fullmatch(r"[\w '|(){}\[\]-]+", wording):
        raise ValueError(f"`{wording}` may hold only words, {{args}}, (a|b) and [a]")
    pattern = f" {wording.casefold()}".replace("(", "(?:")
    pattern = pattern.replace(" [", "(?: (?:").replace("]", "))?").replace("{_}", ".+?")
    try:
        return re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>.+?)", pattern))
    except re.error as error:
        raise ValueError(f"`{wording}` has a stray bracket or a repeated arg") from error


@cache
def load_library(extra: tuple[Path, ...] = ()) -> Library:
    """The built-in library, extended by the user's files. Raises InputError for a bad file."""
    content = read_yaml(DATA / "skills.yaml") | read_yaml(DATA / "kinds.yaml")
    library = validate(Library, content, DATA)
    for path in extra:
        content = _merged(content, read_yaml(path))
        library = validate(Library, content, path)
    return library


def require_skills(library: Library, skills: tuple[str, ...]) -> None:
    if unknown := [skill for skill in skills if skill not in library.skills]:
        raise InputError(f"cell.skills: `{unknown[0]}` is not in the skill library")


def _merged(base: Any, addition: Any) -> Any:
    """Merges mappings and appends to lists, so that a user's file need only hold what is new."""
    if isinstance(base, dict) and isinstance(addition, dict):
        return base | {key: _merged(base.get(key), value) for key, value in addition.items()}
    if isinstance(base, list) and isinstance(addition, list):
        return base + [item for item in addition if item not in base]
    return addition
