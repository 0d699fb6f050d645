"""Passes work from the executor's thread to another, and from another to the executor's."""

from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from rclpy.node import Node
from rclpy.task import Future

ResultT = TypeVar("ResultT")


def on_executor(node: Node, call: Callable[[], ResultT]) -> ResultT:
    """For an action client's requests: Jazzy can lose the answer to one from any other thread."""
    outcome: futures.Future[ResultT] = futures.Future()

    def settle() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    executor: Any = node.executor
    executor.create_task(settle)
    return outcome.result()


class Jobs:
    """Blocking work, from an action's callback to the one thread that may do it."""

    def __init__(self, node: Node) -> None:
        self._waiting: SimpleQueue[tuple[Callable[[], Any], Future]] = SimpleQueue()
        self._wake = node.create_guard_condition(lambda: None)

    async def result(self, job: Callable[[], Any]) -> Any:
        """What `job` returns. Meanwhile the executor is free, as for a cancel request."""
        future: Future[Any] = Future()
        self._waiting.put((job, future))
        return await future

    def do_next(self, timeout: float) -> bool:
        """Runs the next job, if one comes in time, and returns whether it did."""
        with suppress(Empty):
            job, future = self._waiting.get(timeout=timeout)
            future.set_result(job())
            self._wake.trigger()
            return True
        return False
