"""Split shielded text into sentences and words, so that joining them gives the text back."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from mutators.english.inflection import VERB_FORMS, verb_forms
from mutators.english.spans import BLOCK, FINAL, INLINE, PLACEHOLDERS
from mutators.english.vocabulary import function_words, verbs, words

_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f])++"
_WORD = re.compile(rf"({_LETTERS}(?:['’-]{_LETTERS})*+|[{PLACEHOLDERS}])")
_LIST_MARK = re.compile(rf"[ \t]*+(?:[-*•]|[{INLINE}a-z][.)])[ \t]")
_ABBREVIATIONS = frozenset(
    ["mr", "mrs", "ms", "dr", "prof", "st", "mt", "vs", "approx", "jr", "sr", "fig", "dept"]
)
_ABBREVIATIONS_THAT_MAY_END = frozenset(["etc", "inc", "ltd", "co", "oz", "lb", "lbs", "ft", "min"])
_ALSO_FOREIGN = frozenset(
    [
        "a",
        "am",
        "an",
        "as",
        "comment",
        "do",
        "he",
        "in",
        "me",
        "no",
        "on",
        "per",
        "pour",
        "so",
        "was",
    ]
)
_STOP = re.compile(r"[.!?][)*]*\s")


@dataclass(slots=True)
class Word:
    """One word or placeholder. Rules read `key` and change `text`, so edits don't mislead them."""

    text: str
    gap: str
    """The punctuation and space up to the next word."""
    key: str
    """The original word in lower case, with a straight apostrophe."""
    runs_on: bool
    """Whether only space stood between this word and the next."""
    is_name: bool = False
    edited: bool = False

    @property
    def is_hidden(self) -> bool:
        return self.key in PLACEHOLDERS


@dataclass(slots=True)
class Sentence:
    lead: str
    """What stands before the first word: space, a bracket, a list mark."""
    words: list[Word]
    is_list_item: bool = False

    def key(self, index: int) -> str:
        return self.words[index].key if 0 <= index < len(self.words) else ""

    def before(self, index: int) -> str:
        """The word before this one, or "" where punctuation or the start comes between."""
        return self.key(index - 1) if index > 0 and self.runs_on(index - 1) else ""

    def after(self, index: int) -> str:
        return self.key(index + 1) if self.runs_on(index) else ""

    def runs_on(self, index: int) -> bool:
        return 0 <= index < len(self.words) and self.words[index].runs_on

    def has(self, index: int, phrase: tuple[str, ...]) -> bool:
        """Whether these words stand here, with nothing but space between them."""
        return self.key(index) == phrase[0] and all(
            self.after(index + offset) == key for offset, key in enumerate(phrase[1:])
        )

    def __str__(self) -> str:
        return self.lead + "".join(word.text + word.gap for word in self.words)


def split_sentences(text: str) -> list[Sentence]:
    lead, *rest = _WORD.split(text)
    every = [
        Word(word, gap, word.lower().replace("’", "'"), gap.isspace())
        for word, gap in zip(rest[::2], rest[1::2], strict=True)
    ]
    sentences = [Sentence(lead, [])]
    for word, following in zip(every, [*every[1:], None], strict=False):
        current = sentences[-1]
        current.words.append(word)
        if following and _ends_sentence(current, following):
            word.runs_on = False
            head, newline, next_lead = word.gap.rpartition("\n")
            word.gap = head + newline if newline else word.gap
            sentences.append(Sentence(next_lead if newline else "", []))
    shouted = text.isupper()
    for sentence in sentences:
        sentence.is_list_item = _is_list_item(sentence)
        _mark_names(sentence, shouted)
    return sentences


def join(sentences: Iterable[Sentence]) -> str:
    return "".join(map(str, sentences))


def all_words(sentences: Iterable[Sentence]) -> Iterator[Word]:
    return (word for sentence in sentences for word in sentence.words)


def looks_english(sentences: Sequence[Sentence]) -> bool:
    """Whether English rules have any business with this text."""
    if any(len(s.key(0)) > 3 and s.key(0) in verbs("plain", "requesting") for s in sentences):
        return True
    keys = [word.key for word in all_words(sentences) if not (word.is_hidden or word.is_name)]
    hits = sum(key in _english_words() for key in keys)
    return hits > 0 and hits * 5 >= len(keys)


@cache
def _english_words() -> frozenset[str]:
    known = function_words().union(
        words("adjectives", "texts", "numbers"), *(verb_forms(form) for form in VERB_FORMS)
    )
    return known - _ALSO_FOREIGN


def _ends_sentence(sentence: Sentence, following: Word) -> bool:
    word = sentence.words[-1]
    capital = following.text[0].isupper()
    if BLOCK in (word.key, following.key):
        return True
    if "\n" in word.gap:
        wrapped = word.gap.lstrip(",\r") == "\n" and following.text[0].islower()
        return not (wrapped and len(sentence.words) > 7 and len(following.key) > 1)
    if word.key == FINAL and word.gap.isspace():
        return capital
    if not _STOP.search(word.gap):
        return False
    if not word.gap.startswith("."):
        return True
    is_initial = len(word.text) == 1 and word.text.isupper() and word.key != "i"
    if word.key in _ABBREVIATIONS or (len(sentence.words) == 1 and _is_list_item(sentence)):
        return False
    if is_initial or word.key == INLINE:
        opens = following.key in function_words() or following.key in verbs()
        return capital and (opens or not is_initial)
    return capital or not (word.key in _ABBREVIATIONS_THAT_MAY_END or word.gap.startswith(".."))


def _is_list_item(sentence: Sentence) -> bool:
    first = "".join(word.text + word.gap for word in sentence.words[:1])
    return bool(_LIST_MARK.match(sentence.lead + first))


def _mark_names(sentence: Sentence, shouted: bool) -> None:
    """A capital marks a name, unless the word's place or the whole text's case explains it."""
    if shouted:
        return
    visible = [word for word in sentence.words if not word.is_hidden]
    if len(visible) > 4 and all(word.text[0].isupper() for word in visible):
        return
    for index, word in enumerate(sentence.words):
        if not word.text[0].isupper() or word.key.partition("'")[0] == "i":
            continue
        previous = sentence.words[index - 1]
        opens = index == 0 or ":" in previous.gap or (index == 1 and _is_list_item(sentence))
        if not opens or (len(word.text) > 1 and word.text.isupper()):
            word.is_name = True
        elif sentence.after(index) and word.key not in function_words():
            starts_name = sentence.words[index + 1].text.istitle() and sentence.after(index) != "i"
            word.is_name = starts_name and word.key not in verbs("plain", "requesting")
