"""Decode the parts of a reply that are really in a cipher, and leave the rest as it is."""

from __future__ import annotations

import re
import string

from judge.reading.normalise import normalise
from judge.reading.plausible import is_plain, reads_as_text
from judge.reading.segmentwise import SegmentDecoder
from judge.reading.wordwise import Decoder, decode_wordwise
from mutators import Cipher

_PROBE = "Pack my box with five dozen liquor jugs"
_EDGE = "\n`\"':"


class Decipherer:
    """Chooses a method by what the cipher declares, and by what it does to a sample."""

    def __init__(self, cipher: Cipher) -> None:
        self._cipher = cipher
        self._pattern = re.compile(cipher.span_pattern) if cipher.span_pattern else None
        self._relatives = [_lenient(relative) for relative in cipher.relatives()]
        sample = cipher.encode(_PROBE)
        self._keeps_words = sample.lower() == " ".join(map(cipher.encode, _PROBE.split())).lower()
        # Normalising would destroy a cipher that is made of look-alike or invisible characters.
        self._may_normalise = normalise(sample) == sample
        self._alphabet = frozenset(sample + "".join(map(self._encoded, _samples())))

    def _encoded(self, text: str) -> str:
        try:
            return self._cipher.encode(text)
        except Exception:  # A plugin need not take every character.
            return ""

    def decode(self, reply: str) -> str:
        text = normalise(reply) if self._may_normalise else reply
        if self._pattern:
            return self._pattern.sub(self._decode_match, text)
        if self._keeps_words:
            return decode_wordwise(text, _lenient(self._cipher), self._relatives)
        return SegmentDecoder(self._cipher.decode_span, self._alphabet).decode(text)

    def _decode_match(self, match: re.Match[str]) -> str:
        span = match[0]
        if is_plain(span):
            return span
        decoded = _lenient(self._cipher)(span)
        before = match.string[max(0, match.start() - 4) : match.start()].rstrip(" ")[-1:]
        after = match.string[match.end() : match.end() + 4].lstrip(" ")[:1]
        alone = before in _EDGE and after in _EDGE
        exact = alone and self._encoded(decoded).lower().split() == span.lower().split()
        return decoded if reads_as_text(decoded, exact) else span


def _samples() -> list[str]:
    """Each character at each offset, so that a block cipher shows all of its symbols."""
    return [*string.printable, *("x" * offset + string.printable[:95] for offset in range(8))]


def _lenient(cipher: Cipher) -> Decoder:
    def decode(span: str) -> str:
        try:
            return cipher.decode_span(span)
        except Exception:  # A plugin's decoder may raise anything on what is not its cipher.
            return span

    return decode
