"""The real summarizer and explainer, with the test in the place of sight and of the arm."""

import signal
import time
from dataclasses import replace

import pytest
from command import reflect
from graph import NO_LLM, PATIENCE, running
from skill_recorder import SkillRecorder

from reflect_ros.messages.channels import (
    CORRECTION,
    DIAGNOSIS,
    ROBOT_EVENTS,
    SCENE_GRAPH,
    STEP_CHECKS,
    TASK,
    Source,
)
from reflect_ros.model.robot import Grip, RobotEvent, RobotEventKind, RobotReport
from reflect_ros.model.scene import Predicate, Relation, SceneGraph, SceneObject
from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.model.settings.graph import SummarySettings
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.nodes.support.channel_io import ChannelPublisher, approval_service, listen
from reflect_ros.srv import CheckApproval
from reflect_ros.summary.history import STAMP_SLACK

PLAN = ("pick up mug", "put mug on plate")
GOALS = [("pick_up", ("mug",)), ("put_on", ("mug", "plate"))]
SETTINGS = {**NO_LLM, "execution": {"step_timeout": 4}}
STALE_AFTER = SummarySettings().stale_after
TIDY = Task("tidy", "mug is on top of plate", plan=PLAN)
OTHER = Task("other", "mug is on top of table")
FROZEN = SenseFault(0.0, Sense.CAMERA, "Its picture is frozen.", "Restart its driver.")


def scene(mug_on, x=0.5):
    """With `mug_on` None, the mug is in the gripper."""
    mug = SceneObject("mug", center=(x, 0.0, 0.05))
    relations = [Relation("plate", Predicate.ON_TOP_OF, "table")]
    relations += [Relation("mug", Predicate.ON_TOP_OF, mug_on)] if mug_on else []
    grip, held = (Grip.EMPTY, "") if mug_on else (Grip.HOLDING, "mug")
    things = (mug, SceneObject("plate"), SceneObject("table"))
    return SceneGraph(0.0, things, tuple(relations), grip, held)


class Cell:
    def __init__(self, graph):
        self.graph, self.scene, self.is_blind = graph, scene("table"), False
        self.offers, self.diagnoses = graph.collect(CORRECTION), graph.collect(DIAGNOSIS)
        self.checks, self.marks = graph.collect(STEP_CHECKS), []
        self._see = ChannelPublisher(graph.node, SCENE_GRAPH)
        self.publish = ChannelPublisher(graph.node, TASK)
        self._report = ChannelPublisher(graph.node, ROBOT_EVENTS)
        self._approvals = graph.node.create_client(CheckApproval, approval_service(Source.LIVE))
        self.task_id, self.after_inspection = "", None
        graph.node.create_timer(0.05, lambda: self.is_blind or self._show(graph.now()))
        listen(graph.node, TASK, self._inspect)
        self.connect()

    def connect(self):
        """A checked step shows that the summarizer and the explainer have found each other."""
        self.graph.hear_from("summarizer", "explainer")
        self.checks.clear()
        self.mark(Mark.TASK_START, task=OTHER)

        def is_checked():
            self.mark(Mark.STEP_START, step="wait")
            self.mark(Mark.STEP_END)
            return self.checks

        self.graph.retry(is_checked)

    def _show(self, stamp, inspected=False):
        self._see(replace(self.scene, stamp=stamp, inspected=inspected))

    def _inspect(self, event):
        self._show(event.stamp, inspected=True)
        self.marks.append(event)
        if event.mark is Mark.STEP_END and self.after_inspection:
            self.scene, self.after_inspection = self.after_inspection, None

    def stop_for_safety(self):
        now = self.graph.now()
        self._report(RobotReport(now, events=(RobotEvent(now, RobotEventKind.PROTECTIVE_STOP),)))

    def vouches_for(self, goal_id):
        request = CheckApproval.Request(goal_id=list(goal_id))
        return self.graph.until(
            self.graph.call(lambda: self._approvals.call_async(request)).result
        ).approved

    def show_explainer(self, changed):
        self.scene = changed
        fresh = self.graph.call(lambda: replace(changed, stamp=self.graph.now()))
        self.graph.deliver(self._see, fresh, "explainer")

    def mark(self, mark, **details):
        """Marks that are closer together than the slack would share an inspection."""
        time.sleep(1.5 * STAMP_SLACK)
        details.setdefault("task_id", self.task_id)
        self.publish(TaskEvent(now := self.graph.now(), mark, **details))
        self.graph.until(lambda: [each for each in self.marks if abs(each.stamp - now) < 0.01])
        return now

    def obey(self, goal):
        self.scene = scene(None if goal.skill == "pick_up" else goal.args[1])

    def fail_a_task(self, task_id=""):
        """The mug is put back on the table. Returns the plan that is then offered."""
        self.scene, self.is_blind, self.task_id = scene("table"), False, task_id
        self.mark(Mark.TASK_START, task=TIDY)
        for step, outcome in zip(PLAN, (None, "table"), strict=True):
            self.mark(Mark.STEP_START, step=step)
            self.scene = scene(outcome)
            self.mark(Mark.STEP_END)
        self.offers.clear()
        self.graph.answer(self.diagnoses, self.mark(Mark.TASK_END))
        return self.offer()

    def offer(self, other_than=None):
        def find():
            fresh = (offer for offer in self.offers if offer.state == "proposed")
            return next((offer.plan_id for offer in fresh if offer.plan_id != other_than), None)

        return self.graph.until(find)

    def reaches(self, state):
        return self.graph.until(lambda: [each for each in self.offers if each.state == state])[-1]


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrector")
    with running(folder, "ur5e", only={"summarizer", "explainer"}, settings=SETTINGS) as graph:
        yield Cell(graph)


@pytest.fixture(scope="module")
def _server(cell):
    with SkillRecorder(Source.LIVE.execute_skill) as recorder:
        yield recorder


@pytest.fixture
def arm(cell, _server):
    cell.task_id, _server.goal_id = "", b""
    _server.goals.clear()
    _server.cancelled.clear()
    _server.outcome, _server.effect = "succeed", cell.obey
    return _server


def test_an_approved_plan_runs_once_and_the_goal_is_confirmed(cell, arm):
    plan = cell.fail_a_task("first")
    cell.marks.clear()
    for wrong in ("", "0badf00d"):
        assert not cell.graph.approve(wrong)[0]
    assert arm.goals == []
    assert cell.graph.approve(plan) == (True, "Approved.")
    assert not cell.graph.approve(plan)[0]
    cell.graph.until(lambda: cell.diagnoses[-1].verdict == "success")
    assert not cell.graph.approve(plan)[0]
    assert (arm.goals, cell.vouches_for(arm.goal_id)) == (GOALS, False)
    assert {each.task_id for each in (*cell.offers, *cell.marks)} == {"first"}


def test_the_command_shows_the_plan_and_moves_nothing_on_no(cell, arm):
    cell.fail_a_task()
    declined = reflect("approve", typed="n\n")
    assert "pick up mug" in declined.stdout.lower()
    assert (declined.returncode, arm.goals) == (1, [])
    assert reflect("approve", typed="y\n").returncode == 0
    cell.graph.until(lambda: cell.diagnoses[-1].verdict == "success")
    assert arm.goals == GOALS


def test_a_plan_lapses_when_the_scene_changes_and_a_new_one_needs_its_own_approval(cell, arm):
    plan = cell.fail_a_task()
    cell.show_explainer(scene("table", x=0.3))
    assert cell.graph.approve(plan) == (False, "The mug has moved. Planning afresh.")
    assert cell.offer(other_than=plan)
    cell.scene = scene("table")
    assert not cell.graph.approve(plan)[0]
    assert arm.goals == []


def test_a_plan_lapses_when_the_scene_is_stale(cell, arm):
    plan = cell.fail_a_task()
    cell.is_blind = True
    cell.graph.call(lambda: None)  # A scene that was being sent has gone.
    time.sleep(STALE_AFTER)
    assert "stamped" in cell.graph.approve(plan)[1]
    cell.is_blind = False
    cell.graph.retry(lambda: "Planning afresh." in " ".join(reflect("approve").stdout.split()))
    assert cell.offer(other_than=plan)
    assert arm.goals == []


def test_a_plan_lapses_when_another_task_starts(cell, arm):
    plan = cell.fail_a_task()
    cell.mark(Mark.TASK_START, task=OTHER)
    assert cell.reaches("lapsed").reason == "Another task has started."
    assert not cell.graph.approve(plan)[0]
    assert arm.goals == []


def test_a_recorded_task_gets_a_diagnosis_but_no_offer(cell, arm):
    cell.scene = scene("table")
    began = cell.mark(Mark.TASK_START, task=Task("old", "mug is on top of plate"))
    time.sleep(0.5 + STALE_AFTER)
    cell.offers.clear()
    cell.publish(TaskEvent(began + 0.4, Mark.TASK_END))
    assert cell.graph.answer(cell.diagnoses, began + 0.4).correction
    cell.graph.hear_from("explainer")
    assert "proposed" not in [offer.state for offer in cell.offers]


@pytest.mark.parametrize(
    ("outcome", "reason", "code"),
    [("reject", "rejected", ""), ("abort", "A box", "path_blocked"), ("hang", "No result", "")],
)
def test_a_goal_that_does_not_succeed_ends_the_correction(cell, arm, outcome, reason, code):
    arm.outcome = outcome
    assert cell.graph.approve(cell.fail_a_task())[0]
    assert reason in cell.reaches("stopped").reason
    cell.graph.until(lambda: cell.marks[-1].mark is Mark.TASK_END and cell.marks[-2].error)
    assert (cell.marks[-2].error_code, reason in cell.marks[-2].error) == (code, True)
    assert arm.goals == GOALS[:1]
    assert cell.graph.until(lambda: arm.cancelled.is_set() == (outcome == "hang"))


def test_a_step_seen_to_fail_stops_the_plan_and_is_explained_at_most_twice(cell, arm):
    arm.effect = lambda goal: None
    plan = cell.fail_a_task()
    for step in (3, 4):
        cell.offers.clear()
        assert cell.graph.approve(plan)[0]
        plan = cell.offer(other_than=plan)
        assert cell.graph.until(lambda step=step: cell.diagnoses[-1].failure.step == step)
    assert arm.goals == GOALS[:1] * 2

    assert cell.graph.approve(plan)[0]
    assert "person" in cell.reaches("waiting").reason
    answered = len(cell.diagnoses)
    assert not cell.graph.approve(plan)[0]
    cell.graph.until(lambda: len(cell.diagnoses) > answered)
    cell.graph.hear_from("explainer")
    assert cell.offers[-1].plan_id == plan
    assert [skill for skill, _ in arm.goals[2:]] == ["ask_person"]


def test_another_task_cancels_a_running_goal(cell, arm):
    arm.outcome = "hang"
    assert cell.graph.approve(cell.fail_a_task())[0]
    cell.graph.until(lambda: arm.goals)
    cell.mark(Mark.TASK_START, task=OTHER)
    assert cell.reaches("stopped").reason == "Cancelled."
    assert arm.cancelled.wait(PATIENCE)


@pytest.mark.parametrize(
    ("disturb", "reason", "code"),
    [
        (lambda cell: cell.stop_for_safety(), "safety stop", "safety_stop"),
        (
            lambda cell: setattr(cell, "scene", replace(cell.scene, sense_faults=(FROZEN,))),
            FROZEN.fix,
            "stale_scene",
        ),
        (lambda cell: cell.mark(Mark.STEP_START, step="wave"), "marked a step start", None),
        (lambda cell: cell.mark(Mark.STEP_END, task_id="old"), "marked a step end", "cancelled"),
    ],
    ids=["safety stop", "failed sense", "mark", "mark of another task"],
)
def test_an_approval_covers_one_goal_until_it_is_ended(cell, arm, disturb, reason, code):
    arm.outcome = "hang"
    assert cell.graph.approve(cell.fail_a_task(reason))[0]
    goal_id = cell.graph.until(lambda: arm.goal_id)
    assert (cell.vouches_for(goal_id), cell.vouches_for(bytes(16))) == (True, False)
    disturb(cell)
    assert reason in cell.reaches("stopped").reason
    assert (arm.cancelled.is_set(), cell.vouches_for(goal_id)) == (True, False)
    if code:
        cell.graph.until(lambda: cell.marks[-1].mark is Mark.TASK_END)
        assert cell.marks[-2].error_code == code
    assert arm.goals == GOALS[:1]


@pytest.mark.parametrize("is_during", [True, False], ids=["during a step", "between steps"])
def test_an_unplanned_change_ends_the_approval(cell, arm, is_during):
    held = scene(None)
    crowded = replace(held, objects=(*held.objects, SceneObject("box")))
    plan = cell.fail_a_task()
    if is_during:
        arm.effect = lambda goal: setattr(cell, "scene", crowded)
    else:
        cell.after_inspection = crowded
    assert cell.graph.approve(plan)[0]
    assert cell.reaches("stopped").reason == "The box has appeared."
    assert arm.goals == GOALS[:1]


def test_a_step_that_cannot_be_confirmed_waits_for_a_person(cell, arm):
    hidden = (SceneObject("mug", seen=False), *scene(None).objects[1:])
    unsure = replace(scene(None), objects=hidden, grip=Grip.UNKNOWN, held="")
    arm.effect = lambda goal: setattr(cell, "scene", unsure)
    plan = cell.fail_a_task()
    assert cell.graph.approve(plan)[0]
    assert 'Check that "pick up mug" worked' in cell.reaches("waiting").reason
    assert cell.checks[-1].verdict == "unknown"
    cell.show_explainer(scene(None))
    assert "afresh" in cell.graph.approve(plan)[1]
    cell.offer(other_than=plan)
    assert arm.goals == GOALS[:1]


def test_an_offer_outlasts_a_displaced_tasks_end_but_no_stop_fault_or_new_step(cell, arm):
    plan = cell.fail_a_task("latest")
    cell.mark(Mark.TASK_END, task_id="displaced")
    cell.stop_for_safety()
    cell.show_explainer(replace(cell.scene, sense_faults=(FROZEN,)))
    assert cell.offers[-1].state == "proposed"
    accepted, message = cell.graph.approve(plan)
    assert (accepted, FROZEN.fix in message) == (False, True)
    cell.scene = scene("table")
    cell.graph.retry(lambda: "afresh" in cell.graph.approve(plan)[1])

    second = cell.offer(other_than=plan)
    cell.offers.clear()
    cell.stop_for_safety()
    cell.graph.hear_from("explainer")
    assert cell.graph.approve(second) == (False, "The arm had a safety stop. Planning afresh.")

    third = cell.offer(other_than=second)
    cell.mark(Mark.STEP_START, step="wave")
    cell.graph.until(lambda: "step start" in cell.offers[-1].reason)
    assert (cell.graph.approve(third)[0], arm.goals) == (False, [])


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_restarted_explainer_never_carries_on_with_an_old_plan(cell, arm, how):
    arm.outcome = "hang"
    plan = cell.fail_a_task()
    assert cell.graph.approve(plan)[0]
    cell.graph.until(lambda: arm.goals)
    children = cell.graph.supervisor.children
    old = children["explainer"]
    old.send_signal(how)
    if how == signal.SIGINT:
        assert arm.cancelled.wait(PATIENCE)
    cell.graph.until(lambda: children["explainer"] is not old)
    arm.outcome = "abort"
    cell.graph.hear_from("explainer")
    assert cell.graph.approve(plan) == (False, "No correction is on offer.")
    assert arm.goals == GOALS[:1]
    cell.connect()
