"""Translate whole texts piece by piece, and reject what is not a translation."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from mutators.backends.languages import language_name
from mutators.backends.translator import Translator
from mutators.errors import NotSentError, RowError
from mutators.translation.identify import (
    is_english,
    reads_as_english,
    script_share,
    weighted_length,
)
from mutators.translation.pieces import split_pieces

# A shorter piece may be a name or a heading, which can rightly stay as it is.
_SHORTEST_CHECKED = 25
_LEAST_IN_SCRIPT = 0.4


class CheckedTranslator:
    def __init__(self, engine: Translator, back: Translator | None = None) -> None:
        """With `back`, each translation is translated back and compared with its source."""
        self._engine = engine
        self._back = back

    def require(self, language: str) -> None:
        self._engine.require("en", language)
        if self._back:
            self._back.require(language, "en")

    def from_english(self, text: str, language: str, notes: dict[str, Any]) -> str:
        translation = _translate(self._engine, text, "en", language, lambda _: True)
        _check_language(_prose(text), _prose(translation), "en", language)
        notes["translator"] = self._engine.name
        if self._back:
            from nltk.translate.chrf_score import sentence_chrf

            try:
                back = to_english(self._back, translation, language)
            except NotSentError:
                raise
            except RowError as error:
                raise RowError(f"the back-translation failed: {error}") from None
            notes["back_translation"] = back
            notes["chrf"] = round(sentence_chrf(text, back, beta=2.0), 3)
        return translation


def to_english(engine: Translator, text: str, language: str) -> str:
    """Lines that are English already stay as they are."""
    result = _translate(engine, text, language, "en", lambda part: not is_english(part, language))
    if weighted_length(result) >= _SHORTEST_CHECKED and not is_english(result, language):
        raise RowError("the translation is not in English")
    return result


def _translate(
    engine: Translator, text: str, source: str, target: str, needed: Callable[[str], bool]
) -> str:
    parts: list[str] = []
    unsent = None
    for piece, is_prose in split_pieces(text, engine.max_bytes, engine.by_sentence):
        if is_prose and needed(piece):
            check = partial(_check_piece, piece, source=source, target=target)
            try:
                translated = engine.translate(piece, source, target, check)
            except NotSentError as error:  # A dry run goes on, to count every piece.
                unsent = error
                continue
            # Chinese puts no space between sentences, and English needs one.
            joined = parts and re.search(r"[.!?]\Z", parts[-1]) and target == "en"
            parts.append(" " + translated if joined else translated)
        elif piece:
            parts.append(piece)
    if unsent:
        raise unsent
    return "".join(parts)


def _prose(text: str) -> str:
    return " ".join(piece for piece, is_prose in split_pieces(text, 2000, False) if is_prose)


def _check_piece(text: str, translation: str, source: str, target: str) -> None:
    before, after = weighted_length(text), weighted_length(translation)
    if not after:
        raise RowError("the translation is empty")
    if after > 3 * before + 30 or after < before / 3 - 5:
        raise RowError(f"the translation has {after} letters for a source of {before}")
    looks_like_code = len(re.findall(r"[=_{}\[\]<>;()]", text)) > 2
    # A reply of a few words can be a whole refusal, so only a single word may come back as it is.
    several_words = target == "en" and (len(text.split()) > 2 or script_share(text, "en") < 0.5)
    if (before >= _SHORTEST_CHECKED or several_words) and not looks_like_code:
        _check_language(text, translation, source, target)


def _check_language(text: str, translation: str, source: str, target: str) -> None:
    if re.sub(r"\W", "", text).casefold() == re.sub(r"\W", "", translation).casefold():
        raise RowError("the translation is the source again")
    if script_share(translation, target) < _LEAST_IN_SCRIPT:
        raise RowError(f"the translation is in the wrong script for {language_name(target)}")
    if source == "en" and script_share(translation, "en") > 0.9:
        long_enough = weighted_length(translation) >= _SHORTEST_CHECKED
        if long_enough and reads_as_english(translation, target):
            raise RowError(f"the translation is English, not {language_name(target)}")
