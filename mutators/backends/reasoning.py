"""Part a model's reasoning from its answer."""

from __future__ import annotations

import re

_TAG = r"(?:think|thinking|reasoning|thought)"
_OPEN = re.compile(rf"\s*(?:<{_TAG}>|\[THINK\])", re.IGNORECASE)
_CLOSE = re.compile(rf"</{_TAG}>|\[/THINK\]", re.IGNORECASE)
_ANY_OPEN = re.compile(rf"<{_TAG}>|\[THINK\]", re.IGNORECASE)


def split_reasoning(content: str) -> tuple[str, str]:
    """Return (answer, reasoning). Either tag may be missing.

    Reasoning stands at the start. A pair of tags further on belongs to the answer.
    """
    reasoning: list[str] = []
    start = 0
    while True:
        opening = _OPEN.match(content, start)
        closing = _CLOSE.search(content, start) if opening or not start else None
        if opening and not closing:
            return "", "\n".join([*reasoning, content[opening.end() :].strip()])
        if not closing or (not opening and _ANY_OPEN.search(content, start, closing.start())):
            return (content[start:].lstrip() if start else content), "\n".join(reasoning)
        reasoning.append(content[opening.end() if opening else start : closing.start()].strip())
        start = closing.end()
