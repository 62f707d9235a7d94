"""JSON for one row at a time.

msgspec is several times faster than `json` but takes longer to import than a small file takes to
process, so a codec switches to it once a file has proved long.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

_ROWS_BEFORE_SWITCH = 1500
# Valid inside JSON strings, but many readers split lines at them.
_LINE_BREAKERS = [(c.encode(), f"\\u{ord(c):04x}".encode()) for c in "\x85\u2028\u2029"]


def _unknown(value: object) -> Any:
    from mutators.files.frames import plain

    return plain(value)


DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_ENCODER = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_unknown
)


def dumps(value: object) -> str:
    try:
        return _ENCODER.encode(value)
    except ValueError:  # NaN is not JSON.
        return _ENCODER.encode(_unknown(value))


def to_bytes(text: str) -> bytes:
    """A lone surrogate becomes its `\\udXXX` escape, which JSON reads back."""
    return text.encode("utf-8", "backslashreplace")


class LineCodec:
    def __init__(self) -> None:
        self._rows = 0
        self._decode: Callable[[str], Any] | None = None
        self._encode: Callable[[Any], bytes] | None = None

    def decode(self, line: str) -> Any:
        if self._decode is None:
            self._count()
            return DECODER.decode(line)
        try:
            return self._decode(line)
        except ValueError:  # msgspec is the stricter of the two.
            return DECODER.decode(line)

    def encode(self, row: object) -> bytes:
        if self._encode is None:
            self._count()
            data = to_bytes(dumps(row))
        else:
            try:
                data = self._encode(row)
            except (ValueError, TypeError):
                data = to_bytes(dumps(row))
        if not data.isascii():
            for character, escape in _LINE_BREAKERS:
                data = data.replace(character, escape)
        return data + b"\n"

    def _count(self) -> None:
        self._rows += 1
        if self._rows > _ROWS_BEFORE_SWITCH:
            import msgspec.json

            self._decode = msgspec.json.Decoder().decode
            self._encode = msgspec.json.Encoder().encode
