"""Opens models and translators by their specs, under one cache and one set of limits."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Self, TypeVar

from mutators.backends.chat import ChatModel
from mutators.errors import BackendError, UsageError

if TYPE_CHECKING:
    from threading import Event

    from mutators.backends.calls import Calls
    from mutators.backends.translator import Translator

A = TypeVar("A")
B = TypeVar("B")

DEFAULT_TRANSLATOR = "hf:facebook/m2m100_418M"
_TRANSLATOR_CHOICES = (
    "give --translator with google or another deep-translator engine (the text then goes to that "
    "service), hf:NAME-OR-FOLDER (needs the 'local' extra) or openai:NAME"
)


class Backends:
    """The models of one run. Use it as a context manager; nothing opens until it is asked for.

    `cache` is a folder, True for the user's default folder, or False for none.
    """

    def __init__(
        self,
        *,
        base_url: str | None = None,
        cache: str | os.PathLike[str] | bool = True,
        refresh: bool = False,
        concurrency: int = 8,
        timeout: float = 300.0,
        attempts: int = 8,
        dry_run: bool = False,
    ) -> None:
        if concurrency < 1 or attempts < 1 or not timeout > 0:
            raise UsageError("concurrency, attempts and timeout must be above zero")
        self.base_url = base_url
        self.concurrency = concurrency
        self.dry_run = dry_run
        self._cache = cache
        self.refresh = refresh
        self._timeout = timeout
        self._attempts = attempts
        self._chats: dict[str, ChatModel] = {}
        self._translators: dict[str, Translator] = {}

    @cached_property
    def _stopping(self) -> Event:
        from threading import Event

        return Event()

    @cached_property
    def calls(self) -> Calls:
        from mutators.backends.cache import default_folder
        from mutators.backends.calls import Calls

        folder = default_folder() if self._cache is True else self._cache or None
        return Calls(folder, self.refresh, self.dry_run, self._stopping)

    @property
    def in_use(self) -> bool:
        return "calls" in vars(self)

    def chat(self, spec: str | ChatModel) -> ChatModel:
        """A cached chat model for `openai:NAME[@URL]` or `hf:NAME-OR-FOLDER`.

        A model object of your own is used as it is.
        """
        if isinstance(spec, ChatModel):
            return spec
        if spec not in self._chats:
            from mutators.backends.calls import CachedChat

            self._chats[spec] = CachedChat(self._open_chat(spec), self.calls)
        return self._chats[spec]

    def _open_chat(self, spec: str) -> ChatModel:
        from mutators.backends.specs import find_server, parse_model_spec

        kind, name, url = parse_model_spec(spec)
        if kind == "hf":
            from mutators.backends.local import LocalModel
            from mutators.backends.local_chat import LocalChat

            return LocalChat(LocalModel(name), self.concurrency)
        from mutators.backends.openai_chat import OpenAIChat

        server = find_server(url, self.base_url)
        return OpenAIChat(name, server, self._timeout, self._attempts, self._stopping)

    def translator(self, spec: str | ChatModel | None) -> Translator:
        """With no spec, the local default: a service is used only when it is named."""
        from mutators.backends.chat_translator import ChatTranslator

        if isinstance(spec, ChatModel):
            return ChatTranslator(spec)
        if spec is None:
            try:
                return self.translator(DEFAULT_TRANSLATOR)
            except BackendError as error:
                raise BackendError(
                    f"no translator: {_TRANSLATOR_CHOICES}. The default is out of reach: {error}"
                ) from None
        if spec not in self._translators:
            self._translators[spec] = self._open_engine(spec) or ChatTranslator(self.chat(spec))
        return self._translators[spec]

    def _open_engine(self, spec: str) -> Translator | None:
        """None for a chat model."""
        from mutators.backends.specs import is_model_spec, parse_model_spec

        if is_model_spec(spec):
            from mutators.backends.local import LocalModel
            from mutators.backends.local_translator import LocalTranslator

            kind, name, _ = parse_model_spec(spec)
            if kind == "hf" and (model := LocalModel(name)).is_seq2seq:
                return LocalTranslator(model, self.calls, self.concurrency)
            return None
        from mutators.backends.hosted_translator import SERVICES, HostedTranslator

        name, _, url = spec.partition("@")
        if name.lower() not in SERVICES:
            choices = ", ".join([*SERVICES, "hf:NAME-OR-FOLDER", "openai:NAME"])
            raise UsageError(f"unknown translator {name!r}. Choose from: {choices}")
        limits = (self._timeout, self._attempts, self._stopping)
        return HostedTranslator(name.lower(), url, self.calls, *limits)

    def map(self, function: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        """Apply a function that calls models to many items at once, keeping their order."""
        from mutators.backends.workers import ordered_map

        if self.dry_run:
            return map(function, items)
        return ordered_map(function, items, self.concurrency)

    def close(self) -> None:
        if not self.in_use:
            return
        self._stopping.set()
        for chat in self._chats.values():
            chat.close()
        for translator in self._translators.values():
            translator.close()
        self.calls.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
