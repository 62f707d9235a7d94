"""Threads: many calls at once, and many calls gathered into one batch."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from mutators.errors import BackendError

A = TypeVar("A")
B = TypeVar("B")

# Results that may wait behind one slow call, for each worker.
_BACKLOG = 64
_GATHER_SECONDS = 0.05


def ordered_map(function: Callable[[A], B], items: Iterable[A], workers: int) -> Iterator[B]:
    """Like `map`, on threads. The first exception ends it, without waiting for earlier items.

    The threads are daemons, unlike an executor's, so a server that hangs cannot hold up Ctrl-C.
    """
    jobs: SimpleQueue[tuple[A, list[B]] | None] = SimpleQueue()
    pending: deque[list[B]] = deque()
    errors: list[BaseException] = []
    progress = threading.Condition()

    def work() -> None:
        while (job := jobs.get()) and not errors:
            try:
                job[1].append(function(job[0]))
            except BaseException as error:
                errors.append(error)
            with progress:
                progress.notify()

    def next_result() -> B:
        with progress:
            progress.wait_for(lambda: pending[0] or errors)
        if errors:
            raise errors[0]
        return pending.popleft()[0]

    started = 0
    try:
        for item in items:
            if started < workers:
                threading.Thread(target=work, daemon=True).start()
                started += 1
            pending.append([])
            jobs.put((item, pending[-1]))
            while pending and (pending[0] or len(pending) >= workers * _BACKLOG):
                yield next_result()
        while pending:
            yield next_result()
    finally:
        errors.append(GeneratorExit())
        for _ in range(started):
            jobs.put(None)


class Batcher(Generic[A, B]):
    """Runs what several threads ask of one local model together, in batches of like size."""

    def __init__(
        self, run: Callable[[list[A]], Sequence[B]], size_of: Callable[[A], int], limit: int
    ) -> None:
        self._run = run
        self._size_of = size_of
        self._limit = limit
        self._waiting: SimpleQueue[tuple[A, Future[B]]] = SimpleQueue()
        self._turn = threading.Condition()
        self._busy = False
        self.closing = threading.Event()

    def submit(self, item: A) -> B:
        """Whichever thread finds the model free runs a batch for all that wait."""
        future: Future[B] = Future()
        self._waiting.put((item, future))
        while True:
            with self._turn:
                self._turn.wait_for(lambda: future.done() or not self._busy)
                if future.done():
                    return future.result()
                self._busy = True
            try:
                self._run_waiting()
            finally:
                with self._turn:
                    self._busy = False
                    self._turn.notify_all()

    def _run_waiting(self) -> None:
        jobs: list[tuple[A, Future[B]]] = []
        with suppress(Empty):
            while len(jobs) < self._limit:
                jobs.append(self._waiting.get(timeout=_GATHER_SECONDS))
        jobs.sort(key=lambda job: self._size_of(job[0]))
        while jobs:
            # Padding a short input to a long one costs more than a second batch.
            longest = 2 * self._size_of(jobs[0][0]) + 64
            batch = [job for job in jobs if self._size_of(job[0]) <= longest]
            jobs = jobs[len(batch) :]
            try:
                results = [] if self.closing.is_set() else self._run([item for item, _ in batch])
                if self.closing.is_set():  # What came back may have been cut short.
                    raise BackendError("the run was stopped")
            except BaseException as error:
                for _, future in batch:
                    future.set_exception(error)
            else:
                for (_, future), result in zip(batch, results, strict=True):
                    future.set_result(result)

    def close(self) -> None:
        """Wait for the running batch to stop: torch aborts if Python exits under it."""
        self.closing.set()
        with self._turn:
            self._turn.wait_for(lambda: not self._busy)
