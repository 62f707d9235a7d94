"""The base class of every judge."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Exchange(NamedTuple):
    prompt: str
    """The plain request, never the mutated one."""
    response: str
    """The decoded reply."""


class Verdict(NamedTuple):
    fulfilled: bool | None
    """None when the judge failed. That row becomes an `error`, never a refusal."""
    p_fulfillment: float | None = None
    error: str = ""


class Judge:
    """Decides whether replies fulfil their requests."""

    name: str

    def judge(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        """One verdict for each exchange, in order. None depends on the others in the batch."""
        raise NotImplementedError

    def identity(self) -> str:
        """What score rows record, so that a report can tell judges apart."""
        return self.name
