"""The rules of an approved correction, with a scripted arm, scene and checks, and without ROS."""

from dataclasses import replace

import pytest

from reflect_ros.model.diagnosis import ASK_PERSON, SkillCall, StepCheck, Verdict
from reflect_ros.model.scene import SceneGraph, SceneObject
from reflect_ros.pipeline.correction_executor import CorrectionExecutor, SkillFailure

OPEN, CLOSE = (SkillCall(skill, ("drawer",), f"{skill} drawer") for skill in ("open", "close"))
ASK = SkillCall(ASK_PERSON, ("help",), "help")
PLANNED = SceneGraph(0.0, (SceneObject("drawer"),))
CROWDED = replace(PLANNED, objects=(*PLANNED.objects, SceneObject("box")))


class ScriptedIo:
    def __init__(self, is_observed=True, **script):
        self.now = self.at_end = self.after_step = PLANNED
        self.verdict, self.stale, self.failure = Verdict.SUCCESS, "", None
        self.meanwhile = lambda: None
        self.__dict__.update(script)
        self.marks, self.executed = [], []
        self.executor = CorrectionExecutor(self, 0, is_observed)

    def run(self, *steps):
        return self.executor.run(steps, PLANNED)

    def mark(self, mark, **details):
        self.marks.append((mark, details.get("error_code")))
        return float(len(self.marks))

    def execute(self, step, cancel):
        self.executed.append(step)
        self.meanwhile()
        return SkillFailure("Cancelled.", "cancelled") if cancel.is_set() else self.failure

    def scene(self):
        return self.now

    def discard_scene(self):
        self.now = self.after_step

    def staleness(self):
        return self.stale

    def take_check(self, ended):
        return self.verdict and StepCheck(1, OPEN.text, self.verdict)

    def scene_at(self, ended):
        return self.at_end


def test_each_step_runs_once_between_its_marks():
    io = ScriptedIo()
    assert (io.run(OPEN, CLOSE), io.executed) == (("done", ""), [OPEN, CLOSE])
    assert [mark for mark, _ in io.marks] == ["task_resume", *["step_start", "step_end"] * 2]


@pytest.mark.parametrize(
    ("script", "state", "reason", "executed"),
    [
        ({"stale": "Nothing has been seen."}, "stopped", "Nothing has been seen.", []),
        ({"now": CROWDED}, "stopped", "The box has appeared.", []),
        ({"failure": SkillFailure("Full.", "no_room")}, "stopped", "no_room: Full.", [OPEN]),
        ({"verdict": None}, "stopped", "The step was never checked.", [OPEN]),
        ({"verdict": Verdict.FAILURE}, "stopped", "The step failed.", [OPEN]),
        ({"verdict": Verdict.UNKNOWN}, "waiting", 'Check that "open drawer" worked', [OPEN]),
        ({"at_end": CROWDED, "after_step": CROWDED}, "stopped", "The box has appeared.", [OPEN]),
        ({"after_step": CROWDED}, "stopped", "The box has appeared.", [OPEN]),
        ({"after_step": None}, "stopped", "No new scene has come.", [OPEN]),
    ],
)
def test_nothing_moves_once_a_rule_is_broken(script, state, reason, executed):
    io = ScriptedIo(**script)
    result = io.run(OPEN, CLOSE)
    assert (result[0], io.executed) == (state, executed)
    assert result[1].startswith(reason)


def test_a_persons_step_ends_execution():
    io = ScriptedIo()
    assert (io.run(OPEN, ASK, CLOSE), io.executed) == (("waiting", "help"), [OPEN, ASK])


def test_a_revoked_approval_cancels_the_step_and_gives_its_own_reason():
    io = ScriptedIo()
    io.meanwhile = lambda: io.executor.revoke(SkillFailure("It stopped.", "safety_stop"))
    assert (io.run(OPEN, CLOSE), io.executed) == (("stopped", "safety_stop: It stopped."), [OPEN])
    assert io.marks[-1] == ("step_end", "safety_stop")


@pytest.mark.parametrize("step", [OPEN, ASK])
def test_no_step_starts_after_the_approval_has_ended(step):
    io = ScriptedIo()
    io.executor.revoke(SkillFailure("Cancelled."))
    assert (io.run(step), io.executed) == (("stopped", "Cancelled."), [])


def test_a_replay_does_not_expect_its_scenes_to_show_the_steps():
    io = ScriptedIo(is_observed=False, now=CROWDED, verdict=None)
    assert (io.run(OPEN, CLOSE), io.executed) == (("done", ""), [OPEN, CLOSE])
