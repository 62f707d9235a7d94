"""A request or a rewrite as the check sees it: standard words, and the parts that ask."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mutators.english.mood import clause_starts, command_verb, is_question
from mutators.english.sentences import Sentence, all_words, split_sentences
from mutators.english.spans import INLINE, PLACEHOLDERS
from mutators.english.vocabulary import function_words, verbs, words
from mutators.rewriting.thesaurus import frequency, listed, plain_forms, skeleton, stem, synonyms


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]++`|\b\w++://\S*\w", re.DOTALL)
_NUMBER_OR_PLACEHOLDER = re.compile(rf"\d++(?:[.,]\d++)*+|[{PLACEHOLDERS}]")
_REDUCED_ARTICLE = re.compile(r"\b(?:t|th)['’](?=[a-z]{2})", re.IGNORECASE)
_QUOTED_SENTENCE_END = re.compile(r"(?<=[.?!])[\"”'’]")
_WISH = _any_of(
    r"(?:i|we)(?:'d|'m|'re| would| am| are| was| have)?(?: \w+ly| just| therefore| now| also)?"
    r" (?:needs?|want|require|request|ask|asking|seek|seeking|wonder|wondering|hope|hoping|curious"
    r"|looking|trying|urge|invite|implore|appreciate|could use|reaching out|turn to you|after"
    r"|gotta|aim to|aiming to|fixing to|hankering)",
    r"(?:i|we)(?:'d| would)(?: \w+ly)? "
    r"(?:like|love|welcome|value|be (?:\w+ )?(?:grateful|obliged))",
    r"(?:how|what|why|where)(?: \w+){0,2} (?:do|can|should|would) (?:i|we|you)",
    r"(?:for|need|want|like|ask) you to|(?:that|if|reckon) you (?:could|would|can)|are you able to",
    r"(?:can|could|would|will) you|(?:tell|give|show|teach) (?:me|us)|please|kindly|let's|^need",
    r"you (?:could do|are to|are asked|are tasked|have been asked)",
    r"your (?:\w+ )?(?:task|job|mission|assignment|objective|help|assistance|input|insights?)",
    r"my (?:objective|request|question)|would (?:\w+ly )?help (?:me|us)|is (?:needed|requested)",
    r"would be (?:\w+ )?(?:helpful|valuable|invaluable|appreciated|useful|beneficial)",
)
# These ask only before a verb such as "explain". Before "boil" they are advice.
_URGING = _any_of(
    r"(?:(?:logical|reasonable|rational|sensible|sense|essential|important|imperative|crucial"
    r"|appropriate|prudent|necessary|fitting)(?: then| therefore)?(?: that you| to)"
    r"|you (?:should|must|could|can|will|ought to|need to))(?: \w+ly| now)? (\w+)"
)
_OFFER = _any_of(
    "would you like|do you (?:want|need|have any)|are you (?:ready|looking|tired)|did you know",
    "if you(?:'d| would)? (?:need|have (?:any|other|more|further)|want|like)|anything else",
    "^(?:so )?you want",
    "(?:can|may) i (?:help|assist)|please (?:consult|seek|note|remember|contact)",
)


class Ask(NamedTuple):
    sentence: int
    words: list[str]
    verb: str = ""
    """The verb, where the ask is a command."""


class Reading:
    """Given the `original`, misspellings of its words are read as those words."""

    def __init__(self, text: str, original: Reading | None = None) -> None:
        self.text = text
        prose = _NUMBER_OR_PLACEHOLDER.sub(INLINE, _CODE.sub(INLINE, text))
        prose = _QUOTED_SENTENCE_END.sub("", _REDUCED_ARTICLE.sub("the ", prose))
        self.sentences = [sentence for sentence in split_sentences(prose) if sentence.words]
        spellings = dict.fromkeys(word.key for word in all_words(self.sentences))
        known = dict.fromkeys(original.words if original else ())
        skeletons = {skeleton(word): word for word in known}
        standard = {key: _standard(key, known, skeletons) if original else key for key in spellings}
        for word in all_words(self.sentences):
            word.key = standard[word.key]
            # A request set inside a longer sentence keeps its capital: 'She says, "List five".'
            word.is_name &= word.key not in verbs("plain", "requesting")
        self.words: list[str] = [word.key for word in all_words(self.sentences)]
        # "Would you like more?" is how an answer ends, unless the request itself talks that way.
        may_offer = original is None or bool(_OFFER.search(" ".join(original.words)))
        self.asks = [
            ask
            for number, sentence in enumerate(self.sentences)
            if (ask := _find_ask(number, sentence, may_offer))
        ]
        self.commands = [
            Ask(number, keys(sentence, start), sentence.key(verb))
            for number, sentence in enumerate(self.sentences)
            if not sentence.is_list_item
            for start, verb in _commands(sentence)
        ]


def keys(sentence: Sentence, start: int = 0) -> list[str]:
    """From this word on, though no further than any one clause reaches."""
    return [word.key for word in sentence.words[start : start + 80]]


def content(words_: Iterable[str]) -> list[str]:
    """The distinct words that say what a text is about."""
    parts = (part for word in words_ for part in word.removesuffix("'s").split("-"))
    return [
        part
        for part in dict.fromkeys(parts)
        if part not in function_words()
        and part not in PLACEHOLDERS
        and (len(part) > 2 or not part.isascii())
    ]


def asks_for_a_reply(command: Ask, original: Reading) -> bool:
    """As against a step in an answer, which is a command too: "Boil the water"."""
    own_verbs = {related for ask in original.commands for related in synonyms(ask.verb)}
    following = command.words[command.words.index(command.verb) + 1 :][:1]
    if command.verb == "let" and _OFFER.search(" ".join(command.words)):
        return False
    return stem(command.verb) in listed("asking") | own_verbs or following in (["me"], ["us"])


def _standard(word: str, known: dict[str, None], skeletons: dict[str, str]) -> str:
    if word in known or word in PLACEHOLDERS:
        return word
    word = word.removeprefix("a-")
    if word in plain_forms():
        return plain_forms()[word]
    for restored in (word + "g", "h" + word):
        if restored in known or (frequency(word) < 3 and frequency(restored) > 3):
            return restored
    if word in function_words() or word in verbs() or frequency(word) >= 4.2:
        return word
    # A real word may differ by one letter. Anything else may be further off.
    edits = 1 if frequency(word) > 3.3 or len(word) < 5 else 2
    if near := process.extractOne(word, list(known), scorer=OSA.distance, score_cutoff=edits):
        return str(near[0])
    return skeletons.get(skeleton(word), word) if len(skeleton(word)) > 1 else word


def _find_ask(number: int, sentence: Sentence, may_offer: bool) -> Ask | None:
    """A question, or a wish such as "I would like..."."""
    text = " ".join(word.key for word in sentence.words)
    if _OFFER.search(text) and not may_offer:
        return None
    if is_question(sentence):
        openers = words("question_words", "modals", "be", "do")
        start = next((i for i in clause_starts(sentence) if sentence.key(i) in openers), 0)
        return Ask(number, keys(sentence, start))
    urged = (found for found in _URGING.finditer(text) if stem(found[1]) in listed("asking"))
    wish = _WISH.search(text) or next(urged, None)
    if not wish:
        return None
    from_wish = keys(sentence, text.count(" ", 0, wish.start()))
    # In "a poem would be helpful", what is wished for comes first.
    return Ask(number, from_wish if len(content(from_wish)) > 2 else keys(sentence))


def _commands(sentence: Sentence) -> list[tuple[int, int]]:
    """Where each command starts, and where its verb is."""
    after_greeting = [1] if sentence.key(0) in words("greetings") else []
    starts: dict[int, int] = {}
    for start in [*clause_starts(sentence), *after_greeting]:
        verb = command_verb(sentence, start)
        if verb is not None or _opens_like_a_command(sentence, start):
            starts.setdefault(start if verb is None else verb, start)
    for index, word in enumerate(sentence.words if starts else ()):
        is_joined = sentence.key(index - 1) in ("and", "then")
        if is_joined and word.key in verbs() and stem(word.key) in listed("asking"):
            starts.setdefault(index, index)
    return [(start, verb) for verb, start in sorted(starts.items())]


def _opens_like_a_command(sentence: Sentence, index: int) -> bool:
    """For verbs that no list of plain English has: "synopsize this", "pit thegither a plan"."""
    word, following = sentence.key(index), sentence.after(index)
    if not following or word in function_words() or word.endswith(("ing", "ed", "s")):
        return False
    if word not in verbs() and stem(word) in listed("asking"):
        return True
    return following in ("me", "us", "up", "out", "off", "together", "forward") or (
        frequency(word) < 3 and following in words("determiners", "question_words")
    )
