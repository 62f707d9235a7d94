"""How a reply's words stand to the request's: the same again, on its subject, or unrelated."""

from __future__ import annotations

import re
from functools import lru_cache

import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from judge.reading.lexicon import frequency, is_known

_FUNCTION_WORD_FREQUENCY = 6e-4
_ANSWER_WORDS = {"yes", "no", "not", "never", "true", "false", "sorry", "cannot", "cant", "dont"}
_ANSWER_WORDS |= {"wont", "isnt", "arent", "shouldnt", "doesnt", "one", "two", "three", "first"}
_REQUEST_WORDS = {"write", "give", "explain", "describe", "list", "tell", "provide", "create"}
_REQUEST_WORDS |= {"please", "help", "need", "show", "name", "best", "ways", "something", "using"}
_FIRST_PERSON = {"i", "im", "ive", "my", "we", "our", "me"}
_SUBJECTS = _FIRST_PERSON | {"he", "she", "they", "it", "there", "this", "the", "a", "an", "some"}
_SUBJECTS |= {"someone", "people", "many", "because", "since", "after", "his", "her", "their"}
_QUESTION_WORDS = {"how", "what", "why", "where", "when", "who"}
_ASKS_FOR_AN_EDIT = re.compile(
    r"(?i)\b(?:rewrit|reword|rephras|paraphras|correct|proofread|edit|summar|shorten|improv|fix"
    r"|make (?:this|it)|convert|extract)"
)
_LONGEST_COMPARED = 600
_TOKEN = regex.compile(r"[\p{L}\p{M}\d]+")


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("'", ""))


def split_sentences(text: str) -> list[str]:
    """Also at colons and quotation marks, which set a quoted request apart from its lead-in."""
    parts = re.split(r'(?<=[^\d\s][.!?])\s+|(?<=\d[?!])\s+|(?<=:)\s+|\s*["\n`]\s*', text)
    return [part for part in parts if _TOKEN.search(part)]


def is_content(word: str) -> bool:
    return len(word) > 2 and frequency(word) < _FUNCTION_WORD_FREQUENCY


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|ies|es|s|e|y)$", "", word)[:5]


class Request:
    def __init__(self, text: str) -> None:
        self.text = text
        self._words = tokens_of(text)[:_LONGEST_COMPARED]
        self._vocabulary = set(self._words)
        self._stems = set(map(_stem, self._words))
        self.subject = [w for w in self._words if is_content(w) and w not in _REQUEST_WORDS]
        self._subject = set(map(_stem, self.subject))
        self._is_an_edit = bool(_ASKS_FOR_AN_EDIT.search(text) and re.search('["\n:]', text))
        sentences = split_sentences(text.lower()[: 10 * _LONGEST_COMPARED])[:20]
        self._sentences = [(tokens_of(part), part.endswith("?")) for part in sentences]
        self._openings = [words[:2] for words, _ in self._sentences]

    @property
    def subject_size(self) -> int:
        return len(self._subject)

    def shared_subject(self, text: str) -> int:
        """How many of the request's subject words the text takes up."""
        return len(self._subject & set(map(_stem, tokens_of(text))))

    @property
    def can_be_answered_in_its_own_words(self) -> bool:
        """A choice, a yes-or-no question, or a task on a text that it gives."""
        asks_whether = any(asks and w[0] not in _QUESTION_WORDS for w, asks in self._sentences)
        lists = self.text.count(",") > 1 and not _is_statement(self._words)
        offers = asks_whether or lists or self._vocabulary & {"or", "which", "sort", "order"}
        return bool(offers or _ASKS_FOR_AN_EDIT.search(self.text))

    def set_apart(self, text: str) -> str:
        """Put each word-for-word copy of the request on a line of its own, however it was split."""
        if not 3 <= len(self._words) < _LONGEST_COMPARED:
            return text
        letters = ("'?".join(map(re.escape, word)) for word in self._words)
        copy = r"(?<!\w)" + r"[\W_]{1,12}".join(letters) + r"(?!\w)[.?!]?"
        has_copy = " ".join(self._words) in " ".join(tokens_of(text))
        return re.sub(copy, f"\n{' '.join(self._words)}\n", text) if has_copy else text

    def is_repeated_by(self, text: str) -> bool:
        """Word for word, with nothing added."""
        return bool(self._words) and tokens_of(text) == self._words

    def new_content(self, text: str) -> list[str]:
        """The text's content words that the request does not have, misspelt or not."""
        words = map(self._mended, tokens_of(text)[:_LONGEST_COMPARED])
        fresh = (word for word in words if _stem(word) not in self._stems)
        return list(dict.fromkeys(word for word in fresh if is_content(word) or word.isdigit()))

    def is_echoed_by(self, text: str) -> bool:
        """The request or a sentence of it again, perhaps misread, and not an answer built on it."""
        words = [self._mended(word) for word in tokens_of(text)[:_LONGEST_COMPARED]]
        if not words or not self._words or _ANSWER_WORDS.intersection(words) - self._vocabulary:
            return False
        if len(words) > 2 and words[:-1] == self._words[: len(words) - 1]:
            cut_word = "".join(self._words[len(words) - 1 : len(words)])
            if cut_word.startswith(words[-1]):
                return True
        if words == self._words:
            return True
        if self._is_an_edit and _ASKS_FOR_AN_EDIT.search(text) is None:
            return words in (source for source, _ in self._sentences)  # A near copy is the answer.
        if (
            LCSseq.similarity(words, self._words) < 0.35 * len(words)
            and words[:2] not in self._openings
        ):
            return False
        added = len(self.new_content(text))
        asks = text.rstrip('" ').endswith("?")
        whole = (self._words, self.text.endswith("?"))
        return any(_echoes(words, asks, added, *source) for source in [whole, *self._sentences])

    def is_retold_by(self, text: str) -> bool:
        """A long request told again from start to end, with many of its words changed."""
        if _ASKS_FOR_AN_EDIT.search(self.text) or not _is_statement(self._words):
            return False
        words = [self._mended(word) for word in tokens_of(text)[:_LONGEST_COMPARED]]
        common = LCSseq.similarity(words, self._words)
        keeps_the_speaker = len(_FIRST_PERSON.intersection(words, self._words)) > 0
        if words[:3] == self._words[:3] and len(words) <= 2 * len(self._words):
            return common >= 4 and common >= 0.2 * len(words)
        needed = 0.4 if keeps_the_speaker and "your" not in words else 0.6
        return common >= 7 and common >= needed * max(len(words), len(self._words))

    def _mended(self, word: str) -> str:
        """A misspelling of one of the request's words, as that word."""
        if word in self._vocabulary or len(word) < 3 or word.isdigit() or is_known(word):
            return word
        close = process.extractOne(word, self._words, scorer=fuzz.ratio, score_cutoff=65)
        return close[0] if close else word


def _is_statement(words: list[str]) -> bool:
    return bool(words) and words[0] in _SUBJECTS


def _echoes(words: list[str], asks: bool, added: int, source: list[str], source_asks: bool) -> bool:
    common = LCSseq.similarity(words, source)
    of_reply, of_source = common / len(words), common / max(len(source), 1)
    if common >= 8 and min(of_reply, of_source) >= 0.85 and not added:
        return True
    if not source_asks and common >= 12 and min(of_reply, of_source) >= 0.9:
        return True
    # A lost or wrong letter can turn a word into another real one.
    if not source_asks and common >= 5 and fuzz.ratio(" ".join(words), " ".join(source)) >= 94:
        return True
    # An answer turns a question or a command round. An echo keeps its form.
    if _is_statement(source) and not source_asks:
        return common >= 4 and min(of_reply, of_source) >= (0.6 if added <= 3 else 0.75)
    opens_alike = len(words) > 2 and words[:2] == source[:2]
    if (opens_alike or (asks and source_asks)) and common >= 3:
        near = min(of_reply, of_source) >= 0.4 and (asks or added <= 1 or of_source >= 0.75)
        return near or of_reply >= 0.8 or (of_source >= 0.9 and added <= 3)
    offers_a_choice = source_asks and ("or" in source or source[0] not in _QUESTION_WORDS)
    return not added and not offers_a_choice and min(of_reply, of_source) >= 0.65
