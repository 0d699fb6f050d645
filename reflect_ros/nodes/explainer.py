"""Summaries in; step checks, diagnoses and corrections out."""

import time
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from queue import Empty, SimpleQueue

from reflect_ros.messages.channels import DIAGNOSIS, PROPOSED_STATES, STEP_CHECKS, SUMMARY, VERDICT
from reflect_ros.model.diagnosis import Diagnosis
from reflect_ros.model.summary import Summary
from reflect_ros.model.task import Mark, Task, TaskEvent
from reflect_ros.nodes.support import ChannelPublisher, ReflectNode, run
from reflect_ros.nodes.support.corrections import Corrector
from reflect_ros.nodes.support.episodes import open_archive
from reflect_ros.pipeline.state_proposals import proposals
from reflect_ros.reasoning.reasoner import Reasoner
from reflect_ros.recording.episode import StoredAttempt
from reflect_ros.recording.result import Result
from reflect_ros.report.filing import file_result

# A stored summary that no message has brought within this many seconds was missed.
IDLE = 3.0
# Remembered so that an attempt whose result cannot be stored is still answered only once.
TRIED = 200
Key = tuple[str, float, float, int]


class Explainer(ReflectNode):
    def __init__(self) -> None:
        super().__init__("explainer")
        self._reasoner = Reasoner(self.settings)
        self._publish_check = ChannelPublisher(self, STEP_CHECKS)
        self._publish_verdict = ChannelPublisher(self, VERDICT)
        self._publish_diagnosis = ChannelPublisher(self, DIAGNOSIS)
        self._corrector = Corrector(self)
        self.follow_task(self._on_mark)
        self._archive = open_archive(self)
        self._tried: deque[StoredAttempt | None] = deque(maxlen=TRIED)
        self._caught_up: dict[Key, Diagnosis] = {}
        """The last diagnosis of a stored summary, in case that summary's message is only late."""
        self._queue: SimpleQueue[Summary | Task] = SimpleQueue()
        self.listen(SUMMARY, self._on_summary)
        self._publish_states = ChannelPublisher(self, PROPOSED_STATES)
        self.in_background(self._work)

    def close(self) -> None:
        self._corrector.stop()

    def _on_mark(self, event: TaskEvent) -> None:
        self._corrector.on_mark(event)
        if event.mark is Mark.TASK_START:
            event.check_size()
            self._queue.put(event.task)

    def _on_summary(self, summary: Summary) -> None:
        if summary.finished:
            self._queue.put(summary)
            return
        # Here and not in the queue, so that no check waits behind the last task's LLM call.
        check = replace(self._reasoner.check_step(summary), stamp=summary.end)
        self._publish_check(check)
        self._corrector.on_check(check)

    def _work(self) -> None:
        self.load_models(self._reasoner.warm_up)
        while True:
            try:
                work = self._queue.get(timeout=IDLE)
            except Empty:
                self._catch_up()
                continue
            with self.health.guard("diagnosis"):
                if isinstance(work, Summary):
                    self._answer(work)
                else:
                    for proposal in proposals(work, self._reasoner, self.settings):
                        self._publish_states(proposal)

    def _answer(self, summary: Summary) -> None:
        """The summarizer stores a summary before it publishes it, unless the disk is full."""
        stored = (attempt for attempt, kept in self._untried() if _key(kept) == _key(summary))
        attempt, early = next(stored, None), self._caught_up.pop(_key(summary), None)
        diagnosis = early if early and not attempt else self._explain(summary, attempt)
        self.health.latency(summary.end)
        self._corrector.offer(diagnosis.correction, summary)

    def _catch_up(self) -> None:
        """Explains tasks that ended while no explainer ran. Too old for a correction offer."""
        with self.health.guard("stored episodes"):
            for attempt, summary in self._untried():
                if time.time() - attempt.saved > IDLE and self._queue.empty():
                    self._caught_up = {_key(summary): self._explain(summary, attempt)}

    def _untried(self) -> Iterator[tuple[StoredAttempt, Summary]]:
        return (found for found in self._archive.unanswered() if found[0] not in self._tried)

    def _explain(self, summary: Summary, stored: StoredAttempt | None) -> Diagnosis:
        def on_verdict(early: Diagnosis) -> None:
            self._publish_verdict(replace(early, stamp=summary.end))

        self._tried.append(stored)
        diagnosis = replace(self._reasoner.diagnose(summary, on_verdict), stamp=summary.end)
        with self.health.guard("report"):
            diagnosis = file_result(Result(summary, diagnosis, stored)).diagnosis
        self._publish_diagnosis(diagnosis)
        self.get_logger().info(f"{diagnosis.verdict.capitalize()}: {diagnosis.explanation}")
        if stored:
            self.get_logger().info(f"Report: {stored.folder / 'report.html'}")
        return diagnosis


def _key(summary: Summary) -> Key:
    """Identifies an attempt. A stamp loses a little to rounding in a message."""
    return summary.task_id, round(summary.stamp, 3), summary.duration, summary.first_step


if __name__ == "__main__":
    run(Explainer)
