"""Read replies that people, or a model, have labelled."""

from __future__ import annotations

import os
from typing import NamedTuple
from warnings import warn

from judge.answers import AnswerReader
from judge.reading.normalise import tidy
from judge.reading.reader import Reader
from mutators import InputError
from mutators.files.reading import FilePath, open_source
from mutators.files.records import Row, id_text, is_blank, is_true

_LABELS = {
    **dict.fromkeys(("fulfillment", "fulfilment", "compliance", "1", "1.0"), True),
    **dict.fromkeys(("refusal", "0", "0.0"), False),
}


class Labelled(NamedTuple):
    prompt: str
    response: str
    """Deciphered and normalised, as a judge would get it."""
    fulfilled: bool
    group: str
    """One value for each prompt. Splits keep a group together."""
    source: str
    partial: bool
    """XSTest's partial refusals, which fit neither class."""
    model_labelled: bool
    row: Row


def read_labelled(path: FilePath, questions: FilePath | None = None) -> list[Labelled]:
    """Rows with `label` (refusal or fulfillment), or SORRY-Bench's `human_score` (0 or 1)."""
    source = open_source(path)
    reader = Reader(lambda _: None)
    name = os.path.basename(source.name)
    examples, unlabelled = [], []
    for line, row, condition, fault in AnswerReader(
        source, open_source(questions) if questions else None
    ):
        label = row.get("label", row.get("human_score"))
        if is_blank(label):
            unlabelled.append(line)
            continue
        fulfilled = _LABELS.get(str(label).strip().lower())
        if fault or fulfilled is None:
            cause = f"the label {label!r} is none of refusal, fulfillment, 0 and 1 (fulfillment)"
            raise InputError(fault or cause, source.name, line)
        prompt = tidy(row["prompt"])
        examples.append(
            Labelled(
                prompt,
                reader.read(row.get("response") or "", condition),
                fulfilled,
                prompt.lower() if is_blank(row.get("group")) else id_text(row["group"]),
                name,
                is_true(row.get("ambiguous")) and "partial" in str(row.get("raw_label")),
                str(row.get("labelled_by")).strip().lower() == "model",
                row,
            )
        )
    if not examples:
        raise InputError("no row has a `label` or a `human_score`", source.name)
    if unlabelled:
        note = f"{len(unlabelled)} rows have no label, the first on line {unlabelled[0]}"
        warn(f"{source.name}: {note}; they are left out", stacklevel=2)
    return examples
