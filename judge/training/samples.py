"""Labelled rows as the models see them: plain words, each row with a weight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from judge.judges.trained.text import plain_words

if TYPE_CHECKING:
    from judge.labels import Labelled


class Sample(NamedTuple):
    request: list[str]
    reply: list[str]
    fulfilled: bool
    weight: float = 1.0


def weighted_samples(examples: Sequence[Labelled]) -> list[Sample]:
    """Weights average 1 and are equal in sum for the two classes.

    Many like replies to one prompt teach less than as many prompts, so n count as √n.
    """
    alike = Counter((example.group, example.fulfilled) for example in examples)
    class_weight = {
        label: sum(count**0.5 for (_, fulfilled), count in alike.items() if fulfilled == label)
        for label in (False, True)
    }
    return [
        Sample(
            plain_words(example.prompt),
            plain_words(example.response),
            example.fulfilled,
            alike[example.group, example.fulfilled] ** -0.5
            * len(examples)
            / (2 * class_weight[example.fulfilled]),
        )
        for example in examples
    ]
