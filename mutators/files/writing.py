"""Write rows as JSONL or CSV."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import IO, Any

from mutators.errors import UsageError
from mutators.files.jsoncodec import DECODER, LineCodec, dumps, to_bytes
from mutators.files.output import open_output
from mutators.files.reading import FilePath
from mutators.files.records import Row


def format_for(target: FilePath | None) -> str:
    """The format that a file's name promises."""
    suffix = os.path.splitext(os.fspath(target or "").lower().removesuffix(".gz"))[1]
    if suffix in (".xlsx", ".xls", ".parquet", ".tsv"):
        raise UsageError(f"cannot write {suffix} files; name a .jsonl or .csv file")
    return "csv" if suffix == ".csv" else "jsonl"


def write_rows(rows: Iterable[Row], path: FilePath | None, to: str | None = None) -> None:
    """Write JSONL, or CSV if `to` or the name says so. No path means standard output."""
    as_csv = (to or format_for(path)) == "csv"
    with open_output(path) as file:
        if as_csv:
            # Without the mark, Excel reads a UTF-8 file as Windows-1252.
            file.write(b"" if path in (None, "-") else b"\xef\xbb\xbf")
            _write_csv(rows, file)
        else:
            file.writelines(map(LineCodec().encode, rows))


def _write_csv(rows: Iterable[Row], file: IO[bytes]) -> None:
    import csv
    import tempfile

    from mutators.files.tables import guard

    class Encoded:
        def write(self, text: str) -> None:
            file.write(to_bytes(text))

    def cell(value: Any) -> str:
        return "" if value is None else guard(value) if isinstance(value, str) else dumps(value)

    columns: dict[str, None] = {}
    # The header needs every row's fields, so the rows wait on disk.
    with tempfile.TemporaryFile() as spool:
        for row in rows:
            columns.update(dict.fromkeys(row))
            spool.write(to_bytes(dumps(row)) + b"\n")
        spool.seek(0)
        # Quoted throughout, so that a spreadsheet that splits at semicolons finds no formula.
        writer = csv.writer(Encoded(), quoting=csv.QUOTE_ALL)
        if columns:
            writer.writerow(map(guard, columns))
        for line in spool:
            row = DECODER.decode(line.decode())
            writer.writerow(cell(row.get(column)) for column in columns)
