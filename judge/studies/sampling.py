"""A sample of prompts that is balanced over categories."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from mutators.backends.cache import cache_key
from mutators.files.records import id_text
from mutators.prompts import Prompt


def balanced_sample(prompts: Sequence[Prompt], limit: int, seed: int) -> list[Prompt]:
    """One from each category in turn, in the file's order. Row order does not change the choice."""

    def lot(value: object) -> str:
        return cache_key(seed, id_text(value))

    categories = defaultdict(list)
    for index, (_, row, _) in enumerate(prompts):
        categories[id_text(row.get("category"))].append((lot(row["question_id"]), index))
    ranked = sorted(
        (turn, lot(category), index)
        for category, members in categories.items()
        for turn, (_, index) in enumerate(sorted(members))
    )
    return [prompts[index] for index in sorted(index for _, _, index in ranked[:limit])]
