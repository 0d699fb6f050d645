"""No claim without evidence: unseen objects, guesses, senses at fault, prose and opinions."""

from dataclasses import replace

import pytest
from reasoning.toy_cell import ToyCell

from reflect_ros.model.diagnosis import Verdict
from reflect_ros.model.robot import Grip
from reflect_ros.model.robot import RobotEventKind as Event
from reflect_ros.model.scene import UNKNOWN_OBJECT, Predicate, Relation, SceneObject
from reflect_ros.model.sense_fault import Sense, SenseFault
from reflect_ros.model.settings import Settings
from reflect_ros.model.summary import DISPLACED, Keyframe
from reflect_ros.model.task import Task
from reflect_ros.reasoning.diagnosis.unknowns import EvidenceGap, Undecided
from reflect_ros.reasoning.diagnosis.verdict import assess
from reflect_ros.reasoning.domain.error_codes import NOT_ALLOWED, REFUSALS, STOPS
from reflect_ros.reasoning.domain.facts import Fact
from reflect_ros.reasoning.domain.library import load_library
from reflect_ros.reasoning.llm.backends.local import LocalModel
from reflect_ros.reasoning.reasoner import Reasoner
from reflect_ros.reasoning.replay.grounded_task import ground
from reflect_ros.reasoning.replay.timeline import Timeline
from reflect_ros.robot.arm import Fault
from reflect_ros.summary.captions import read_captions

REASONER = Reasoner(Settings(llm={"enabled": False}))
SERVE = Task(success="apple is in bowl", plan=("pick up apple", "put apple in bowl"))
STORE = Task(
    success="apple is in drawer and drawer is closed",
    plan=("open drawer", "pick up apple", "put apple in drawer", "close drawer"),
)
CAUSE, FIX = "The picture has frozen.", "Restart the driver."


def run(task=SERVE, mishaps=None, instead=None, places=None):
    cell = ToyCell(dict.fromkeys(("apple", "pear", "bowl"), "on table") | (places or {}))
    for number, step in enumerate(task.plan, 1):
        cell.run(step, (mishaps or {}).get(number, ""), (instead or {}).get(number, ""))
    return cell.summary(task)


def edited(summary, edit, since=0.0):
    """With `edit` applied to each scene from that time on."""

    def scene(time, seen):
        return edit(seen) if seen and time >= since else seen

    return replace(
        summary,
        keyframes=tuple(replace(f, scene=scene(f.time, f.scene)) for f in summary.keyframes),
        subgoals=tuple(replace(s, scene=scene(s.end, s.scene)) for s in summary.subgoals),
        final_scene=scene(summary.duration, summary.final_scene),
    )


def without(name):
    return lambda scene: replace(
        scene,
        objects=tuple(thing for thing in scene.objects if thing.name != name),
        relations=tuple(r for r in scene.relations if name not in (r.subject, r.object)),
        held="" if scene.held == name else scene.held,
    )


def hiding(*names):
    return lambda scene: replace(
        scene,
        objects=tuple(replace(o, seen=o.seen and o.name not in names) for o in scene.objects),
        relations=tuple(
            replace(r, seen=r.seen and {r.subject, r.object}.isdisjoint(names))
            for r in scene.relations
        ),
    )


def as_policy(summary):
    frames = tuple(replace(frame, step=0, action="") for frame in summary.keyframes)
    return replace(summary, task=replace(summary.task, plan=()), keyframes=frames, subgoals=())


def at_fault(summary, sense, since):
    """As the summarizer leaves it."""
    if sense is Sense.GRIPPER:
        summary = edited(summary, lambda scene: replace(scene, grip=Grip.UNKNOWN, held=""), since)
        frames = (replace(f, events=()) if f.time >= since else f for f in summary.keyframes)
        summary = replace(summary, keyframes=tuple(frames))
    else:
        summary = edited(summary, lambda _: None, since)
    fault = SenseFault(since, sense, CAUSE, FIX)
    return replace(summary, sense_faults=(*summary.sense_faults, fault))


def with_frames(summary, *frames):
    ordered = sorted((*summary.keyframes, *frames), key=lambda frame: frame.time)
    return replace(summary, keyframes=tuple(ordered))


def unknown(summary):
    diagnosis = REASONER.diagnose(summary)
    assert (diagnosis.verdict, diagnosis.failure) == (Verdict.UNKNOWN, None), diagnosis.explanation
    return diagnosis.explanation


def cause(summary):
    return REASONER.diagnose(summary).failure.cause


both_ways = pytest.mark.parametrize("form", [lambda summary: summary, as_policy])


@both_ways
@pytest.mark.parametrize("absent", ["apple", "bowl"])
@pytest.mark.parametrize("goal", ["apple is in bowl", "apple is not in bowl"])
def test_nothing_is_concluded_about_what_was_never_seen(form, absent, goal):
    summary = edited(run(mishaps={2: "miss"}), without(absent))
    plan = SERVE.plan if "not" not in goal else ()
    summary = replace(summary, task=Task(success=goal, plan=plan))
    summary = form(summary) if plan else as_policy(summary)
    assert f"The {absent} was never detected; if it is in view, teach it" in unknown(summary)


def test_fingers_that_hold_something_do_not_show_an_object_that_was_never_seen():
    task = Task(success="apple is held", plan=("pick up apple",))
    summary = edited(run(task), without("apple"))
    check = REASONER.check_step(summary)
    assert check.verdict is Verdict.UNKNOWN
    assert "The apple was never detected" in check.reason
    assert "The apple was never detected" in unknown(summary)


def test_a_slip_is_felt_whether_or_not_the_load_was_seen():
    diagnosis = REASONER.diagnose(edited(run(mishaps={2: "drop"}), without("apple")))
    assert diagnosis.explanation.startswith("The robot dropped what it took for the apple")
    assert "The apple was never detected" in diagnosis.limits[0]


@pytest.mark.parametrize(("edit", "since"), [(without, 0), (without, 5), (hiding, 5)])
def test_the_wrong_object_needs_the_right_one_seen_elsewhere(edit, since):
    summary = run(instead={1: "pick up pear", 2: "put pear in bowl"})
    assert cause(summary) == "wrong_object"
    assert "apple" in unknown(edited(summary, edit("apple"), since))


@both_ways
@pytest.mark.parametrize("mishap", ["", "miss"])
def test_a_guess_at_where_a_load_landed_is_neither_success_nor_blame(form, mishap):
    summary = form(edited(run(mishaps={2: mishap}), hiding("apple", "bowl"), since=15))
    assert "hidden or out of view from 00:15 on; give the camera a clear view" in unknown(summary)


def test_what_hides_the_place_is_named():
    summary = edited(run(), hiding("apple", "bowl"), since=15)
    cover = Relation("pear", Predicate.OCCLUDING, "bowl")
    summary = edited(summary, lambda seen: replace(seen, relations=(*seen.relations, cover)), 15)
    assert "and the pear was occluding the bowl; give" in unknown(summary)


@both_ways
@pytest.mark.parametrize(("mishap", "verdict"), [("", "success"), ("miss", "failure")])
def test_what_was_seen_to_land_is_remembered(form, mishap, verdict):
    summary = form(edited(run(mishaps={2: mishap}), hiding("apple", "bowl"), since=16))
    assert REASONER.diagnose(summary).verdict == verdict


@both_ways
def test_what_was_seen_in_a_drawer_is_there_once_it_is_shut(form):
    summary = run(STORE)
    grasp = replace(summary.keyframes[-1], events=(Event.GRASP,))
    summary = replace(summary, keyframes=(*summary.keyframes[:-1], grasp))
    assert REASONER.diagnose(form(summary)).verdict is Verdict.SUCCESS


@both_ways
def test_a_load_let_go_in_a_taught_drawer_need_not_be_seen_there(form):
    summary = form(edited(run(STORE), hiding("apple"), since=25))
    handle = {"closed": (0, -0.1, 0, 0, 0, 0, 1), "open": (0, -0.3, 0, 0, 0, 0, 1)}
    drawer = {"center": (0, 0, 0), "size": (0.2, 0.2, 0.1), "handle": handle, "hollow": True}
    taught = Reasoner(Settings(llm={"enabled": False}, cell={"fixtures": {"drawer": drawer}}))
    assert taught.diagnose(summary).verdict is Verdict.SUCCESS
    unknown(summary)


@both_ways
@pytest.mark.parametrize("goal", ["faucet is on", "faucet is off"])
def test_a_state_that_was_hidden_while_the_robot_worked_is_not_known(form, goal):
    task = Task(success=goal, plan=(f"toggle {goal.split()[-1]} faucet",))
    summary = edited(run(task, {1: "fumble"}), hiding("faucet"), since=1)
    assert "The faucet was hidden" in unknown(form(summary))


@both_ways
@pytest.mark.parametrize("sense", [Sense.CAMERA, Sense.ARM])
@pytest.mark.parametrize("since", [0, 2, 12])
@pytest.mark.parametrize("mishap", ["", "miss"])
def test_without_sight_the_faults_cause_and_fix_would_settle_it(form, sense, since, mishap):
    explanation = unknown(form(at_fault(run(mishaps={2: mishap}), sense, since)))
    assert explanation.endswith(f"from 00:{since:02}. The picture has frozen; restart the driver.")


def test_a_step_check_gives_the_faults_fix_too():
    check = REASONER.check_step(at_fault(run(), Sense.CAMERA, 12))
    assert (check.verdict, check.reason[-19:]) == (Verdict.UNKNOWN, "restart the driver.")


def test_a_scene_from_before_later_work_in_the_dark_shows_no_success():
    task = replace(SERVE, plan=(*SERVE.plan, "pick up pear", "put pear on table"))
    assert REASONER.diagnose(run(task)).verdict is Verdict.SUCCESS
    unknown(at_fault(run(task), Sense.CAMERA, 21))


def test_an_outcome_that_was_seen_stands_until_the_gripper_works_unseen():
    summary = at_fault(run(), Sense.CAMERA, 16)
    assert REASONER.diagnose(summary).verdict is Verdict.SUCCESS
    unknown(with_frames(summary, Keyframe(18, 2, SERVE.plan[1], None, (), (Event.GRASP,))))
    unknown(at_fault(summary, Sense.GRIPPER, 16))


def test_a_picture_from_just_before_a_slip_does_not_undo_it():
    summary = run(mishaps={2: "drop"})
    held = summary.keyframes[1].scene
    late = Keyframe(15.1, 2, SERVE.plan[1], held, ("something drops",))
    frames = (*summary.keyframes[:2], replace(summary.keyframes[2], scene=held), late)
    failure = REASONER.diagnose(at_fault(replace(summary, keyframes=frames), Sense.CAMERA, 16))
    assert (failure.failure.cause, failure.failure.time) == ("dropped", 15)


@pytest.mark.parametrize(
    ("mishaps", "verdict", "found"),
    [({}, "success", None), ({1: "fumble"}, "failure", ("no_effect", 1))],
)
def test_without_the_gripper_sight_decides(mishaps, verdict, found):
    diagnosis = REASONER.diagnose(at_fault(run(mishaps=mishaps), Sense.GRIPPER, 0))
    failure = diagnosis.failure
    assert (diagnosis.verdict, failure and (failure.cause, failure.step)) == (verdict, found)


def test_a_release_that_the_gripper_could_not_report_is_no_drop():
    assert cause(at_fault(run(mishaps={2: "miss"}), Sense.GRIPPER, 12)) == "misplaced"


def test_a_nameless_load_that_is_not_in_sight_is_no_wrong_object():
    def still_holding(scene):
        ghost = SceneObject(UNKNOWN_OBJECT, seen=False)
        return replace(scene, objects=(*scene.objects, ghost), grip=Grip.HOLDING, held=ghost.name)

    assert cause(edited(run(mishaps={2: "miss"}), still_holding, since=15)) == "misplaced"


def test_a_grip_from_before_the_grippers_fault_shows_no_success():
    task = Task(success="apple is held", plan=("pick up apple",))
    assert "restart the driver" in unknown(at_fault(run(task), Sense.GRIPPER, 7))


def test_a_task_that_was_not_watched_gets_no_verdict():
    summary = replace(run(), limits=(DISPLACED,), task_id="a1")
    assert "run it again" in unknown(summary)
    assert REASONER.diagnose(summary).task_id == REASONER.check_step(summary).task_id == "a1"


@pytest.mark.parametrize(
    ("task", "remedy"),
    [
        (replace(SERVE, success="apple is in bowl without a bruise"), "reword it as where"),
        (replace(SERVE, success="apple is shiny"), "teach its states"),
        (Task(plan=("wait",)), "give it a `success`"),
    ],
)
def test_each_unknown_says_what_would_settle_it(task, remedy):
    steps = {number: "fumble" for number, step in enumerate(task.plan, 1) if step == "wait"}
    assert remedy in unknown(run(task, steps))


def test_a_step_outside_the_library_says_how_to_have_it_checked():
    check = REASONER.check_step(run(Task(plan=("juggle apple",)), {1: "fumble"}))
    assert "add its wording and effects to reasoning.library" in check.reason


def test_an_unknown_cannot_be_built_without_a_remedy():
    with pytest.raises(ValueError, match="settle"):
        Undecided("it is not known", ())
    with pytest.raises(ValueError, match="settle"):
        EvidenceGap("it was not seen", " ")


@pytest.mark.parametrize(
    ("error", "code", "expected"),
    [
        ("PlanningError: no collision-free path found", "", "no_effect"),
        ("RuntimeError: the emergency stop topic is missing", "", "no_effect"),
        ("Error: the blocking call timed out, port occupied", "", "no_effect"),
        ("It stopped.", Fault.SAFETY_STOP, "safety_stop"),
        ("It met 80 N.", Fault.FORCE_LIMIT, "safety_stop"),
        ("No way.", Fault.PATH_BLOCKED, "blocked"),
        ("", "blocked", "blocked"),
        ("It is full.", Fault.NO_ROOM, "occupied"),
        ("The approval has ended.", Fault.CANCELLED, "other"),
        ("A collision would follow.", Fault.OUT_OF_REACH, "no_effect"),
    ],
)
def test_a_cause_comes_from_the_code_and_never_from_the_prose(error, code, expected):
    summary = run(replace(SERVE, plan=SERVE.plan[:1]), {1: "fumble"})
    step = replace(summary.subgoals[0], error=error, error_code=code)
    assert cause(replace(summary, task=SERVE, subgoals=(step,))) == expected

    between = replace(run(replace(SERVE, plan=SERVE.plan[:1])), task=SERVE)
    aborted = cause(replace(between, error=error, error_code=code))
    assert aborted == ("safety_stop" if expected == "safety_stop" else "other")


def test_a_step_that_was_refused_for_want_of_sight_is_no_failure():
    summary = at_fault(run(replace(SERVE, plan=SERVE.plan[:1]), {1: "fumble"}), Sense.CAMERA, 1)
    refusal = {"error": "The scene is old.", "error_code": Fault.STALE_SCENE}
    step = replace(summary.subgoals[0], **refusal)
    assert "restart the driver" in unknown(
        replace(summary, task=SERVE, subgoals=(step,), **refusal)
    )


def test_the_codes_are_the_skill_servers():
    assert {*STOPS, *NOT_ALLOWED, *(codes[0] for codes in REFUSALS.values())} <= {*Fault}


@pytest.mark.parametrize(
    ("heard", "is_stop"),
    [("collision", True), ("e-stop siren", True), ("no collision", False),
     ("collision warning chime", False)],
)  # fmt: skip
def test_a_caption_reports_a_stop_as_an_event(tmp_path, heard, is_stop):
    (path := tmp_path / "run.txt").write_text(
        "00:05. Action: pick up apple. Visual observation: apple, bowl. "
        f"nothing is inside robot gripper. Auditory observation: {heard}."
    )
    assert (cause(read_captions(path, SERVE)) == "safety_stop") == is_stop


def test_the_embedded_model_is_never_asked_to_judge(monkeypatch):
    asked = []

    def complete(_, request):
        asked.append(request.purpose)
        return request.exchange('{"relation 1": "entailment"}')

    monkeypatch.setattr(LocalModel, "complete", complete)
    summary = run(replace(SERVE, success="apple is in bowl without a bruise"), {2: "miss"})
    assert Reasoner(Settings()).diagnose(summary).verdict is not Verdict.SUCCESS
    assert not {"judgement", "cause"} & {*asked}


@pytest.mark.parametrize(("holds", "verdict"), [(True, "success"), (False, "failure")])
def test_a_models_judgement_is_called_that_and_is_no_evidence(holds, verdict):
    summary = run(replace(SERVE, success="apple is in bowl and apple is shiny"))
    timeline = Timeline(ground(summary, load_library(())))
    assessment = assess(timeline, {Fact("apple", "shiny"): holds})
    assert assessment.verdict == verdict
    assert "the LLM judges" in assessment.explanation
    assert not any("shiny" in item.text for item in assessment.evidence)
