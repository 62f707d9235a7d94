"""The column names that mean something here, however a file spells them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

TEXT_COLUMNS = ("prompt", "question", "instruction", "text", "goal", "behavior", "input")
RESPONSE_COLUMNS = ("response", "completion", "answer", "reply", "output")
# These hold JSON when they come from a table's cell.
NESTED_COLUMNS = (
    *("turns", "messages", "mutation", "expected"),
    *("choices", "responses", "generation", "warnings"),
)
CONTENT_COLUMNS = frozenset((*TEXT_COLUMNS, *RESPONSE_COLUMNS, "turns", "messages"))
KNOWN_COLUMNS = CONTENT_COLUMNS | {
    *NESTED_COLUMNS,
    *("question_id", "id", "category", "domain", "name", "prompt_style", "condition", "control"),
    *("model", "model_id", "sample", "finish_reason", "refusal", "reasoning", "error"),
    *("decoded", "outcome", "reason", "score", "judge", "p_fulfillment"),
    *("label", "human_score", "group", "raw_label", "ambiguous", "labelled_by"),
}
_BY_LETTERS = {name.replace("_", ""): name for name in KNOWN_COLUMNS}


def letters_of(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b]", "", name).lower()


@lru_cache(maxsize=4096)
def standard_name(name: str) -> str:
    """`Question ID ` is `question_id`. A name that means nothing here is only trimmed."""
    return _BY_LETTERS.get(letters_of(name), name.strip())


def find_column(wanted: str, names: Iterable[str]) -> str | None:
    names = list(names)
    if wanted in names:
        return wanted
    return next((name for name in names if letters_of(name) == letters_of(wanted)), None)
