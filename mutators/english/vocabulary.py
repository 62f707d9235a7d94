"""Word lists, read from package data on first use."""

from __future__ import annotations

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_FUNCTION_CLASSES = (
    *("determiners", "subjects", "objects", "indefinites", "question_words", "modals"),
    *("be", "have", "do", "prepositions", "particles", "conjunctions", "adverbs", "greetings"),
)


@cache
def read_toml(package: str, path: str) -> dict[str, Any]:
    """One of a package's data files. Callers share the result, so they must not change it."""
    return tomllib.loads(files(package).joinpath(path).read_text(encoding="utf-8"))


@cache
def words(*classes: str) -> frozenset[str]:
    """Every word in the named classes of vocabulary.toml."""
    lists = read_toml("mutators.english", "data/vocabulary.toml")
    return frozenset(word for name in classes for word in lists[name].split())


@cache
def verbs(*classes: str) -> frozenset[str]:
    """Base forms in the named classes of verbs.toml, or in all of them."""
    lists = read_toml("mutators.english", "data/verbs.toml")
    names = classes or ("plain", "requesting", "ambiguous")
    return frozenset(word for name in names for word in lists[name].split())


def function_words() -> frozenset[str]:
    return words(*_FUNCTION_CLASSES)


def is_adverb(word: str) -> bool:
    return word in words("adverbs") or (
        word.endswith("ly")
        and word not in _NOT_ADVERBS
        and word not in words("adjectives")
        and word not in verbs()
    )


_NOT_ADVERBS = frozenset(
    ["family", "july", "italy", "jelly", "belly", "butterfly", "assembly", "lily", "bully", "ally"]
)
