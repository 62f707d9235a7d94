"""Open a file of rows in any format."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import IO, Any

from mutators.errors import InputError
from mutators.files.jsonrows import json_values
from mutators.files.records import Row, Source, standardise
from mutators.files.text import read_lines

FilePath = str | os.PathLike[str]
INPUT_FORMATS = ("json", "csv", "tsv", "text")

_CHUNK_BYTES = 1 << 18
_BY_SUFFIX = {".jsonl": "json", ".ndjson": "json", ".json": "json", ".csv": "csv", ".tsv": "tsv"}
_BINARY_SUFFIXES = (".xlsx", ".xls", ".xlsm", ".parquet")


def read_rows(path: FilePath) -> Iterator[Row]:
    """The rows of a file in any supported format. `-` is standard input."""
    return (row for _, row in open_source(path).records)


def open_source(
    path: FilePath, input_format: str | None = None, columns: Collection[str | None] = ()
) -> Source:
    """`columns` are names that the user asked for, which help to find a table's header."""
    path = os.fspath(path)
    name = "standard input" if path == "-" else path
    if path != "-" and not os.path.exists(path):
        raise InputError("no such file", name)
    wanted = [column for column in columns if column]
    return Source(name, standardise(_values(path, name, input_format, wanted), name))


def _values(
    path: str, name: str, input_format: str | None, wanted: Collection[str]
) -> Iterator[tuple[int, Any]]:
    chunks = _chunks(path, name)
    first = next(chunks, b"")
    chunks = chain([first], chunks)
    if first.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15")):
        from mutators.files.binary import excel_records, parquet_values

        whole = io.BytesIO(b"".join(chunks))
        is_parquet = first.startswith(b"PAR1")
        return parquet_values(whole, name) if is_parquet else excel_records(whole, name, wanted)

    suffix = os.path.splitext(path.lower().removesuffix(".gz"))[1]
    lines = read_lines(chunks, name)
    top = list(islice(lines, 30))
    lines = chain(top, lines)
    kind = input_format or _BY_SUFFIX.get(suffix) or _guess_format(top, suffix, wanted)
    if kind == "json":
        return json_values(lines, name)
    if kind == "text":
        if suffix in _BINARY_SUFFIXES and not input_format:
            raise InputError(f"this is not a {suffix} file, or it is damaged", name)
        texts = (line.strip(" \t\r\ufeff\x1a\xa0") for line in lines)
        return ((number, {"prompt": text}) for number, text in enumerate(texts, 1) if text)

    from mutators.files.delimited import delimited_lines
    from mutators.files.tables import table_records

    cells = delimited_lines(lines, name, wanted, "\t" if kind == "tsv" else "")
    return table_records(cells, name, wanted)


def _guess_format(top: list[str], suffix: str, wanted: Collection[str]) -> str:
    from mutators.files.delimited import find_separator

    filled = [line for line in top if line.strip()]
    if re.match(r'\s*(\{\s*"|\[\s*[{"]|\[\s*\]\s*$)', "\n".join(filled[:2])):
        return "json"
    # A list of prompts can hold one such as "Name, question, answer: make a quiz", but not a
    # short line with nothing but column names.
    headers = [line for line in filled[:5] if not re.search(r"[.?!:]", line)]
    strength, separator = find_separator(headers, wanted)
    several_columns = any(separator in line for line in headers)
    return "csv" if strength > 1 and (several_columns or suffix != ".txt") else "text"


def _chunks(path: str, name: str) -> Iterator[bytes]:
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            if file.peek(2)[:2] == b"\x1f\x8b":
                yield from _gunzip(file, name)
            else:
                yield from iter(lambda: file.read(_CHUNK_BYTES), b"")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", name) from None


def _gunzip(file: IO[bytes], name: str) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=file) as unzipped:
            yield from iter(lambda: unzipped.read(_CHUNK_BYTES), b"")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"the gzip file is damaged or cut off ({error})", name) from None
