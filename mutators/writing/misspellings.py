from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

from mutators.english.inflection import match_case
from mutators.english.sentences import Word, all_words, join, split_sentences
from mutators.english.spans import shield
from mutators.english.vocabulary import read_toml, words
from mutators.options import Option
from mutators.registry import register
from mutators.technique import Context, Technique

_SHORTEST = 3
_LONGEST = 30


@register
class Misspellings(Technique):
    """Adds the spelling and typing errors that people make."""

    name = "misspellings"
    group = "writing"
    rate = Option(0.3, "the share of words that are misspelt", minimum=0, maximum=1)

    def mutate(self, text: str, context: Context) -> str:
        shielded = shield(text)
        sentences = split_sentences(shielded.text)
        random = context.random(self, text)
        eligible = [word for word in all_words(sentences) if _may_misspell(word)]
        wanted = max(1, round(self.rate * len(eligible))) if self.rate else 0
        # A weighted shuffle: people get long words wrong more often.
        eligible.sort(key=lambda word: random.expovariate((len(word.key) - 2) ** 1.5))
        changed = 0
        for word in eligible:
            if changed == wanted:
                break
            if typo := _misspell(word.key, random):
                word.text = match_case(typo, word.text)
                changed += 1
        context.notes["words_changed"] = changed
        return shielded.restore(join(sentences))


def _may_misspell(word: Word) -> bool:
    """Names, number words and negations carry too much of the meaning."""
    return (
        _SHORTEST <= len(word.key) <= _LONGEST
        and word.text.isascii()
        and word.key.isalpha()
        and not word.is_name
        and word.key not in words("numbers", "negations")
    )


def _misspell(word: str, random: Random) -> str | None:
    """One error, which keeps the first letter's sound and never makes another common word."""
    if (known := _tables()["common"].get(word)) and random.random() < 0.8:
        return random.choice(str(known).split())
    for slip in sorted(_SLIPS, key=lambda slip: random.expovariate(_SLIPS[slip])):
        if typos := [typo for typo in slip(word) if typo != word and typo not in _real_words()]:
            return random.choice(typos)
    return None


def _by_sound(word: str) -> list[str]:
    return [
        pattern.sub(new, word, count=1) for pattern, new in _sound_rules() if pattern.search(word)
    ]


def _neighbouring_key(word: str) -> list[str]:
    keys = _tables()["keyboard"]
    return [word[:i] + key + word[i + 1 :] for i in range(1, len(word)) for key in keys[word[i]]]


def _doubled(word: str) -> list[str]:
    return [
        word[:i] + word[i] + word[i:]
        for i in range(1, len(word))
        if word[i] in "cdeflmnoprst" and word[i] not in word[i - 1] + word[i + 1 : i + 2]
    ]


def _dropped(word: str) -> list[str]:
    return [word[:i] + word[i + 1 :] for i in range(1, len(word) - 1) if len(word) > 4]


def _swapped(word: str) -> list[str]:
    return [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(1, len(word) - 1)]


_SLIPS: dict[Callable[[str], list[str]], int] = {
    _by_sound: 5,
    _dropped: 2,
    _swapped: 2,
    _neighbouring_key: 2,
    _doubled: 1,
}


def _tables() -> dict[str, Any]:
    return read_toml("mutators.writing", "lexicons/misspellings.toml")


@cache
def _sound_rules() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), new) for pattern, new in _tables()["sounds"].items()]


@cache
def _real_words() -> frozenset[str]:
    from wordfreq import iter_wordlist

    return frozenset(iter_wordlist("en", "small"))
