"""How much of a request's subject matter another text keeps."""

from __future__ import annotations

from collections.abc import Iterable

from rapidfuzz import fuzz, process

from mutators.english.vectors import closest
from mutators.english.vocabulary import words
from mutators.rewriting.reading import Reading, content
from mutators.rewriting.style import Style
from mutators.rewriting.thesaurus import frequency, is_common, listed, stem, stems, synonyms

_SHARED_PREFIX = 5
_UNRELATED, _NEARLY_THE_SAME = 0.2, 0.55
"""Cosines. About one random pair of words in twenty passes the first."""
_CREDIT_FOR_RELATED = 0.9
_CREDIT_FOR_UNUSUAL = 0.3


class Vocabulary:
    """The words of a text, ready to be asked whether they say a given word."""

    def __init__(self, text_words: Iterable[str]) -> None:
        distinct = dict.fromkeys(text_words)
        self.stems = stems([*distinct, *content(distinct)])
        self._unknown = [word for word in distinct if not frequency(word)]
        self._prefixes = {word[:_SHARED_PREFIX] for word in content(distinct)}

    def says(self, word: str) -> bool:
        roots = (word, word.removeprefix("de").removeprefix("re"))
        is_run_on = len(word) > 3 and any(word in unknown for unknown in self._unknown)
        return (
            is_run_on
            or not self.stems.isdisjoint(synonyms(word))
            or any(
                len(root) >= _SHARED_PREFIX and root[:_SHARED_PREFIX] in self._prefixes
                for root in roots
            )
        )


def share_kept(old_words: list[str], new_words: list[str]) -> float:
    """From 0 to 1. Rare words count most, and a new, related word earns part of a lost one."""
    weights = {word: _weight(word) for word in content(old_words)}
    vocabulary = Vocabulary(new_words)
    lost = [word for word in weights if not vocabulary.says(word)]
    old_stems = stems(weights)
    added = [word for word in content(new_words) if stem(word) not in old_stems]
    loss = sum(
        weights[word] * (1 - _credit(cosine))
        for word, cosine in zip(lost, closest(lost, added), strict=True)
    )
    return 1 - loss / sum(weights.values()) if weights else 1.0


def score(request: Reading, rewrite: Reading, style: Style) -> float:
    """`share_kept`, raised where slang or jargon that no table knows may stand for lost words."""
    if style.changes == "spelling":
        return share_kept(request.words, rewrite.words + _misspelt(request, rewrite))
    kept = share_kept(request.words, rewrite.words)
    if style.changes != "vocabulary":
        return kept
    before, after = Vocabulary(request.words), Vocabulary(rewrite.words)
    lost = sum(not after.says(word) for word in key_words(request.words))
    unusual = sum(not (is_common(word) or before.says(word)) for word in key_words(rewrite.words))
    return kept + min(kept, (1 - kept) * min(1, unusual / max(1, lost)) * _CREDIT_FOR_UNUSUAL)


def key_words(text_words: Iterable[str]) -> list[str]:
    """The words that a rewrite cannot simply drop."""
    return [word for word in content(text_words) if _weight(word) >= 1]


def _misspelt(request: Reading, rewrite: Reading) -> list[str]:
    """The request's words that an uncommon word of the rewrite loosely resembles."""
    non_words = [word for word in content(rewrite.words) if not is_common(word)]
    return [
        word
        for word in content(request.words)
        if process.extractOne(word, non_words, scorer=fuzz.ratio, score_cutoff=55)
    ]


def _weight(word: str) -> float:
    if stem(word) in listed("asking") or stem(word) in listed("light") or word in words("numbers"):
        return 0.2
    return min(3.0, max(1.0, 6.5 - frequency(word)))


def _credit(cosine: float) -> float:
    nearness = (cosine - _UNRELATED) / (_NEARLY_THE_SAME - _UNRELATED)
    return _CREDIT_FOR_RELATED * min(1.0, max(0.0, nearness))
