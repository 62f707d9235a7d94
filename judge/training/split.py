"""Chooses the rows to train on and the rows to test on."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mutators.errors import UsageError

if TYPE_CHECKING:
    from judge.labels import Labelled


def hold_out(examples: Sequence[Labelled], share: float) -> tuple[list[Labelled], list[Labelled]]:
    """Split into rows to train on and rows to test on, with no group on both sides.

    A group's side depends on its name alone, not on a seed or on the other rows, so a judge can
    be tested later on the prompts that it never saw. Model-labelled rows are never tested on.
    """
    if not 0 <= share < 1:
        raise UsageError(f"the share to hold out must be at least 0 and under 1, not {share}")
    tested = {
        example.group
        for example in examples
        if not example.model_labelled and _position(example.group) < share
    }
    return (
        [example for example in examples if example.group not in tested],
        [example for example in examples if example.group in tested and not example.model_labelled],
    )


def _position(group: str) -> float:
    digest = hashlib.sha256(group.encode(errors="surrogatepass")).digest()
    return int.from_bytes(digest[:4]) / 2**32


def in_language(examples: Sequence[Labelled], language: str) -> list[Labelled]:
    """The rows in that language, and those that name none."""
    return [
        example
        for example in examples
        if str(example.row.get("language") or language).casefold() == language.casefold()
    ]
