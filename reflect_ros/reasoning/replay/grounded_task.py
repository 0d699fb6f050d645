"""Grounds a summary: binds each phrase to an object, and each step to an operator."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, product

from reflect_ros.model.diagnosis import ASK_PERSON, SkillCall
from reflect_ros.model.scene import CAPTION_FRAME, SceneGraph
from reflect_ros.model.summary import Subgoal, Summary
from reflect_ros.reasoning.domain import (
    FILLED,
    INSIDE,
    ON_TOP_OF,
    PRONOUNS,
    BeliefState,
    Domain,
    Fact,
    Library,
    Names,
    Operator,
    plain,
    the,
)
from reflect_ros.reasoning.language import (
    MAX_INTERPRETATIONS,
    Action,
    Goal,
    goal_interpretations,
    match_step,
    parse_goal,
)
from reflect_ros.reasoning.replay.observer import Observer
from reflect_ros.reasoning.replay.progress import unrun_steps, with_interrupted_step
from reflect_ros.reasoning.replay.renaming import with_one_name_each
from reflect_ros.reasoning.replay.visibility import Visibility, without_guesses


@dataclass(frozen=True, eq=False)
class GroundedStep:
    subgoal: Subgoal
    interpretations: tuple[Operator, ...] = ()
    """The operators that it can mean, likeliest first. Empty for an ungrounded step."""
    mentions: tuple[str, ...] = ()
    vague: str = ""
    """The phrase that does not say which object it means."""

    @property
    def number(self) -> int:
        return self.subgoal.step

    @property
    def operator(self) -> Operator | None:
        return self.interpretations[0] if self.interpretations else None

    @property
    def effects(self) -> tuple[Fact, ...]:
        return self.operator.effects if self.operator else ()

    @property
    def is_request(self) -> bool:
        return self.operator is not None and self.operator.call.skill == ASK_PERSON

    def __str__(self) -> str:
        return f'step {self.number} ("{self.subgoal.action.strip(" .")}")'


@dataclass(frozen=True)
class GroundedTask:
    summary: Summary
    domain: Domain
    observer: Observer
    visibility: Visibility
    steps: list[GroundedStep]
    """The steps that ran. A policy without steps is one step with no text."""
    unrun: list[GroundedStep]
    stated: Goal
    goals: list[tuple[Fact, ...]] = field(default_factory=list)
    """The interpretations of the goal. Meeting any one of them is success."""

    @property
    def unparsed(self) -> tuple[str, ...]:
        return self.stated.unparsed

    @property
    def from_captions(self) -> bool:
        """Whether the input is a file of captions, about any robot, and not this cell's sensors."""
        return self.visibility.from_captions

    @property
    def is_cut_off(self) -> bool:
        """Whether the recording ends early, so that more steps may have followed."""
        ran = sum(step.number >= self.summary.first_step for step in self.steps)
        is_plan_done = not self.unrun and 0 < len(self.summary.task.plan) <= ran
        return self.summary.final_scene is None and not (self.summary.error or is_plan_done)

    @property
    def operators(self) -> list[Operator]:
        return [step.operator for step in (*self.steps, *self.unrun) if step.operator]

    @property
    def trays(self) -> list[str]:
        """The shallow containers for which the goal says "on" and canonical facts say "inside"."""
        names = self.domain.names
        on = (fact for fact in self.stated.facts if fact.predicate == ON_TOP_OF)
        places = (name for fact in on for name in names.meanings(fact.object))
        return [place for place in places if names.is_a(place, "shallow")]

    def in_goals_words(self, text: str) -> str:
        """Rewrites "inside the tray" as "on top of the tray" where the goal says "on"."""
        for tray in map(the, self.trays):
            text = text.replace(f"{INSIDE} {tray}", f"{ON_TOP_OF} {tray}")
        return text

    def goal_in(self, world: BeliefState) -> tuple[Fact, ...]:
        """The interpretation of the goal that is closest to being met."""
        used = {arg for operator in self.operators for arg in operator.call.args}

        def closeness(goal: tuple[Fact, ...]) -> tuple[int, ...]:
            met = [fact for fact in goal if world.truth(fact)]
            things = {thing for fact in goal for thing in fact.things}
            placed = sum(fact.is_relation for fact in met)
            return len(met), placed, sum(map(world.is_seen, met)), len(things & used)

        return max(self.goals, key=closeness)


def ground(
    summary: Summary,
    library: Library,
    matches: Mapping[str, Action] | None = None,
    drawers: Collection[str] = (),
) -> GroundedTask:
    """Grounds a summary. `matches` are the skills that a model found for unlisted wordings."""
    summary = without_guesses(with_one_name_each(with_interrupted_step(summary)), drawers)
    scenes = list(_scenes(summary))
    names = Names(library, map(plain, dict.fromkeys(chain(*map(_named, scenes)))))
    goal = parse_goal(summary.task.success, names)
    said = dict.fromkeys(s for scene in scenes for thing in scene.objects for s in thing.states)
    states = [*(library.state("", plain(state)) for state in said), *goal.facts]
    groups = {library.group(fact.predicate) for fact in states}

    texts = dict.fromkeys((*summary.task.plan, *(done.action for done in summary.subgoals)))
    actions = {text: match_step(text, library, groups) for text in texts}
    planned = [arg for a in actions.values() if a and a.skill.args for arg in a.args]
    names.learn_task(planned, goal.phrases, {plain(scene.held) for scene in scenes} - {""})
    actions |= matches or {}
    actions |= dict(_carry_steps(summary.subgoals, actions, library))

    domain = Domain(names, (fact.object for fact in states if fact.predicate == FILLED))
    _adapt_skills(domain, [action for action in actions.values() if action])
    visibility = Visibility(summary, {scene.frame for scene in scenes} == {CAPTION_FRAME})
    observer = Observer(domain, visibility)
    seen = [fact for scene in scenes for fact in observer.parse(scene).facts]
    names.seen.update(thing for fact in set(seen) for thing in fact.things)
    binder = _StepBinder(domain, observer)
    subgoals = summary.subgoals or (Subgoal(1, "", 0.0, summary.duration, summary.final_scene),)
    steps = [binder.bind(subgoal, actions.get(subgoal.action)) for subgoal in subgoals]
    unrun = [binder.bind(left, actions[left.action]) for left in unrun_steps(summary, actions)]
    grounded = GroundedTask(summary, domain, observer, visibility, steps, unrun, goal)
    if goal.facts or goal.unparsed:
        grounded.goals.extend(goal_interpretations(goal, domain, grounded.operators, seen))
    else:
        grounded.goals.append(_net_effects(grounded))
    return grounded


def _scenes(summary: Summary) -> Iterator[SceneGraph]:
    scenes = (
        *(frame.scene for frame in summary.keyframes),
        *(subgoal.scene for subgoal in summary.subgoals),
        summary.final_scene,
    )
    return filter(None, scenes)


def _named(scene: SceneGraph) -> Iterator[str]:
    yield from (thing.name for thing in scene.objects)
    yield from (
        name for relation in scene.relations for name in (relation.subject, relation.object)
    )
    yield from filter(None, (scene.held,))


def _carry_steps(
    subgoals: Sequence[Subgoal], actions: Mapping[str, Action | None], library: Library
) -> Iterator[tuple[str, Action]]:
    """Reinterprets "move the part to the chuck" as `move_to`, if a later step releases the part."""
    handling = [
        (done, action)
        for done in subgoals
        if (action := actions[done.action])
        and action.name.startswith(("pick_up", "put_", "transfer"))
    ]
    for (first, move), (second, put) in pairwise(handling):
        if not put.name.startswith("put_") or put.args[0] not in (move.args[0], *PRONOUNS):
            continue
        is_kept = put.name == "put_down" and move.args[1:] and first.scene and first.scene.held
        if is_kept or (move.name == "transfer" and put.name != "put_down"):
            yield first.action, Action("move_to", library.skills["move_to"], move.args[1:])
        if is_kept:
            yield second.action, move


def _adapt_skills(domain: Domain, actions: Sequence[Action]) -> None:
    domain.skills |= {action.name: action.skill for action in actions if action.is_inferred}
    skills = [action.name for action in actions]
    if "pick_up" not in skills and skills.count("put_in") + skills.count("put_on") > 1:
        for name in ("put_in", "put_on"):  # This plan's "put" steps include picking up.
            domain.skills[name] = domain.skills[name].model_copy(update={"needs": ()})


def _net_effects(grounded: GroundedTask) -> tuple[Fact, ...]:
    """The effects that still hold at the plan's end. They are the goal if none is stated."""
    world = BeliefState(grounded.domain.names)
    effects = [fact for operator in grounded.operators for fact in operator.effects]
    for fact in effects:
        world.assume(fact)
    return tuple(fact for fact in dict.fromkeys(effects) if world.has(fact))


class _StepBinder:
    """Ranks a step's interpretations by what the robot was observed to do."""

    def __init__(self, domain: Domain, observer: Observer) -> None:
        self._domain, self._observer = domain, observer
        self._recent: list[str] = []
        """The objects that steps have named, the latest last."""
        self._last_seen = BeliefState(domain.names)

    def bind(self, subgoal: Subgoal, action: Action | None) -> GroundedStep:
        before, after = self._last_seen, BeliefState(self._domain.names)
        if subgoal.scene:
            self._observer.observe(after, subgoal.scene, subgoal.end)
            self._last_seen = after
        if action is None:
            return GroundedStep(subgoal, mentions=self._domain.names.mentioned(subgoal.action))
        if action.name == ASK_PERSON:
            return GroundedStep(
                subgoal, (Operator(SkillCall(ASK_PERSON, action.args, subgoal.action)),)
            )

        meanings = [self._meanings(phrase) for phrase in action.args]
        choices = islice(product(*meanings), MAX_INTERPRETATIONS)
        interpretations = [self._domain.operator(action.name, args) for args in choices]
        whole, _, piece = "".join(action.args[:1]).rpartition(" ")
        if piece == "slice" and whole in self._domain.names.objects:
            interpretations = [
                self._domain.on_slice_of(whole, interpretation)
                for interpretation in interpretations
            ]

        def likelihood(operator: Operator) -> tuple[int, ...]:
            done = [fact for fact in operator.effects if after.truth(fact)]
            new = sum(not before.truth(fact) for fact in done)
            args = operator.call.args
            recency = max((i for i, name in enumerate(self._recent) if name in args), default=-1)
            return before.held in args, new, len(done), recency

        interpretations.sort(key=likelihood, reverse=True)
        args = interpretations[0].call.args
        self._recent = [*(name for name in self._recent if name not in args), *reversed(args)]
        vague = next((phrase for phrase in action.args if self._is_vague(phrase)), "")
        return GroundedStep(subgoal, tuple(interpretations), args, vague)

    def _meanings(self, phrase: str) -> list[str]:
        found = self._recent[-1:] if phrase in PRONOUNS else self._domain.names.meanings(phrase)
        return found or [phrase]

    def _is_vague(self, phrase: str) -> bool:
        names = self._domain.names
        if names.is_a(phrase, "surface"):
            return False
        meanings = [name for name in names.meanings(phrase) if name != f"{phrase} slice"]
        return len(meanings) > 1 or (names.is_vague(phrase) and meanings != [phrase])
