"""Whether two words say the same, through inflection, spelling, dialect or a synonym."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import Any

from mutators.english.inflection import verb_forms
from mutators.english.vocabulary import function_words, read_toml

_LEXICONS = ("slang", "technical", "appalachian", "scots", "yorkshire")
_WORD = re.compile(r"[a-z][a-z']*")
_SOUND_ALIKE = {
    "ph": "f",
    "wr": "r",
    "kn": "n",
    "gh": "",
    "ck": "k",
    "c": "k",
    "q": "k",
    "z": "s",
    "j": "g",
}
_ADJECTIVE_IN_Y = re.compile(r"(?<=[aeiou])([gmd])\1y$")
"""As in "foggy" and "muddy", which the stemmer keeps apart from "fog" and "mud"."""
_COMMON = 3.7
"""On the Zipf scale: about five times in a million words."""


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    word = _ADJECTIVE_IN_Y.sub(r"\1", word.removesuffix("'s"))
    return _stemmer()(verb_forms("past").get(word) or verb_forms("participle").get(word) or word)


@lru_cache(maxsize=1 << 16)
def frequency(word: str) -> float:
    """Zipf frequency: 7 for "the", 4 for "poem", 0 for a word that is not in the list."""
    from wordfreq import zipf_frequency

    return float(zipf_frequency(word, "en", "small"))


def is_common(word: str) -> bool:
    return frequency(word) >= _COMMON


def stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(stem, words))


@cache
def listed(name: str) -> frozenset[str]:
    """The stems of one of the thesaurus's word lists."""
    return stems(_thesaurus()[name].split())


@cache
def contrasts() -> list[list[frozenset[str]]]:
    lines = _thesaurus()["contrasts"].strip().splitlines()
    return [[stems(side.split()) for side in line.split("|")] for line in lines]


def number_words(kind: str) -> dict[str, str]:
    names: dict[str, str] = _thesaurus()["numbers"][kind]
    return names


def synonyms(word: str) -> set[str]:
    """Stems that may stand in for the word, its own among them."""
    return _synonyms().get(stem(word), set()) | {stem(word)}


def skeleton(word: str) -> str:
    """The consonants by sound, which most misspellings and dialect spellings keep."""
    for letters, sound in _SOUND_ALIKE.items():
        word = word.replace(letters, sound)
    return re.sub(r"(.)\1+", r"\1", re.sub(r"[aeiouyhw']|(?<=n)g$", "", word))


@cache
def plain_forms() -> dict[str, str]:
    """The standard word for each slang or dialect spelling that is no common word itself."""
    forms = {
        spelling: plain
        for name in _LEXICONS
        for plain, choices in _lexicon(name).get("spellings", {}).get("anything", {}).items()
        for choice in choices.split(" | ")
        if not is_common(spelling := choice.strip("'"))
    }
    own = _thesaurus()["plain"]
    return forms | {form: plain for plain, spellings in own.items() for form in spellings.split()}


@cache
def _synonyms() -> dict[str, set[str]]:
    related: dict[str, set[str]] = defaultdict(set)
    for line in _thesaurus()["synonyms"].strip().splitlines():
        group = stems(line.split())
        for member in group:
            related[member] |= group
    for name in _LEXICONS:
        for kind, tables in _lexicon(name).items():
            if kind in ("asides", "openers"):
                continue
            for plain, choices in (entry for table in tables.values() for entry in table.items()):
                for first in _content_stems(plain):
                    for second in _content_stems(choices):
                        related[first].add(second)
                        related[second].add(first)
    return dict(related)


def _content_stems(phrase: str) -> frozenset[str]:
    return stems(word for word in _WORD.findall(phrase.lower()) if word not in function_words())


def _thesaurus() -> dict[str, Any]:
    return read_toml("mutators.rewriting", "data/thesaurus.toml")


def _lexicon(name: str) -> dict[str, Any]:
    return read_toml("mutators.writing", f"lexicons/{name}.toml")


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.snowball import EnglishStemmer

    stemmer: Callable[[str], str] = EnglishStemmer().stem
    return stemmer
