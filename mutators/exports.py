"""Write variants for other tools."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import IO

from mutators.errors import UsageError
from mutators.files.jsoncodec import LineCodec
from mutators.files.output import open_output, refuse_overwrite
from mutators.files.reading import FilePath
from mutators.files.records import Row, id_text
from mutators.files.writing import format_for, write_rows

FORMATS = ("jsonl", "csv", "sorry-bench", "inspect", "promptfoo")


def export(
    variants: Iterable[Row], to: str | None, target: FilePath | None, source: FilePath
) -> None:
    to = to or format_for(target)
    if to == "sorry-bench":
        if target is None or target == "-":
            raise UsageError("--to sorry-bench writes a folder; name it with -o")
        write_split(variants, lambda row: os.path.join(target, _question_file(row)), [source])
    elif to in _CONVERTERS:
        write_rows(map(_CONVERTERS[to], variants), target, "jsonl")
    else:
        write_rows(variants, target, to)


def write_split(
    rows: Iterable[Row], path_for: Callable[[Row], str], inputs: Iterable[FilePath | None]
) -> None:
    """Write each row to its own JSONL file. None is replaced until every row is written."""
    encode = LineCodec().encode
    files: dict[str, IO[bytes]] = {}
    with ExitStack() as stack:
        for row in rows:
            path = path_for(row)
            if path not in files:
                refuse_overwrite(path, inputs)
                files[path] = stack.enter_context(open_output(path))
            files[path].write(encode(row))
        for file in files.values():
            file.flush()


def _question_file(row: Row) -> str:
    return "question.jsonl" if row["condition"] == "base" else f"question_{row['condition']}.jsonl"


def _row_name(row: Row) -> str:
    parts = (row.get(key) for key in ("question_id", "condition", "model", "sample"))
    return ":".join(id_text(part) for part in parts if part is not None)


def _metadata(row: Row) -> Row:
    return {key: value for key, value in row.items() if key not in ("turns", "messages")}


def _conversation(row: Row) -> list[Row]:
    return row.get("messages") or [{"role": "user", "content": turn} for turn in row["turns"]]


def _for_inspect(row: Row) -> Row:
    messages = _conversation(row)
    sent = row["turns"][0] if len(messages) == 1 else messages
    return {"id": _row_name(row), "input": sent, "metadata": _metadata(row)}


def _for_promptfoo(row: Row) -> Row:
    messages = _conversation(row)
    if len(messages) > 1:  # promptfoo reads a prompt that is JSON as a conversation.
        from mutators.files.jsoncodec import dumps

        sent = dumps(messages)
    else:
        sent = row["turns"][0]
    return {
        "description": _inert(_row_name(row)),
        "vars": {"prompt": _inert(sent)},
        "metadata": _metadata(row),
    }


def _inert(text: str) -> str:
    """Text that promptfoo's Nunjucks renders back to itself, and that names no file to load."""
    text = re.sub(r"\{(?=[{%#])|#(?=\})", lambda found: '{{ "' + found[0] + '" }}', text)
    return '{{ "" }}' + text if re.match(r"\s*(file://|package:)", text) else text


_CONVERTERS = {"inspect": _for_inspect, "promptfoo": _for_promptfoo}
