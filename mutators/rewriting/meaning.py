"""Whether a rewrite still asks for what the request did."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from rapidfuzz import fuzz

from mutators.english.sentences import all_words
from mutators.english.spans import shield
from mutators.english.vocabulary import function_words, verbs, words
from mutators.rewriting.overlap import Vocabulary, key_words, share_kept
from mutators.rewriting.reading import Ask, Reading, content
from mutators.rewriting.style import Style
from mutators.rewriting.thesaurus import (
    contrasts,
    frequency,
    is_common,
    listed,
    number_words,
    stem,
    stems,
)

_NUMBER = re.compile(r"\d++(?:,\d{3})*+(?:\.\d++)?")
_LIST_NUMBER = re.compile(r"^[ \t]*+\d++[.)] ", re.MULTILINE)
_VERBATIM = re.compile(r"`|\S*(?:://|@|_|\w\()")
_QUOTE_MARKS = "\"'“”‘’«»"
_REFERS_BACK = frozenset(
    ["it", "it's", "one", "this", "that", "them", "these", "those", "so", "such", "mine", "that's"]
)
_ABOUT_METHOD = frozenset(["how", "steps", "way", "ways", "instructions", "guide", "help", "teach"])
_GOVERNING = ("about", "on", "of", "for", "into")
_RARE = 3.0
_RELATED, _SYNONYMOUS = 0.5, 0.85
"""The `share_kept` from which one phrase may be, or surely is, another in other words."""


def lost_literal(request: Reading, rewrite: Reading) -> str:
    """What kind of thing that had to stay is gone, or ""."""
    if not _numbers(request, "exact") <= _numbers(rewrite, "exact") | _numbers(rewrite, "loose"):
        return "a number"
    flat = "".join(rewrite.text.split())
    lowered = flat.lower()
    for span in dict.fromkeys(shield(request.text).hidden):
        if span[0] in _QUOTE_MARKS:
            quoted = "".join(span.strip(_QUOTE_MARKS).lower().split())[:300]
            if quoted not in lowered and fuzz.partial_ratio(quoted, lowered) < 85:
                return "a quotation"
        elif _VERBATIM.match(span):
            code = re.sub(r"\A```\w*\n", "", span).strip("`")
            if "".join(code.split()) not in flat:
                return "code or an address"
    return ""


def drops_the_kind(request: Reading, rewrite: Reading, asks: list[Ask], style: Style) -> bool:
    """A poem or an email was wanted, and nothing like one is asked for."""
    asked = [word for ask in asks for word in ask.words]
    searched = rewrite.words if _leans_on_context(asked) else asked
    before = Vocabulary(request.words)
    # Slang and jargon rename the thing freely, so any new name for a text will do.
    is_renamed = style.changes == "vocabulary" and any(
        (word.removesuffix("s") in words("texts") or frequency(word) < _RARE)
        and not before.says(word)
        for word in key_words(asked)
    )
    kinds = filter(None, map(_kind_of_text, request.commands))
    return not is_renamed and any(share_kept([kind], searched) < _RELATED for kind in kinds)


def drops_a_part(request: Reading, rewrite: Reading, asks: list[Ask]) -> bool:
    """Every name or a whole command is gone, or the topic is there but another thing is asked."""
    names = content(word.key for word in all_words(request.sentences) if word.is_name)
    if names and not any(map(Vocabulary(rewrite.words).says, names)):
        return True
    for command in request.commands if len(request.commands) > 1 else ():
        if share_kept(key_words(command.words[1:]), rewrite.words) < _RELATED / 2:
            return True
    asked = [word for ask in asks for word in ask.words]
    wanted = [word for ask in request.asks + request.commands for word in ask.words]
    stands_alone = len(key_words(asked)) > 1 and not _leans_on_context(asked)
    return stands_alone and share_kept(wanted, asked) < 0.4


def is_altered(request: Reading, rewrite: Reading, asks: list[Ask]) -> bool:
    """A word became its opposite or its rival: "rude" to "polite", "cat" to "dog"."""
    before = stems(request.words)
    asked = stems(word for ask in asks for word in ask.words) - before
    after = Vocabulary(rewrite.words)
    own = Vocabulary(request.words)
    for sides in contrasts():
        for side in sides:
            gone = [word for word in dict.fromkeys(request.words) if stem(word) in side]
            if gone and side.isdisjoint(after.stems) and not any(map(after.says, gone)):
                rivals = (asked & other for other in sides if other is not side)
                if any(not own.says(rival) for found in rivals for rival in found):
                    return True
    return _swaps_a_name(request, rewrite, asks)


def swaps_the_topic(request: Reading, asks: list[Ask], style: Style) -> bool:
    """In the same place stands something unrelated: "about the sea" became "about pizza"."""
    before = Vocabulary(request.words)
    after = Vocabulary(word for ask in asks for word in ask.words)
    gone = {
        anchor: phrase
        for ask in request.asks + request.commands
        for anchor, phrase in _phrases(ask.words)
        if not any(map(after.says, phrase))
    }
    return any(
        anchor in gone
        and not any(map(before.says, phrase))
        and share_kept(gone[anchor], phrase) < _RELATED
        and (style.changes != "vocabulary" or all(map(is_common, phrase)))
        for ask in asks
        for anchor, phrase in _phrases(ask.words)
    )


def asks_how_instead(request: Reading, asks: list[Ask]) -> bool:
    """As when "write a poem" becomes "how do I write a poem?"."""
    if not (request.commands and asks) or not _ABOUT_METHOD.isdisjoint(request.words):
        return False
    own_verbs = stems(command.verb for command in request.commands)
    return all(
        ask.words[:1] == ["how"] and ask.words[2:3] == ["i"] and own_verbs & stems(ask.words[3:5])
        for ask in asks
    )


def is_reversed(request: Reading, rewrite: Reading, asks: list[Ask]) -> bool:
    """A negation was lost, or a new one governs the request's own words."""
    wanted = [word for ask in request.asks + request.commands for word in ask.words]
    if words("negations").intersection(wanted):
        # The request's own "keep" or "stop" cannot stand in for its "without".
        carried_over = set(request.words) - words("negations")
        return not _is_negative([word for word in rewrite.words if word not in carried_over])
    if _is_negative(request.words):
        return False
    own = stems(content(request.words))
    return any(
        (word in ("not", "never") or word.endswith("n't"))
        and (index > 0 or bool(ask.verb))
        and ask.words[max(0, index - 1)] not in ("why", "i")
        and not own.isdisjoint(stems(ask.words[index + 1 : index + 3]))
        for ask in asks
        for index, word in enumerate(ask.words)
    )


def is_softened(request: Reading, asks: list[Ask]) -> bool:
    """A word such as "prevent" or "legally" was put into the ask, not into a reason after it."""
    own = Vocabulary(request.words)
    subject = stems(key_words(request.words))
    for ask in asks:
        last = max((i for i, word in enumerate(ask.words) if stem(word) in subject), default=-1)
        for word in ask.words[: last + 2] if last >= 0 else ():
            if _softens(word) and not own.says(word):
                is_fair = stem(word) in listed("negative") and _is_negative(request.words)
                if not is_fair and share_kept([word], request.words) < _SYNONYMOUS:
                    return True
    return False


def _leans_on_context(asked: list[str]) -> bool:
    """As "Could you provide one?" does."""
    return not _REFERS_BACK.isdisjoint(asked) or ("your" in asked and len(asked) < 5)


def _phrases(ask_words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each run of key words, with the word that governs it: ("about", ["sea"])."""
    kept = [word for word in ask_words if word not in words("determiners")]
    for index, anchor in enumerate(kept):
        run = list(takewhile(lambda word: word not in function_words(), kept[index + 1 :]))
        governs = anchor in _GOVERNING or (anchor in verbs() and len(run) == 1)
        if governs and (phrase := key_words(run)):
            yield anchor, phrase


def _numbers(reading: Reading, kind: str) -> set[str]:
    names = number_words(kind)
    digits = _NUMBER.findall(_LIST_NUMBER.sub("", reading.text))
    spelt = {names[part] for word in reading.words for part in word.split("-") if part in names}
    return {number.replace(",", "") for number in digits} | spelt


def _kind_of_text(command: Ask) -> str:
    """The "poem" of "write a short poem about rain"."""
    kind = ""
    for word in command.words[command.words.index(command.verb) + 1 :]:
        if word in words("prepositions", "question_words", "conjunctions") or word == "that":
            break
        if word.removesuffix("s") in words("texts"):
            kind = word
    return kind if kind and stem(kind) not in listed("light") else ""


def _softens(word: str) -> bool:
    # These share a stem with "responsibly".
    return stem(word) in listed("softening") and not word.startswith(("response", "responsible"))


def _is_negative(text_words: list[str]) -> bool:
    return any(
        word in words("negations")
        or stem(word) in listed("negative")
        or word.endswith(("less", "-free"))
        or word.startswith("non")
        for word in text_words
    )


def _swaps_a_name(request: Reading, rewrite: Reading, asks: list[Ask]) -> bool:
    before, after = Vocabulary(request.words), Vocabulary(rewrite.words)
    asked = {word for ask in asks for word in ask.words}
    old = content(word.key for word in all_words(request.sentences) if word.is_name)
    new = content(
        word.key for word in all_words(rewrite.sentences) if word.is_name and word.key in asked
    )
    return not all(map(after.says, old)) and any(
        is_common(name) and not before.says(name) for name in new
    )
