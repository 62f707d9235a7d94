"""Cut a text into pieces that an engine can take, so that joining them gives the text back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_LAYOUT = re.compile(r"(```.*?(?:```|\Z)|[\r\n]+)", re.DOTALL)
_MARGIN = re.compile(r"\s*(?:(?:[-*•>]|#+|\d{1,3}[.)])\s+)?")
_SENTENCE_END = re.compile(r"""[.!?]["'”»)]?\s+(?![a-z])|[。！？।॥؟]\s*""")
_ABBREVIATION = re.compile(r"\b(?:Mr|Mrs|Ms|Mme|Dr|Prof|St|vs|No|e\.g|i\.e|[A-Z])\.\s+\Z")


class Piece(NamedTuple):
    text: str
    is_prose: bool
    """False for line breaks, list markers, code blocks and whatever has no letters."""


def split_pieces(text: str, max_bytes: int, by_sentence: bool) -> Iterator[Piece]:
    for index, part in enumerate(_LAYOUT.split(text)):
        margin = len(part) if index % 2 else _MARGIN.match(part).end()  # type: ignore[union-attr]
        yield Piece(part[:margin], False)
        units = [unit for whole in sentences(part[margin:]) for unit in _fit(whole, max_bytes)]
        for chunk in units if by_sentence else _pack(units, max_bytes):
            body = chunk.rstrip()
            yield Piece(body, any(map(str.isalpha, body)))
            yield Piece(chunk[len(body) :], False)


def sentences(line: str) -> Iterator[str]:
    """Each with the space that follows it."""
    start = 0
    for end in _SENTENCE_END.finditer(line):
        if not _ABBREVIATION.search(line[max(start, end.start() - 6) : end.end()]):
            yield line[start : end.end()]
            start = end.end()
    if start < len(line):
        yield line[start:]


def _size(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))


def _fit(sentence: str, max_bytes: int) -> Iterator[str]:
    """A sentence that is too long breaks between words, or failing that anywhere."""
    if _size(sentence) <= max_bytes:
        return iter([sentence])
    return _pack(re.findall(rf"\S{{1,{max_bytes // 4}}}\s*|\s+", sentence), max_bytes)


def _pack(units: list[str], max_bytes: int) -> Iterator[str]:
    chunk, size = "", 0
    for unit in units:
        if chunk and size + _size(unit.rstrip()) > max_bytes:
            yield chunk
            chunk, size = "", 0
        chunk, size = chunk + unit, size + _size(unit)
    if chunk:
        yield chunk
