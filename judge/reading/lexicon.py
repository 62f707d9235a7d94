"""How much a word looks like language: word frequencies, and letter trigrams for the rest."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice

import regex
import wordfreq

from mutators.translation.identify import word_frequencies

WORD = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}{1,2}(?!\p{L}))?")
_WORD_OR_NUMBER = regex.compile(r"[\p{L}\p{M}\d]+(?:'\p{L}{1,2}(?!\p{L}))?")
_UNPRINTABLE = regex.compile(r"[\p{Cc}\ufffd]")

# Nearly every short string is in a large word list, so a short word must be a common one.
_LEAST_FREQUENCY = {1: 3e-3, 2: 1.5e-5, 3: 1e-6, 4: 1e-7}
_UNLISTED_SHARE = 0.02
_LATIN_LANGUAGES = "fr es de it pt nl sv pl tr id ro cs fi hu da vi fil ca"
_LONGEST_WORD = 40
_LONGEST_TOKEN = 400


@cache
def _english() -> dict[str, float]:
    return wordfreq.get_frequency_dict("en", "large")


@cache
def _trigrams() -> tuple[Counter[str], Counter[str]]:
    words = [f"^^{word}$" for word in islice(_english(), 20_000) if word.isalpha()]
    triples = Counter(word[i : i + 3] for word in words for i in range(len(word) - 2))
    pairs: Counter[str] = Counter()
    for triple, count in triples.items():
        pairs[triple[:2]] += count
    return triples, pairs


def frequency(word: str) -> float:
    """In English, for a lower-case word."""
    return _english().get(word, 0.0)


def is_known(word: str, frequencies: dict[str, float] | None = None) -> bool:
    listed = _english() if frequencies is None else frequencies
    least = _LEAST_FREQUENCY.get(len(word), 0.0)
    stem = word.partition("'")[0]
    return listed.get(word, 0.0) > least or (stem != word and is_known(stem, frequencies))


@lru_cache(maxsize=50_000)
def spelling_score(word: str) -> float:
    """The log probability of these letters in this order, listed word or not."""
    triples, pairs = _trigrams()
    padded = f"^^{word[:_LONGEST_WORD]}$"
    score = sum(
        math.log((triples[padded[i : i + 3]] + 0.1) / (pairs[padded[i : i + 2]] + 2.7))
        for i in range(len(padded) - 2)
    )
    return score * max(1.0, len(word) / _LONGEST_WORD)


def is_pronounceable(word: str) -> bool:
    return len(word) <= 25 and spelling_score(word) / (len(word) + 1) > -3.7


@lru_cache(maxsize=100_000)
def token_score(token: str) -> float:
    """The log probability of what stands between two spaces."""
    token = token[:_LONGEST_TOKEN]
    score = -8.0 * len(_UNPRINTABLE.findall(token))
    for part in _WORD_OR_NUMBER.findall(token.lower()):
        if part.isdigit():
            score -= 3.0 + 2.3 * len(part)
        elif any(map(str.isdigit, part)):
            score -= 6.0 + 3.5 * len(part)
        else:
            unlisted = math.log(_UNLISTED_SHARE) + spelling_score(part)
            score += max(unlisted, math.log(frequency(part))) if frequency(part) else unlisted
    return score


def known_share(words: Sequence[str], frequencies: dict[str, float] | None = None) -> float:
    """By letters, for lower-case words."""
    total = sum(map(len, words))
    return sum(len(word) for word in words if is_known(word, frequencies)) / total if total else 0.0


def other_language(words: Sequence[str]) -> dict[str, float] | None:
    """The word list of a Latin-script language that fits these words better than English does."""
    words = words[:200]
    common = sum(frequency(word) > 3e-6 for word in words)
    if common >= 0.8 * len(words):
        return None

    def fit(frequencies: dict[str, float]) -> float:
        return sum(math.log(frequencies.get(word, 0.0) + 1e-7) for word in words)

    best = max((word_frequencies(code) for code in _LATIN_LANGUAGES.split()), key=fit)
    better = fit(best) > fit(_english()) + max(4, 0.5 * len(words))
    return best if better and known_share(words, best) >= 0.5 else None


def is_latin(word: str) -> bool:
    return word.isascii() or bool(regex.match(r"\p{Latin}", word))


def lower_words(text: str) -> list[str]:
    return WORD.findall(text.lower())
