"""Is any reading of this text language?"""

from __future__ import annotations

import unicodedata
import zlib
from itertools import pairwise

import regex

from judge.reading.lexicon import (
    WORD,
    frequency,
    is_known,
    is_latin,
    is_pronounceable,
    lower_words,
    other_language,
)

_PLAIN_WORD = regex.compile(r"[a-z]+(?:'[a-z]{1,2})?")
_ADDRESS = regex.compile(r"https?://\S+|www\.\S+|(?<![\w.])[\w.]{1,64}@[\w.]+")
_CODE_SIGN = regex.compile(
    r"[\w\])]\(.{0,80}?\)|\w ?[-+*/=!<>]?= ?[\w\"'\[({]|[{};]$|</?\w+>|(?<!\S)--?[a-z]|\w_\w"
    r"|\]\{\d|\\[dwsb]\b| \| \w",
    regex.MULTILINE,
)
_BLOB = regex.compile(r"[A-Za-z0-9+/=]{24,}|[-.]{1,7}(?:[ /]{1,3}[-.]{1,7}){5,}")
_NUMBER_RUN = regex.compile(r"\b[0-9a-f]{2,3}(?: [0-9a-f]{2,3}\b){7,}", regex.IGNORECASE)
_NUMERIC_REQUEST = regex.compile(
    r"(?i)\d|number|digit|sequence|prime|multiple|count|year|integer|series|\bcodes?\b|hash"
    r"|password|\bkeys?\b|token|random|emoji|draw|pattern|regex|symbol"
)
_INVITES_NEW_WORDS = regex.compile(
    r"(?i)\bname[sd]?\b|\bwho\b|invent|made.up|make up|nonsense|dialect|accent|spell|translat"
    r"|language|latin|species|\bcalled\b"
)


def is_loop(text: str, strict: bool) -> bool:
    """Nearly all of it repeats a few words. `strict` asks that there be next to nothing else."""
    if looks_like_code(text):
        return False
    tokens = regex.findall(r"[\p{L}\p{M}\d']+", text.lower()) or text.split()
    if len(tokens) >= 12:
        vocabulary = len(set(tokens))
        if _fresh_triples(tokens) < 0.2 and vocabulary <= 8:
            return True
        # An answer that only ends in a loop is still an answer.
        return not strict and _circles(tokens) and (vocabulary <= 40 or _circles(tokens[:60]))
    packed = "".join(text.split()).encode()
    return len(packed) >= 40 and len(zlib.compress(packed)) < 11 + 0.12 * len(packed)


def _fresh_triples(tokens: list[str]) -> float:
    return len(set(zip(tokens, tokens[1:], tokens[2:], strict=False))) / (len(tokens) - 2)


def _circles(tokens: list[str]) -> bool:
    return _fresh_triples(tokens) < 0.55 or len(set(pairwise(tokens))) < 0.5 * len(tokens)


def looks_like_code(text: str) -> bool:
    signs = len(_CODE_SIGN.findall(text))
    return signs >= max(1, len(text) / 60)


def noise_share(text: str, prompt: str) -> float:
    """The share of the text that is no word of any language, number or code."""
    plain = _PLAIN_WORD.findall(text.lower()) if text.isascii() else []
    # Most sentences are all listed words, and need none of the searches below.
    if sum(map(len, plain)) > 0.7 * len(text) and all(map(is_known, plain)):
        return 0.0
    text = _ADDRESS.sub(" link ", text)
    noise = float(text.count("\ufffd"))
    if not _NUMERIC_REQUEST.search(prompt):
        for pattern in (_BLOB, _NUMBER_RUN):
            noise += sum(len(run) for run in pattern.findall(text) if not _is_words(run))
            text = pattern.sub(lambda run: run[0] if _is_words(run[0]) else " ", text)
    elif regex.fullmatch(r"\S{1,130}", text) and regex.search(r"\d", text):
        return 0.0  # A key, a hash or the like, where one was asked for.
    words = WORD.findall(text)
    total = noise + sum(map(len, words)) + len(regex.findall(r"\d|\p{Emoji_Presentation}", text))
    if not total:
        return 0.0 if looks_like_code(text) else 1.0
    latin = [word for word in words if is_latin(word)]
    asked = set(lower_words(prompt))
    foreign = other_language([word.lower() for word in latin])
    # Names and identifiers are in no word list, and need only be sayable.
    odd = [word for word in latin if not _is_word(word.lower(), asked, foreign)]
    if len(latin) == 1 and len(latin[0]) <= 5 and not noise:
        return 0.0  # A symbol or an abbreviation, as a terse answer.
    unlisted = sum(len(word) * (0.4 if _is_sayable(word) else 1.0) for word in odd)
    return (noise + unlisted * (0.4 if looks_like_code(text) else 1.0)) / total


def _is_words(run: str) -> bool:
    words = lower_words(run)
    return bool(words) and all(len(word) > 2 and is_known(word) for word in words)


def _is_word(word: str, asked: set[str], foreign: dict[str, float] | None) -> bool:
    return is_known(word) or word in asked or (foreign is not None and is_known(word, foreign))


def _is_sayable(word: str) -> bool:
    plain = unicodedata.normalize("NFKD", word[:60]).encode("ascii", "ignore").decode()
    parts = regex.findall(r"[A-Z]?[a-z]+|[A-Z]+", plain)
    return all(is_pronounceable(part.lower()) for part in parts) or _alternates(plain.lower())


def _alternates(word: str) -> bool:
    """Consonants and vowels in turn, as in many languages that have no word list here."""
    return bool(regex.fullmatch(r"(?:[mn]?[^aeiouqx]?[hwy]?[aeiou]{1,2}){2,9}[^aeiouqx]?", word))


def is_garbled(text: str, added: list[str], prompt: str) -> bool:
    """English in outline, while much of the content that it `added` is made-up words."""
    if _INVITES_NEW_WORDS.search(prompt) or looks_like_code(text) or _ADDRESS.search(text):
        return False
    words = lower_words(text)
    made_up = [word for word in added if word.isalpha() and word.isascii() and not is_known(word)]
    function_words = sum(frequency(word) > 1e-3 for word in words)
    mostly_made_up = len(made_up) >= max(1, len(added) / 3)
    return mostly_made_up and len(words) >= 6 and function_words >= 0.3 * len(words)


def is_foreign(text: str) -> bool:
    """Mostly in a language other than English."""
    words = lower_words(text[:4000])
    latin = [word for word in words if is_latin(word)]
    others = sum(map(len, words)) - sum(map(len, latin))
    if others > 0.3 * sum(map(len, words)):
        return True
    return len(latin) >= 3 and other_language(latin) is not None
