"""The LLM's part, against a scripted server over real HTTP on loopback."""

import json
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from reasoning.llm_inputs import CAPITAL, SERVE, run
from reasoning.toy_cell import ToyCell

from reflect_ros.model.diagnosis import Author, Verdict
from reflect_ros.model.errors import InputError
from reflect_ros.model.files.yaml_file import validate
from reflect_ros.model.scene import Target
from reflect_ros.model.settings import Settings
from reflect_ros.model.settings.reasoning import LlmSettings
from reflect_ros.model.task import Task
from reflect_ros.reasoning.correction.planner import CorrectionPlanner
from reflect_ros.reasoning.llm.backends.request import LlmError, estimate_tokens
from reflect_ros.reasoning.llm.backends.server import Server
from reflect_ros.reasoning.reasoner import Reasoner

GOOD = "The apple slipped from the gripper at 00:15 and fell onto the table."
KEY = "made-up-key-1234"


def says(content, finish="stop", read=None, **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"content": content, **message}}
    return 200, {
        "choices": [choice],
        "usage": {"prompt_tokens": read or 90, "completion_tokens": 9},
    }


def fails(status, message=""):
    return status, {"error": {"message": message}}


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"key": self.headers["Authorization"]})
        if not self.server.replies:
            self.server.released.wait()
            return
        status, reply = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Gives its replies in turn, then hangs."""
    monkeypatch.setenv("REFLECT_LLM_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.requests, server.released = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"

        def reasoner(*replies, method="evidence", **llm):
            server.replies = list(replies)
            return Reasoner(Settings(method=method, llm={"base_url": server.url, **llm}))

        server.reasoner = reasoner
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.released.set()
        server.shutdown()


def test_the_verdict_comes_before_the_llm_is_asked(server):
    early = []
    reasoner = server.reasoner(says(f"<think>Hm.</think>{GOOD}"))
    final = reasoner.diagnose(run(), lambda result: early.append((result, len(server.requests))))
    ((first, calls),) = early
    assert (calls, first.explained_by) == (0, Author.EVIDENCE)
    assert (final.explanation, final.explained_by, final.limits) == (GOOD, Author.LLM, ())
    assert (final.failure, final.correction) == (first.failure, first.correction)
    assert server.requests[0]["key"] == f"Bearer {KEY}"
    assert server.requests[0]["temperature"] == 0


@pytest.mark.parametrize(
    ("replies", "limit"),
    [
        ([says("The robot dropped the apple on the knife.")], '"knife" is not in the summary'),
        ([says("The robot dropped the apple at 03:00.")], "nothing was recorded at 03:00"),
        ([says("The robot dropped the apple at 00:05.")], "not 00:05"),
        ([says("The robot collided and dropped the apple.")], 'not bear out "collided"'),
        ([says("The robot successfully dropped the apple.")], "says that the task succeeded"),
        ([says("The robot dropped it.")], 'leaves out "apple"'),
        ([says("The apple was dropped, and the apple is inside the bowl.")], "which was not seen"),
        ([says("The robot dropped the apple", "length")], "llm.thinking_tokens"),
        ([says(None, "length")], "cut off"),
        ([says(None, refusal="No.")], "refused"),
        ([says("")], "empty"),
        ([fails(400, "context_length_exceeded")], "overflowed"),
        ([fails(400, "exceed_context_size_error")], "overflowed"),
        ([fails(401, f"Incorrect API key: {KEY}")], "REFLECT_LLM_KEY"),
        ([fails(500), fails(500)], "status 500"),
        ([(200, "hello")], "not a chat completion"),
        ([says(f"Your key is {KEY}")], "was not used"),
    ],
)
def test_a_bad_answer_leaves_the_evidences_own(server, caplog, replies, limit):
    caplog.set_level("DEBUG")
    diagnosis = server.reasoner(*replies).diagnose(run())
    assert (diagnosis.failure.cause, diagnosis.explained_by) == ("dropped", Author.EVIDENCE)
    assert diagnosis.explanation.startswith("The robot dropped the apple at 00:15")
    assert len(diagnosis.correction) == 2
    assert limit in diagnosis.limits[-1]
    assert len(server.requests) == len(replies)
    assert KEY not in repr(diagnosis) + caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "The robot successfully picked up the apple but dropped it.",
        "The apple fell, so the robot did not fully succeed.",
        "The robot moved in order to put the apple in the bowl, and it slipped.",
    ],
)
def test_a_fair_paraphrase_is_shown(server, text):
    assert server.reasoner(says(text)).diagnose(run()).explanation == text


def run_plan(goal, *steps, does=""):
    cell = ToyCell({"apple": "on table", "lemon": "on table", "bowl": "on table"})
    for step in steps:
        cell.run(step, does=does)
    return cell.summary(Task(success=goal, plan=steps))


MISSED, STOPPED = run(mishap="miss"), run(mishap="stop")
SWAPPED = run_plan("apple is held", "pick up apple", does="pick up lemon")
REVERSED = run_plan(SERVE.success, *reversed(SERVE.plan))
MISTAKEN = run_plan(SERVE.success, "pick up apple", "put apple in sink")
FORGOTTEN = run_plan("faucet is off", "toggle on faucet", "open drawer")


@pytest.mark.parametrize(
    ("summary", "fair", "unfair"),
    [
        (run(), "The apple was in the gripper, but fell.", "The apple is on top of the table."),
        (run(), "The robot lost the apple.", "The robot did not drop the apple."),
        (run(), "The apple fell on the table.", "The robot dropped the apple into the bowl."),
        (
            MISSED,
            "The robot put the apple on the table instead of in the bowl.",
            "The apple is inside the bowl, not on top of the table.",
        ),
        (
            STOPPED,
            "The task failed due to a protective stop.",
            "A protective stop halted the robot due to the presence of the bowl.",
        ),
        (
            SWAPPED,
            "The robot picked up the lemon rather than the apple.",
            'The robot took the apple instead of the lemon during step 1 ("pick up apple").',
        ),
        (
            REVERSED,
            "The robot must pick up the apple before it puts it in the bowl.",
            "The robot must put the apple in the bowl before it picks up the apple.",
        ),
        (
            MISTAKEN,
            "The plan should put the apple in the bowl instead of the sink.",
            "The plan should put the apple in the sink instead of the bowl.",
        ),
        (
            FORGOTTEN,
            "The plan lacks a step to turn off the faucet, so the faucet is still on.",
            "The plan lacks a step to turn off the faucet, so the faucet is off.",
        ),
    ],
)
def test_an_explanation_must_give_the_cause_the_right_way_round(server, summary, fair, unfair):
    reasoner = server.reasoner(says(fair), says(unfair))
    assert reasoner.diagnose(summary).explanation == fair
    assert reasoner.diagnose(summary).explained_by is Author.EVIDENCE


def test_a_silent_server_is_given_up_on(server):
    diagnosis = server.reasoner(timeout=0.3).diagnose(run())
    assert diagnosis.failure.cause == "dropped"
    assert "no answer within 0.3 s" in diagnosis.limits[-1]


def test_a_server_that_is_down_is_no_robot_failure():
    with socket.create_server(("127.0.0.1", 0)) as closed:
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
    reasoner = Reasoner(Settings(method="paper", llm={"base_url": url, "retries": 0}))
    diagnosis = reasoner.diagnose(run(mishap=""))
    assert diagnosis.verdict is Verdict.SUCCESS
    assert "The LLM is unavailable" in diagnosis.limits[0]


def test_a_busy_server_is_asked_again(server):
    assert server.reasoner(fails(429), says(GOOD)).diagnose(run()).explanation == GOOD


def test_a_reasoning_model_gets_its_own_parameters(server):
    refusal = fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
    assert server.reasoner(refusal, says(GOOD)).diagnose(run()).explanation == GOOD
    assert server.requests[1]["max_completion_tokens"] > 4000
    assert not {"max_tokens", "temperature"} & server.requests[1].keys()


def test_a_prompt_that_was_silently_cut_is_an_overflow(server):
    server.replies = [says(GOOD, read=2050)]
    with pytest.raises(LlmError, match="overflowed"):
        Server(LlmSettings(base_url=server.url)).complete(replace(CAPITAL, prompt="word " * 8000))


def test_an_address_may_hold_no_key():
    with pytest.raises(InputError, match="must hold no key") as refused:
        validate(Settings, {"llm": {"base_url": f"http://me:{KEY}@127.0.0.1/v1"}}, "cell.yaml")
    assert KEY not in str(refused.value)


def test_a_long_episode_fits_the_budget_and_pictures_go_only_when_asked(server):
    summary = run()
    frame = summary.keyframes[1]
    scene = replace(frame.scene, picture=b"jpeg")
    text = "00:05. Action: pick up apple. Visual observation: apple is near box {}."
    many = [replace(frame, scene=scene, caption=text.format(number)) for number in range(2000)]
    summary = replace(summary, keyframes=(summary.keyframes[0], *many, summary.keyframes[2]))
    for vision in (False, True):
        server.reasoner(says(GOOD), context_tokens=2048, vision=vision).diagnose(summary)
    plain, seeing = (request["messages"][1]["content"] for request in server.requests)
    assert "near box" in plain
    assert estimate_tokens(plain) < 2048
    assert [part["type"] for part in seeing] == ["text", *["image_url"] * 3]


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("entailment", "success"),
        ("neutral", "unknown"),
        ("contradiction", "failure"),
        ("?", "unknown"),
    ],
)
def test_the_llm_judges_a_goal_that_no_rule_covers(server, answer, verdict):
    replies = says(json.dumps({"relation 1": answer})), says('{"cause": "misplaced"}'), says("No.")
    task = replace(SERVE, success="apple is in bowl without a bruise")
    diagnosis = server.reasoner(*replies).diagnose(run(task, ""))
    assert diagnosis.verdict == verdict
    assert server.requests[0]["response_format"]["json_schema"]["strict"]
    if diagnosis.failure:
        assert (diagnosis.failure.cause, len(diagnosis.exchanges)) == ("misplaced", 3)
        assert [call.skill for call in diagnosis.correction] == ["ask_person"]


@pytest.mark.parametrize(
    ("proposal", "skills"),
    [
        ("1. Grab the apple\n2. Place the apple into the bowl", ["pick_up", "put_in"]),
        ("1. Place the apple into the bowl", ["ask_person"]),
        ("1. Grab the apple\n2. Slice the apple\n3. Put apple in bowl", ["ask_person"]),
    ],
)
def test_where_search_fails_the_llms_plan_is_offered_only_if_proved(
    server, monkeypatch, proposal, skills
):
    monkeypatch.setattr(CorrectionPlanner, "search", lambda self: None)
    diagnosis = server.reasoner(says(proposal), says(GOOD)).diagnose(run())
    assert [call.skill for call in diagnosis.correction] == skills


def test_the_papers_method_asks_once_a_subgoal_and_three_times_more(server):
    replies = (
        '{"achieved": "yes"}',
        '{"achieved": "no"}',
        "The apple fell.",
        '{"time": "00:20", "cause": "dropped"}',
        "Pick the apple up\nPut the apple into the bowl",
    )
    diagnosis = server.reasoner(*map(says, replies), method="paper").diagnose(run())
    failure = diagnosis.failure
    assert (failure.cause, failure.step, failure.time) == ("dropped", 2, 20)
    assert (diagnosis.explanation, len(diagnosis.exchanges)) == ("The apple fell.", 5)
    assert [call.text for call in diagnosis.correction] == ["pick up apple", "put apple in bowl"]


def test_states_are_proposed_once_and_only_for_strangers(server):
    reasoner = server.reasoner(says('{"valve": "closed or open", "brick": "none"}'))
    given = (Target("valve", "brass valve"), Target("brick", "brick"), Target("apple", "apple"))
    expected = (replace(given[0], states=(("closed", "open"),)), *given[1:])
    assert reasoner.propose_states(given) == reasoner.propose_states(given) == expected
    assert len(server.requests) == 1
