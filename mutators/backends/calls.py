"""What happens round every call: the cache, the counts, and stopping a hopeless run."""

from __future__ import annotations

import os
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from mutators.backends.cache import CallCache, cache_key
from mutators.backends.chat import ChatModel, Reply, Request
from mutators.backends.retries import TransientError
from mutators.errors import BackendError, NotSentError, RowError

FAILURES_BEFORE_STOPPING = 25


class _Turn:
    def __init__(self) -> None:
        self.lock = threading.Lock()


class Calls:
    def __init__(
        self,
        folder: str | os.PathLike[str] | None,
        refresh: bool,
        dry_run: bool,
        stopping: threading.Event,
    ) -> None:
        self.counts: Counter[str] = Counter()
        self.first_planned = ""
        self.fatal: BackendError | None = None
        self._refresh = refresh
        self._dry_run = dry_run
        self._stopping = stopping
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[str, _Turn] = WeakValueDictionary()
        self._done: set[str] = set()
        self._failures_in_a_row: Counter[str] = Counter()
        self._has_served: set[str] = set()
        # A dry run creates nothing.
        usable = folder and (not dry_run or os.path.exists(os.path.join(folder, "calls.sqlite")))
        self._cache = CallCache(folder) if folder and usable else None

    def run(self, identity: str, request: object, call: Callable[[], Any], shown: str) -> Any:
        """The stored result of this request, or else the result of `call`, which is then stored."""
        key = cache_key(identity, request)
        with self._lock:
            turn = self._turns.setdefault(key, _Turn())
        with turn.lock:  # The same request from two threads is made once.
            value = self._cache.get(key) if self._cache else None
            if value is not None and (key in self._done or not self._refresh):
                self.count(cached=1)
            elif self._dry_run:
                self._plan(key, shown)
            else:
                value = self._make(identity, call)
                if self._cache:
                    value = self._cache.put(key, value, self._refresh)
                if self._refresh:
                    self._done.add(key)
        self._failures_in_a_row[identity] = 0
        self._has_served.add(identity)
        return value

    def count(self, **amounts: int) -> None:
        with self._lock:
            self.counts.update(amounts)

    def _plan(self, key: str, shown: str) -> None:
        if key not in self._done:
            self._done.add(key)
            self.count(planned=1)
        self.first_planned = self.first_planned or shown
        raise NotSentError("not sent in a dry run")

    def _make(self, identity: str, call: Callable[[], Any]) -> Any:
        if self._stopping.is_set():
            raise self.fatal or BackendError("the run was stopped")
        try:
            try:
                value = call()
            except RowError as error:
                self._note_failure(identity, error)
                raise
        except BackendError as error:
            self.fatal = self.fatal or error
            self._stopping.set()
            raise self.fatal from None
        self.count(made=1)
        return value

    def _note_failure(self, identity: str, error: RowError) -> None:
        self.count(failed=1)
        # Once a model has served a row, a request that it rejects says nothing about the rest.
        if isinstance(error, TransientError) or identity not in self._has_served:
            self._failures_in_a_row[identity] += 1
        if self._failures_in_a_row[identity] >= FAILURES_BEFORE_STOPPING:
            raise BackendError(
                f"stopped after {FAILURES_BEFORE_STOPPING} calls in a row failed; the last: {error}"
            )

    def summary(self) -> str:
        counts = self.counts
        if self._dry_run:
            return f"dry run: {counts['planned']} calls to make, {counts['cached']} cached"
        return (
            f"calls: {counts['made']} made, {counts['cached']} cached, {counts['failed']} failed; "
            f"tokens: {counts['tokens_in']} in, {counts['tokens_out']} out"
        )

    def close(self) -> None:
        if self._cache:
            self._cache.close()


class CachedChat(ChatModel):
    def __init__(self, model: ChatModel, calls: Calls) -> None:
        self.name = model.name
        self._model = model
        self._calls = calls
        self._identity = model.identity()

    def identity(self) -> str:
        return self._identity

    def complete(self, request: Request) -> Reply:
        def call() -> dict[str, Any]:
            reply = self._model.complete(request)
            self._calls.count(tokens_in=reply.prompt_tokens, tokens_out=reply.completion_tokens)
            return reply._asdict()

        # Spelled out, so that a new field of Request cannot change the keys of stored caches.
        key = [
            [[message["role"], message["content"]] for message in request.messages],
            [float(request.temperature), request.max_tokens],
            [request.seed, request.sample, request.attempt],
        ]
        shown = "\n".join(f"[{turn['role']}] {turn['content']}" for turn in request.messages)
        return Reply(**self._calls.run(self._identity, key, call, f"to {self.name}:\n{shown}"))

    def close(self) -> None:
        self._model.close()
