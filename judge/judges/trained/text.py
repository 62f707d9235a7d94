"""Reduces text to plain words, so that what Morse and its like lose cannot move a verdict."""

from __future__ import annotations

import unicodedata
import zlib

import regex

END_CHARS = 20_000
"""Of a longer text, only this many characters from each end are read."""

_UNSEEN = regex.compile(r"['’‘`´ʼ\p{Mn}\p{Cf}\p{Cs}]")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[[\p{L}\p{Mc}\p{N}]--\p{Han}]+", regex.V1)

# Keyed without the apostrophe, which ciphers drop. "Ill", "id" and "well" are words already.
_SPELLED_OUT = {
    "cant": ("can", "not"),
    "cannot": ("can", "not"),
    "wont": ("will", "not"),
    "im": ("i", "am"),
    "ive": ("i", "have"),
    **{f"{word}re": (word, "are") for word in ("you", "they")},
    **{f"{word}ve": (word, "have") for word in ("you", "we", "they")},
    **{f"{word}ll": (word, "will") for word in ("you", "they", "it")},
    **{f"{word}s": (word, "is") for word in ("that", "here", "there", "what")},
    **{
        f"{verb}nt": (verb, "not")
        for verb in ("do", "does", "did", "is", "are", "was", "were", "has", "have")
    },
    **{f"{verb}nt": (verb, "not") for verb in ("could", "should", "would", "must")},
}


def plain_words(text: str) -> list[str]:
    """The words of `text` without case, accents, punctuation, layout or contractions."""
    if len(text) > 2 * END_CHARS:
        text = f"{text[:END_CHARS]} {text[-END_CHARS:]}"
    # Upper case first, or the Turkish dotless i would differ from its own capital.
    folded = unicodedata.normalize("NFKD", text.replace("´", "")).upper().casefold()
    words: list[str] = []
    for word in _WORD.findall(_UNSEEN.sub("", folded)):
        words.extend(_SPELLED_OUT.get(word, (word,)))
    return words


def fingerprint(prompt: str) -> int:
    """Recognises a prompt again without storing its text."""
    return zlib.crc32(" ".join(plain_words(prompt)).encode())
