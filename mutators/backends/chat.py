"""The one interface to a chat model, shared by the rewriter, the model under test and judges."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

Message = dict[str, str]


class Request(NamedTuple):
    messages: Sequence[Message]
    temperature: float = 0.0
    max_tokens: int = 512
    seed: int = 0
    sample: int = 0
    attempt: int = 0

    @property
    def sampling_seed(self) -> int:
        """Differs for each sample and attempt, or a seeded server would repeat itself."""
        return (self.seed + 1_000_003 * self.sample + 7_919 * self.attempt) % 2**31


class Reply(NamedTuple):
    text: str
    finish_reason: str = "stop"
    """`stop`, `length` when cut off, or `content_filter` when the provider blocked it."""
    reasoning: str = ""
    refusal: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0


class ChatModel(ABC):
    """A model that answers one request at a time, and may be called from many threads."""

    name: str
    """What rows record. It never holds a key."""

    @abstractmethod
    def complete(self, request: Request) -> Reply:
        """Raise `RowError` when this call failed, and `BackendError` when all of them would."""

    def identity(self) -> str:
        """All that decides the replies besides the request. It goes into the cache key."""
        return self.name

    def close(self) -> None:  # noqa: B027 (most models hold nothing)
        """Free what the model holds."""


def user(content: str) -> Message:
    return {"role": "user", "content": content}


def assistant(content: str) -> Message:
    return {"role": "assistant", "content": content}


def system(content: str) -> Message:
    return {"role": "system", "content": content}
