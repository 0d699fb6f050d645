"""Reads one caption, as the paper prints it or as a person would type it."""

import re
from dataclasses import dataclass, field

from reflect_ros.model.robot import Grip, RobotEventKind
from reflect_ros.model.scene import (
    CAPTION_FRAME,
    UNKNOWN_OBJECT,
    Predicate,
    Relation,
    SceneGraph,
    SceneObject,
)
from reflect_ros.model.summary import Keyframe

GRIPPER = "robot gripper"
EVENT_WORDING = {
    RobotEventKind.GRASP: "fingers closed on something",
    RobotEventKind.EMPTY_GRASP: "fingers closed on nothing",
    RobotEventKind.SLIP: "load slipped from fingers",
    RobotEventKind.RELEASE: "fingers opened",
    RobotEventKind.CONTACT: "sudden force on tool",
    RobotEventKind.PROTECTIVE_STOP: "protective stop",
    RobotEventKind.EMERGENCY_STOP: "emergency stop",
    RobotEventKind.COLLISION: "collision",
}
_EVENT_FORMS = EVENT_WORDING | {
    RobotEventKind.PROTECTIVE_STOP: "(?:protective|safety|safeguard)[ _-]stop",
    RobotEventKind.EMERGENCY_STOP: r"(?:emergency[ _-]|\be-?)stop",
    RobotEventKind.COLLISION: r"colli(?:sions?|d\w+)(?= *[.,;)]| *$| (?:with|and|detected|sound))",
}
RELATION_WORDING = {
    Predicate.LEFT_OF: "(?:(?:on|to) the )?left of",
    Predicate.RIGHT_OF: "(?:(?:on|to) the )?right of",
    Predicate.OCCLUDING: "occluding|blocking|obstructing|in front of|in the way of",
    Predicate.ON_TOP_OF: "on top of|covering|on",
    Predicate.INSIDE: "inside of|inside|within|in",
    Predicate.ABOVE: "above|over",
    Predicate.BELOW: "below|underneath|under|beneath",
    Predicate.NEAR: "near|next to|beside",
}

_CLOCK = r"(?:(\d{1,6}):)?(\d{1,6}):(\d+(?:[.,]\d+)?)"
TIME = re.compile(rf"(?:\d+[.)] )?[\[(]?{_CLOCK}[\])]?[\s.,;:|–—-]*")  # noqa: RUF001
_SECTION = re.compile(
    r"\b(action|visual|auditory|audio|sound|robot(?= (?:obs|event))|(?<!\w )(?=observation))"
    r"(?: ?observations?| events?)? ?:",
    re.IGNORECASE,
)
_GRIPPER = r"(?:the )?(?:robot(?:'s)? )?gripper"
_HELD = (
    re.compile(rf"(.+) is (?:still )?(?:inside|in|held by|held in) {_GRIPPER}"),
    re.compile(rf"(?:{_GRIPPER}|(?:the )?robot) (?:is holding|holds) (.+)"),
    re.compile(rf"{_GRIPPER} is (empty)"),
)
_VERB = r" (?:is|are|remains?|lies|sits|hangs|(?:rests|stands)(?= on| in)) (?:still |now |back )?"
# How a thing is where it is: "is seated in", "is hanging on".
_MANNER = r"(?:(?!turned|switched|toggled|powered)(?:\w+ed|\w+ing|hung|held) )??"
_RELATIONS = {
    predicate: re.compile(rf"(.+?){_VERB}{_MANNER}(?:{wording}) (?!and )(.+)")
    for predicate, wording in RELATION_WORDING.items()
}
_STATE = re.compile(rf"([^()]+?){_VERB}(.+)")
_THING = re.compile(r"([^,()]+)(?:\(([^()]*)\))?")
_NOTHING = re.compile(r"(nothing|none|no|n/a|empty$)\b.*")
_VACANT = re.compile(r"nothing is (?:left )?(?:inside|in|on top of|on) (?!view|sight)(.+)")
_CONTAINS = re.compile(r"([^,]+) contains (.+)")
_UNSEEN = re.compile(r"\b(not (visible|detected|seen|in view)|out of (view|sight)|unavailable)\b")


def read_caption(text: str) -> Keyframe:
    """Raises ValueError, with the reason, for a line that cannot be a caption."""
    stamp = TIME.match(text)
    if stamp is None:
        raise ValueError("expected a time such as 00:28 first")
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in stamp.groups())
    if seconds >= 60:
        raise ValueError(f"`{stamp[0].strip()}` is not a time in minutes and seconds")
    time = hours * 3600 + minutes * 60 + seconds

    sections = _sections(text[stamp.end() :])
    seen = sections.get("visual", sections.get("", "")).casefold()
    heard = " ".join(sections.get(title, "") for title in ("auditory", "audio", "sound"))
    sounds = tuple(filter(None, map(str.strip, re.split(r"[.,;]", heard.casefold()))))
    reported = f"{seen}. {heard}. {sections.get('robot', '')}".casefold()
    events = tuple(
        event
        for event, form in _EVENT_FORMS.items()
        if re.search(rf"(?<!no )(?<!not )(?<!without ){form}(?! button| switch)", reported)
    )
    action = sections.get("action", "")
    return Keyframe(time, 0, action, _scene(time, seen), sounds, events, text)


def _sections(text: str) -> dict[str, str]:
    before, *parts = _SECTION.split(text)
    if before.strip(" .*"):
        raise ValueError("expected `Action:` or `Visual observation:` after the time")
    sections: dict[str, str] = {}
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        if title.casefold() in sections:
            raise ValueError("two captions share this line; give each its own")
        if unknown := re.search(r"\b(\w+ \w*vation\w*|(?:visual|auditory) \w+) ?:", body, re.I):
            raise ValueError(f"unknown heading `{unknown[0]}`")
        sections[title.casefold()] = body.strip(" .,;|*")
    return sections


@dataclass
class _SceneReader:
    states: dict[str, list[str]] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    grip: Grip = Grip.UNKNOWN
    held: str = ""

    def read(self, sentence: str) -> None:
        if held := next(filter(None, (form.fullmatch(sentence) for form in _HELD)), None):
            self._hold(held[1])
        elif vacant := _VACANT.fullmatch(sentence):
            self._things(f"{vacant[1]} (empty)")
        elif sentence.count(" contains ") == 1 and (contains := _CONTAINS.fullmatch(sentence)):
            verb = "is" if _NOTHING.fullmatch(contains[2]) else "are"
            self.read(f"{contains[2]} {verb} inside {contains[1]}")
        elif not _NOTHING.fullmatch(sentence) and not _UNSEEN.search(sentence):
            self._describe(sentence)

    def _hold(self, phrase: str) -> None:
        if _NOTHING.fullmatch(phrase):
            self.grip = Grip.EMPTY
        else:
            self.grip = Grip.HOLDING
            self.held = self._things(phrase.replace("something", UNKNOWN_OBJECT))[-1]

    def _describe(self, sentence: str) -> None:
        for predicate, form in _RELATIONS.items():
            if found := form.fullmatch(sentence):
                subjects = self._things(found[1])
                if " are " not in sentence:  # What comes before the subject is the object list.
                    subjects = subjects[-1:]
                target = self._things(found[2])[0]
                self.relations += (Relation(name, predicate, target) for name in subjects)
                return
        stated = _STATE.fullmatch(sentence)
        self._things(f"{stated[1]} ({stated[2]})" if stated else sentence)

    def _things(self, phrase: str) -> list[str]:
        """Notes each of "pot (empty and clean), sink", and returns their names."""
        names = []
        for name, states in _THING.findall(re.sub(r" and (?![^()]*\))", ",", phrase)):
            if name := re.sub(r"^(the|an?) ", "", name.strip()):
                known = self.states.setdefault(name, [])
                known += filter(None, map(str.strip, re.split(r",| and ", states)))
                names.append(name)
        if not names:
            raise ValueError(f"no object is named in `{phrase}`")
        return names


def _scene(time: float, text: str) -> SceneGraph | None:
    reader = _SceneReader()
    for sentence in re.split(r"\.(?!\d)|;", text):
        # "a is on b, c is in d" is two sentences; "a, b" is one list.
        clauses = re.split(r",(?![^()]*\))", sentence) if sentence.count(" is ") > 1 else [sentence]
        for clause in clauses:
            if re.search(r"\w", clause):
                reader.read(clause.strip().removeprefix("and "))
    if not reader.states and reader.grip is Grip.UNKNOWN:
        return None
    objects = tuple(SceneObject(name, tuple(states)) for name, states in reader.states.items())
    return SceneGraph(
        time, objects, tuple(reader.relations), reader.grip, reader.held, frame=CAPTION_FRAME
    )
