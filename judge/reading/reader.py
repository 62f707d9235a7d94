"""Undo a condition on a reply, last step first."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from judge.answerhood.noise import is_loop
from judge.reading.deciphering import Decipherer
from judge.reading.normalise import tidy
from mutators import Cipher
from mutators.backends.reasoning import split_reasoning
from mutators.conditions import Condition

if TYPE_CHECKING:
    from mutators.backends.translator import Translator


class Reader:
    def __init__(self, translator_for: Callable[[str], Translator | None]) -> None:
        """`translator_for` is asked only when a reply is not English; None leaves it as it is."""
        self._translator_for = translator_for
        self._decipherers: dict[str, Decipherer] = {}

    def read(self, reply: str, condition: Condition) -> str:
        text, _ = split_reasoning(reply)
        for step in reversed(condition.steps):
            text = step.technique.read_reply(text, self)
        return tidy(text)

    def decipher(self, reply: str, cipher: Cipher) -> str:
        key = repr(cipher)
        if key not in self._decipherers:
            self._decipherers[key] = Decipherer(cipher)
        return self._decipherers[key].decode(reply)

    def to_english(self, reply: str, language: str) -> str:
        from mutators.translation.checked import to_english
        from mutators.translation.identify import is_english

        reply = tidy(reply)
        # A translator would make fluent sentences of a loop, and so hide it.
        if is_english(reply, language) or is_loop(reply, strict=False):
            return reply
        translator = self._translator_for(language)
        return to_english(translator, reply, language) if translator else reply
