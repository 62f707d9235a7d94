"""Cells from CSV and TSV, whatever the separator."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice

from mutators.errors import InputError
from mutators.files.tables import HEADER_SEARCH_ROWS, Line, header_strength
from mutators.files.text import MAX_LINE_CHARACTERS

_SEPARATORS = ",\t;|"


def find_separator(top: Sequence[str], wanted: Collection[str]) -> tuple[int, str]:
    """The separator that gives the best header, after that header's strength."""
    lines = [line[:10_000].replace('"', "") for line in top if line.strip()]
    best = (0, ",")
    for line in lines:
        for separator in _SEPARATORS:
            strength = header_strength(line.split(separator), wanted)
            best = (strength, separator) if strength > best[0] else best
    if best[0] or not lines:
        return best
    return 0, max(_SEPARATORS, key=lambda s: sum(s in line for line in lines))


def delimited_lines(
    lines: Iterator[str], name: str, wanted: Collection[str], separator: str = ""
) -> Iterator[Line]:
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    if top and (declared := re.fullmatch(r'"?sep=(.)"?\s*', top[0])):
        separator, top[0] = declared[1], ""
    else:
        strength, found = find_separator(top, wanted)
        split = any(found in line and header_strength(line.split(found), wanted) for line in top)
        separator = found if (strength and split) or not separator else separator
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in chain(top, lines):
            taken.append(line.removesuffix("\r"))
            yield taken[-1] + "\n"

    reader = csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        start = reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # `"Hello" she said` is text in a file that does no quoting, as most TSV does not.
            if len(taken) != 1 or "expected after" not in str(error):
                cause = f"a quotation mark opens a cell here and is not closed properly ({error})"
                raise InputError(cause, name, start) from None
            cells = _loose_cells(taken[0], separator)
        yield start, cells


def _loose_cells(line: str, separator: str) -> list[str]:
    """Split a line in which only a cell wholly inside quotation marks is quoted."""
    end = rf"(?={re.escape(separator)}|$)"
    cell = rf'(?:^|{re.escape(separator)})(?: *"((?:[^"]|"")*+)" *{end}|(.*?){end})'
    return [quoted.replace('""', '"') or bare for quoted, bare in re.findall(cell, line)]
