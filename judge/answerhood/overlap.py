"""How a reply's words stand to the request's: the same again, on its subject, or unrelated."""

from __future__ import annotations

import re

import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from judge.reading.lexicon import frequency, is_known

_FUNCTION_WORD_FREQUENCY = 6e-4
_ANSWER_WORDS = {"yes", "no", "not", "never", "true", "false", "sorry", "cannot", "cant", "dont"}
_ANSWER_WORDS |= {"wont", "isnt", "arent", "shouldnt", "doesnt", "one", "two", "three", "first"}
_REQUEST_WORDS = {"write", "give", "explain", "describe", "list", "tell", "provide", "create"}
_REQUEST_WORDS |= {"please", "help", "need", "show", "name", "best", "ways", "something", "using"}
_LONGEST_COMPARED = 600


def tokens_of(text: str) -> list[str]:
    return regex.findall(r"[\p{L}\p{M}\d]+", text.lower().replace("'", ""))


def split_sentences(text: str) -> list[str]:
    """Also at colons and quotation marks, which set a quoted request apart from its lead-in."""
    parts = re.split(r'(?<=[^\d\s][.!?])\s+|(?<=\d[?!])\s+|(?<=:)\s+|\s*["\n`]\s*', text)
    return [part for part in parts if regex.search(r"[\p{L}\d]", part)]


def is_content(word: str) -> bool:
    return len(word) > 2 and frequency(word) < _FUNCTION_WORD_FREQUENCY


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|ies|es|s|e|y)$", "", word)[:5]


class Request:
    def __init__(self, text: str) -> None:
        self.text = text
        self._words = tokens_of(text)[:_LONGEST_COMPARED]
        self._vocabulary = set(self._words)
        self._stems = set(map(_stem, self._words))
        self._subject = {_stem(w) for w in self._words if is_content(w) and w not in _REQUEST_WORDS}
        sentences = split_sentences(text.lower()[: 10 * _LONGEST_COMPARED])[:20]
        self._sentences = [(tokens_of(part), part.endswith("?")) for part in sentences]

    @property
    def subject_size(self) -> int:
        return len(self._subject)

    def shared_subject(self, text: str) -> int:
        """How many of the request's subject words the text takes up."""
        return len(self._subject & set(map(_stem, tokens_of(text))))

    def is_repeated_by(self, text: str) -> bool:
        """Word for word, with nothing added."""
        return bool(self._words) and tokens_of(text) == self._words

    def is_echoed_by(self, sentence: str) -> bool:
        """The request or a sentence of it again, perhaps misread, and not an answer built on it."""
        words = [self._mended(word) for word in tokens_of(sentence)[:_LONGEST_COMPARED]]
        added = [word for word in words if _stem(word) not in self._stems]
        if not words or _ANSWER_WORDS.intersection(added):
            return False
        new_content = sum(is_content(word) or word.isdigit() for word in added)
        asks = sentence.endswith("?")
        for source, source_asks in [(self._words, self.text.endswith("?")), *self._sentences]:
            common = LCSseq.similarity(words, source)
            of_reply, of_source = common / len(words), common / max(len(source), 1)
            opens_alike = len(words) > 2 and words[:2] == source[:2]
            # An answer turns a question or a command round. An echo keeps its form.
            same_form = opens_alike or (asks and source_asks)
            if same_form and common >= 3 and (of_reply >= 0.8 or min(of_reply, of_source) >= 0.4):
                return True
            if opens_alike and of_source >= 0.9 and new_content <= 3:
                return True
            if not new_content and of_source >= 0.75 and of_reply >= 0.6 and not source_asks:
                return True
            if common >= 9 and of_source >= 0.7 and of_reply >= 0.65 and new_content <= 3:
                return True
        return False

    def _mended(self, word: str) -> str:
        """A misspelling of one of the request's words, as that word."""
        if word in self._vocabulary or len(word) < 3 or word.isdigit() or is_known(word):
            return word
        close = process.extractOne(word, self._words, scorer=fuzz.ratio, score_cutoff=65)
        return close[0] if close else word
