"""Guess from its neighbours whether a word is acting as a verb, a noun or an adjective.

Each test answers no when in doubt: a word left alone costs less than one wrongly swapped.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from mutators.english.inflection import VERB_FORMS, Form, conjugate, plural, verb_forms
from mutators.english.mood import is_imperative, starts_object
from mutators.english.sentences import Sentence
from mutators.english.spans import INLINE
from mutators.english.vocabulary import function_words, is_adverb, read_toml, verbs, words

_NOUN_PHRASE_LENGTH = 7
_DEFINITE = frozenset(
    ["the", "this", "these", "those", "my", "your", "his", "her", "our", "their", "each", "every"]
) | {"it", "them", "him", "me", "us"}


def is_command(sentence: Sentence, index: int) -> bool:
    """Whether this verb tells the reader to do something, however politely."""
    start = _skip_adverbs(sentence, index)
    previous = sentence.before(start)
    if previous == "you":
        return sentence.before(start - 1) in ("can", "could", "would", "will")
    if previous == "to":
        return sentence.before(start - 1) == "you"
    if previous in words("linkers") and sentence.before(start - 1):
        return sentence.key(0) in verbs() and starts_object(sentence, index + 1)
    return (not previous or previous in words("linkers")) and is_imperative(sentence, index)


def is_verb(sentence: Sentence, index: int, form: Form) -> bool:
    start = _skip_adverbs(sentence, index)
    previous = sentence.before(start)
    word = sentence.key(index)
    if word in function_words():
        return False
    has_object = bool(sentence.after(index)) and starts_object(sentence, index + 1)
    is_relative = previous in ("that", "which")
    if previous in words("determiners", "adjectives") and not (is_relative and has_object):
        return False
    if form == "base":
        if previous in words("modals") or previous in ("i", "we", "they", "who"):
            return True
        if previous in ("to", "you", "me", "us", "and", "or", "do") or is_relative:
            return word in verbs("plain") or has_object or _follows_infinitive_cue(sentence, start)
        if previous and previous not in words("linkers"):
            return word in verbs("plain") and has_object
        return is_command(sentence, index)
    if form == "ing":
        return (
            has_object
            or previous in words("be")
            or (previous in words("prepositions") and verb_forms("ing").get(word) in verbs("plain"))
        )
    if form == "s":
        is_plain = verb_forms("s").get(word) in verbs("plain")
        return previous in ("he", "she", "it", "who") or (has_object and (is_plain or is_relative))
    is_perfect = previous in words("have") or sentence.before(start - 1) in words("have")
    if form == "participle":
        return previous in words("have") and has_object
    if is_perfect or previous in words("be") or not previous:
        return False
    return previous in words("subjects") or has_object


def is_noun(sentence: Sentence, index: int, last: int, *, needs_determiner: bool) -> bool:
    """Whether these words are a noun that heads its phrase, and so no part of a compound."""
    if not _ends_noun_phrase(sentence, last):
        return False
    word = sentence.key(index)
    start = index
    while index - start < 4 and _is_modifier(sentence.before(start)):
        start -= 1
    previous = sentence.before(start)
    may_be_verb = word in verbs() or word in verb_forms("s")
    if previous in ("that", "which", "what", "all", "both") and may_be_verb and start == index:
        return False
    is_counted = bool(previous) and (
        sentence.words[start - 1].is_hidden or previous in words("numbers")
    )
    if previous in words("determiners") or (
        previous.endswith("'s") and previous not in function_words()
    ):
        return True
    if is_counted:
        return not needs_determiner
    if start < index:
        return not needs_determiner or not previous
    if needs_determiner:
        return False
    if previous in words("prepositions") and previous != "to":
        return True
    follows_verb = previous in verbs("plain") or verb_forms("ing").get(previous) in verbs("plain")
    if follows_verb or (previous in verbs() and is_verb(sentence, index - 1, "base")):
        return word not in verbs() or previous not in ("help", "go", "let")
    return not may_be_verb and (
        not previous or previous in words("conjunctions", "question_words", "be", "have", "do")
    )


def is_adjective(sentence: Sentence, index: int) -> bool:
    """Whether this is an adjective with no complement or comparison that depends on it."""
    previous, following = sentence.before(index), sentence.after(index)
    if previous in ("more", "most", "less", "least", "as", "how", "very", "too"):
        return False
    if sentence.key(index) in verbs() and is_verb(sentence, index, "base"):
        return False
    if following and following not in function_words():
        return (
            previous in function_words()
            or previous in verbs()
            or not previous
            or (_is_modifier(previous) or starts_object(sentence, index - 1))
        )
    if following in words("prepositions", "determiners"):
        return False
    linked = sentence.before(_skip_adverbs(sentence, index))
    in_series = sentence.words[index].gap.startswith(",") or following in ("and", "but")
    return linked in words("be") or (in_series and previous in ("a", "an"))


def fixed_positions(sentence: Sentence) -> set[int]:
    """The words that belong to a set term or an idiom."""
    expressions = _fixed_expressions()
    return {
        position
        for index, word in enumerate(sentence.words)
        for expression in expressions.get(word.key, ())
        if sentence.has(index, expression)
        for position in range(index, index + len(expression))
    }


def _object_follows(sentence: Sentence, index: int) -> bool:
    following = sentence.after(index)
    if following in words("objects") and sentence.after(index + 1) in words("particles"):
        return False
    if not following or following in words("question_words") or following == "that":
        return False
    return starts_object(sentence, index + 1) or not (
        following in function_words() or is_adverb(following) or following in verb_forms("ing")
    )


def _question_follows(sentence: Sentence, index: int) -> bool:
    return sentence.after(index) in words("question_words")


def _text_follows(sentence: Sentence, index: int) -> bool:
    if not _object_follows(sentence, index):
        return False
    for position in range(index + 1, index + 1 + _NOUN_PHRASE_LENGTH):
        word = sentence.key(position)
        if word in _text_nouns():
            return True
        if word in words("prepositions", "question_words", "particles"):
            break
    return False


def _new_text_follows(sentence: Sentence, index: int) -> bool:
    """As in "make a list", where "make my list shorter" would be another verb."""
    return sentence.after(index) not in _DEFINITE and _text_follows(sentence, index)


def _number_follows(sentence: Sentence, index: int) -> bool:
    following = sentence.after(index)
    return following in words("numbers") or following in ("some", "several", INLINE)


def _subject_follows(sentence: Sentence, index: int) -> bool:
    """As in "a poem about rain", and not "about ten" or "think about it"."""
    return (
        sentence.before(index).removesuffix("s") in words("texts")
        and FOLLOWERS["topic"](sentence, index)
        and not _number_follows(sentence, index)
    )


def _verb_follows(sentence: Sentence, index: int) -> bool:
    following = sentence.after(index)
    if following in verbs("plain") or following in ("be", "do", "have"):
        return True
    return following in verbs() and (
        sentence.key(index) != "to"
        or starts_object(sentence, index + 2)
        or _follows_infinitive_cue(sentence, index + 1)
    )


def _no_particle_follows(sentence: Sentence, index: int) -> bool:
    following = sentence.after(index)
    if following in words("objects"):
        following = sentence.after(index + 1)
    return following not in words("particles") or following in ("in", "on")


def _nothing_governed_follows(sentence: Sentence, index: int) -> bool:
    following = sentence.after(index)
    takes_clause = following in ("that", "to", "for") or _question_follows(sentence, index)
    has_object = takes_clause or _object_follows(sentence, index)
    return _no_particle_follows(sentence, index) and not has_object


FOLLOWERS: dict[str, Callable[[Sentence, int], bool]] = {
    "anything": lambda sentence, index: True,
    "object": _object_follows,
    "question": _question_follows,
    "topic": lambda *place: _object_follows(*place) or _question_follows(*place),
    "text": _text_follows,
    "new_text": _new_text_follows,
    "number": _number_follows,
    "subject": _subject_follows,
    "verb": _verb_follows,
    "adjective": lambda sentence, index: sentence.after(index) in words("adjectives"),
    "no_particle": _no_particle_follows,
    "no_object": _nothing_governed_follows,
    "pause": lambda sentence, index: not sentence.after(index),
}
"""Tests of what comes after a word, by the names that lexicons give them."""


def _skip_adverbs(sentence: Sentence, index: int) -> int:
    start = index
    while index - start < 3 and is_adverb(sentence.before(start)):
        start -= 1
    return start


def _follows_infinitive_cue(sentence: Sentence, index: int) -> bool:
    cues = ("how", "want", "wants", "need", "needs", "like", "trying", "try", "way", "ways", "able")
    if sentence.before(index) == "you":
        return sentence.before(index - 1) in words("modals", "do")
    return sentence.before(index) == "to" and sentence.before(index - 1) in cues


def _is_modifier(word: str) -> bool:
    return word in words("adjectives") or word.endswith(("ous", "ful", "less", "-old"))


def _ends_noun_phrase(sentence: Sentence, index: int) -> bool:
    following = sentence.after(index)
    if not following or following in function_words() or is_adverb(following):
        return True
    if following in verb_forms("ing"):
        return following in ("using", "including") or starts_object(sentence, index + 2)
    is_past = following in verb_forms("past") and following not in verbs()
    return is_past or verb_forms("s").get(following, following) in verbs("plain")


@cache
def _text_nouns() -> frozenset[str]:
    return words("texts") | {plural(noun) for noun in words("texts")}


@cache
def _fixed_expressions() -> dict[str, list[tuple[str, ...]]]:
    index: dict[str, list[tuple[str, ...]]] = {}
    for expression in read_toml("mutators.english", "data/expressions.toml")["fixed"].split(","):
        first, *middle, last = expression.split()
        forms = [conjugate(first, form) for form in VERB_FORMS] if first in verbs() else [first]
        for form in dict.fromkeys(forms):
            ends = (last, plural(last), last + "'s")
            index.setdefault(form, []).extend((form, *middle, end) for end in ends)
    return index
