"""Runs a job on each bag, on this machine or on a Dask cluster. A bag may kill its worker."""

import logging
import os
import signal
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import active_children, get_context, parent_process
from pathlib import Path
from threading import Thread

from reflect_ros.batch.job import Outcome
from reflect_ros.model.errors import InputError

Work = Callable[[Path], Outcome]
Outcomes = Generator[Outcome, None, None]
WORKER_DIED = "its worker died, perhaps for lack of memory"
CONNECT_SECONDS = 10
logger = logging.getLogger(__name__)


def run_here(work: Work, bags: Sequence[Path], workers: int) -> Outcomes:
    """Each process is a pool of its own, so that a crash is attributed to the right bag."""
    others = set(active_children())
    waiting, idle = list(reversed(bags)), [_new_worker() for _ in range(workers)]
    running: dict[Future[Outcome], tuple[Path, ProcessPoolExecutor]] = {}
    try:
        while waiting or running:
            while waiting and idle:
                bag, worker = waiting.pop(), idle.pop()
                running[worker.submit(work, bag)] = bag, worker
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                bag, worker = running.pop(future)
                has_died = isinstance(future.exception(), BrokenProcessPool)
                idle.append(_new_worker() if has_died else worker)
                yield Outcome(bag, error=WORKER_DIED) if has_died else future.result()
    finally:
        for process in set(active_children()) - others:
            process.terminate()


def _new_worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, get_context("spawn"), _follow_parent)


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a killed parent must leave no models in memory."""

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()


def run_on_cluster(work: Work, bags: Sequence[Path], address: str) -> Outcomes:
    """The scheduler gives a lost worker's bags to the others."""
    from distributed import Client, KilledWorker, as_completed

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error
    with client:
        if not client.nthreads():
            logger.warning("Waiting for a worker to join %s.", address)
        futures = dict(zip(client.map(work, bags, pure=False), bags, strict=True))
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except KilledWorker:
                yield Outcome(futures[future], error=WORKER_DIED)
            except CancelledError as error:
                raise InputError(
                    f"the scheduler at {address} is gone; run again to resume"
                ) from error
            future.release()
