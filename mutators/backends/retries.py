"""The one retry layer for everything that goes over the network."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from email.utils import parsedate_to_datetime
from typing import TypeVar

import tenacity

from mutators.errors import BackendError, RowError

T = TypeVar("T")

LONGEST_WAIT = 600.0
_TRIES_TO_CONNECT = 2
_BACKOFF = tenacity.wait_exponential(multiplier=0.25, max=20) + tenacity.wait_random(0, 0.25)


class TransientError(RowError):
    """A failure that may pass."""

    def __init__(self, cause: str, retry_after: float = 0.0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class UnreachableError(TransientError):
    """No connection could be made."""


class Retrier:
    """Retries the calls to one server."""

    def __init__(self, server: str, attempts: int, stopping: threading.Event) -> None:
        self._server = server
        self._attempts = attempts
        self._stopping = stopping
        self._has_answered = False

    def call(self, send: Callable[[], T]) -> T:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=self._should_stop,
            wait=self._wait,
            sleep=self._sleep,
            reraise=True,
        )
        try:
            result = retrying(send)
        except UnreachableError as error:
            raise BackendError(f"cannot reach {self._server}: {error}") from None
        except TransientError as error:
            tries = retrying.statistics["attempt_number"]
            raise TransientError(f"{error} (after {tries} attempts)") from None
        self._has_answered = True
        return result

    def _should_stop(self, state: tenacity.RetryCallState) -> bool:
        # A server that has answered may be restarting. One that never has is not there.
        never_there = isinstance(_error(state), UnreachableError) and not self._has_answered
        allowed = min(self._attempts, _TRIES_TO_CONNECT) if never_there else self._attempts
        return state.attempt_number >= allowed

    def _wait(self, state: tenacity.RetryCallState) -> float:
        asked: float = getattr(_error(state), "retry_after", 0.0)
        if asked > LONGEST_WAIT:
            raise BackendError(f"{self._server} asks for a wait of {asked:.0f} s: {_error(state)}")
        return max(asked, _BACKOFF(state))

    def _sleep(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise BackendError("the run was stopped")


def _error(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def retry_after(headers: Mapping[str, str]) -> float:
    """The wait that a server asks for, in seconds."""
    value = headers.get("retry-after", "0")
    try:
        precise = headers.get("retry-after-ms")
        seconds = float(precise) / 1000 if precise else float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return 0.0
    return max(seconds, 0.0) if math.isfinite(seconds) else 0.0


def is_transient(status: int) -> bool:
    return status in (408, 409, 425, 429) or status >= 500


def redact(text: str, secrets: Iterable[str]) -> str:
    for secret in filter(None, secrets):
        text = text.replace(secret, "[key]")
    return text
