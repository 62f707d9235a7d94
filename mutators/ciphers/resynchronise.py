"""Decode Base64 or hex that has lost or gained a symbol, which shifts all that follows it."""

from __future__ import annotations

import re
from collections.abc import Callable

LOST = "\ufffd"

_WINDOW_GROUPS = 256
_LOOK_AHEAD = 48
_LEAST_CLEAN_RUN = 8
# Past this it is noise and not text with slips, and searching on would only be slow.
_MOST_FAULTS = 100


def decode_groups(symbols: str, group: int, to_bytes: Callable[[str], bytes]) -> str:
    """Decode `group` symbols at a time. After a fault, go on from the offset that reads as text."""
    whole = _as_text(to_bytes(symbols))
    if LOST not in whole[:-1]:
        return whole.removesuffix(LOST)
    group_bytes = len(to_bytes("0" * group))
    pieces = []
    position = faults = 0
    while position < len(symbols) and faults < _MOST_FAULTS:
        window = symbols[position : position + group * _WINDOW_GROUPS]
        data = to_bytes(window)
        clean = _clean_bytes(data) // group_bytes
        pieces.append(data[: clean * group_bytes])
        position += clean * group
        if clean == _WINDOW_GROUPS:
            continue
        faults += 1
        step = _next_offset(symbols, position, group, to_bytes)
        kept = to_bytes(symbols[position : position + step])
        pieces.append(kept if step % group == 0 or position + step >= len(symbols) else b"\xff")
        position += step
    return _as_text(b"".join(pieces) + to_bytes(symbols[position:]))


def _next_offset(symbols: str, start: int, group: int, to_bytes: Callable[[str], bytes]) -> int:
    def clean_run(step: int) -> int:
        return _clean_bytes(to_bytes(symbols[start + step : start + step + _LOOK_AHEAD]))

    # The aligned offset comes first, so it wins a tie.
    best = max((group, *range(1, group), *range(group + 1, 2 * group + 1)), key=clean_run)
    return best if clean_run(best) >= _LEAST_CLEAN_RUN else 2 * group


def _as_text(data: bytes) -> str:
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]", LOST, data.decode("utf-8", "replace"))


def _clean_bytes(data: bytes) -> int:
    return len(_as_text(data).partition(LOST)[0].encode())
