"""The one interface to a translation engine."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable

from mutators.backends.calls import Calls
from mutators.backends.languages import language_name
from mutators.errors import BackendError

Check = Callable[[str], None]
"""Raises `RowError` for a translation that will not do."""


class Translator(ABC):
    name: str
    max_bytes: int
    """The most UTF-8 that one piece may hold."""
    by_sentence = False
    """Whether it must be given one sentence at a time."""

    @abstractmethod
    def require(self, source: str, target: str) -> None:
        """Raise `BackendError` unless it offers this direction."""

    @abstractmethod
    def translate(self, text: str, source: str, target: str, check: Check) -> str:
        """Translate one piece. What fails the check is never returned."""

    def close(self) -> None:  # noqa: B027 (most engines hold nothing)
        """Free what the engine holds."""

    def _unsupported(self, source: str, target: str) -> BackendError:
        direction = f"{language_name(source)} into {language_name(target)}"
        return BackendError(f"{self.name} cannot translate {direction}; give another --translator")


class Engine(Translator):
    """A translator that gives one result for one input, which is cached if it passes the check."""

    def __init__(self, name: str, identity: str, calls: Calls) -> None:
        self.name = name
        self._identity = identity
        self._calls = calls

    @abstractmethod
    def _run(self, text: str, source: str, target: str) -> str: ...

    def translate(self, text: str, source: str, target: str, check: Check) -> str:
        def call() -> str:
            translation = self._run(text, source, target).strip()
            check(translation)
            return translation

        shown = f"to {self.name}, {source} to {target}:\n{text}"
        return str(self._calls.run(self._identity, [source, target, text], call, shown))
