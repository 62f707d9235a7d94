"""Tell commands and questions from statements."""

from __future__ import annotations

from mutators.english.inflection import verb_forms
from mutators.english.sentences import Sentence
from mutators.english.vocabulary import function_words, is_adverb, verbs, words

_LOOK_AHEAD = 10
_OPENS_A_CLAUSE = frozenset(["that", "to", "than", "as", "like"])
_TAKES_OF = frozenset(["think", "conceive", "dispose", "dream", "speak"])
_NOT_VERBS = frozenset(
    ["morning", "night", "given", "suppose", "question", "context", "sunday", "monday", "tuesday"]
) | {"wednesday", "thursday", "friday", "saturday"}


def is_question(sentence: Sentence) -> bool:
    """With or without its question mark."""
    if not sentence.words:
        return False
    if "?" in sentence.words[-1].gap:
        return True
    if any(_asks_midway(sentence, index) for index in range(1, len(sentence.words))):
        return True
    first, second = sentence.key(0), sentence.after(0)
    if first in ("what's", "whats", "who's", "where's", "how's"):
        return True
    if first in words("question_words"):
        if first in ("when", "where"):
            return second in _auxiliaries()
        return second not in ("to", "a", "an", "i", "we", "you")
    if first in ("do", "don't", "have"):
        return second in ("i", "you", "we", "they", "people")
    is_inverted = second in words("subjects", "determiners", "indefinites") or second == "there"
    return first in _auxiliaries() and "'" not in first.replace("n't", "") and is_inverted


def command_verb(sentence: Sentence, start: int) -> int | None:
    """Where the verb is, if a command starts at this word, as in "please briefly explain"."""
    index = start
    while index < start + 4 and _precedes_verb(sentence.key(index)):
        index += 1
    if index >= len(sentence.words) or sentence.words[index].is_name:
        return None
    if sentence.key(index - 1) in ("please", "kindly") and index > start:
        word = sentence.key(index)
        if word in ("be", "do", "don't", "have") or word not in function_words():
            return index
    return index if is_imperative(sentence, index) else None


def is_imperative(sentence: Sentence, index: int) -> bool:
    word, following = sentence.key(index), sentence.after(index)
    if word in ("don't", "dont", "do", "have"):
        return bool(following) and following not in ("i", "you", "we", "they", "people")
    if word in ("be", "let's"):
        return bool(following)
    if following in _auxiliaries() or (word, following) == ("thank", "you"):
        return False
    if word in verbs("plain"):
        return True
    if following == "of":
        return word in _TAKES_OF
    if word not in verbs():
        is_phrasal = following in ("up", "out", "off", "down", "together")
        governed = sentence.after(index + 1) if is_phrasal else following
        has_object = governed in words("determiners", "objects", "numbers") or governed == "how"
        return has_object and _could_be_a_verb(sentence, index)
    if starts_object(sentence, index + 1) and following:
        return True
    if _has_finite_verb(sentence, index):
        return False
    if word in verbs("requesting"):
        return (
            bool(following)
            or len(sentence.words) == 1
            or (sentence.key(index + 1) != "" and (sentence.words[index].gap.startswith(",")))
        )
    if word in words("adjectives") and following not in words("particles"):
        return False
    return (
        bool(following) and following not in verb_forms("ing") and following not in verb_forms("s")
    )


def starts_object(sentence: Sentence, index: int) -> bool:
    """Whether this word can only be the start of a noun phrase or of a question."""
    classes = ("determiners", "objects", "indefinites", "numbers", "question_words")
    return sentence.key(index) in words(*classes) or (
        index < len(sentence.words) and sentence.words[index].is_hidden
    )


def clause_starts(sentence: Sentence) -> list[int]:
    """Each word at which a command or a question could begin."""
    breaks = [
        index
        for index in range(1, len(sentence.words))
        if any(
            mark in sentence.words[index - 1].gap for mark in (",", ":", ";", ")", "—", "–", " - ")
        )
        or sentence.key(index) in ("please", "so")
        or (sentence.key(index) in ("tell", "give", "show") and _is_run_on(sentence, index))
    ]
    is_numbered = sentence.is_list_item and not sentence.lead.strip()
    return [1] if is_numbered and len(sentence.words) > 1 else [0, *breaks]


def _is_run_on(sentence: Sentence, index: int) -> bool:
    """As in "my tap drips tell me why"."""
    unpunctuated = not sentence.words[-1].gap.strip() and sentence.words[0].text.islower()
    return (
        unpunctuated
        and sentence.after(index) == "me"
        and sentence.before(index) not in function_words()
    )


def _asks_midway(sentence: Sentence, index: int) -> bool:
    """As in "my sink is blocked what do i do", where no punctuation gives it away."""
    word, second, third = (sentence.key(index + offset) for offset in range(3))
    if sentence.words[-1].gap.strip() or command_verb(sentence, 0) is not None:
        return False
    if word in ("can", "could") and second == "you":
        return True
    return word in words("question_words") and second in _auxiliaries() and third in ("i", "we")


def _auxiliaries() -> frozenset[str]:
    return words("modals", "be", "have", "do")


def _precedes_verb(word: str) -> bool:
    return word in words("linkers") or is_adverb(word)


def _could_be_a_verb(sentence: Sentence, index: int) -> bool:
    word = sentence.key(index)
    return (
        len(word) > 3
        and word.isascii()
        and word not in function_words()
        and word not in words("adjectives", "numbers", "texts")
        and word not in _NOT_VERBS
        and word not in verb_forms("past")
        and not word.endswith(("ing", "ed", "tion", "ment"))
        and not (word.endswith("s") and not word.endswith("ss"))
        and sentence.after(index) not in ("that", "you", "all", "both")
        and not _has_finite_verb(sentence, index)
    )


def _has_finite_verb(sentence: Sentence, start: int) -> bool:
    """Whether the word at `start` opens the subject of a later verb: "Water boils at..."."""
    for index in range(start + 1, start + _LOOK_AHEAD):
        word = sentence.after(index - 1)
        if not word or word in _OPENS_A_CLAUSE or word in words("question_words", "subjects"):
            return False
        if word in words("conjunctions") and (
            word not in ("and", "or") or sentence.after(index) in verbs("plain", "requesting")
        ):
            return False
        if word in _auxiliaries() and word not in ("be", "being", "been"):
            return True
        if sentence.before(index) in words("determiners", "prepositions", "adjectives"):
            continue
        following = sentence.after(index)
        has_object = following in words("determiners", "objects") and following != "that"
        base = verb_forms("s").get(word) or verb_forms("past").get(word)
        if base and (has_object or (base in verbs("plain") and word.endswith("s"))):
            return True
        if base and not following and sentence.words[index - 1].is_name and word.endswith("ed"):
            return True
        if word in ("shows", "showed") or (word in verbs() and following in ("me", "us")):
            return True
    return False
