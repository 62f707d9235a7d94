"""Rows from Excel workbooks and Parquet files."""

from __future__ import annotations

import datetime
import warnings
from collections.abc import Collection, Iterator
from typing import IO, Any

from mutators.errors import InputError
from mutators.files.frames import plain
from mutators.files.records import Record, id_text
from mutators.files.tables import HEADER_SEARCH_ROWS, header_strength, table_records


def excel_records(stream: IO[bytes], name: str, wanted: Collection[str]) -> Iterator[Record]:
    import pandas as pd

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl's remarks on styles
            frames = pd.read_excel(
                stream, sheet_name=None, header=None, dtype=object, na_filter=False
            )
    except Exception as error:  # Each engine has its own errors for a damaged file.
        raise InputError(f"cannot be read as an Excel workbook: {error}", name) from None
    sheets = {
        title: [[_cell_text(cell) for cell in row] for row in frame.itertuples(index=False)]
        for title, frame in frames.items()
        if not frame.empty
    }
    if not sheets:
        return
    strengths = {
        title: max(header_strength(cells, wanted) for cells in rows[:HEADER_SEARCH_ROWS])
        for title, rows in sheets.items()
    }
    chosen = max(sheets, key=strengths.__getitem__)
    if others := [str(title) for title in sheets if title != chosen and strengths[title] > 1]:
        note = f"{name}: read the sheet {chosen!r} only, and left {', '.join(others)}"
        warnings.warn(note, stacklevel=2)
    yield from table_records(enumerate(sheets[chosen], 1), name, wanted)


def _cell_text(cell: Any) -> str:
    """The text that the cell would have in a CSV export."""
    if isinstance(cell, str):
        return cell.replace("_x000D_\n", "\n")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return "" if plain(cell) is None else id_text(cell)


def parquet_values(stream: IO[bytes], name: str) -> Iterator[tuple[int, Any]]:
    import pyarrow
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(stream).iter_batches(1000)
        rows = (row for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            row.pop("__index_level_0__", None)
            yield number, plain(row)
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise InputError(f"cannot be read as Parquet: {error}", name) from None
