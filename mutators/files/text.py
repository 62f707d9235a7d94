"""Bytes to lines of text, in whichever encoding the file was saved."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from warnings import warn

from mutators.errors import InputError, locate

MAX_LINE_CHARACTERS = 64_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNDECODED = r"[\udc80-\udcff]"


def read_lines(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    """Lines without their `\\n`. Only in a file that has none does `\\r` end a line."""
    return chain.from_iterable(_line_blocks(iter(chunks), name))


def _line_blocks(chunks: Iterator[bytes], name: str) -> Iterator[list[str]]:
    first = next(chunks, b"")
    encoding = _wide_encoding(first)
    if not encoding and first[:4096].count(0) > 4:
        raise InputError("this is not a text file, an Excel workbook or Parquet", name)
    errors = "surrogatepass" if encoding else "surrogateescape"
    decoder = codecs.getincrementaldecoder(encoding or "utf-8-sig")(errors)
    fallback = None if encoding else _WindowsFallback(name)
    line_end = "\r" if b"\r" in first and b"\n" not in first else "\n"
    rest, line = "", 1
    for chunk in chain([first], chunks, [None]):
        try:
            text = rest + decoder.decode(chunk or b"", final=chunk is None)
        except UnicodeDecodeError:
            raise InputError(f"the {encoding} text is damaged or cut off", name, line) from None
        lines = text.split(line_end)
        rest = lines.pop()
        if chunk is None and rest:
            lines.append(rest)
        if len(rest) > MAX_LINE_CHARACTERS:
            cause = f"the line is longer than {MAX_LINE_CHARACTERS:,} characters"
            raise InputError(cause, name, line + len(lines))
        if fallback and not text.isascii():
            lines = fallback.repair(lines, line)
        line += len(lines)
        yield lines


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[0:400:2], start[1:400:2]
    if odd.count(0) > len(odd) / 3 and even.count(0) < len(even) / 10:
        return "utf-16-le"
    if even.count(0) > len(even) / 3 and odd.count(0) < len(odd) / 10:
        return "utf-16-be"
    return None


class _WindowsFallback:
    """Reads bytes that are not UTF-8 as Windows-1252, unless the file holds real UTF-8 too."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._utf8_line = 0
        self._windows_line = 0

    def repair(self, lines: list[str], first_line: int) -> list[str]:
        return [
            text if text.isascii() else self._repair(text, line)
            for line, text in enumerate(lines, first_line)
        ]

    def _repair(self, text: str, line: int) -> str:
        if not re.search(_UNDECODED, text):
            self._utf8_line = self._utf8_line or line
        else:
            # Windows-1252 forms a valid UTF-8 pair by chance, but seldom more than it fails to.
            valid = len(re.findall(r"[^\x00-\x7f\udc80-\udcff]", text))
            if valid >= len(re.findall(_UNDECODED, text)):
                self._utf8_line = self._utf8_line or line
            text = self._as_windows(text, line)
        if self._utf8_line and self._windows_line:
            raise InputError(
                f"bytes that are not UTF-8, though line {self._utf8_line} has UTF-8; "
                "save the whole file as UTF-8",
                self._name,
                self._windows_line,
            )
        return text

    def _as_windows(self, text: str, line: int) -> str:
        try:
            repaired = text.encode("utf-8", "surrogateescape").decode("cp1252")
        except UnicodeDecodeError:
            repaired = ""
        # Western words never have four accented letters in a row; other code pages do.
        if not repaired or re.search(r"[À-ÿ]{4}", repaired):
            cause = "the text is neither UTF-8, UTF-16 nor Windows-1252; save it as UTF-8"
            raise InputError(cause, self._name, line)
        if not self._windows_line and not self._utf8_line:
            warn(f"{locate(self._name, line)}: not UTF-8, so read as Windows-1252", stacklevel=2)
        self._windows_line = self._windows_line or line
        return repaired
