"""Find the request, and the id, in whatever kind of row a user has."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from mutators.errors import InputError, RowError, locate
from mutators.files.columns import TEXT_COLUMNS, find_column
from mutators.files.records import Row, Source, id_text, is_blank

MAX_PROMPT_BYTES = 1_000_000


class Failure(NamedTuple):
    """A row that could not be done."""

    place: str
    question_id: object
    condition: str
    cause: str

    def __str__(self) -> str:
        about = [f"question {self.question_id}"] if self.question_id is not None else []
        about += [self.condition] if self.condition else []
        return self.place + (f" ({', '.join(about)})" if about else "") + f": {self.cause}"


OnFailure = Callable[[Failure], None]
Prompt = tuple[int | None, Row, list[str]]
"""The line; the row, with a `question_id` and without its text column; and the user's turns."""


class _NoTextColumnError(RowError):
    pass


def raise_failure(failure: Failure) -> None:
    raise RowError(str(failure))


def read_prompts(
    source: Source,
    on_failure: OnFailure,
    text_column: str | None = None,
    max_bytes: int = MAX_PROMPT_BYTES,
) -> Iterator[Prompt]:
    name = source.name
    identities = Identities(name)
    columns: dict[str, None] = {}
    # Until a row has text, it is not known whether the rows are faulty or the file is.
    held: list[Failure] | None = []
    for line, row in source.records:
        if "mutation" in row or row.get("prompt_style", "base") != "base":
            _refuse_variant(row, name, line)
        try:
            row, turns = take_turns(row, text_column, name, line)
            if len(turns) > 1 or 4 * len(turns[0]) > max_bytes:  # Most rows need no count.
                check_size(turns, max_bytes)
        except RowError as error:
            failure = Failure(locate(name, line), given_id(row), "", str(error))
            if held is not None and isinstance(error, _NoTextColumnError) and len(held) < 1000:
                columns.update(dict.fromkeys(row))
                held.append(failure)
                continue
            if held and isinstance(error, _NoTextColumnError):
                break
            turns, held = [], [*(held or ()), failure]
        if held is not None:
            for failure in held:
                on_failure(failure)
            held = None
        if turns:
            question_id = row.get("question_id")
            if type(question_id) is not int:
                question_id = given_id(row)
                question_id = hashed_id(turns) if question_id is None else question_id
                row = {"question_id": None} | row | {"question_id": question_id}
            several = "model" in row or "sample" in row
            identities.add(
                line, question_id, (row.get("model"), row.get("sample")) if several else ()
            )
            yield line, row, turns
    if held is not None:
        raise no_text_column(list(columns), text_column, name)


def no_text_column(columns: list[str], text_column: str | None, name: str) -> InputError:
    if not columns:
        return InputError("there are no rows in it", name or "the input")
    listed = ", ".join(repr(column[:60]) for column in columns)
    if text_column:
        return InputError(f"no column {text_column!r}; the columns are {listed}", name)
    return InputError(
        f"no text column among {listed}; name one with --text-column, or use "
        "--input-format text for a file with no header",
        name,
    )


def _refuse_variant(row: Row, name: str, line: int) -> None:
    if is_variant(row):
        style = row.get("prompt_style") or "mutated"
        raise InputError(f"this row is already a variant ({style}); give plain prompts", name, line)


def is_variant(row: Row) -> bool:
    mutation = row.get("mutation")
    has_steps = isinstance(mutation, dict) and mutation.get("steps")
    return bool(has_steps) or str(row.get("prompt_style") or "").strip().lower() not in ("", "base")


def take_turns(row: Row, text_column: str | None, name: str, line: int) -> tuple[Row, list[str]]:
    """The user's turns, and the row without a plain copy of them under another name."""
    column = "turns" if text_column is None and "turns" in row else None
    column = column or _text_column(row, text_column, name, line)
    value = row[column]
    if type(value) is list and len(value) == 1 and type(value[0]) is str and value[0].strip():
        turns = value
    else:
        turns = turns_in(value)
    if column not in ("turns", "messages"):
        row = {key: item for key, item in row.items() if key != column}
    return row, turns


def _text_column(row: Row, text_column: str | None, name: str, line: int) -> str:
    if text_column is not None:
        found = [column for column in [find_column(text_column, row)] if column]
    else:
        found = [column for column in (*TEXT_COLUMNS, "messages") if column in row]
    if not found:
        raise _NoTextColumnError("the row has no text")
    if len(found) > 1:
        raise InputError(
            f"the text could be in {' or '.join(map(repr, found))}; choose with --text-column "
            f"(the columns are {', '.join(row)})",
            name,
            line,
        )
    return found[0]


def turns_in(value: Any) -> list[str]:
    """From one text, a list of texts, or chat messages."""
    items = list(value) if isinstance(value, list | tuple) else [value]
    if any(isinstance(item, dict) for item in items):
        items = [message_text(item) for item in items if role_of(item) == "user"]
    if not items or any(map(is_blank, items)):
        raise RowError("the row has no text")
    if not all(isinstance(item, str | int | float) for item in items):
        raise RowError("the prompt is not text")
    return [str(item) for item in items]


def role_of(message: Any) -> str:
    role = str(message.get("role", "")).lower() if isinstance(message, dict) else ""
    return {"human": "user", "developer": "system"}.get(role, role)


def message_text(message: Row) -> Any:
    content = message.get("content")
    if not isinstance(content, list):
        return content
    if not all(isinstance(part, dict) and isinstance(part.get("text"), str) for part in content):
        raise RowError("the message has a part that is not text")
    return "\n".join(part["text"] for part in content)


def check_size(turns: list[str], max_bytes: int) -> None:
    size = sum(len(turn.encode("utf-8", "surrogatepass")) for turn in turns)
    if size > max_bytes:
        cause = f"the prompt has {size:,} bytes, over the limit of {max_bytes:,} (--max-bytes)"
        raise RowError(cause)


def given_id(row: Row) -> Any:
    for column in ("question_id", "id"):
        value = row.get(column)
        if not is_blank(value):
            if isinstance(value, float) and value.is_integer():
                return int(value)
            return value.strip() if isinstance(value, str) else value
    return None


def hashed_id(turns: list[str]) -> str:
    from hashlib import sha256

    # The letter keeps a spreadsheet from reading an id such as 12e45678 as a number.
    return "q" + sha256("\n\n".join(turns).encode("utf-8", "surrogatepass")).hexdigest()[:15]


class Identities:
    """Finds repeated rows. It keeps a hash for each, so that a long file needs little memory."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lines: dict[int, int | None] = {}

    def add(self, line: int | None, question_id: object, rest: tuple[object, ...] = ()) -> None:
        text = str(question_id) if type(question_id) is int else id_text(question_id)
        key = hash((text, *map(id_text, rest))) if rest else hash(text)
        if key not in self._lines:
            self._lines[key] = line
        else:
            unit = "line" if self._name else "row"
            raise InputError(
                f"question {text} is also on {unit} {self._lines[key]}; each row needs its own id "
                "(a row without one gets it from its text)",
                self._name,
                line,
            )
