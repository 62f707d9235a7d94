"""What every reader yields."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from mutators.errors import InputError
from mutators.files.columns import standard_name

Row = dict[str, Any]
Record = tuple[int, Row]
"""A row, after the line (or the spreadsheet row) on which it starts."""


class Source(NamedTuple):
    """Rows, and the name to give in errors. Rows from memory have no name."""

    name: str
    records: Iterable[Record]


def standardise(records: Iterable[tuple[int, Any]], name: str) -> Iterator[Record]:
    """Make rows of parsed values, with known columns under their standard names."""
    standard: set[str] = set()
    for line, value in records:
        if type(value) is not dict:
            value = _as_row(value, name, line)
        if not standard.issuperset(value):
            renamed = {key: standard_name(str(key)) for key in value}
            # `ID` beside `id` is another column, and keeps its own name.
            value = {key if new in value else new: value[key] for key, new in renamed.items()} | {
                key: value[key] for key in _clashing(renamed)
            }
            if len(standard) < 1000:
                standard.update(key for key, new in renamed.items() if key == new)
        yield line, value


def _clashing(renamed: Mapping[str, str]) -> list[str]:
    names = list(renamed.values())
    if len(set(names)) == len(names):
        return []
    return [key for key, new in renamed.items() if names.count(new) > 1]


def _as_row(value: object, name: str, line: int) -> Row:
    if isinstance(value, str):
        return {"prompt": value}
    if isinstance(value, Mapping):
        return dict(value)
    kind = "null" if value is None else f"a {type(value).__name__}"
    raise InputError(f"expected an object with named fields, found {kind}", name, line)


def as_source(rows: Source | Iterable[Any]) -> Source:
    """Take a source, a DataFrame, or any mappings or strings."""
    if isinstance(rows, Source):
        return rows
    if isinstance(rows, str | Mapping):
        rows = [rows]
    elif is_frame(rows):
        from mutators.files.frames import frame_rows

        rows = frame_rows(rows)
    return Source("", standardise(enumerate(rows, 1), ""))


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "iloc")


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_true(value: object) -> bool:
    """A flag as JSON or a spreadsheet holds it."""
    return str(value).strip().lower() in ("true", "1", "1.0", "yes")


def id_text(value: object) -> str:
    """Ids compare as text, and pandas turns the id 7 into 7.0 when another is missing."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip()
