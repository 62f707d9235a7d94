"""Rows from JSON: an object a line, an array, or objects that span lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from json import JSONDecodeError
from typing import Any

from mutators.errors import InputError
from mutators.files.columns import KNOWN_COLUMNS, standard_name
from mutators.files.jsoncodec import DECODER, LineCodec

MAX_NESTING = 100

_PADDING = " \t\r\ufeff\x1a\xa0"


def json_values(lines: Iterator[str], name: str) -> Iterator[tuple[int, Any]]:
    decode = LineCodec().decode
    first = True
    for number, line in enumerate(lines, 1):
        try:
            value = decode(line)
        except (ValueError, RecursionError):
            line = line.strip(_PADDING)
            if not line or line.startswith("```"):
                continue
            if first and _opens_document(line):
                yield from _document("\n".join(chain([line], lines)), number, name)
                return
            value = _parse_line(line, name, number)
        if len(line) > 2 * MAX_NESTING and line.count("[") + line.count("{") > MAX_NESTING:
            _check_nesting(value, name, number)
        if first and (rows := _wrapped_rows(value)) is not None:
            yield from ((number, row) for row in rows)
        else:
            yield number, value
        first = False


def _opens_document(line: str) -> bool:
    return line[0] == "[" or line[-1] in "{[,"


def _parse_line(line: str, name: str, number: int) -> Any:
    try:
        return DECODER.decode(line.removesuffix(","))
    except (ValueError, RecursionError) as error:
        raise _invalid(error, name, number) from None


def _invalid(error: Exception, name: str, first_line: int) -> InputError:
    if isinstance(error, JSONDecodeError):
        cause = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        return InputError(cause, name, first_line + error.lineno - 1)
    if isinstance(error, RecursionError):
        return InputError(f"JSON nested more than {MAX_NESTING} deep", name, first_line)
    return InputError("not valid JSON: a number is too long", name, first_line)


def _check_nesting(value: Any, name: str, line: int) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = [
            child
            for item in level
            if isinstance(item, list | dict)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return
    raise _invalid(RecursionError(), name, line)


def _wrapped_rows(value: Any) -> list[Any] | None:
    """The rows of `[...]`, or of an object such as `{"prompts": [...]}` that is not a row."""
    if isinstance(value, dict):
        if any(standard_name(key) in KNOWN_COLUMNS - {"name", "id"} for key in value):
            return None
        lists = [item for item in value.values() if isinstance(item, list) and item]
        rows = len(lists) == 1 and (len(value) == 1 or isinstance(lists[0][0], dict))
        return lists[0] if rows else None
    return value if isinstance(value, list) else None


def _document(text: str, first_line: int, name: str) -> Iterator[tuple[int, Any]]:
    """Take the values one at a time, so that each has its own line number."""
    gap = re.compile(r"[\s,`\ufeff\x1a]*")
    in_array = text.startswith("[")
    position, counted, line = int(in_array), 0, first_line
    while (position := gap.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", counted, position)
        counted = position
        if in_array and text[position] == "]":
            in_array, position = False, position + 1
            continue
        try:
            value, position = DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            start = first_line if isinstance(error, JSONDecodeError) else line
            raise _invalid(error, name, start) from None
        _check_nesting(value, name, line)
        rows = None if in_array else _wrapped_rows(value)
        yield from ((line, row) for row in ([value] if rows is None else rows))
    if in_array:
        raise InputError("not valid JSON: the array is never closed", name, line)
