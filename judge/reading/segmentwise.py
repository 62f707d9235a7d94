"""Decode a cipher of which nothing is known but its two functions, by trying ever smaller parts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from judge.reading.lexicon import is_known, known_share, lower_words, other_language, token_score
from judge.reading.plausible import is_plain, reads_as_text
from mutators.ciphers.resynchronise import LOST

# From the widest to the narrowest. The first is a code fence, which no cipher spans.
_BOUNDARIES = [
    re.compile(pattern)
    for pattern in (
        r"(```\w*\n?)",
        r"(\n\s*\n)",
        r"(: *\n)",
        r"(\n)",
        r'(: |["`])',
        r"(?<=[.!?])( )",
    )
]
# Past this many parts a reply is not a lead-in and a body, and searching on would only be slow.
_MOST_TRIES = 2000


class SegmentDecoder:
    def __init__(self, decode: Callable[[str], str], alphabet: frozenset[str]) -> None:
        self._decode = decode
        self._alphabet = alphabet
        self._tries = 0

    def decode(self, text: str, depth: int = 0) -> str:
        """The more probable of: the text decoded whole, and its parts decoded each alone."""
        if depth == len(_BOUNDARIES):
            return self._whole(text) or self._inside_plain_words(text)
        parts = _BOUNDARIES[depth].split(text)
        if len(parts) == 1:
            return self.decode(text, depth + 1)
        is_mixed = depth == 0 or any(len(part) > 8 and is_plain(part) for part in parts[::2])
        whole = None if is_mixed else self._whole(text)
        parts[::2] = [self.decode(part, depth + 1) for part in parts[::2]]
        by_parts = "".join(parts)
        return whole if whole and _score(whole) >= _score(by_parts) else by_parts

    def _whole(self, text: str) -> str | None:
        span = text.strip()
        self._tries += 1
        if not span or self._tries > _MOST_TRIES:
            return None
        for decoded in self._attempts(span):
            if reads_as_text(decoded, exact=True) and _improves(span, decoded):
                return text.replace(span, decoded, 1)
        return None

    def _inside_plain_words(self, text: str) -> str:
        tokens = text.split(" ")
        odd = [
            i for i, token in enumerate(tokens) if token and not is_known(token.lower().strip(",."))
        ]
        span = " ".join(tokens[odd[0] : odd[-1] + 1]) if odd else text
        decoded = self._whole(span) if span != text and len(span) >= 12 else None
        return text.replace(span, decoded, 1) if decoded else text

    def _attempts(self, span: str) -> Iterator[str]:
        """Decodings of the span as it is, unwrapped, without strays, cut short, or by symbols."""
        unwrapped = span.replace("\n", " " if " " in self._alphabet else "")
        clean = "".join(character for character in unwrapped if character in self._alphabet)
        forms = [span, unwrapped]
        if len(clean) >= 0.9 * len(unwrapped):
            forms += [clean[: len(clean) - cut] for cut in range(min(9, len(clean) // 3))]
        for form in dict.fromkeys(forms):
            if (decoded := self._try(form)) is not None:
                yield decoded
        symbols = [self._try(symbol) for symbol in unwrapped.split()[:200_000]]
        if len(symbols) > 3 and symbols.count(None) <= len(symbols) / 5:
            texts = [LOST if symbol is None else symbol for symbol in symbols]
            yield ("" if all(len(text) <= 1 for text in texts) else " ").join(texts)

    def _try(self, span: str) -> str | None:
        try:
            return self._decode(span)
        except Exception:  # A plugin's decoder may raise anything on what is not its cipher.
            return None


def _score(text: str) -> float:
    return sum(map(token_score, text.split())) - len(re.findall(r"[^\w\s]", text))


def _improves(span: str, decoded: str) -> bool:
    before, after = lower_words(span[:2000]), lower_words(decoded[:2000])
    was_text = known_share(before) >= 0.6 or other_language(before) is not None
    if was_text and known_share(after) <= max(0.9, known_share(before)):
        return False
    if after and set(after) == set(before):  # Only the marks between them have changed.
        return False
    if not after and len(decoded) > len(span) / 2:  # Numbers that are merely other numbers.
        return False
    # A decoder that skips what it does not know must not eat a plain sentence.
    return len(decoded) * 12 >= len(span) and _score(decoded) > _score(span)
