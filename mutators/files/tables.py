"""Rows from a grid of cells: find the header, and name each cell by it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from mutators.errors import InputError
from mutators.files.columns import (
    CONTENT_COLUMNS,
    KNOWN_COLUMNS,
    NESTED_COLUMNS,
    letters_of,
    standard_name,
)
from mutators.files.jsoncodec import DECODER
from mutators.files.records import Record

Line = tuple[int, Sequence[str]]

HEADER_SEARCH_ROWS = 30
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def header_strength(cells: Sequence[str], wanted: Collection[str]) -> int:
    """How much a row looks like a header: 0 for not at all."""
    names = {standard_name(cell) for cell in cells if len(cell) < 100}
    asked_for = {letters_of(name) for name in names} & {letters_of(name) for name in wanted}
    return len(names & KNOWN_COLUMNS) + len(names & CONTENT_COLUMNS) + 3 * len(asked_for)


def table_records(lines: Iterable[Line], name: str, wanted: Collection[str]) -> Iterator[Record]:
    filled = ((line, cells) for line, cells in lines if any(map(str.strip, cells)))
    top = list(islice(filled, HEADER_SEARCH_ROWS))
    if not top:
        return
    start = _header_index([cells for _, cells in top], wanted)
    header_line, header = top[start]
    columns = _column_names(header, name, header_line)
    # Only our own tables carry the apostrophe that keeps a formula inert.
    guarded = {"condition", "prompt_style"} <= set(columns)
    nested = [column for column in columns if column in NESTED_COLUMNS]
    for line, cells in chain(top[start + 1 :], filled):
        if any(map(str.strip, cells[len(columns) :])):
            cause = f"{len(cells)} cells under a header of {len(columns)}; put text in quotes"
            raise InputError(cause + " if it holds the separator", name, line)
        if len(columns) > 1 and list(cells) in (list(header), ["```"]):
            continue  # Two exports pasted together, or the end of a Markdown fence.
        # A short row lacks its last fields. That is not the same as their being empty.
        row: dict[str, Any] = {
            column: _unguard(cell) if guarded else cell
            for column, cell in zip(columns, cells, strict=False)
            if cell or not column.startswith("column_")
        }
        row |= {column: _nested(row[column]) for column in nested if column in row}
        yield line, row


def _header_index(rows: Sequence[Sequence[str]], wanted: Collection[str]) -> int:
    """The first row that names a known column. Titles and notes may stand above it."""
    widths = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    strengths = [header_strength(cells, wanted) for cells in rows]
    for index, strength in enumerate(strengths):
        # A title can be one known word, such as "Prompt" or "Model".
        outdone = max(strengths[index : index + 5]) > strength and widths[index] < max(widths)
        if strength and not outdone:
            return index
    return next((index for index, width in enumerate(widths) if width > 1), 0)


def _column_names(header: Sequence[str], name: str, line: int) -> list[str]:
    columns = [standard_name(cell) or f"column_{n}" for n, cell in enumerate(header, 1)]
    seen: set[str] = set()
    for column in columns:
        if column in seen:
            raise InputError(f"two columns are named {column!r}", name, line)
        seen.add(column)
    return columns


def guard(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    return "'" + cell if cell.lstrip("' ").startswith(FORMULA_STARTS) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and guard(cell[1:]) == cell else cell


def _nested(cell: str) -> Any:
    """A list or an object, as JSON or as pandas prints it. Anything else stays text."""
    if not cell.lstrip().startswith(("[", "{")):
        return cell
    try:
        return DECODER.decode(cell)
    except (ValueError, RecursionError):
        from ast import literal_eval

        try:
            return literal_eval(cell.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return cell
